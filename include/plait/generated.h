/* What the code that plaitc generates from a user's formulas calls. A program includes the
 * generated header, and uses nothing here by name. */
#ifndef PLAIT_GENERATED_H
#define PLAIT_GENERATED_H

#include <plait/plait.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One kernel of a user's file, in static memory. */
typedef struct plait_generated {
    size_t size; /* sizeof(plait_generated), so that the struct can grow */
    const char *file, *formula;
    uint64_t hash;     /* tells it from a kernel that an unloaded library had at this address */
    uint64_t stamp;    /* the number of the interface that `loops` was compiled for */
    const void *loops; /* a library with another leaves these alone, and uses the formula */
} plait_generated;

/* An argument of a flat entry. `inc` is 0 for a scalar. */
typedef struct plait_flat_operand {
    const void *data;
    int64_t inc;
    plait_type type;
} plait_flat_operand;

/* The kernel in this context, which compiles it on first use and keeps it. */
PLAIT_API plait_status plait_generated_kernel(plait_context *ctx, const plait_generated *generated,
                                              const plait_kernel **kernel);

/* Runs it as a flat entry, on the CPU context that the library keeps for the calling thread. */
PLAIT_API plait_status plait_generated_flat(const plait_generated *generated, int64_t n,
                                            const plait_flat_operand *operands);

#ifdef __cplusplus
}
#endif

#endif
