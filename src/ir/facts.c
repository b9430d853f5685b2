/* What calls and back ends need to know of a sorted IR: its streams, its flops and its types. */
#include "ir/build.h"

#include <string.h>

static int parts(const struct pl_ir *ir, int node)
{
    return ir->nodes[node].kind == PL_COMPLEX ? 2 : 1;
}

static int node_flops(const struct pl_ir *ir, int i)
{
    const struct pl_node *node = &ir->nodes[i];
    if (node->op == PL_ADD && ir->nodes[node->args[1]].op == PL_SWAP)
        return 1; /* the sum of a value's two lanes */
    if (node->op == PL_FMA)
        return 2 * parts(ir, i);
    return node->op == PL_SQRT || node->op == PL_MATH || (node->op >= PL_ADD && node->op <= PL_DIV)
               ? parts(ir, i)
               : 0;
}

static bool needs_length_early(const struct pl_ir *ir)
{
    bool needs[PL_MAX_NODES];
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        needs[i] = node->op == PL_LENGTH;
        for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
            needs[i] |= needs[node->args[a]];
        if (needs[i] && (node->phase == PL_PASS || i == ir->skip))
            return true;
    }
    return false;
}

static void count_streams(struct pl_facts *facts)
{
    for (int v = 0; v < facts->vector_count; v++) {
        const struct pl_slot *slot = &facts->vectors[v];
        if (slot->via && (slot->reads || slot->writes))
            facts->vectors[slot->via - 1].reads = true;
        facts->scatters |= slot->via && slot->writes;
        /* Neighbours are one stream with their centre. */
        for (int x = 0; slot->shift && slot->reads && x < v; x++)
            facts->vectors[x].reads |=
                !facts->vectors[x].shift && pl_is_beside(&facts->vectors[x], slot);
    }
    for (int v = 0; v < facts->vector_count; v++) {
        const struct pl_slot *slot = &facts->vectors[v];
        int reads = slot->reads || slot->adds;
        facts->reads += reads;
        facts->writes += slot->writes;
        facts->flops += slot->adds * (1 + pl_is_complex(slot->type));
        facts->work += slot->via ? 16 : 0;
        facts->bytes += slot->shift ? 0
                                    : (reads + slot->writes) * pl_size(slot->type) *
                                          (slot->components ? slot->components : 1);
    }
}

void pl_count_uses(const struct pl_ir *ir, uint8_t *uses)
{
    memset(uses, 0, (size_t)ir->node_count);
    for (int i = 0; i < ir->node_count + ir->facts.reduction_count; i++) {
        const bool is_node = i < ir->node_count;
        const int16_t *args = is_node ? ir->nodes[i].args : ir->terms[i - ir->node_count];
        for (int a = 0; a < 2 + is_node && args[a] != PL_NONE; a++)
            uses[args[a]] += uses[args[a]] < 2;
    }
}

void pl_find_facts(struct pl_ir *ir)
{
    struct pl_facts *facts = &ir->facts;
    facts->can_skip = ir->skip != PL_NONE;
    facts->pads = facts->components > 0;
    facts->lanes = 1;
    facts->precision = PLAIT_F32;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->op == PL_LOAD)
            facts->vectors[node->index].reads = true;
        facts->has_position |= node->op == PL_ELEMENT;
        if (node->op == PL_SCALAR)
            facts->scalars[node->index].reads = true;
        if (node->phase != PL_PASS)
            continue;
        facts->flops += node_flops(ir, i);
        facts->work += pl_is_slow(node) ? 24 : node->op != PL_LOAD && node->op != PL_SPLAT;
        if (node->kind == PL_COMPLEX)
            facts->lanes = 2;
        if (node->precision == PLAIT_F64)
            facts->precision = PLAIT_F64;
        facts->pads |= node->op == PL_SPLAT || node->op >= PL_SQRT;
        facts->pads_f32 |= node->op >= PL_SQRT && node->precision == PLAIT_F32;
    }
    facts->pads_f32 &= facts->precision == PLAIT_F64;
    for (int r = 0; r < facts->reduction_count; r++) {
        int b = ir->terms[r][1], lanes = pl_term_lanes(ir, r);
        facts->work += pl_adds(facts->reductions[r].kind) ? 1 : 4;
        if (pl_adds(facts->reductions[r].kind))
            facts->flops += lanes * (facts->reductions[r].kind == PL_NORM || b != PL_NONE ? 2 : 1);
    }
    count_streams(facts);
    facts->early_length = needs_length_early(ir);
}
