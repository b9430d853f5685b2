/* ---- Whole members, for calls so short that the driver would cost as much as the work ---- */

/* Runs a member of up to KERNEL_SHORT elements in straight-line code. If a norm left its range it
 * is false, having stored nothing. For so few terms, clamping them is quicker than KERNEL_HOLD. */
PL_INLINE bool KERNEL_short(const struct pl_operands *o, const struct KERNEL_scalars *s)
{
#if KERNEL_SHORT_STEPS
    struct KERNEL_frame f;
    struct KERNEL_sums a;
    struct pl_state states[KERNEL_STATES + 1];
    KERNEL_prologue(&f, o, s, 0, false, NULL);
    KERNEL_init(&a, states);
#pragma GCC unroll 16
    for (int at = 0; at < KERNEL_SHORT; at += KERNEL_STEP) {
        if (at + KERNEL_STEP > s->n)
            break;
        KERNEL_contiguous_whole(&f, &a, 0, at, pl_mode(at) | PL_CLAMPED);
    }
    const int64_t i = pl_runs_end(0, s->n, KERNEL_STEP);
    if (s->n > i)
        KERNEL_contiguous_step(&f, &a, 0, i, pl_part(s->n - i, KERNEL_STEP),
                               pl_mode(i) | PL_CLAMPED);
    KERNEL_fold(&a, &f, states);
    if (PL_LIKELY(KERNEL_in_range(states))) {
        KERNEL_epilogue(o, s, states);
        return true;
    }
#endif
    return false;
}

/* A whole contiguous call of that length. */
PL_INLINE bool KERNEL_run_short(const struct pl_operands *o)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    return KERNEL_skips(&s) || KERNEL_short(o, &s);
}

/* And of any length. */
PL_INLINE int KERNEL_run_long(const struct pl_operands *o)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    struct pl_state states[KERNEL_STATES + 1];
    if (KERNEL_REPRODUCIBLE || !PL_LIKELY(s.n <= KERNEL_PIECE))
        return o->runtime->drive(o);
    if (!KERNEL_skips(&s)) {
        KERNEL_contiguous(o, 0, s.n, 0, states);
        KERNEL_epilogue(o, &s, states);
    }
    return 0;
}

PL_APART int KERNEL_whole_long(const struct pl_operands *o)
{
    return KERNEL_run_long(o);
}

static int KERNEL_whole(const struct pl_operands *o)
{
    return PL_LIKELY(o->n <= KERNEL_SHORT) && KERNEL_run_short(o) ? 0 : KERNEL_whole_long(o);
}

#if KERNEL_SHORT_STEPS
/* The copies are never seen from outside, and so stay in registers. */
PL_INLINE int64_t KERNEL_short_members(const struct pl_runtime *runtime,
                                       const struct KERNEL_scalars *s,
                                       const struct pl_cursor *cursors, int64_t m, int64_t end,
                                       bool tables)
{
    struct pl_cursor own[KERNEL_SLOTS];
    struct pl_operands o;
    o.runtime = runtime;
    KERNEL_copy_cursors(own, cursors);
    KERNEL_own_results(&o);
    for (; m < end; m++) {
        KERNEL_find_vectors(&o, own, m, tables);
        KERNEL_find_results(&o, own, m);
        if (!KERNEL_short(&o, s))
            break;
    }
    return m;
}

static int64_t KERNEL_members(const struct pl_operands *shared, const struct pl_cursor *cursors,
                              int64_t m, int64_t end)
{
    const struct KERNEL_scalars s = KERNEL_read(shared);
    if (s.n <= KERNEL_SHORT)
        return KERNEL_has_tables(cursors)
                   ? KERNEL_short_members(shared->runtime, &s, cursors, m, end, true)
                   : KERNEL_short_members(shared->runtime, &s, cursors, m, end, false);
    struct pl_operands o = *shared;
    struct pl_state states[KERNEL_STATES + 1];
    for (KERNEL_own_results(&o); m < end; m++) {
        KERNEL_find_vectors(&o, cursors, m, true);
        KERNEL_contiguous(&o, 0, s.n, 0, states);
        KERNEL_find_results(&o, cursors, m);
        KERNEL_epilogue(&o, &s, states);
    }
    return m;
}
#endif
