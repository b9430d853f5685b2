/* A GPU kernel: sizes, the prelude, the formula's functions, and the kernel around them. */
#include "codegen/gpu/printer.h"
#include "ir/state.h"

/* The text of the .cl files of this folder, and of ir/binned.h. */
#include "gpu_text.h"

static void lay_out_arguments(const struct pl_facts *facts, int limit, struct pl_gpu_shape *shape)
{
    int pairs = facts->vector_count + 1;
    for (int s = 0; s < facts->scalar_count; s++)
        pairs += pl_gpu_opens_param(facts, s);
    int fixed = 16 * pairs + (int)sizeof(struct pl_gpu_header);
    int slots = facts->vector_count * (int)sizeof(struct pl_gpu_vector) +
                facts->scalar_count * (int)sizeof(struct pl_gpu_scalar);
    shape->slots_in_scratch = limit > 0 && fixed + slots > limit;
    shape->argument_bytes = fixed + (shape->slots_in_scratch ? 0 : slots);
}

/* Each is a long piece of code that needs many registers. */
static int count_functions(const struct pl_ir *ir)
{
    int count = 0;
    for (int i = 0; i < ir->node_count; i++)
        count += ir->nodes[i].op == PL_MATH && ir->nodes[i].phase == PL_PASS;
    return count;
}

struct pl_gpu_shape pl_gpu_shape(const struct pl_ir *ir, struct pl_gpu_target target)
{
    const struct pl_facts *facts = &ir->facts;
    /* On a CPU, atomics cost more than the other cores gain. */
    struct pl_gpu_shape shape = {.state = pl_gpu_state(ir, target),
                                 .two_phases = pl_writes_scalars(facts),
                                 .serial =
                                     facts->scatters && (facts->reproducible || target.cpu_shape)};
    int largest = 2;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        if ((int)plait_type_size(slot->type) > largest)
            largest = (int)plait_type_size(slot->type);
        shape.swaps_64 |= slot->adds && !shape.serial && pl_part_type(slot->type) == PLAIT_F64;
    }
    lay_out_arguments(facts, target.argument_bytes, &shape);
    /* A GPU wants 16-byte accesses, and about 64 bytes of loads in flight for each work-item. */
    shape.width = target.cpu_shape ? 16 / facts->lanes : 16 / largest;
    bool is_long = count_functions(ir) > 2;
    shape.unroll = target.cpu_shape || is_long || facts->reads > 2 ? 1 : facts->reads == 2 ? 2 : 4;
    /* OpenCL merges a whole group in local memory, of which 32 KiB are sure to be there. */
    shape.group = target.cpu_shape ? 1 : PL_GPU_GROUP;
    while (!target.is_cuda && shape.group * shape.state.bytes > 16384)
        shape.group /= 2;
    return shape;
}

static struct pl_word leaf(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    const struct pl_gpu_emitter *e = printer->context;
    const struct pl_gpu_share *shares = e->shape.state.shares;
    switch (node->op) {
    case PL_LENGTH: return pl_word("(wide_t)member->n");
    case PL_LOAD: return pl_word("x%d%c", node->index, "ri"[lane]);
    case PL_STATE:
        if (shares[node->index].bins)
            return pl_word("plain%d[%d]", node->index, node->part);
        return pl_word("(wide_t)state->value[%d]", shares[node->index].first_value + node->part);
    case PL_POSITION:
        return pl_word("member->n > 0 ? state->at[%d] : -1", shares[node->index].position);
    default: return pl_word("member->s%d%c", node->index, "ri"[lane]);
    }
}

struct pl_printer pl_gpu_printer(const struct pl_gpu_emitter *e)
{
    return (struct pl_printer){e->text, e->ir, .overloaded = true, .leaf = leaf, .context = e};
}

void pl_emit_vector_pointers(const struct pl_gpu_emitter *e)
{
    for (int x = 0; x < e->ir->facts.vector_count; x++) {
        int type = e->ir->facts.vectors[x].type;
        const char *storage = pl_storage_type(type);
        pl_put(e->text, "GLOBAL %s *const x%d = (GLOBAL %s *)member->x%d;\n", storage, x, storage,
               x);
        pl_put(e->text, "ASSUME_GLOBAL(x%d);\n", x);
        pl_put(e->text, "const int64_t x%d_inc = member->x%d_inc * %d;\n", x, x,
               1 + pl_is_complex(type));
    }
}

/* The groups that CUDA should fit on a multiprocessor: 4 allows 64 registers to a thread, and each
 * one fewer allows more. Left to itself the compiler spills a few to reach the next step. */
static int resident_groups(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    bool halves = e->shape.width * facts->lanes > 4;
    int demand = facts->vector_count + e->shape.state.bytes / 32 + halves +
                 facts->scalar_count / 3 + 2 * count_functions(e->ir);
    return demand <= 2 && !halves ? 4 : demand <= 4 ? 3 : demand <= 10 ? 2 : 1;
}

static void emit_sizes(const struct pl_gpu_emitter *e, const char *name)
{
    struct pl_gpu_target target = e->target;
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_norm_range range = pl_norm_range(facts->wide);
    const struct {
        const char *name;
        int value;
    } sizes[] = {{"CUDA", target.is_cuda},
                 {"CPU_SHAPE", target.cpu_shape},
                 {"HAS_F64", target.has_f64},
                 {"WIDE_F64", facts->wide == PLAIT_F64},
                 {"GROUP", e->shape.group},
                 {"RESIDENT", resident_groups(e)},
                 {"WIDTH", e->shape.width},
                 {"UNROLL", e->shape.unroll},
                 {"VECTORS", facts->vector_count},
                 {"SCALARS", facts->scalar_count},
                 {"BINS", e->shape.state.bins},
                 {"POSITIONS", e->shape.state.positions},
                 {"VALUES", e->shape.state.values},
                 {"TWO_PHASES", e->shape.two_phases},
                 {"SERIAL", e->shape.serial},
                 {"ADDS_F64", e->shape.swaps_64},
                 {"SLOTS_IN_SCRATCH", e->shape.slots_in_scratch},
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
    struct pl_word lanes = target.cpu_shape ? pl_word("%d", e->shape.width) : pl_word("%s", "");
    pl_put(e->text, "#define floats_t float%s\n", lanes.s);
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
    pl_put(text, "\n/* ---- The formula ---- */\n\ntypedef struct {\nint64_t n;\n");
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

    pl_put(text, "\n\n#define PL_FIND_MEMBER(member, m) \\\n    member.n = params.n;");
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
        const struct pl_gpu_share *share = &e->shape.state.shares[r];
        if (share->bins)
            pl_put(e->text, "wide_t plain%d[3];\nmake_plain(&state->bins[%d], %d, %d, plain%d);\n",
                   r, share->first_bins, share->bins, facts->reductions[r] == PL_NORM, r);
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
    struct pl_gpu_emitter e = {text, ir, target, .shape = pl_gpu_shape(ir, target)};
    for (int i = 0; i < ir->node_count; i++)
        if (ir->nodes[i].op == PL_LOAD)
            e.loads[ir->nodes[i].index] = true;
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->facts.vectors[x].via)
            e.indexes[ir->facts.vectors[x].via - 1] = true;
    emit_sizes(&e, name);
    pl_put_verbatim(text, gpu_prelude);
    if (e.shape.state.bins > 0) {
        pl_put_verbatim(text, gpu_binned);
        pl_put_verbatim(text, gpu_bins);
    }
    pl_put_verbatim(text, gpu_state);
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
    if (e.shape.two_phases)
        emit_finish(&e);
    pl_put_verbatim(text, gpu_kernel);
}
