/* Whether views share memory. A strided batch or a grid is a lattice of addresses, so this is a
 * small bounded linear problem in integers. */
#include "core/overlap.h"
#include "base/number.h"

#include <stdlib.h>

/* The multiples 0 to `most` of a positive step. */
struct term {
    int64_t step, most;
};

static int64_t reach_of(struct term t)
{
    return t.step * t.most;
}

/* The x in [0, modulus) for which x * a leaves 1. The two have no common factor. */
static int64_t inverse(int64_t a, int64_t modulus)
{
    int64_t x = 1, next = 0;
    for (int64_t b = modulus; b != 0;) {
        const int64_t rest = a % b, after = x - a / b * next;
        a = b, b = rest;
        x = next, next = after;
    }
    return (x % modulus + modulus) % modulus;
}

/* The multiples of a term that can bring a sum into [low, high], if the others add 0 to `rest`. */
struct choices {
    int64_t first, last;
};

static struct choices choices_of(struct term t, int64_t rest, int64_t low, int64_t high)
{
    return (struct choices){low > rest ? (low - rest - 1) / t.step + 1 : 0,
                            high / t.step < t.most ? high / t.step : t.most};
}

/* For two terms each sum in the range, which is two elements wide, is a linear congruence. */
static bool two_reach(struct term a, struct term b, int64_t low, int64_t high)
{
    const int64_t common = pl_gcd(a.step, b.step), period = b.step / common;
    const int64_t factor = inverse(a.step / common, period);
    for (int64_t sum = high / common * common; sum >= low && sum >= 0; sum -= common) {
        const struct choices c = choices_of(a, reach_of(b), sum, sum);
        const int64_t solution = (int64_t)((__int128)(sum / common) * factor % period);
        if (c.first + ((solution - c.first) % period + period) % period <= c.last)
            return true;
    }
    return false;
}

/* What to try each value of: one term, or the sum of two, which is a multiple of their gcd. */
struct branch {
    struct term term;
    struct choices choices;
    int one, other; /* equal for one term */
};

/* One less than the number of its values. */
static int64_t spread_of(struct branch b)
{
    return b.choices.last - b.choices.first;
}

PL_INLINE struct branch branch_on(const struct term *terms, int one, int other, int64_t all,
                                  int64_t low, int64_t high)
{
    struct term t = terms[one];
    if (other != one) {
        const int64_t common = pl_gcd(t.step, terms[other].step);
        t = (struct term){common, (reach_of(t) + reach_of(terms[other])) / common};
    }
    return (struct branch){t, choices_of(t, all - reach_of(t), low, high), one, other};
}

/* Four terms need two of them fixed. Finds the two that leave the fewest cases, fixed in turn or by
 * their sum. The sum settles tiles of one matrix at once. */
PL_APART struct branch branch_of_four(const struct term *terms, int64_t all, int64_t low,
                                      int64_t high)
{
    struct branch best = {0};
    __int128 fewest = (__int128)INT64_MAX * INT64_MAX;
    for (int one = 0; one < 4; one++) {
        const struct branch alone = branch_on(terms, one, one, all, low, high);
        for (int other = (one + 1) % 4; other != one; other = (other + 1) % 4) {
            const struct branch sum = branch_on(terms, one, other, all, low, high);
            const int64_t room = (all - reach_of(sum.term) + high - low) / terms[other].step;
            const int64_t next = room < terms[other].most ? room : terms[other].most;
            const __int128 in_turn = (__int128)(spread_of(alone) + 1) * (next + 1);
            if (in_turn < fewest)
                best = alone, fewest = in_turn;
            if (spread_of(sum) + 1 < fewest)
                best = sum, fewest = spread_of(sum) + 1;
        }
    }
    return best;
}

/* Whether some sum of one multiple of each term lies in [low, high]. It tries the values of some
 * terms until two are left. Once `effort` is negative, false means nothing. */
