/* The last step of lowering: dead code goes, and streams and flops are counted from what is left.
 */
#include "ir/build.h"

enum { DEAD = -2 };

/* Calls `visit` on each place outside the nodes that names one. */
static void each_output(struct pl_ir *ir, int16_t *map, void (*visit)(int16_t *, int16_t *))
{
    visit(map, &ir->skip);
    for (int i = 0; i < PL_MAX_SLOTS; i++) {
        visit(map, &ir->stores[i]);
        visit(map, &ir->results[i]);
    }
}

static void keep(int16_t *map, int16_t *node)
{
    if (*node != PL_NONE)
        map[*node] = *node;
}

static void renumber(int16_t *map, int16_t *node)
{
    if (*node != PL_NONE)
        *node = map[*node];
}

static bool reads_state(const struct pl_node *node)
{
    return node->op == PL_STATE || node->op == PL_POSITION;
}

static void prune(struct pl_ir *ir)
{
    int16_t map[PL_MAX_NODES];
    int reduction_map[PL_MAX_REDUCTIONS] = {0};
    for (int i = 0; i < ir->node_count; i++)
        map[i] = DEAD;
    each_output(ir, map, keep);
    for (int i = ir->node_count - 1; i >= 0; i--) {
        struct pl_node *node = &ir->nodes[i];
        for (int a = 0; a < 3 && map[i] != DEAD; a++)
            keep(map, &node->args[a]);
        int r = map[i] != DEAD && reads_state(node) ? node->index : PL_NONE;
        for (; r != PL_NONE; r = ir->facts.first_nan[r] - 1) {
            reduction_map[r] = 1;
            keep(map, &ir->terms[r][0]);
            keep(map, &ir->terms[r][1]);
        }
    }

    int count = 0;
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        if (!reduction_map[r])
            continue;
        ir->facts.reductions[count] = ir->facts.reductions[r];
        ir->facts.first_nan[count] = ir->facts.first_nan[r];
        ir->terms[count][0] = ir->terms[r][0];
        ir->terms[count][1] = ir->terms[r][1];
        reduction_map[r] = count++;
    }
    ir->facts.reduction_count = count;

    count = 0;
    for (int i = 0; i < ir->node_count; i++) {
        if (map[i] == DEAD)
            continue;
        struct pl_node node = ir->nodes[i];
        for (int a = 0; a < 3; a++)
            renumber(map, &node.args[a]);
        if (reads_state(&node))
            node.index = (uint8_t)reduction_map[node.index];
        map[i] = (int16_t)count;
        ir->nodes[count++] = node;
    }
    ir->node_count = count;
    each_output(ir, map, renumber);
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        renumber(map, &ir->terms[r][0]);
        renumber(map, &ir->terms[r][1]);
        if (ir->facts.first_nan[r])
            ir->facts.first_nan[r] = (uint8_t)(1 + reduction_map[ir->facts.first_nan[r] - 1]);
    }
}

static int parts(const struct pl_ir *ir, int node)
{
    return node != PL_NONE && ir->nodes[node].kind == PL_COMPLEX ? 2 : 1;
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
    }
    for (int v = 0; v < facts->vector_count; v++) {
        const struct pl_slot *slot = &facts->vectors[v];
        int reads = slot->reads || slot->adds;
        facts->reads += reads;
        facts->writes += slot->writes;
        facts->flops += slot->adds * (1 + pl_is_complex(slot->type));
        facts->work += slot->via ? 16 : 0;
        facts->bytes += (reads + slot->writes) * (int)plait_type_size(slot->type);
    }
}

void pl_finish_ir(struct pl_ir *ir)
{
    prune(ir);
    struct pl_facts *facts = &ir->facts;
    facts->can_skip = ir->skip != PL_NONE;
    facts->lanes = 1;
    facts->precision = PLAIT_F32;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->op == PL_LOAD)
            facts->vectors[node->index].reads = true;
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
    }
    for (int r = 0; r < facts->reduction_count; r++) {
        int a = ir->terms[r][0], b = ir->terms[r][1];
        int lanes = parts(ir, a) > parts(ir, b) ? parts(ir, a) : parts(ir, b);
        facts->work += pl_adds(facts->reductions[r]) ? 1 : 4;
        if (pl_adds(facts->reductions[r]))
            facts->flops += lanes * (facts->reductions[r] == PL_NORM || b != PL_NONE ? 2 : 1);
    }
    count_streams(facts);
    facts->early_length = needs_length_early(ir);
}

bool pl_can_be_plain(const struct pl_param *params, int count, const struct pl_signature *signature,
                     const struct pl_facts *facts)
{
    bool can = !signature->omit && !signature->across && facts->vector_count > 0;
    for (int i = 0; i < count; i++)
        can = can && !params[i].is_index &&
              pl_entries(&params[i], signature->width, signature->rows) > 0;
    /* An output that the formula leaves alone has no kind to take its type from. */
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        can = can && slot->writes == params[slot->param].writes &&
              (s == 0 || slot->param != slot[-1].param || slot->kind == slot[-1].kind);
    }
    return can;
}
