/* The order in which SIMD code sums. Compiled loops and the tile evaluator both follow it, so that
 * they give the same bits.
 *
 * A vector is cut into blocks of `ways * chain` steps, a step being one SIMD register. Step s of a
 * block goes to accumulator s mod ways; a block of at most PL_SHORT_STEPS uses the first alone.
 * The lanes of all accumulators are then folded in halves. That fold gives the same bits when the
 * lanes are rotated, which lets a loop peel elements to align its loads. */
#ifndef PLAIT_FORMULA_ORDER_H
#define PLAIT_FORMULA_ORDER_H

#include "ir/ir.h"

enum { PL_SHORT_STEPS = 8, PL_MAX_WAYS = 8, PL_MAX_STRANDS = 6 };

/* Enough accumulators to hide the latency of an add, and few enough for 16 registers. */
static inline int pl_ways(const struct pl_facts *facts)
{
    int registers = 0;
    for (int r = 0; r < facts->reduction_count; r++)
        registers += facts->reductions[r] == PL_ARGMAX ? 2 : 1;
    if (registers == 1 && facts->reads + facts->writes == 1)
        return PL_MAX_WAYS;
    return registers <= 2 ? 4 : registers <= 4 ? 2 : 1;
}

/* 128 terms to a lane keep an f32 sum within 2^-16; blocks are merged in f64. */
static inline int pl_chain(const struct pl_facts *facts)
{
    bool adds = pl_has_reduction(facts, PL_SUM) || pl_has_reduction(facts, PL_NORM);
    return adds && facts->wide == PLAIT_F32 ? 128 : 512;
}

/* One core gets the most from memory with six to nine streams under way. So a kernel with few
 * vectors goes through several distant parts of them at once: strands. Those of a reduction are
 * whole blocks, which leaves its order as it is. They share their cache sets, and so are fewer. */
static inline int pl_strands(const struct pl_facts *facts)
{
    int count = facts->vector_count;
    if (facts->scatters || count == 0 || count > 4)
        return 1;
    return count == 1 || facts->reduction_count > 0 ? PL_MAX_STRANDS / count : 9 / count;
}

#endif
