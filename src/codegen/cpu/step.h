/* Prints the pass of a kernel. A step is the formula on one SIMD register of each vector. */
#ifndef PLAIT_CODEGEN_CPU_STEP_H
#define PLAIT_CODEGEN_CPU_STEP_H

#include "codegen/cpu/printer.h"

/* KERNEL_x3, which says where the elements of vector 3 lie; and the like for the others. */
void pl_emit_places(const struct pl_c_printer *p);

/* KERNEL_contiguous_step or KERNEL_strided_step: `count` elements from i. */
void pl_emit_step(const struct pl_c_printer *p, bool strided);

/* KERNEL_pair: two whole contiguous steps, whose stores go out together. */
void pl_emit_pair(const struct pl_c_printer *p);

#endif
