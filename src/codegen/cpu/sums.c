/* The reductions in SIMD code, in the order that ir/order.c sets. */
#include "codegen/cpu/sums.h"

int pl_count_buffers(const struct pl_facts *facts, int r, int x)
{
    int count = 0;
    while (r-- > 0)
        count += facts->reductions[r].segment_bytes > 0;
    while (x-- > 0)
        count += pl_is_read_back(&facts->vectors[x]);
    return count;
}

/* The contiguous vector that holds a node at the end of a segment, or PL_NONE. An input will not do
 * beside an output, which may be the same memory. */
static int holder_of(const struct pl_ir *ir, int node)
{
    for (int x = 0; x < ir->facts.vector_count; x++) {
        bool loads = ir->nodes[node].op == PL_LOAD && ir->nodes[node].index == x;
        if ((ir->facts.writes > 0 ? ir->stores[x] == node : loads) && !ir->facts.vectors[x].via &&
            pl_fills_registers(&ir->facts, x))
            return x;
    }
    return PL_NONE;
}

/* Whether the contiguous loop finds the terms of a segment in vectors, and so need not keep them.
 */
static bool lies_in_vectors(const struct pl_ir *ir, int r)
{
    const int16_t *terms = ir->terms[r - pl_is_paired(ir, r - 1)];
    return holder_of(ir, terms[0]) != PL_NONE &&
           (terms[1] == PL_NONE || holder_of(ir, terms[1]) != PL_NONE);
}

bool pl_reads_terms_in_place(const struct pl_ir *ir)
{
    bool does = ir->facts.writes == 0;
    for (int r = 0; r < ir->facts.reduction_count; r++)
        does = does && (!ir->facts.reductions[r].segment_bytes || lies_in_vectors(ir, r));
    return does;
}

static struct pl_word unpadded(const struct pl_c_printer *p, const char *term)
{
    if (!p->ir->facts.pads)
        return pl_word("%s", term);
    return pl_word("pl_unpad_%s(count * %d, %s)", pl_type_name(p->ir->facts.wide),
                   p->ir->facts.lanes, term);
}

void pl_emit_term(const struct pl_c_printer *p, int r, const char *a, const char *b,
                  const char *way, bool strided)
{
    const struct pl_facts *facts = &p->ir->facts;
    const struct pl_reduction *reduction = &facts->reductions[r];
    const struct pl_word sum = pl_word("a->r%d[(%s) %% %d]", r, way, reduction->accumulators);
    const char *lanes = "count * KERNEL_LANES";
    if (reduction->segment_bytes && (strided || !lies_in_vectors(p->ir, r)))
        pl_put_c(p, "pl_store(KERNEL_KEPT_AT(%d, i, %d), PL_BYTES, (pl_bits)(%s%s%s), false);\n",
                 pl_count_buffers(facts, r, 0), pl_element_bytes(facts), a, b ? " * " : "",
                 b ? b : "");
    if (!pl_has_accumulators(facts, r))
        return;
    if (reduction->kind == PL_LARGEST) {
        pl_put_c(p, "%s = pl_largest_step_WIDE(%s, %s, %s);\n", sum.s, sum.s, a, lanes);
    } else if (reduction->kind == PL_ARGMAX) {
        if (p->schedule.searches)
            pl_put_c(p,
                     "if (mode & PL_SCAN) {\n%s.value = pl_max_WIDE(%s, %s.value);\nreturn;\n}\n",
                     sum.s, a, sum.s);
        if (b)
            pl_put_c(p, "pl_carry_WIDE(&%s, %s, %s, %s, mode & PL_FIRST);\n", sum.s, a, b, lanes);
        pl_put_c(p, "pl_argmax_WIDE(&%s, %s, f->here, %s, mode & PL_FIRST);\n", sum.s, a, lanes);
    } else if (reduction->segment_bytes) {
        pl_put_c(p,
                 "pl_add_square_to_segments_WIDE(&%s, &a->r%d_next, %s, %s, mode & PL_CUT, "
                 "(int)f->head * KERNEL_LANES);\n",
                 sum.s, r, a, lanes);
    } else {
        const struct pl_word x = unpadded(p, a), y = unpadded(p, b ? b : a);
        pl_put_c(p, "%s = pl_first_lanes_WIDE(%s, ", sum.s, lanes);
        if (reduction->kind == PL_NORM)
            pl_put_c(p,
                     "pl_add_square_WIDE(%s, mode & PL_CLAMPED ? pl_clamp_WIDE(%s) : %s, "
                     "f->bins ? f->bins[%d] : PL_NORM_MIDDLE)",
                     sum.s, a, a, r);
        else if (b)
            pl_put_c(p, "pl_fma_WIDE(%s, %s, %s)", x.s, y.s, sum.s);
        else
            pl_put_c(p, "%s + %s", sum.s, x.s);
        pl_put_c(p, ", %s);\n", sum.s);
    }
}

