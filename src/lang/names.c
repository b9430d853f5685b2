/* Ties names to what they stand for. A body's own names hide the file's, and those hide the
 * language's, which ir/builtins.c looks up. Functions have names apart from values.
 *
 * A function is not copied into its callers. Each is weighed once, so that one which would be too
 * large when it is written out is refused at no more cost than reading it. */
#include "lang/tree.h"

#include <string.h>

struct entry {
    const void *scope; /* a kernel, a definition, or one of the two below */
    const char *name;
    int size;
    void *meaning; /* a `let`, or a definition */
};

static const char functions = 0, constants = 1;

struct namer {
    struct pl_reporter *reporter;
    struct entry *table;
    size_t table_size;
};

/* A kernel or a definition, while it is gone through. */
struct body {
    const struct pl_formula *formula;
    struct pl_definition *definition;
    int lets, operations, height; /* of a kernel, only the operations of its functions count */
};

#define REJECT(n, at, ...) pl_reject((n)->reporter, PL_MALFORMED, at, __VA_ARGS__)
#define TEXT(e) (e)->token.size, (e)->token.at

/* The name's entry, or the free one where it belongs. */
static struct entry *find(const struct namer *n, const void *scope, struct pl_token name)
{
    uint64_t hash =
        pl_hash(pl_hash(PL_HASH_START, &scope, sizeof scope), name.at, (size_t)name.size);
    for (size_t place = (hash ^ hash >> 32) % n->table_size;; place = (place + 1) % n->table_size) {
        struct entry *entry = &n->table[place];
        if (!entry->scope || (entry->scope == scope && entry->size == name.size &&
                              memcmp(entry->name, name.at, (size_t)name.size) == 0))
            return entry;
    }
}

static void declare(const struct namer *n, const void *scope, struct pl_token name, void *meaning)
{
    struct entry *entry = find(n, scope, name);
    if (entry->scope)
        REJECT(n, name.at, "'%.*s' is declared twice", name.size, name.at);
    *entry = (struct entry){scope, name.at, name.size, meaning};
}

static const void *scope_of(const struct body *body)
{
    return body->formula ? (const void *)body->formula : body->definition;
}

static bool is_call(const struct pl_expr *e, const char *const *names)
{
    while (*names && !pl_token_is(e->token, *names))
        names++;
    return e->kind == EXPR_CALL && *names;
}

#define IS_CALL(e, ...) is_call(e, (const char *const[]){__VA_ARGS__, NULL})

void pl_weigh(const struct pl_expr *e, struct pl_weight *weight)
{
    weight->expressions++;
    weight->sums += IS_CALL(e, "sum", "norm", "any", "all", "count");
    weight->extremes += IS_CALL(e, "argmax", "argmin", "atmax", "atmin") ||
                        (IS_CALL(e, "max", "min") && e->count == 1);
    weight->positions +=
        (e->kind == EXPR_CALL || (e->kind == EXPR_NAME && e->param < 0 && !e->let)) &&
        pl_token_is(e->token, "position");
    weight->widens |=
        IS_CALL(e, "norm", "complex") || (e->kind == EXPR_DEFINED && e->definition->weight.widens);
    /* A constant is worked out once, however often it is used. */
    if (e->kind == EXPR_DEFINED && e->definition->is_function) {
        weight->expressions += e->definition->weight.expressions;
        weight->sums += e->definition->weight.sums;
        weight->extremes += e->definition->weight.extremes;
        weight->positions += e->definition->weight.positions;
    }
}

static void add_operations(const struct namer *n, struct body *body, const struct pl_expr *e,
                           int count)
{
    body->operations += count;
    if (body->operations > PL_MAX_NODES)
        REJECT(n, e->token.at, "more than %d operations, once the functions are written out",
               PL_MAX_NODES);
}

static void check_depth(const struct namer *n, const struct pl_expr *e, int depth)
{
    if (depth > PL_MAX_DEPTH)
        REJECT(n, e->token.at,
               "an expression is more than %d deep, once functions and constants are written out",
               PL_MAX_DEPTH);
}

static void tie_definition(const struct namer *n, struct pl_definition *d, int depth);

static void use(const struct namer *n, struct body *body, struct pl_expr *e,
                struct pl_definition *d, int depth)
{
    if (d->state == BEING_TIED)
        REJECT(n, e->token.at, "'%.*s' is defined by itself, and recursion is not possible",
               TEXT(e));
    if (d->is_function && e->count != d->param_count)
        REJECT(n, e->token.at, "'%.*s' takes %d argument%s", TEXT(e), d->param_count,
               d->param_count == 1 ? "" : "s");
    if (!d->is_function && e->count > 0)
        REJECT(n, e->token.at, "'%.*s' is not an array or a list", TEXT(e));
    tie_definition(n, d, depth);
    e->kind = EXPR_DEFINED;
    e->definition = d;
    check_depth(n, e, depth + d->height);
    add_operations(n, body, e, d->is_function ? d->operations : 0);
}

/* Whether it is a parameter or a `let` of the body. */
static bool tie_own(const struct namer *n, const struct body *body, struct pl_expr *name)
{
    for (int i = 0; body->formula && i < body->formula->param_count; i++)
        if (pl_token_is(name->token, body->formula->params[i].name))
            name->param = i;
    name->let = find(n, scope_of(body), name->token)->meaning;
    return name->param >= 0 || name->let;
}

