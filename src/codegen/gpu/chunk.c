/* The pass in the CPU shape of OpenCL: a work-item takes a contiguous chunk, in OpenCL's vector
 * types. A step that is strided, indexed or cut short goes through a private array, so there is
 * one body. */
#include "codegen/gpu/printer.h"

static int lanes_of(const struct pl_gpu_emitter *e, const struct pl_slot *slot)
{
    return e->schedule.width * (1 + pl_is_complex(slot->type));
}

/* Copies the elements of a step between a vector and its private array. A load fills the array with
 * the last of them, so that the spare lanes compute nothing that the elements do not. */
static void emit_copy(const struct pl_gpu_emitter *e, int x, int component, bool load)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    int parts = 1 + pl_is_complex(slot->type);
    struct pl_word own = pl_word("t%d[j]", x),
                   element = pl_word("(i + min(j / %d, count - 1))", parts);
    if (slot->via)
        element = pl_word("x%d[%s * x%d_inc]", slot->via - 1, element.s, slot->via - 1);
    struct pl_word memory = pl_word("x%d[%s * x%d_inc + %s + j %% %d]", x, element.s, x,
                                    pl_component_offset(&e->ir->facts, x, component).s, parts);
    pl_put(e->text, "ROLLED for (int j = 0; j < %s * %d; j++) {\n%s %s %s;\n}\n",
           load ? "PL_WIDTH" : "count", parts, load ? own.s : memory.s,
           !load && slot->adds ? "+=" : "=", load ? memory.s : own.s);
}

/* Sets p3, the whole step of a vector in its computing type, and b3, its bits, from `pointer`; or
 * the reverse. A copy is not converted and back. */
static void emit_move(const struct pl_gpu_emitter *e, int x, const char *space, const char *pointer,
                      bool load)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    int part = pl_part_type(slot->type), n = lanes_of(e, slot);
    if (load)
        pl_put(e->text, "b%d = vload%d(0, %s);\n", x, n, pointer);
    if (!load && pl_is_copy(e->ir, x))
        pl_put(e->text, "vstore%d(b%d, 0, %s);\n", n, e->ir->nodes[e->ir->stores[x]].index,
               pointer);
    else if (part == PLAIT_F16 && load)
        pl_put(e->text, "p%d = vload_half%d(0, (%s const half *)(%s));\n", x, n, space, pointer);
    else if (part == PLAIT_F16)
        pl_put(e->text, "vstore_half%d_rte(p%d, 0, (%s half *)(%s));\n", n, x, space, pointer);
    else if (part == PLAIT_BF16 && load)
        pl_put(e->text, "p%d = as_float%d(convert_uint%d(b%d) << 16);\n", x, n, n, x);
    else if (part == PLAIT_BF16)
        pl_put(e->text,
               "const uint%d b = as_uint%d(p%d);\nvstore%d(convert_ushort%d((p%d != p%d ? "
               "b | 0x400000U : b + 0x7FFFU + (b >> 16 & 1U)) >> 16), 0, %s);\n",
               n, n, x, n, n, x, x, pointer);
    else if (pl_is_fixed(part) && load)
        pl_put(e->text, "p%d = convert_float%d(b%d);\n", x, n, x);
    else if (pl_is_fixed(part))
        pl_put(e->text, "vstore%d(convert_%s%d(rint(p%d)), 0, %s);\n", n, pl_storage_type(part), n,
               x, pointer);
    else if (pl_is_integer(part) && load)
        pl_put(e->text, "p%d = convert_double%d(b%d);\n", x, n, x);
    else if (pl_is_integer(part))
        pl_put(e->text, "vstore%d(convert_%s%d(p%d), 0, %s);\n", n,
               part == PLAIT_I32 ? "int" : "long", n, x, pointer);
    else if (load)
        pl_put(e->text, "p%d = b%d;\n", x, x);
    else
        pl_put(e->text, "vstore%d(p%d, 0, %s);\n", n, x, pointer);
}

static void emit_access(const struct pl_gpu_emitter *e, int x, int component, bool load, bool whole)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    pl_put(e->text, "{\n");
    if (whole && !slot->via) {
        emit_move(e, x, "GLOBAL", pl_word("x%d + i * %d", x, 1 + pl_is_complex(slot->type)).s,
                  load);
    } else {
        pl_put(e->text, "%s t%d[%d];\n", pl_storage_type(slot->type), x, lanes_of(e, slot));
        if (load)
            emit_copy(e, x, component, true);
        emit_move(e, x, "", pl_word("t%d", x).s, load);
        if (!load)
            emit_copy(e, x, component, false);
    }
    pl_put(e->text, "}\n");
}

/* The swizzle for one part of 8 complex numbers. Where the order of the elements does not matter,
 * it is the one that SIMD shuffles give without crossing the halves of a register. */
static const char *swizzle(const struct pl_ir *ir, int lane)
{
    const struct pl_facts *facts = &ir->facts;
    bool any_order = facts->reduction_count == 0 && !ir->facts.has_position;
    for (int x = 0; x < facts->vector_count; x++)
        any_order = any_order && pl_is_complex(facts->vectors[x].type);
    if (!any_order)
        return lane ? ".odd" : ".even";
    if (facts->precision == PLAIT_F64)
        return lane ? ".s15379dbf" : ".s04268cae";
    return lane ? ".s139b57df" : ".s028a46ce";
}

