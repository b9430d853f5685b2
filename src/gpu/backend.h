/* The GPU back end, over any driver. */
#ifndef PLAIT_GPU_BACKEND_H
#define PLAIT_GPU_BACKEND_H

#include "codegen/gpu/gpu.h"
#include "core/device.h"
#include "gpu/driver.h"

/* Memory that calls borrow. One that has been outgrown is kept only for a graph. */
struct gpu_loan {
    void *memory;
    size_t size;
    bool in_graph;
    struct gpu_loan *older;
};

/* Queues run side by side, so each has device memory of its own. */
struct gpu_workspace {
    uint64_t queue; /* its number */
    void *scratch;  /* never moves, as a graph may hold its address */
    void *staging;  /* for scalars and results in host memory */
    size_t staging_size;
    bool in_graph; /* a captured launch uses the scratch memory */
    struct gpu_loan *loan;
    struct gpu_workspace *next;
};

enum { GPU_MAPPED_BYTES = 4096, GPU_MAX_WORKSPACES = 64 };

struct gpu {
    const struct gpu_driver *driver;
    struct gpu_device *device;
    struct pl_gpu_target target;
    struct gpu_workspace *workspaces; /* the current queue's, then the others from the last used */
    char *staging;                    /* the host's copy of a workspace's */
    size_t staging_size;
    struct gpu_mailbox mailbox; /* where a kernel can write a few results with no copy */
};

struct gpu_plan {
    struct pl_plan plan;
    struct pl_facts facts;
    struct pl_gpu_schedule schedule;
    struct gpu_program *program;
    bool has_run;
    const struct gpu_plan *model; /* of joined calls that reduce: the last one's; else NULL */
};

/* workspace.c: makes the queue the current one, with a workspace. A failure changes nothing. */
plait_status pl_use_queue(struct gpu *gpu, void *queue);
void pl_drop_workspace(struct gpu *gpu, struct gpu_workspace **link);
/* The backend's `borrow`. */
plait_status pl_gpu_borrow(void *device, size_t size, void **data);

/* launch.c: the backend's `run`. */
plait_status pl_gpu_run(void *device, struct pl_plan *plan, const struct pl_call *call,
                        enum pl_intent intent);
/* And its `takes_over`. */
bool pl_gpu_takes_over(struct pl_plan *joined, const struct pl_plan *const *parts, int count,
                       const struct pl_call *call);

/* states.c: copies a call's unfinished states `out` of a kernel's layout, or into it. */
void pl_move_states(const struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                    char *staged, bool out);

/* staging.c: unfinished states, then the scalars in host memory that cannot be immediates. */

struct gpu_staging {
    size_t size;                  /* 0 if there are none */
    bool has_results, needs_fill; /* host results; something for the kernel to read or to keep */
    bool mapped;
    int64_t offsets[PL_MAX_SLOTS]; /* of each scalar slot's elements, or -1 */
    struct gpu_buffer buffer;
};

/* Lays out the call's scalars, and finds the memory for them. A run that has any cannot be
 * captured.
 */
plait_status pl_plan_staging(struct gpu *gpu, const struct gpu_plan *plan,
                             const struct pl_call *call, enum pl_intent intent,
                             struct gpu_staging *staging);
/* Before the launch, and after it. */
plait_status pl_stage_in(struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                         const struct gpu_staging *staging);
plait_status pl_stage_out(struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                          const struct gpu_staging *staging);

#endif
