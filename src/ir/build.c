/* Single nodes: their phase, precision and kind, and the sharing of equal ones. */
#include "ir/build.h"

#include <string.h>

static int intern(struct pl_builder *b, struct pl_node node)
{
    uint64_t key[3] = {0};
    memcpy(key, &node, offsetof(struct pl_node, part) + sizeof node.part);
    memcpy(&key[2], &node.value, sizeof node.value);
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++)
        hash = (hash ^ key[i] ^ key[i] >> 32) * 0x9E3779B97F4A7C15U;

    size_t size = sizeof b->table / sizeof *b->table, place = (hash >> 40) % size;
    for (; b->table[place]; place = (place + 1) % size) {
        const struct pl_node *old = pl_at(b, b->table[place] - 1);
        if (memcmp(old, key, offsetof(struct pl_node, part) + sizeof node.part) == 0 &&
            old->value == node.value) /* literals have no sign, so there is no -0 to tell apart */
            return b->table[place] - 1;
    }
    if (b->ir->node_count == PL_MAX_NODES)
        PL_REJECT(b, PL_MALFORMED, "more than %d operations", PL_MAX_NODES);
    b->ir->nodes[b->ir->node_count++] = node;
    b->table[place] = (int16_t)b->ir->node_count;
    return b->ir->node_count - 1;
}

int pl_leaf(struct pl_builder *b, struct pl_node node)
{
    node.args[0] = node.args[1] = node.args[2] = PL_NONE;
    if (node.phase != PL_PASS)
        node.precision = b->signature->wide;
    return intern(b, node);
}

int pl_constant(struct pl_builder *b, double value)
{
    return pl_leaf(b, (struct pl_node){.op = PL_CONST, .value = value});
}

int pl_truth(struct pl_builder *b, bool value)
{
    return pl_leaf(b, (struct pl_node){.op = PL_CONST, .kind = PL_CONDITION, .value = value});
}

/* A state or a scalar for which a value is not known until the epilogue. */
static const struct pl_node *late_source(const struct pl_builder *b, const struct pl_node *node)
{
    for (int i = 0; i < 3 && node->args[i] != PL_NONE; i++)
        if (pl_at(b, node->args[i])->phase == PL_EPILOGUE)
            return late_source(b, pl_at(b, node->args[i]));
    return node;
}

static _Noreturn void reject_late(struct pl_builder *b, const struct pl_node *node)
{
    if (node->op == PL_SCALAR)
        PL_REJECT(b, PL_MALFORMED,
                  "'%s' is a scalar output that a loop carries along, so elements cannot use it",
                  b->formula->params[b->ir->facts.scalars[node->index].param].name);
    PL_REJECT(b, PL_MALFORMED,
              "a reduction is used inside the pass, which would need a second; "
              "compute it in an earlier kernel, and pass it as a scalar");
}

int pl_in_pass(struct pl_builder *b, int value, int precision)
{
    const struct pl_node *from = pl_at(b, value);
    if (from->phase == PL_EPILOGUE)
        reject_late(b, late_source(b, from));
    if (from->phase == PL_PASS && from->precision == precision)
        return value;
    if (from->op == PL_CONVERT && precision == PLAIT_F32) /* there and back */
        return from->args[0];
    if (from->phase == PL_PASS && from->kind == PL_CONDITION) {
        /* SIMD masks differ in width, so a condition changes precision as a number. */
        int outer = b->precision, one = pl_constant(b, 1);
        b->precision = from->precision;
        int number = pl_op3(b, PL_SELECT, value, one, pl_constant(b, 0));
        b->precision = precision;
        value = pl_op2(b, PL_EQ, number, one);
        b->precision = outer;
        return value;
    }
    return intern(b, (struct pl_node){.op = from->phase == PL_PASS ? PL_CONVERT : PL_SPLAT,
                                      .phase = PL_PASS,
                                      .kind = from->kind,
                                      .precision = (uint8_t)precision,
                                      .args = {(int16_t)value, PL_NONE, PL_NONE}});
}

/* Conditions that the types decide are folded, so that an arm which is never taken has no say in
 * the kind of a choice. Gives PL_NONE if nothing folds. */
static int fold(struct pl_builder *b, enum pl_op op, int x, int y, int z)
{
    if ((op == PL_AND || op == PL_OR) && pl_at(b, y)->op == PL_CONST && pl_at(b, x)->op != PL_CONST)
        return fold(b, op, y, x, z);
    if (pl_at(b, x)->op != PL_CONST)
        return PL_NONE;
    bool holds = pl_at(b, x)->value != 0;
    switch (op) {
    case PL_NOT: return pl_truth(b, !holds);
    case PL_AND: return holds ? y : x;
    case PL_OR: return holds ? x : y;
    case PL_SELECT: return holds ? y : z;
    default: return PL_NONE;
    }
}

static int operation(struct pl_builder *b, enum pl_op op, int index, int x, int y, int z)
{
    struct pl_node node = {
        .op = (uint8_t)op, .args = {(int16_t)x, (int16_t)y, (int16_t)z}, .index = (uint8_t)index};
    bool complex = op == PL_CONJ || op == PL_PAIR;
    for (int i = 0; i < 3 && node.args[i] != PL_NONE; i++) {
        const struct pl_node *arg = pl_at(b, node.args[i]);
        complex |= arg->kind == PL_COMPLEX;
        if (node.phase != PL_PASS && arg->phase != PL_PROLOGUE)
            node.phase = arg->phase;
    }
    node.kind = complex && op != PL_RE && op != PL_IM ? PL_COMPLEX : PL_REAL;
    if (op >= PL_EQ)
        node.kind = PL_CONDITION;
    node.precision = (uint8_t)(node.phase == PL_PASS ? b->precision : b->signature->wide);
    for (int i = 0; i < 3 && node.args[i] != PL_NONE && node.phase == PL_PASS; i++)
        node.args[i] = (int16_t)pl_in_pass(b, node.args[i], b->precision);
    return intern(b, node);
}

int pl_op3(struct pl_builder *b, enum pl_op op, int x, int y, int z)
{
    int folded = fold(b, op, x, y, z);
    return folded != PL_NONE ? folded : operation(b, op, 0, x, y, z);
}

int pl_rarely(struct pl_builder *b, int condition)
{
    struct pl_node node = *pl_at(b, condition);
    node.index = 1;
    return node.phase == PL_PASS && node.op >= PL_EQ ? intern(b, node) : condition;
}

int pl_put_component(struct pl_builder *b, int slot, int component, int value, int before)
{
    return intern(b, (struct pl_node){.op = PL_PUT,
                                      .phase = PL_PASS,
                                      .kind = pl_at(b, value)->kind,
                                      .precision = pl_at(b, value)->precision,
                                      .args = {(int16_t)value, (int16_t)before, PL_NONE},
                                      .index = (uint8_t)slot,
                                      .part = (uint8_t)component});
}

int pl_function(struct pl_builder *b, enum pl_math function, int x, int y)
{
    return operation(b, PL_MATH, (int)function, x, y, PL_NONE);
}
