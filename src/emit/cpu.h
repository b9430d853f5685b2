/* The three parts of the C emitter. In the generated text, vector slot 3 is `x3`. */
#ifndef PLAIT_EMIT_CPU_H
#define PLAIT_EMIT_CPU_H

#include "emit/scalar.h"

/* cpu_step.c: the formula itself. NAME_skip, NAME_prologue, NAME_step, NAME_gather (a step at any
 * increment), NAME_fold and NAME_finish, with the types that they share. */
void pl_emit_cpu_steps(struct pl_text *text, const struct pl_variant *variant);

/* cpu_flat.c: the flat entry, over the functions that cpu_loops.c emits. */
void pl_emit_cpu_flat(struct pl_text *text, const struct pl_variant *variant);

/* Writes the finished results from `out` to the C expression `address` for one scalar slot. */
void pl_emit_store_result(struct pl_text *text, const struct pl_facts *facts, int slot,
                          const char *address);

/* "f32" or "f64": the suffix of the SIMD primitives. */
static inline const char *pl_suffix(int precision)
{
    return pl_type_name(precision);
}

/* Whether the long loop takes its steps as PL_EVEN and PL_ODD. */
bool pl_splits_bf16(const struct pl_ir *ir);

static inline bool pl_is_write_only(const struct pl_slot *slot)
{
    return slot->writes && !slot->reads;
}

#endif
