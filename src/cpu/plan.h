/* The CPU's device and plans. */
#ifndef PLAIT_CPU_PLAN_H
#define PLAIT_CPU_PLAN_H

#include "cpu/tiles.h"

struct cpu_device {
    plait_info info;
    struct pl_sweep *sweep; /* made by the first call that needs it; freed with free() */
};

struct cpu_plan {
    struct pl_plan plan;
    const struct pl_program *ahead; /* or NULL */
    struct pl_tiles *tiles;         /* NULL if `ahead` does every call */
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

/* sweep.c: the back end's `run_passes`. */
plait_status pl_sweep(void *device, const struct pl_passes *passes, bool prepare_only);

#endif
