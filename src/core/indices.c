/* The check of index vectors. It is a pair of formulas, so it serves every device. */
#include "core/bind.h"

#include <stdio.h>

static const char *const formulas[] = {
    "kernel index_range(in integer i) -> (least, most) { least = min(i); most = max(i) }",
    "kernel index_outside(in integer i, scalar first, scalar last) -> (at, value) {\n"
    "    let outside = i < first or i > last ? 1 : 0\n"
    "    at = argmax(outside); value = atmax(outside, i)\n"
    "}"};

static plait_status run_check(const struct pl_binding *b, int which, const plait_view *const *args)
{
    plait_context *ctx = b->ctx;
    plait_status status = PLAIT_OK;
    if (!ctx->index_checks[which])
        status = plait_compile(ctx, formulas[which], NULL, &ctx->index_checks[which]);
    if (status != PLAIT_OK)
        return status;
    return pl_run(ctx, ctx->index_checks[which], args,
                  PL_OWN_CALL | (b->options & PL_PREPARE_ONLY));
}

/* The shortest vector that an index vector leads to, or -1 if there is none. */
static int shortest_target(const struct pl_binding *b, int param)
{
    int found = -1;
    for (int i = 0; i < b->kernel->param_count; i++)
        if (b->kernel->params[i].via == 1 + param &&
            (found < 0 || b->args[i]->length < b->args[found]->length))
            found = i;
    return found;
}

static plait_status check_index_vector(const struct pl_binding *b, int param, int target)
{
    plait_view indices = *b->args[param];
    int64_t count = pl_is_batch(&indices) ? indices.count : 1, length = b->args[target]->length;
    double first = indices.base, last = first + (double)(length - 1);
    const struct pl_backend *backend = b->ctx->backend;
    if (backend->has_good_indices && !(b->options & PL_PREPARE_ONLY) &&
        backend->has_good_indices(&indices, indices.base, indices.base + length - 1))
        return PLAIT_OK;
    indices.base = 0;
    if (count > INT64_MAX / 16)
        return pl_out_of_memory();
    plait_status status = pl_reserve(&b->ctx->index_results, (size_t)count * 16);
    if (status != PLAIT_OK)
        return status;
    double *found = b->ctx->index_results.data;
    plait_view least = plait_f64(found, count), most = plait_f64(found + count, count);
    status = run_check(b, 0, (const plait_view *const[]){&indices, &least, &most});
    if (status != PLAIT_OK || b->options & PL_PREPARE_ONLY)
        return status;
    int64_t m = 0;
    while (m < count && found[m] >= first && found[count + m] <= last)
        m++;
    if (m == count)
        return PLAIT_OK;

    plait_view limits[] = {plait_val(first), plait_val(last)},
               at = plait_host(PLAIT_I64, found, count);
    status =
        run_check(b, 1, (const plait_view *const[]){&indices, &limits[0], &limits[1], &at, &most});
    if (status != PLAIT_OK)
        return status;
    long long position;
    char member[40] = "";
    memcpy(&position, &found[m], sizeof position);
    if (pl_is_batch(&indices))
        snprintf(member, sizeof member, " of member %lld", (long long)m);
    return pl_refuse(
        PLAIT_ERR_ARGUMENT, pl_operand(b, param, 0),
        "holds %.0f at position %lld%s, which is out of range: '%s' has %lld elements, from %.0f",
        found[count + m], position, member, b->names[target].text, (long long)length, first);
}

plait_status pl_check_indices(const struct pl_binding *b)
{
    plait_status status = PLAIT_OK;
    for (int i = 0; i < b->kernel->param_count && status == PLAIT_OK && b->n > 0; i++) {
        int target = b->kernel->params[i].is_index ? shortest_target(b, i) : -1;
        if (target >= 0)
            status = check_index_vector(b, i, target);
    }
    return status;
}
