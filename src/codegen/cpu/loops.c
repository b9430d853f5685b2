/* The loops over one block, in the order that ir/order.h sets. Blocks, batches and threads are
 * the driver's. */
#include "codegen/cpu/cpu.h"
#include "ir/order.h"

const char *pl_cpu_obstacle(const struct pl_ir *ir)
{
    if (pl_has_reduction(&ir->facts, PL_NORM) && ir->facts.writes > 0)
        return "a norm that leaves its range is summed again, which a pass that stores cannot be";
    for (int x = 0; x < ir->facts.vector_count; x++) {
        const struct pl_slot *slot = &ir->facts.vectors[x];
        if (slot->type == PLAIT_I64)
            return "i64 vectors have no compiled loops";
        if (slot->via && slot->reads && slot->writes && !slot->adds)
            return "what is read back through a repeated index would depend on the alignment";
    }
    return NULL;
}

static void open_loop(struct pl_text *text, const struct pl_variant *v, const char *name, int ways)
{
    pl_put(text,
           "PL_INLINE void %s_%s(const struct pl_piece *p, const int *bins, "
           "struct pl_state *state)\n{\n",
           v->name, name);
    pl_put_named(
        text, v,
        "const int64_t n = p->n;\nint64_t i = 0;\nstruct @_frame f = @_prologue(p, bins);\n"
        "struct @_sums a0 = @_init()");
    for (int way = 1; way < ways; way++)
        pl_put(text, ", a%d = a0", way);
    pl_put(text, ";\n");
}

static void steps_of(struct pl_text *text, const struct pl_variant *v, const char *step, int count,
                     const char *mode)
{
    for (int way = 0; way < count; way++)
        pl_emit_step(text, v, step, way, way, mode);
}

static void steps(struct pl_text *text, const struct pl_variant *v, int count)
{
    steps_of(text, v, "step", count, NULL);
}

/* The mode of a step that may hold the first element, which only a search asks about. */
static const char *first_mode(const struct pl_variant *v)
{
    return pl_has_reduction(&v->ir->facts, PL_ARGMAX) ? "pl_mode(p, i)" : NULL;
}

/* Single steps up to the end, which take turns among `ways` accumulators in a long block. */
static void single_steps(struct pl_text *text, const struct pl_variant *v, const char *step,
                         int ways)
{
    pl_open_runs(text, v, 1);
    pl_emit_step(text, v, step, 0, 0, first_mode(v));
    if (ways > 1) {
        pl_put_named(text, v, "if (n > @_SHORT) {\n");
        pl_emit_turns(text, v, ways, 1);
        pl_put(text, "}\n");
    }
    pl_put(text, "}\n");
}

/* The part of a step that is left, and the fold. */
static void close_loop(struct pl_text *text, const struct pl_variant *v, const char *step, int ways)
{
    pl_put(text, "if (n > i) {\n%s_%s(&f, &a0, i, pl_part(n - i, %s_STEP), pl_mode(p, i));\n}\n",
           v->name, step, v->name);
    pl_emit_merges(text, v, ways);
    pl_put_named(text, v, "@_fold(p, bins, &a0, state);\n}\n\n");
}

/* The elements before the anchor's first aligned address go into the last lanes of the last
 * accumulator, where a rotation of all lanes would have put them. Loads alone gain later. */
static void peel(struct pl_text *text, const struct pl_variant *v, int ways)
{
    const struct pl_facts *facts = &v->ir->facts;
    int x = pl_anchor(facts), last = ways - 1;
    pl_put(text, "if (%s(n >= %d * PL_PEEL_STEPS * %s_STEP)) {\n",
           facts->writes > 0 ? "" : "PL_RARELY", facts->writes > 0 ? 1 : 2, v->name);
    pl_put(text, "i = pl_to_aligned(f.x%d, %d, %s_STEP);\n}\n", x,
           (int)plait_type_size(facts->vectors[x].type), v->name);
    pl_put(text, "if (i > 0) {\n%s_step(&f, &a%d, 0, pl_part(i, %s_STEP), pl_mode(p, 0));\n",
           v->name, last, v->name);
    for (int r = 0; r < facts->reduction_count; r++)
        if (pl_adds(facts->reductions[r]))
            pl_put(text, "a%d.r%d = pl_rotate_%s(a%d.r%d, i * %d);\n", last, r,
                   pl_suffix(facts->wide), last, r, facts->lanes);
    if (pl_has_reduction(facts, PL_ARGMAX)) {
        /* The unrolled loop does not look for a NaN in first place. */
        pl_put(text, "} else {\n");
        pl_emit_step(text, v, "step", last, 0, first_mode(v));
        pl_put_named(text, v, "i = @_STEP;\n");
    }
    pl_put(text, "}\n");
}

