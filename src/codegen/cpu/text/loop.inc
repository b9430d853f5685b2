/* ---- The LAYOUT loop, as the driver calls it ---- */

#if KERNEL_RESCALES
/* Sums again, with a scale for each norm that left its range. */
PL_APART void KERNEL_LAYOUT_scaled(const struct pl_operands *o, int64_t first, int64_t n,
                                   struct pl_state *states)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    int bins[KERNEL_REDUCTIONS];
    for (int r = 0; r < KERNEL_REDUCTIONS; r++)
        bins[r] = pl_norm_bin(KERNEL_IS_F64, states[r].sum[0]);
    KERNEL_LAYOUT_body(o, &s, first, n, 0, bins, states);
}
#endif

PL_APART void KERNEL_LAYOUT(const struct pl_operands *o, int64_t first, int64_t n, int place,
                            struct pl_state *states)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    KERNEL_HOLD();
    KERNEL_LAYOUT_body(o, &s, first, n, place, NULL, states);
#if KERNEL_RESCALES
    if (!KERNEL_in_range(states))
        KERNEL_LAYOUT_scaled(o, first, n, states);
#endif
    KERNEL_RELEASE(KERNEL_overflowed(states));
}
