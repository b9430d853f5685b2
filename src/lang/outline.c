/* What can be known of a kernel without types: which statements are in which loop, and how many
 * members of a list fit in one pass. */
#include "lang/tree.h"

enum { SECTIONS = AFTER_K + 1 };

struct survey {
    struct pl_reporter *reporter;
    struct pl_formula *formula;
    struct pl_statement *statement;
    bool folds, widens;
    bool read[PL_MAX_PARAMS];
    bool used[PL_MAX_PARAMS]; /* other than by being added to */
    int sums[SECTIONS], extremes[SECTIONS], expressions[SECTIONS];
};

#define REJECT(s, at, ...) pl_reject((s)->reporter, PL_MALFORMED, at, __VA_ARGS__)
#define TEXT(e) (e)->token.size, (e)->token.at

/* ---- What statements use ---- */

/* Notes what the statement takes from a value. */
static void read_value(struct survey *s, const struct pl_expr *e)
{
    struct pl_statement *statement = s->statement;
    int lists = statement->lists;
    for (int i = 0; i < pl_operand_count(e); i++)
        read_value(s, e->args[i]);
    if (e->kind == EXPR_FOLD) {
        statement->lists = lists;
        s->folds = !s->formula->outline.has_sites; /* ir/sites.c has those of sites */
    } else if (e->param >= 0) {
        statement->lists |= s->formula->params[e->param].list;
        statement->reads_outputs |= s->formula->params[e->param].writes;
        s->read[e->param] = true;
        s->used[e->param] |= e != statement->target;
    } else if (e->let) {
        statement->lists |= e->let->lists;
        statement->reads_outputs |= e->let->reads_outputs;
    }
}

static void read_statement(struct survey *s, struct pl_statement *statement)
{
    s->statement = statement;
    read_value(s, statement->value);
    if (statement->kind == STATEMENT_ASSIGN && statement->target->param >= 0) {
        statement->lists |= s->formula->params[statement->target->param].list;
        s->used[statement->target->param] |= !pl_accumulates(statement);
    }
}

/* ---- Loops ---- */

static void find_sections(struct pl_formula *f)
{
    const struct pl_statement *last_k = NULL, *last_j = NULL;
    for (const struct pl_statement *s = f->body; s; s = s->next) {
        last_k = s->lists ? s : last_k;
        last_j = s->lists & PL_J ? s : last_j;
    }
    enum pl_section section = last_k ? BEFORE_K : AFTER_K;
    for (struct pl_statement *s = f->body; s; s = s->next) {
        if (s->lists && section < IN_J)
            section = s->lists & PL_J ? IN_J : BEFORE_J;
        s->section = section;
        section = s == last_k ? AFTER_K : s == last_j ? AFTER_J : section;

        static const uint8_t bits[] = {PL_BEFORE_K, PL_BEFORE_J, 0, PL_AFTER_J, PL_AFTER_K};
        if (s->kind == STATEMENT_ASSIGN && f->outline.lists)
            f->outline.around |= bits[s->section];
    }
    if (!(f->outline.lists & PL_J))
        f->outline.around &= PL_BEFORE_K | PL_AFTER_K;
}

/* A later pass works out the `let`s of an earlier section again, from the same inputs. */
static void check_value(struct survey *s, const struct pl_expr *e)
{
    enum pl_section section = s->statement->section;
    for (int i = 0; i < pl_operand_count(e); i++)
        check_value(s, e->args[i]);
    if (e->param >= 0) {
        /* Only the first pass of an entry is sure to see it unchanged, and `let`s are in all. */
        struct pl_param *p = &s->formula->params[e->param];
        int loops = s->formula->outline.lists & ~p->list;
        bool is_early =
            section <= (p->list ? BEFORE_J : BEFORE_K) && s->statement->kind == STATEMENT_ASSIGN;
        p->reread |= loops && !is_early;
    }
    const struct pl_statement *let = e->let;
    if (!let || let->section == section)
        return;
    if (let->section >= IN_J || (let->section == BEFORE_J && section == AFTER_K))
        REJECT(s, e->token.at, "'%.*s' is named inside a loop that has ended", TEXT(e));
    if (let->reads_outputs)
        REJECT(s, e->token.at, "'%.*s' reads an output before a loop, so it ends at the loop",
               TEXT(e));
}