static bool reaches(const struct term *terms, int count, int64_t low, int64_t high, int64_t *effort)
{
    if (count == 0 || high < 0)
        return low <= 0 && high >= 0;
    int64_t all = reach_of(*terms), common = terms->step;
    for (int i = 1; i < count; i++) {
        all += reach_of(terms[i]);
        common = pl_gcd(terms[i].step, common);
    }
    if (high / common * common < low)
        return false;
    struct branch b = branch_on(terms, 0, 0, all, low, high);
    for (int i = 1; i < count && spread_of(b) > 0; i++) {
        const struct branch next = branch_on(terms, i, i, all, low, high);
        b = spread_of(next) < spread_of(b) ? next : b;
    }
    if (count == 1 || spread_of(b) < 0)
        return spread_of(b) >= 0;
    if (count == 2 && spread_of(b) > 0)
        return two_reach(terms[0], terms[1], low, high);
    if (count == 4 && spread_of(b) > 0)
        b = branch_of_four(terms, all, low, high);
    struct term others[2 * PL_LATTICE_AXES - 1];
    int left = 0;
    for (int i = 0; i < count; i++)
        if (i != b.one && i != b.other)
            others[left++] = terms[i];
    for (int64_t i = b.choices.first; i <= b.choices.last && --*effort >= 0; i++) {
        const int64_t sum = i * b.term.step;
        if (reaches(others, left, low - sum, high - sum, effort) &&
            (b.one == b.other || two_reach(terms[b.one], terms[b.other], sum, sum)))
            return true;
    }
    return false;
}

/* Joins terms with one step. */
static void add_term(struct term *terms, int *count, struct term term)
{
    int i = 0;
    if (term.step == 0 || term.most == 0)
        return;
    while (i < *count && terms[i].step != term.step)
        i++;
    if (i < *count)
        terms[i].most += term.most;
    else
        terms[(*count)++] = term;
}

/* Contiguous axes are merged, so that a dense grid has the lattice of its vector. */
PL_APART void set_axes(struct pl_lattice *l, const plait_shape *shape, int64_t inc)
{
    l->start += (uintptr_t)(shape->first * inc);
    l->step[0] = l->most[0] = 0;
    for (int d = 0, last = 0; d < shape->axes; d++) {
        if (shape->extent[d] == 1)
            continue;
        const int64_t step = shape->stride[d] * inc;
        if (l->most[last] > 0 && step != l->step[last] * (l->most[last] + 1))
            last = (int)l->axes++;
        l->step[last] = l->most[last] > 0 ? l->step[last] : step;
        l->most[last] = (l->most[last] + 1) * shape->extent[d] - 1;
    }
}

PL_INLINE struct pl_lattice lattice_of(const plait_view *view)
{
    bool addressed = view->memory != PLAIT_CL_MEM && view->layout != PLAIT_POINTERS;
    struct pl_lattice l = {
        .size = pl_size(view->type),
        .axes = 2,
        .most = {view->length - 1, view->layout == PLAIT_STRIDED ? view->count - 1 : 0}};
    l.step[0] = l.most[0] ? view->inc * l.size : 0;
    l.step[1] = l.most[1] ? view->stride * l.size : 0;
    l.start = (addressed ? (uintptr_t)view->data : (uintptr_t)1 << 62) +
              (uintptr_t)(view->offset * l.size);
    if (PL_RARELY(plait_shape_of(view)))
        set_axes(&l, plait_shape_of(view), l.step[0]);
    l.low = l.start;
    l.end = l.start + (uintptr_t)l.size;
    for (int i = 0; i < l.axes; i++) {
        const uintptr_t reach = (uintptr_t)(l.step[i] * l.most[i]);
        l.low += l.step[i] < 0 ? reach : 0;
        l.end += l.step[i] < 0 ? 0 : reach;
    }
    return l;
}

struct pl_lattice pl_lattice_of(const plait_view *view)
{
    return lattice_of(view);
}

int64_t pl_count_elements(const struct pl_lattice *l)
{
    int64_t count = 1;
    for (int i = 0; i < l->axes; i++)
        if (__builtin_mul_overflow(count, l->most[i] + 1, &count))
            return INT64_MAX;
    return count;
}

bool pl_is_empty(const plait_view *view)
{
    if (view->layout == PLAIT_VALUE)
        return true;
    const plait_shape *shape = plait_shape_of(view);
    for (int d = 0; shape && d < shape->axes; d++)
        if (shape->extent[d] == 0)
            return true;
    return view->length == 0 || (pl_is_batch(view) && view->count == 0);
}

/* Views without addresses can meet only if they have the same handle or table. */
struct pl_range pl_range_of(const plait_view *view)
{
    const uintptr_t handle =
        (uintptr_t)(view->layout == PLAIT_OFFSETS ? view->offsets : view->data);
    if (pl_is_empty(view))
        return (struct pl_range){UINTPTR_MAX, 0};
    if (pl_has_table(view) || view->memory == PLAIT_CL_MEM)
        return (struct pl_range){handle, handle + 1};
    if (view->layout == PLAIT_SINGLE && view->inc == 1 && !plait_shape_of(view)) { /* most are */
        const uintptr_t size = (uintptr_t)pl_size(view->type),
                        low = handle + (uintptr_t)view->offset * size;
        return (struct pl_range){low, low + (uintptr_t)view->length * size};
    }
    const struct pl_lattice l = lattice_of(view);
    return (struct pl_range){l.low, l.end};
}

