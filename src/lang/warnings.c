/* What a valid kernel does that its author probably did not mean. */
#include "lang/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(PL_MAX_PARAMS <= 32, "a bit for each parameter");

struct let {
    uint32_t sources; /* the outputs that it has read in its loop, a bit for each */
    bool is_used;
};

struct inspector {
    const struct pl_formula *formula;
    void (*report)(const char *text);
    struct let *lets;
    uint32_t used;
    int left; /* warnings that may still be given, as each goes through the text for its line */
    /* The last assignment to each output, or entry of an array, if nothing has read it. */
    const struct pl_statement *unread[PL_MAX_SLOTS];
    int first_slot[PL_MAX_PARAMS];
};

#define TEXT(e) (e)->token.size, (e)->token.at

__attribute__((format(printf, 3, 4))) static void warn(struct inspector *in, const char *at,
                                                       const char *format, ...)
{
    if (in->left-- <= 0)
        return;
    char cause[400] = "warning: ", text[sizeof(struct pl_diagnostic)];
    const size_t start = sizeof "warning: " - 1;
    va_list args;
    va_start(args, format);
    vsnprintf(cause + start, sizeof cause - start, format, args);
    va_end(args);
    pl_describe(in->formula->source, at, cause, text, sizeof text);
    in->report(text);
}

static uint32_t bit(int param)
{
    return (uint32_t)1 << param;
}

/* ---- Values that nothing reads ---- */

static const struct pl_statement **unread(struct inspector *in, const struct pl_expr *name)
{
    const int entry =
        in->formula->params[name->param].extent ? (int)name->args[0]->token.number : 0;
    return &in->unread[in->first_slot[name->param] + entry];
}

static void use(struct inspector *in, const struct pl_expr *e)
{
    for (int i = 0; i < pl_operand_count(e); i++)
        use(in, e->args[i]);
    if (e->let)
        in->lets[e->let->number].is_used = true;
    if (e->param >= 0) {
        in->used |= bit(e->param);
        *unread(in, e) = NULL;
    }
}

static bool is_same_component(const struct pl_expr *a, const struct pl_expr *b)
{
    return a->args[0] && a->args[0]->token.number == b->args[0]->token.number;
}

static void find_overwritten(struct inspector *in)
{
    for (const struct pl_statement *s = in->formula->body; s; s = s->next) {
        use(in, s->value);
        if (s->kind != STATEMENT_ASSIGN)
            continue;
        const struct pl_statement **before = unread(in, s->target);
        const bool is_component =
            in->formula->params[s->target->param].components && s->target->args[0];
        if (*before && (!is_component || is_same_component((*before)->target, s->target)))
            warn(in, (*before)->target->token.at,
                 "this value of '%.*s' is overwritten before anything reads it", TEXT(s->target));
        *before = s;
        in->used |= bit(s->target->param);
    }
}

static void find_unused(struct inspector *in)
{
    const struct pl_formula *f = in->formula;
    for (int i = 0; i < f->param_count; i++)
        if (f->params[i].via && in->used & bit(i))
            in->used |= bit(f->params[i].via - 1);
    for (int i = 0; i < f->param_count; i++)
        if (!(in->used & bit(i)))
            warn(in, f->places[i], "the parameter '%s' is unused", f->params[i].name);
    for (const struct pl_statement *s = f->body; s; s = s->next)
        if (s->kind == STATEMENT_LET && !in->lets[s->number].is_used)
            warn(in, s->target->token.at, "'%.*s' is unused", TEXT(s->target));
}

/* ---- Loops ---- */

/* `index` is PL_K or PL_J. In a kernel that folds, each statement is a loop of its own. */
static bool is_in_loop(const struct pl_statement *s, int index)
{
    return index == PL_J ? s->section == IN_J : s->section != BEFORE_K && s->section != AFTER_K;
}

/* The outputs that a value reads in the loop, directly or through a `let`. */
static uint32_t sources(const struct inspector *in, const struct pl_expr *e, int index)
{
    uint32_t all = e->param >= 0                         ? bit(e->param)
                   : e->let && is_in_loop(e->let, index) ? in->lets[e->let->number].sources
                                                         : 0;
    for (int i = 0; i < pl_operand_count(e) && e->kind != EXPR_FOLD; i++)
        all |= sources(in, e->args[i], index);
    return all;
}

