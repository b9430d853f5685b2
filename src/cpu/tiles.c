/* Prepares an IR for the tile evaluator: gives each value a tile, reusing those of dead values. */
#include "cpu/tiles.h"
#include "core/error.h"
#include "cpu/machine.h"
#include "formula/order.h"

#include <stdlib.h>

PL_DECLARE_ISAS(const struct pl_tile_runner, pl_tile_runner);

/* The last node that needs each; `node_count` for those needed until the end of a tile. */
static void find_last_uses(const struct pl_ir *ir, int16_t *last)
{
    int16_t end = (int16_t)ir->node_count;
    for (int16_t i = 0; i < end; i++) {
        last[i] = i;
        for (int a = 0; a < 3 && ir->nodes[i].args[a] != PL_NONE; a++)
            last[ir->nodes[i].args[a]] = i;
    }
    for (int i = 0; i < end; i++)
        if (ir->nodes[i].op == PL_SPLAT)
            last[i] = end;
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->stores[x] != PL_NONE)
            last[ir->stores[x]] = end;
    for (int r = 0; r < ir->facts.reduction_count; r++)
        for (int i = 0; i < 2 && ir->terms[r][i] != PL_NONE; i++)
            last[ir->terms[r][i]] = end;
}

/* Returns the number of tiles. A result never shares a tile with its own arguments, and the
 * prologue's values, which are written once for all tiles, share with nothing. */
static int assign_registers(struct pl_tiles *tiles)
{
    const struct pl_ir *ir = tiles->ir;
    int16_t last[PL_MAX_NODES], busy_until[PL_MAX_NODES];
    int count = 0;
    find_last_uses(ir, last);
    for (int i = 0; i < ir->node_count; i++) {
        if (ir->nodes[i].phase != PL_PASS)
            continue;
        bool splat = ir->nodes[i].op == PL_SPLAT;
        int tile = splat ? count : 0;
        while (tile < count && busy_until[tile] >= i)
            tile++;
        count += tile == count;
        busy_until[tile] = last[i];
        tiles->registers[i] = (int16_t)tile;
        if (!splat)
            tiles->steps[tiles->step_count++] = (int16_t)i;
    }
    return count;
}

plait_status pl_tiles_create(struct pl_ir *ir, struct pl_tiles **out)
{
    static const struct pl_tile_runner *const runners[] = PL_ISA_TABLE(pl_tile_runner);
    const struct pl_tile_runner *runner = runners[pl_isa];
    const struct pl_facts *facts = &ir->facts;
    struct pl_tiles *tiles =
        calloc(1, sizeof *tiles + 2 * sizeof(int16_t) * (size_t)ir->node_count);
    if (!tiles) {
        free(ir);
        return pl_out_of_memory();
    }
    tiles->ir = ir;
    tiles->steps = tiles->storage;
    tiles->registers = tiles->storage + ir->node_count;

    int count = assign_registers(tiles), lane_bytes = (int)plait_type_size(facts->precision);
    tiles->tile_bytes = PL_TILE_MOST_BYTES;
    while (count * tiles->tile_bytes > PL_TILE_SPACE)
        tiles->tile_bytes /= 2;
    tiles->tile_lanes = tiles->tile_bytes / lane_bytes;
    if (tiles->tile_lanes < PL_TILE_LEAST_LANES) {
        pl_tiles_free(tiles);
        return pl_fail(PLAIT_ERR_FORMULA, "the formula keeps %d values at once; the limit is %d",
                       count, PL_TILE_SPACE / PL_TILE_LEAST_LANES / lane_bytes);
    }

    int64_t step = runner->register_bytes / lane_bytes / facts->lanes;
    tiles->program = (struct pl_program){.facts = facts,
                                         .short_length = PL_SHORT_STEPS * step,
                                         .block_length = step * pl_ways(facts) * pl_chain(facts),
                                         .skip = runner->skip,
                                         .contiguous = runner->pass,
                                         .strided = runner->pass,
                                         .finish = runner->finish};
    *out = tiles;
    return PLAIT_OK;
}

void pl_tiles_free(struct pl_tiles *tiles)
{
    if (tiles)
        free(tiles->ir);
    free(tiles);
}
