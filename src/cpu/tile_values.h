/* The half of tile_plan.c that computes values. A value is computed when it is first needed, in the
 * form that moves the least, and is put in a temporary only if the accumulator is wanted while the
 * value still has uses. */
#ifndef PLAIT_CPU_TILE_VALUES_H
#define PLAIT_CPU_TILE_VALUES_H

#include "cpu/tile_code.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_DEPTH = 48 /* of the recursion */, IMPOSSIBLE = 100 };

struct form {
    uint8_t op, from[3];
};

#define FORM(op, a, b, c) {PL_##op, {PL_FROM_##a, PL_FROM_##b, PL_FROM_##c}},
static const struct form forms[] = {PL_FORMS(FORM)}, sum_forms[] = {PL_SUM_FORMS(FORM)};

struct value {
    int16_t uses; /* that are still to come */
    int16_t home; /* its place in memory, or PL_NONE */
    uint8_t depth;
    bool computed; /* then, while it has uses, it is in the accumulator or at home */
    bool wanted;   /* by a store or a reduction */
};

struct planner {
    const struct pl_ir *ir;

    bool calls_fma, failed;
    struct pl_tile_code *code;
    int room; /* for steps */
    int acc;  /* the node in the accumulator */
    int first_temporary;
    uint64_t stored, deferred;   /* vectors */
    int16_t loads[PL_MAX_SLOTS]; /* the node of each vector */
    bool busy[PL_MAX_NODES];     /* each temporary */
    struct value values[];
};

static void compute(struct planner *p, int index);

/* ---- Steps ---- */

static struct pl_place tile(int number)
{
    return (struct pl_place){PL_IN_TILES, (int16_t)number};
}

static struct pl_place scalar(int node)
{
    return (struct pl_place){PL_IN_SCALARS, (int16_t)node};
}

static void note_read(struct planner *p, int number)
{
    const struct pl_facts *facts = &p->ir->facts;
    if (p->stored && number < facts->vector_count && !facts->vectors[number].writes)
        p->code->late_loads |= 1ULL << number;
}

/* Joins `step` to the one before it, if the machine has the two as one. */
static bool join(struct pl_step *before, struct pl_step step)
{
    if (step.action != PL_STEP_COMPUTE)
        return false;
    if (before->action == PL_STEP_LOAD && before->form == 0) {
        step.action = PL_STEP_LOAD_COMPUTE;
        step.loaded = before->args[0];
        *before = step;
        return true;
    }
    bool loads = before->action == PL_STEP_LOAD_COMPUTE;
    if (step.form != PL_FORM_FMA_SWA || (!loads && before->action != PL_STEP_COMPUTE))
        return false;
    if (before->form == PL_FORM_FMA_SMA && before->args[1].number == step.args[1].number) {
        before->form = PL_FORM_COMPLEX_FMA_SMS;
    } else if (before->form == PL_FORM_MUL_ASN && loads &&
               before->loaded.number == step.args[1].number) {
        before->form = PL_FORM_COMPLEX_MUL_SAS;
        before->args[0] = before->args[1];
        before->args[1].kind = PL_UNUSED;
    } else {
        return false;
    }
    before->args[2] = step.args[0];
    return true;
}

static void emit(struct planner *p, struct pl_step step)
{
    struct pl_tile_code *code = p->code;
    if (p->failed || (code->step_count > 0 && join(&code->steps[code->step_count - 1], step)))
        return;
    if (code->step_count == p->room) {
        p->room = 2 * p->room + 16;
        struct pl_step *steps = realloc(code->steps, (size_t)p->room * sizeof *steps);
        p->failed = !steps;
        if (!steps)
            return;
        code->steps = steps;
    }
    code->steps[code->step_count++] = step;
}

static void emit_move(struct planner *p, int action, int number, int halvings)
{
    if (action == PL_STEP_LOAD)
        note_read(p, number);
    bool streams = number < p->ir->facts.vector_count && p->code->streams >> number & 1;
    emit(p, (struct pl_step){.action = (uint8_t)action,
                             .form = (uint8_t)halvings,
                             .args = {tile(number)},
                             .streams = streams});
}

static void emit_unary(struct planner *p, int form, int precision)
{
    emit(p, (struct pl_step){
                .action = PL_STEP_COMPUTE, .form = (uint8_t)form, .precision = (uint8_t)precision});
}

/* ---- Values ---- */

