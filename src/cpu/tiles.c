/* Prepares an IR for the tile evaluator, so that little is left to do for each piece. */
#include "cpu/tiles.h"
#include "core/error.h"
#include "cpu/machine.h"
#include "formula/order.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_SPACE = 24576, /* bytes for all buffers, which should stay in L1 */
    STRETCH_BYTES = 4096,
    BINNED_BLOCK = 16384 /* elements: binned states are slow to merge, and need no short blocks */
};

PL_DECLARE_ISAS(const struct pl_tile_runner, pl_tile_runner);

static bool is_constant(const struct pl_node *node, double value)
{
    return node->op == PL_CONST && node->value == value;
}

/* The earlier node that node i equals, or i, which may have become a constant. These few rules
 * reduce a norm in range to its square root. */
static int16_t simplify(const struct pl_facts *facts, struct pl_node *nodes, int16_t i)
{
    struct pl_node *node = &nodes[i];
    const int16_t *args = node->args;
    bool zero = false;
    switch (node->op) {
    case PL_STATE:
        zero = facts->reductions[node->index] == PL_NORM && node->part != PL_NORM_MIDDLE;
        break;
    case PL_LT: zero = is_constant(&nodes[args[0]], 0) && is_constant(&nodes[args[1]], 0); break;
    case PL_AND: zero = is_constant(&nodes[args[0]], 0); break;
    case PL_SELECT: return is_constant(&nodes[args[0]], 0) ? args[2] : i;
    case PL_MUL:
        if (is_constant(&nodes[args[1]], 1))
            return args[0];
        zero = is_constant(&nodes[args[0]], 0) && nodes[args[1]].op == PL_CONST &&
               nodes[args[1]].value > 0 && nodes[args[1]].value < 1;
        break;
    default: break;
    }
    if (zero)
        *node = (struct pl_node){PL_CONST, node->phase, node->kind, node->precision,
                                 .args = {PL_NONE, PL_NONE, PL_NONE}};
    return i;
}

static void renumber(struct pl_node *node, const int16_t *map)
{
    for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
        node->args[a] = map[node->args[a]];
}

/* Makes the script for `count` roots, some of them PL_NONE, and renumbers them. */
static bool make_script(const struct pl_ir *ir, int16_t *roots, int count, bool usual,
                        struct pl_script *script)
{
    struct pl_node *nodes = script->nodes = malloc(((size_t)ir->node_count + 1) * sizeof *nodes);
    if (!nodes)
        return false;
    int16_t map[PL_MAX_NODES];
    bool needed[PL_MAX_NODES] = {false};
    for (int16_t i = 0; i < ir->node_count; i++) {
        nodes[i] = ir->nodes[i];
        renumber(&nodes[i], map);
        map[i] = usual ? simplify(&ir->facts, nodes, i) : i;
    }
    for (int i = 0; i < count; i++)
        if (roots[i] != PL_NONE)
            needed[roots[i] = map[roots[i]]] = true;
    for (int i = ir->node_count - 1; i >= 0; i--)
        for (int a = 0; a < 3 && needed[i] && nodes[i].args[a] != PL_NONE; a++)
            needed[nodes[i].args[a]] = true;

    for (int i = 0; i < ir->node_count; i++) {
        if (!needed[i])
            continue;
        renumber(&nodes[i], map);
        if (nodes[i].op == PL_CONST && nodes[i].precision == PLAIT_F32)
            nodes[i].value = (float)nodes[i].value;
        map[i] = (int16_t)script->count;
        nodes[script->count++] = nodes[i];
    }
    for (int i = 0; i < count; i++)
        roots[i] = roots[i] == PL_NONE ? PL_NONE : map[roots[i]];
    return true;
}

static bool make_epilogue(const struct pl_ir *ir, bool usual, struct pl_script *script)
{
    memcpy(script->results, ir->results, sizeof script->results);
    return make_script(ir, script->results, ir->facts.scalar_count, usual, script);
}

static bool make_code(struct pl_tiles *tiles, const struct pl_tile_runner *runner)
{
    const struct pl_ir *ir = tiles->ir;
    int16_t splats[PL_MAX_NODES];
    for (int16_t i = 0; i < ir->node_count; i++)
        splats[i] = ir->nodes[i].op == PL_SPLAT ? i : PL_NONE;
    tiles->skip.results[0] = ir->skip;
    return make_script(ir, tiles->skip.results, 1, false, &tiles->skip) &&
           make_script(ir, splats, ir->node_count, false, &tiles->prologue) &&
           make_epilogue(ir, false, &tiles->epilogue) &&
           make_epilogue(ir, true, &tiles->usual_epilogue) &&
           pl_plan_tiles(ir, splats, runner->fuses, &tiles->code);
}

