/* The errors of a source that parsing cannot find, and that no choice of types avoids. */
#include "ir/validate.h"
#include "ir/lower.h"

#include <stdlib.h>

/* ---- Functions and constants, which no kernel may happen to use ---- */

static void check_names(struct pl_scope scope, const struct pl_expr *e)
{
    for (int i = 0; i < pl_operand_count(e); i++)
        check_names(scope, e->args[i]);
    if (e->kind == EXPR_CALL || (e->kind == EXPR_NAME && !e->let))
        pl_check_builtin(scope, e);
}

static void check_definition(struct pl_scope scope)
{
    for (const struct pl_statement *s = scope.within->body; s; s = s->next)
        if (s->value)
            check_names(scope, s->value);
    check_names(scope, scope.within->value);
}

static bool check_definitions(struct pl_reporter *reporter, const struct pl_formula *first)
{
    if (setjmp(reporter->escape))
        return false;
    for (const struct pl_definition *d = first->file->definitions; d; d = d->next)
        check_definition((struct pl_scope){reporter, first, d});
    return true;
}

/* ---- Kernels ---- */

/* The whole formula, and a pass that takes over the outputs of earlier ones. */
static struct pl_ir *lower_passes(const struct pl_formula *formula, struct pl_signature signature,
                                  struct pl_diagnostic *error)
{
    struct pl_ir *ir = pl_lower(formula, &signature, error);
    if (!formula->outline.rounds)
        signature.omit = formula->outline.around & (PL_BEFORE_K | PL_BEFORE_J);
    struct pl_ir *later = ir && signature.omit ? pl_lower(formula, &signature, error) : NULL;
    if (signature.omit && !later) {
        free(ir);
        ir = NULL;
    }
    free(later);
    return ir;
}

/* Starts with real types, and makes complex only what has to be. */
static struct pl_ir *lower_sample(const struct pl_formula *formula, struct pl_diagnostic *error)
{
    struct pl_signature signature = pl_uniform_signature(formula, PLAIT_F64);
    for (;;) {
        struct pl_ir *ir = lower_passes(formula, signature, error);
        if (ir || !error->needs_complex)
            return ir;
        const struct pl_param *culprit = &formula->params[error->needs_complex - 1];
        for (int i = 0; i < formula->param_count; i++) {
            const struct pl_param *p = &formula->params[i];
            if (p == culprit || (pl_shares_type(p) && pl_shares_type(culprit) && !p->real_only))
                signature.types[i] = PLAIT_C64;
        }
    }
}

static bool check_kernel(struct pl_formula *formula, struct pl_diagnostic *error)
{
    struct pl_ir *ir = lower_sample(formula, error);
    bool valid = ir != NULL;
    for (int s = 0; valid && s < ir->facts.scalar_count; s++)
        formula->params[ir->facts.scalars[s].param].is_position =
            ir->facts.scalars[s].kind == PL_INDEX;
    free(ir);
    return valid;
}

struct pl_formula *pl_parse_valid(struct pl_source source, bool only_one,
                                  struct pl_diagnostic *error)
{
    struct pl_formula *first = pl_parse(source, only_one, error);
    bool valid =
        first &&
        check_definitions(&(struct pl_reporter){.source = first->source, .error = error}, first);
    for (struct pl_formula *formula = first; formula && valid; formula = formula->next)
        valid = check_kernel(formula, error);
    if (valid)
        return first;
    pl_formula_free(first);
    return NULL;
}