/* Declares p3 for a vector, and b3 if it is loaded. */
static void declare_step(const struct pl_gpu_emitter *e, int x, bool loads)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    pl_put(e->text, "%s%d p%d;\n", pl_c_type(pl_precision(slot->type)), lanes_of(e, slot), x);
    if (loads)
        pl_put(e->text, "%s%d b%d;\n",
               slot->type == PLAIT_I64 ? "long" : pl_storage_type(slot->type), lanes_of(e, slot),
               x);
}

/* The loads of the components of a step's sites, or their stores. */
static void emit_components(const struct pl_gpu_emitter *e, struct pl_printer *printer,
                            enum pl_op op)
{
    for (int i = 0; i < e->ir->node_count; i++) {
        const struct pl_node *node = &e->ir->nodes[i];
        if (node->op != op || !e->ir->facts.vectors[node->index].components)
            continue;
        const int x = node->index;
        const bool complex = pl_is_complex(e->ir->facts.vectors[x].type);
        if (op == PL_LOAD)
            emit_access(e, x, node->part, true, false);
        for (int lane = 0; lane <= complex; lane++) {
            const char *part = complex ? swizzle(e->ir, lane) : "";
            if (op == PL_LOAD)
                pl_put(e->text, "const %s%d x%d_%d%c = p%d%s;\n", pl_c_type(node->precision),
                       e->schedule.width, x, node->part, "ri"[lane], x, part);
            else
                pl_put(e->text, "p%d%s = %s;\n", x, part, pl_value(printer, node->args[0], lane).s);
        }
        if (op == PL_PUT)
            emit_access(e, x, node->part, false, false);
    }
}

static void emit_step(const struct pl_gpu_emitter *e, struct pl_printer printer, bool whole)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        const char *type = pl_c_type(pl_precision(slot->type));
        if (slot->reads || slot->writes)
            declare_step(e, x, slot->reads);
        if (!e->loads[x])
            continue;
        emit_access(e, x, 0, true, whole);
        if (pl_is_complex(slot->type))
            pl_put(text, "const %s%d x%dr = p%d%s, x%di = p%d%s;\n", type, e->schedule.width, x, x,
                   swizzle(e->ir, 0), x, x, swizzle(e->ir, 1));
        else
            pl_put(text, "const %s%d x%dr = p%d;\n", type, e->schedule.width, x, x);
    }
    if (e->ir->facts.has_position)
        pl_put(
            text,
            "const lanes_t element = convert_double%d(member->origin + member->first + i + min(lane, (mask_t)(count - 1)));\n",
            e->schedule.width);
    emit_components(e, &printer, PL_LOAD);
    pl_emit_terms(e, &printer,
                  (struct pl_gpu_place){"lane + (mask_t)(member->first + i != 0) == 0",
                                        "(mask_t)(i - start)", whole ? NULL : "inside"});
    for (int x = 0; x < facts->vector_count; x++) {
        bool complex = pl_is_complex(facts->vectors[x].type);
        if (!facts->vectors[x].writes || facts->vectors[x].components)
            continue;
        for (int lane = 0; lane <= complex; lane++)
            pl_put(text, "p%d%s = %s;\n", x, complex ? swizzle(e->ir, lane) : "",
                   pl_value(&printer, e->ir->stores[x], lane).s);
        emit_access(e, x, 0, false, whole);
    }
    emit_components(e, &printer, PL_PUT);
}

void pl_emit_chunk_pass(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    int width = e->schedule.width;
    bool short_runs = (pl_has_reduction(facts, PL_SUM) || pl_has_reduction(facts, PL_NORM)) &&
                      (facts->wide == PLAIT_F32 || facts->reproducible);
    struct pl_printer printer = pl_gpu_printer(e);
    printer.width = width;
    pl_emit_vector_pointers(e);
    pl_print_invariants(&printer);
    pl_emit_pass_start(e);
    pl_put(
        text,
        "#define POSITION(count) (member->first + start + count + j)\nconst mask_t lane = (mask_t)(0");
    for (int lane = 1; lane < width; lane++)
        pl_put(text, ", %d", lane);
    pl_put(text, ");\nconst bool contiguous = true");
    for (int x = 0; x < facts->vector_count; x++)
        if (!facts->vectors[x].via && !e->indexes[x])
            pl_put(text, " && member->x%d_inc == 1", x);
    pl_put(
        text,
        ";\nconst int64_t n = member->length;\n"
        "const int64_t share = workers == 1 ? n : ((n + workers - 1) / workers + 63) / 64 * 64;\n"
        "const int64_t end = min(n, (worker + 1) * share);\n"
        "/* Runs of 128 terms keep f32 sums accurate, and slices in range. */\n"
        "for (int64_t i = worker * share; i < end;) {\n"
        "const int64_t start = i, stop = min(end, start + %d * PL_WIDTH);\n",
        short_runs ? 128 : 1 << 16);
    pl_emit_run_start(e);
    if (!facts->components) {
        pl_put(text, "ROLLED for (; contiguous && i + PL_WIDTH <= stop; i += PL_WIDTH) {\n"
                     "const int count = PL_WIDTH;\n");
        emit_step(e, printer, true);
        pl_put(text, "}\n");
    }
    pl_put(text, "ROLLED for (; i < stop; i += PL_WIDTH) {\n"
                 "const int count = (int)min(stop - i, (int64_t)PL_WIDTH);\n"
                 "const mask_t inside = lane < (mask_t)count;\n");
    emit_step(e, printer, false);
    pl_put(text, "}\n");
    pl_emit_run_end(e);
    pl_put(text, "}\n");
}
