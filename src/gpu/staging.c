/* Scalars and results in host memory, on their way to and from a device. */
#include "core/error.h"
#include "gpu/backend.h"

#include <stdlib.h>

static plait_status grow(struct gpu *gpu, size_t size)
{
    struct gpu_lane *lane = gpu->lane;
    size = size < GPU_MAPPED_BYTES ? GPU_MAPPED_BYTES : size;
    if (gpu->staging_size < size) {
        char *host = calloc(size, 1);
        if (!host)
            return pl_fail(PLAIT_ERR_MEMORY, "out of memory for %zu bytes of scalars", size);
        free(gpu->staging);
        gpu->staging = host;
        gpu->staging_size = size;
    }
    if (lane->staging_size < size) {
        void *memory = NULL;
        plait_status status = gpu->driver->alloc(gpu->device, size, false, &memory);
        if (status != PLAIT_OK)
            return status;
        if (lane->staging)
            gpu->driver->free(gpu->device, lane->staging);
        lane->staging = memory;
        lane->staging_size = size;
    }
    return PLAIT_OK;
}

plait_status pl_plan_staging(struct gpu *gpu, const struct pl_facts *facts,
                             const struct pl_call *call, struct gpu_staging *staging)
{
    bool reads = false;
    staging->size = 0;
    staging->has_results = false;
    for (int s = 0; s < facts->scalar_count; s++) {
        const plait_view *view = &call->scalars[s];
        bool shared_input = !facts->scalars[s].writes && (!pl_is_batch(view) || call->batch == 1);
        staging->offsets[s] = -1;
        if (view->layout == PLAIT_VALUE || view->memory != PLAIT_HOST || shared_input)
            continue;
        if (call->batch > INT64_MAX / 32 / PL_MAX_SLOTS)
            return pl_fail(PLAIT_ERR_MEMORY, "out of memory for the scalars of the batch");
        staging->offsets[s] = (int64_t)staging->size;
        staging->size += ((size_t)call->batch * plait_type_size(view->type) + 15) / 16 * 16;
        staging->has_results |= facts->scalars[s].writes;
        reads |= facts->scalars[s].reads;
    }
    if (staging->size == 0)
        return PLAIT_OK;

    /* Every call that uses the mailbox waits, so the next finds it free. */
    staging->needs_fill = reads || facts->can_skip;
    staging->mapped = gpu->mailbox.mapped && !reads && staging->size <= GPU_MAPPED_BYTES;
    plait_status status = staging->mapped ? PLAIT_OK : grow(gpu, staging->size);
    staging->buffer = staging->mapped
                          ? (struct gpu_buffer){gpu->mailbox.mapped, PLAIT_DEVICE_POINTER}
                          : (struct gpu_buffer){gpu->lane->staging, gpu->device->info.memory};
    return status;
}

static void move(const struct gpu *gpu, const struct pl_facts *facts, const struct pl_call *call,
                 const struct gpu_staging *staging, bool out)
{
    char *host = staging->mapped ? gpu->mailbox.host : gpu->staging;
    for (int s = 0; s < facts->scalar_count; s++) {
        if (staging->offsets[s] < 0 || (out && !facts->scalars[s].writes))
            continue;
        struct pl_cursor cursor = pl_cursor(&call->scalars[s]);
        size_t size = plait_type_size(call->scalars[s].type);
        for (int64_t m = 0; m < call->batch; m++) {
            char *staged = host + staging->offsets[s] + (size_t)m * size,
                 *own = pl_member(cursor, m);
            memcpy(out ? own : staged, out ? staged : own, size);
        }
    }
}

plait_status pl_stage_in(struct gpu *gpu, const struct pl_facts *facts, const struct pl_call *call,
                         const struct gpu_staging *staging)
{
    if (staging->size == 0)
        return PLAIT_OK;
    if (gpu->driver->capturing(gpu->device))
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "the stream is being captured, so %s must be in device memory",
                       staging->has_results ? "results" : "the scalars of a batch");
    if (staging->needs_fill)
        move(gpu, facts, call, staging, false);
    if (!staging->needs_fill || staging->mapped)
        return PLAIT_OK;
    return gpu->driver->upload(gpu->device, staging->buffer, 0, gpu->staging, staging->size);
}

plait_status pl_stage_out(struct gpu *gpu, const struct pl_facts *facts, const struct pl_call *call,
                          const struct gpu_staging *staging)
{
    if (!staging->has_results)
        return PLAIT_OK;
    plait_status status =
        staging->mapped
            ? gpu->driver->wait(gpu->device)
            : gpu->driver->download(gpu->device, gpu->staging, staging->buffer, 0, staging->size);
    if (status == PLAIT_OK)
        move(gpu, facts, call, staging, true);
    return status;
}
