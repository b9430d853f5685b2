/* What compile.c asks of a vendor's own compiler. A program has one of compile_*.c. */
#ifndef COMPILE_H
#define COMPILE_H

#include "codegen/gpu/gpu.h"
#include "expect.h"

extern const struct pl_gpu_dialect *const dialect;

/* Finds the compiler for `arch`, or skips the program, and checks the back end's own use of it. */
void start_compiler(const char *arch);

/* The bytes of registers that a thread spills, or -1. `report` gets the details, or the errors. */
long count_spills(const char *source);

extern char report[1 << 14];

#endif