PL_INLINE uintptr_t trait_of(const plait_view *view, enum pl_trait trait)
{
    const bool offsets = view->layout == PLAIT_OFFSETS, pointers = view->layout == PLAIT_POINTERS;
    if (trait == PL_KIND) /* offsets count elements, so their size matters */
        return (uintptr_t)view->memory << 8 | (offsets ? 2U * pl_size(view->type) : pointers);
    if (trait == PL_TABLE)
        return offsets ? (uintptr_t)view->offsets : 0;
    return pointers || view->memory == PLAIT_CL_MEM ? (uintptr_t)view->data : 0;
}

uintptr_t pl_trait_of(const plait_view *view, enum pl_trait trait)
{
    return trait_of(view, trait);
}

static bool are_comparable(const plait_view *a, const plait_view *b)
{
#pragma GCC unroll 3
    for (enum pl_trait trait = PL_KIND; trait < PL_TRAIT_COUNT; trait++)
        if (trait_of(a, trait) != trait_of(b, trait))
            return false;
    return !pl_is_empty(a) && !pl_is_empty(b);
}

enum pl_overlap pl_overlap_within(const plait_view *a, const plait_view *b, int64_t *effort)
{
    if (!are_comparable(a, b))
        return PL_DISJOINT;
    if (memcmp(a, b, sizeof *a) == 0) /* in place */
        return PL_SAME;
    struct pl_lattice x = lattice_of(a), y = lattice_of(b);
    if (x.end <= y.low || y.end <= x.low)
        return PL_DISJOINT;
    if (memcmp(&x, &y, sizeof x) == 0)
        return PL_SAME;

    /* Count up from x's lowest element and down from y's highest: every step is then positive. */
    struct term terms[2 * PL_LATTICE_AXES];
    int count = 0;
    for (int i = 0; i < x.axes || i < y.axes; i++) {
        add_term(terms, &count, (struct term){llabs(x.step[i]), x.most[i]});
        add_term(terms, &count, (struct term){llabs(y.step[i]), y.most[i]});
    }
    int64_t distance = (int64_t)(y.end - x.low) - y.size;
    if (reaches(terms, count, distance - x.size + 1, distance + y.size - 1, effort))
        return PL_OVERLAPPING;
    return *effort < 0 ? PL_UNDECIDED : PL_DISJOINT;
}

enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b)
{
    int64_t effort = INT64_MAX;
    return pl_overlap_within(a, b, &effort);
}

/* Two points meet if their differences along the axes add up to nothing. Let the first difference
 * that is not 0 be positive, and count the later ones from their least. */
static bool meets_itself(const struct pl_lattice *l)
{
    for (int first = 0; first < l->axes; first++) {
        struct term terms[PL_LATTICE_AXES];
        int count = 0;
        int64_t sum = -llabs(l->step[first]), effort = INT64_MAX;
        add_term(terms, &count, (struct term){-sum, l->most[first] - 1});
        for (int i = first + 1; i < l->axes; i++) {
            add_term(terms, &count, (struct term){llabs(l->step[i]), 2 * l->most[i]});
            sum += llabs(l->step[i]) * l->most[i];
        }
        if (l->most[first] > 0 && reaches(terms, count, sum, sum, &effort))
            return true;
    }
    return false;
}

/* The quick answer for arrays: each step is longer than all that the shorter ones span. */
static bool is_nested(const struct pl_lattice *l)
{
    for (int a = 0; a < l->axes; a++) {
        int64_t within = 0;
        for (int b = 0; b < l->axes; b++)
            if (b != a && llabs(l->step[b]) <= llabs(l->step[a]))
                within += llabs(l->step[b]) * l->most[b];
        if (l->most[a] > 0 && llabs(l->step[a]) <= within)
            return false;
    }
    return true;
}

bool pl_overlaps_itself(const plait_view *view)
{
    if (plait_shape_of(view)) {
        const struct pl_lattice l = lattice_of(view);
        return !is_nested(&l) && meets_itself(&l);
    }
    if (view->layout != PLAIT_STRIDED || view->count < 2)
        return false;
    if (view->stride == 0 || view->length == 1)
        return view->stride == 0;
    /* The least multiples at which i * inc = m * stride. */
    int64_t inc = llabs(view->inc), stride = llabs(view->stride), common = pl_gcd(inc, stride);
    return stride / common < view->length && inc / common < view->count;
}
