/* The reductions of a GPU kernel, in either shape: how states start and merge, and a run's
 * accumulators. */
#include "codegen/gpu/printer.h"

/* Merges one accumulator of reduction r into `state`. */
static void emit_merge(const struct pl_gpu_emitter *e, int r, const struct pl_word values[3],
                       struct pl_word position)
{
    const struct pl_gpu_share *share = &e->schedule.state.shares[r];
    int kind = e->ir->facts.reductions[r].kind, v = share->first_value;
    if (kind == PL_LARGEST) {
        pl_put(e->text, "state->value[%d] = LARGER(state->value[%d], %s);\n", v, v, values[0].s);
    } else if (kind == PL_ARGMAX) {
        pl_put(e->text, "if (beats(%s, %s, state->value[%d], state->at[%d])) {\n", values[0].s,
               position.s, v, share->position);
        pl_put(e->text, "state->at[%d] = %s;\n", share->position, position.s);
    }
    for (int i = 0; kind != PL_LARGEST && i < share->values; i++)
        pl_put(e->text, "state->value[%d] %s %s;\n", v + i, pl_adds(kind) ? "+=" : "=",
               values[i].s);
    pl_put(e->text, "%s", kind == PL_ARGMAX ? "}\n" : "");
}

static const char *first_value(const struct pl_gpu_emitter *e, int r, int i)
{
    return i == 0 && !pl_adds(e->ir->facts.reductions[r].kind) ? "-INFINITY" : "0";
}

void pl_emit_state_functions(const struct pl_gpu_emitter *e)
{
    const struct pl_gpu_state *state = &e->schedule.state;
    int count = e->ir->facts.reduction_count;
    pl_put(e->text, "FUNCTION void init(state_t *state)\n{\nEACH_BIN_WORD(WORD(state) = 0);\n"
                    "EACH_POSITION(state->at[w] = NOWHERE);\n");
    for (int r = 0; r < count; r++)
        for (int i = 0; i < state->shares[r].values; i++)
            pl_put(e->text, "state->value[%d] = %s;\n", state->shares[r].first_value + i,
                   first_value(e, r, i));
    pl_put(e->text, "}\n\nFUNCTION void merge(state_t *state, const state_t *other)\n{\n"
                    "EACH_BINS(pl_bins_merge(&state->bins[b], &other->bins[b]));\n");
    for (int r = 0; r < count; r++) {
        struct pl_word values[3];
        for (int i = 0; i < 3; i++)
            values[i] = pl_word("other->value[%d]", state->shares[r].first_value + i);
        emit_merge(e, r, values, pl_word("other->at[%d]", state->shares[r].position));
    }
    pl_put(e->text, "}\n\n");
}

void pl_emit_pass_start(const struct pl_gpu_emitter *e)
{
    for (int b = 0; b < e->schedule.state.bins; b++)
        pl_put(e->text, "running_t run%d;\nstart_run(&run%d, INFINITY);\n", b, b);
}

void pl_emit_run_start(const struct pl_gpu_emitter *e)
{
    const struct pl_gpu_state *state = &e->schedule.state;
    for (int r = 0; r < e->ir->facts.reduction_count; r++)
        for (int i = 0; i < state->shares[r].values; i++)
            pl_put(e->text, "lanes_t sum%d = %s;\n", state->shares[r].first_value + i,
                   first_value(e, r, i));
    for (int p = 0; p < state->positions; p++)
        pl_put(e->text, "mask_t at%d = 0;\n", p);
}

/* `value` in the lanes that hold elements, and `otherwise` in the rest. */
static struct pl_word masked(struct pl_gpu_place place, struct pl_word value, const char *otherwise)
{
    return place.inside ? pl_word("(%s ? %s : %s)", place.inside, value.s, otherwise) : value;
}

static void emit_deposit(const struct pl_gpu_emitter *e, struct pl_printer *printer, int r,
                         int lane, struct pl_gpu_place place)
{
    bool squares = e->ir->facts.reductions[r].kind == PL_NORM;
    int bins = e->schedule.state.shares[r].first_bins + (squares ? 0 : lane),
        b = e->ir->terms[r][1];
    struct pl_word term = pl_value(printer, e->ir->terms[r][0], lane);
    if (b != PL_NONE)
        term = pl_word("%s * %s", term.s, pl_value(printer, b, lane).s);
    pl_put(e->text, "deposit(&run%d, &state->bins[%d], %s, %d);\n", bins, bins,
           masked(place, term, "(lanes_t)0").s, squares);
}

