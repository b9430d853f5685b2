/* The CPU's device and plans. */
#ifndef PLAIT_CPU_PLAN_H
#define PLAIT_CPU_PLAN_H

#include "cpu/tiles.h"

struct cpu_device {
    plait_info info;
    struct pl_sweep *sweep; /* made by the first call that needs it; freed with free() */
};

/* What an argument of a plain call looks like. */
struct plain_param {
    uint64_t kind; /* of its views: see pl_plain_kind */
    uint8_t param;
    uint8_t count; /* of its slots */
    uint8_t slot;  /* the first */
    uint8_t size, misaligned;
    uint8_t immediate; /* the type of an immediate that may stand for it, or 0 */
    bool is_list, reads, writes, is_position;
    uint8_t parts; /* of a scalar */
};

struct cpu_plan {
    struct pl_plan plan;
    const struct pl_program *ahead; /* or NULL */
    struct pl_tiles *tiles;         /* NULL if `ahead` does every call */
    int vector_params, params;      /* in `plain`, the vectors first; 0 if no call is plain */
    bool has_results;
    struct plain_param plain[PL_MAX_PARAMS];
};

/* The program that has the loop for a call's increments. */
static inline const struct pl_program *pl_choose_program(const struct pl_plan *any_plan,
                                                         const struct pl_call *call)
{
    const struct cpu_plan *plan = (const struct cpu_plan *)any_plan;
    const struct pl_program *program = plan->ahead ? plan->ahead : &plan->tiles->program;
    for (int x = 0; x < program->facts->vector_count && call->stage != PL_FINISH; x++)
        if (call->vectors[x]->inc != 1 && !program->strided)
            return &plan->tiles->program;
    return program;
}

/* plain.c: fills in `plain`; and the back end's `run_plainly`. */
void pl_plan_plain_calls(struct cpu_plan *plan, const plait_kernel *kernel,
                         const struct pl_signature *signature);
bool pl_run_plainly(const struct pl_plan *plans, const plait_view *const *args, bool reproducible);

/* sweep.c: the back end's `run_passes`. */
plait_status pl_sweep(void *device, const struct pl_passes *passes, bool prepare_only);

#endif
