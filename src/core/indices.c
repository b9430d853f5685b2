/* Checks and copies index vectors, with three formulas. */
#include "core/indices.h"
#include "core/defer.h"
#include "core/plan.h"

#include <stdio.h>

enum { RANGE, OUTSIDER, COPY };

static const char *const formulas[] = {
    [RANGE] = "kernel index_range(in integer i) -> (least, most) { least = min(i); most = max(i) }",
    [OUTSIDER] = "kernel index_outside(in integer i, scalar first, scalar last) -> (at, value) {\n"
                 "    let outside = i < first or i > last ? 1 : 0\n"
                 "    at = argmax(outside); value = atmax(outside, i)\n"
                 "}",
    [COPY] = "kernel index_copy(in integer i, out integer copy) { copy = i }"};

static plait_status run_own(plait_context *ctx, int which, const plait_view *const *args,
                            enum pl_intent intent)
{
    plait_status status = PLAIT_OK;
    if (!ctx->index_kernels[which])
        status = plait_compile(ctx, formulas[which], NULL, &ctx->index_kernels[which]);
    if (status != PLAIT_OK)
        return status;
    struct pl_job job;
    pl_start_job(&job, ctx, ctx->index_kernels[which], args, intent, PL_OWN_CALL);
    status = pl_plan_job(&job);
    return status == PLAIT_OK ? pl_run_passes(&job) : status;
}

plait_status pl_copy_indices(plait_context *ctx, plait_view *indices, void **memory)
{
    const int64_t n = indices->length, count = pl_is_batch(indices) ? indices->count : 1;
    int64_t length;
    plait_view from = *indices, copy;
    if (n == 0 || count == 0)
        return PLAIT_OK;
    plait_status status = __builtin_mul_overflow(n, count, &length)
                              ? pl_out_of_memory()
                              : plait_alloc(ctx, indices->type, length, &copy);
    if (status != PLAIT_OK)
        return status;
    *memory = copy.data;
    copy = pl_is_batch(indices) ? plait_split(copy, count) : copy;
    *indices = copy;
    indices->base = from.base;
    from.base = 0;
    status = run_own(ctx, COPY, (const plait_view *const[]){&from, &copy}, PL_RUN);
    return status == PLAIT_OK ? ctx->backend->wait(ctx->device) : status;
}

/* The shortest vector that an index vector leads to, or -1 if there is none. */
static int shortest_target(const struct pl_job *job, int param)
{
    int found = -1;
    for (int i = 0; i < job->kernel->param_count; i++)
        if (job->kernel->params[i].via == 1 + param &&
            (found < 0 || job->args[i]->length < job->args[found]->length))
            found = i;
    return found;
}

static plait_status check_index_vector(const struct pl_job *job, int param, int target)
{
    plait_view indices = *job->args[param];
    int64_t count = pl_is_batch(&indices) ? indices.count : 1, length = job->args[target]->length;
    double first = indices.base, last = first + (double)(length - 1);
    const struct pl_backend *backend = job->ctx->backend;
    if (backend->has_good_indices &&
        backend->has_good_indices(&indices, indices.base, indices.base + length - 1))
        return PLAIT_OK;
    indices.base = 0;
    if (count > INT64_MAX / 16)
        return pl_out_of_memory();
    plait_status status = pl_reserve(&job->ctx->index_results, (size_t)count * 16);
    if (status != PLAIT_OK)
        return status;
    double *found = job->ctx->index_results.data;
    plait_view least = plait_f64(found, count), most = plait_f64(found + count, count);
    status =
        run_own(job->ctx, RANGE, (const plait_view *const[]){&indices, &least, &most}, job->intent);
    if (status == PLAIT_ERR_UNSUPPORTED && backend->wait(job->ctx->device) == status)
        return pl_refuse(status, pl_operand(job, param, 0),
                         "holds indices, which cannot be checked during a capture; plait_bind "
                         "checks them before it");
    if (status != PLAIT_OK || job->intent != PL_RUN)
        return status;
    int64_t m = 0;
    while (m < count && found[m] >= first && found[count + m] <= last)
        m++;
    if (m == count)
        return PLAIT_OK;

    plait_view limits[] = {plait_val(first), plait_val(last)},
               at = plait_host(PLAIT_I64, found, count);
    status =
        run_own(job->ctx, OUTSIDER,
                (const plait_view *const[]){&indices, &limits[0], &limits[1], &at, &most}, PL_RUN);
    if (status != PLAIT_OK)
        return status;
    long long position;
    char member[40] = "";
    memcpy(&position, &found[m], sizeof position);
    if (pl_is_batch(&indices))
        snprintf(member, sizeof member, " of member %lld", (long long)m);
    return pl_refuse(
        PLAIT_ERR_ARGUMENT, pl_operand(job, param, 0),
        "holds %.0f at position %lld%s, which is out of range: '%s' has %lld elements, from %.0f",
        found[count + m], position, member, job->names[target].text, (long long)length, first);
}

plait_status pl_check_indices(const struct pl_job *job)
{
    plait_status status = PLAIT_OK;
    if (job->passes.count == 0 || job->n == 0 || job->options & PL_CHECKED_INDICES)
        return PLAIT_OK;
    for (int i = 0; i < job->kernel->param_count && status == PLAIT_OK; i++) {
        int target = job->kernel->params[i].is_index ? shortest_target(job, i) : -1;
        if (job->kernel->params[i].is_index)
            status = pl_flush(job->ctx);
        if (target >= 0 && status == PLAIT_OK)
            status = check_index_vector(job, i, target);
    }
    return status;
}

/* Marks each index in a set of bits. One that would dwarf the indices is not worth making. */
static bool are_distinct(const plait_view *indices, int64_t range)
{
    const bool can_tell = indices->layout == PLAIT_SINGLE && range / 512 <= indices->length;
    uint64_t *seen = can_tell ? calloc((size_t)range / 64 + 1, sizeof *seen) : NULL;
    const void *start = pl_start(indices);
    bool are = seen;
    for (int64_t i = 0; i < indices->length && are; i++) {
        const int64_t at =
            (indices->type == PLAIT_I64 ? ((const int64_t *)start)[i * indices->inc]
                                        : ((const int32_t *)start)[i * indices->inc]) -
            indices->base;
        are = !(seen[at / 64] >> at % 64 & 1);
        seen[at / 64] |= (uint64_t)1 << at % 64;
    }
    free(seen);
    return are;
}

bool pl_has_distinct_indices(const struct pl_job *job)
{
    enum { FEW = 1024 }; /* too few for threads */
    bool has = job->ctx->backend->in_host_memory && job->passes.count > 0 && job->n > FEW &&
               !job->grid.axes && !job->has_sites;
    for (int i = 0; i < job->kernel->param_count && has; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        if (p->via && p->writes)
            has = are_distinct(job->args[p->via - 1], job->args[i]->length);
    }
    return has;
}
