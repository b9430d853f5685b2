/* What the library does with the terms of a segment, for compiled loops and the interpreter alike:
 * the `settle` of struct pl_runtime. */
#ifndef PLAIT_CPU_TERMS_H
#define PLAIT_CPU_TERMS_H

#include "codegen/cpu/interface.h"

typedef void pl_settler(enum pl_settlement how, const struct pl_terms *terms,
                        struct pl_state *state);
PL_DECLARE_ISAS(pl_settler, pl_settle);

#endif
