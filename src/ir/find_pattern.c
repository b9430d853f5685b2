/* Derives the pattern of a signature (pattern.h) from its formula's parameters. */
#include "ir/build.h"

_Static_assert((int)PL_MAX_SLOTS == (int)PL_MAX_OPERANDS, "every slot has an address");

static void add_row(const struct pl_formula *formula, struct pl_ir *ir, int param, int member,
                    int entries, int slot)
{
    const struct pl_param *p = &formula->params[param];
    const int type = p->is_vector ? ir->facts.vectors[slot].type
                                  : pl_own_type(&ir->facts, slot - ir->facts.vector_count);
    struct pl_pattern *pattern = &ir->pattern;
    struct pl_expected *row = &pattern->rows[pattern->count];
    *row = (struct pl_expected){.param = (uint8_t)param,
                                .slot = (uint8_t)slot,
                                .type = (uint8_t)type,
                                .size = (uint8_t)pl_size(type),
                                .part_size = (uint8_t)pl_size(pl_part_type(type)),
                                .components = p->components};
    if (p->is_vector && p->list)
        row->member = (uint8_t)(1 + member), row->members = (uint8_t)entries;
    if (!p->is_vector)
        row->length = (uint8_t)entries;
    if (!p->is_vector && !p->writes && entries == 1)
        row->immediate = pl_is_complex(type) ? PLAIT_C64 : PLAIT_F64;
    for (const struct pl_expected *other = pattern->rows; other < row && p->writes; other++)
        if (pl_may_be_same(p, &formula->params[other->param]) && other->member == row->member &&
            other->type == type)
            row->may_equal |= (uint64_t)1 << (other - pattern->rows);
    pattern->leader = slot == 0 ? pattern->count : pattern->leader;
    pattern->count++;
}

/* Indices have to be read to be checked; and the entries of an array share one type. */
static bool has_usual_call(const struct pl_formula *formula, const struct pl_signature *signature,
                           const struct pl_facts *facts)
{
    bool has = facts->vector_count > 0 && !signature->omit && !signature->round &&
               !signature->across && !pl_is_block(&formula->outline, signature);
    has = has && formula->axes.count == 0 && !signature->components;
    for (int x = 0; x < facts->vector_count; x++)
        has = has && !facts->vectors[x].companion;
    for (const struct pl_param *p = formula->params; p < formula->params + formula->param_count;
         p++)
        has = has && !p->is_index && pl_entries(p, signature->width, signature->rows) > 0;
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        has = has && (s == 0 || slot->param != slot[-1].param ||
                      pl_own_type(facts, s) == pl_own_type(facts, s - 1));
        has = has && (!slot->writes || !pl_is_complex(slot->type) || slot->kind == PL_COMPLEX);
    }
    return has;
}

void pl_find_pattern(const struct pl_formula *formula, const struct pl_signature *signature,
                     struct pl_ir *ir)
{
    for (int writes = 0; writes < 2 && has_usual_call(formula, signature, &ir->facts); writes++) {
        int slots[2] = {ir->facts.vector_count, 0}; /* the next of a scalar, and of a vector */
        ir->pattern.inputs = ir->pattern.count;
        for (int i = 0; i < formula->param_count; i++) {
            const struct pl_param *p = &formula->params[i];
            const int entries = (int)pl_entries(p, signature->width, signature->rows);
            for (int k = 0; p->writes == writes && k < (p->is_vector ? entries : 1); k++)
                add_row(formula, ir, i, k, entries, slots[p->is_vector] + k);
            slots[p->is_vector] += entries;
        }
    }
}