static void emit_sum(const struct pl_gpu_emitter *e, struct pl_printer *printer, int r, int lane,
                     struct pl_gpu_place place)
{
    int v = e->schedule.state.shares[r].first_value, b = e->ir->terms[r][1];
    struct pl_word x = pl_value(printer, e->ir->terms[r][0], lane);
    if (e->ir->facts.reductions[r].kind == PL_NORM) {
        pl_put(e->text, "ADD_SQUARE(lanes_t, %s, sum%d, sum%d, sum%d);\n",
               masked(place, x, "(lanes_t)0").s, v, v + 1, v + 2);
        return;
    }
    struct pl_word old = pl_word("sum%d", v + lane);
    struct pl_word sum = b == PL_NONE
                             ? pl_word("%s + %s", old.s, x.s)
                             : pl_word("fma(%s, %s, %s)", x.s, pl_value(printer, b, lane).s, old.s);
    pl_put(e->text, "%s = %s;\n", old.s, masked(place, sum, old.s).s);
}

/* A NaN bids only in first place. Element 0 always wins, so that it leaves its carried value. */
static void emit_bid(const struct pl_gpu_emitter *e, struct pl_printer *printer, int r,
                     struct pl_gpu_place place)
{
    const struct pl_gpu_share *share = &e->schedule.state.shares[r];
    int v = share->first_value, p = share->position, b = e->ir->terms[r][1];
    struct pl_word x = pl_value(printer, e->ir->terms[r][0], 0);
    struct pl_word wins = b == PL_NONE ? pl_word("bid%d > sum%d", p, v)
                                       : pl_word("(%s || bid%d > sum%d)", place.first, p, v);
    pl_put(e->text, "const lanes_t bid%d = %s && %s != %s ? (lanes_t)INFINITY : %s;\n", p,
           place.first, x.s, x.s, x.s);
    pl_put(e->text, "const mask_t wins%d = %s;\n", p, masked(place, wins, "(mask_t)0").s);
    pl_put(e->text, "at%d = wins%d ? %s : at%d;\nsum%d = wins%d ? bid%d : sum%d;\n", p, p,
           place.count, p, v, p, p, v);
    if (b != PL_NONE)
        pl_put(e->text, "sum%d = wins%d ? %s : sum%d;\n", v + 1, p, pl_value(printer, b, 0).s,
               v + 1);
}

void pl_emit_terms(const struct pl_gpu_emitter *e, struct pl_printer *printer,
                   struct pl_gpu_place place)
{
    for (int r = 0; r < e->ir->facts.reduction_count; r++) {
        int kind = e->ir->facts.reductions[r].kind;
        for (int lane = 0; pl_adds(kind) && lane < pl_term_lanes(e->ir, r); lane++)
            (e->ir->facts.reproducible ? emit_deposit : emit_sum)(e, printer, r, lane, place);
        if (kind == PL_ARGMAX)
            emit_bid(e, printer, r, place);
        if (kind != PL_LARGEST)
            continue;
        struct pl_word old = pl_word("sum%d", e->schedule.state.shares[r].first_value);
        struct pl_word larger =
            pl_word("LARGER(%s, %s)", old.s, pl_value(printer, e->ir->terms[r][0], 0).s);
        pl_put(e->text, "%s = %s;\n", old.s, masked(place, larger, old.s).s);
    }
}

/* The lanes of OpenCL's vectors go through arrays, and are merged in order. */
static struct pl_word lane_of(const struct pl_gpu_emitter *e, const char *type, struct pl_word name)
{
    if (!e->target.cpu_shape)
        return name;
    pl_put(e->text, "%s %s_lanes[PL_WIDTH];\nvstore%d(%s, 0, %s_lanes);\n", type, name.s,
           e->schedule.width, name.s, name.s);
    return pl_word("%s_lanes[j]", name.s);
}

void pl_emit_run_end(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    for (int r = 0; r < facts->reduction_count; r++) {
        const struct pl_gpu_share *share = &e->schedule.state.shares[r];
        struct pl_word values[3] = {0}, count = {""};
        for (int b = share->first_bins; b < share->first_bins + share->bins; b++)
            pl_put(e->text, "end_run(&run%d, &state->bins[%d], (lanes_t)0, %d);\n", b, b,
                   facts->reductions[r].kind == PL_NORM);
        if (share->values == 0)
            continue;
        for (int i = 0; i < share->values; i++)
            values[i] = lane_of(e, "wide_t", pl_word("sum%d", share->first_value + i));
        if (facts->reductions[r].kind == PL_ARGMAX)
            count = lane_of(e, pl_mask_type(facts->wide), pl_word("at%d", share->position));
        if (e->target.cpu_shape)
            pl_put(e->text, "ROLLED for (int j = 0; j < PL_WIDTH; j++) {\n");
        emit_merge(e, r, values, pl_word("POSITION(%s)", count.s));
        if (e->target.cpu_shape)
            pl_put(e->text, "}\n");
    }
}
