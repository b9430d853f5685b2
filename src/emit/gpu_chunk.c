/* The pass in the CPU shape of OpenCL: a work-item takes a contiguous chunk, in OpenCL's vector
 * types. A step that is strided or cut short goes through a private array, so there is one body. */
#include "emit/gpu.h"

static int lanes_of(const struct pl_gpu_emitter *e, const struct pl_slot *slot)
{
    return e->shape.width * (1 + pl_is_complex(slot->type));
}

/* Copies the elements of a step between a vector and its private array. */
static void emit_copy(const struct pl_gpu_emitter *e, int x, bool load)
{
    int parts = 1 + pl_is_complex(e->ir->facts.vectors[x].type);
    struct pl_word own = pl_word("t%d[j]", x);
    struct pl_word memory = pl_word("x%d[(i + j / %d) * x%d_inc + j %% %d]", x, parts, x, parts);
    pl_put(e->text, "ROLLED for (int j = 0; j < count * %d; j++) {\n%s = %s;\n}\n", parts,
           load ? own.s : memory.s, load ? memory.s : own.s);
}

/* Sets p3, the whole step of a vector in its computing type, from `pointer`; or the reverse. */
static void emit_move(const struct pl_gpu_emitter *e, int x, const char *space, const char *pointer,
                      bool load)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    int part = pl_part_type(slot->type), n = lanes_of(e, slot);
    if (part == PLAIT_F16 && load)
        pl_put(e->text, "p%d = vload_half%d(0, (%s const half *)(%s));\n", x, n, space, pointer);
    else if (part == PLAIT_F16)
        pl_put(e->text, "vstore_half%d_rte(p%d, 0, (%s half *)(%s));\n", n, x, space, pointer);
    else if (part == PLAIT_BF16 && load)
        pl_put(e->text, "p%d = as_float%d(convert_uint%d(vload%d(0, %s)) << 16);\n", x, n, n, n,
               pointer);
    else if (part == PLAIT_BF16)
        pl_put(e->text,
               "const uint%d b = as_uint%d(p%d);\nvstore%d(convert_ushort%d((p%d != p%d ? "
               "b | 0x400000U : b + 0x7FFFU + (b >> 16 & 1U)) >> 16), 0, %s);\n",
               n, n, x, n, n, x, x, pointer);
    else if (load)
        pl_put(e->text, "p%d = vload%d(0, %s);\n", x, n, pointer);
    else
        pl_put(e->text, "vstore%d(p%d, 0, %s);\n", n, x, pointer);
}

static void emit_access(const struct pl_gpu_emitter *e, int x, bool load, bool whole)
{
    const struct pl_slot *slot = &e->ir->facts.vectors[x];
    pl_put(e->text, "{\n");
    if (whole) {
        emit_move(e, x, "GLOBAL", pl_word("x%d + i * %d", x, 1 + pl_is_complex(slot->type)).s,
                  load);
    } else {
        pl_put(e->text, "%s t%d[%d] = {0};\n", pl_storage_type(slot->type), x, lanes_of(e, slot));
        if (load)
            emit_copy(e, x, true);
        emit_move(e, x, "", pl_word("t%d", x).s, load);
        if (!load)
            emit_copy(e, x, false);
    }
    pl_put(e->text, "}\n");
}

/* The swizzle for one part of 8 complex numbers. Where the order of the elements does not matter,
 * it is the one that SIMD shuffles give without crossing the halves of a register. */
static const char *swizzle(const struct pl_facts *facts, int lane)
{
    bool any_order = facts->reduction_count == 0;
    for (int x = 0; x < facts->vector_count; x++)
        any_order = any_order && pl_is_complex(facts->vectors[x].type);
    if (!any_order)
        return lane ? ".odd" : ".even";
    if (facts->precision == PLAIT_F64)
        return lane ? ".s15379dbf" : ".s04268cae";
    return lane ? ".s139b57df" : ".s028a46ce";
}