/* The calls that are more than a function of their arguments' values. */
static void tie_special(const struct namer *n, const struct body *body, struct pl_expr *e)
{
    if (IS_CALL(e, "where")) {
        if (e->count != 3)
            REJECT(n, e->token.at, "'where' takes 3 arguments: where(c, a, b) is c ? a : b");
        e->kind = EXPR_CHOICE;
    } else if (IS_CALL(e, "total", "largest", "smallest")) {
        if (e->count != 1)
            REJECT(n, e->token.at, "'%.*s' takes 1 argument, as in %.*s(v[k])", TEXT(e), TEXT(e));
        if (!body->formula)
            REJECT(n, e->token.at,
                   "'%.*s' stands in a kernel, as a function gets one member of a list at a time: "
                   "write %.*s(f(v[k]))",
                   TEXT(e), TEXT(e));
        e->kind = EXPR_FOLD;
    }
}

/* Adds an expression of a definition to what that comes to. */
static void note(const struct namer *n, struct body *body, const struct pl_expr *e)
{
    struct pl_definition *d = body->definition;
    const struct pl_weight before = d->weight;
    pl_weigh(e, &d->weight);
    add_operations(n, body, e, e->kind == EXPR_CALL && e->count > 2 ? e->count - 1 : e->count > 0);
    bool varies = d->weight.sums > before.sums || d->weight.extremes > before.extremes ||
                  (e->kind == EXPR_DEFINED && e->definition->varies) ||
                  d->weight.positions > before.positions || pl_is_along_axes(e) ||
                  (e->kind == EXPR_NAME && !e->let && pl_token_is(e->token, "n"));
    if (varies && !d->is_function)
        REJECT(n, e->token.at, "a constant cannot use '%.*s', which depends on the call", TEXT(e));
    d->varies |= varies;
}

/* `depth` counts the expressions around it, through all calls. Returns its height. */
static int tie(const struct namer *n, struct body *body, struct pl_expr *e, int depth)
{
    int height = 0;
    check_depth(n, e, ++depth);
    for (int i = 0; i < pl_operand_count(e); i++) {
        int own = tie(n, body, e->args[i], depth);
        height = own > height ? own : height;
    }
    const void *scope = e->kind == EXPR_CALL                           ? &functions
                        : e->kind == EXPR_NAME && !tie_own(n, body, e) ? &constants
                                                                       : NULL;
    struct pl_definition *d = scope ? find(n, scope, e->token)->meaning : NULL;
    if (d) {
        use(n, body, e, d, depth);
        height = d->height > height ? d->height : height;
    }
    tie_special(n, body, e);
    if (body->definition)
        note(n, body, e);
    return height + 1;
}

static void tie_statements(const struct namer *n, struct body *body, struct pl_statement *s,
                           int depth)
{
    for (; s; s = s->next) {
        int height = s->value ? tie(n, body, s->value, depth) : 0;
        body->height = height > body->height ? height : body->height;
        if (s->kind == STATEMENT_SKIP)
            continue;
        struct pl_expr *target = s->target;
        const bool is_own = tie_own(n, body, target);
        if (s->kind == STATEMENT_ASSIGN && !is_own && find(n, &constants, target->token)->scope)
            REJECT(n, target->token.at, "'%.*s' is a constant, and cannot be assigned",
                   TEXT(target));
        if (s->kind == STATEMENT_ASSIGN)
            continue;
        if (is_own)
            REJECT(n, target->token.at, "'%.*s' is declared twice", TEXT(target));
        if (body->lets == PL_MAX_NODES)
            REJECT(n, target->token.at, "more than %d operations", PL_MAX_NODES);
        s->number = body->lets++;
        declare(n, scope_of(body), target->token, s);
    }
}

static void tie_definition(const struct namer *n, struct pl_definition *d, int depth)
{
    if (d->state == TIED)
        return;
    struct body body = {.definition = d};
    d->state = BEING_TIED;
    tie_statements(n, &body, d->body, depth);
    int height = tie(n, &body, d->value, depth);
    add_operations(n, &body, d->value, body.lets > 0 ? body.lets : 1);
    d->let_count = body.lets;
    d->operations = body.operations;
    d->height = height > body.height ? height : body.height;
    d->state = TIED;
}

void pl_tie_names(struct pl_reporter *reporter, struct pl_formula *first)
{
    struct pl_file *file = first->file;
    struct namer n = {reporter, .table_size = 2 * (size_t)file->name_count};
    n.table = pl_allocate(reporter, file, n.table_size * sizeof *n.table);
    for (struct pl_definition *d = file->definitions; d; d = d->next)
        declare(&n, d->is_function ? &functions : &constants, d->name, d);
    for (struct pl_definition *d = file->definitions; d; d = d->next)
        tie_definition(&n, d, 0);
    for (struct pl_formula *f = first; f; f = f->next) {
        struct body body = {.formula = f};
        tie_statements(&n, &body, f->body, 0);
        f->let_count = body.lets;
    }
}
