/* ---- The flat entry. It is a chain of functions, so that a simpler call does not pay for the
 * registers of a harder one. Any call that none takes goes to KERNEL_checked. ---- */

plait_status PL_NAME(KERNEL_flat)(KERNEL_PARAMETERS), KERNEL_checked(KERNEL_PARAMETERS);
extern const struct pl_flat_entry KERNEL_entry;

#if KERNEL_VECTORS
PL_APART plait_status KERNEL_flat_other(KERNEL_PARAMETERS)
{
    struct pl_operands o;
    KERNEL_TAKE(o);
    if (n <= 0 || n >> 26 || !KERNEL_HAS_POINTERS || !KERNEL_HAS_MODEST_INCS)
        return KERNEL_checked(KERNEL_ARGUMENTS);
    if (n > KERNEL_PIECE || KERNEL_all_incs(&o, 1))
        return pl_drive_flat(&KERNEL_entry, &o);
    /* Without reductions the direction is free. */
    if (!KERNEL_REDUCTIONS && KERNEL_all_incs(&o, -1))
        return PL_NAME(KERNEL_flat)(KERNEL_TURNED_ARGUMENTS);
    const struct KERNEL_scalars s = KERNEL_read(&o);
    struct pl_state states[KERNEL_STATES + 1];
    if (KERNEL_skips(&s))
        return PLAIT_OK;
    KERNEL_strided(&o, 0, n, 0, states);
    KERNEL_epilogue(&o, &s, states);
    return PLAIT_OK;
}

PL_APART plait_status KERNEL_flat_long(KERNEL_PARAMETERS)
{
    struct pl_operands o;
    KERNEL_TAKE(o);
    if (PL_LIKELY(n > KERNEL_SHORT) && PL_LIKELY(n <= KERNEL_PIECE) && KERNEL_HAS_POINTERS &&
        KERNEL_all_incs(&o, 1)) {
        const struct KERNEL_scalars s = KERNEL_read(&o);
        struct pl_state states[KERNEL_STATES + 1];
        if (KERNEL_skips(&s))
            return PLAIT_OK;
        KERNEL_HOLD();
        KERNEL_contiguous_body(&o, &s, 0, n, 0, NULL, states);
        KERNEL_RELEASE(KERNEL_overflowed(states));
        if (PL_LIKELY(KERNEL_in_range(states))) {
            KERNEL_epilogue(&o, &s, states);
            return PLAIT_OK;
        }
    }
    return KERNEL_flat_other(KERNEL_ARGUMENTS);
}
#endif

plait_status PL_NAME(KERNEL_flat)(KERNEL_PARAMETERS)
{
    struct pl_operands o;
    KERNEL_TAKE(o);
#if KERNEL_VECTORS
    if (PL_LIKELY((uint64_t)n - 1 < KERNEL_SHORT) && KERNEL_HAS_POINTERS &&
        KERNEL_all_incs(&o, 1) && KERNEL_run_short(&o))
        return PLAIT_OK;
    if (!PL_LIKELY(o.inc[0] == 1))
        return KERNEL_flat_other(KERNEL_ARGUMENTS);
    return KERNEL_flat_long(KERNEL_ARGUMENTS);
#else
    if (!KERNEL_HAS_POINTERS)
        return KERNEL_checked(KERNEL_ARGUMENTS);
    KERNEL_finish(&o, NULL);
    return PLAIT_OK;
#endif
}
