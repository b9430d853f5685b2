/* IR to C with vector extensions: one text for every ISA and every time of compiling. These
 * functions are pure, and nothing of a user's text reaches their output. */
#ifndef PLAIT_CODEGEN_CPU_CPU_H
#define PLAIT_CODEGEN_CPU_CPU_H

#include "ir/ir.h"

/* All that the loops build on, so that the source includes only the compiler's own headers. */
void pl_emit_prelude(struct pl_text *text);

/* Loops keep each live value on the stack, in a register's bytes. An IR with more than these is
 * left to the interpreter, which then takes its space from the heap. */
enum { PL_MOST_LIVE_VALUES = 512 };

static inline bool pl_can_compile(const struct pl_ir *ir)
{
    return ir->facts.live_values <= PL_MOST_LIVE_VALUES;
}

enum {
    PL_COMPLETE = 1, /* else there is only the contiguous loop, in a third of the time to compile */
    PL_BUILT_IN = 2  /* it has an entry for the built-in's own function */
};

/* `const struct pl_loops PL_NAME(NAME_loops)`, and its functions. */
void pl_emit_loops(struct pl_text *text, const struct pl_ir *ir, const char *name, int options);

/* PL_NAME(NAME_flat), after the complete loops and the macros that text/flat.inc uses. */
void pl_emit_flat_entry(struct pl_text *text, const struct pl_ir *ir, const char *name);

#endif
