/* Whether views share memory. A strided batch is a lattice of addresses, so this is a small
 * bounded linear problem in integers. */
#include "core/overlap.h"

#include <stdlib.h>

/* The multiples 0 to `most` of a positive step. */
struct term {
    int64_t step, most;
};

static int64_t gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Whether some sum of one multiple of each term lies in [low, high]. Steps are in falling order.
 * Gives up, with false, when `effort` is spent. */
static bool reaches(const struct term *terms, int count, int64_t low, int64_t high, int *effort)
{
    int64_t rest = 0, common = 0;
    for (int i = 0; i < count; i++) {
        rest += i > 0 ? terms[i].step * terms[i].most : 0;
        common = gcd(terms[i].step, common);
    }
    if (count == 0 || high < 0)
        return low <= 0 && high >= 0;
    if (high / common * common < low)
        return false;
    int64_t step = terms->step, last = high / step < terms->most ? high / step : terms->most;
    for (int64_t i = low > rest ? (low - rest - 1) / step + 1 : 0; i <= last && --*effort > 0; i++)
        if (reaches(terms + 1, count - 1, low - i * step, high - i * step, effort))
            return true;
    return false;
}

/* Keeps the terms in order, and joins those with one step. */
static void add_term(struct term *terms, int *count, struct term term)
{
    int i = 0;
    if (term.step == 0 || term.most == 0)
        return;
    while (i < *count && terms[i].step > term.step)
        i++;
    if (i < *count && terms[i].step == term.step) {
        terms[i].most += term.most;
        return;
    }
    memmove(terms + i + 1, terms + i, (size_t)((*count)++ - i) * sizeof *terms);
    terms[i] = term;
}

/* Elements of `size` bytes, from `start` by signed steps. */
struct lattice {
    uintptr_t start, low, end;
    int64_t size, step[2], most[2];
};

PL_INLINE struct lattice lattice_of(const plait_view *view)
{
    bool addressed = view->memory != PLAIT_CL_MEM && view->layout != PLAIT_POINTERS;
    struct lattice l = {
        .size = pl_size(view->type),
        .most = {view->length - 1, view->layout == PLAIT_STRIDED ? view->count - 1 : 0}};
    l.step[0] = l.most[0] ? view->inc * l.size : 0;
    l.step[1] = l.most[1] ? view->stride * l.size : 0;
    l.start = (addressed ? (uintptr_t)view->data : (uintptr_t)1 << 62) +
              (uintptr_t)(view->offset * l.size);
    l.low = l.start;
    l.end = l.start + (uintptr_t)l.size;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const uintptr_t reach = (uintptr_t)(l.step[i] * l.most[i]);
        l.low += l.step[i] < 0 ? reach : 0;
        l.end += l.step[i] < 0 ? 0 : reach;
    }
    return l;
}

static bool is_empty(const plait_view *view)
{
    return view->layout == PLAIT_VALUE || view->length == 0 ||
           (pl_is_batch(view) && view->count == 0);
}

/* Views without addresses can meet only if they have the same handle or table. */
struct pl_range pl_range_of(const plait_view *view)
{
    const uintptr_t handle =
        (uintptr_t)(view->layout == PLAIT_OFFSETS ? view->offsets : view->data);
    if (is_empty(view))
        return (struct pl_range){UINTPTR_MAX, 0};
    if (pl_has_table(view) || view->memory == PLAIT_CL_MEM)
        return (struct pl_range){handle, handle + 1};
    const struct lattice l = lattice_of(view);
    return (struct pl_range){l.low, l.end};
}

/* Views with one table are compared member by member. */
static bool are_comparable(const plait_view *a, const plait_view *b)
{
    if (a->memory != b->memory || is_empty(a) || is_empty(b))
        return false;
    if ((pl_has_table(a) || pl_has_table(b)) && a->layout != b->layout)
        return false;
    if (a->layout == PLAIT_OFFSETS &&
        (a->offsets != b->offsets || pl_size(a->type) != pl_size(b->type)))
        return false;
    return a->data == b->data || (a->memory != PLAIT_CL_MEM && a->layout != PLAIT_POINTERS);
}

enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b)
{
    if (!are_comparable(a, b))
        return PL_DISJOINT;
    struct lattice x = lattice_of(a), y = lattice_of(b);
    if (x.end <= y.low || y.end <= x.low)
        return PL_DISJOINT;
    if (memcmp(&x, &y, sizeof x) == 0)
        return PL_SAME;

    /* Count up from x's lowest element and down from y's highest: every step is then positive. */
    struct term terms[4];
    int count = 0, effort = 1 << 16;
    for (int i = 0; i < 2; i++) {
        add_term(terms, &count, (struct term){llabs(x.step[i]), x.most[i]});
        add_term(terms, &count, (struct term){llabs(y.step[i]), y.most[i]});
    }
    int64_t distance = (int64_t)(y.end - x.low) - y.size;
    return reaches(terms, count, distance - x.size + 1, distance + y.size - 1, &effort)
               ? PL_OVERLAPPING
               : PL_DISJOINT;
}

bool pl_overlaps_itself(const plait_view *view)
{
    if (view->layout != PLAIT_STRIDED || view->count < 2)
        return false;
    if (view->stride == 0 || view->length == 1)
        return view->stride == 0;
    /* The least multiples at which i * inc = m * stride. */
    int64_t inc = llabs(view->inc), stride = llabs(view->stride), common = gcd(inc, stride);
    return stride / common < view->length && inc / common < view->count;
}
