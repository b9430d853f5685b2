/* The device memory that a context keeps for each of its queues. */
#include "base/error.h"
#include "gpu/backend.h"

#include <stdlib.h>

static void drop_loan(struct gpu *gpu, struct gpu_loan **link)
{
    struct gpu_loan *loan = *link;
    *link = loan->older;
    gpu->driver->free(gpu->device, loan->memory);
    free(loan);
}

plait_status pl_gpu_borrow(void *device, size_t size, void **data)
{
    struct gpu *gpu = device;
    plait_status status = gpu->device->queue_follows_thread
                              ? pl_use_queue(gpu, gpu->device->info.native_queue)
                              : PLAIT_OK;
    if (status != PLAIT_OK)
        return status;
    struct gpu_workspace *workspace = gpu->workspaces;
    const bool captures = gpu->device->can_capture && gpu->driver->capturing(gpu->device);
    if (!workspace->loan || workspace->loan->size < size) {
        struct gpu_loan *loan = calloc(1, sizeof *loan);
        status =
            loan ? gpu->driver->alloc(gpu->device, size, false, &loan->memory) : pl_out_of_memory();
        if (status != PLAIT_OK) {
            free(loan);
            return status;
        }
        loan->size = size;
        loan->older = workspace->loan;
        workspace->loan = loan;
        if (loan->older && !loan->older->in_graph && !captures)
            drop_loan(gpu, &loan->older);
    }
    workspace->in_graph |= captures;
    workspace->loan->in_graph |= captures;
    *data = workspace->loan->memory;
    return PLAIT_OK;
}

void pl_drop_workspace(struct gpu *gpu, struct gpu_workspace **link)
{
    struct gpu_workspace *workspace = *link;
    *link = workspace->next;
    gpu->driver->free(gpu->device, workspace->scratch);
    if (workspace->staging)
        gpu->driver->free(gpu->device, workspace->staging);
    while (workspace->loan)
        drop_loan(gpu, &workspace->loan);
    free(workspace);
}

/* Frees the memory of queues that were not used for long, but none that a graph may hold. Freeing
 * may wait for the device, which a capture forbids. */
static void trim_workspaces(struct gpu *gpu)
{
    int count = 0;
    for (struct gpu_workspace **link = &gpu->workspaces; *link;) {
        if (++count > GPU_MAX_WORKSPACES && !(*link)->in_graph &&
            !gpu->driver->capturing(gpu->device))
            pl_drop_workspace(gpu, link);
        else
            link = &(*link)->next;
    }
}

plait_status pl_use_queue(struct gpu *gpu, void *queue)
{
    const struct gpu_driver *driver = gpu->driver;
    const uint64_t number = driver->number_queue(gpu->device, queue);
    struct gpu_workspace **link = &gpu->workspaces;
    while (*link && (*link)->queue != number)
        link = &(*link)->next;
    const bool is_new = !*link, is_same = !is_new && link == &gpu->workspaces;
    if (is_new) {
        struct gpu_workspace *added = calloc(1, sizeof *added);
        plait_status status =
            added ? driver->alloc(gpu->device, PL_GPU_SCRATCH_BYTES, true, &added->scratch)
                  : pl_out_of_memory();
        if (status != PLAIT_OK) {
            free(added);
            return status;
        }
        added->queue = number;
        *link = added;
    }
    plait_status status = driver->set_queue(gpu->device, queue, is_same);
    if (status != PLAIT_OK) {
        if (is_new)
            pl_drop_workspace(gpu, link);
        return status;
    }
    struct gpu_workspace *workspace = *link;
    *link = workspace->next;
    workspace->next = gpu->workspaces;
    gpu->workspaces = workspace;
    if (is_new)
        trim_workspaces(gpu);
    return PLAIT_OK;
}
