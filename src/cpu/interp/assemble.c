/* Turns the pass of an IR into instructions. At first each value has a temporary of its own. Then
 * what is unused is dropped, outputs are computed where they belong, and temporaries are shared. */
#include "cpu/interp/code.h"

#include <stdlib.h>

/* What is known of a node. Each vector has one more, after the nodes, for what goes to it. */
struct value {
    struct pl_place place;
    int readers;
    int last_use; /* the instruction, plus one */
    bool is_placed;
};

struct assembler {
    const struct pl_ir *ir;
    struct pl_code *code;
    struct value *values;
    const uint8_t *uses;
    bool emulates_fma;
};

static struct pl_place place(int kind, int number)
{
    return (struct pl_place){kind, kind == PL_IN_VECTOR ? number : PL_MAX_SLOTS, (int16_t)number,
                             0};
}

static struct pl_instruction *emit(struct assembler *a, int op, int precision, struct pl_place to,
                                   struct pl_place first)
{
    struct pl_instruction *in = &a->code->instructions[a->code->count++];
    *in = (struct pl_instruction){.op = op, .is_f64 = precision == PLAIT_F64, .to = to, {first}};
    return in;
}

static struct pl_place place_of(const struct assembler *a, int node)
{
    return node == PL_NONE ? (struct pl_place){0} : a->values[node].place;
}

/* The argument of a node that is this operation; else PL_NONE. */
static int under(const struct pl_ir *ir, int node, int op)
{
    return node != PL_NONE && ir->nodes[node].op == op ? ir->nodes[node].args[0] : PL_NONE;
}

/* ---- Vectors ---- */

static const uint8_t conversions[PL_TYPE_COUNT][2] = {
    [PLAIT_F16] = {PL_FROM_F16, PL_TO_F16}, [PLAIT_BF16] = {PL_FROM_BF16, PL_TO_BF16},
    [PLAIT_F32] = {PL_MOVE, PL_MOVE},       [PLAIT_F64] = {PL_MOVE, PL_MOVE},
    [PLAIT_I32] = {PL_FROM_I32, PL_TO_I32}, [PLAIT_I64] = {PL_FROM_I64, PL_TO_I64},
    [PLAIT_Q16] = {PL_FROM_Q16, PL_TO_Q16}, [PLAIT_Q8] = {PL_FROM_Q8, PL_TO_Q8}};

static uint8_t narrowness(const struct pl_facts *facts, int x)
{
    return (uint8_t)__builtin_ctz(pl_element_bytes(facts) / pl_size(facts->vectors[x].type));
}

/* The instruction of a PL_LOAD or a PL_PUT of a component. */
static void move_component(struct assembler *a, int number)
{
    const struct pl_node *node = &a->ir->nodes[number];
    const struct pl_place own = place_of(a, number), none = place_of(a, PL_NONE);
    struct pl_instruction *in = node->op == PL_LOAD ? emit(a, PL_LOAD, PLAIT_F32, own, none)
                                                    : emit(a, PL_PUT, PLAIT_F32, none, own);
    in->index = node->index, in->component = node->part;
}

/* Whether a vector's own store would come before one that converts its old value. */
static bool is_converted_late(const struct pl_ir *ir, int node)
{
    const int own = ir->nodes[node].index;
    bool is = false;
    for (int x = own + 1; x < ir->facts.vector_count; x++)
        is |= ir->stores[x] == node && !pl_is_copy(ir, x);
    return is && ir->facts.vectors[own].writes;
}

static void load(struct assembler *a, int node)
{
    const struct pl_facts *facts = &a->ir->facts;
    const int x = a->ir->nodes[node].index, type = facts->vectors[x].type;
    const struct pl_place to = place_of(a, node);
    if (pl_fills_registers(facts, x) && !is_converted_late(a->ir, node)) {
        a->values[node].place = place(PL_IN_VECTOR, x);
        return;
    }
    const int conversion = conversions[pl_part_type(type)][0];
    if (facts->vectors[x].components)
        move_component(a, node);
    else
        emit(a, conversion, pl_precision(type), to, place(PL_IN_VECTOR, x))->narrow_in =
            narrowness(facts, x);
    if (facts->vectors[x].components && conversion != PL_MOVE)
        emit(a, conversion, pl_precision(type), to, to);
    if (pl_is_spread(facts, x))
        emit(a, PL_SPREAD, pl_precision(type), to, to);
    if (facts->pads_f32 && pl_precision(type) == PLAIT_F32)
        emit(a, PL_TWICE, PLAIT_F32, to, to);
}

