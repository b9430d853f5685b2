/* ---- The loop at any increments ---- */

#if KERNEL_REDUCTIONS || KERNEL_SEGMENT_BYTES

PL_INLINE void KERNEL_backwards(struct KERNEL_frame *f, struct KERNEL_sums *a, unsigned way,
                                int64_t i)
{
    KERNEL_strided_whole(f, a, way, i, PL_BACKWARDS);
}

PL_INLINE void KERNEL_alternate(struct KERNEL_frame *f, struct KERNEL_sums *a, unsigned way,
                                int64_t i)
{
    KERNEL_strided_whole(f, a, way, i, PL_ALTERNATE);
}

PL_INLINE void KERNEL_strided_body(const struct pl_operands *o, const struct KERNEL_scalars *s,
                                   int64_t first, int64_t n, int place, const int *bins,
                                   struct pl_state *states)
{
    enum { STEPS = KERNEL_STRIDED_RUN_STEPS, RUN = STEPS * KERNEL_STEP };
    struct KERNEL_frame f;
    struct KERNEL_sums a;
    int64_t i = 0;
    KERNEL_prologue(&f, o, s, first, true, bins);
    KERNEL_init(&a, states);
#if KERNEL_SEGMENT_BYTES
    pl_bits kept[KERNEL_BUFFERS][KERNEL_KEPT_STEPS];
    f.kept = kept;
    f.is_short = n <= KERNEL_TILE;
    i = KERNEL_strided_segments(o, &f, &a, n, states);
#endif
    if (n > KERNEL_TILE) {
        if (KERNEL_LOCATES && !KERNEL_SEGMENT_BYTES) {
            KERNEL_strided_whole(&f, &a, KERNEL_ACCUMULATORS - 1, 0, pl_mode(first));
            i = KERNEL_STEP;
        }
        const int64_t end = pl_runs_end(i, n, RUN);
        if (KERNEL_KNOWN_INCREMENTS && KERNEL_all_incs(o, -1))
            for (; i != end; i += RUN)
                PL_STEPS(STEPS, KERNEL_backwards, &f, &a, i, KERNEL_STEP);
        if (KERNEL_KNOWN_INCREMENTS && KERNEL_all_incs(o, 2))
            for (; i != end; i += RUN)
                PL_STEPS(STEPS, KERNEL_alternate, &f, &a, i, KERNEL_STEP);
        for (; i != end; i += RUN)
            PL_STEPS(STEPS, KERNEL_strided_usual, &f, &a, i, KERNEL_STEP);
    }
    for (const int64_t end = pl_runs_end(i, n, KERNEL_STEP); i != end; i += KERNEL_STEP) {
        KERNEL_strided_whole(&f, &a, 0, i, pl_mode(first + i));
        if (n > KERNEL_TILE)
            KERNEL_turn(&a, 1);
    }
    if (n > i)
        KERNEL_strided_step(&f, &a, 0, i, pl_part(n - i, KERNEL_STEP), pl_mode(first + i));
#if KERNEL_SEGMENT_BYTES
    KERNEL_strided_settle(o->runtime, &f, &a, (int)(n - f.start), states);
#endif
    if (n > KERNEL_TILE)
        KERNEL_merge(&a);
    KERNEL_fold(&a, &f, states);
}

#else

PL_INLINE void KERNEL_strided_body(const struct pl_operands *o, const struct KERNEL_scalars *s,
                                   int64_t first, int64_t n, int place, const int *bins,
                                   struct pl_state *states)
{
    enum {
        COUNT = KERNEL_SINGLE_ELEMENTS ? 1 : KERNEL_STEP,
        RUN = KERNEL_STRIDED_RUN_STEPS * COUNT
    };
    struct KERNEL_frame f;
    struct KERNEL_sums a;
    int64_t i = 0;
    KERNEL_prologue(&f, o, s, first, true, bins);
    for (const int64_t end = pl_runs_end(0, n, RUN); i != end; i += RUN)
#pragma GCC unroll 4
        for (int at = 0; at < RUN; at += COUNT)
            KERNEL_strided_step(&f, &a, 0, i + at, COUNT, 0);
    for (; i < n; i++)
        KERNEL_strided_step(&f, &a, 0, i, 1, 0);
}

#endif
