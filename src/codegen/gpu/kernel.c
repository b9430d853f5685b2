/* A GPU kernel: sizes, the prelude, the formula's functions, and the kernel around them. */
#include "codegen/embedded.h"
#include "codegen/gpu/printer.h"

static void emit_sizes(const struct pl_gpu_emitter *e, const char *name)
{
    struct pl_gpu_target target = e->target;
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_norm_range range = pl_norm_range(facts->wide == PLAIT_F64);
    const struct {
        const char *name;
        int value;
    } sizes[] = {{"WARP", target.dialect->warp},
                 {"HAS_FENCES", target.dialect->has_fences},
                 {"CPU_SHAPE", target.cpu_shape},
                 {"HAS_F64", target.has_f64},
                 {"WIDE_F64", facts->wide == PLAIT_F64},
                 {"GROUP", e->schedule.group},
                 {"RESIDENT", e->schedule.resident},
                 {"WIDTH", e->schedule.width},
                 {"UNROLL", e->schedule.unroll},
                 {"VECTORS", facts->vector_count},
                 {"SCALARS", facts->scalar_count},
                 {"ROWS", facts->has_rows},
                 {"BINS", e->schedule.state.bins},
                 {"POSITIONS", e->schedule.state.positions},
                 {"VALUES", e->schedule.state.values},
                 {"TWO_PHASES", e->schedule.two_phases},
                 {"SERIAL", e->schedule.serial},
                 {"ADDS_F64", e->schedule.swaps_64},
                 {"SLOTS_IN_SCRATCH", e->schedule.slots_in_scratch},
                 {"COUNTER_BYTES", PL_GPU_COUNTER_BYTES},
                 {"SLOT_BYTES", PL_GPU_SLOT_BYTES}};
    pl_put(e->text, "#define PL_NAME plait_%s\n", name);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        pl_put(e->text, "#define PL_%s %d\n", sizes[i].name, sizes[i].value);
    pl_put(e->text, "#define PL_NORM_SMALL %s\n#define PL_NORM_BIG %s\n",
           pl_literal(range.small, facts->wide).s, pl_literal(range.big, facts->wide).s);
    pl_put(e->text, "#define PL_NORM_UP %s\n#define PL_NORM_DOWN %s\n",
           pl_literal(range.up, facts->wide).s, pl_literal(1 / range.up, facts->wide).s);
    pl_put(e->text, "#define wide_t %s\n#define total_t %s\n", pl_c_type(facts->wide),
           target.has_f64 ? "double" : "float");
    struct pl_word lanes = target.cpu_shape ? pl_word("%d", e->schedule.width) : pl_word("%s", "");
    const char *whole = pl_mask_type(facts->wide);
    pl_put(e->text, "#define lanes_t %s%s\n#define mask_t %s%s\n", pl_c_type(facts->wide), lanes.s,
           target.cpu_shape ? whole : "int", lanes.s);
    pl_put(e->text, "#define whole_t %s\n#define as_whole as_%s%s\n\n",
           target.cpu_shape ? "mask_t" : "slice_t", whole, lanes.s);
}

/* The arguments through which a function of the prelude finds scalar slot s. */
static struct pl_word scalar_arguments(const struct pl_facts *facts, int s)
{
    int param = facts->scalars[s].param;
    return pl_word("scalar_data%d, scalar_table%d, SLOTS.scalars[%d], m", param, param, s);
}

/* The kernel's pointers are separate parameters, so what uses them is a macro. */
static void emit_member(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    int vectors = facts->vector_count;
    pl_put(text, "\n/* ---- The formula ---- */\n\ntypedef struct {\nint64_t n, origin;\n"
                 "int64_t first, length; /* the elements that the pass sees: all, or a row */\n");
    for (int x = 0; x < vectors; x++)
        pl_put(text, "GLOBAL char *x%d;\nint64_t x%d_inc;\n", x, x);
    for (int s = 0; s < facts->scalar_count; s++)
        pl_put(text, "wide_t s%dr, s%di;\n", s, s);
    pl_put(text, "} member_t;\n\n#define PL_POINTERS");
    for (int x = 0; x < vectors; x++)
        pl_put(text, " GLOBAL char *data%d, GLOBAL char *table%d,", x, x);
    for (int s = 0; s < facts->scalar_count; s++)
        if (pl_gpu_opens_param(facts, s))
            pl_put(text, " GLOBAL char *scalar_data%d, GLOBAL char *scalar_table%d,",
                   facts->scalars[s].param, facts->scalars[s].param);

    pl_put(
        text,
        "\n\n#define PL_FIND_MEMBER(member, m) \\\n    member.n = params.n, member.origin = params.origin;"
        " \\\n    member.first = 0, member.length = params.n;");
    for (int x = 0; x < vectors; x++)
        pl_put(text,
               " \\\n    member.x%d = locate(data%d, table%d, (int)SLOTS.vectors[%d].layout, "
               "SLOTS.vectors[%d].offset, SLOTS.vectors[%d].stride, m);"
               " \\\n    member.x%d_inc = SLOTS.vectors[%d].inc;",
               x, x, x, x, x, x, x, x);
    for (int s = 0; s < facts->scalar_count; s++)
        for (int lane = 0; facts->scalars[s].reads && lane <= pl_is_complex(facts->scalars[s].type);
             lane++)
            pl_put(text, " \\\n    member.s%d%c = load_scalar(%s, %d);", s, "ri"[lane],
                   scalar_arguments(facts, s).s, lane);

    pl_put(text, "\n\n#define PL_FIND_ROW(row, i, j, k)");
    for (int x = 0; x < vectors && facts->has_rows; x++)
        pl_put(text,
               " \\\n    row.x%d += i * SLOTS.pitch[%d][0] + j * SLOTS.pitch[%d][1] + "
               "k * SLOTS.pitch[%d][2];",
               x, x, x, x);

    pl_put(text, "\n\n#define PL_FINISH(member, state, m) \\\n    results_t out; \\\n"
                 "    finish(&member, &state, &out);");
    for (int s = 0; s < facts->scalar_count; s++) {
        bool position = facts->scalars[s].kind == PL_INDEX;
        if (facts->scalars[s].writes)
            pl_put(text, " \\\n    store_%s(%s, out.s%dr%s);", position ? "position" : "scalar",
                   scalar_arguments(facts, s).s, s, position ? "" : pl_word(", out.s%di", s).s);
    }
    pl_put(text, "\n\n");
}