static void check_statement(struct survey *s, struct pl_statement *statement)
{
    struct pl_formula *f = s->formula;
    enum pl_section section = statement->section;
    s->statement = statement;
    check_value(s, statement->value);
    if (statement->kind == STATEMENT_SKIP && f->outline.lists &&
        (section != BEFORE_K || statement->reads_outputs))
        REJECT(s, statement->value->token.at,
               "in a kernel with lists, 'skip' stands before the loop and reads inputs only");
    if (statement->kind != STATEMENT_ASSIGN || statement->target->param < 0 || section == AFTER_K)
        return;
    struct pl_param *p = &f->params[statement->target->param];
    bool outlasts_pass = !p->list || (p->list == PL_K && f->outline.lists & PL_J &&
                                      section <= (p->reads ? IN_J : BEFORE_J));
    p->gathers |= outlasts_pass && s->read[statement->target->param] && !p->is_vector;
    if (f->outline.lists & PL_J && section != BEFORE_K && p->writes && !(p->list & PL_K))
        REJECT(s, statement->target->token.at,
               "in a kernel with j, the loops assign only to lists with k, and '%s' is none",
               p->name);
}

/* ---- The parameters as a whole ---- */

static void check_parameters(struct survey *s)
{
    struct pl_formula *f = s->formula;
    int slots = 0, outputs = 0, lengths = 0; /* the list indices whose count a call shows */
    for (int i = 0; i < f->param_count; i++) {
        const struct pl_param *p = &f->params[i];
        f->outline.lists |= p->list;
        f->outline.has_sites |= p->components > 0;
        if (f->outline.lists && f->outline.has_sites)
            REJECT(s, f->places[i], "a kernel cannot declare both lists and sites");
        lengths |= !p->is_vector ? 0 : p->list & PL_J ? PL_J : p->list;
        outputs += p->writes;
        slots += (int)pl_entries(p, 1, 1);
        if (slots > PL_MAX_SLOTS)
            REJECT(s, f->places[i], "more than %d operands", PL_MAX_SLOTS);
    }
    if (outputs == 0)
        REJECT(
            s, f->place,
            "the kernel '%s' has no output and no result; declare one with 'out', 'inout' or '-> (r)'",
            f->name);
    for (int i = 0; i < f->param_count && f->outline.lists; i++) {
        const struct pl_param *p = &f->params[i];
        if (p->list && (p->list | PL_K) & ~lengths)
            REJECT(s, f->places[i], "the list '%s' needs a list of vectors [%s] beside it", p->name,
                   lengths & PL_K ? "j" : "k");
        if (!p->list && p->reads && p->writes && !p->is_vector)
            REJECT(s, f->places[i], "in a kernel with lists, '%s' must be a list too", p->name);
    }
}

/* ---- The size of a pass ---- */

/* What a fold takes is in a loop, wherever the fold stands. */
static void weigh(struct survey *s, const struct pl_expr *e, enum pl_section section)
{
    struct pl_weight own = {0};
    section = e->kind == EXPR_FOLD ? BEFORE_J : section;
    pl_weigh(e, &own);
    s->expressions[section] += own.expressions;
    s->widens |= own.widens;
    s->sums[section] += own.sums;
    s->extremes[section] += own.extremes;
    s->formula->outline.has_position |= own.positions > 0;
    for (int i = 0; i < pl_operand_count(e); i++)
        weigh(s, e->args[i], section);
}

static int64_t in_pass(const int *counts, int64_t width, int64_t rows)
{
    return counts[BEFORE_K] + counts[AFTER_K] +
           width * (counts[BEFORE_J] + counts[AFTER_J] + rows * counts[IN_J]);
}

/* A block's vectors and scalars have their limits apart, and a matrix of scalars comes through one
 * pointer. With half as many slots again, the arguments still fit the 4 KiB of a GPU's launch. */
