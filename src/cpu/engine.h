/* The CPU's device and plans. A plan chooses the engine of a call: loops that were compiled ahead,
 * loops that were compiled at run time, or until there are those, the interpreter. */
#ifndef PLAIT_CPU_ENGINE_H
#define PLAIT_CPU_ENGINE_H

#include "core/device.h"
#include "cpu/program.h"

struct pl_cpu_device {
    plait_info info;
    bool may_compile;             /* not for flat entries, which start no process */
    struct pl_blocking *blocking; /* made by the first call that needs it; freed with free() */
    void *borrowed;
    size_t borrowed_size;
    struct pl_state room[PL_PASS_STATES];
};

/* The program for a call's increments. A call that is to run counts towards compiling it. */
const struct pl_program *pl_choose_program(struct pl_plan *plan, const struct pl_call *call,
                                           enum pl_intent intent);

/* The back end's `plan`, `drop`, `run` and `engine`. */
plait_status pl_make_cpu_plan(void *device, const plait_kernel *kernel,
                              const struct pl_signature *signature, struct pl_plan **out);
void pl_drop_cpu_plan(void *device, struct pl_plan *plan);
plait_status pl_run_cpu_plan(void *device, struct pl_plan *plan, const struct pl_call *call,
                             enum pl_intent intent);
const char *pl_cpu_engine(struct pl_plan *plan, const struct pl_call *call);

/* Its `skips` and `takes_over`. */
bool pl_cpu_skips(const struct pl_plan *plan, const struct pl_call *call);
bool pl_cpu_takes_over(struct pl_plan *joined, const struct pl_plan *const *parts, int count,
                       const struct pl_call *call);

#endif