/* Stores come last, so an output that is a copy takes its bits first. */
static void take_copy(struct assembler *a, int x)
{
    if (pl_is_copy(a->ir, x))
        emit(a, PL_MOVE, PLAIT_F32, place_of(a, a->ir->node_count + x),
             place(PL_IN_VECTOR, a->ir->nodes[a->ir->stores[x]].index))
            ->narrow_in = narrowness(&a->ir->facts, x);
}

/* Gives a PL_PUT the bits that its component will get. */
static void convert_component(struct assembler *a, int number)
{
    const struct pl_node *node = &a->ir->nodes[number];
    const struct pl_place own = place_of(a, number), value = place_of(a, node->args[0]);
    const bool packs = pl_is_spread(&a->ir->facts, node->index);
    if (packs)
        emit(a, PL_PACK, node->precision, own, value);
    emit(a, conversions[pl_part_type(a->ir->facts.vectors[node->index].type)][1], node->precision,
         own, packs ? own : value);
}

static void store(struct assembler *a, int x)
{
    const struct pl_facts *facts = &a->ir->facts;
    const int type = facts->vectors[x].type;
    const bool is_copy = pl_is_copy(a->ir, x), packs = !is_copy && pl_is_spread(facts, x);
    struct pl_place own = place_of(a, a->ir->node_count + x), value = place_of(a, a->ir->stores[x]);
    if (packs)
        emit(a, PL_PACK, pl_precision(type), own, value);
    emit(a, is_copy ? PL_MOVE : conversions[pl_part_type(type)][1], pl_precision(type),
         place(PL_IN_VECTOR, x), is_copy || packs ? own : value)
        ->narrow_out = narrowness(facts, x);
}

/* ---- Operations ---- */

/* The arguments of a node, with a splat first where the order is free. */
static void order_arguments(const struct pl_ir *ir, const struct pl_node *node, int16_t args[3])
{
    bool turns = (node->op == PL_ADD || node->op == PL_MUL || node->op == PL_FMA) &&
                 ir->nodes[node->args[1]].op == PL_SPLAT;
    args[0] = node->args[turns], args[1] = node->args[!turns], args[2] = node->args[2];
}

/* The operation for a multiply-add together with the product that it adds, if there is one. */
static int fuse(const struct assembler *a, int16_t args[PL_MAX_ARGUMENTS])
{
    const struct pl_ir *ir = a->ir;
    const struct pl_node *inner = &ir->nodes[args[2]];
    if ((inner->op != PL_MUL && inner->op != PL_FMA) || a->uses[args[2]] > 1)
        return PL_FMA;
    order_arguments(ir, inner, args + 2);
    const int adds = inner->op == PL_FMA, factor = under(ir, args[2], PL_RE);
    if (under(ir, args[1], PL_SWAP) != args[3])
        return PL_PRODUCTS_OF_TWO + adds;
    args[1] = PL_NONE;
    if (factor == PL_NONE ||
        under(ir, under(ir, under(ir, args[0], PL_NEG), PL_CONJ), PL_IM) != factor)
        return PL_COMPLEX_SCALE + adds;
    args[0] = (int16_t)factor, args[2] = PL_NONE;
    return PL_COMPLEX_PRODUCT + adds;
}

static void operate(struct assembler *a, int number)
{
    const struct pl_ir *ir = a->ir;
    const struct pl_node *node = &ir->nodes[number], *first = &ir->nodes[node->args[0]];
    int16_t args[PL_MAX_ARGUMENTS] = {[3] = PL_NONE, PL_NONE};
    order_arguments(ir, node, args);
    if (node->op == PL_MATH && args[1] == PL_NONE)
        args[1] = args[0];
    const int op = node->op != PL_FMA ? node->op : a->emulates_fma ? PL_EXACT_FMA : fuse(a, args);
    struct pl_instruction *in =
        emit(a, op, node->precision, place_of(a, number), place_of(a, args[0]));
    in->index = node->index;
    for (int i = 1; i < PL_MAX_ARGUMENTS; i++)
        in->args[i] = place_of(a, args[i]);
    if (op == PL_CONVERT && first->op == PL_LOAD && !pl_loads_component(ir, node->args[0]) &&
        !pl_is_spread(&ir->facts, first->index) &&
        pl_part_type(ir->facts.vectors[first->index].type) == PLAIT_F32) {
        in->args[0] = place(PL_IN_VECTOR, first->index);
        in->narrow_in = 1;
    }
}