static void emit_long(struct pl_text *text, const struct pl_variant *v, int ways)
{
    const struct pl_facts *facts = &v->ir->facts;
    open_loop(text, v, "long", ways);
    pl_put_named(text, v, "if (PL_LIKELY(n > @_SHORT)) {\n");
    peel(text, v, ways);
    pl_emit_far_runs(text, v, ways);
    /* A light sum in f32 has short blocks, and gains from fewer turns in each. */
    int run =
        ways == 4 && pl_chain(facts) == 128 && facts->writes == 0 && facts->work <= 3 ? 8 : ways;
    pl_open_runs(text, v, run);
    pl_emit_prefetch(text, v, run, 0);
    pl_emit_run(text, v, NULL, ways, run, false);
    pl_put(text, "}\n");
    for (int count = run / 2; count > 0 && facts->reduction_count > 0; count /= 2) {
        pl_put(text, "if ((n - i) & %d * %s_STEP) {\n", count, v->name);
        steps(text, v, count);
        pl_emit_turns(text, v, ways, count);
        pl_put(text, "i += %d * %s_STEP;\n}\n", count, v->name);
    }
    pl_put(text, v->ir->facts.reduction_count > 0 ? "} else {\n" : "}\n{\n");
    single_steps(text, v, "step", 1);
    pl_put(text, "}\n");
    close_loop(text, v, "step", ways);
}

/* Straight-line code: at these lengths, setting up a loop costs as much as running it. */
static void emit_short(struct pl_text *text, const struct pl_variant *v)
{
    open_loop(text, v, "short", 1);
    pl_put_named(
        text, v,
        "#pragma GCC unroll 16\nfor (int at = 0; at < @_SHORT; at += @_STEP) {\n"
        "if (at + @_STEP > n) {\nbreak;\n}\n@_whole_step(&f, &a0, at, pl_mode(p, at));\n}\n"
        "i = pl_runs_end(0, n, @_STEP);\n");
    close_loop(text, v, "step", 1);
}

/* The runs of a reduction at any increments. A pass that only reads has loops of its own for the
 * two increments at which several elements come in one load. */
static void gather_runs(struct pl_text *text, const struct pl_variant *v, int ways)
{
    static const struct {
        const char *mode;
        int inc;
    } loops[] = {{"PL_BACKWARDS", -1}, {"PL_ALTERNATE", 2}, {NULL, 0}};
    const struct pl_facts *facts = &v->ir->facts;
    bool searches = pl_has_reduction(facts, PL_ARGMAX);
    pl_put_named(text, v, "if (n > @_SHORT) {\n");
    if (searches) {
        pl_emit_step(text, v, "gather", ways - 1, 0, first_mode(v));
        pl_put_named(text, v, "i = @_STEP;\n");
    }
    bool has_own = facts->writes == 0 && pl_part_type(facts->vectors[0].type) >= PLAIT_F32;
    for (int loop = has_own ? 0 : 2; loop < 3; loop++) {
        if (loops[loop].inc) {
            pl_put(text, "if (true");
            for (int x = 0; x < facts->vector_count; x++)
                pl_put(text, " && f.x%d_inc == %d", x, loops[loop].inc);
            pl_put(text, ") {\n");
        }
        pl_open_runs(text, v, ways);
        steps_of(text, v, "gather", ways, loops[loop].mode);
        pl_put(text, loops[loop].inc ? "}\n}\n" : "}\n");
    }
    pl_put(text, "}\n");
}

/* Stores go out an element at a time anyway, so without reductions to keep in order, small elements
 * are not worth gathering into a register. */
static void emit_gathered(struct pl_text *text, const struct pl_variant *v, int ways)
{
    const struct pl_facts *facts = &v->ir->facts;
    open_loop(text, v, "gathered", facts->reduction_count > 0 ? ways : 1);
    if (facts->reduction_count > 0) {
        gather_runs(text, v, ways);
        single_steps(text, v, "gather", ways);
        close_loop(text, v, "gather", ways);
        return;
    }
    int type = facts->vectors[0].type;
    bool singly = type == PLAIT_F32 || (plait_type_size(type) == 8 && facts->flops <= 3);
    pl_put(text, "enum { COUNT = %s, RUN = %d * COUNT };\n",
           singly ? "1" : pl_word("%s_STEP", v->name).s,
           singly              ? 4
           : type == PLAIT_C64 ? 2
                               : 1);
    pl_put_named(
        text, v,
        "for (const int64_t end = pl_runs_end(0, n, RUN); i != end; i += RUN) {\n"
        "#pragma GCC unroll 4\nfor (int at = 0; at < RUN; at += COUNT) {\n@_gather(&f, &a0, i + at, COUNT, 0);\n}\n}\n"
        "for (; i < n; i++) {\n@_gather(&f, &a0, i, 1, 0);\n}\n}\n\n");
}

