/* Opening and closing devices. */
#include "core/context.h"
#include "base/error.h"
#include "ranks/exchange.h"
#include "base/settings.h"

#include <limits.h>
#include <stdlib.h>

static const struct pl_backend *find_backend(const char *name, size_t size)
{
    const struct pl_backend *backends[] = {&pl_cpu_backend, &pl_opencl_backend, &pl_cuda_backend};
    for (size_t i = 0; i < sizeof backends / sizeof backends[0]; i++)
        if (strlen(backends[i]->name) == size && strncmp(name, backends[i]->name, size) == 0)
            return backends[i];
    return NULL;
}

void pl_review_context(plait_context *ctx)
{
    ctx->is_direct = ctx->backend == &pl_cpu_backend && !ctx->ranks && !pl_tracing;
    ctx->is_plain = ctx->is_direct && !ctx->reproducible && !pl_detour;
}

plait_status pl_reserve(struct pl_buffer *buffer, size_t size)
{
    if (size <= buffer->capacity)
        return PLAIT_OK;
    size = size > 2 * buffer->capacity ? size : 2 * buffer->capacity;
    void *data = realloc(buffer->data, size);
    if (!data)
        return pl_out_of_memory();
    *buffer = (struct pl_buffer){data, size};
    return PLAIT_OK;
}

static plait_status open_context(const struct pl_backend *backend, int index, void *queue,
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
    ctx->backend = backend;
    ctx->reproducible = pl_starts_reproducible;
    pl_review_context(ctx);
    status = backend->open(index, queue, &ctx->device);
    if (status == PLAIT_OK)
        *out = ctx;
    else
        free(ctx);
    return status;
}

static plait_status open_named(const char *name, const char *origin, plait_context **ctx)
{
    size_t size = strcspn(name, ":");
    const struct pl_backend *backend = find_backend(name, size);
    const char *digits = name[size] ? name + size + 1 : "0";
    long index = strtol(digits, NULL, 10);
    if (!backend || !*digits || digits[strspn(digits, "0123456789")] || index > INT_MAX)
        return pl_fail(PLAIT_ERR_ARGUMENT,
                       "%s is '%.60s', not cpu, opencl, opencl:N, cuda or cuda:N", origin, name);
    return open_context(backend, (int)index, NULL, ctx);
}

plait_status plait_open(const char *device, plait_context **ctx)
{
    const char *name = device ? device : getenv("PLAIT_DEVICE");
    if (!device && (!name || !*name))
        name = "cpu";
    return pl_return(open_named(name, device ? "argument 'device'" : "PLAIT_DEVICE", ctx), "open");
}

plait_status plait_open_opencl(void *queue, plait_context **ctx)
{
    return pl_return(queue ? open_context(&pl_opencl_backend, 0, queue, ctx) : pl_null("queue"),
                     "open_opencl");
}

plait_status plait_set_queue(plait_context *ctx, void *queue)
{
    return pl_return(ctx ? ctx->backend->set_queue(ctx->device, queue) : pl_null("ctx"),
                     "set_queue");
}

plait_status plait_set_reproducible(plait_context *ctx, int on)
{
    if (!ctx)
        return pl_blame(pl_null("ctx"), "set_reproducible");
    ctx->reproducible = on;
    pl_review_context(ctx);
    return PLAIT_OK;
}

plait_status plait_wait(plait_context *ctx)
{
    return pl_return(ctx ? ctx->backend->wait(ctx->device) : pl_null("ctx"), "wait");
}

void plait_close(plait_context *ctx)
{
    if (!ctx)
        return;
    pl_leave_ranks(ctx);
    free(ctx->index_results.data);
    free(ctx->spans.data);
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
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'backend' is '%.60s', not cpu, opencl or cuda",
                       name);
    *count = 0;
    return backend->count(count);
}

plait_status plait_count_devices(const char *backend, int *count)
{
    return pl_return(count_devices(backend, count), "count_devices");
}
