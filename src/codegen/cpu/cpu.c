/* Puts a kernel's C together: the schedule as constants, the formula as inline functions, and
 * around those the loops of text/, which are the same for every formula. */
#include "codegen/cpu/cpu.h"
#include "codegen/cpu/entries.h"
#include "codegen/cpu/frame.h"
#include "codegen/cpu/step.h"
#include "codegen/cpu/sums.h"
#include "codegen/embedded.h"
#include "ir/states.h"

#include <assert.h>

void pl_emit_prelude(struct pl_text *text)
{
    pl_put_header(text, "cpu/simd/loops.h");
}

static void emit_constants(const struct pl_c_printer *p, int options)
{
    const bool complete = options & PL_COMPLETE;
    const struct pl_facts *facts = &p->ir->facts;
    const struct pl_schedule *s = &p->schedule;
    const bool reduces = facts->reduction_count > 0;
    for (int r = 0; r < facts->reduction_count; r++)
        assert(facts->reductions[r].block_steps == facts->reductions[0].block_steps);
    const struct {
        const char *name;
        int64_t value;
    } constants[] = {
        {"COMPLETE", complete},
        {"IS_BUILT_IN", !!(options & PL_BUILT_IN)},
        {"HAS_PATTERN", p->ir->pattern.count > 0},
        {"VECTORS", facts->vector_count},
        {"SLOTS", facts->vector_count + facts->scalar_count},
        {"LANES", facts->lanes},
        {"IS_F64", facts->wide == PLAIT_F64},
        {"REDUCTIONS", facts->reduction_count},
        {"STRIDE", pl_state_stride(facts)},
        {"REPRODUCIBLE", facts->reproducible},
        {"LOCATES", pl_has_reduction(facts, PL_ARGMAX)},
        {"SQUARES", pl_has_reduction(facts, PL_NORM) && !facts->reproducible},
        {"RESCALES", pl_has_reduction(facts, PL_NORM) && !facts->segment_bytes},
        {"ACCUMULATORS", s->accumulators},
        {"SEGMENT_BYTES", facts->segment_bytes},
        {"BUFFERS", pl_count_buffers(facts, facts->reduction_count, facts->vector_count)},
        {"TERMS_IN_PLACE", pl_reads_terms_in_place(p->ir)},
        {"SHORT_STEPS", complete && !facts->reproducible ? s->short_steps : 0},
        {"ROWS", complete && s->has_rows},
        {"RUN_STEPS", s->run_steps},
        {"PAIRS", s->pairing != PL_UNPAIRED},
        {"PEEL_STEPS", s->peel_steps},
        {"ALIGNED_SIZE", pl_size(facts->vectors[s->aligned].type)},
        {"DISTANT", s->distant_streams},
        {"FAR_RUN_STEPS", s->far_run_steps},
        {"STREAMS", s->streamed != 0},
        {"SINGLE_ELEMENTS", s->single_elements},
        {"STRIDED_RUN_STEPS", s->strided_run_steps},
        {"KNOWN_INCREMENTS", s->known_increments},
        {"COST", s->cost}};
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        pl_put_c(p, "#define KERNEL_%s %lld\n", constants[i].name, (long long)constants[i].value);
    pl_put_c(p, "#define KERNEL_STEP (PL_BYTES / %d)\n#define KERNEL_ALIGNED x%d\n",
             pl_element_bytes(facts), s->aligned);
    pl_put_c(p, "#define KERNEL_BLOCK PL_BLOCK_LENGTH(%d, KERNEL_STEP, KERNEL_REPRODUCIBLE)\n",
             s->block_steps);
    pl_put_c(p, reduces ? "#define KERNEL_PIECE KERNEL_BLOCK\n" : "#define KERNEL_PIECE %lld\n",
             (long long)s->piece_length);
}

/* Prints `format`, in which %1$d is the slot and %2$d the size of an element, for a set of slots.
 */
static void put_each(const struct pl_c_printer *p, const char *head, uint64_t set,
                     const char *format, const char *end)
{
    const struct pl_facts *facts = &p->ir->facts;
    pl_put_c(p, "PL_INLINE %s", head);
    for (int x = 0; x < facts->vector_count + facts->scalar_count; x++)
        if (set >> x & 1)
            pl_put_c(p, format, x, x < facts->vector_count ? pl_step_size(&facts->vectors[x]) : 0);
    pl_put_c(p, "%s}\n\n", end);
}

static void put_prefetch(const struct pl_c_printer *p, const char *name, uint64_t set, int ahead)
{
    put_each(
        p,
        pl_word("void KERNEL_prefetch%s(struct KERNEL_frame *f, int64_t i, int count)\n{\n", name)
            .s,
        set, pl_word("pl_prefetch(f->x%%1$d + i * %%2$d, count * %%2$d, %d);\n", ahead).s, "");
}