/* A loop as a function of the program. A norm that left its range is summed again, scaled. */
static void emit_entry(struct pl_text *text, const struct pl_variant *v, const char *entry,
                       const char *loop)
{
    const char *name = v->name;
    bool norms = pl_has_reduction(&v->ir->facts, PL_NORM);
    if (norms)
        pl_put(text,
               "PL_APART void %s_%s_scaled(const struct pl_piece *p, struct pl_state *state)\n{\n"
               "int bins[%d];\npl_choose_bins(p->program->facts, state, bins);\n"
               "%s_%s(p, bins, state);\n}\n\n",
               name, entry, v->ir->facts.reduction_count, name, loop);
    pl_put(text,
           "PL_APART void %s_%s(const struct pl_piece *p, struct pl_state *state)\n{\n"
           "%s_%s(p, NULL, state);\n",
           name, entry, name, loop);
    if (norms)
        pl_put(text, "if (!%s_in_range(state)) {\n%s_%s_scaled(p, state);\n}\n", name, name, entry);
    pl_put(text, "}\n\n");
}

static void emit_in_range(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put_named(text, v,
                 "PL_INLINE bool @_in_range(const struct pl_state *state)\n{\nreturn true");
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r] == PL_NORM)
            pl_put(text, " && pl_norm_bin(%s, state[%d].sum[0]) == PL_NORM_MIDDLE",
                   facts->wide == PLAIT_F64 ? "PLAIT_F64" : "PLAIT_F32", r);
    pl_put(text, ";\n}\n\n");
}

static void emit_pass(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    int ways = pl_ways(facts);
    if (facts->reduction_count == 0 && facts->vector_count > 4)
        ways = 2; /* such a step is long enough to hide the loop */
    emit_in_range(text, v);
    if (pl_only_searches(v->ir))
        pl_emit_cpu_search(text, v);
    else
        emit_long(text, v, ways);
    emit_entry(text, v, "contiguous", "long");
    if (pl_sums_in_strands(facts) && !pl_only_searches(v->ir))
        pl_emit_cpu_strands(text, v);
    if (v->loops_only)
        return;
    emit_short(text, v);
    emit_gathered(text, v, ways);
    emit_entry(text, v, "strided", "gathered");
    pl_emit_cpu_members(text, v);
}

void pl_emit_cpu(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    const char *name = v->name;
    bool flat = !v->loops_only, has_pass = facts->vector_count > 0;
    pl_put(text, "/* ---- %s ---- */\n\nextern const struct pl_facts pl_%s_facts;\n\nenum {\n",
           name, name);
    pl_put(text, "%s_SCALARS = %d,\n%s_REDUCTIONS = %d,\n", name, facts->scalar_count, name,
           facts->reduction_count);
    pl_put(text, "%s_STEP = PL_BYTES / %d, /* elements */\n", name,
           (int)plait_type_size(facts->precision) * facts->lanes);
    pl_put(text, "%s_SHORT = %d * %s_STEP,\n%s_BLOCK = %d * %s_STEP,\n", name,
           facts->reduction_count > 0 || facts->vector_count > 2 ? PL_SHORT_STEPS
                                                                 : 2 * PL_SHORT_STEPS,
           name, name, pl_ways(facts) * pl_chain(facts), name);
    pl_put(text, "%s_PIECE = PL_PIECE_LENGTH(%d, %s_BLOCK, %d)\n};\n\n", name,
           facts->reduction_count, name, facts->bytes);
    pl_emit_cpu_steps(text, v);
    if (has_pass)
        emit_pass(text, v);

    pl_put_named(text, v,
                 "const struct pl_program PL_NAME(pl_@) = {\n.facts = &pl_@_facts,\n"
                 ".block_length = @_BLOCK,\n.piece_length = @_PIECE,\n"
                 ".skip = @_skip,\n.finish = @_finish,\n");
    if (has_pass)
        pl_put_named(text, v, ".contiguous = @_contiguous,\n");
    if (pl_sums_in_strands(facts))
        pl_put_named(text, v, ".strands = @_strands,\n");
    if (has_pass && flat)
        pl_put_named(text, v, ".strided = @_strided,\n.members = @_members,\n");
    pl_put(text, "};\n\n");
    if (flat)
        pl_emit_cpu_flat(text, v);
}
