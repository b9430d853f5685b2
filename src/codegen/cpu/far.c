/* The loops for vectors that lie beyond L2: strands (ir/order.h), streaming stores and
 * prefetch.
 */
#include "codegen/cpu/cpu.h"
#include "ir/order.h"

/* A loop with many instructions to a cache line cannot look far enough ahead by itself. In a light
 * one, software prefetch only slows the hardware's. So does asking too far ahead in many streams.
 */
void pl_emit_prefetch(struct pl_text *text, const struct pl_variant *v, int count, int strands)
{
    const struct pl_facts *facts = &v->ir->facts;
    int least = strands > 0 && facts->reduction_count == 0 ? 2 : 4;
    for (int x = 0; x < facts->vector_count; x++) {
        int type = facts->vectors[x].type, size = (int)plait_type_size(type);
        bool heavy = pl_part_type(type) < PLAIT_F32 || facts->work >= least * facts->vector_count;
        if (heavy && facts->vectors[x].reads && !facts->vectors[x].via)
            pl_put(text, "pl_prefetch_by(f.x%d + i * %d, %d * %s_STEP, %d);\n", x, size,
                   count * size, v->name, strands > 1 ? 256 : 512);
    }
}

/* Opens a loop over runs of `count` steps, which are taken from each strand in turn. */
static void open_strands(struct pl_text *text, const struct pl_variant *v, const char *strands,
                         int count)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put(
        text,
        "const int strands = %s, run = %d * %s_STEP;\n"
        "const int64_t length = pl_strand_length(n - i, strands, run, %zu);\n"
        "for (const int64_t end = i + length; i != end; i += run - strands * length) {\n"
        "#pragma GCC unroll 1\nfor (int strand = 0; strand < strands; strand++, i += length) {\n",
        strands, count, v->name, plait_type_size(facts->vectors[pl_anchor(facts)].type));
    pl_emit_prefetch(text, v, count, pl_strands(facts));
}

static void close_strands(struct pl_text *text)
{
    pl_put(text, "}\n}\ni += (strands - 1) * length;\n");
}

/* Beyond cache, write-only vectors bypass the caches. A line that is left half written while others
 * are begun goes to memory in parts, so the stores of two steps go out together, from a line's
 * start. */
static void stream(struct pl_text *text, const struct pl_variant *v, int ways, int strands)
{
    const struct pl_facts *facts = &v->ir->facts;
    int x = pl_anchor(facts), count = ways < 2 ? 2 : ways;
    pl_put(
        text,
        "if (p->beyond_cache) {\nfor (int s = 0; s < 3 && i + %s_STEP <= n && !pl_is_aligned(f.x%d + i * %zu, PL_LINE); s++) {\n",
        v->name, x, plait_type_size(facts->vectors[x].type));
    pl_emit_step(text, v, "step", 0, 0, NULL);
    pl_emit_turns(text, v, ways, 1);
    pl_put_named(text, v, "i += @_STEP;\n}\nif (true");
    for (x = 0; x < facts->vector_count; x++) {
        int size = (int)plait_type_size(facts->vectors[x].type);
        if (pl_is_write_only(&facts->vectors[x]))
            pl_put(text, " && pl_is_aligned(f.x%d + i * %d, %d * %s_STEP)", x, size, size, v->name);
    }
    pl_put(text, ") {\n");
    open_strands(text, v, pl_word("p->in_strands ? %d : 1", strands).s, count);
    pl_emit_run(text, v, NULL, ways, count, true);
    close_strands(text);
    pl_put(text, "}\n}\n");
}

void pl_emit_far_runs(struct pl_text *text, const struct pl_variant *v, int ways)
{
    const struct pl_facts *facts = &v->ir->facts;
    int strands = facts->reduction_count > 0 ? 1 : pl_strands(facts);
    if (pl_is_write_only(&facts->vectors[pl_anchor(facts)]))
        stream(text, v, ways, strands);
    if (strands > 1) {
        pl_put(text, "if (PL_RARELY(p->in_strands)) {\n");
        open_strands(text, v, pl_word("%d", strands).s, ways);
        pl_emit_run(text, v, NULL, ways, ways, false);
        close_strands(text);
        pl_put(text, "}\n");
    }
}

bool pl_sums_in_strands(const struct pl_facts *facts)
{
    return facts->reduction_count > 0 && pl_strands(facts) > 1 &&
           !pl_is_write_only(&facts->vectors[pl_anchor(facts)]);
}

void pl_open_block_strands(struct pl_text *text, const struct pl_variant *v, int ways, int count)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put_named(
        text, v,
        "static void @_strands(const struct pl_piece *pieces, struct pl_state *state)\n{\n");
    pl_put(text, "enum { STRANDS = %d, WAYS = %d, RUN = %d * %s_STEP };\n", pl_strands(facts), ways,
           count, v->name);
    pl_put_named(
        text, v,
        "const int64_t length = pieces[1].first - pieces[0].first;\n"
        "struct @_frame f = @_prologue(pieces, NULL);\nstruct @_sums sums[STRANDS][WAYS];\n"
        "for (int s = 0; s < STRANDS * WAYS; s++) {\nsums[s / WAYS][s % WAYS] = @_init();\n}\n"
        "for (int done = 0; done != @_BLOCK; done += RUN) {\n"
        "for (int64_t s = 0, i = done; s < STRANDS; s++, i += length) {\n");
    pl_emit_prefetch(text, v, count, pl_strands(facts));
}

/* The accumulators wait in memory for their strand's turn. Without sums there is no order to keep,
 * and one for each strand will do. */
void pl_emit_cpu_strands(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    bool adds = pl_has_reduction(facts, PL_SUM) || pl_has_reduction(facts, PL_NORM);
    int ways = adds ? pl_ways(facts) : 1, count = ways < 4 ? 4 : ways;
    pl_open_block_strands(text, v, ways, count);
    if (pl_has_reduction(facts, PL_ARGMAX))
        pl_put(text, "f.here = pl_positions_%s(%d) + done;\n", pl_suffix(facts->wide),
               facts->lanes);
    pl_emit_run(text, v, "sums[s]", ways, count, false);
    pl_put_named(text, v, "}\n}\nfor (int s = 0; s < STRANDS; s++, state += @_REDUCTIONS) {\n");
    for (int way = 0; way < ways; way++)
        pl_put(text, "struct %s_sums a%d = sums[s][%d];\n", v->name, way, way);
    pl_emit_merges(text, v, ways);
    pl_put_named(text, v, "@_fold(&pieces[s], NULL, &a0, state);\n");
    if (pl_has_reduction(facts, PL_NORM))
        pl_put_named(text, v,
                     "if (!@_in_range(state)) {\n@_contiguous_scaled(&pieces[s], state);\n}\n");
    pl_put(text, "}\n}\n\n");
}