static void describe_operands(struct pl_tiles *tiles)
{
    const struct pl_facts *facts = &tiles->ir->facts;
    const struct pl_tile_code *code = &tiles->code;
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].via || facts->vectors[x].type >= PLAIT_I32)
            tiles->roundabout |= (code->loads | code->stores) & 1ULL << x;
    /* Stores suffer more from split lines than loads. */
    uint64_t anchors = code->streams ? code->streams : code->stores ? code->stores : code->loads;
    tiles->anchor = anchors ? pl_take_bit(&anchors) : 0;
    for (int r = 0; r < facts->reduction_count; r++) {
        tiles->norms |= (uint32_t)(facts->reductions[r] == PL_NORM) << r;
        tiles->ordered |= (uint32_t)(pl_adds(facts->reductions[r]) && !facts->reproducible) << r;
    }
}

static void lay_out(struct pl_tiles *tiles, int register_bytes)
{
    const struct pl_facts *facts = &tiles->ir->facts;
    const struct pl_tile_code *code = &tiles->code;
    int tile_bytes = PL_TILE * register_bytes, buffers = facts->vector_count + code->buffer_count;
    tiles->element_bytes = (int)plait_type_size(facts->precision) * facts->lanes;
    tiles->step = register_bytes / tiles->element_bytes;
    tiles->stretch_bytes = STRETCH_BYTES;
    while (tiles->stretch_bytes * buffers > BUFFER_SPACE && tiles->stretch_bytes > tile_bytes)
        tiles->stretch_bytes /= 2;
    tiles->stretch = tiles->stretch_bytes / tiles->element_bytes;
    /* What a loop reads after the machine, or after another loop, should still be in L1. */
    bool rereads = code->loop_count + (code->step_count > 0) > 1;
    tiles->direct_stretch = rereads ? tiles->stretch : 1 << 28;

    size_t bytes = (size_t)register_bytes;
    size_t places = (size_t)pl_first_temporary(facts) + (size_t)code->temporary_count;
    size_t sums = (size_t)facts->reduction_count * (size_t)tiles->ways;
    tiles->space.sums = (1 + (size_t)code->temporary_count) * (size_t)tile_bytes;
    /* With no resident sum, its registers are saved behind the others. */
    if (code->resident != PL_NONE)
        tiles->space.resident = tiles->space.sums + bytes * (size_t)code->resident * 4;
    else
        tiles->space.resident = tiles->space.sums + bytes * sums;
    tiles->space.scalars = tiles->space.sums + bytes * (sums + 4);
    tiles->space.places = tiles->space.scalars + 2 * sizeof(double) * (size_t)tiles->prologue.count;
    tiles->space.buffers = (tiles->space.places + places * sizeof(char *) + 63) / 64 * 64;
    tiles->space.size = tiles->space.buffers + (size_t)buffers * (size_t)tiles->stretch_bytes;
}

plait_status pl_tiles_create(struct pl_ir *ir, struct pl_tiles **out)
{
    static const struct pl_tile_runner *const runners[] = PL_ISA_TABLE(pl_tile_runner);
    const struct pl_tile_runner *runner = runners[pl_isa];
    const struct pl_facts *facts = &ir->facts;
    struct pl_tiles *tiles = calloc(1, sizeof *tiles);
    if (!tiles) {
        free(ir);
        return pl_out_of_memory();
    }
    tiles->ir = ir;
    bool made = make_code(tiles, runner);
    int kept = tiles->code.temporary_count;
    if (!made || kept > PL_MOST_TEMPORARIES) {
        pl_tiles_free(tiles);
        return made ? pl_fail(PLAIT_ERR_FORMULA,
                              "the formula keeps %d values at once; the limit is %d", kept,
                              PL_MOST_TEMPORARIES)
                    : pl_out_of_memory();
    }
    describe_operands(tiles);
    tiles->ways = pl_ways(facts);
    runner->link(&tiles->code, tiles->ways);
    lay_out(tiles, runner->register_bytes);

    int block = facts->reproducible ? BINNED_BLOCK : tiles->step * tiles->ways * pl_chain(facts);
    tiles->program = (struct pl_program){.facts = facts,
                                         .short_length = PL_SHORT_STEPS * tiles->step,
                                         .block_length = block,
                                         .skip = runner->skip,
                                         .contiguous = runner->contiguous,
                                         .strided = runner->strided,
                                         .finish = runner->finish};
    *out = tiles;
    return PLAIT_OK;
}

void pl_tiles_free(struct pl_tiles *tiles)
{
    if (!tiles)
        return;
    free(tiles->ir);
    free(tiles->code.steps);
    free(tiles->skip.nodes);
    free(tiles->prologue.nodes);
    free(tiles->epilogue.nodes);
    free(tiles->usual_epilogue.nodes);
    free(tiles);
}