static void emit_start(const struct pl_c_printer *p, int r)
{
    static const char *const starts[] = {[PL_SUM] = "pl_splat_WIDE(0)",
                                         [PL_NORM] = "pl_splat_WIDE(0)",
                                         [PL_ARGMAX] = "pl_no_best_WIDE()",
                                         [PL_LARGEST] = "pl_splat_WIDE(-INFINITY)"};
    const struct pl_reduction *reduction = &p->ir->facts.reductions[r];
    for (int way = 0; way < reduction->accumulators; way++)
        pl_put_c(p, "a->r%d[%d] = %s;\n", r, way, starts[reduction->kind]);
}

static void emit_init(const struct pl_c_printer *p, int r)
{
    if (p->ir->facts.reductions[r].segment_bytes)
        pl_put_c(p, "memset(&states[%d * KERNEL_STRIDE], 0, KERNEL_STRIDE * sizeof *states);\n", r);
    if (pl_has_accumulators(&p->ir->facts, r))
        emit_start(p, r);
    if (pl_has_accumulators(&p->ir->facts, r) && p->ir->facts.reductions[r].segment_bytes)
        pl_put_c(p, "a->r%d_next = pl_splat_WIDE(0);\n", r);
}

static void emit_turn(const struct pl_c_printer *p, int r)
{
    const int count = p->ir->facts.reductions[r].accumulators;
    for (int way = 0; way < count; way++)
        pl_put_c(p, "const __typeof__(*a->r%d) r%d_%d = a->r%d[(%d + steps) %% %d];\n", r, r, way,
                 r, way, count);
    for (int way = 0; way < count; way++)
        pl_put_c(p, "a->r%d[%d] = r%d_%d;\n", r, way, r, way);
}

static void emit_rotate(const struct pl_c_printer *p, int r)
{
    const struct pl_reduction *reduction = &p->ir->facts.reductions[r];
    const int last = reduction->accumulators - 1;
    if (pl_adds(reduction->kind))
        pl_put_c(p, "a->r%d[%d] = pl_rotate_WIDE(a->r%d[%d], lanes);\n", r, last, r, last);
}

static void emit_merges(const struct pl_c_printer *p, int r)
{
    static const char *const merges[] = {[PL_SUM] = "pl_add",
                                         [PL_NORM] = "pl_add",
                                         [PL_ARGMAX] = "pl_better",
                                         [PL_LARGEST] = "pl_larger"};
    const struct pl_reduction *reduction = &p->ir->facts.reductions[r];
    for (int half = reduction->accumulators / 2; half > 0; half /= 2)
        for (int way = 0; way < half; way++)
            pl_put_c(p, "a->r%d[%d] = %s_WIDE(a->r%d[%d], a->r%d[%d]);\n", r, way,
                     merges[reduction->kind], r, way, r, way + half);
}

static void emit_merge(const struct pl_c_printer *p, int r)
{
    if (!p->ir->facts.reductions[r].segment_bytes)
        emit_merges(p, r);
}

static void emit_fold(const struct pl_c_printer *p, int r)
{
    const struct pl_reduction *reduction = &p->ir->facts.reductions[r];
    if (reduction->segment_bytes)
        return;
    pl_put_c(p, "states[%d * KERNEL_STRIDE] = ", r);
    if (reduction->kind == PL_ARGMAX)
        pl_put_c(p, "pl_fold_%s_WIDE(a->r%d[0], KERNEL_LANES, f->first);\n",
                 p->ir->terms[r][1] == PL_NONE ? "best" : "carry", r);
    else if (reduction->kind == PL_LARGEST)
        pl_put_c(p, "pl_fold_largest_WIDE(a->r%d[0]);\n", r);
    else if (reduction->kind == PL_SUM)
        pl_put_c(p, "pl_fold_sum_WIDE(a->r%d[0], KERNEL_LANES);\n", r);
    else
        pl_put_c(p, "pl_fold_norm_WIDE(a->r%d[0], %d, f->bins ? f->bins[%d] : PL_NORM_MIDDLE);\n",
                 r, pl_norm_copies(p->ir, r), r);
}

/* Declares `terms3` for reduction 3, in vectors or in its buffer. */
static void emit_terms(const struct pl_c_printer *p, int r, bool in_vectors)
{
    const struct pl_ir *ir = p->ir;
    const struct pl_reduction *reduction = &ir->facts.reductions[r];
    const int size = pl_element_bytes(&ir->facts);
    pl_put_c(p, "const struct pl_terms terms%d = {", r);
    for (int t = 0; t < 2; t++) {
        if (in_vectors && ir->terms[r][t] != PL_NONE)
            pl_put_c(p, "f->x%d + f->start * %d, ", holder_of(ir, ir->terms[r][t]), size);
        else if (t == 0)
            pl_put_c(p, "KERNEL_KEPT_AT(%d, f->start, %d), ", pl_count_buffers(&ir->facts, r, 0),
                     size);
        else
            pl_put_c(p, "NULL, ");
    }
    pl_put_c(p, "count * KERNEL_LANES, %d, f->is_short ? 1 : %d, %d};\n",
             reduction->kind == PL_NORM ? pl_norm_copies(ir, r) : ir->facts.lanes,
             reduction->accumulators, ir->facts.wide == PLAIT_F64);
}

