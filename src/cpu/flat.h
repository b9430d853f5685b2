/* What the built-ins' flat entries need from the library. plaitc writes the entries. */
#ifndef PLAIT_CPU_FLAT_H
#define PLAIT_CPU_FLAT_H

#include "codegen/cpu/interface.h"
#include "ir/ir.h"

#include <plait/generated.h>

/* Where a flat entry goes: to its code for pl_isa; or with PL_ISA_COUNT, straight to pl_run_flat.
 * Set when the library loads. */
extern __attribute__((visibility("hidden"))) int pl_flat_route;

struct pl_flat_entry {
    const char *name; /* without "plait_" */
    int builtin;
    const struct pl_facts *facts;
    const struct pl_loops *loops[PL_ISA_COUNT];
};

/* Checks and runs any call of a flat entry. */
plait_status pl_run_flat(const struct pl_flat_entry *entry, int64_t n,
                         const plait_flat_operand *operands);

/* Runs one that is known to be right, and sets its runtime. */
plait_status pl_drive_flat(const struct pl_flat_entry *entry, struct pl_operands *operands);

/* Whether an increment is not 0, and too small for the size of a block to overflow. */
static inline bool pl_is_modest(int64_t inc)
{
    return inc != 0 && inc == (int32_t)inc;
}

#endif
