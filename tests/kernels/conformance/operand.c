/* Where the operands of a trial lie. */
#include "trial.h"

#include <stdlib.h>

static bool has_table(const struct operand *o)
{
    return o->layout == PLAIT_POINTERS || o->layout == PLAIT_OFFSETS;
}

static int64_t member_span(const struct operand *o)
{
    return o->length ? (o->length - 1) * llabs(o->inc) + 1 : 0;
}

/* The lowest element of the member that is `rank`th in memory. A table's are unevenly spaced. */
static int64_t lowest_of_rank(const struct operand *o, int64_t rank)
{
    return rank * llabs(o->pitch) + (has_table(o) ? rank % 3 : 0);
}

static int64_t lowest_of_member(const struct operand *o, int64_t m)
{
    if (o->count <= 1)
        return 0;
    int64_t rank = o->pitch < 0 ? o->count - 1 - m : m;
    return lowest_of_rank(o, has_table(o) ? (rank + o->count / 2) % o->count : rank);
}

static int64_t first_in_member(const struct operand *o)
{
    return o->inc < 0 && o->length ? member_span(o) - 1 : 0;
}

int64_t operand_index(const struct operand *o, int64_t m, int64_t i)
{
    return lowest_of_member(o, m) + first_in_member(o) + (m * o->flat_step + i) * o->inc;
}

int operand_count(const struct trial *t, int p)
{
    return (t->sig->kernel->params[p] & (LIST | SCALAR)) == LIST ? t->shape.list : 1;
}

static void choose_batch(const struct shape *shape, struct operand *o, uint64_t *seed)
{
    static const plait_layout mixture[] = {PLAIT_STRIDED, PLAIT_STRIDED, PLAIT_OFFSETS};
    o->layout = shape->layout ? shape->layout : mixture[random_below(seed, COUNT(mixture))];
    o->count = shape->count;
    o->pitch = member_span(o) + (has_table(o) ? 2 : 0);
    if (shape->place == AT_START && shape->inc == 1) {
        o->pitch = (o->pitch + 15) / 16 * 16; /* every member suits wide loads */
        return;
    }
    o->pitch += random_below(seed, 2) * random_below(seed, 6);
    if (o->layout == PLAIT_STRIDED && shape->inc == MIXED && o->inc && o->count &&
        random_below(seed, 4) == 0) {
        o->inc = o->inc < 0 ? -o->count : o->count; /* the rows of a column-major matrix */
        o->pitch = 1;
    }
    if (random_below(seed, 4) == 0)
        o->pitch = -o->pitch;
}

static void choose_vector(const struct trial *t, int p, struct operand *o, uint64_t *seed)
{
    static const int incs[] = {1, 2, 3, -1, -2, 0};
    const struct shape *shape = &t->shape;
    bool may_share = shape->shares && !(t->sig->kernel->params[p] & OUT);
    o->length = shape->n;
    o->inc = shape->inc == MIXED ? incs[random_below(seed, COUNT(incs) - !may_share)] : shape->inc;
    /* The first parameter is never shared, so that a reduction's batch has a count. */
    if (shape->layout != PLAIT_SINGLE && !(may_share && p > 0 && random_below(seed, 3) == 0))
        choose_batch(shape, o, seed);
}

static void choose_scalar(const struct trial *t, int p, struct operand *o, uint64_t *seed)
{
    static const int incs[] = {1, 1, 1, 2, -1};
    const struct shape *shape = &t->shape;
    int flags = t->sig->kernel->params[p];
    o->length = flags & FIVE ? 5 : flags & LIST ? shape->list : 1;
    o->inc = incs[random_below(seed, COUNT(incs))];
    o->on_host = random_below(seed, 2);
    bool shared = flags & IN && shape->shares && random_below(seed, 2);
    if (shape->layout == PLAIT_SINGLE || shared) {
        if (flags & IN && o->length == 1 && random_below(seed, 3) == 0) {
            o->layout = PLAIT_VALUE;
            o->on_host = true;
        }
    } else if (random_below(seed, 2)) {
        o->flat_step = o->length;
        o->length *= shape->count;
    } else {
        choose_batch(shape, o, seed);
    }
}

