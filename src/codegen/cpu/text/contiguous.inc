/* ---- The contiguous loop ---- */

#if KERNEL_PAIRS
#define KERNEL_RUN(steps, f, a, i)           \
    if ((steps) == 1)                        \
        KERNEL_contiguous_usual(f, a, 0, i); \
    else                                     \
        PL_PAIRS(steps, KERNEL_pair, f, a, i, KERNEL_STEP, /* streams */ false)
#else
#define KERNEL_RUN(steps, f, a, i) PL_STEPS(steps, KERNEL_contiguous_usual, f, a, i, KERNEL_STEP)
#endif

/* Runs the elements before the first aligned address, and gives their number. They go into the last
 * lanes of the last accumulator, where a rotation of all lanes would have put them. */
PL_INLINE int64_t KERNEL_peel(struct KERNEL_frame *f, struct KERNEL_sums *a, int64_t n)
{
    enum { LAST = KERNEL_ACCUMULATORS - 1 };
    if (KERNEL_PEEL_STEPS > 0 && n >= KERNEL_PEEL_STEPS * KERNEL_STEP)
        f->head = pl_to_aligned(f->KERNEL_ALIGNED, KERNEL_ALIGNED_SIZE, KERNEL_STEP);
    if (f->head > 0) {
        KERNEL_contiguous_step(f, a, LAST, 0, pl_part(f->head, KERNEL_STEP), pl_mode(f->first));
        KERNEL_rotate(a, (int)f->head * KERNEL_LANES);
    } else if (KERNEL_LOCATES && !KERNEL_SEGMENT_BYTES) {
        KERNEL_contiguous_whole(f, a, LAST, 0, pl_mode(f->first));
        return KERNEL_STEP;
    }
    return f->head;
}

#if KERNEL_STREAMS || (KERNEL_DISTANT > 1 && !KERNEL_REDUCTIONS)
/* Runs most of [i, n) as distant streams, or as one, and gives the start of the rest. */
PL_INLINE int64_t KERNEL_distant(struct KERNEL_frame *f, struct KERNEL_sums *a, int64_t i,
                                 int64_t n, int place, bool streams)
{
    enum { RUN = KERNEL_FAR_RUN_STEPS * KERNEL_STEP };
    const int parts = KERNEL_REDUCTIONS ? 1 : pl_parts(place, KERNEL_DISTANT);
    const int64_t length = pl_distant_length(n - i, parts, RUN, KERNEL_ALIGNED_SIZE);
    for (const int64_t end = i + length; i != end; i += RUN - parts * length) {
#pragma GCC unroll 1
        for (int part = 0; part < parts; part++, i += length) {
            KERNEL_PREFETCH_FAR(f, i, RUN, place);
#if KERNEL_STREAMS
            PL_PAIRS(KERNEL_FAR_RUN_STEPS, KERNEL_pair, f, a, i, KERNEL_STEP, streams);
#else
            KERNEL_RUN(KERNEL_FAR_RUN_STEPS, f, a, i);
#endif
        }
    }
    return i + (parts - 1) * length;
}
#endif

/* What is done far from the core, if anything. Streaming stores begin at the start of a line. */
PL_INLINE int64_t KERNEL_far(struct KERNEL_frame *f, struct KERNEL_sums *a, int64_t i, int64_t n,
                             int place)
{
#if KERNEL_STREAMS
    if (PL_RARELY(place & PL_STREAMING)) {
        for (int s = 0; s < 3 && i + KERNEL_STEP <= n; s++, i += KERNEL_STEP) {
            if (pl_is_aligned(f->KERNEL_ALIGNED + i * KERNEL_ALIGNED_SIZE, PL_LINE))
                break;
            KERNEL_contiguous_usual(f, a, 0, i);
            KERNEL_turn(a, 1);
        }
        if (KERNEL_can_stream(f, i))
            return KERNEL_distant(f, a, i, n, place, true);
    }
#endif
#if KERNEL_DISTANT > 1 && !KERNEL_REDUCTIONS
    if (PL_RARELY(place & (PL_DISTANT | PL_PREFETCH)))
        return KERNEL_distant(f, a, i, n, place, false);
#endif
    return i;
}