static void emit_step(const struct pl_gpu_emitter *e, struct pl_printer printer, bool whole)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        const char *type = pl_c_type(pl_precision(slot->type));
        pl_put(text, "%s%d p%d;\n", type, lanes_of(e, slot), x);
        if (!slot->reads)
            continue;
        emit_access(e, x, true, whole);
        if (pl_is_complex(slot->type))
            pl_put(text, "const %s%d x%dr = p%d%s, x%di = p%d%s;\n", type, e->shape.width, x, x,
                   swizzle(facts, 0), x, x, swizzle(facts, 1));
        else
            pl_put(text, "const %s%d x%dr = p%d;\n", type, e->shape.width, x, x);
    }
    for (int r = 0; r < facts->reduction_count; r++) {
        if (facts->reductions[r] != PL_ARGMAX) {
            pl_emit_gpu_sum(e, &printer, r, "lanes_t", whole ? NULL : "inside");
            continue;
        }
        struct pl_word v = pl_value(&printer, e->ir->terms[r][0], 0);
        int w = e->word[r];
        pl_put(
            text,
            "lanes_t bid%d = %s;\nif (i == 0 && bid%d.s0 != bid%d.s0) {\nbid%d.s0 = INFINITY;\n}\n"
            "const mask_t wins%d = (bid%d > best%d)%s;\n",
            w, v.s, w, w, w, w, w, w, whole ? "" : " & inside");
        pl_put(text,
               "at%d = wins%d ? (mask_t)(i - start) : at%d;\nbest%d = wins%d ? bid%d : best%d;\n",
               w, w, w, w, w, w, w);
    }
    for (int x = 0; x < facts->vector_count; x++) {
        bool complex = pl_is_complex(facts->vectors[x].type);
        if (!facts->vectors[x].writes)
            continue;
        for (int lane = 0; lane <= complex; lane++)
            pl_put(text, "p%d%s = %s;\n", x, complex ? swizzle(facts, lane) : "",
                   pl_value(&printer, e->ir->stores[x], lane).s);
        emit_access(e, x, false, whole);
    }
}

/* Merges the lanes of the accumulators into the state, in order. */
static void emit_flush(const struct pl_gpu_emitter *e)
{
    for (int w = 0; w < e->sums; w++) {
        pl_put(e->text, "state->sum[%d] += 0", w);
        for (int lane = 0; lane < e->shape.width; lane++)
            pl_put(e->text, " + (total_t)sum%d.s%x", w, (unsigned)lane);
        pl_put(e->text, ";\n");
    }
    for (int w = 0; w < e->positions; w++)
        for (int lane = 0; lane < e->shape.width; lane++)
            pl_put(e->text, "offer(state, %d, best%d.s%x, start + at%d.s%x + %d);\n", w, w,
                   (unsigned)lane, w, (unsigned)lane, lane);
}

void pl_emit_chunk_pass(const struct pl_gpu_emitter *e)
{
    const struct pl_facts *facts = &e->ir->facts;
    struct pl_text *text = e->text;
    int width = e->shape.width;
    bool adds_f32 = e->sums > 0 && facts->wide == PLAIT_F32;
    struct pl_printer printer = pl_gpu_printer(e);
    printer.width = width;
    pl_emit_vector_pointers(e);
    pl_print_invariants(&printer);
    pl_put(text, "typedef %s%d lanes_t;\ntypedef %s%d mask_t;\nconst bool contiguous = true",
           pl_c_type(facts->wide), width, pl_mask_type(facts->wide), width);
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, " && member->x%d_inc == 1", x);
    pl_put(
        text,
        ";\nconst int64_t n = member->n;\n"
        "const int64_t share = workers == 1 ? n : ((n + workers - 1) / workers + 63) / 64 * 64;\n"
        "const int64_t end = min(n, (worker + 1) * share);\n"
        "/* Runs of 128 terms keep an f32 sum accurate. */\n"
        "for (int64_t i = worker * share; i < end;) {\n"
        "const int64_t start = i, stop = min(end, start + %d * PL_WIDTH);\n",
        adds_f32 ? 128 : 1 << 16);
    for (int w = 0; w < e->sums; w++)
        pl_put(text, "lanes_t sum%d = 0;\n", w);
    for (int w = 0; w < e->positions; w++)
        pl_put(text, "lanes_t best%d = -INFINITY;\nmask_t at%d = 0;\n", w, w);
    pl_put(text, "ROLLED for (; contiguous && i + PL_WIDTH <= stop; i += PL_WIDTH) {\n");
    emit_step(e, printer, true);
    pl_put(text, "}\nROLLED for (; i < stop; i += PL_WIDTH) {\n"
                 "const int count = (int)min(stop - i, (int64_t)PL_WIDTH);\n"
                 "const mask_t inside = (mask_t)(0");
    for (int lane = 1; lane < width; lane++)
        pl_put(text, ", %d", lane);
    pl_put(text, ") < (mask_t)count;\n");
    emit_step(e, printer, false);
    pl_put(text, "}\n");
    emit_flush(e);
    pl_put(text, "}\n");
}
