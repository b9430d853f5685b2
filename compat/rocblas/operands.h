/* From rocBLAS's operands to Plait's views, and from those to a launch. */
#ifndef ROCBLAS_OPERANDS_H
#define ROCBLAS_OPERANDS_H

#include "routines.h"

bool in_host_mode(const struct call *call);

/* Whether `table` has the row: these two types, then the execution type. Always so but for _ex. */
bool types_fit(const struct call *call, const char *table, struct operand first,
               struct operand second);

/* Whether a floating scalar in host memory is `value`. */
bool scalar_is(struct operand scalar, double value);

/* A vector; one scalar for the whole batch; `length` scalars for each member; packed results. */
plait_view vector_view(const struct call *call, struct operand vector);
plait_view scalar_view(const struct call *call, struct operand scalar);
plait_view member_view(const struct call *call, struct operand member, int64_t length);
plait_view result_view(const struct call *call, struct operand result);

rocblas_status zero_results(const struct call *call, struct operand result);

/* The built-in of this name, which `slot` keeps for the next call. */
typedef const plait_kernel *_Atomic kernel_slot;
const plait_kernel *builtin(kernel_slot *slot, const char *name);

/* Runs a kernel that writes vectors. Bit i of `vectors` is set if view i is one. */
rocblas_status update(const struct call *call, const plait_kernel *kernel, const plait_view *views,
                      int count, unsigned vectors);

plait_status run_formula(struct engine *engine, enum formula formula, const plait_view *views,
                         int count);

#endif