/* What the loops do to several operands at once. */
static void emit_helpers(const struct pl_c_printer *p)
{
    const struct pl_facts *facts = &p->ir->facts;
    const struct pl_schedule *s = &p->schedule;
    const uint64_t vectors = ~(uint64_t)0 >> (64 - facts->vector_count);
    uint64_t results = 0;
    for (int i = 0; i < facts->scalar_count; i++)
        results |= (uint64_t)facts->scalars[i].writes << (facts->vector_count + i);
    put_prefetch(p, "", s->prefetched, s->prefetch_bytes);
    put_prefetch(p, "_heavy", s->far_prefetched, s->far_prefetch_bytes);
    put_prefetch(p, "_all", s->all_prefetched, 2 * PL_PREFETCH_BYTES);
    put_prefetch(p, "_rows", s->rows_prefetched, PL_PREFETCH_BYTES);
    put_each(p, "void KERNEL_next_row(struct KERNEL_frame *f, const int64_t *pitches)\n{\n",
             vectors, "f->x%1$d += pitches[%1$d];\n", "");
    put_each(p, "bool KERNEL_can_stream(struct KERNEL_frame *f, int64_t i)\n{\nreturn true",
             s->streamed, " && pl_can_stream(f->x%1$d + i * %2$d, 2 * KERNEL_STEP * %2$d)", ";\n");
    put_each(p, "bool KERNEL_all_incs(const struct pl_operands *o, int inc)\n{\nreturn true",
             vectors, " && PL_LIKELY(o->inc[%1$d] == inc)", ";\n");
    put_each(p, "bool KERNEL_has_tables(const struct pl_cursor *cursors)\n{\nreturn false", vectors,
             " || cursors[%1$d].table", ";\n");
    put_each(p,
             "void KERNEL_find_vectors(struct pl_operands *o, const struct pl_cursor *cursors, "
             "int64_t m, bool tables)\n{\n",
             vectors,
             "o->data[%1$d] = (tables ? pl_member : pl_strided_member)(cursors[%1$d], m);\n", "");
    put_each(p,
             "void KERNEL_find_results(struct pl_operands *o, const struct pl_cursor *cursors, "
             "int64_t m)\n{\n",
             results, "o->data[%1$d] = pl_strided_member(cursors[%1$d], m);\n", "");
    put_each(p, "void KERNEL_copy_cursors(struct pl_cursor *to, const struct pl_cursor *from)\n{\n",
             vectors | results, "to[%1$d] = from[%1$d];\n", "");
    pl_put_c(p, "PL_INLINE void KERNEL_own_results(struct pl_operands *o)\n{\n");
    for (int i = 0; i < facts->scalar_count; i++)
        if (facts->scalars[i].writes)
            pl_put_c(p, "o->narrow[%d] = %d;\n", facts->vector_count + i,
                     pl_precision(pl_own_type(facts, i)) == PLAIT_F32);
    pl_put_c(p, "}\n\n");
}

static void put_loops(const struct pl_c_printer *p, const char *file, const char *layout)
{
    pl_put_template(p, pl_embedded(pl_word("codegen/cpu/text/%s.inc", file).s), layout);
    pl_put_verbatim(p->text, "\n");
}

static void emit_layout(const struct pl_c_printer *p, bool strided)
{
    const char *layout = strided ? "strided" : "contiguous";
    pl_emit_step(p, strided);
    if (!strided && (p->schedule.pairing != PL_UNPAIRED || p->schedule.streamed))
        pl_emit_pair(p);
    put_loops(p, "runs", layout);
    put_loops(p, !strided && p->schedule.searches ? "search" : layout, layout);
    put_loops(p, "loop", layout);
}

void pl_emit_loops(struct pl_text *text, const struct pl_ir *ir, const char *name, int options)
{
    const struct pl_c_printer p = {text, ir, pl_choose_schedule(ir), name};
    uint64_t fingerprint = 0;
    text->failed |= !pl_fingerprint(ir, &fingerprint);
    pl_put_c(&p, "\n/* ======== KERNEL ======== */\n\n#define KERNEL_FINGERPRINT %#llxu\n",
             (unsigned long long)fingerprint);
    emit_constants(&p, options);
    put_loops(&p, "lengths", "");
    pl_emit_scalars(&p);
    if (ir->facts.vector_count > 0) {
        pl_emit_frame(&p);
        pl_emit_places(&p);
        pl_emit_sums(&p);
        emit_helpers(&p);
        emit_layout(&p, false);
        if (options & PL_COMPLETE)
            emit_layout(&p, true);
        put_loops(&p, "members", "");
        if (options & PL_COMPLETE && p.schedule.has_rows)
            put_loops(&p, "rows", "");
    }
    if (ir->pattern.count > 0)
        pl_emit_entries(&p, options & PL_BUILT_IN);
    put_loops(&p, "table", "");
}

void pl_emit_flat_entry(struct pl_text *text, const struct pl_ir *ir, const char *name)
{
    assert(!ir->facts.segment_bytes && !pl_borrows(ir) && !ir->facts.has_position &&
           "a flat entry gives its loops no runtime");
    put_loops(&(struct pl_c_printer){text, ir, .name = name}, "flat", "");
}
