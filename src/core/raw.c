/* <plait/raw.h>: the checks before a back end's table. */
#include "core/raw.h"
#include "core/context.h"

static plait_status current_device(const char *name, int *index)
{
    if (!name || !index)
        return pl_null(name ? "index" : "backend");
    for (const struct pl_backend *const *backend = pl_backends; *backend; backend++) {
        if (strcmp(name, (*backend)->name) != 0)
            continue;
        return (*backend)->raw->current_device
                   ? (*backend)->raw->current_device(index)
                   : pl_fail(PLAIT_ERR_UNSUPPORTED, "'%s' has no current device", name);
    }
    return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'backend' is the unknown '%.60s'", name);
}

plait_status plait_raw_current_device(const char *backend, int *index)
{
    return pl_return(current_device(backend, index), "raw_current_device");
}

plait_status plait_raw_alloc(const plait_context *ctx, size_t size, void **pointer)
{
    if (!ctx || !pointer)
        return pl_blame(pl_null(ctx ? "pointer" : "ctx"), "raw_alloc");
    return pl_return(size == 0 ? pl_fail(PLAIT_ERR_ARGUMENT, "argument 'size' is 0")
                               : ctx->backend->raw->alloc(ctx->device, size, pointer),
                     "raw_alloc");
}

plait_status plait_raw_free(const plait_context *ctx, void *pointer)
{
    return pl_return(!ctx      ? pl_null("ctx")
                     : pointer ? ctx->backend->raw->free(ctx->device, pointer)
                               : PLAIT_OK,
                     "raw_free");
}

int plait_raw_on_device(const plait_context *ctx, const void *address)
{
    return ctx && address && ctx->backend->raw->on_device &&
           ctx->backend->raw->on_device(ctx->device, address);
}

plait_status plait_raw_copy(const plait_context *ctx, void *queue, void *to, const void *from,
                            size_t size)
{
    if (ctx && size == 0)
        return PLAIT_OK;
    if (!ctx || !to || !from)
        return pl_blame(pl_null(!ctx ? "ctx" : !to ? "to" : "from"), "raw_copy");
    return pl_return(to == from ? PLAIT_OK
                                : ctx->backend->raw->copy(ctx->device, queue, to, from, size),
                     "raw_copy");
}

plait_status plait_raw_fill(const plait_context *ctx, void *queue, void *to, unsigned char byte,
                            size_t size)
{
    if (ctx && size == 0)
        return PLAIT_OK;
    return pl_return(ctx && to ? ctx->backend->raw->fill(ctx->device, queue, to, byte, size)
                               : pl_null(ctx ? "to" : "ctx"),
                     "raw_fill");
}

plait_status plait_raw_wait(const plait_context *ctx, void *queue)
{
    return pl_return(ctx ? ctx->backend->raw->wait(ctx->device, queue) : pl_null("ctx"),
                     "raw_wait");
}

plait_status plait_raw_wait_all(const plait_context *ctx)
{
    return pl_return(ctx ? ctx->backend->raw->wait_all(ctx->device) : pl_null("ctx"),
                     "raw_wait_all");
}

plait_status plait_raw_create_queue(const plait_context *ctx, void **queue)
{
    return pl_return(ctx && queue ? ctx->backend->raw->create_queue(ctx->device, queue)
                                  : pl_null(ctx ? "queue" : "ctx"),
                     "raw_create_queue");
}

plait_status plait_raw_destroy_queue(const plait_context *ctx, void *queue)
{
    return pl_return(ctx && queue ? ctx->backend->raw->destroy_queue(ctx->device, queue)
                                  : pl_null(ctx ? "queue" : "ctx"),
                     "raw_destroy_queue");
}
