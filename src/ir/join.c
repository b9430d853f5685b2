/* Nodes are copied as they are, so no rounding changes. What a part stores has been rounded to its
 * vector's precision, and takes the place of a later part's load. */
#include "ir/join.h"
#include "ir/build.h"

#include <stdlib.h>

struct joiner {
    struct pl_ir *ir;
    int16_t values[PL_MAX_SLOTS]; /* what each vector holds by now, or PL_NONE if nothing used it */
    int16_t places[PL_MAX_NODES]; /* of the present part's nodes */
};

static int16_t add(struct joiner *j, struct pl_node node)
{
    j->ir->nodes[j->ir->node_count] = node;
    return (int16_t)j->ir->node_count++;
}

static int16_t place_of(const struct joiner *j, int node)
{
    return node == PL_NONE ? PL_NONE : j->places[node];
}

static int16_t value_of(struct joiner *j, int x)
{
    if (j->values[x] == PL_NONE)
        j->values[x] = add(j, pl_load_of(j->ir, x));
    return j->values[x];
}

/* What vector x holds after a part that may skip its store. */
static int16_t unless(struct joiner *j, int16_t skip, int x, int16_t stored)
{
    const int16_t old = value_of(j, x);
    const struct pl_node like = j->ir->nodes[old];
    const int16_t test = add(j, (struct pl_node){.op = PL_SPLAT,
                                                 .phase = PL_PASS,
                                                 .kind = PL_CONDITION,
                                                 .precision = like.precision,
                                                 .args = {skip, PL_NONE, PL_NONE}});
    return add(j, (struct pl_node){.op = PL_SELECT,
                                   .phase = PL_PASS,
                                   .kind = like.kind,
                                   .precision = like.precision,
                                   .args = {test, old, stored}});
}

static void add_nodes(struct joiner *j, const struct pl_part *part)
{
    for (int i = 0; i < part->ir->node_count; i++) {
        struct pl_node node = part->ir->nodes[i];
        for (int a = 0; a < 3; a++)
            node.args[a] = place_of(j, node.args[a]);
        if (node.op == PL_SCALAR)
            node.index = (uint8_t)(node.index + j->ir->facts.scalar_count);
        j->places[i] = node.op == PL_LOAD ? value_of(j, part->vectors[node.index]) : add(j, node);
    }
}

static void add_part(struct joiner *j, const struct pl_part *part)
{
    const struct pl_ir *own = part->ir;
    struct pl_facts *facts = &j->ir->facts;
    for (int x = 0; x < own->facts.vector_count; x++) {
        const uint8_t slot = part->vectors[x];
        facts->vectors[slot].param = slot;
        facts->vectors[slot].type = own->facts.vectors[x].type;
        facts->vector_count = slot < facts->vector_count ? facts->vector_count : slot + 1;
    }
    add_nodes(j, part);
    for (int x = 0; x < own->facts.vector_count; x++) {
        const uint8_t slot = part->vectors[x];
        int16_t stored = place_of(j, own->stores[x]);
        if (stored == PL_NONE)
            continue;
        if (part->may_skip && own->skip != PL_NONE)
            stored = unless(j, j->places[own->skip], slot, stored);
        j->ir->stores[slot] = j->values[slot] = stored;
        facts->vectors[slot].writes = true;
        facts->vectors[slot].kind = j->ir->nodes[stored].kind;
    }
    for (int s = 0; s < own->facts.scalar_count; s++) {
        const int slot = facts->scalar_count++;
        facts->scalars[slot] = own->facts.scalars[s];
        facts->scalars[slot].param = (uint8_t)slot;
        facts->scalars[slot].entry = facts->scalars[slot].row = 0;
        j->ir->results[slot] = place_of(j, own->results[s]);
    }
}

static void add_parts(struct joiner *j, const struct pl_part *parts, int count)
{
    const struct pl_ir *last = parts[count - 1].ir;
    struct pl_ir *ir = j->ir;
    pl_clear_outputs(ir);
    for (int i = 0; i < PL_MAX_SLOTS; i++)
        j->values[i] = PL_NONE;
    for (int i = 0; i < count; i++)
        add_part(j, &parts[i]);
    ir->facts.wide = last->facts.wide;
    ir->facts.reproducible = last->facts.reproducible;
    ir->facts.reduction_count = last->facts.reduction_count;
    for (int r = 0; r < last->facts.reduction_count; r++) {
        ir->facts.reductions[r] = last->facts.reductions[r];
        for (int t = 0; t < 2; t++)
            ir->terms[r][t] = place_of(j, last->terms[r][t]);
    }
}

/* Binned sums have no order to keep. */
static void keep_order(struct pl_facts *facts, const struct pl_facts *last)
{
    if (facts->reproducible)
        return;
    facts->segment_bytes = last->segment_bytes;
    for (int r = 0; r < facts->reduction_count; r++)
        facts->reductions[r] = last->reductions[r];
}

struct pl_ir *pl_join(const struct pl_part *parts, int count)
{
    size_t nodes = 0;
    for (int i = 0; i < count; i++)
        nodes += (size_t)(parts[i].ir->node_count + 3 * parts[i].ir->facts.writes);
    if (nodes > PL_MAX_NODES)
        return NULL;
    const size_t size = sizeof(struct pl_ir) + nodes * sizeof(struct pl_node);
    struct joiner *j = malloc(sizeof *j);
    struct pl_ir *draft = calloc(1, size), *ir = j && draft ? malloc(size) : NULL;
    if (ir) {
        j->ir = draft;
        add_parts(j, parts, count);
        pl_sort_ir(draft, ir);
        pl_find_facts(ir);
        pl_fix_order(ir);
        keep_order(&ir->facts, &parts[count - 1].ir->facts);
    }
    free(draft);
    free(j);
    return ir;
}

void pl_load_stores(struct pl_ir *ir)
{
    bool is_needed[PL_MAX_NODES] = {false};
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->stores[x] != PL_NONE && ir->nodes[ir->stores[x]].op != PL_SPLAT &&
            !pl_is_half(ir->facts.vectors[x].type))
            ir->nodes[ir->stores[x]] = pl_load_of(ir, x);
    for (int r = 0; r < ir->facts.reduction_count; r++)
        for (int t = 0; t < 2 && ir->terms[r][t] != PL_NONE; t++)
            is_needed[ir->terms[r][t]] = true;
    for (int i = ir->node_count - 1; i >= 0; i--) {
        struct pl_node *node = &ir->nodes[i];
        if (node->phase == PL_PASS && !is_needed[i])
            *node = (struct pl_node){.op = PL_CONST, .args = {PL_NONE, PL_NONE, PL_NONE}};
        for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
            is_needed[node->args[a]] = true;
    }
}
