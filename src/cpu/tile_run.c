/* The tile evaluator's pass. Compiled once for each ISA. */
#include "cpu/tile_scalars.h"
#include "formula/order.h"

#define REAL float
#define VECTOR pl_vf32
#define MASK pl_mf32
#define PRECISION PLAIT_F32
#define TYPED(name) name##_f32
#include "cpu/tile_steps.h"

#define REAL double
#define VECTOR pl_vf64
#define MASK pl_mf64
#define PRECISION PLAIT_F64
#define TYPED(name) name##_f64
#include "cpu/tile_steps.h"

#define BY_PRECISION(precision, function, ...) \
    ((precision) == PLAIT_F64 ? function##_f64(__VA_ARGS__) : function##_f32(__VA_ARGS__))

enum { F32_LANES = PL_BYTES / 4, F64_LANES = PL_BYTES / 8 };

/* One block on its way through the evaluator. */
struct run {
    const struct pl_piece *piece;
    const struct pl_tiles *tiles;
    const struct pl_ir *ir;
    int64_t done;     /* elements before this tile */
    int count, lanes; /* in this tile */
    int ways;
    const char **values; /* of each node: its tile, or the operand's own memory */
    char *space, *scratch;
    pl_bits (*sums)[PL_MAX_WAYS];
};

static char *tile_of(const struct run *run, int node)
{
    return run->space + (size_t)run->tiles->registers[node] * (size_t)run->tiles->tile_bytes;
}

static char *address(const struct run *run, int x)
{
    int64_t size = (int64_t)plait_type_size(run->ir->facts.vectors[x].type);
    return run->piece->data[x] + run->done * run->piece->inc[x] * size;
}

static void convert(int precision, char *to, const char *from, int lanes)
{
    for (size_t i = 0; i < (size_t)lanes; i += F64_LANES) {
        if (precision == PLAIT_F64) {
            pl_vf32 v = (pl_vf32)pl_load(from + 4 * i, PL_BYTES / 2);
            pl_store(to + 8 * i, PL_BYTES, (pl_bits)pl_convert_f64(v), false);
        } else {
            pl_vf64 v = (pl_vf64)pl_load(from + 8 * i, PL_BYTES);
            pl_store(to + 4 * i, PL_BYTES / 2, (pl_bits)pl_convert_f32(v), false);
        }
    }
}

static void decode(int part, char *to, const char *from, int lanes)
{
    for (size_t i = 0; i < (size_t)lanes; i += F32_LANES) {
        pl_bits raw = pl_load(from + 2 * i, PL_BYTES / 2);
        pl_bits v = part == PLAIT_F16 ? (pl_bits)pl_from_f16(raw) : (pl_bits)pl_from_bf16(raw);
        pl_store(to + 4 * i, PL_BYTES, v, false);
    }
}

static void encode(int part, char *to, const char *from, int lanes)
{
    for (size_t i = 0; i < (size_t)lanes; i += F32_LANES) {
        pl_vf32 v = (pl_vf32)pl_load(from + 4 * i, PL_BYTES);
        pl_store(to + 2 * i, PL_BYTES / 2, part == PLAIT_F16 ? pl_to_f16(v) : pl_to_bf16(v), false);
    }
}

/* A value that is stored as it was loaded must not be read after another store has changed it. */
static bool is_stored(const struct pl_ir *ir, int node)
{
    for (int x = 0; x < ir->facts.vector_count && ir->facts.writes > 1; x++)
        if (ir->stores[x] == node)
            return true;
    return false;
}

static const char *load(const struct run *run, int node)
{
    int x = run->ir->nodes[node].index, type = run->ir->facts.vectors[x].type;
    int size = (int)plait_type_size(type), part = pl_part_type(type);
    int own_lanes = run->count * (1 + pl_is_complex(type));
    bool half = part < PLAIT_F32, spread = own_lanes < run->lanes;
    bool whole = run->piece->inc[x] == 1 && own_lanes % F32_LANES == 0;
    const char *from = address(run, x);
    if (whole && !half && !spread && !is_stored(run->ir, node))
        return from;

    char *tile = tile_of(run, node);
    if (!whole || !half) {
        char *to = half ? run->scratch : tile;
        size_t bytes = (size_t)run->count * (size_t)size;
        memset(to + (bytes - 1) / PL_BYTES * PL_BYTES, 0, PL_BYTES);
        if (run->piece->inc[x] == 1)
            memcpy(to, from, bytes);
        else
            pl_copy_elements(to, 1, from, run->piece->inc[x], run->count, size);
        from = to;
    }
    if (half)
        decode(part, tile, from, own_lanes);
    if (spread)
        BY_PRECISION(pl_precision(type), spread, tile, run->lanes);
    return tile;
}

static void store(const struct run *run, int x)
{
    int type = run->ir->facts.vectors[x].type, size = (int)plait_type_size(type);
    int own_lanes = run->count * (1 + pl_is_complex(type));
    const char *from = run->values[run->ir->stores[x]];
    if (own_lanes < run->lanes) {
        memset(run->scratch, 0, (size_t)run->tiles->tile_bytes);
        BY_PRECISION(pl_precision(type), pack, run->scratch, from, run->lanes);
        from = run->scratch;
    }
    if (pl_part_type(type) < PLAIT_F32) {
        encode(pl_part_type(type), run->scratch, from, own_lanes);
        from = run->scratch;
    }
    if (run->piece->inc[x] == 1)
        memmove(address(run, x), from, (size_t)run->count * (size_t)size);
    else
        pl_copy_elements(address(run, x), run->piece->inc[x], from, 1, run->count, size);
}

static void compute(const struct run *run, int index)
{
    const struct pl_node *node = &run->ir->nodes[index];
    if (node->op == PL_LOAD) {
        run->values[index] = load(run, index);
        return;
    }
    const char *a = run->values[node->args[0]];
    const char *b = node->args[1] == PL_NONE ? a : run->values[node->args[1]];
    const char *c = node->args[2] == PL_NONE ? a : run->values[node->args[2]];
    char *to = tile_of(run, index);
    run->values[index] = to;
    if (node->op == PL_CONVERT)
        convert(node->precision, to, a, run->lanes);
    else
        BY_PRECISION(node->precision, operate, node->op, to, a, b, c, run->lanes);
}

static void accumulate(const struct run *run, int r, struct pl_state *state)
{
    const struct pl_facts *facts = &run->ir->facts;
    const int16_t *terms = run->ir->terms[r];
    const char *a = run->values[terms[0]], *b = terms[1] == PL_NONE ? NULL : run->values[terms[1]];
    if (facts->reductions[r] == PL_SUM) {
        BY_PRECISION(facts->wide, add_terms, (void *)run->sums[r], run->ways,
                     run->done * facts->lanes, a, b, run->lanes);
        return;
    }
    int copies = run->ir->nodes[terms[0]].kind == PL_COMPLEX ? 1 : facts->lanes;
    struct pl_state own = facts->reductions[r] == PL_NORM
                              ? BY_PRECISION(facts->wide, norm, a, run->lanes, copies)
                              : BY_PRECISION(facts->wide, argmax, a, run->lanes, facts->lanes,
                                             run->piece->first + run->done);
    pl_state_merge(facts->reductions[r], state, &own);
}

static void fill_invariants(const struct run *run)
{
    const struct pl_ir *ir = run->ir;
    struct pair scalars[ir->node_count + 1];
    int64_t lanes = run->piece->n * ir->facts.lanes;
    lanes = lanes < run->tiles->tile_lanes ? lanes : run->tiles->tile_lanes;
    evaluate_scalars(run->piece, NULL, scalars);
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->op != PL_SPLAT)
            continue;
        BY_PRECISION(node->precision, fill, tile_of(run, i), node, scalars[node->args[0]],
                     (int)lanes);
        run->values[i] = tile_of(run, i);
    }
}

