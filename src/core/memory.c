/* Allocation, transfers and read-backs. */
#include "core/defer.h"
#include "core/overlap.h"
#include "core/views.h"

#include <stdlib.h>

/* Never 0, so that an empty vector has memory of its own to free. */
static plait_status size_in_bytes(plait_type type, int64_t length, size_t *size)
{
    size_t element = (size_t)pl_size((int)type);
    if (element == 0)
        return pl_fail(PLAIT_ERR_TYPE, "argument 'type' is the unknown type %d", (int)type);
    if (length < 0 || length > INT64_MAX / (int64_t)element)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'length' is %lld: %s", (long long)length,
                       length < 0 ? "it is negative" : "its size in bytes overflows");
    *size = element * (size_t)(length ? length : 1);
    return PLAIT_OK;
}

static plait_status allocate(plait_context *ctx, plait_type type, int64_t length,
                             plait_view *vector)
{
    if (!ctx || !vector)
        return pl_null(ctx ? "vector" : "ctx");
    size_t size = 0;
    void *data = NULL;
    plait_status status = size_in_bytes(type, length, &size);
    if (status == PLAIT_OK)
        status = ctx->backend->alloc(ctx->device, size, &data);
    if (status == PLAIT_OK)
        *vector = plait_vector(plait_get_info(ctx)->memory, type, data, length);
    return status;
}

plait_status plait_alloc(plait_context *ctx, plait_type type, int64_t length, plait_view *vector)
{
    return pl_return(allocate(ctx, type, length, vector), "alloc");
}

plait_status plait_free(plait_context *ctx, plait_view *vector)
{
    if (!ctx || !vector)
        return pl_blame(pl_null(ctx ? "vector" : "ctx"), "free");
    if (vector->data && (vector->memory != plait_get_info(ctx)->memory ||
                         vector->layout == PLAIT_POINTERS || vector->layout == PLAIT_LIST))
        return pl_blame(pl_fail(PLAIT_ERR_ARGUMENT, "argument 'vector' is not from plait_alloc on "
                                                    "this kind of device"),
                        "free");
    const plait_status status = pl_flush(ctx);
    if (vector->data)
        ctx->backend->free(ctx->device, vector->data);
    *vector = (plait_view){0};
    return pl_return(status, "free");
}

/* Checks a view that is copied as one run of bytes, and must be shaped like `model`. */
static plait_status check_run(plait_context *ctx, const plait_view *view, const char *name,
                              bool host_too, const plait_view *model, const char *model_name)
{
    struct pl_operand operand = {view, &(struct pl_name){name, NULL}};
    if (!view)
        return pl_null(name);
    plait_status status = pl_check_view(ctx, operand, host_too ? PL_HOST_TOO : 0);
    if (status != PLAIT_OK)
        return status;
    if (view->layout != PLAIT_SINGLE || (view->inc != 1 && view->length > 1))
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "is not a single contiguous vector");
    if (view->type != model->type)
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, but %s has type %s",
                         pl_type_name(view->type), model_name, pl_type_name(model->type));
    if (view->length != model->length)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "has length %lld, but %s has length %lld",
                         (long long)view->length, model_name, (long long)model->length);
    return PLAIT_OK;
}

static size_t bytes_of(const plait_view *view)
{
    return (size_t)view->length * plait_type_size(view->type);
}

static plait_status transfer(plait_context *ctx, const plait_view *from, const plait_view *to)
{
    if (!ctx)
        return pl_null("ctx");
    plait_status status = check_run(ctx, from, "from", true, from, "it");
    if (status == PLAIT_OK)
        status = check_run(ctx, to, "to", true, from, "'from'");
    if (status == PLAIT_OK)
        status = pl_flush(ctx);
    if (status != PLAIT_OK || from->length == 0)
        return status;
    enum pl_overlap overlap = pl_overlap(from, to);
    if (overlap == PL_OVERLAPPING)
        return pl_fail(PLAIT_ERR_OVERLAP, "argument 'to' overlaps 'from'");
    return overlap == PL_SAME ? PLAIT_OK
                              : ctx->backend->transfer(ctx->device, from, to, bytes_of(from));
}

plait_status plait_call_transfer(plait_context *ctx, const plait_view *from, const plait_view *to)
{
    return pl_return(transfer(ctx, from, to), "transfer");
}

struct plait_readback {
    plait_context *ctx;
    plait_view shape;
    void *mailbox;
    bool started;
    plait_readback *next;
};

static plait_status create_readback(plait_context *ctx, plait_type type, int64_t length,
                                    plait_readback **out)
{
    if (!ctx || !out)
        return pl_null(ctx ? "readback" : "ctx");
    size_t size = 0;
    plait_status status = size_in_bytes(type, length, &size);
    if (status != PLAIT_OK)
        return status;
    plait_readback *readback = malloc(sizeof *readback);
    if (!readback)
        return pl_out_of_memory();
    *readback = (plait_readback){ctx, plait_host(type, NULL, length), .next = ctx->readbacks};
    status = ctx->backend->create_mailbox(ctx->device, size, &readback->mailbox);
    if (status == PLAIT_OK)
        *out = ctx->readbacks = readback;
    else
        free(readback);
    return status;
}

plait_status plait_readback_create(plait_context *ctx, plait_type type, int64_t length,
                                   plait_readback **readback)
{
    return pl_return(create_readback(ctx, type, length, readback), "readback_create");
}

static plait_status start_readback(plait_readback *readback, const plait_view *from)
{
    if (!readback)
        return pl_null("readback");
    plait_context *ctx = readback->ctx;
    plait_status status = check_run(ctx, from, "from", false, &readback->shape, "the read-back");
    if (status == PLAIT_OK)
        status = pl_flush(ctx);
    if (status == PLAIT_OK && from->length > 0)
        status = ctx->backend->post(ctx->device, readback->mailbox, from, bytes_of(from));
    readback->started |= status == PLAIT_OK;
    return status;
}

plait_status plait_call_readback_start(plait_readback *readback, const plait_view *from)
{
    return pl_return(start_readback(readback, from), "readback_start");
}

static plait_status collect(plait_readback *readback, bool wait, void *host, int *done)
{
    if (!readback || !host || !done)
        return pl_null(!readback ? "readback" : !host ? "host" : "done");
    if (!readback->started)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'readback' has not been started");
    const void *contents = "";
    plait_status status = PLAIT_OK;
    if (readback->shape.length > 0)
        status = readback->ctx->backend->collect(readback->ctx->device, readback->mailbox, wait,
                                                 &contents);
    *done = status == PLAIT_OK && contents;
    if (*done)
        memcpy(host, contents, bytes_of(&readback->shape));
    return status;
}

plait_status plait_readback_poll(plait_readback *readback, void *host, int *done)
{
    return pl_return(collect(readback, false, host, done), "readback_poll");
}

plait_status plait_readback_wait(plait_readback *readback, void *host)
{
    return pl_return(collect(readback, true, host, &(int){0}), "readback_wait");
}

void plait_readback_free(plait_readback *readback)
{
    if (!readback)
        return;
    plait_context *ctx = readback->ctx;
    plait_readback **link = &ctx->readbacks;
    while (*link != readback)
        link = &(*link)->next;
    *link = readback->next;
    ctx->backend->free_mailbox(ctx->device, readback->mailbox);
    free(readback);
}
