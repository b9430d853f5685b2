/* The pass in the GPU shape: neighbouring work-items take neighbouring steps, in a grid-stride
 * loop. A work-item has the same elements whether or not it can load them wide, so a reduction's
 * bits do not depend on alignment or increments. */
#include "emit/gpu.h"

static int parts_of(const struct pl_slot *slot)
{
    return 1 + pl_is_complex(slot->type);
}

static int step_bytes(const struct pl_gpu_emitter *e, int x)
{
    return e->shape.width * (int)plait_type_size(e->ir->facts.vectors[x].type);
}

static struct pl_word place(const struct pl_slot *slot, int x, int lane, bool wide)
{
    return wide ? pl_word("p%d[u].e[%d * j + %d]", x, parts_of(slot), lane)
                : pl_word("x%d[i * x%d_inc + %d]", x, x, lane);
}

/* Element i: from memory, or if `wide` from lane j of the packs numbered u. */
static void emit_element(const struct pl_gpu_emitter *e, struct pl_printer printer, bool wide)
{
    const struct pl_facts *facts = &e->ir->facts;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        for (int lane = 0; slot->reads && lane < parts_of(slot); lane++)
            pl_put(e->text, "const %s x%d%c = from_%s(%s);\n", pl_c_type(pl_precision(slot->type)),
                   x, "ri"[lane], pl_type_name(pl_part_type(slot->type)),
                   place(slot, x, lane, wide).s);
    }
    for (int r = 0; r < facts->reduction_count; r++) {
        if (facts->reductions[r] != PL_ARGMAX) {
            pl_emit_gpu_sum(e, &printer, r, "wide_t", NULL);
            continue;
        }
        struct pl_word v = pl_value(&printer, e->ir->terms[r][0], 0);
        int w = e->word[r];
        pl_put(
            e->text,
            "const wide_t bid%d = %s && %s != %s ? INFINITY : %s;\n"
            "at%d = bid%d > best%d ? count + j : at%d;\nbest%d = bid%d > best%d ? bid%d : best%d;\n",
            w, wide ? "j == 0 && s == 0" : "i == 0", v.s, v.s, v.s, w, w, w, w, w, w, w, w, w);
    }
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        for (int lane = 0; slot->writes && lane < parts_of(slot); lane++)
            pl_put(e->text, "%s = to_%s(%s);\n", place(slot, x, lane, wide).s,
                   pl_type_name(pl_part_type(slot->type)),
                   pl_value(&printer, e->ir->stores[x], lane).s);
    }
}

/* All loads of an iteration come before its first store, which the compiler cannot arrange, as an
 * output may be an input. */
static void emit_wide_loop(const struct pl_gpu_emitter *e, const struct pl_printer *printer)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    pl_put(text, "ROLLED while (s < wide_stop) {\n");
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, "pack%d_t p%d[PL_UNROLL];\n", x, x);
    pl_put(text, "UNROLL for (int u = 0; u < PL_UNROLL; u++) {\n"
                 "if (u == 0 || s + u * workers < wide_stop) {\n");
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].reads)
            pl_put(text, "p%d[u] = ((GLOBAL const pack%d_t *)x%d)[s + u * workers];\n", x, x, x);
    pl_put(text, "}\n}\nUNROLL for (int u = 0; u < PL_UNROLL; u++) {\n"
                 "if (u == 0 || s < wide_stop) {\nUNROLL for (int j = 0; j < PL_WIDTH; j++) {\n");
    emit_element(e, *printer, true);
    pl_put(text, "}\n");
    for (int x = 0; x < facts->vector_count; x++)
        if (facts->vectors[x].writes)
            pl_put(text, "((GLOBAL pack%d_t *)x%d)[s] = p%d[u];\n", x, x, x);
    pl_put(text, "s += workers;\n%s}\n}\n}\n", e->positions ? "count += PL_WIDTH;\n" : "");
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
               e->shape.width * parts_of(&facts->vectors[x]), x);
    pl_put(text, "const int64_t n = member->n;\nconst bool wide = true");
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, " && member->x%d_inc == 1 && (size_t)x%d %% %d == 0", x, x, step_bytes(e, x));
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

    pl_put(text, "/* Runs of 128 terms keep an f32 sum accurate. */\nwhile (s * PL_WIDTH < n) {\n"
                 "const int64_t start = s, stop = s + 128 / PL_WIDTH * workers;\n"
                 "const int64_t wide_stop = stop < wide_steps ? stop : wide_steps;\n");
    for (int w = 0; w < e->sums; w++)
        pl_put(text, "wide_t sum%d = 0;\n", w);
    for (int w = 0; w < e->positions; w++)
        pl_put(text, "wide_t best%d = -INFINITY;\nint at%d = 0;\n", w, w);
    pl_put(text, "%s", e->positions ? "int count = 0; /* of the run's terms so far */\n" : "");
    emit_wide_loop(e, &printer);
    pl_put(text,
           "ROLLED for (; s < stop && s * PL_WIDTH < n; s += workers%s) {\n"
           "ROLLED for (int j = 0; j < PL_WIDTH && s * PL_WIDTH + j < n; j++) {\n"
           "const int64_t i = s * PL_WIDTH + j;\n",
           e->positions ? ", count += PL_WIDTH" : "");
    emit_element(e, printer, false);
    pl_put(text, "}\n}\n");
    for (int w = 0; w < e->sums; w++)
        pl_put(text, "state->sum[%d] += sum%d;\n", w, w);
    for (int w = 0; w < e->positions; w++)
        pl_put(text,
               "offer(state, %d, best%d, (start + at%d / PL_WIDTH * workers) * PL_WIDTH + "
               "at%d %% PL_WIDTH);\n",
               w, w, w, w);
    pl_put(text, "(void)start;\n}\n");
}
