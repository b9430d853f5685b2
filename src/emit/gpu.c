/* A GPU kernel: sizes, the prelude, the formula's functions, and the kernel around them. */
#include "emit/gpu.h"
#include "emit/abi.h"
#include "formula/state.h"

/* The text of gpu_prelude.cl and gpu_kernel.cl. */
#include "gpu_text.h"

/* The sums that a reduction keeps. */
static int sums_of(const struct pl_ir *ir, int r)
{
    int kind = ir->facts.reductions[r];
    return kind == PL_ARGMAX ? 0 : kind == PL_NORM ? 3 : pl_term_lanes(ir, r);
}

struct pl_gpu_shape pl_gpu_shape(const struct pl_ir *ir, struct pl_gpu_target target)
{
    const struct pl_facts *facts = &ir->facts;
    int largest = 2, words = 0;
    for (int x = 0; x < facts->vector_count; x++)
        if ((int)plait_type_size(facts->vectors[x].type) > largest)
            largest = (int)plait_type_size(facts->vectors[x].type);
    for (int r = 0; r < facts->reduction_count; r++)
        words += facts->reductions[r] == PL_ARGMAX ? 2 : sums_of(ir, r);

    struct pl_gpu_shape shape = {.state_bytes = 8 * (words ? words : 1),
                                 .two_phases = pl_writes_scalars(facts)};
    /* A GPU wants 16-byte accesses, and about 64 bytes of loads in flight for each work-item. */
    shape.width = target.cpu_shape ? 16 / facts->lanes : 16 / largest;
    shape.unroll = target.cpu_shape || facts->reads > 2 ? 1 : facts->reads == 2 ? 2 : 4;
    /* OpenCL merges a whole group in local memory, of which 32 KiB are sure to be there. */
    shape.group = target.cpu_shape ? 1 : PL_GPU_GROUP;
    while (!target.is_cuda && shape.group * shape.state_bytes > 16384)
        shape.group /= 2;
    return shape;
}

static struct pl_word leaf(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    const struct pl_gpu_emitter *e = printer->context;
    switch (node->op) {
    case PL_LENGTH: return pl_word("(wide_t)member->n");
    case PL_LOAD: return pl_word("x%d%c", node->index, "ri"[lane]);
    case PL_STATE: return pl_word("(wide_t)state->sum[%d]", e->word[node->index] + node->part);
    case PL_POSITION: return pl_word("member->n > 0 ? state->at[%d] : -1", e->word[node->index]);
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

void pl_emit_gpu_sum(const struct pl_gpu_emitter *e, struct pl_printer *printer, int r,
                     const char *type, const char *mask)
{
    const struct pl_ir *ir = e->ir;
    for (int lane = 0; lane < pl_term_lanes(ir, r); lane++) {
        int w = e->word[r], b = ir->terms[r][1];
        struct pl_word x = pl_value(printer, ir->terms[r][0], lane), y = {""};
        if (b != PL_NONE)
            y = pl_value(printer, b, lane);
        if (ir->facts.reductions[r] == PL_NORM) {
            x = mask ? pl_word("(%s ? %s : (%s)0)", mask, x.s, type) : x;
            pl_put(e->text, "ADD_SQUARE(%s, %s, sum%d, sum%d, sum%d);\n", type, x.s, w, w + 1,
                   w + 2);
            continue;
        }
        w += lane;
        struct pl_word sum = b == PL_NONE ? pl_word("sum%d + %s", w, x.s)
                                          : pl_word("fma(%s, %s, sum%d)", x.s, y.s, w);
        sum = mask ? pl_word("%s ? %s : sum%d", mask, sum.s, w) : sum;
        pl_put(e->text, "sum%d = %s;\n", w, sum.s);
    }
}

/* The groups that CUDA should fit on a multiprocessor: 4 allows 64 registers to a thread, and each
 * one fewer allows more. Left to itself the compiler spills a few to reach the next step. */
static int resident_groups(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    bool halves = e->shape.width * facts->lanes > 4;
    int demand = facts->vector_count + e->shape.state_bytes / 32 + halves + facts->scalar_count / 3;
    return demand <= 2 && !halves ? 4 : demand <= 4 ? 3 : demand <= 10 ? 2 : 1;
}

static void emit_sizes(const struct pl_gpu_emitter *e, const char *name,
                       struct pl_gpu_target target)
{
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
                 {"SUMS", e->sums},
                 {"POSITIONS", e->positions},
                 {"TWO_PHASES", e->shape.two_phases},
                 {"COUNTER_BYTES", PL_GPU_COUNTER_BYTES}};
    pl_put(e->text, "#define PL_NAME plait_%s\n", name);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        pl_put(e->text, "#define PL_%s %d\n", sizes[i].name, sizes[i].value);
    pl_put(e->text, "#define PL_NORM_SMALL %s\n#define PL_NORM_BIG %s\n",
           pl_literal(range.small, facts->wide).s, pl_literal(range.big, facts->wide).s);
    pl_put(e->text, "#define PL_NORM_UP %s\n#define PL_NORM_DOWN %s\n",
           pl_literal(range.up, facts->wide).s, pl_literal(1 / range.up, facts->wide).s);
    pl_put(e->text, "#define wide_t %s\n#define total_t %s\n\n", pl_c_type(facts->wide),
           target.has_f64 ? "double" : "float");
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
    for (int i = 0; i < vectors + facts->scalar_count; i++)
        pl_put(text, "%s GLOBAL char *data%d, GLOBAL char *table%d", i > 0 ? "," : "", i, i);

    pl_put(text, "\n\n#define PL_FIND_MEMBER(member, m) \\\n    member.n = params.n;");
    for (int x = 0; x < vectors; x++)
        pl_put(text,
               " \\\n    member.x%d = locate(data%d, table%d, (int)params.vectors[%d].layout, "
               "params.vectors[%d].offset, params.vectors[%d].stride, m);"
               " \\\n    member.x%d_inc = params.vectors[%d].inc;",
               x, x, x, x, x, x, x, x);
    for (int s = 0; s < facts->scalar_count; s++)
        for (int lane = 0; facts->scalars[s].reads && lane <= pl_is_complex(facts->scalars[s].type);
             lane++)
            pl_put(
                text,
                " \\\n    member.s%d%c = load_scalar(data%d, table%d, params.scalars[%d], m, %d);",
                s, "ri"[lane], vectors + s, vectors + s, s, lane);

    pl_put(text, "\n\n#define PL_FINISH(member, state, m) \\\n    results_t out; \\\n"
                 "    finish(&member, &state, &out);");
    for (int s = 0; s < facts->scalar_count; s++) {
        bool position = facts->scalars[s].kind == PL_INDEX;
        if (facts->scalars[s].writes)
            pl_put(text, " \\\n    store_%s(data%d, table%d, params.scalars[%d], m, out.s%dr%s);",
                   position ? "position" : "scalar", vectors + s, vectors + s, s, s,
                   position ? "" : pl_word(", out.s%di", s).s);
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
    struct pl_gpu_emitter e = {.text = text, .ir = ir, .shape = pl_gpu_shape(ir, target)};
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        e.word[r] = ir->facts.reductions[r] == PL_ARGMAX ? e.positions++ : e.sums;
        e.sums += sums_of(ir, r);
    }
    emit_sizes(&e, name, target);
    pl_put_verbatim(text, gpu_prelude);
    emit_member(&e);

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