static void emit_settlement(const struct pl_c_printer *p, int r, bool in_vectors)
{
    const struct pl_reduction *reduction = &p->ir->facts.reductions[r];
    if (!reduction->segment_bytes || (in_vectors && pl_is_paired(p->ir, r - 1)))
        return;
    emit_terms(p, r, in_vectors);
    if (pl_is_binned(&p->ir->facts, r)) {
        pl_put_c(p, "runtime->settle(%s, &terms%d, &states[%d * KERNEL_STRIDE]);\n",
                 reduction->kind == PL_NORM             ? "PL_BIN_SQUARES"
                 : in_vectors && pl_is_paired(p->ir, r) ? "PL_BIN_PAIRED"
                                                        : "PL_BIN_SUM",
                 r, r);
        return;
    }
    emit_merges(p, r);
    pl_put_c(p, "pl_settle_norm_WIDE(runtime, a->r%d[0], terms%d, &states[%d]);\n", r, r, r);
    emit_start(p, r);
    pl_put_c(p, "a->r%d[%d] = a->r%d_next;\n", r, reduction->accumulators - 1, r);
}

/* Ends the segment of `count` elements from f->start. */
static void emit_settle(const struct pl_c_printer *p, bool strided)
{
    const struct pl_facts *facts = &p->ir->facts;
    pl_put_c(p,
             "%s void KERNEL_%s_settle(const struct pl_runtime *runtime, struct KERNEL_frame *f, "
             "struct KERNEL_sums *a, int count, struct pl_state *states)\n{\n",
             pl_linkage(p), strided ? "strided" : "contiguous");
    for (int r = 0; r < facts->reduction_count; r++)
        emit_settlement(p, r, !strided && lies_in_vectors(p->ir, r));
    for (int x = 0; x < facts->vector_count; x++) {
        const int size = pl_size(facts->vectors[x].type);
        if (pl_is_read_back(&facts->vectors[x]))
            pl_put_c(p,
                     "pl_scatter_from(KERNEL_x%d(f, f->start, %d), count, %d, "
                     "KERNEL_KEPT_AT(%d, f->start, %d), 0);\n",
                     x, strided, size, pl_count_buffers(facts, facts->reduction_count, x), size);
    }
    pl_put_c(p, "}\n\n");
}

void pl_emit_sums(const struct pl_c_printer *p)
{
    static const struct {
        const char *name, *parameters;
        void (*emit)(const struct pl_c_printer *p, int r);
    } functions[] = {
        {"init", ", struct pl_state *states", emit_init},
        {"turn", ", int steps", emit_turn},     /* the next step goes to accumulator 0 again */
        {"rotate", ", int lanes", emit_rotate}, /* the last accumulator's first lanes go last */
        {"merge", "", emit_merge},              /* all accumulators into the first */
        {"fold", ", const struct KERNEL_frame *f, struct pl_state *states", emit_fold}};
    const struct pl_facts *facts = &p->ir->facts;
    pl_put_c(p, "struct KERNEL_sums {\n");
    for (int r = 0; r < facts->reduction_count; r++) {
        const struct pl_reduction *reduction = &facts->reductions[r];
        if (pl_has_accumulators(facts, r))
            pl_put_c(p, "%sWIDE r%d[%d]%s;\n", reduction->kind == PL_ARGMAX ? "pl_best_" : "pl_v",
                     r, reduction->accumulators,
                     reduction->segment_bytes ? pl_word(", r%d_next", r).s : "");
    }
    pl_put_c(p, "};\n\n");
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        pl_put_c(p, "PL_INLINE void KERNEL_%s(struct KERNEL_sums *a%s)\n{\n", functions[i].name,
                 functions[i].parameters);
        for (int r = 0; r < facts->reduction_count; r++)
            if (pl_has_accumulators(facts, r) || functions[i].emit == emit_init)
                functions[i].emit(p, r);
        pl_put_c(p, "}\n\n");
    }
    pl_put_c(p, "PL_INLINE bool KERNEL_in_range(const struct pl_state *states)\n{\nreturn true");
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r].kind == PL_NORM && !facts->reductions[r].segment_bytes)
            pl_put_c(p, " && pl_norm_bin(KERNEL_IS_F64, states[%d].sum[0]) == PL_NORM_MIDDLE", r);
    pl_put_c(p, ";\n}\n\n");
    pl_put_c(p, "PL_INLINE bool KERNEL_overflowed(const struct pl_state *states)\n{\nreturn false");
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r].kind == PL_NORM && !facts->reproducible)
            pl_put_c(p, " || pl_norm_overflowed(KERNEL_IS_F64, &states[%d])", r);
    pl_put_c(p, ";\n}\n\n");
    pl_put_c(
        p,
        "PL_INLINE void KERNEL_add_states(struct pl_state *sums, const struct pl_state *states)\n{\n");
    for (int r = 0; r < facts->reduction_count; r++)
        pl_put_c(p, "pl_state_merge(%d, &sums[%d], &states[%d]);\n", facts->reductions[r].kind, r,
                 r);
    pl_put_c(p, "}\n\n");
    for (int strided = 0; strided < 2 && facts->segment_bytes; strided++)
        emit_settle(p, strided);
}
