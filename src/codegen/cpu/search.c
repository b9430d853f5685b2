/* The loops of a kernel that only seeks a position. Tracking positions costs several times as much
 * as finding the largest value. So they find that first, noting in a long block the first group of
 * steps that has it, and then look for it. A value may be seen twice, so steps overlap in place of
 * being partial. */
#include "codegen/cpu/cpu.h"

enum { GROUP = 8 /* steps */, FEWEST_GROUPS = 4 };

bool pl_only_searches(const struct pl_ir *ir)
{
    return ir->facts.reduction_count == 1 && ir->facts.reductions[0] == PL_ARGMAX &&
           ir->facts.writes == 0 && ir->terms[0][1] == PL_NONE;
}

static void emit_helpers(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put_named(text, v,
                 "PL_INLINE pl_v$ @_largest(struct @_frame *f, int64_t i, int steps)\n{\n"
                 "struct @_sums a[2] = {@_init(), @_init()};\n");
    pl_put(text, "#pragma GCC unroll %d\n", GROUP);
    pl_put_named(
        text, v,
        "for (int s = 0; s < steps; s++) {\n"
        "@_whole_step(f, &a[s % 2], i + s * @_STEP, PL_SCAN);\n}\n"
        "if (steps > 1) {\na[0].r0.value = pl_max_$(a[0].r0.value, a[1].r0.value);\n}\nreturn a[0].r0.value;\n}\n\n"
        "PL_INLINE void @_note(struct @_sums *groups, pl_v$ largest, int64_t i)\n{\n"
        "pl_argmax_$(&groups->r0, largest, (pl_m$){0} + (int)i, sizeof largest / sizeof largest[0], false);\n}\n\n"
        "PL_INLINE int64_t @_find(struct @_frame *f, pl_v$ top, int64_t i, int64_t end)\n{\n"
        "unsigned found = 0;\n"
        "while (i < end - @_STEP && !(found = pl_word_signs((pl_bits)(@_largest(f, i, 1) == top)))) {\n"
        "i += @_STEP;\n}\nif (!found) {\ni = end - @_STEP;\n"
        "found = pl_word_signs((pl_bits)(@_largest(f, i, 1) == top)) | 1U << (PL_WORDS - 1);\n}\n");
    pl_put(text, "return i + (unsigned)__builtin_ctz(found) / %d;\n}\n\n",
           (int)plait_type_size(facts->wide) / 4 * facts->lanes);
}

static void emit_long(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    int x = pl_anchor(facts);
    pl_put_named(
        text, v,
        "PL_INLINE void @_long(const struct pl_piece *p, const int *bins, struct pl_state *state)\n{\n"
        "const int64_t n = p->n;\nstruct @_frame f = @_prologue(p, bins);\n"
        "struct @_sums a = @_init();\nif (n < @_STEP) {\n"
        "@_step(&f, &a, 0, pl_part(n, @_STEP), pl_mode(p, 0));\n@_fold(p, bins, &a, state);\nreturn;\n}\n"
        "@_whole_step(&f, &a, 0, pl_mode(p, 0));\na.r0.at = (pl_m$){0};\n"
        "if (a.r0.value[0] == INFINITY) { /* or a NaN in first place */\n"
        "*state = (struct pl_state){{INFINITY, 0, 0}, p->first};\nreturn;\n}\n");
    pl_put(text, "const bool in_groups = n > %d * %s_STEP;\nint64_t i = %s_STEP;\n",
           FEWEST_GROUPS * GROUP, v->name, v->name);
    pl_put(text, "if (in_groups) {\ni = pl_to_aligned(f.x%d, %d, %s_STEP);\n", x,
           (int)plait_type_size(facts->vectors[x].type), v->name);
    pl_open_runs(text, v, GROUP);
    pl_put(text, "%s_note(&a, %s_largest(&f, i, %d), i);\n}\n}\n", v->name, v->name, GROUP);
    pl_put_named(
        text, v,
        "const int64_t last = i;\npl_v$ top = @_largest(&f, n - @_STEP, 1);\n"
        "for (; i + 4 * @_STEP <= n; i += 4 * @_STEP) {\ntop = pl_max_$(top, @_largest(&f, i, 4));\n}\n"
        "for (; i + @_STEP < n; i += @_STEP) {\ntop = pl_max_$(top, @_largest(&f, i, 1));\n}\n"
        "i = 0;\nif (in_groups) {\n@_note(&a, top, last);\n");
    pl_put(text, "i = pl_fold_best_%s(a.r0, %d, 0).at;\n}\n", pl_suffix(facts->wide), facts->lanes);
    pl_put_named(text, v, "top = pl_largest_$(pl_max_$(top, a.r0.value), ");
    pl_put(text, "%d);\n", facts->lanes);
    pl_put_named(
        text, v,
        "*state = (struct pl_state){{top[0], 0, 0}, p->first + @_find(&f, top, i, n)};\n}\n\n");
}

static void emit_strands(struct pl_text *text, const struct pl_variant *v)
{
    pl_open_block_strands(text, v, 1, GROUP);
    pl_put(text, "%s_note(sums[s], %s_largest(&f, i, %d), done);\n}\n}\n", v->name, v->name, GROUP);
    pl_put_named(
        text, v,
        "for (int s = 0; s < STRANDS; s++) {\n@_fold(&pieces[s], NULL, sums[s], &state[s]);\n"
        "state[s].at = pieces->first + @_find(&f, pl_splat_$(state[s].sum[0]), "
        "state[s].at - pieces->first, s * length + @_BLOCK);\n}\n}\n\n");
}

void pl_emit_cpu_search(struct pl_text *text, const struct pl_variant *v)
{
    emit_helpers(text, v);
    emit_long(text, v);
    if (pl_sums_in_strands(&v->ir->facts))
        emit_strands(text, v);
}
