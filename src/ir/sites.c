/* Sites. A formula is written out for each component, so that a back end sees one long formula for
 * each site, whose loads and stores name a component.
 *
 * In a kernel that declares its sites, each statement goes through the components before the next
 * one starts. A kernel that declares none gets them from its call, and is written out whole. */
#include "ir/lower.h"

#include <math.h>
#include <string.h>

/* ---- Slots ---- */

void pl_declare_sites(struct lowering *l)
{
    struct pl_builder *b = &l->b;
    struct pl_facts *facts = &b->ir->facts;
    facts->all_alike = b->signature->components > 0;
    for (int x = 0, own = facts->vector_count; x < own; x++) {
        struct pl_slot *slot = &facts->vectors[x];
        const struct pl_param *p = &b->formula->params[slot->param];
        const bool is_fixed = pl_is_fixed(slot->type);
        b->at = b->formula->places[slot->param];
        slot->components = p->components ? p->components : b->signature->components;
        if (is_fixed && !slot->components)
            PL_REJECT(b, PL_MISTYPED, "'%s' has no sites, so it cannot be in fixed point", p->name);
        if (b->signature->components && (slot->via || b->formula->outline.has_position))
            PL_REJECT(b, PL_MISTYPED, "a kernel with %s takes sites only where it declares them",
                      slot->via ? "an index vector" : "'position'");
        if (is_fixed && b->formula->axes.count)
            PL_REJECT(b, PL_MISTYPED, "a grid cannot be in fixed point");
        if (slot->components > facts->components)
            facts->components = slot->components;
        if (!is_fixed && !b->signature->apart[slot->param])
            continue;
        if (facts->vector_count + facts->scalar_count == PL_MAX_SLOTS)
            PL_REJECT(b, PL_MISTYPED,
                      "more than %d operands, of which sites that lie apart or have scales are two",
                      PL_MAX_SLOTS);
        slot->companion = (uint8_t)facts->vector_count;
        facts->vectors[facts->vector_count++] =
            (struct pl_slot){.param = slot->param,
                             .entry = slot->entry,
                             .row = slot->row,
                             .type = is_fixed ? PLAIT_F32 : slot->type,
                             .shift = slot->shift};
    }
}

int pl_load_component(struct pl_builder *b, int slot, int component)
{
    struct pl_node load = pl_load_of(b->ir, slot);
    load.part = (uint8_t)component;
    const int stored = pl_leaf(b, load);
    return pl_is_fixed(b->ir->facts.vectors[slot].type) ? pl_from_fixed(b, slot, stored) : stored;
}

/* ---- Names ---- */

/* Notes that the value at this point has so many components. */
static void vary(struct lowering *l, const struct pl_expr *e, int count)
{
    struct pl_site *site = &l->b.site;
    if (site->count && site->count != count)
        REJECT(l, e, PL_MALFORMED,
               "'%.*s' has %d components, but others in this statement have %d; name one, or fold "
               "them with total(...)",
               TEXT(e), count, site->count);
    site->count = count;
    site->varies = true;
}

/* The component that a parameter's name stands for at this point. */
static int find_component(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_param *p = &l->b.formula->params[e->param];
    const struct pl_expr *index = e->args[0];
    if (!index) {
        vary(l, e, p->components);
        return l->b.site.component;
    }
    const double c = index->kind == EXPR_NUMBER && !e->args[1] ? index->token.number : -1;
    if (c < 0 || c >= p->components || c != floor(c))
        REJECT(
            l, index, PL_MALFORMED,
            "'%s' has %d components: write %s[0] to %s[%d] for one, or %s alone for each in turn",
            p->name, p->components, p->name, p->name, p->components - 1, p->name);
    return (int)c;
}

