/* The parts of the C emitter. In the generated text, vector slot 3 is `x3`. */
#ifndef PLAIT_EMIT_CPU_H
#define PLAIT_EMIT_CPU_H

#include "codegen/scalar.h"

/* cpu_step.c: the formula itself. NAME_skip, NAME_prologue, NAME_step, NAME_gather (a step at any
 * increment), NAME_fold and NAME_finish, with the types that they share. */
void pl_emit_cpu_steps(struct pl_text *text, const struct pl_variant *variant);

/* The parts of a step, in which node 5 is v5: its type; the expression for a node; the expression
 * for a load, after what that needs; and the sums and stores. */
struct pl_word pl_vector_type(const struct pl_node *node);
void pl_emit_operation(struct pl_text *text, const struct pl_ir *ir, const struct pl_node *node);
struct pl_word pl_emit_load(struct pl_text *text, const struct pl_ir *ir, int x, bool strided);
void pl_emit_outputs(struct pl_text *text, const struct pl_ir *ir, bool strided);

/* cpu_twins.c: NAME_twins, which is two steps, for a kernel that gains by it. */
bool pl_has_twins(const struct pl_ir *ir);
void pl_emit_cpu_twins(struct pl_text *text, const struct pl_variant *variant);

/* cpu_flat.c: the flat entry, over the functions that cpu_loops.c emits. */
void pl_emit_cpu_flat(struct pl_text *text, const struct pl_variant *variant);

/* cpu_members.c: NAME_members. */
void pl_emit_cpu_members(struct pl_text *text, const struct pl_variant *variant);

/* cpu_search.c: NAME_long and NAME_strands, for a kernel that only seeks a position. */
bool pl_only_searches(const struct pl_ir *ir);
void pl_emit_cpu_search(struct pl_text *text, const struct pl_variant *variant);

/* ---- cpu_far.c ---- */

/* Inside the long loop: the runs of a piece that is beyond L2, and the prefetch for `count` steps
 * of one of `strands`, or with 0 of a piece that may be in cache. */
void pl_emit_far_runs(struct pl_text *text, const struct pl_variant *variant, int ways);
void pl_emit_prefetch(struct pl_text *text, const struct pl_variant *variant, int count,
                      int strands);

/* Whether a kernel has NAME_strands; and that function. */
bool pl_sums_in_strands(const struct pl_facts *facts);
void pl_emit_cpu_strands(struct pl_text *text, const struct pl_variant *variant);

/* Opens that function, with `ways` accumulators for each strand in sums[s]; and in it the loop that
 * takes `count` steps of strand s from element i, which is `done` elements into its block. */
void pl_open_block_strands(struct pl_text *text, const struct pl_variant *variant, int ways,
                           int count);

/* ---- cpu_parts.c. A loop has the frame f, the accumulators a0, a1, ... and the element i. ---- */

/* Appends a template in which @ stands for the variant's name, and $ for the suffix of its sums. */
void pl_put_named(struct pl_text *text, const struct pl_variant *variant, const char *template);

/* The vector whose accesses a loop aligns. */
int pl_anchor(const struct pl_facts *facts);

/* Opens a loop over all the whole runs of `count` steps that are left. */
void pl_open_runs(struct pl_text *text, const struct pl_variant *variant, int count);

/* Step number s of a run, for accumulator `way`. The mode is NULL for a usual step. */
void pl_emit_step(struct pl_text *text, const struct pl_variant *variant, const char *step, int way,
                  int s, const char *mode);

/* A run of `count` contiguous steps, which take turns among `ways` accumulators. These are a0, a1,
 * ..., or the elements of `array`. With `streams`, write-only vectors bypass the caches. */
void pl_emit_run(struct pl_text *text, const struct pl_variant *variant, const char *array,
                 int ways, int count, bool streams);

/* Passes the turn on by `count` accumulators, so that the next step is a0's again. */
void pl_emit_turns(struct pl_text *text, const struct pl_variant *variant, int ways, int count);

/* Merges all accumulators into a0. */
void pl_emit_merges(struct pl_text *text, const struct pl_variant *variant, int ways);

/* Writes the finished results from `out` to the C expression `address` for one scalar slot. */
void pl_emit_store_result(struct pl_text *text, const struct pl_ir *ir, int slot,
                          const char *address);

/* "f32" or "f64": the suffix of the SIMD primitives. */
static inline const char *pl_suffix(int precision)
{
    return pl_type_name(precision);
}

/* Whether the long loop takes its steps as PL_EVEN and PL_ODD. */
bool pl_splits_bf16(const struct pl_ir *ir);

/* Whether whole lines of a vector are stored and never loaded. */
static inline bool pl_is_write_only(const struct pl_slot *slot)
{
    return slot->writes && !slot->reads && !slot->via;
}

#endif