static void run_pass(const struct pl_piece *piece, struct pl_state *states)
{
    const struct pl_tiles *tiles = (const struct pl_tiles *)piece->program;
    const struct pl_facts *facts = &tiles->ir->facts;
    _Alignas(64) char space[PL_TILE_SPACE], scratch[PL_TILE_MOST_BYTES];
    pl_bits sums[facts->reduction_count + 1][PL_MAX_WAYS];
    const char *values[tiles->ir->node_count + 1];
    struct run run = {piece,
                      tiles,
                      tiles->ir,
                      .ways = piece->n > tiles->program.short_length ? pl_ways(facts) : 1,
                      .values = values,
                      .space = space,
                      .scratch = scratch,
                      .sums = sums};
    fill_invariants(&run);
    for (int r = 0; r < facts->reduction_count; r++) {
        memset(sums[r], 0, sizeof sums[r]);
        states[r] = pl_state_init(facts->reductions[r]);
    }

    for (int64_t most = tiles->tile_lanes / facts->lanes; run.done < piece->n;
         run.done += run.count) {
        run.count = (int)(piece->n - run.done < most ? piece->n - run.done : most);
        run.lanes = run.count * facts->lanes;
        for (int step = 0; step < tiles->step_count; step++)
            compute(&run, tiles->steps[step]);
        for (int r = 0; r < facts->reduction_count; r++)
            accumulate(&run, r, &states[r]);
        for (int x = 0; x < facts->vector_count; x++)
            if (facts->vectors[x].writes)
                store(&run, x);
    }
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r] == PL_SUM)
            states[r] =
                BY_PRECISION(facts->wide, fold_terms, (void *)sums[r], run.ways, facts->lanes);
}

static bool run_skip(const struct pl_piece *piece)
{
    const struct pl_ir *ir = ((const struct pl_tiles *)piece->program)->ir;
    struct pair scalars[ir->node_count + 1];
    evaluate_scalars(piece, NULL, scalars);
    return ir->skip != PL_NONE && scalars[ir->skip].lane[0] != 0;
}

static void run_finish(const struct pl_piece *piece, const struct pl_state *states, double *out)
{
    const struct pl_ir *ir = ((const struct pl_tiles *)piece->program)->ir;
    struct pair scalars[ir->node_count + 1];
    evaluate_scalars(piece, states, scalars);
    for (size_t s = 0; s < (size_t)ir->facts.scalar_count; s++)
        if (ir->facts.scalars[s].writes)
            memcpy(&out[2 * s], &scalars[ir->results[s]], sizeof(struct pair));
}

const struct pl_tile_runner PL_NAME(pl_tile_runner) = {PL_BYTES, run_skip, run_pass, run_finish};
