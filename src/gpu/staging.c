/* Scalars, results and unfinished states in host memory, on their way to and from a device. */
#include "base/error.h"
#include "gpu/backend.h"

#include <stdlib.h>

static plait_status grow(struct gpu *gpu, size_t size)
{
    struct gpu_workspace *workspace = gpu->workspaces;
    size = size < GPU_MAPPED_BYTES ? GPU_MAPPED_BYTES : size;
    if (gpu->staging_size < size) {
        char *host = calloc(size, 1);
        if (!host)
            return pl_fail(PLAIT_ERR_MEMORY, "out of memory for %zu bytes of scalars", size);
        free(gpu->staging);
        gpu->staging = host;
        gpu->staging_size = size;
    }
    if (workspace->staging_size < size) {
        void *memory = NULL;
        plait_status status = gpu->driver->alloc(gpu->device, size, false, &memory);
        if (status != PLAIT_OK)
            return status;
        if (workspace->staging)
            gpu->driver->free(gpu->device, workspace->staging);
        workspace->staging = memory;
        workspace->staging_size = size;
    }
    return PLAIT_OK;
}

/* Adds room for `count` things of `size` bytes, unless no memory could hold them. */
static bool reserve(struct gpu_staging *staging, int64_t count, size_t size)
{
    if ((uint64_t)count > INT64_MAX / (2 * PL_MAX_SLOTS) / size)
        return false;
    staging->size += ((size_t)count * size + 15) / 16 * 16;
    return true;
}

static plait_status refuse_capture(const struct pl_call *call, const struct gpu_staging *staging)
{
    if (call->stage != PL_WHOLE)
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "the stream is being captured, so a reduction cannot cross ranks");
    return pl_fail(PLAIT_ERR_UNSUPPORTED,
                   "the stream is being captured, so %s must be in device memory",
                   staging->has_results ? "results" : "the scalars of a batch");
}

plait_status pl_plan_staging(struct gpu *gpu, const struct gpu_plan *plan,
                             const struct pl_call *call, enum pl_intent intent,
                             struct gpu_staging *staging)
{
    const struct pl_facts *facts = &plan->facts;
    bool reads = call->stage == PL_FINISH, writes = false;
    staging->size = 0;
    staging->has_results = false;
    staging->buffer = (struct gpu_buffer){NULL, gpu->device->info.memory};
    if (call->stage != PL_WHOLE &&
        !reserve(staging, call->batch, (size_t)plan->schedule.state.bytes))
        return pl_fail(PLAIT_ERR_MEMORY, "out of memory for the reductions of the batch");
    for (int s = 0; s < facts->scalar_count; s++) {
        const plait_view *view = &call->scalars[s];
        bool shared_input = !facts->scalars[s].writes && (!pl_is_batch(view) || call->batch == 1);
        staging->offsets[s] = -1;
        if (view->layout == PLAIT_VALUE || view->memory != PLAIT_HOST || shared_input)
            continue;
        staging->offsets[s] = (int64_t)staging->size;
        if (!reserve(staging, call->batch, plait_type_size(view->type)))
            return pl_fail(PLAIT_ERR_MEMORY, "out of memory for the scalars of the batch");
        writes |= facts->scalars[s].writes;
        reads |= facts->scalars[s].reads;
    }
    if (staging->size == 0)
        return PLAIT_OK;

    staging->has_results = writes || call->stage == PL_LOCAL;
    staging->needs_fill = reads || (facts->can_skip && call->stage != PL_LOCAL);
    /* Every call that uses the mailbox waits, so the next finds it free. */
    staging->mapped = gpu->mailbox.mapped && !reads && staging->size <= GPU_MAPPED_BYTES;
    /* This comes before growing, whose free may wait for the device. */
    bool capturing = gpu->driver->capturing(gpu->device);
    if (capturing && intent == PL_RUN)
        return refuse_capture(call, staging);
    /* A pass across ranks makes the room that its epilogue will need. */
    bool grows = !capturing && (!staging->mapped || call->stage == PL_LOCAL);
    plait_status status = grows ? grow(gpu, staging->size) : PLAIT_OK;
    staging->buffer = staging->mapped
                          ? (struct gpu_buffer){gpu->mailbox.mapped, PLAIT_DEVICE_POINTER}
                          : (struct gpu_buffer){gpu->workspaces->staging, gpu->device->info.memory};
    return status;
}

static void move(const struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                 const struct gpu_staging *staging, bool out)
{
    const struct pl_facts *facts = &plan->facts;
    char *host = staging->mapped ? gpu->mailbox.host : gpu->staging;
    if (call->stage == (out ? PL_LOCAL : PL_FINISH))
        pl_move_states(gpu, plan, call, host, out);
    if (out && call->stage == PL_LOCAL)
        return;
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

plait_status pl_stage_in(struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                         const struct gpu_staging *staging)
{
    if (staging->size == 0)
        return PLAIT_OK;
    if (staging->needs_fill)
        move(gpu, plan, call, staging, false);
    if (!staging->needs_fill || staging->mapped)
        return PLAIT_OK;
    return gpu->driver->upload(gpu->device, staging->buffer, 0, gpu->staging, staging->size);
}

plait_status pl_stage_out(struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                          const struct gpu_staging *staging)
{
    if (!staging->has_results)
        return PLAIT_OK;
    plait_status status =
        staging->mapped
            ? gpu->driver->wait(gpu->device)
            : gpu->driver->download(gpu->device, gpu->staging, staging->buffer, 0, staging->size);
    if (status == PLAIT_OK)
        move(gpu, plan, call, staging, true);
    return status;
}