/* ---- Reductions ---- */

/* Terms fill a chunk, so a splat is copied to the temporary that its node has no other use for. */
static struct pl_place term_place(struct assembler *a, int node)
{
    if (place_of(a, node).kind != PL_IN_SPLAT)
        return place_of(a, node);
    return emit(a, PL_MOVE, PLAIT_F32, place(PL_IN_TEMPORARY, node), place_of(a, node))->to;
}

static void reduce(struct assembler *a, int r, bool is_paired)
{
    const struct pl_ir *ir = a->ir;
    const struct pl_reduction *reduction = &ir->facts.reductions[r];
    const int x = ir->terms[r][0], y = ir->terms[r][1];
    int op = reduction->kind == PL_ARGMAX           ? PL_FIND_LARGEST
             : reduction->kind == PL_LARGEST        ? PL_KEEP_LARGEST
             : pl_is_binned(&ir->facts, r)          ? PL_DEPOSIT
             : is_paired                            ? PL_ADD_PAIRED
             : reduction->kind == PL_NORM || x == y ? PL_ADD_SQUARES
             : y != PL_NONE                         ? PL_ADD_PRODUCTS
                                                    : PL_ADD_TERMS;
    const bool absolute =
        (op == PL_ADD_TERMS || !pl_adds(reduction->kind)) && ir->nodes[x].op == PL_ABS;
    const struct pl_place first = term_place(a, absolute ? ir->nodes[x].args[0] : x);
    const struct pl_place second = term_place(a, y);
    struct pl_instruction *in = emit(a, op, ir->facts.wide, (struct pl_place){0}, first);
    in->index = (uint8_t)r, in->absolute = absolute, in->args[1] = second;
    if (op == PL_ADD_SQUARES && reduction->segment_bytes)
        emit(a, PL_SETTLE_NORM, ir->facts.wide, (struct pl_place){0}, first)->index = (uint8_t)r;
}

static void emit_pass(struct assembler *a)
{
    const struct pl_ir *ir = a->ir;
    for (int x = 0; x < ir->facts.vector_count; x++)
        take_copy(a, x);
    for (int i = 0; i < ir->node_count; i++) {
        if (ir->nodes[i].op == PL_SPLAT)
            a->values[i].place = place(PL_IN_SPLAT, a->code->splat_count++);
        else if (ir->nodes[i].op == PL_ELEMENT)
            emit(a, PL_ELEMENT, PLAIT_F64, place_of(a, i), place_of(a, PL_NONE));
        else if (ir->nodes[i].op == PL_PUT)
            convert_component(a, i);
        else if (ir->nodes[i].phase == PL_PASS)
            (ir->nodes[i].op == PL_LOAD ? load : operate)(a, i);
        for (int r = 0; r < ir->facts.reduction_count; r += 1 + pl_is_paired(ir, r))
            if (i == (ir->terms[r][0] > ir->terms[r][1] ? ir->terms[r][0] : ir->terms[r][1]))
                reduce(a, r, pl_is_paired(ir, r));
    }
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->facts.vectors[x].writes && !ir->facts.vectors[x].components)
            store(a, x);
    for (int i = 0; i < ir->node_count; i++)
        if (ir->nodes[i].op == PL_PUT)
            move_component(a, i);
}

/* ---- Places ---- */

enum { DROPPED = PL_CONST }; /* no instruction has this operation */

/* Drops the instructions whose result is not used, and finds the last use of the others'. */
static void drop_unused(struct assembler *a, int last_loads[PL_MAX_SLOTS])
{
    for (int i = a->code->count; i > 0; i--) {
        struct pl_instruction *in = &a->code->instructions[i - 1];
        if (in->to.kind == PL_IN_TEMPORARY && !a->values[in->to.number].last_use)
            in->op = DROPPED;
        for (struct pl_place *arg = in->args; arg < in->args + PL_MAX_ARGUMENTS; arg++) {
            int *last = arg->kind == PL_IN_VECTOR      ? &last_loads[arg->number]
                        : arg->kind == PL_IN_TEMPORARY ? &a->values[arg->number].last_use
                                                       : NULL;
            if (in->op != DROPPED && last && !*last)
                *last = i;
            if (in->op != DROPPED && arg->kind == PL_IN_TEMPORARY)
                a->values[arg->number].readers++;
        }
    }
}

