/* Prepares an IR for the tile evaluator, so that little is left to do for each piece. */
#include "cpu/tiles.h"
#include "base/error.h"
#include "cpu/machine.h"
#include "ir/order.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_SPACE = 24576, /* bytes for all buffers, which should stay in L1 */
    STRETCH_BYTES = 4096,
    CELL_BYTES = 16,
    STEP_CELLS = 4,      /* at most */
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
    case PL_ADD: /* a sum of squares is never -0 */
        return is_constant(&nodes[args[1]], 0) && nodes[args[0]].op == PL_STATE &&
                       facts->reductions[nodes[args[0]].index] == PL_NORM
                   ? args[0]
                   : i;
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

/* Which of a script's three parts a node is in. */
static int part_of(const struct pl_node *node)
{
    return node->op == PL_CONST ? 0 : node->op == PL_SCALAR || node->op == PL_STATE ? 1 : 2;
}

/* Makes the script for `count` roots, some of them PL_NONE, and renumbers them. */
static bool make_script(const struct pl_ir *ir, int16_t *roots, int count, bool usual,
                        struct pl_script *script)
{
    script->nodes = malloc((2 * (size_t)ir->node_count + 1) * sizeof *script->nodes);
    if (!script->nodes)
        return false;
    struct pl_node *nodes = script->nodes + ir->node_count; /* the second half is work space */
    int16_t map[PL_MAX_NODES];
    bool needed[PL_MAX_NODES] = {false};
    for (int16_t i = 0; i < ir->node_count; i++) {
        nodes[i] = ir->nodes[i];
        renumber(&nodes[i], map);
        map[i] = usual ? simplify(&ir->facts, nodes, i) : i;
        if (nodes[i].op == PL_CONST && nodes[i].kind == PL_CONDITION)
            memset(&nodes[i].value, nodes[i].value != 0 ? 0xFF : 0, sizeof nodes[i].value);
        else if (nodes[i].op == PL_CONST && nodes[i].precision == PLAIT_F32)
            nodes[i].value = (float)nodes[i].value;
    }
    for (int i = 0; i < count; i++)
        if (roots[i] != PL_NONE)
            needed[roots[i] = map[roots[i]]] = true;
    for (int i = ir->node_count - 1; i >= 0; i--)
        for (int a = 0; a < 3 && needed[i] && nodes[i].args[a] != PL_NONE; a++)
            needed[nodes[i].args[a]] = true;

    for (int part = 0; part < 3; part++) {
        script->inputs = script->operations;
        script->operations = script->count;
        for (int i = 0; i < ir->node_count; i++) {
            if (!needed[i] || part_of(&nodes[i]) != part)
                continue;
            renumber(&nodes[i], map);
            map[i] = (int16_t)script->count;
            script->nodes[script->count++] = nodes[i];
        }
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

/* `splats` receives the node of the prologue behind each PL_SPLAT. */
static bool make_scripts(struct pl_tiles *tiles, int16_t *splats)
{
    const struct pl_ir *ir = tiles->ir;
    for (int i = 0; i < ir->node_count; i++)
        splats[i] = ir->nodes[i].op == PL_SPLAT ? ir->nodes[i].args[0] : PL_NONE;
    tiles->skip.results[0] = ir->skip;
    return make_script(ir, tiles->skip.results, 1, false, &tiles->skip) &&
           make_script(ir, splats, ir->node_count, false, &tiles->prologue) &&
           make_epilogue(ir, false, &tiles->epilogue) &&
           make_epilogue(ir, true, &tiles->usual_epilogue);
}

static void describe_operands(struct pl_tiles *tiles)
{
    const struct pl_facts *facts = &tiles->ir->facts;
    const struct pl_tile_code *code = &tiles->code;
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].via || facts->vectors[x].type >= PLAIT_I32)
            tiles->roundabout |= (code->loads | code->stores) & 1ULL << x;
    uint64_t anchors = code->streams ? code->streams : code->stores;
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
    int tile_bytes = PL_TILE * register_bytes, bytes = STRETCH_BYTES;
    int buffers = facts->vector_count + code->temporary_count;
    while (bytes * buffers > BUFFER_SPACE && bytes > tile_bytes)
        bytes /= 2;
    tiles->element_bytes = (int)plait_type_size(facts->precision) * facts->lanes;
    tiles->tile = tile_bytes / tiles->element_bytes;
    tiles->stretch = bytes / tiles->element_bytes;
    /* What a loop reads after the machine, or after another loop, should still be in L1. */
    bool rereads = code->loop_count + (code->step_count > 0) > 1;
    tiles->direct_stretch = rereads || code->temporary_count > 0 ? tiles->stretch : 1 << 26;

