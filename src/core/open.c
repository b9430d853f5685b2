/* Opening and closing contexts. */
#include "base/settings.h"
#include "core/defer.h"
#include "core/kernel.h"

#include <limits.h>

static const struct pl_backend *find_backend(const char *name, size_t size)
{
    const struct pl_backend *const *backend = pl_backends;
    while (*backend &&
           (strlen((*backend)->name) != size || strncmp(name, (*backend)->name, size) != 0))
        backend++;
    return *backend;
}

/* Fails for a name that is none of "cpu, opencl or cuda", or of those with their numbers too. */
static plait_status refuse_name(const char *origin, const char *name, bool numbers)
{
    struct pl_word names = {""};
    for (const struct pl_backend *const *backend = pl_backends; *backend; backend++) {
        const char *own = (*backend)->name, *join = backend[1] ? ", " : " or ";
        if (numbers && (*backend)->has_numbers)
            names = pl_word("%s, %s%s%s:N", names.s, own, join, own);
        else
            names = pl_word("%s%s%s", names.s, backend == pl_backends ? "" : join, own);
    }
    return pl_fail(PLAIT_ERR_ARGUMENT, "%s is '%.60s', not %s", origin, name, names.s);
}

plait_status pl_open_context(const struct pl_backend *backend, int index, void *queue,
                             plait_context **out)
{
    if (!out)
        return pl_null("ctx");
    plait_status status = pl_check_settings();
    if (status != PLAIT_OK)
        return status;
    plait_context *ctx = calloc(1, sizeof *ctx + (size_t)pl_builtin_count * sizeof(void *));
    if (!ctx)
        return pl_out_of_memory();
    status = backend->open(index, queue, &ctx->device);
    if (status != PLAIT_OK) {
        free(ctx);
        return status;
    }
    ctx->epoch = pl_serial();
    ctx->backend = backend;
    ctx->in_host_memory = backend->in_host_memory;
    ctx->reproducible = pl_starts_reproducible;
    *out = ctx;
    return PLAIT_OK;
}

static plait_status open_named(const char *name, const char *origin, plait_context **ctx)
{
    size_t size = strcspn(name, ":");
    const struct pl_backend *backend = find_backend(name, size);
    const char *digits = name[size] ? name + size + 1 : "0";
    long index = strtol(digits, NULL, 10);
    if (!backend || !*digits || digits[strspn(digits, "0123456789")] || index > INT_MAX)
        return refuse_name(origin, name, true);
    return pl_open_context(backend, (int)index, NULL, ctx);
}

plait_status plait_open(const char *device, plait_context **ctx)
{
    const char *name = device ? device : getenv("PLAIT_DEVICE");
    if (!device && (!name || !*name))
        name = pl_backends[0]->name;
    return pl_return(open_named(name, device ? "argument 'device'" : "PLAIT_DEVICE", ctx), "open");
}

plait_status plait_set_queue(plait_context *ctx, void *queue)
{
    plait_status status = ctx ? pl_flush(ctx) : pl_null("ctx");
    return pl_return(status == PLAIT_OK ? ctx->backend->set_queue(ctx->device, queue) : status,
                     "set_queue");
}

plait_status plait_set_reproducible(plait_context *ctx, int on)
{
    const plait_status status = ctx ? pl_flush(ctx) : pl_null("ctx");
    if (status != PLAIT_OK)
        return pl_blame(status, "set_reproducible");
    if (ctx->reproducible != (on != 0))
        ctx->epoch = pl_serial();
    ctx->reproducible = on;
    return PLAIT_OK;
}

plait_status plait_set_position_offset(plait_context *ctx, int64_t offset)
{
    const int64_t most = INT64_C(1) << 53;
    if (!ctx)
        return pl_blame(pl_null("ctx"), "set_position_offset");
    if (offset < -most || offset > most)
        return pl_blame(
            pl_fail(PLAIT_ERR_ARGUMENT,
                    "argument 'offset' is %lld, but positions are f64, which is exact only to 2^53",
                    (long long)offset),
            "set_position_offset");
    const plait_status status = offset == ctx->origin ? PLAIT_OK : pl_flush(ctx);
    if (status == PLAIT_OK)
        ctx->origin = offset;
    return pl_return(status, "set_position_offset");
}

plait_status plait_wait(plait_context *ctx)
{
    const plait_status status = ctx ? pl_flush(ctx) : pl_null("ctx");
    return pl_return(status == PLAIT_OK ? ctx->backend->wait(ctx->device) : status, "wait");
}

void plait_kernel_free(const plait_kernel *kernel)
{
    if (!kernel || !kernel->owner)
        return;
    pl_forget_sequences(kernel->owner, kernel);
    pl_free_kernel(kernel);
}

void plait_close(plait_context *ctx)
{
    if (!ctx)
        return;
    pl_close_queue(ctx);
    if (ctx->collective)
        ctx->collective->leave(ctx);
    while (ctx->bound_calls)
        plait_bound_free(ctx->bound_calls);
    free(ctx->index_results.data);
    free(ctx->spans.data);
    free(ctx->walk.data);
    while (ctx->readbacks)
        plait_readback_free(ctx->readbacks);
    while (ctx->kernels)
        plait_kernel_free(ctx->kernels);
    for (int i = 0; i < pl_builtin_count; i++)
        pl_drop_plans(ctx, ctx->plans[i]);
    ctx->backend->close(ctx->device);
    free(ctx);
}

const plait_info *plait_get_info(plait_context *ctx)
{
    return ctx ? ctx->backend->info(ctx->device) : NULL;
}

static plait_status count_devices(const char *name, int *count)
{
    if (!name || !count)
        return pl_null(name ? "count" : "backend");
    const struct pl_backend *backend = find_backend(name, strlen(name));
    if (!backend)
        return refuse_name("argument 'backend'", name, false);
    *count = 0;
    return backend->count(count);
}

plait_status plait_count_devices(const char *backend, int *count)
{
    return pl_return(count_devices(backend, count), "count_devices");
}
