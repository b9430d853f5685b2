/* Finds an output that shares memory with another of a call's views, without comparing all pairs.
 *
 * Each view gets a range of numbers, such that views whose ranges do not meet are apart. Sorting
 * then splits them into groups, and a large group is split again by another kind of range. */
#include "core/aliases.h"
#include "base/number.h"
#include "core/overlap.h"
#include "core/sites.h"
#include "core/walk.h"

/* The kinds of range, in the order in which they are tried. Interleaved views are told apart by
 * their addresses modulo a period: that of the increments, of the strides, or of both. */
enum key {
    BY_RANGE,
    BY_TRAIT,
    BY_ADDRESS = BY_TRAIT + PL_TRAIT_COUNT,
    BY_INCREMENTS,
    BY_STRIDES,
    BY_BOTH,
    BY_ADDRESS_AGAIN
};

enum { SMALL_GROUP = 8 }; /* whose pairs are compared at once */

struct span {
    struct pl_range range;
    int32_t member;      /* of sites, the number of a piece */
    int32_t next_output; /* the first span after this one that is written */
    uint8_t param;
    bool writes;
};

/* It lasts to the end of the block. */
#define PIECE(job, param, number)                                      \
    ((job)->has_sites ? pl_piece(job, param, number, &(plait_view){0}) \
                      : pl_operand(job, param, number).view)
#define VIEW_OF(job, span) PIECE(job, (span)->param, (span)->member)

static int64_t count_pieces(const struct pl_job *job, int param)
{
    return pl_views_of(job, param) * pl_pieces_of(job, param);
}

/* Shell's method, as qsort may allocate. Operands often come in order already. */
PL_INLINE void sort_spans(struct span *spans, int32_t count)
{
    int32_t sorted = 1;
    while (sorted < count && spans[sorted - 1].range.low <= spans[sorted].range.low)
        sorted++;
    for (int32_t gap = sorted < count ? count / 16 * 3 + 1 : 0; gap > 0;
         gap = gap == 2 ? 1 : (int32_t)((int64_t)gap * 5 / 11)) {
        for (int32_t i = gap; i < count; i++) {
            const struct span span = spans[i];
            int32_t at = i;
            for (; at >= gap && spans[at - gap].range.low > span.range.low; at -= gap)
                spans[at] = spans[at - gap];
            spans[at] = span;
        }
    }
}

/* Of two outputs, the message is about the later. */
static plait_status check_pair(const struct pl_job *job, const struct span *a, const struct span *b,
                               int64_t *effort)
{
    bool a_is_later = a->param != b->param ? a->param > b->param : a->member > b->member;
    if (!a->writes || (b->writes && !a_is_later))
        return check_pair(job, b, a, effort);
    const struct pl_param *params = job->kernel->params;
    const enum pl_overlap overlap = pl_overlap_within(VIEW_OF(job, a), VIEW_OF(job, b), effort);
    if (overlap == PL_DISJOINT || overlap == PL_UNDECIDED ||
        (overlap == PL_SAME && a->member == b->member &&
         pl_may_be_same(&params[a->param], &params[b->param])))
        return PLAIT_OK;
    const struct pl_operand output =
        pl_operand(job, a->param, a->member / pl_pieces_of(job, a->param));
    const struct pl_operand other =
        pl_operand(job, b->param, b->member / pl_pieces_of(job, b->param));
    if (a->param == b->param && output.view == other.view)
        return pl_refuse(PLAIT_ERR_OVERLAP, output, "is an output whose %s overlap",
                         pl_is_fixed(output.view->type) ? "integers and scales" : "components");
    return pl_refuse(PLAIT_ERR_OVERLAP, output, "is an output that overlaps %s%s",
                     pl_label(other).s, b->writes ? ", another output" : "");
}

/* Compares each output with the spans whose ranges it meets. Success means nothing once `effort` is
 * negative. */
PL_INLINE plait_status check_pairs(const struct pl_job *job, struct span *spans, int32_t count,
                                   int64_t *effort)
{
    plait_status status = PLAIT_OK;
    for (int32_t i = count - 1, next_output = count; i >= 0 && status == PLAIT_OK; i--) {
        const bool writes = spans[i].writes;
        spans[i].next_output = next_output;
        for (int32_t j = writes ? i + 1 : next_output;
             j < count && spans[j].range.low < spans[i].range.end && status == PLAIT_OK &&
             --*effort >= 0;
             j = writes ? j + 1 : spans[j].next_output)
            status = check_pair(job, &spans[i], &spans[j], effort);
        next_output = writes ? i : next_output;
    }
    return status;
}

/* Whether a span is an input that is rightly the same as an output, which can stand for both. */
static bool is_in_place(const struct pl_job *job, const struct span *span)
{
    const struct pl_param *params = job->kernel->params;
    for (int i = 0; i < job->kernel->param_count && !span->writes; i++)
        if (params[i].writes && span->member < count_pieces(job, i) &&
            pl_may_be_same(&params[i], &params[span->param]) &&
            pl_overlap(PIECE(job, i, span->member), VIEW_OF(job, span)) == PL_SAME)
            return true;
    return false;
}

/* Goes through all the elements by address. Each is compared with the input and with the output
 * that have reached furthest. */
