/* Prints the ways from views into a kernel's loops. */
#ifndef PLAIT_CODEGEN_CPU_ENTRIES_H
#define PLAIT_CODEGEN_CPU_ENTRIES_H

#include "codegen/cpu/printer.h"

/* KERNEL_on_array, and for a built-in KERNEL_on_views. The IR has a pattern. */
void pl_emit_entries(const struct pl_c_printer *p, bool is_built_in);

#endif
