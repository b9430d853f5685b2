/* Turns the pass of an IR into steps for the tile evaluator's machine: each store and each
 * reduction follows the value that it waits for. */
#include "cpu/tile_values.h"
#include "ir/order.h"

static void store(struct planner *p, int x)
{
    const struct pl_facts *facts = &p->ir->facts;
    int node = p->ir->stores[x], type = facts->vectors[x].type, part = pl_part_type(type);
    struct value *value = &p->values[node];
    compute(p, node);
    release(p, node);
    if (halvings(facts, x) > 0)
        vacate(p, 0);
    else if (value->home == PL_NONE && !(p->code->streams >> x & 1))
        value->home = (int16_t)x;
    if (is_spread(facts, type))
        emit_unary(p, PL_FORM_PACK_ANN, pl_precision(type));
    if (part < PLAIT_F32)
        emit_unary(p, part == PLAIT_F16 ? PL_FORM_ENCODE_F16_ANN : PL_FORM_ENCODE_BF16_ANN,
                   PLAIT_F32);
    emit_move(p, PL_STEP_STORE, x, halvings(facts, x));
    p->stored |= 1ULL << x;
}

/* The load of vector x, if its old value is still to be read from it; or PL_NONE. */
static int awaited(const struct planner *p, int x)
{
    const struct value *value = &p->values[p->loads[x]];
    bool is = p->code->loads >> x & 1 && value->uses > 0 && (value->home == x || !value->computed);
    return is ? p->loads[x] : PL_NONE;
}

static void add_to_sum(struct planner *p, int r, int a, int b)
{
    const int16_t args[3] = {(int16_t)a, (int16_t)b, PL_NONE};
    int op = p->code->largests >> r & 1 ? PL_MAX : b == PL_NONE ? PL_ADD : PL_FMA;
    struct choice choice = choose(p, sum_forms, PL_SUM_FORM_COUNT, op, args);
    struct pl_step step = {.action = PL_STEP_SUM,
                           .form = (uint8_t)choice.form,
                           .precision = (uint8_t)p->ir->facts.wide,
                           .node = (int16_t)r};
    gather(p, &sum_forms[choice.form], &choice, &step);
    if (p->code->resident == PL_NONE && pl_ways(&p->ir->facts) == 4)
        p->code->resident = r;
    else
        step.args[2] = (struct pl_place){PL_IN_SUMS, (int16_t)r};
    emit(p, step);
}

/* Whether a value's home holds it until the machine has finished. */
static bool lasts(const struct planner *p, int node)
{
    int home = node == PL_NONE ? PL_NONE : p->values[node].home;
    return home != PL_NONE && (home >= p->first_temporary || p->stored >> home & 1 ||
                               !p->ir->facts.vectors[home].writes);
}

/* The use that this adds never ends, so a temporary is not taken again. */
static int16_t keep_term(struct planner *p, int node)
{
    if (!lasts(p, node)) {
        compute(p, node);
        spill(p);
    }
    p->values[node].uses++;
    return p->values[node].home;
}

static bool takes_absolute(const struct planner *p, int r)
{
    const struct pl_ir *ir = p->ir;
    return !(ir->facts.reproducible && pl_adds(ir->facts.reductions[r])) &&
           ir->facts.reductions[r] != PL_NORM && ir->terms[r][1] == PL_NONE &&
           under(p, ir->terms[r][0], PL_ABS) != PL_NONE;
}

static void add_loop(struct planner *p, int r)
{
    const int16_t *terms = p->ir->terms[r];
    bool squares = terms[0] == terms[1] || p->ir->facts.reductions[r] == PL_NORM;
    int form = takes_absolute(p, r)  ? PL_SUM_ABSOLUTE
               : squares             ? PL_SUM_SQUARE
               : terms[1] != PL_NONE ? PL_SUM_PRODUCT
                                     : PL_SUM_ALONE;
    struct pl_loop loop = {(uint8_t)r, (uint8_t)form, .b = PL_NONE};
    loop.a = keep_term(p, form == PL_SUM_ABSOLUTE ? under(p, terms[0], PL_ABS) : terms[0]);
    if (terms[1] != PL_NONE) {
        loop.b = keep_term(p, terms[1]);
        release(p, terms[1]);
    }
    loop.summed =
        p->ir->facts.reductions[r] == PL_NORM && p->code->stores && !p->ir->facts.reproducible;
    if (loop.summed) {
        p->values[terms[0]].uses += 2;
        add_to_sum(p, r, terms[0], terms[0]);
    }
    release(p, terms[0]);
    p->code->loops[p->code->loop_count++] = loop;
}

static bool reads_operands(const struct planner *p, int r)
{
    const int16_t *terms = p->ir->terms[r];
    return lasts(p, takes_absolute(p, r) ? under(p, terms[0], PL_ABS) : terms[0]) &&
           (terms[1] == PL_NONE || lasts(p, terms[1]));
}