static void emit_finish(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_printer printer = pl_gpu_printer(e);
    pl_put(e->text, "typedef struct {\n");
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].writes)
            pl_put(e->text, "%s s%dr, s%di;\n",
                   facts->scalars[s].kind == PL_INDEX ? "int64_t" : "wide_t", s, s);
    pl_put(e->text, "} results_t;\n\n"
                    "FUNCTION void finish(const member_t *member, const state_t *state, "
                    "results_t *out)\n{\n");
    for (int r = 0; r < facts->reduction_count; r++) {
        const struct pl_gpu_share *share = &e->schedule.state.shares[r];
        if (share->bins)
            pl_put(e->text, "wide_t plain%d[3];\nmake_plain(&state->bins[%d], %d, %d, plain%d);\n",
                   r, share->first_bins, share->bins, facts->reductions[r].kind == PL_NORM, r);
    }
    for (int s = 0; s < facts->scalar_count; s++)
        for (int lane = 0; facts->scalars[s].writes && lane < 2; lane++)
            pl_put(e->text, "out->s%d%c = %s;\n", s, "ri"[lane],
                   lane == 0 || facts->scalars[s].kind == PL_COMPLEX
                       ? pl_value(&printer, e->ir->results[s], lane).s
                       : "0");
    pl_put(e->text, "}\n\n");
}

void pl_emit_gpu(struct pl_text *text, const char *name, const struct pl_ir *ir,
                 struct pl_gpu_target target)
{
    struct pl_gpu_emitter e = {text, ir, target, .schedule = pl_gpu_schedule(ir, target)};
    for (int i = 0; i < ir->node_count; i++)
        if (ir->nodes[i].op == PL_LOAD && !pl_loads_component(ir, i))
            e.loads[ir->nodes[i].index] = true;
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->facts.vectors[x].via)
            e.indexes[ir->facts.vectors[x].via - 1] = true;
    emit_sizes(&e, name);
    for (const char *const *file = target.dialect->spellings; *file; file++)
        pl_put_verbatim(text, pl_embedded(*file));
    pl_put_verbatim(text, pl_embedded("codegen/gpu/text/prelude.cl"));
    if (e.schedule.state.bins > 0) {
        pl_put_verbatim(text, pl_embedded("ir/binned.h"));
        pl_put_verbatim(text, pl_embedded("codegen/gpu/text/bins.cl"));
    }
    pl_put_verbatim(text, pl_embedded("codegen/gpu/text/state.cl"));
    emit_member(&e);
    pl_emit_state_functions(&e);

    struct pl_printer printer = pl_gpu_printer(&e);
    pl_put(text, "FUNCTION bool skip(const member_t *member)\n{\n");
    pl_put(text, "return %s;\n}\n\n",
           ir->skip == PL_NONE ? "false" : pl_value(&printer, ir->skip, 0).s);
    pl_put(text, "/* The share of worker number `worker` among the member's `workers`. */\n"
                 "FUNCTION void pass(const member_t *member, int64_t worker, int64_t workers, "
                 "state_t *state)\n{\n");
    if (ir->facts.vector_count > 0)
        (target.cpu_shape ? pl_emit_chunk_pass : pl_emit_gpu_pass)(&e);
    pl_put(text, "}\n\n");
    if (e.schedule.two_phases)
        emit_finish(&e);
    pl_put_verbatim(text, pl_embedded("codegen/gpu/text/kernel.cl"));
}
