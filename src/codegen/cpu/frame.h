/* Prints the scalar side of a kernel, and the frame that its steps share. */
#ifndef PLAIT_CODEGEN_CPU_FRAME_H
#define PLAIT_CODEGEN_CPU_FRAME_H

#include "codegen/cpu/printer.h"

/* struct KERNEL_scalars, with KERNEL_read, KERNEL_skips and KERNEL_epilogue. */
void pl_emit_scalars(const struct pl_c_printer *p);

/* struct KERNEL_frame, with KERNEL_prologue. */
void pl_emit_frame(const struct pl_c_printer *p);

/* The expression for a PL_SPLAT in a step, which has the frame `f`. */
struct pl_word pl_splat(const struct pl_c_printer *p, int node);

#endif