static int halvings(const struct pl_facts *facts, int x)
{
    int type = facts->vectors[x].type >= PLAIT_I32 ? PLAIT_F64 : facts->vectors[x].type;
    return __builtin_ctzll(plait_type_size(facts->precision) * (size_t)facts->lanes /
                           plait_type_size(type));
}

static bool is_splat(const struct planner *p, int node)
{
    return p->ir->nodes[node].op == PL_SPLAT;
}

static void spill(struct planner *p)
{
    int temporary = 0;
    while (p->busy[temporary])
        temporary++;
    p->busy[temporary] = true;
    p->code->temporary_count += temporary == p->code->temporary_count;
    p->values[p->acc].home = (int16_t)(p->first_temporary + temporary);
    emit_move(p, PL_STEP_STORE, p->values[p->acc].home, 0);
}

/* Before the accumulator is overwritten, by a step that makes `ending` uses of it. */
static void vacate(struct planner *p, int ending)
{
    if (p->acc != PL_NONE && p->values[p->acc].uses > ending && p->values[p->acc].home == PL_NONE &&
        !is_splat(p, p->acc))
        spill(p);
    p->acc = PL_NONE;
}

static int in_memory(struct planner *p, int node)
{
    if (p->values[node].home == PL_NONE) {
        compute(p, node);
        spill(p);
    }
    return p->values[node].home;
}

/* A value that a form took apart was never computed, so its argument is still waiting for it. */
static void release(struct planner *p, int node)
{
    struct value *value = &p->values[node];
    if (--value->uses > 0)
        return;
    if (value->home >= p->first_temporary)
        p->busy[value->home - p->first_temporary] = false;
    int arg = p->ir->nodes[node].args[0];
    if (!value->computed && arg != PL_NONE && !is_splat(p, node))
        release(p, arg);
}

static int under(const struct planner *p, int node, int op)
{
    bool is = node != PL_NONE && p->ir->nodes[node].op == op && !p->values[node].computed;
    return is ? p->ir->nodes[node].args[0] : PL_NONE;
}

/* What must be in the source for it to give `node`, or PL_NONE if it cannot. */
static int content(const struct planner *p, int from, int node)
{
    switch (from) {
    case PL_FROM_S: return node != PL_NONE && is_splat(p, node) ? node : PL_NONE;
    case PL_FROM_V:
    case PL_FROM_W: return under(p, node, PL_SWAP);
    case PL_FROM_R: return under(p, node, PL_RE);
    case PL_FROM_X: return under(p, under(p, under(p, node, PL_NEG), PL_CONJ), PL_IM);
    default: return node;
    }
}

/* ---- Forms ---- */

struct choice {
    int form, cost;
    int acc; /* the node that it needs there */
    int16_t args[3], contents[3];
};

/* Roughly the loads, stores and steps that must come first. Between equals, the accumulator takes
 * the value that has more uses. */
static struct choice try_form(const struct planner *p, const struct form *form, const int16_t *args)
{
    struct choice choice = {.acc = PL_NONE, .args = {args[0], args[1], args[2]}};
    bool disturbs = false;
    for (int i = 0; i < 3; i++) {
        int from = form->from[i], node = choice.contents[i] = (int16_t)content(p, from, args[i]);
        if (from == PL_FROM_N || node == PL_NONE) {
            choice.cost += from == PL_FROM_N && node == PL_NONE ? 0 : IMPOSSIBLE;
        } else if (from == PL_FROM_A || from == PL_FROM_V) {
            choice.cost += choice.acc == PL_NONE || choice.acc == node ? 0 : IMPOSSIBLE;
            choice.acc = node;
        } else if (from != PL_FROM_S) {
            bool away = p->values[node].home == PL_NONE;
            choice.cost += away ? 5 + is_splat(p, node) : 1;
            disturbs |= away && node != p->acc;
        }
        choice.cost -= node != args[i] ? 3 : 0;
    }
    if (choice.acc != PL_NONE) {
        const struct value *value = &p->values[choice.acc];
        bool loads = value->computed || value->home != PL_NONE || is_splat(p, choice.acc);
        choice.cost += loads && (choice.acc != p->acc || disturbs) ? 2 : 0;
        choice.cost = 8 * choice.cost - (value->uses < 7 ? value->uses : 7);
    }
    return choice;
}