/* The name in a value by which it reads a parameter. */
static const struct pl_expr *reader(const struct inspector *in, const struct pl_expr *e, int index,
                                    int param)
{
    for (int i = 0; i < pl_operand_count(e); i++)
        if (sources(in, e->args[i], index) & bit(param))
            return reader(in, e->args[i], index, param);
    return e;
}

/* Whether all turns of the loop assign to the same vector or scalar. */
static bool is_shared(const struct inspector *in, const struct pl_statement *s, int index)
{
    return s->kind == STATEMENT_ASSIGN && is_in_loop(s, index) &&
           !(in->formula->params[s->target->param].list & index);
}

/* The outputs whose next value the loop makes from their last. */
static uint32_t find_built_up(struct inspector *in, int index, uint32_t *read)
{
    uint32_t fresh = 0, built_up = 0; /* fresh: each turn sets it before it reads it */
    for (const struct pl_statement *s = in->formula->body; s; s = s->next) {
        const uint32_t own = is_in_loop(s, index) ? sources(in, s->value, index) : 0;
        if (s->kind == STATEMENT_LET)
            in->lets[s->number].sources = own;
        if (is_shared(in, s, index)) {
            fresh |= bit(s->target->param) & ~own & ~*read;
            built_up |= bit(s->target->param) & own & ~fresh;
        }
        *read |= own;
    }
    return built_up;
}

/* The outputs that the loop assigns to as in `s += e` or `s = max(s, e)`. The steps of another
 * recurrence, such as `p = u[k] + b[k] * p`, are meant to be read. */
static uint32_t find_gathered(const struct inspector *in, int index)
{
    uint32_t gathered = 0;
    for (const struct pl_statement *s = in->formula->body; s; s = s->next)
        for (int i = 0; is_shared(in, s, index) && i < pl_operand_count(s->value); i++)
            if (s->value->args[i]->param == s->target->param)
                gathered |= bit(s->target->param);
    return gathered;
}

static void inspect_loop(struct inspector *in, int index)
{
    const char letter = index == PL_J ? 'j' : 'k';
    const bool folds = in->formula->outline.rounds;
    uint32_t read = 0, built_up = find_built_up(in, index, &read), told = 0;
    const uint32_t gathered = folds ? 0 : built_up & find_gathered(in, index);
    for (const struct pl_statement *s = in->formula->body; s; s = s->next) {
        if (s->kind != STATEMENT_ASSIGN || !is_in_loop(s, index))
            continue;
        const uint32_t own = bit(s->target->param), from = sources(in, s->value, index);
        const uint32_t partial = from & gathered & ~own & ~told;
        if (partial) {
            const int param = __builtin_ctz(partial);
            warn(
                in, reader(in, s->value, index, param)->token.at,
                "'%s' is read while the loop over %c still builds it up, so this is a partial sum%s",
                in->formula->params[param].name, letter,
                in->formula->outline.lists & PL_J ? "" : "; total(...) gives the whole");
            told |= bit(param);
        }
        if (!is_shared(in, s, index))
            continue;
        if (s->lists & index && !((folds ? from : read) & own))
            warn(
                in, s->target->token.at,
                "'%.*s' is overwritten for each %c, so only the last value stays; '+=' adds them up",
                TEXT(s->target), letter);
        else if (!(s->lists & index) && built_up & from & own)
            warn(in, s->target->token.at,
                 "this stands inside the loop over %c, so it changes '%.*s' once for each %c",
                 letter, TEXT(s->target), letter);
    }
}

bool pl_warn(const struct pl_formula *formula, void (*report)(const char *text))
{
    struct inspector in = {formula, report, calloc((size_t)formula->let_count + 1, sizeof *in.lets),
                           .left = 50};
    if (!in.lets)
        return false;
    for (int i = 1; i < formula->param_count; i++)
        in.first_slot[i] = in.first_slot[i - 1] + (int)pl_entries(&formula->params[i - 1], 1, 1);
    find_overwritten(&in);
    find_unused(&in);
    inspect_loop(&in, PL_K);
    inspect_loop(&in, PL_J);
    free(in.lets);
    return true;
}