/* A kernel that is one reduction of its operands, or one complex inner product, needs no machine.
 */
static bool plan_bare(struct planner *p)
{
    const struct pl_facts *facts = &p->ir->facts;
    const int16_t *terms = p->ir->terms[0], *next = p->ir->terms[1];
    if (facts->writes > 0 || facts->reduction_count == 0)
        return false;
    bool paired = facts->reduction_count == 2 && facts->reductions[0] == PL_SUM &&
                  facts->reductions[1] == PL_SUM && terms[1] != PL_NONE && next[0] == terms[0] &&
                  under(p, next[1], PL_SWAP) == terms[1];
    if (facts->reduction_count > 1 + paired || !reads_operands(p, 0))
        return false;
    add_loop(p, 0);
    if (paired)
        p->code->loops[0].form = PL_SUM_PAIRED;
    return true;
}

/* Does what waited for this node. A store waits on while the vector's old value is needed. */
static void deliver(struct planner *p, int node)
{
    const struct pl_ir *ir = p->ir;
    for (int x = 0; x < ir->facts.vector_count; x++) {
        if (ir->stores[x] != node)
            continue;
        if (ir->nodes[node].op != PL_LOAD)
            compute(p, node);
        if (awaited(p, x) != PL_NONE)
            p->deferred |= 1ULL << x;
        else
            store(p, x);
    }
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        if (node != (ir->terms[r][0] > ir->terms[r][1] ? ir->terms[r][0] : ir->terms[r][1]))
            continue;
        bool largest = ir->facts.reductions[r] == PL_LARGEST && !ir->facts.reproducible;
        p->code->largests |= (uint32_t)largest << r;
        if (largest || (ir->facts.reductions[r] == PL_SUM && !ir->facts.reproducible))
            add_to_sum(p, r, ir->terms[r][0], ir->terms[r][1]);
        else
            add_loop(p, r);
    }
}

/* What is left of the old values goes to temporaries, as in a swap. */
static void store_deferred(struct planner *p)
{
    while (p->deferred) {
        int x = pl_take_bit(&p->deferred), old = awaited(p, x);
        if (old != PL_NONE) {
            compute(p, old);
            spill(p);
        }
        store(p, x);
    }
}

static void want(struct planner *p, int node)
{
    if (node != PL_NONE) {
        p->values[node].uses++;
        p->values[node].wanted = true;
    }
}

static void count_uses(struct planner *p)
{
    const struct pl_ir *ir = p->ir;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        struct value *value = &p->values[i];
        value->home = PL_NONE;
        if (node->op == PL_LOAD) {
            p->code->loads |= 1ULL << node->index;
            p->loads[node->index] = (int16_t)i;
            value->home = halvings(&ir->facts, node->index) == 0 ? node->index : PL_NONE;
        }
        if (node->phase != PL_PASS || node->op == PL_SPLAT)
            continue;
        for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++) {
            struct value *arg = &p->values[node->args[a]];
            arg->uses++;
            if (value->depth <= arg->depth % MOST_DEPTH)
                value->depth = (uint8_t)(arg->depth % MOST_DEPTH + 1);
        }
    }
    for (int x = 0; x < ir->facts.vector_count; x++) {
        want(p, ir->stores[x]);
        p->code->stores |= (uint64_t)(ir->stores[x] != PL_NONE) << x;
    }
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        want(p, ir->terms[r][0]);
        want(p, ir->terms[r][1]);
    }
    p->code->streams = p->code->stores & ~p->code->loads;
    for (uint64_t rest = p->code->loads | p->code->stores; rest;) {
        int x = pl_take_bit(&rest);
        p->code->halvings[x] = (uint8_t)halvings(&ir->facts, x);
    }
}

static void plan_machine(struct planner *p)
{
    struct pl_tile_code *code = p->code;

    for (int i = 0; i < p->ir->node_count; i++) {
        if (p->values[i].depth == MOST_DEPTH)
            compute(p, i);
        if (p->values[i].wanted)
            deliver(p, i);
    }
    store_deferred(p);
    for (int i = 0; i < code->loop_count; i++) {
        note_read(p, code->loops[i].a);
        if (code->loops[i].b != PL_NONE)
            note_read(p, code->loops[i].b);
    }
}

bool pl_plan_tiles(const struct pl_ir *ir, bool fuses, struct pl_tile_code *code)
{
    struct planner *p = calloc(1, sizeof *p + (size_t)ir->node_count * sizeof *p->values);
    if (!p)
        return false;
    p->ir = ir;

    p->calls_fma = ir->facts.reproducible && !fuses;
    p->code = code;
    p->acc = code->resident = PL_NONE;
    p->first_temporary = ir->facts.vector_count;
    count_uses(p);
    if (!plan_bare(p))
        plan_machine(p);
    bool planned = !p->failed;
    free(p);
    return planned;
}
