/* Run-time C: an IR's loops, from the disk cache or from the system's compiler. Nothing here fails
 * a call. Where there are no loops to be had, it says why, and the interpreter goes on. */
#ifndef PLAIT_CPU_JIT_JIT_H
#define PLAIT_CPU_JIT_JIT_H

#include "base/cache.h"
#include "codegen/cpu/interface.h"
#include "ir/ir.h"

/* The loops of one IR. Start it zeroed. */
struct pl_jit {
    const struct pl_loops *loops; /* or NULL */
    bool has_looked;              /* in the cache */
    bool is_final;                /* it has loops, or never will */
    struct pl_word engine;        /* as plait_bound_engine names it */

    struct pl_cache_entry *entry;
    void *library;
    bool has_started; /* a compiler of its own */
};

enum pl_jit_effort {
    PL_LOOK,  /* in the cache */
    PL_START, /* the compiler too, unless one is at work */
    PL_WAIT   /* for the outcome */
};

void pl_jit_advance(struct pl_jit *jit, const struct pl_ir *ir, enum pl_jit_effort effort);

__attribute__((format(printf, 2, 3))) void pl_jit_give_up(struct pl_jit *jit, const char *why, ...);

/* Unloads the loops. A compiler that is at work goes on, for the cache. */
void pl_jit_close(struct pl_jit *jit);

/* Compiles an IR afresh and leaves nothing in the cache. Gives the engine that it would get. */
struct pl_word pl_jit_try(const struct pl_ir *ir);

#endif
