/* Statements to IR, with the loops over lists unrolled for one pass. */
#include "ir/lower.h"
#include "lang/advice.h"

#include <stdlib.h>

static void skip(struct lowering *l, const struct pl_statement *s)
{
    struct pl_ir *ir = l->b.ir;
    int test = pl_lower_condition(l, s->value);
    if (pl_at(&l->b, test)->phase != PL_PROLOGUE)
        REJECT(l, s->value, PL_MALFORMED, "the condition of 'skip' may use scalars only");
    ir->skip = (int16_t)(ir->skip == PL_NONE ? test : pl_op2(&l->b, PL_OR, ir->skip, test));
}

/* The sum of what has been added to an indexed vector so far. */
static int addend(struct lowering *l, const struct pl_statement *s, int slot)
{
    int type = l->b.ir->facts.vectors[slot].type, before = l->b.ir->stores[slot];
    if (!pl_is_float(type) || pl_is_half(type))
        REJECT(l, s->target, PL_MISTYPED, "cannot add through an index to '%.*s', which is %s",
               TEXT(s->target), pl_is_float(type) ? pl_type_name(type) : "an integer vector");
    int term = pl_lower_number(l, s->value->args[1]);
    term = pl_token_is(s->value->token, "-") ? pl_op1(&l->b, PL_NEG, term) : term;
    return before == PL_NONE ? term : pl_add(&l->b, PL_ADD, before, term);
}

static void assign(struct lowering *l, const struct pl_statement *s)
{
    struct pl_builder *b = &l->b;
    const struct pl_expr *target = s->target;
    if (target->let)
        REJECT(l, target, PL_MALFORMED, "'%.*s' is named by 'let', and cannot be assigned again",
               TEXT(target));
    if (target->param < 0)
        REJECT(l, target, PL_MALFORMED, "unknown name '%.*s'%s", TEXT(target),
               pl_target_advice(b->formula, target).s);
    const struct pl_param *p = &b->formula->params[target->param];
    if (!p->writes)
        REJECT(l, target, PL_MALFORMED, "cannot write to '%s', which is an %s", p->name,
               p->is_index ? "index vector" : "input; declare it 'inout'");

    int slot = pl_find_slot(l, target), type = b->signature->types[target->param];
    int value = p->adds ? addend(l, s, slot) : pl_lower_value(l, s->value);
    if (pl_at(b, value)->kind == PL_CONDITION && !p->is_vector) {
        const int one = pl_constant(b, 1);
        value = pl_choose(b, value, one, pl_constant(b, 0));
    }
    int kind = pl_at(b, value)->kind;
    if (kind == PL_CONDITION || (kind == PL_INDEX && type != 0))
        pl_lower_number(l, s->value); /* reports why it is none */
    char hint[100];
    if (kind == PL_COMPLEX && (p->real_only || (type != 0 && !pl_is_complex(type)))) {
        b->reporter.error->needs_complex = p->real_only || p->is_integer ? 0 : 1 + target->param;
        REJECT(l, target, PL_MISTYPED, "cannot store a complex value in '%s', which is real%s",
               p->name, pl_complex_argument(l, hint));
    }
    b->at = target->token.at;
    if (pl_is_complex(type))
        value = pl_as_complex(b, value);

    if (p->is_vector) {
        b->ir->stores[slot] = (int16_t)pl_in_pass(b, value, l->precision);
    } else if (pl_at(b, value)->phase == PL_PASS) {
        REJECT(l, target, PL_MALFORMED,
               "'%s' is a scalar, but this value differs for each element; reduce it", p->name);
    } else {
        b->ir->results[slot] = (int16_t)value;
    }
}

void pl_lower_statement(struct lowering *l, const struct pl_statement *s)
{
    if (s->kind == STATEMENT_LET)
        *pl_let_value(l, s) = (int16_t)pl_lower_value(l, s->value);
    else
        (s->kind == STATEMENT_SKIP ? skip : assign)(l, s);
}

/* Of a section that belongs to another pass, this one still needs what is made from inputs. */
static void lower_section(struct lowering *l, enum pl_section section, int bit)
{
    bool omitted = l->b.signature->omit & bit;
    for (const struct pl_statement *s = l->b.formula->body; s; s = s->next)
        if (s->section == section &&
            !(omitted && (s->kind == STATEMENT_ASSIGN || s->reads_outputs)))
            pl_lower_statement(l, s);
}

static void lower_loops(struct lowering *l)
{
    lower_section(l, BEFORE_K, PL_BEFORE_K);
    for (l->k = 0; l->k < l->b.signature->width; l->k++) {
        lower_section(l, BEFORE_J, PL_BEFORE_J);
        for (l->j = 0; l->j < l->b.signature->rows; l->j++)
            lower_section(l, IN_J, 0);
        lower_section(l, AFTER_J, PL_AFTER_J);
    }
    lower_section(l, AFTER_K, PL_AFTER_K);
}

