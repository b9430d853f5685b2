/* The pass in the GPU shape: neighbouring work-items take neighbouring steps, in a grid-stride
 * loop. A work-item has the same elements whether or not it can load them wide, so a reduction's
 * bits do not depend on alignment or increments. */
#include "codegen/gpu/printer.h"

static int parts_of(const struct pl_slot *slot)
{
    return 1 + pl_is_complex(slot->type);
}

static int step_bytes(const struct pl_gpu_emitter *e, int x)
{
    return e->schedule.width * pl_size(e->ir->facts.vectors[x].type);
}

/* Whether a vector's steps are loaded whole, where they can be. */
static bool loads_packs(const struct pl_gpu_emitter *e, int x)
{
    return !e->ir->facts.vectors[x].via && (e->loads[x] || e->indexes[x]);
}

static struct pl_word place(const struct pl_slot *slot, int x, int lane, bool wide)
{
    if (slot->via)
        return pl_word("x%d[index%d * x%d_inc + %d]", x, slot->via - 1, x, lane);
    return wide ? pl_word("p%d[u].e[%d * j + %d]", x, parts_of(slot), lane)
                : pl_word("x%d[i * x%d_inc + %d]", x, x, lane);
}

/* What goes to a vector's memory. A copy is not converted and back. */
static struct pl_word stored_bits(struct pl_printer *printer, int x, int lane)
{
    const struct pl_ir *ir = printer->ir;
    if (pl_is_copy(ir, x))
        return pl_word("b%d%c", ir->nodes[ir->stores[x]].index, "ri"[lane]);
    return pl_word("to_%s(%s)", pl_type_name(pl_part_type(ir->facts.vectors[x].type)),
                   pl_value(printer, ir->stores[x], lane).s);
}

static void emit_store(const struct pl_gpu_emitter *e, struct pl_printer *printer, int x, bool wide)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    const char *part = pl_type_name(pl_part_type(slot->type));
    struct pl_word values[2];
    for (int lane = 0; lane < parts_of(slot); lane++)
        values[lane] = stored_bits(printer, x, lane);
    if (slot->via && !slot->adds && pl_is_complex(slot->type)) {
        pl_put(e->text, "STORE_PAIR(%s, %s, %s, %s)\n", pl_storage_type(slot->type),
               place(slot, x, 0, wide).s, values[0].s, values[1].s);
        return;
    }
    for (int lane = 0; lane < parts_of(slot); lane++) {
        if (slot->adds)
            pl_put(e->text, "add_%s(&%s, %s);\n", part, place(slot, x, lane, wide).s,
                   values[lane].s);
        else
            pl_put(e->text, "%s = %s;\n", place(slot, x, lane, wide).s, values[lane].s);
    }
}

/* The loads of the components of site i, or their stores. */
static void emit_components(const struct pl_gpu_emitter *e, struct pl_printer *printer,
                            enum pl_op op)
{
    for (int i = 0; i < e->ir->node_count; i++) {
        const struct pl_node *node = &e->ir->nodes[i];
        if (node->op != op || !e->ir->facts.vectors[node->index].components)
            continue;
        const int x = node->index, type = e->ir->facts.vectors[x].type;
        const char *part = pl_type_name(pl_part_type(type));
        for (int lane = 0; lane <= pl_is_complex(type); lane++) {
            const struct pl_word memory =
                pl_word("x%d[i * x%d_inc + %s + %d]", x, x,
                        pl_component_offset(&e->ir->facts, x, node->part).s, lane);
            if (op == PL_LOAD)
                pl_put(e->text, "const %s x%d_%d%c = from_%s(%s);\n", pl_c_type(node->precision), x,
                       node->part, "ri"[lane], part, memory.s);
            else
                pl_put(e->text, "%s = to_%s(%s);\n", memory.s, part,
                       pl_value(printer, node->args[0], lane).s);
        }
    }
}

/* Element i: from memory, or if `wide` from lane j of the packs numbered u. */
static void emit_element(const struct pl_gpu_emitter *e, struct pl_printer printer, bool wide)
{
    const struct pl_facts *facts = &e->ir->facts;
    if (e->ir->facts.has_position)
        pl_put(e->text, "const double element = (double)(member->origin + member->first + %s);\n",
               wide ? "s * PL_WIDTH + j" : "i");
    for (int x = 0; x < facts->vector_count; x++)
        if (e->indexes[x])
            pl_put(e->text, "const int64_t index%d = %s;\n", x,
                   place(&facts->vectors[x], x, 0, wide).s);
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        for (int lane = 0; e->loads[x] && lane < parts_of(slot); lane++) {
            pl_put(e->text, "const %s b%d%c = %s;\n", pl_storage_type(slot->type), x, "ri"[lane],
                   place(slot, x, lane, wide).s);
            pl_put(e->text, "const %s x%d%c = from_%s(b%d%c);\n",
                   pl_c_type(pl_precision(slot->type)), x, "ri"[lane],
                   pl_type_name(pl_part_type(slot->type)), x, "ri"[lane]);
        }
    }
    emit_components(e, &printer, PL_LOAD);
    pl_emit_terms(e, &printer,
                  (struct pl_gpu_place){wide ? "(j == 0 && member->first + s == 0)"
                                             : "member->first + i == 0",
                                        "count + j", NULL});
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].writes && !facts->vectors[x].components)
            emit_store(e, &printer, x, wide);
    emit_components(e, &printer, PL_PUT);
}

