/* The pieces of text that the C emitter's loops share. */
#include "emit/cpu.h"

#include <string.h>

void pl_put_named(struct pl_text *text, const struct pl_variant *v, const char *template)
{
    for (const char *at; (at = strchr(template, '@')); template = at + 1)
        pl_put(text, "%.*s%s", (int)(at - template), template, v->name);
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

void pl_emit_run(struct pl_text *text, const struct pl_variant *v, int ways)
{
    for (int way = 0; way < ways; way++) {
        if (pl_splits_bf16(v->ir))
            pl_emit_step(text, v, "step", 0, way / 2 * 2, way % 2 ? "PL_ODD" : "PL_EVEN");
        else
            pl_emit_step(text, v, "step", way, way, NULL);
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

bool pl_scans(const struct pl_ir *ir)
{
    return ir->facts.reduction_count == 1 && ir->facts.reductions[0] == PL_ARGMAX &&
           ir->facts.writes == 0 && ir->terms[0][1] == PL_NONE;
}

void pl_emit_group(struct pl_text *text, const struct pl_variant *v, const char *groups)
{
    const char *wide = pl_suffix(v->ir->facts.wide);
    pl_put_named(text, v, "struct @_sums g[2] = {@_init(), @_init()};\n");
    pl_put(text, "#pragma GCC unroll 8\nfor (int step = 0; step < %d; step++) {\n", PL_GROUP);
    pl_put_named(text, v, "@_whole_step(&f, &g[step % 2], i + step * @_STEP, PL_SCAN);\n}\n");
    pl_put(text,
           "pl_argmax_%s(&%s.r0, pl_max_%s(g[0].r0.value, g[1].r0.value), here, %s_STEP * %d, "
           "false);\n",
           wide, groups, wide, v->name, v->ir->facts.lanes);
}

void pl_emit_best_group(struct pl_text *text, const struct pl_variant *v, const char *groups,
                        const char *block)
{
    const char *wide = pl_suffix(v->ir->facts.wide);
    int lanes = v->ir->facts.lanes;
    pl_put(text,
           "const int64_t start = pl_fold_best_%s(%s.r0, %d, 0).at;\n"
           "f.here = pl_positions_%s(%d) + (int)start;\n"
           "#pragma GCC unroll 8\nfor (int step = 0; step < %d; step++) {\n",
           wide, groups, lanes, wide, lanes, PL_GROUP);
    pl_put(text, "%s_usual_step(&f, step %% 2 ? &a1 : &a0, %s + start + step * %s_STEP);\n}\n",
           v->name, block, v->name);
}

void pl_emit_store_result(struct pl_text *text, const struct pl_facts *facts, int slot,
                          const char *address)
{
    int kind = facts->scalars[slot].kind;
    for (int lane = 0; lane <= (kind == PL_COMPLEX); lane++)
        pl_put(text, "((%s *)%s)[%d] = out[%d];\n",
               kind == PL_INDEX ? "int64_t" : pl_c_type(facts->wide), address, lane,
               2 * slot + lane);
}
