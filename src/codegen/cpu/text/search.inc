/* ---- The contiguous loop of a kernel that only seeks a position ----
 *
 * Tracking positions costs several times as much as finding the largest value. So this finds that
 * first, noting in a long block the first group of steps that has it, and then looks for it. A value
 * may be seen twice, so steps overlap in place of being partial. */

#define KERNEL_GROUP (PL_TILE_STEPS * KERNEL_STEP)

PL_INLINE pl_vWIDE KERNEL_largest(struct KERNEL_frame *f, int64_t i, int steps)
{
    struct KERNEL_sums a;
    KERNEL_init(&a, NULL);
#pragma GCC unroll 8
    for (int s = 0; s < steps; s++)
        KERNEL_contiguous_whole(f, &a, s % 2, i + s * KERNEL_STEP, PL_SCAN);
    return steps > 1 ? pl_max_WIDE(a.r0[0].value, a.r0[1].value) : a.r0[0].value;
}

PL_INLINE void KERNEL_note(pl_best_WIDE *groups, pl_vWIDE largest, int64_t i)
{
    pl_argmax_WIDE(groups, largest, (pl_mWIDE){0} + (int)i, KERNEL_STEP * KERNEL_LANES, false);
}

/* The first place of `top` in [i, end), or the last element if it has none. */
PL_INLINE int64_t KERNEL_find(struct KERNEL_frame *f, pl_vWIDE top, int64_t i, int64_t end)
{
    unsigned found = 0;
    while (i < end - KERNEL_STEP &&
           !(found = pl_word_signs((pl_bits)(KERNEL_largest(f, i, 1) == top))))
        i += KERNEL_STEP;
    if (!found) {
        i = end - KERNEL_STEP;
        found = pl_word_signs((pl_bits)(KERNEL_largest(f, i, 1) == top)) | 1U << (PL_WORDS - 1);
    }
    return i + (unsigned)__builtin_ctz(found) / (PL_WORDS / KERNEL_STEP);
}

PL_INLINE void KERNEL_contiguous_body(const struct pl_operands *o, const struct KERNEL_scalars *s,
                                      int64_t first, int64_t n, int place, const int *bins,
                                      struct pl_state *states)
{
    struct KERNEL_frame f;
    struct KERNEL_sums a;
    KERNEL_prologue(&f, o, s, first, false, bins);
    KERNEL_init(&a, states);
    if (n < KERNEL_STEP) {
        KERNEL_contiguous_step(&f, &a, 0, 0, pl_part(n, KERNEL_STEP), pl_mode(first));
        KERNEL_fold(&a, &f, states);
        return;
    }
    KERNEL_contiguous_whole(&f, &a, 0, 0, pl_mode(first));
    a.r0[0].at = (pl_mWIDE){0};
    if (a.r0[0].value[0] == INFINITY) { /* or a NaN in first place */
        *states = (struct pl_state){{INFINITY, 0, 0}, first};
        return;
    }
    const bool in_groups = n > 4 * KERNEL_GROUP;
    int64_t i = KERNEL_STEP;
    if (in_groups) {
        i = pl_to_aligned(f.KERNEL_ALIGNED, KERNEL_ALIGNED_SIZE, KERNEL_STEP);
        for (const int64_t end = pl_runs_end(i, n, KERNEL_GROUP); i != end; i += KERNEL_GROUP)
            KERNEL_note(a.r0, KERNEL_largest(&f, i, PL_TILE_STEPS), i);
    }
    const int64_t last = i;
    pl_vWIDE top = KERNEL_largest(&f, n - KERNEL_STEP, 1);
    for (; i + 4 * KERNEL_STEP <= n; i += 4 * KERNEL_STEP)
        top = pl_max_WIDE(top, KERNEL_largest(&f, i, 4));
    for (; i + KERNEL_STEP < n; i += KERNEL_STEP)
        top = pl_max_WIDE(top, KERNEL_largest(&f, i, 1));
    i = 0;
    if (in_groups) {
        KERNEL_note(a.r0, top, last);
        i = pl_fold_best_WIDE(a.r0[0], KERNEL_LANES, 0).at;
    }
    top = pl_largest_WIDE(pl_max_WIDE(top, a.r0[0].value), KERNEL_LANES);
    *states = (struct pl_state){{top[0], 0, 0}, first + KERNEL_find(&f, top, i, n)};
}

#if KERNEL_DISTANT > 1
static void KERNEL_blocks(const struct pl_operands *o, int64_t first, int64_t distance, int place,
                          struct pl_state *states)
{
    const int parts = pl_parts(place, KERNEL_DISTANT);
    const struct KERNEL_scalars s = KERNEL_read(o);
    struct KERNEL_frame f;
    pl_best_WIDE groups[KERNEL_DISTANT];
    KERNEL_prologue(&f, o, &s, first, false, NULL);
    for (int block = 0; block < parts; block++)
        groups[block] = pl_no_best_WIDE();
    for (int done = 0; done != KERNEL_BLOCK; done += KERNEL_GROUP) {
        for (int64_t block = 0, i = done; block < parts; block++, i += distance) {
            KERNEL_PREFETCH_FAR(&f, i, KERNEL_GROUP, place);
            KERNEL_note(&groups[block], KERNEL_largest(&f, i, PL_TILE_STEPS), done);
        }
    }
    for (int64_t block = 0, start = 0; block < parts; block++, start += distance) {
        const struct pl_state best = pl_fold_best_WIDE(groups[block], KERNEL_LANES, start);
        const pl_vWIDE top = pl_splat_WIDE(best.sum[0]);
        states[block] = (struct pl_state){
            {best.sum[0], 0, 0}, first + KERNEL_find(&f, top, best.at, start + KERNEL_BLOCK)};
    }
}
#endif
