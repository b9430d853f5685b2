/* What a kernel does along the axes of a grid: the neighbours that `shift` reads, and the
 * coordinates that `position` asks for. Calls are checked against these before any type is known,
 * so this follows names through `let`s and functions by itself. */
#include "lang/tree.h"

#include <math.h>
#include <string.h>

enum { FURTHEST = 1 << 30 };

/* The use of a function whose body is being gone through, or NULL in the kernel. */
struct use {
    const struct pl_expr *call;
    const struct use *outer;
};

struct finder {
    struct pl_reporter *reporter;
    struct pl_formula *formula;
};

#define REJECT(f, e, ...) pl_reject((f)->reporter, PL_MALFORMED, (e)->token.at, __VA_ARGS__)

/* What a `let`, a constant or a function's parameter stands for. */
static const struct pl_expr *follow(const struct pl_expr *e, const struct use **use)
{
    for (;;) {
        if (e->kind == EXPR_DEFINED && !e->definition->is_function) {
            e = e->definition->value;
        } else if (e->kind != EXPR_NAME || !e->let || e->count > 0) {
            return e;
        } else if (e->let->value) {
            e = e->let->value;
        } else {
            e = (*use)->call->args[e->let->number];
            *use = (*use)->outer;
        }
    }
}

/* A whole number, perhaps negated; or else NaN. */
static double whole_number(const struct pl_expr *e, const struct use *use)
{
    double sign = 1;
    for (e = follow(e, &use); e->kind == EXPR_UNARY && pl_token_is(e->token, "-"); sign = -sign)
        e = follow(e->args[0], &use);
    return e->kind == EXPR_NUMBER && e->token.number == floor(e->token.number)
               ? sign * e->token.number
               : NAN;
}

static int shifted_input(const struct finder *f, const struct pl_expr *e, const struct use *use)
{
    const struct pl_expr *name = follow(e, &use);
    const struct pl_param *p =
        name->kind == EXPR_NAME && name->param >= 0 ? &f->formula->params[name->param] : NULL;
    if (!p || !p->is_vector)
        REJECT(f, e,
               "'shift' takes an input vector by its name; for a product, say, write "
               "shift(a, 1) * shift(b, 1)");
    if (p->writes)
        REJECT(f, e,
               "'%s' is an output, whose neighbours change as the call runs; shift an input, and "
               "write to another vector",
               p->name);
    if (p->via || p->is_index)
        REJECT(f, e, "'%s' is %s, and has no neighbours", p->name,
               p->via ? "indexed" : "an index vector");
    return name->param;
}

static void note_shift(const struct finder *f, const struct pl_expr *e, const struct use *use)
{
    struct pl_axes *axes = &f->formula->axes;
    if (e->count < 2 || e->count > 1 + PL_MAX_AXES)
        REJECT(f, e,
               "'shift' takes an input and an offset for each of 1 to %d axes, as in "
               "shift(u, -1, 0)",
               PL_MAX_AXES);
    struct pl_shift shift = {.param = shifted_input(f, e->args[0], use)};
    struct pl_reach *reach = &axes->reach[shift.param];
    for (int d = 0; d + 1 < e->count; d++) {
        const double by = whole_number(e->args[d + 1], use);
        if (!islessequal(fabs(by), FURTHEST))
            REJECT(f, e->args[d + 1],
                   "an offset of 'shift' is a whole number or a constant that is "
                   "one, such as -1, of at most 2^30");
        shift.by[d] = (int)by;
        reach->before[d] = (int)fmax(reach->before[d], -by);
        reach->after[d] = (int)fmax(reach->after[d], by);
        axes->widest[d] = (int)fmax(axes->widest[d], fabs(by));
    }
    axes->count = e->count - 1 > axes->count ? e->count - 1 : axes->count;
    if (pl_find_shift(axes, &shift) >= 0)
        return;
    axes->shifts[axes->shift_count++] = shift;
    reach->has_ghosts = true;
}

static void note_coordinate(const struct finder *f, const struct pl_expr *e, const struct use *use)
{
    struct pl_axes *axes = &f->formula->axes;
    const double d = e->count == 1 ? whole_number(e->args[0], use) : NAN;
    if (!isgreaterequal(d, 0) || d >= PL_MAX_AXES)
        REJECT(f, e,
               "'position' takes an axis, which is a number from 0 to %d; without "
               "parentheses it is the element's number",
               PL_MAX_AXES - 1);
    axes->coordinates = (int)fmax(axes->coordinates, d + 1);
    axes->count = (int)fmax(axes->count, d + 1);
}

static void walk(const struct finder *f, const struct pl_expr *e, const struct use *use)
{
    for (int i = 0; i < pl_operand_count(e); i++)
        walk(f, e->args[i], use);
    if (e->kind == EXPR_DEFINED && e->definition->is_function) {
        const struct use inner = {e, use};
        f->reporter->call = use ? f->reporter->call : e;
        for (const struct pl_statement *s = e->definition->body; s; s = s->next)
            if (s->value)
                walk(f, s->value, &inner);
        walk(f, e->definition->value, &inner);
        f->reporter->call = use ? f->reporter->call : NULL;
    }
    if (!pl_is_along_axes(e))
        return;
    (pl_token_is(e->token, "shift") ? note_shift : note_coordinate)(f, e, use);
    if (pl_count_slots(f->formula, 1, 1) > PL_MAX_SLOTS)
        REJECT(f, e, "more than %d operands, as each neighbour counts as one", PL_MAX_SLOTS);
}

void pl_find_axes(struct pl_reporter *reporter, struct pl_formula *formula)
{
    for (const struct pl_statement *s = formula->body; s; s = s->next)
        walk(&(struct finder){reporter, formula}, s->value, NULL);
}

int pl_find_shift(const struct pl_axes *axes, const struct pl_shift *shift)
{
    if (memcmp(shift, &(struct pl_shift){.param = shift->param}, sizeof *shift) == 0)
        return 0;
    for (int i = 0; i < axes->shift_count; i++)
        if (memcmp(&axes->shifts[i], shift, sizeof *shift) == 0)
            return 1 + i;
    return -1;
}

int pl_count_slots(const struct pl_formula *formula, int width, int rows)
{
    const struct pl_axes *axes = &formula->axes;
    int64_t slots = axes->coordinates ? axes->coordinates + 1 : 0;
    for (int i = 0; i < formula->param_count; i++)
        slots += pl_entries(&formula->params[i], width, rows);
    for (int i = 0; i < axes->shift_count; i++)
        slots += pl_entries(&formula->params[axes->shifts[i].param], width, rows);
    return (int)slots;
}