int pl_read_site(struct lowering *l, const struct pl_expr *e)
{
    const int slot = l->first_slot[e->param], c = find_component(l, e);
    if (l->components[slot][c])
        return l->components[slot][c] - 1;
    if (!l->b.formula->params[e->param].reads)
        REJECT(l, e, PL_MALFORMED, "component %d of the output '%.*s' is read before it is set", c,
               TEXT(e));
    return pl_load_component(&l->b, slot, c);
}

void pl_lower_local(struct lowering *l, int local, const struct pl_expr *e)
{
    const bool outer = l->b.site.varies;
    l->b.site.varies = false;
    l->locals[local] = (int16_t)pl_lower_value(l, e);
    l->local_varies[local] = l->b.site.varies;
    l->b.site.varies = outer;
}

int pl_read_let(struct lowering *l, const struct pl_expr *e)
{
    if (l->within) {
        l->b.site.varies |= l->local_varies[l->frame + e->let->number];
        return *pl_let_value(l, e->let);
    }
    const struct pl_let *let = &l->lets[e->let->number];
    if (!let->components)
        return *pl_let_value(l, e->let);
    vary(l, e, let->components);
    return let->values[l->b.site.component];
}

/* ---- Folds ---- */

static int fold_components(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    struct pl_site *site = &b->site;
    const struct pl_site outer = *site;
    const bool squares = *e->token.at == 't' && pl_is_call(e->args[0], "abs2");
    int values[2] = {pl_start_fold(l, e), pl_start_fold(l, e)};
    *site = (struct pl_site){0};
    for (; site->component == 0 || site->component < site->count; site->component++) {
        site->reductions = outer.reductions;
        int *value = &values[squares && site->component % 2];
        if (squares) { /* in two chains, and the parts of a complex number meet at the end */
            const int x = pl_in_pass(b, pl_lower_number(l, e->args[0]->args[0]), b->precision);
            *value = pl_op3(b, PL_FMA, x, x, *value);
        } else {
            *value = pl_fold_step(l, e, *value);
        }
        if (!site->varies)
            REJECT(l, e, PL_MALFORMED,
                   "'%.*s' folds the components of a site, and this value has none; for the "
                   "elements of a vector, write %s(x)",
                   TEXT(e),
                   *e->token.at == 't'   ? "sum"
                   : *e->token.at == 'l' ? "max"
                                         : "min");
    }
    *site = outer;
    return squares ? pl_add_lanes(b, pl_add(b, PL_ADD, values[0], values[1])) : values[0];
}

/* A statement meets its folds for each component, and works them out for the first. */
int pl_lower_site_fold(struct lowering *l, const struct pl_expr *e)
{
    for (int i = 0; i < l->fold_count; i++)
        if (l->folds[i] == e)
            return l->carries[i];
    const int value = fold_components(l, e);
    if (l->fold_count == PL_MAX_CARRIES)
        REJECT(l, e, PL_MALFORMED, "more than %d folds in one statement", PL_MAX_CARRIES);
    l->folds[l->fold_count] = e;
    return l->carries[l->fold_count++] = (int16_t)value;
}

/* ---- Statements ---- */

/* Lowers a statement for each of its components, all from the values before it. `from` is where it
 * leaves a value. Its scalars are those of the last time, when its reductions are whole. */
static void repeat(struct lowering *l, const struct pl_statement *s, const int16_t *from,
                   int16_t *values)
{
    struct pl_site *site = &l->b.site;
    struct pl_ir *ir = l->b.ir;
    int16_t stores[PL_MAX_SLOTS], results[PL_MAX_SLOTS];
    memcpy(stores, ir->stores, sizeof stores);
    memcpy(results, ir->results, sizeof results);
    for (int c = 0; c == 0 || c < site->count; c++) {
        memcpy(ir->stores, stores, sizeof stores);
        memcpy(ir->results, results, sizeof results);
        *site = (struct pl_site){.component = c, .count = site->count};
        pl_lower_statement(l, s);
        values[c] = from ? *from : PL_NONE;
    }
}

