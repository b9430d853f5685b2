/* Prints the reductions of a kernel: their accumulators, and the end of a segment. */
#ifndef PLAIT_CODEGEN_CPU_SUMS_H
#define PLAIT_CODEGEN_CPU_SUMS_H

#include "codegen/cpu/printer.h"

/* struct KERNEL_sums, with KERNEL_init, _turn, _rotate, _merge, _fold, _in_range and _settle. */
void pl_emit_sums(const struct pl_c_printer *p);

/* In a step: gives the terms `a` and `b`, as expressions, to accumulator `way` of reduction r. */
void pl_emit_term(const struct pl_c_printer *p, int r, const char *a, const char *b,
                  const char *way, bool strided);

/* The buffers that hold a segment's values: one for each reduction that has segments, and then one
 * for each vector that is read back. This is the number of those before reduction r and vector x.
 */
int pl_count_buffers(const struct pl_facts *facts, int r, int x);

/* Whether the contiguous loop needs no segments, as all terms lie in vectors that it only reads. */
bool pl_reads_terms_in_place(const struct pl_ir *ir);

#endif
