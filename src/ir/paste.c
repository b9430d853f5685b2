/* Statements are copied token by token, with lists unrolled. Vectors become v1, v2, ..., and other
 * names get the number of their call. */
#include "ir/paste.h"
#include "ir/validate.h"
#include "lang/tree.h"

#include <stdlib.h>
#include <string.h>

struct paster {
    struct pl_reporter reporter;
    struct pl_text definitions, body;
    const struct pl_pasted *call;
    int number, k, j; /* of the call, from 1; and of the members of its lists */
};

static struct pl_word own_name(const struct paster *p, const char *name, int size, int lists, int k,
                               int j)
{
    struct pl_word word = pl_word("%.*s_%d", size, name, p->number);
    word = lists & PL_J ? pl_word("%s_%d", word.s, j) : word;
    return lists & PL_K ? pl_word("%s_%d", word.s, k) : word;
}

static struct pl_word slot_name(const struct paster *p, const struct pl_slot *slot)
{
    const struct pl_param *param = &p->call->formula->params[slot->param];
    return own_name(p, param->name, (int)strlen(param->name), param->list, slot->entry, slot->row);
}

/* Whether vector x is an input that must be kept, as the call writes it before its last statement.
 */
static bool is_kept(const struct pl_pasted *call, int x)
{
    const struct pl_formula *formula = call->formula;
    bool is = false;
    for (int y = 0; y < call->facts->vector_count; y++)
        is |= y != x && call->vectors[y] == call->vectors[x] && call->facts->vectors[y].writes;
    return is && call->facts->vectors[x].reads && (formula->body->next || formula->outline.lists);
}

static struct pl_word param_name(const struct paster *p, int number)
{
    const struct pl_param *param = &p->call->formula->params[number];
    const struct pl_slot wanted = {.param = (uint8_t)number,
                                   .entry = (uint8_t)(param->list & PL_K ? p->k : 0),
                                   .row = (uint8_t)(param->list & PL_J ? p->j : 0)};
    for (int x = 0; x < p->call->facts->vector_count; x++) {
        const struct pl_slot *slot = &p->call->facts->vectors[x];
        if (slot->param == number && slot->entry == wanted.entry && slot->row == wanted.row &&
            !is_kept(p->call, x))
            return pl_word("v%d", 1 + p->call->vectors[x]);
    }
    return slot_name(p, &wanted);
}

/* ---- Statements ---- */

static void put_definitions(struct paster *p, const struct pl_expr *e)
{
    for (int i = 0; i < pl_operand_count(e); i++)
        put_definitions(p, e->args[i]);
    if (e->kind != EXPR_DEFINED)
        return;
    const struct pl_definition *d = e->definition;
    const size_t size = (size_t)(d->end - d->doc);
    if (p->definitions.failed ||
        (p->definitions.data && memmem(p->definitions.data, p->definitions.size, d->doc, size)))
        return;
    pl_put_bytes(&p->definitions, d->doc, size);
    pl_put_verbatim(&p->definitions, "\n");
    for (const struct pl_statement *s = d->body; s; s = s->next)
        if (s->value)
            put_definitions(p, s->value);
    put_definitions(p, d->value);
}

/* The name whose token is `at`, or NULL. */
static const struct pl_expr *find_name(const struct pl_expr *e, const char *at)
{
    const struct pl_expr *found = e->kind == EXPR_NAME && e->token.at == at ? e : NULL;
    for (int i = 0; i < pl_operand_count(e) && !found; i++)
        found = find_name(e->args[i], at);
    return found;
}

static const char *last_token(const struct pl_expr *e)
{
    const char *last = e->token.at;
    for (int i = 0; i < e->count; i++) {
        const char *own = last_token(e->args[i]);
        last = own > last ? own : last;
    }
    return last;
}

static void put_statement(struct paster *p, const struct pl_statement *s)
{
    const char *last = last_token(s->value), *end = s->target->token.at;
    put_definitions(p, s->value);
    pl_put(&p->body, "    %s", s->kind == STATEMENT_LET ? "let " : "");
    for (int depth = 0;;) {
        struct pl_token token = pl_lex(&p->reporter, end);
        if (token.kind == TOKEN_END ||
            (token.at > last && depth == 0 && (token.starts_line || !pl_token_is(token, "("))))
            break;
        const bool is_target = token.at == s->target->token.at;
        const struct pl_expr *name = is_target ? s->target : find_name(s->value, token.at);
        const struct pl_statement *let = is_target && s->kind == STATEMENT_LET ? s
                                         : name                                ? name->let
                                                                               : NULL;
        pl_put(&p->body, "%s", token.at > end ? " " : "");
        if (let)
            pl_put(&p->body, "%s", own_name(p, token.at, token.size, let->lists, p->k, p->j).s);
        else if (name && name->param >= 0)
            pl_put(&p->body, "%s", param_name(p, name->param).s);
        else
            pl_put(&p->body, "%.*s", token.size, token.at);
        if (!let && name && name->param >= 0 && p->call->formula->params[name->param].list)
            while (token.kind != TOKEN_END && !pl_token_is(token, "]"))
                token = pl_lex(&p->reporter, token.at + token.size);
        else if (token.kind == TOKEN_SYMBOL)
            depth += !!strchr("([", *token.at) - !!strchr(")]", *token.at);
        end = token.at + token.size;
    }
    pl_put(&p->body, "\n");
}