/* If a run of `steps` is among what is left. */
#define KERNEL_REST(steps)                                                                \
    if (KERNEL_REDUCTIONS && KERNEL_RUN_STEPS > steps && (n - i) & steps * KERNEL_STEP) { \
        PL_STEPS(steps, KERNEL_contiguous_usual, &f, &a, i, KERNEL_STEP);                 \
        KERNEL_turn(&a, steps);                                                           \
        i += steps * KERNEL_STEP;                                                         \
    }

PL_INLINE void KERNEL_contiguous_body(const struct pl_operands *o, const struct KERNEL_scalars *s,
                                      int64_t first, int64_t n, int place, const int *bins,
                                      struct pl_state *states)
{
    enum { RUN = KERNEL_RUN_STEPS * KERNEL_STEP };
    struct KERNEL_frame f;
    struct KERNEL_sums a;
    int64_t i = 0;
    KERNEL_prologue(&f, o, s, first, false, bins);
    KERNEL_init(&a, states);
#if KERNEL_SEGMENT_BYTES
    pl_bits kept[KERNEL_BUFFERS][KERNEL_KEPT_STEPS];
    f.kept = kept;
    f.is_short = n <= KERNEL_TILE;
#endif
    if (PL_LIKELY(n > KERNEL_TILE)) {
        i = KERNEL_peel(&f, &a, n);
#if KERNEL_SEGMENT_BYTES && !KERNEL_TERMS_IN_PLACE
        i = KERNEL_contiguous_segments(o, &f, &a, n, states);
#endif
        i = KERNEL_far(&f, &a, i, n, place);
        for (const int64_t end = pl_runs_end(i, n, RUN); i != end; i += RUN) {
            KERNEL_prefetch(&f, i, RUN);
            KERNEL_RUN(KERNEL_RUN_STEPS, &f, &a, i);
        }
        KERNEL_REST(4)
        KERNEL_REST(2)
        KERNEL_REST(1)
    }
    if (!KERNEL_REDUCTIONS || !PL_LIKELY(n > KERNEL_TILE))
        for (const int64_t end = pl_runs_end(i, n, KERNEL_STEP); i != end; i += KERNEL_STEP)
            KERNEL_contiguous_whole(&f, &a, 0, i, pl_mode(first + i));
    if (n > i)
        KERNEL_contiguous_step(&f, &a, 0, i, pl_part(n - i, KERNEL_STEP), pl_mode(first + i));
#if KERNEL_SEGMENT_BYTES
    KERNEL_contiguous_settle(o->runtime, &f, &a, (int)(n - f.start), states);
#endif
    if (PL_LIKELY(n > KERNEL_TILE))
        KERNEL_merge(&a);
    KERNEL_fold(&a, &f, states);
}

#if KERNEL_DISTANT > 1 && KERNEL_REDUCTIONS
static pl_loop KERNEL_contiguous;

/* The accumulators of a block wait in memory for its turn. */
static void KERNEL_blocks(const struct pl_operands *o, int64_t first, int64_t distance, int place,
                          struct pl_state *states)
{
    enum { RUN = KERNEL_FAR_RUN_STEPS * KERNEL_STEP };
    const int parts = pl_parts(place, KERNEL_DISTANT);
    const struct KERNEL_scalars s = KERNEL_read(o);
    struct KERNEL_frame f;
    struct KERNEL_sums sums[KERNEL_DISTANT];
    bool overflowed = false;
    KERNEL_prologue(&f, o, &s, first, false, NULL);
    KERNEL_HOLD();
    for (int block = 0; block < parts; block++)
        KERNEL_init(&sums[block], states);
    for (int done = 0; done != KERNEL_BLOCK; done += RUN) {
        for (int64_t block = 0, i = done; block < parts; block++, i += distance) {
            KERNEL_PREFETCH_FAR(&f, i, RUN, place);
            f.here = pl_positions_WIDE(KERNEL_LANES) + done;
            KERNEL_RUN(KERNEL_FAR_RUN_STEPS, &f, &sums[block], i);
        }
    }
    for (int block = 0; block < parts; block++) {
        KERNEL_merge(&sums[block]);
        KERNEL_fold(&sums[block], &f, states);
        if (!KERNEL_in_range(states))
            KERNEL_contiguous(o, f.first, KERNEL_BLOCK, 0, states);
        overflowed |= KERNEL_overflowed(states);
        f.first += distance;
        states += KERNEL_STATES;
    }
    KERNEL_RELEASE(overflowed);
}
#endif