/* All loads of an iteration come before its first store, which the compiler cannot arrange, as an
 * output may be an input. */
static void emit_wide_loop(const struct pl_gpu_emitter *e, const struct pl_printer *printer)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    if (facts->components) /* a site is as much as a work-item can hold */
        return;
    pl_put(text, "ROLLED while (s < wide_stop) {\n");
    for (int x = 0; x < facts->vector_count; x++)
        if (!facts->vectors[x].via)
            pl_put(text, "pack%d_t p%d[PL_UNROLL];\n", x, x);
    pl_put(text, "UNROLL for (int u = 0; u < PL_UNROLL; u++) {\n"
                 "if (u == 0 || s + u * workers < wide_stop) {\n");
    for (int x = 0; x < facts->vector_count; x++)
        if (loads_packs(e, x))
            pl_put(text, "p%d[u] = ((GLOBAL const pack%d_t *)x%d)[s + u * workers];\n", x, x, x);
    pl_put(text, "}\n}\nUNROLL for (int u = 0; u < PL_UNROLL; u++) {\n"
                 "if (u == 0 || s < wide_stop) {\nUNROLL for (int j = 0; j < PL_WIDTH; j++) {\n");
    emit_element(e, *printer, true);
    pl_put(text, "}\n");
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].writes && !facts->vectors[x].via)
            pl_put(text, "((GLOBAL pack%d_t *)x%d)[s] = p%d[u];\n", x, x, x);
    pl_put(text, "s += workers;\n%s}\n}\n}\n",
           e->schedule.state.positions ? "count += PL_WIDTH;\n" : "");
}

void pl_emit_gpu_pass(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    bool reduces = facts->reduction_count > 0;
    struct pl_printer printer = pl_gpu_printer(e);
    pl_emit_vector_pointers(e);
    pl_print_invariants(&printer);
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, "typedef struct ALIGNED(%d) { %s e[%d]; } pack%d_t;\n", step_bytes(e, x),
               pl_storage_type(facts->vectors[x].type),
               e->schedule.width * parts_of(&facts->vectors[x]), x);
    pl_put(text, "const int64_t n = member->length;\nconst bool wide = %s",
           facts->components ? "false" : "true");
    for (int x = 0; x < facts->vector_count; x++)
        if (!facts->vectors[x].via)
            pl_put(text, " && member->x%d_inc == 1 && (size_t)x%d %% %d == 0", x, x,
                   step_bytes(e, x));
    pl_put(text, ";\nconst int64_t wide_steps = wide ? (int64_t)((size_t)n / PL_WIDTH) : 0;\n"
                 "int64_t s = worker;\n");

    if (!reduces) {
        pl_put(text, "const int64_t wide_stop = wide_steps;\n");
        emit_wide_loop(e, &printer);
        pl_put(text, "ROLLED "
                     "for (int64_t i = wide_steps * PL_WIDTH + worker; i < n; i += workers) {\n");
        emit_element(e, printer, false);
        pl_put(text, "}\n");
        return;
    }

    bool counts = e->schedule.state.positions > 0;
    pl_put(
        text,
        "#define POSITION(count) (member->first + (start + count / PL_WIDTH * workers) * PL_WIDTH + "
        "count %% PL_WIDTH)\n");
    pl_emit_pass_start(e);
    /* Plain f64 sums need only one run, and so half the registers. */
    if (facts->wide == PLAIT_F64 && !facts->reproducible && !counts)
        pl_put(text, "{\nconst int64_t stop = NOWHERE;\n");
    else
        pl_put(text, "/* Runs of 128 terms keep f32 sums accurate, and slices in range. */\n"
                     "while (s * PL_WIDTH < n) {\n"
                     "const int64_t stop = s + 128 / PL_WIDTH * workers;\n");
    pl_put(text, "const int64_t wide_stop = stop < wide_steps ? stop : wide_steps;\n");
    pl_emit_run_start(e);
    pl_put(text, "%s",
           counts ? "const int64_t start = s;\nint count = 0; /* of the run's terms so far */\n"
                  : "");
    emit_wide_loop(e, &printer);
    pl_put(text,
           "ROLLED for (; s < stop && s * PL_WIDTH < n; s += workers%s) {\n"
           "ROLLED for (int j = 0; j < PL_WIDTH && s * PL_WIDTH + j < n; j++) {\n"
           "const int64_t i = s * PL_WIDTH + j;\n",
           counts ? ", count += PL_WIDTH" : "");
    emit_element(e, printer, false);
    pl_put(text, "}\n}\n");
    pl_emit_run_end(e);
    pl_put(text, "}\n");
}
