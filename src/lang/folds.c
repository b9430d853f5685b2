/* The loops of a kernel that folds a list, with total, largest or smallest.
 *
 * There each statement goes through all members before the next one starts. What the members build
 * up for an element is a *carry*: a fold, or a vector that is no list, as in `y += a[k] * v[k]`. A
 * list that is too long for one pass is gone through in *rounds*. Each finds the carries that need
 * only those of earlier rounds, and a last one stores the outputs (ir/carries.c). */
#include "lang/tree.h"

/* What a value depends on. */
struct needs {
    int round;        /* the last that finds a carry in it */
    int lists;        /* that it uses outside folds */
    uint32_t vectors; /* those that it reads in this loop, outside folds; a bit for each */
};

struct let {
    struct needs needs;
    int loop;
};

struct finder {
    struct pl_reporter *reporter;
    struct pl_formula *formula;
    const struct pl_statement *statement;
    struct let *lets;
    int rounds[PL_MAX_PARAMS]; /* the same as in `needs`, for what has been assigned to each */

    /* The statements between two folds would be one loop in another kernel. So that both mean the
     * same, none of them may read a vector that another builds up. */
    int loop;
    bool has_begun; /* one of them uses a list */
    uint32_t read, added_to, replaced;
};

_Static_assert(PL_MAX_PARAMS <= 32, "a bit for each parameter");

#define REJECT(f, e, ...) pl_reject((f)->reporter, PL_MALFORMED, (e)->token.at, __VA_ARGS__)
#define TEXT(e) (e)->token.size, (e)->token.at

static int add_carry(struct finder *f, const struct pl_expr *e, int round)
{
    struct pl_formula *formula = f->formula;
    struct pl_outline *outline = &formula->outline;
    const int slots = outline->carries + 1 + pl_count_slots(formula, 1, 1);
    if (outline->carries == PL_MAX_CARRIES)
        REJECT(f, e, "more than %d folds", PL_MAX_CARRIES);
    if (slots > PL_MAX_SLOTS)
        REJECT(f, e, "more than %d operands, of which each fold is one", PL_MAX_SLOTS);
    formula->rounds[outline->carries] = (uint8_t)round;
    outline->rounds = round > outline->rounds ? (uint8_t)round : outline->rounds;
    return outline->carries++;
}

static bool has_fold(const struct pl_expr *e)
{
    bool has = e->kind == EXPR_FOLD;
    for (int i = 0; i < pl_operand_count(e) && !has; i++)
        has = has_fold(e->args[i]);
    return has;
}

static void check_fold(struct finder *f, const struct pl_expr *e, struct needs needs)
{
    const int lists = f->formula->outline.lists;
    const char *others = *e->token.at == 't' ? "sum" : *e->token.at == 'l' ? "max" : "min";
    if (lists & PL_J)
        REJECT(f, e, "a kernel with j cannot use '%.*s'; add up the members with '+='", TEXT(e));
    if (!lists || (!needs.lists && e->args[0]->kind != EXPR_NUMBER))
        REJECT(f, e,
               "'%.*s' folds the members of a list, as in %.*s(v[k]), or the components of a "
               "site; for the elements of a vector, write %s(x)",
               TEXT(e), TEXT(e), others);
}

static struct needs find_needs(struct finder *f, struct pl_expr *e)
{
    struct needs needs = {0};
    for (int i = 0; i < pl_operand_count(e); i++) {
        struct needs own = find_needs(f, e->args[i]);
        needs.round = own.round > needs.round ? own.round : needs.round;
        needs.lists |= own.lists;
        needs.vectors |= own.vectors;
    }
    if (e->kind == EXPR_FOLD) {
        check_fold(f, e, needs);
        e->carry = add_carry(f, e, needs.round + 1);
        return (struct needs){.round = needs.round + 1};
    }
    if (e->param >= 0) {
        bool is_added_to = e == f->statement->target && pl_accumulates(f->statement);
        return (struct needs){f->rounds[e->param], f->formula->params[e->param].list,
                              is_added_to ? 0 : (uint32_t)1 << e->param};
    }
    if (e->let) {
        needs = f->lets[e->let->number].needs;
        needs.vectors = f->lets[e->let->number].loop == f->loop ? needs.vectors : 0;
    }
    return needs;
}

/* Statement `s` is in a loop, and builds up the vector with the bit `own`, if that is not 0. */
static void check_loop(struct finder *f, const struct pl_statement *s, uint32_t read, uint32_t own)
{
    const bool only_adds = pl_accumulates(s) && !(read & own);
    const uint32_t clash = (read & (f->added_to | f->replaced)) |
                           (own & (f->read | f->replaced | (only_adds ? 0 : f->added_to)));
    if (clash)
        REJECT(f, s->target,
               "a kernel that folds cannot use '%s' while a loop builds it up; use one statement "
               "for it, or total(...)",
               f->formula->params[__builtin_ctz(clash)].name);
    f->read |= read & ~own;
    *(only_adds ? &f->added_to : &f->replaced) |= own;
}

static void find_in_assignment(struct finder *f, struct pl_statement *s, struct needs needs)
{
    const int param = s->target->param;
    const struct pl_param *p = &f->formula->params[param];
    const bool carries = s->lists && !p->list;
    if (carries && !p->is_vector)
        REJECT(f, s->target,
               "in a kernel that folds, '%s' cannot gather from a loop; reduce a fold, as in "
               "sum(total(v[k]))",
               p->name);
    if (s->lists)
        check_loop(f, s, needs.vectors, (uint32_t)carries << param);
    int round = needs.round > f->rounds[param] ? needs.round : f->rounds[param];
    if (carries)
        s->carry = 1 + add_carry(f, s->target, ++round);
    f->rounds[param] = round;
    if (!p->list)
        f->formula->outline.around = PL_BEFORE_K | PL_AFTER_K;
}

void pl_find_carries(struct pl_reporter *reporter, struct pl_formula *formula)
{
    struct finder f = {.reporter = reporter, .formula = formula};
    f.lets = pl_allocate(reporter, formula->file, (size_t)formula->let_count * sizeof *f.lets);
    for (struct pl_statement *s = formula->body; s; s = s->next) {
        if (has_fold(s->value)) {
            f.loop++;
            f.has_begun = false;
            f.read = f.added_to = f.replaced = 0;
        }
        f.statement = s;
        f.has_begun |= s->lists != 0;
        s->section = s->lists ? BEFORE_J : AFTER_K;
        struct needs needs = find_needs(&f, s->value);
        if (s->kind == STATEMENT_SKIP && (s->lists || s->reads_outputs))
            REJECT(&f, s->value, "in a kernel with lists, 'skip' reads no list and no output");
        if (s->kind == STATEMENT_LET) {
            if (s->lists)
                check_loop(&f, s, needs.vectors, 0);
            needs.vectors = f.has_begun ? needs.vectors : 0;
            f.lets[s->number] = (struct let){needs, f.loop};
        } else if (s->kind == STATEMENT_ASSIGN && s->target->param >= 0) {
            find_in_assignment(&f, s, needs);
        }
    }
}