/* The form is PL_NONE if the operation has none. */
static struct choice choose(const struct planner *p, const struct form *table, int count, int op,
                            const int16_t *args)
{
    const int16_t swapped[3] = {args[1], args[0], args[2]};
    bool commutes = args[1] != PL_NONE && (op == PL_ADD || op == PL_MUL || op == PL_FMA ||
                                           op == PL_EQ || op == PL_AND || op == PL_OR);
    struct choice best = {.form = PL_NONE, .cost = INT_MAX};
    for (int form = 0; form < count; form++) {
        for (int swap = 0; table[form].op == op && swap <= commutes; swap++) {
            struct choice choice = try_form(p, &table[form], swap ? swapped : args);
            choice.form = form;
            if (choice.acc != PL_NONE && choice.cost < best.cost)
                best = choice;
        }
    }
    return best;
}

/* Brings the arguments to their sources, and uses them up. */
static void gather(struct planner *p, const struct form *form, const struct choice *choice,
                   struct pl_step *step)
{
    int count = 0, ending = 0;
    for (; count < 3 && form->from[count] != PL_FROM_N; count++) {
        p->values[choice->contents[count]].uses++;
        release(p, choice->args[count]);
    }
    for (int i = 0; i < count; i++) {
        if (form->from[i] == PL_FROM_S)
            step->args[i] = scalar(choice->contents[i]);
        if (form->from[i] >= PL_FROM_M) {
            step->args[i] = tile(in_memory(p, choice->contents[i]));
            note_read(p, step->args[i].number);
        }
    }
    if (choice->acc != PL_NONE)
        compute(p, choice->acc);
    /* A spill must not take the temporary of an argument, so it comes before they are released. */
    for (int i = 0; i < count; i++)
        ending += choice->contents[i] == p->acc;
    if (step->action != PL_STEP_SUM)
        vacate(p, ending);
    for (int i = 0; i < count; i++)
        release(p, choice->contents[i]);
}

static void operate(struct planner *p, int index)
{
    const struct pl_node *node = &p->ir->nodes[index];
    const int16_t *args = node->args;
    struct pl_step step = {.action = PL_STEP_COMPUTE, .precision = node->precision};
    struct choice choice = choose(p, forms, PL_FORM_COUNT, node->op, args);
    if (choice.form != PL_NONE && !(node->op == PL_FMA && p->calls_fma)) {
        step.form = (uint8_t)choice.form;
        gather(p, &forms[choice.form], &choice, &step);
    } else {
        struct form call = {node->op, {0}};
        choice.acc = PL_NONE;
        for (int i = 0; i < 3; i++) {
            choice.args[i] = choice.contents[i] = args[i];
            call.from[i] = args[i] == PL_NONE ? PL_FROM_N : PL_FROM_M;
        }
        step.action = PL_STEP_CALL;
        step.node = (int16_t)index;
        gather(p, &call, &choice, &step);
    }
    emit(p, step);
}

static bool is_spread(const struct pl_facts *facts, int type)
{
    return facts->lanes == 2 && !pl_is_complex(type);
}

static void load(struct planner *p, int x)
{
    const struct pl_facts *facts = &p->ir->facts;
    int type = facts->vectors[x].type, part = pl_part_type(type);
    emit_move(p, PL_STEP_LOAD, x, halvings(facts, x));
    if (part < PLAIT_F32)
        emit_unary(p, part == PLAIT_F16 ? PL_FORM_DECODE_F16_ANN : PL_FORM_DECODE_BF16_ANN,
                   PLAIT_F32);
    if (is_spread(facts, type))
        emit_unary(p, PL_FORM_SPREAD_ANN, pl_precision(type));
}

/* Brings a value into the accumulator. */
static void compute(struct planner *p, int index)
{
    const struct pl_node *node = &p->ir->nodes[index];
    struct value *value = &p->values[index];
    if (p->acc == index)
        return;
    if (value->home != PL_NONE || node->op == PL_SPLAT || node->op == PL_LOAD)
        vacate(p, 0);
    if (value->home != PL_NONE)
        emit_move(p, PL_STEP_LOAD, value->home, 0);
    else if (node->op == PL_SPLAT)
        emit(p, (struct pl_step){.action = PL_STEP_SPLAT, .args = {scalar(index)}});
    else if (node->op == PL_LOAD)
        load(p, node->index);
    else
        operate(p, index);
    value->computed = true;
    p->acc = index;
}

#endif