    tiles->space.sums = CELL_BYTES * STEP_CELLS * code->step_count;
    /* With no resident sum, its four registers are saved behind the others. */
    int end = tiles->space.sums + facts->reduction_count * tiles->ways * register_bytes;
    tiles->space.resident =
        code->resident == PL_NONE ? end : tiles->space.sums + code->resident * 4 * register_bytes;
    tiles->space.buffers = end + 4 * register_bytes;
    tiles->space.buffer_bytes = bytes;
    tiles->space.size = tiles->space.buffers + buffers * bytes;
}

static struct pl_cell_source bind(const struct pl_tiles *tiles, const int16_t *splats,
                                  struct pl_place place, int register_bytes)
{
    int number = place.number;
    if (place.kind == PL_IN_SCALARS) {
        const struct pl_node *splat = &tiles->ir->nodes[number];
        bool narrow = splat->precision == PLAIT_F32 && splat->kind != PL_CONDITION;
        return (struct pl_cell_source){narrow ? PL_TO_F32 : PL_TO_F64, splats[number]};
    }
    if (place.kind == PL_IN_SUMS)
        return (struct pl_cell_source){PL_TO_SPACE,
                                       tiles->space.sums + number * tiles->ways * register_bytes};
    if (number < tiles->ir->facts.vector_count)
        return (struct pl_cell_source){PL_TO_VECTOR, number};
    return (struct pl_cell_source){PL_TO_SPACE,
                                   tiles->space.buffers + number * tiles->space.buffer_bytes};
}

/* One block holds the addresses of all modes, and the bindings. */
static bool make_bindings(struct pl_tiles *tiles, const int16_t *splats, int register_bytes)
{
    const struct pl_tile_code *code = &tiles->code;
    size_t addresses = (size_t)code->step_count + 2, most = STEP_CELLS * (size_t)code->step_count;
    const void **block =
        malloc(PL_MODES * addresses * sizeof *block + most * sizeof(struct pl_cell_source));
    if (!block)
        return false;
    for (int mode = 0; mode < PL_MODES; mode++, block += addresses)
        tiles->addresses[mode] = block;
    tiles->bindings = (struct pl_cell_source *)block;
    for (int s = 0; s < code->step_count; s++) {
        const struct pl_step *step = &code->steps[s];
        for (int i = 0; i < STEP_CELLS; i++) {
            struct pl_place place = i == 0 ? step->loaded : step->args[i - 1];
            if (place.kind != PL_UNUSED)
                tiles->bindings[tiles->cell_count++] = bind(tiles, splats, place, register_bytes);
        }
    }
    return true;
}

static plait_status prepare(struct pl_tiles *tiles, const struct pl_tile_runner *runner)
{
    const struct pl_facts *facts = &tiles->ir->facts;
    int16_t splats[PL_MAX_NODES];
    if (!make_scripts(tiles, splats) || !pl_plan_tiles(tiles->ir, runner->fuses, &tiles->code))
        return pl_out_of_memory();
    if (tiles->code.temporary_count > PL_MOST_TEMPORARIES)
        return pl_fail(PLAIT_ERR_FORMULA, "the formula keeps %d values at once; the limit is %d",
                       tiles->code.temporary_count, PL_MOST_TEMPORARIES);
    tiles->ways = pl_ways(facts);
    describe_operands(tiles);
    lay_out(tiles, runner->register_bytes);
    if (!make_bindings(tiles, splats, runner->register_bytes))
        return pl_out_of_memory();

    int64_t step = tiles->tile / PL_TILE;
    tiles->program.facts = facts;
    tiles->program.block_length =
        facts->reproducible ? BINNED_BLOCK : step * tiles->ways * pl_chain(facts);
    tiles->program.piece_length =
        PL_PIECE_LENGTH(facts->reduction_count, tiles->program.block_length, facts->bytes);
    runner->link(tiles);
    return PLAIT_OK;
}

plait_status pl_tiles_create(struct pl_ir *ir, struct pl_tiles **out)
{
    static const struct pl_tile_runner *const runners[] = PL_ISA_TABLE(pl_tile_runner);

    struct pl_tiles *tiles = calloc(1, sizeof *tiles);
    if (!tiles) {
        free(ir);
        return pl_out_of_memory();
    }
    tiles->ir = ir;
    plait_status status = prepare(tiles, runners[pl_isa]);
    if (status == PLAIT_OK)
        *out = tiles;
    else
        pl_tiles_free(tiles);
    return status;
}

void pl_tiles_free(struct pl_tiles *tiles)
{
    if (!tiles)
        return;
    free(tiles->ir);
    free(tiles->code.steps);
    free(tiles->addresses[0]);
    free(tiles->skip.nodes);
    free(tiles->prologue.nodes);
    free(tiles->epilogue.nodes);
    free(tiles->usual_epilogue.nodes);
    free(tiles);
}
