/* Sorts a call's views by address, so that only those whose ranges meet are compared. */
#include "core/aliases.h"
#include "core/overlap.h"

struct span {
    struct pl_range range;
    int32_t member;
    int32_t next_output; /* the first span after this one that is written */
    uint8_t param;
    bool writes;
};

/* Shell's method, as qsort may allocate. Operands often come in order already. */
static void sort_spans(struct span *spans, int32_t count)
{
    for (int32_t gap = count / 16 * 3 + 1; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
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
static plait_status check_pair(const struct pl_job *job, const struct span *a, const struct span *b)
{
    bool a_is_later = a->param != b->param ? a->param > b->param : a->member > b->member;
    if (!a->writes || (b->writes && !a_is_later))
        return check_pair(job, b, a);
    const struct pl_param *params = job->kernel->params;
    const struct pl_operand output = pl_operand(job, a->param, a->member);
    const struct pl_operand other = pl_operand(job, b->param, b->member);
    const enum pl_overlap overlap = pl_overlap(output.view, other.view);
    if (overlap == PL_DISJOINT || (overlap == PL_SAME && a->member == b->member &&
                                   pl_may_be_same(&params[a->param], &params[b->param])))
        return PLAIT_OK;
    return pl_refuse(PLAIT_ERR_OVERLAP, output, "is an output that overlaps %s%s",
                     pl_label(other).s, b->writes ? ", another output" : "");
}

static plait_status check_spans(const struct pl_job *job, struct span *spans)
{
    int32_t count = 0;
    for (int i = 0; i < job->kernel->param_count; i++)
        for (int32_t k = 0, views = (int32_t)pl_views_of(job, i); k < views; k++)
            spans[count++] = (struct span){pl_range_of(pl_operand(job, i, k).view), k, 0,
                                           (uint8_t)i, job->kernel->params[i].writes};
    sort_spans(spans, count);
    plait_status status = PLAIT_OK;
    for (int32_t i = count - 1, next_output = count; i >= 0 && status == PLAIT_OK; i--) {
        const bool writes = spans[i].writes;
        spans[i].next_output = next_output;
        for (int32_t j = writes ? i + 1 : next_output;
             j < count && spans[j].range.low < spans[i].range.end && status == PLAIT_OK;
             j = writes ? j + 1 : spans[j].next_output)
            status = check_pair(job, &spans[i], &spans[j]);
        next_output = writes ? i : next_output;
    }
    return status;
}

plait_status pl_check_aliases(const struct pl_job *job)
{
    struct span room[PL_MAX_SLOTS];
    size_t count = 0;
    for (int i = 0; i < job->kernel->param_count; i++)
        count += (size_t)pl_views_of(job, i);
    if (count <= PL_MAX_SLOTS)
        return check_spans(job, room);
    plait_status status = pl_reserve(&job->ctx->spans, count * sizeof *room);
    return status == PLAIT_OK ? check_spans(job, job->ctx->spans.data) : status;
}