/* A value that is only moved to its vector is computed there, if the old one is not needed again.
 * An output may be streamed, and must then not be read back. */
static void compute_in_place(struct assembler *a, const int last_loads[PL_MAX_SLOTS])
{
    struct pl_instruction *const start = a->code->instructions;
    for (struct pl_instruction *move = start; move < start + a->code->count; move++) {
        const struct pl_place from = move->args[0];
        if (move->op != PL_MOVE || move->to.kind != PL_IN_VECTOR || move->narrow_out ||
            from.kind != PL_IN_TEMPORARY || a->values[from.number].place.kind != PL_IN_TEMPORARY)
            continue;
        int born = 0;
        while (start[born].to.kind != from.kind || start[born].to.number != from.number)
            born++;
        const bool is_read_back = pl_is_write_only(&a->ir->facts.vectors[move->to.number]) &&
                                  a->values[from.number].readers > 1;
        if (last_loads[move->to.number] <= born + 1 && !is_read_back) {
            a->values[from.number].place = move->to;
            move->op = DROPPED;
        }
    }
}

/* Gives each value that still needs one a temporary from those that are free. */
static void share_temporaries(struct assembler *a, int16_t *free_list)
{
    struct pl_code *code = a->code;
    int kept = 0, free_count = 0;
    for (int i = 0; i < code->count; i++) {
        struct pl_instruction in = code->instructions[i];
        if (in.op == DROPPED)
            continue;
        for (int n = 0; n < PL_MAX_ARGUMENTS; n++) {
            struct value *value = &a->values[in.args[n].number];
            if (in.args[n].kind == PL_IN_TEMPORARY)
                in.args[n] = value->place;
            if (in.args[n].kind == PL_IN_TEMPORARY && value->last_use == i + 1) {
                free_list[free_count++] = in.args[n].number;
                value->last_use = 0;
            }
            in.splats |= (in.args[n].kind == PL_IN_SPLAT) << n;
            if (in.args[n].kind == PL_IN_VECTOR) {
                code->loaded |= (uint64_t)1 << in.args[n].number & ~code->stored;
                code->loaded_late |= (uint64_t)(code->stored != 0) << in.args[n].number;
            }
        }
        struct value *result = &a->values[in.to.number];
        if (in.to.kind == PL_IN_TEMPORARY && result->place.kind != PL_IN_VECTOR &&
            !result->is_placed)
            result->place = place(PL_IN_TEMPORARY,
                                  free_count ? free_list[--free_count] : code->temporary_count++);
        if (in.to.kind == PL_IN_TEMPORARY)
            in.to = result->place, result->is_placed = true;
        code->stored |= (uint64_t)(in.to.kind == PL_IN_VECTOR) << in.to.base % PL_MAX_SLOTS;
        code->instructions[kept++] = in;
    }
    code->count = kept;
    code->loaded_late &= ~code->stored;
}

bool pl_assemble(const struct pl_ir *ir, bool has_fma, struct pl_code *code)
{
    const int count = ir->node_count + ir->facts.vector_count,
              reductions = ir->facts.reduction_count;
    uint8_t uses[ir->node_count + 1];
    struct assembler a = {ir, code, calloc((size_t)count + 1, sizeof *a.values), uses,
                          ir->facts.reproducible && !has_fma};
    *code = (struct pl_code){.instructions =
                                 malloc((size_t)((ir->facts.components ? 4 : 1) * count +
                                                 4 * ir->facts.vector_count + 4 * reductions + 1) *
                                        sizeof *code->instructions)};
    if (a.values && code->instructions) {
        int last_loads[PL_MAX_SLOTS] = {0};
        int16_t free_list[count + 1];
        for (int i = 0; i < count; i++)
            a.values[i].place = place(PL_IN_TEMPORARY, i);
        pl_count_uses(ir, uses);
        emit_pass(&a);
        drop_unused(&a, last_loads);
        compute_in_place(&a, last_loads);
        share_temporaries(&a, free_list);
    }
    const bool assembled = a.values && code->instructions;
    free(a.values);
    return assembled;
}
