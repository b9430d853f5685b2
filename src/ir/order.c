/* The order in which SIMD code adds. It decides the bits of a sum, so it is part of the IR and not
 * of a schedule: every engine on the CPU follows it, and none of these numbers may be tuned.
 *
 * A step is one SIMD register of each vector. A vector is cut into blocks of `block_steps`, whose
 * sums are merged in f64. Step s of a block goes to accumulator s mod `accumulators`; a block of at
 * most PL_TILE_STEPS uses the first alone. The lanes of all accumulators are then folded in halves.
 * That fold gives the same bits when the lanes are rotated, which lets a loop peel elements to
 * align its accesses.
 *
 * A norm whose squares leave their range is summed again, scaled. A pass that stores cannot be run
 * again, so it cuts a block into segments (pl_segment_end), and settles the norm of each while its
 * terms are at hand. Binned sums take their terms by segments too, and a vector that is read back
 * through an index is written at the end of each. */
#include "ir/build.h"

#include <string.h>

enum {
    SEGMENT_BYTES = 4096,  /* at most */
    SEGMENTS_BYTES = 24576 /* a segment of each vector and of each kept value, which fit in L1 */
};

/* Enough to hide the latency of an add, and few enough for 16 registers. */
static int count_accumulators(const struct pl_facts *facts)
{
    int registers = 0;
    for (int r = 0; r < facts->reduction_count; r++)
        registers += facts->reductions[r].kind == PL_ARGMAX ? 2 : 1;
    if (facts->components) /* a step takes longer than an add */
        return 1;
    if (registers == 1 && facts->reads + facts->writes == 1)
        return 8;
    return registers <= 2 ? 4 : registers <= 4 ? 2 : 1;
}

/* 128 terms to a lane keep an f32 sum within 2^-16. */
static int count_terms(const struct pl_facts *facts)
{
    bool adds = pl_has_reduction(facts, PL_SUM) || pl_has_reduction(facts, PL_NORM);
    return adds && facts->wide == PLAIT_F32 ? 128 : 512;
}

static bool needs_segments(const struct pl_facts *facts, int r)
{
    return pl_is_binned(facts, r) || (facts->reductions[r].kind == PL_NORM && facts->writes > 0);
}

/* Whether a value needs no room of its own: it is a scalar, or lies in a vector. */
static bool has_home(const struct pl_ir *ir, int i)
{
    const struct pl_node *node = &ir->nodes[i];
    bool has = node->phase != PL_PASS || node->op == PL_SPLAT ||
               (node->op == PL_LOAD && pl_fills_registers(&ir->facts, node->index));
    for (int x = 0; x < ir->facts.vector_count && !has; x++)
        has = ir->stores[x] == i && ir->facts.vectors[x].reads && pl_fills_registers(&ir->facts, x);
    return has;
}

/* The most values that are kept at once, beside the one that has just been computed. */
static int count_live_values(const struct pl_ir *ir)
{
    int16_t last_use[ir->node_count + 1], endings[ir->node_count + 1];
    memset(last_use, 0, sizeof last_use);
    memset(endings, 0, sizeof endings);
    for (int i = 0; i < ir->node_count; i++)
        for (int a = 0; a < 3 && ir->nodes[i].args[a] != PL_NONE; a++)
            last_use[ir->nodes[i].args[a]] = (int16_t)i;
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        const int16_t *terms = ir->terms[r];
        bool lasts = needs_segments(&ir->facts, r) || ir->facts.reductions[r].kind == PL_ARGMAX;
        int use = lasts ? ir->node_count : terms[0] > terms[1] ? terms[0] : terms[1];
        for (int t = 0; t < 2 && terms[t] != PL_NONE; t++)
            if (use > last_use[terms[t]])
                last_use[terms[t]] = (int16_t)use;
    }
    int live = 0, most = 0;
    for (int i = 0; i < ir->node_count; i++) {
        int next = i + 1;
        while (next < ir->node_count && (ir->nodes[next].op == PL_SPLAT ||
                                         (ir->nodes[next].op == PL_LOAD && has_home(ir, next))))
            next++;
        live -= endings[i];
        if ((last_use[i] > next || last_use[i] == ir->node_count) && !has_home(ir, i))
            live++, endings[last_use[i]]++;
        most = live > most ? live : most;
    }
    return most;
}

void pl_fix_order(struct pl_ir *ir)
{
    struct pl_facts *facts = &ir->facts;
    facts->live_values = count_live_values(ir);
    int segment = SEGMENT_BYTES, products = facts->reproducible ? facts->reduction_count : 0;
    while (segment * (facts->vector_count + facts->live_values + products) > SEGMENTS_BYTES)
        segment /= 2;
    for (int r = 0; r < facts->reduction_count; r++) {
        struct pl_reduction *reduction = &facts->reductions[r];
        reduction->accumulators = (uint8_t)count_accumulators(facts);
        reduction->block_steps = (uint16_t)(reduction->accumulators * count_terms(facts));
        if (needs_segments(facts, r))
            facts->segment_bytes = reduction->segment_bytes = (uint16_t)segment;
    }
    for (int x = 0; x < facts->vector_count; x++)
        if (pl_is_read_back(&facts->vectors[x]))
            facts->segment_bytes = segment;
}