static void declare_slots(struct lowering *l, int param)
{
    const struct pl_signature *signature = l->b.signature;
    const struct pl_param *p = &l->b.formula->params[param];
    struct pl_facts *facts = &l->b.ir->facts;
    int *count = p->is_vector ? &facts->vector_count : &facts->scalar_count;
    int row = p->list & PL_K ? signature->width : p->extent ? p->extent : 1;
    l->first_slot[param] = *count;
    for (int i = 0; i < pl_entries(p, signature->width, signature->rows); i++)
        (p->is_vector ? facts->vectors : facts->scalars)[(*count)++] =
            (struct pl_slot){.param = (uint8_t)param,
                             .entry = (uint8_t)(i % row),
                             .row = (uint8_t)(i / row),
                             .type = signature->types[param],
                             .reads = p->reads && !p->is_vector,
                             .adds = p->adds};
    if (p->is_vector && !p->is_index && pl_precision(signature->types[param]) == PLAIT_F64)
        l->precision = PLAIT_F64;
}

static void begin_kernel(struct lowering *l)
{
    struct pl_ir *ir = l->b.ir;
    ir->facts.wide = l->b.signature->wide;
    ir->facts.reproducible = l->b.signature->reproducible;
    ir->facts.has_rows = l->b.signature->has_rows;
    pl_clear_outputs(ir);
    l->precision = l->b.formula->outline.has_position ? PLAIT_F64 : PLAIT_F32;
    for (int i = 0; i < l->b.formula->param_count; i++)
        declare_slots(l, i);
    l->b.precision = l->precision;
    for (int x = 0; x < ir->facts.vector_count; x++) {
        int via = l->b.formula->params[ir->facts.vectors[x].param].via;
        ir->facts.vectors[x].via = (uint8_t)(via ? 1 + l->first_slot[via - 1] : 0);
    }
}

/* Whether the pass has all statements. */
static bool is_whole(const struct lowering *l)
{
    const struct pl_signature *signature = l->b.signature;
    int lists = l->b.formula->outline.lists;
    return !signature->omit && !signature->round && (signature->width || !lists) &&
           (signature->rows || !(lists & PL_J));
}

/* An `inout` operand that the body leaves alone is only read. */
static void settle_output(struct lowering *l, struct pl_slot *slot, int16_t *value)
{
    const struct pl_param *p = &l->b.formula->params[slot->param];
    l->b.at = l->b.formula->places[slot->param];
    if (*value == PL_NONE && !p->reads && is_whole(l))
        PL_REJECT(&l->b, PL_MALFORMED, "the output '%s' is never set", p->name);
    slot->writes = *value != PL_NONE;
    slot->adds &= slot->writes;
    if (!slot->writes)
        return;
    const struct pl_node *from = pl_at(&l->b, *value);
    if (p->is_integer &&
        (from->op != PL_LOAD || l->b.ir->facts.vectors[from->index].type != slot->type))
        *value = (int16_t)pl_clamp_to_integer(&l->b, *value, slot->type);
    if (p->is_vector)
        *value = (int16_t)pl_in_pass(&l->b, *value, pl_precision(slot->type));
    slot->kind = pl_at(&l->b, *value)->kind;
}

static bool lower_kernel(struct lowering *l)
{
    if (setjmp(l->b.reporter.escape))
        return false;
    begin_kernel(l);
    struct pl_ir *ir = l->b.ir;
    const int own_vectors = ir->facts.vector_count, own_scalars = ir->facts.scalar_count;
    pl_declare_axes(l);
    pl_declare_sites(l); /* the carries follow */
    void (*const lower_body)(struct lowering *) =
        l->b.formula->outline.rounds ? pl_lower_with_folds : lower_loops;
    if (ir->facts.components)
        pl_lower_sites(l, lower_body);
    else
        lower_body(l);
    pl_store_sites(l, is_whole(l));
    for (int v = 0; v < own_vectors; v++)
        if (!ir->facts.vectors[v].components)
            settle_output(l, &ir->facts.vectors[v], &ir->stores[v]);
    for (int s = 0; s < own_scalars; s++)
        settle_output(l, &ir->facts.scalars[s], &ir->results[s]);
    return true;
}

static struct pl_ir *finish_kernel(const struct pl_formula *formula,
                                   const struct pl_signature *signature, const struct pl_ir *draft)
{
    struct pl_ir *ir = malloc(sizeof *ir + (size_t)draft->node_count * sizeof *ir->nodes);
    if (!ir)
        return NULL;
    pl_sort_ir(draft, ir);
    pl_find_facts(ir);
    pl_fix_order(ir);
    pl_find_pattern(formula, signature, ir);
    /* Without a reduction, ranks have no exchange that could give an epilogue their n. */
    ir->facts.early_length |= !pl_reduces(&formula->outline) && pl_uses(ir, PL_LENGTH);
    return ir;
}

struct pl_ir *pl_lower(const struct pl_formula *formula, const struct pl_signature *signature,
                       struct pl_diagnostic *error)
{
    struct lowering *l = calloc(1, sizeof *l + (size_t)formula->let_count * sizeof *l->lets);
    struct pl_ir *draft = calloc(1, sizeof *draft + PL_MAX_NODES * sizeof *draft->nodes),
                 *ir = NULL;
    *error = (struct pl_diagnostic){PL_NO_MEMORY, "out of memory", 0};
    if (l && draft) {
        l->b.reporter.source = formula->source;
        l->b.reporter.error = error;
        l->b.formula = formula;
        l->b.signature = signature;
        l->b.ir = draft;
        ir = lower_kernel(l) ? finish_kernel(formula, signature, draft) : NULL;
    }
    free(draft);
    free(l);
    return ir;
}
