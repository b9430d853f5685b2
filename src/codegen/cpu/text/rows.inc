/* ---- Rows of a grid, each summed in the order of the contiguous loop. They are often short, so
 * this does once what that does for each, and peels nothing. ---- */

PL_INLINE void KERNEL_row(struct KERNEL_frame *f, int64_t n, bool is_long, bool is_far,
                          struct pl_state *states)
{
    enum { RUN = KERNEL_RUN_STEPS * KERNEL_STEP };
    struct KERNEL_sums a;
    int64_t i = 0;
    KERNEL_init(&a, states);
    if (is_long) {
        for (const int64_t end = pl_runs_end(0, n, RUN); i != end; i += RUN) {
            if (PL_RARELY(is_far))
                KERNEL_prefetch_rows(f, i, RUN);
            KERNEL_RUN(KERNEL_RUN_STEPS, f, &a, i);
        }
    }
    for (const int64_t end = pl_runs_end(0, n, KERNEL_STEP); i != end; i += KERNEL_STEP) {
        KERNEL_contiguous_whole(f, &a, 0, i, 0);
        if (is_long)
            KERNEL_turn(&a, 1);
    }
    if (n > i)
        KERNEL_contiguous_step(f, &a, 0, i, pl_part(n - i, KERNEL_STEP), 0);
    if (is_long)
        KERNEL_merge(&a);
    KERNEL_fold(&a, f, states);
}

PL_INLINE int64_t KERNEL_rows_body(const struct pl_operands *o, const struct pl_slab *slab,
                                   bool is_long, bool is_far, struct pl_state *sums)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    const int64_t n = slab->length, count = slab->count;
    struct KERNEL_frame f;
    struct pl_state own[KERNEL_STATES + 1], states[KERNEL_STATES + 1];
    int64_t done = 0, pitches[KERNEL_VECTORS];
    memcpy(pitches, slab->pitches, sizeof pitches);
    KERNEL_prologue(&f, o, &s, 0, false, NULL);
    for (int r = 0; r < KERNEL_STATES; r++)
        own[r] = sums[r];
    KERNEL_HOLD();
    for (int64_t end = slab->to_plane_end; done < count; end += slab->plane) {
        for (const int64_t stop = end < count ? end : count; done < stop; done++) {
            KERNEL_row(&f, n, is_long, is_far, states);
            if (!KERNEL_in_range(states))
                goto stopped;
            KERNEL_add_states(own, states);
            KERNEL_next_row(&f, pitches);
        }
        KERNEL_next_row(&f, slab->jumps);
    }
stopped:
    KERNEL_RELEASE(done < count);
    for (int r = 0; r < KERNEL_STATES; r++)
        sums[r] = own[r];
    return done;
}

/* Streaming stores gain nothing here, as the ends of each row are no whole lines. */
static int64_t KERNEL_rows(const struct pl_operands *o, const struct pl_slab *slab, int place,
                           struct pl_state *sums)
{
    const bool is_far = place & PL_BEYOND_CACHE;
    if (KERNEL_REDUCTIONS ? slab->length <= KERNEL_TILE : !is_far)
        return KERNEL_rows_body(o, slab, !KERNEL_REDUCTIONS, false, sums);
    return KERNEL_rows_body(o, slab, true, is_far, sums);
}
