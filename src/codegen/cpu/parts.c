/* The pieces of text that the C emitter's loops share. */
#include "codegen/cpu/cpu.h"

#include <string.h>

void pl_put_named(struct pl_text *text, const struct pl_variant *v, const char *template)
{
    for (const char *at; (at = strpbrk(template, "@$")); template = at + 1)
        pl_put(text, "%.*s%s", (int)(at - template), template,
               *at == '@' ? v->name : pl_suffix(v->ir->facts.wide));
    pl_put(text, "%s", template);
}

/* Stores suffer more from split lines than loads. */
int pl_anchor(const struct pl_facts *facts)
{
    int best = 0, most = -1;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        int claim = slot->writes + pl_is_write_only(slot);
        if (!slot->via && claim > most)
            best = x, most = claim;
    }
    return best;
}

void pl_open_runs(struct pl_text *text, const struct pl_variant *v, int count)
{
    pl_put(text,
           "for (const int64_t end = pl_runs_end(i, n, %d * %s_STEP); i != end; "
           "i += %d * %s_STEP) {\n",
           count, v->name, count, v->name);
}

void pl_emit_step(struct pl_text *text, const struct pl_variant *v, const char *step, int way,
                  int s, const char *mode)
{
    pl_put(text, "%s_%s_%s(&f, &a%d, i + %d * %s_STEP%s%s);\n", v->name, mode ? "whole" : "usual",
           step, way, s, v->name, mode ? ", " : "", mode ? mode : "");
}

/* Steps go in pairs: as twins, as the halves of a register of bf16, or to stream whole lines. */
void pl_emit_run(struct pl_text *text, const struct pl_variant *v, const char *array, int ways,
                 int count, bool streams)
{
    const char *stream = streams ? "PL_STREAM" : "0";
    for (int s = 0; s < count; s += 2) {
        struct pl_word sums[2];
        for (int half = 0; half < 2; half++)
            sums[half] = array ? pl_word("&%s[%d]", array, (s + half) % ways)
                               : pl_word("&a%d", (s + half) % ways);
        if (count > 1 && pl_has_twins(v->ir)) {
            pl_put(text, "%s_twins(&f, %s, %s, i + %d * %s_STEP, %s);\n", v->name, sums[0].s,
                   sums[1].s, s, v->name, stream);
            continue;
        }
        bool splits = pl_splits_bf16(v->ir) && !streams;
        for (int half = 0; half < 2 && half < count; half++) {
            struct pl_word at = pl_word("i + %d * %s_STEP", s + (half && !splits), v->name);
            if (splits)
                pl_put(text, "%s_whole_step(&f, &a0, %s, %s);\n", v->name, at.s,
                       half ? "PL_ODD" : "PL_EVEN");
            else if (!streams)
                pl_put(text, "%s_usual_step(&f, %s, %s);\n", v->name, sums[half].s, at.s);
            else
                pl_put(text, "%s_whole_step(&f, %s, %s, %s | %s);\n", v->name, sums[half].s, at.s,
                       half ? "PL_RELEASE" : "PL_HOLD", stream);
        }
    }
}

void pl_emit_turns(struct pl_text *text, const struct pl_variant *v, int ways, int count)
{
    for (int way = 0; way < ways; way++)
        pl_put(text, "const struct %s_sums b%d = a%d;\n", v->name, way, (way + count) % ways);
    for (int way = 0; way < ways; way++)
        pl_put(text, "a%d = b%d;\n", way, way);
}

void pl_emit_merges(struct pl_text *text, const struct pl_variant *v, int ways)
{
    for (int half = ways / 2; half > 0; half /= 2)
        for (int way = 0; way < half; way++)
            pl_put(text, "%s_merge(&a%d, &a%d);\n", v->name, way, way + half);
}

void pl_emit_store_result(struct pl_text *text, const struct pl_ir *ir, int slot,
                          const char *address)
{
    const struct pl_facts *facts = &ir->facts;
    const struct pl_node *node = &ir->nodes[ir->results[slot]];
    int kind = facts->scalars[slot].kind;
    if (node->op == PL_POSITION && kind == PL_INDEX) { /* it need not be a double on its way */
        pl_put(text, "*(int64_t *)%s = %d + (p.total > 0 ? state[%d].at : -1);\n", address,
               node->part, node->index);
        return;
    }
    for (int lane = 0; lane <= (kind == PL_COMPLEX); lane++)
        pl_put(text, "((%s *)%s)[%d] = out[%d];\n",
               kind == PL_INDEX ? "int64_t" : pl_c_type(facts->wide), address, lane,
               2 * slot + lane);
}