static plait_status check_elements(const struct pl_job *job, const struct span *spans,
                                   int32_t count)
{
    struct pl_walk walk = {&job->ctx->walk, 0, false};
    plait_status status = PLAIT_OK;
    for (int32_t i = 0; i < count && status == PLAIT_OK; i++)
        if (!is_in_place(job, &spans[i]))
            status = pl_add_to_walk(&walk, VIEW_OF(job, &spans[i]), i);
    struct pl_visit visit, furthest[2] = {0};
    int64_t effort = INT64_MAX;
    while (status == PLAIT_OK && pl_walk_on(&walk, &visit)) {
        const bool writes = spans[visit.view].writes;
        for (int written = !writes; written < 2 && status == PLAIT_OK; written++)
            if (visit.low < furthest[written].end)
                status =
                    check_pair(job, &spans[visit.view], &spans[furthest[written].view], &effort);
        if (visit.end > furthest[writes].end)
            furthest[writes] = visit;
    }
    return status;
}

/* A group that no range splits costs its pairs or its elements, whichever are fewer. */
PL_APART plait_status check_tangle(const struct pl_job *job, struct span *spans, int32_t count)
{
    __int128 elements = 0;
    for (int32_t i = 0; i < count; i++) {
        const struct pl_lattice l = pl_lattice_of(VIEW_OF(job, &spans[i]));
        elements += pl_count_elements(&l);
        elements = elements < INT64_MAX ? elements : INT64_MAX;
    }
    int64_t effort = (int64_t)elements;
    const plait_status status = check_pairs(job, spans, count, &effort);
    return status == PLAIT_OK && effort < 0 ? check_elements(job, spans, count) : status;
}

static int64_t find_period(const struct pl_job *job, const struct span *spans, int32_t count,
                           enum key key)
{
    int64_t period = 0;
    for (int32_t i = 0; i < count; i++) {
        const struct pl_lattice l = pl_lattice_of(VIEW_OF(job, &spans[i]));
        for (int d = 0; d < l.axes; d++)
            if (key != (d == 0 ? BY_STRIDES : BY_INCREMENTS))
                period = pl_gcd(llabs(l.step[d]), period);
    }
    return period;
}

/* The bytes that a lattice takes of each period, counted from `origin`; or all of them. */
static struct pl_range fold(const struct pl_lattice *l, uintptr_t origin, int64_t period)
{
    int64_t width = l->size;
    for (int i = 0; i < l->axes; i++)
        width += l->step[i] % period != 0 ? llabs(l->step[i]) * l->most[i] : 0;
    const uintptr_t low = (l->low - origin) % (uintptr_t)period, end = low + (uintptr_t)width;
    return end <= (uintptr_t)period ? (struct pl_range){low, end}
                                    : (struct pl_range){0, UINTPTR_MAX};
}

PL_APART void set_ranges(const struct pl_job *job, struct span *spans, int32_t count, enum key key)
{
    const bool folds = key > BY_ADDRESS && key < BY_ADDRESS_AGAIN;
    const int64_t period = folds ? find_period(job, spans, count, key) : 0;
    uintptr_t origin = UINTPTR_MAX;
    for (int32_t i = 0; i < count && period; i++) {
        const uintptr_t low = pl_lattice_of(VIEW_OF(job, &spans[i])).low;
        origin = low < origin ? low : origin;
    }
    for (int32_t i = 0; i < count; i++) {
        const plait_view *view = VIEW_OF(job, &spans[i]);
        if (key < BY_ADDRESS) {
            const uintptr_t trait = pl_trait_of(view, (enum pl_trait)(key - BY_TRAIT));
            spans[i].range = (struct pl_range){trait, trait + 1};
        } else {
            const struct pl_lattice l = pl_lattice_of(view);
            spans[i].range = period ? fold(&l, origin, period) : (struct pl_range){l.low, l.end};
        }
    }
}

/* The spans have the ranges of `key`. */
static plait_status check_groups(const struct pl_job *job, struct span *spans, int32_t count,
                                 enum key key)
{
    sort_spans(spans, count);
    plait_status status = PLAIT_OK;
    for (int32_t size; count > 1 && status == PLAIT_OK; spans += size, count -= size) {
        uintptr_t end = spans->range.end;
        bool writes = spans->writes;
        for (size = 1; size < count && spans[size].range.low < end; size++) {
            end = spans[size].range.end > end ? spans[size].range.end : end;
            writes |= spans[size].writes;
        }
        if (size == 1 || !writes)
            continue;
        if (size <= SMALL_GROUP) {
            status = check_pairs(job, spans, size, &(int64_t){INT64_MAX});
        } else if (key == BY_ADDRESS_AGAIN) {
            status = check_tangle(job, spans, size);
        } else {
            set_ranges(job, spans, size, key + 1);
            status = check_groups(job, spans, size, key + 1);
        }
    }
    return status;
}

static plait_status check_spans(const struct pl_job *job, struct span *spans)
{
    int32_t count = 0;
    for (int i = 0; i < job->kernel->param_count; i++)
        for (int32_t k = 0, views = (int32_t)count_pieces(job, i); k < views; k++)
            spans[count++] = (struct span){pl_range_of(PIECE(job, i, k)), k, 0, (uint8_t)i,
                                           job->kernel->params[i].writes};
    if (count > SMALL_GROUP)
        return check_groups(job, spans, count, BY_RANGE);
    sort_spans(spans, count);
    return check_pairs(job, spans, count, &(int64_t){INT64_MAX});
}

plait_status pl_check_aliases(const struct pl_job *job)
{
    struct span room[PL_MAX_SLOTS];
    size_t count = 0;
    for (int i = 0; i < job->kernel->param_count; i++)
        count += (size_t)count_pieces(job, i);
    if (count <= PL_MAX_SLOTS)
        return check_spans(job, room);
    plait_status status = pl_reserve(&job->ctx->spans, count * sizeof *room);
    return status == PLAIT_OK ? check_spans(job, job->ctx->spans.data) : status;
}