static void take_memory(const struct shape *shape, struct operand *o, uint64_t *seed)
{
    plait_memory memory = arena_memory(o->on_host);
    size_t step = plait_type_size(memory == PLAIT_CL_MEM ? o->type : real_type(o->type));
    size_t steps = (size_t)random_below(seed, 32);
    if (shape->misalignment != MIXED)
        steps = (size_t)shape->misalignment;
    int64_t elements = o->count ? lowest_of_rank(o, o->count - 1) + member_span(o) : 0;
    o->block = arena_take(elements * plait_type_size(o->type), shape->place, steps * step % 64,
                          o->on_host);
    if (has_table(o))
        o->table = arena_take(o->count * sizeof(int64_t), shape->place, 8, o->on_host);
}

/* Makes one input, if the kernel has a fitting pair, the same as another operand. */
static void alias_one(struct trial *t, uint64_t *seed)
{
    const unsigned char *params = t->sig->kernel->params;
    int count = t->sig->param_count, start = (int)random_below(seed, count * count);
    for (int i = 0; i < count * count; i++) {
        int input = (start + i) % count, other = (start + i) / count % count;
        if (input == other || params[input] & (OUT | SCALAR) || params[other] & SCALAR ||
            (params[input] ^ params[other]) & LIST ||
            param_type(t->sig, input) != param_type(t->sig, other))
            continue;
        for (int k = 0; k < operand_count(t, input); k++)
            t->operands[input][k] = t->operands[other][k];
        return;
    }
}

void trial_lay_out(struct trial *t)
{
    uint64_t form = t->shape.form_seed, data = t->shape.data_seed;
    arena_begin(t->target, t->shape.layout == PLAIT_POINTERS);
    for (int p = 0; p < t->sig->param_count; p++) {
        for (int k = 0; k < operand_count(t, p); k++) {
            struct operand *o = &t->operands[p][k];
            *o = (struct operand){param_type(t->sig, p), PLAIT_SINGLE, .count = 1};
            if (t->sig->kernel->params[p] & SCALAR) {
                o->type = choose_scalar_type(t, p, &data);
                choose_scalar(t, p, o, &form);
            } else {
                choose_vector(t, p, o, &form);
            }
            take_memory(&t->shape, o, &form);
            fill_operand(t, p, o, random_bits(&data));
        }
    }
    if (t->shape.aliased)
        alias_one(t, &form);
    arena_commit();
}

/* Fills the operand's table, and gives its address in the operand's memory. */
static void *make_table(const struct operand *o, plait_view base)
{
    for (int64_t m = 0; m < o->count; m++) {
        int64_t lowest = lowest_of_member(o, m);
        if (o->layout == PLAIT_POINTERS)
            ((char **)o->table->data)[m] = (char *)base.data + lowest * plait_type_size(o->type);
        else
            ((int64_t *)o->table->data)[m] = lowest;
    }
    if (base.memory != PLAIT_CL_MEM)
        return arena_view(o->table, PLAIT_I64).data;
    /* It must start a buffer, and aliased operands must name the same one. */
    if (!o->table->own_buffer)
        o->table->own_buffer = put_bytes(PLAIT_I64, o->count, o->table->data).data;
    return o->table->own_buffer;
}

plait_view operand_view(const struct operand *o)
{
    if (o->layout == PLAIT_VALUE) {
        struct number z = load_number(o->type, o->block->data, 0);
        return type_is_complex(o->type) ? plait_cval(z.re, z.im) : plait_val(z.re);
    }
    plait_view view = arena_view(o->block, o->type);
    if (o->layout == PLAIT_POINTERS)
        view = plait_pointers(view.memory, o->type, make_table(o, view), 0, o->count);
    else if (o->layout == PLAIT_OFFSETS)
        view = plait_offsets(view, make_table(o, view), o->count);
    else if (o->layout == PLAIT_STRIDED)
        view = plait_batch(plait_at(view, lowest_of_member(o, 0)), o->count, o->pitch);
    return plait_slice(view, first_in_member(o), o->length, o->inc);
}