static void lower_site_statement(struct lowering *l, const struct pl_statement *s)
{
    struct pl_site *site = &l->b.site;
    int16_t values[PL_MAX_COMPONENTS];
    *site = (struct pl_site){0};
    l->fold_count = 0;
    if (s->kind == STATEMENT_LET) {
        struct pl_let *let = &l->lets[s->number];
        repeat(l, s, let->values, values);
        let->components = (uint8_t)(site->varies ? site->count : 0);
        memcpy(let->values, values, let->components * sizeof *values);
        return;
    }
    const int param = s->kind == STATEMENT_ASSIGN ? s->target->param : -1;
    const struct pl_param *p = param < 0 ? NULL : &l->b.formula->params[param];
    const bool is_site = p && p->components, is_whole = is_site && !s->target->args[0];
    const int first = is_site ? find_component(l, s->target) : 0;
    int16_t *const stored = is_site ? &l->b.ir->stores[l->first_slot[param]] : NULL;
    repeat(l, s, stored, values);
    if (p && !is_whole && site->varies)
        REJECT(l, s->target, PL_MALFORMED,
               "this value has %d components, but is assigned to one; name one, or fold them with "
               "total(...)",
               site->count);
    for (int c = 0; is_site && c < (is_whole ? p->components : 1); c++)
        l->components[l->first_slot[param]][first + c] = (int16_t)(values[c] + 1);
}

void pl_lower_sites(struct lowering *l, void (*lower_body)(struct lowering *))
{
    struct pl_ir *ir = l->b.ir;
    const int block = l->b.signature->components;
    for (const struct pl_statement *s = l->b.formula->body; s && !block; s = s->next)
        lower_site_statement(l, s);
    for (int c = 0; c < block; c++) {
        l->b.site = (struct pl_site){.component = c, .count = block};
        pl_clear_outputs(ir);
        memset(l->carries, 0, sizeof l->carries);
        lower_body(l);
        for (int x = 0; x < ir->facts.vector_count; x++)
            l->components[x][c] = (int16_t)(ir->stores[x] + 1);
    }
}

/* ---- Outputs ---- */

/* Finds what goes to each component, or PL_NONE. */
static void settle_site(struct lowering *l, int x, bool is_whole)
{
    struct pl_builder *b = &l->b;
    struct pl_slot *slot = &b->ir->facts.vectors[x];
    const struct pl_param *p = &b->formula->params[slot->param];
    int values[PL_MAX_COMPONENTS];
    b->at = b->formula->places[slot->param];
    for (int c = 0; c < slot->components; c++) {
        values[c] = l->components[x][c] - 1;
        slot->writes |= values[c] != PL_NONE;
        if (values[c] == PL_NONE && !p->reads && is_whole)
            PL_REJECT(b, PL_MALFORMED, "component %d of the output '%s' is never set", c, p->name);
    }
    if (slot->writes && pl_is_fixed(slot->type))
        pl_to_fixed(b, x, values);
    for (int c = 0; c < slot->components; c++) {
        if (values[c] != PL_NONE && p->is_integer)
            values[c] = pl_clamp_to_integer(b, values[c], slot->type);
        l->components[x][c] = (int16_t)(values[c] + 1);
    }
}

static void store_site(struct lowering *l, int x)
{
    struct pl_builder *b = &l->b;
    const struct pl_slot *slot = &b->ir->facts.vectors[x];
    int stored = PL_NONE;
    for (int c = 0; c < slot->components; c++) {
        const int value = l->components[x][c] - 1;
        if (value != PL_NONE)
            stored =
                pl_put_component(b, x, c, pl_in_pass(b, value, pl_precision(slot->type)), stored);
    }
    b->ir->stores[x] = (int16_t)stored;
}

/* All scales come first. They need every load, so an engine can then store as it goes. */
void pl_store_sites(struct lowering *l, bool is_whole)
{
    const struct pl_facts *facts = &l->b.ir->facts;
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].components)
            settle_site(l, x, is_whole);
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].components)
            store_site(l, x);
}
