/* ---- Runs of LAYOUT steps ---- */

/* A compiler simplifies these two once, and not at each of their many calls. */
PL_INLINE void KERNEL_LAYOUT_whole(struct KERNEL_frame *f, struct KERNEL_sums *a, unsigned way,
                                   int64_t i, int mode)
{
    KERNEL_LAYOUT_step(f, a, way, i, KERNEL_STEP, mode);
}

/* Without segments, a loop gives the member's first element a step of its own. */
PL_INLINE void KERNEL_LAYOUT_usual(struct KERNEL_frame *f, struct KERNEL_sums *a, unsigned way,
                                   int64_t i)
{
    KERNEL_LAYOUT_whole(f, a, way, i, KERNEL_SEGMENT_BYTES ? pl_mode(f->first + i) : 0);
}

#if KERNEL_SEGMENT_BYTES
/* Runs all segments but the last, from the peeled elements on, and gives the next element. The last
 * step of each reaches into the next by as many as were peeled. */
PL_INLINE int64_t KERNEL_LAYOUT_segments(const struct pl_operands *o, struct KERNEL_frame *f,
                                         struct KERNEL_sums *a, int64_t n, struct pl_state *states)
{
    enum { LAST = KERNEL_ACCUMULATORS - 1, RUN = KERNEL_ACCUMULATORS * KERNEL_STEP };
    const int64_t length = (KERNEL_KEPT_STEPS - 2) * KERNEL_STEP;
    int64_t i = f->head;
    for (int64_t end; (end = pl_segment_end(f->start, n, length, KERNEL_STEP)) < n;) {
        for (; i != end + f->head - RUN; i += RUN) {
            KERNEL_prefetch(f, i, RUN);
            PL_STEPS(LAST + 1, KERNEL_LAYOUT_usual, f, a, i, KERNEL_STEP);
        }
        PL_STEPS(LAST, KERNEL_LAYOUT_usual, f, a, i, KERNEL_STEP);
        i += LAST * KERNEL_STEP;
        const int count = n - i < KERNEL_STEP ? (int)(n - i) : KERNEL_STEP;
        KERNEL_LAYOUT_step(f, a, LAST, i, count, PL_CUT);
        i += count;
        KERNEL_LAYOUT_settle(o->runtime, f, a, (int)(end - f->start), states);
        for (int buffer = 0; buffer < KERNEL_BUFFERS; buffer++)
            f->kept[buffer][0] = f->kept[buffer][(end - f->start) / KERNEL_STEP];
        f->start = end;
    }
    return i;
}
#endif
