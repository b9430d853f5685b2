/* The interpreter runs any IR with no compiler, and gives the bits of the compiled loops.
 *
 * It cuts a piece into chunks that fit L1, and takes each through a list of instructions. An
 * instruction is one operation of the IR, as a loop over the chunk from memory to memory. */
#ifndef PLAIT_CPU_INTERP_INTERPRETER_H
#define PLAIT_CPU_INTERP_INTERPRETER_H

#include "codegen/cpu/interface.h"
#include "ir/ir.h"

struct pl_interpreter;

/* For the ISA in use. The IR must outlive it. NULL if memory ran out. */
struct pl_interpreter *pl_interpreter_create(const struct pl_ir *ir);

/* Accepts NULL. */
void pl_interpreter_free(struct pl_interpreter *it);

/* What a program with this interpreter runs. */
const struct pl_loops *pl_interpreter_loops(const struct pl_interpreter *interpreter);

#endif