/* As lower.c goes through them. */
static void put_section(struct paster *p, enum pl_section section, int bit)
{
    const bool omitted = p->call->signature->omit & bit;
    for (const struct pl_statement *s = p->call->formula->body; s; s = s->next)
        if (s->section == section && s->kind != STATEMENT_SKIP &&
            !(omitted && (s->kind == STATEMENT_ASSIGN || s->reads_outputs)))
            put_statement(p, s);
}

static void put_call(struct paster *p)
{
    const struct pl_pasted *call = p->call;
    p->reporter.source = call->formula->source;
    pl_put(&p->body, "    # %s%s\n", call->formula->name,
           call->facts->can_skip ? ", without its skip" : "");
    for (int x = 0; x < call->facts->vector_count; x++)
        if (is_kept(call, x))
            pl_put(&p->body, "    let %s = v%d\n", slot_name(p, &call->facts->vectors[x]).s,
                   1 + call->vectors[x]);
    put_section(p, BEFORE_K, PL_BEFORE_K);
    for (p->k = 0; p->k < call->signature->width; p->k++) {
        put_section(p, BEFORE_J, PL_BEFORE_J);
        for (p->j = 0; p->j < call->signature->rows; p->j++)
            put_section(p, IN_J, 0);
        put_section(p, AFTER_J, PL_AFTER_J);
    }
    put_section(p, AFTER_K, PL_AFTER_K);
}

/* ---- Parameters ---- */

static void put_item(struct pl_text *text, const char *item)
{
    const char *line = text->failed ? NULL : strrchr(text->data, '\n');
    if (!text->failed && text->data[text->size - 1] != '(') {
        const size_t column = line ? strlen(line) : text->size;
        pl_put_verbatim(text, column + strlen(item) > 96 ? ",\n             " : ", ");
    }
    pl_put(text, "%s", item);
}

/* Those that are results, or the others. */
static int put_scalars(struct paster *p, struct pl_text *text, bool results)
{
    int count = 0;
    for (int s = 0; s < p->call->facts->scalar_count; s++) {
        const struct pl_slot *slot = &p->call->facts->scalars[s];
        const struct pl_param *param = &p->call->formula->params[slot->param];
        if (param->reads == results || (param->extent && slot->entry > 0))
            continue;
        if (results && count++ == 0)
            pl_put(text, " -> (");
        put_item(text, pl_word("%s%s%s%s",
                               results         ? ""
                               : param->writes ? "inout scalar "
                                               : "scalar ",
                               param->real_only && !results ? "real " : "", slot_name(p, slot).s,
                               param->extent ? pl_word("[%d]", param->extent).s : "")
                           .s);
    }
    return count;
}

/* False past the last. */
static bool put_vector(struct pl_text *text, const struct pl_pasted *calls, int count, int v)
{
    bool reads = false, writes = false, is_real = false;
    int type = 0;
    for (const struct pl_pasted *call = calls; call < calls + count; call++) {
        const bool is_written = writes;
        for (int x = 0; x < call->facts->vector_count; x++) {
            const struct pl_slot *slot = &call->facts->vectors[x];
            if (call->vectors[x] != v)
                continue;
            type = slot->type;
            reads |= slot->reads && !is_written;
            writes |= slot->writes;
            is_real |= call->formula->params[slot->param].real_only;
        }
    }
    if (type)
        put_item(text, pl_word("%s %s%sv%d",
                               !writes ? "in"
                               : reads ? "inout"
                                       : "out",
                               is_real ? "real " : "",
                               type != calls->facts->vectors[0].type ? "any " : "", 1 + v)
                           .s);
    return type;
}

static void put_kernel(struct paster *p, struct pl_text *text, const struct pl_pasted *calls,
                       int count)
{
    if (setjmp(p->reporter.escape)) {
        text->failed = true;
        return;
    }
    for (p->call = calls, p->number = 1; p->number <= count; p->call++, p->number++)
        put_call(p);
    text->failed |= p->definitions.failed || p->body.failed;
    pl_put_verbatim(text, p->definitions.data ? p->definitions.data : "");
    pl_put(text, "kernel fused(");
    for (p->call = calls, p->number = 1; p->number <= count; p->call++, p->number++)
        put_scalars(p, text, false);
    for (int v = 0; put_vector(text, calls, count, v);)
        v++;
    pl_put(text, ")");
    p->call--, p->number--;
    pl_put(text, "%s {\n", put_scalars(p, text, true) ? ")" : "");
    pl_put_verbatim(text, p->body.data ? p->body.data : "");
    pl_put_verbatim(text, "}\n");
}

char *pl_paste(const struct pl_pasted *calls, int count)
{
    struct pl_diagnostic error;
    struct paster p = {.reporter.error = &error};
    struct pl_text text = {0};
    put_kernel(&p, &text, calls, count);
    struct pl_formula *formula =
        text.failed ? NULL
                    : pl_parse_valid((struct pl_source){"", text.data, text.size}, true, &error);
    const bool is_valid = formula;
    pl_formula_free(formula);
    free(p.definitions.data);
    free(p.body.data);
    if (!is_valid)
        free(text.data);
    return is_valid ? text.data : NULL;
}