static bool has_slots(const struct pl_formula *f, int width, int rows, enum pl_pass_size size)
{
    int slots = f->outline.carries + pl_count_slots(f, width, rows), scalars = 0, shared = 0;
    for (const struct pl_param *p = f->params; p < f->params + f->param_count; p++) {
        const int entries = (int)pl_entries(p, width, rows);
        scalars += p->is_vector ? 0 : entries;
        shared += size == PL_BLOCK && !p->is_vector && p->list == (PL_J | PL_K) ? entries - 1 : 0;
    }
    return slots - shared <= PL_MAX_SLOTS && scalars <= PL_MAX_SLOTS &&
           slots <= PL_MAX_SLOTS * 3 / 2;
}

/* An expression may become several operations. A reduction as written may become two, unless it is
 * a plain sum of real values. */
static bool fits(const struct survey *s, int width, int rows, enum pl_pass_size size)
{
    const int64_t sums = in_pass(s->sums, width, rows),
                  extremes = in_pass(s->extremes, width, rows);
    /* In a narrow pass the sums have to share 16 SIMD registers with the vectors. */
    int most = rows && size == PL_NARROW ? PL_MAX_REDUCTIONS / 4 : PL_MAX_REDUCTIONS / 2;
    if (size == PL_BLOCK && !s->widens && extremes == 0)
        most = PL_MAX_BLOCK_REDUCTIONS;
    return has_slots(s->formula, width, rows, size) && sums + extremes <= most &&
           8 * in_pass(s->expressions, width, rows) <= PL_MAX_NODES;
}

static void size_pass(const struct survey *s, enum pl_pass_size size)
{
    struct pl_outline *outline = &s->formula->outline;
    /* A list that is folded is read once if it fits one pass, and else in each round. */
    int most = size != PL_NARROW || s->folds ? PL_MAX_WIDTH : PL_NARROW_WIDTH, width = 1,
        rows = outline->lists & PL_J ? 1 : 0;
    const enum pl_pass_size limits = size == PL_BLOCK && !rows ? PL_WIDE : size;
    for (int step = 1; step < most; step++) {
        rows += rows && fits(s, width, rows + 1, limits);
        width += fits(s, width + 1, rows, limits);
    }
    outline->width[size] = (uint8_t)width;
    outline->rows[size] = (uint8_t)rows;
}

/* With `everywhere`, any pass may need those outside the loop. */
static void count_reductions(const int *counts, bool everywhere, uint16_t *out)
{
    int64_t looped = in_pass(counts, 1, 1) - (everywhere ? 0 : counts[AFTER_K]);
    /* Those that repeat each other become one, so no more than the limit need room. */
    out[0] = (uint16_t)(counts[AFTER_K] < PL_MAX_REDUCTIONS ? counts[AFTER_K] : PL_MAX_REDUCTIONS);
    out[1] = (uint16_t)(looped < PL_MAX_REDUCTIONS ? looped : PL_MAX_REDUCTIONS);
}

void pl_outline(struct pl_reporter *reporter, struct pl_formula *f)
{
    struct survey s = {.reporter = reporter, .formula = f};
    check_parameters(&s);
    pl_find_axes(reporter, f);
    for (struct pl_statement *statement = f->body; statement; statement = statement->next)
        read_statement(&s, statement);
    if (s.folds)
        pl_find_carries(reporter, f);
    else
        find_sections(f);
    for (struct pl_statement *statement = f->body; statement; statement = statement->next) {
        if (!s.folds)
            check_statement(&s, statement);
        weigh(&s, statement->value, statement->section);
    }
    bool has_list_results = false;
    for (int i = 0; i < f->param_count; i++) {
        struct pl_param *p = &f->params[i];
        p->adds = p->via && p->reads && p->writes && !s.used[i];
        has_list_results |= p->list && p->writes && !p->is_vector;
    }
    count_reductions(s.sums, s.folds && has_list_results, f->outline.sums);
    count_reductions(s.extremes, s.folds && has_list_results, f->outline.extremes);
    for (enum pl_pass_size size = 0; f->outline.lists && size < PL_PASS_SIZES; size++)
        size_pass(&s, size);
}
