/* ---- The table by which the library finds it all ---- */

static bool KERNEL_skip(const struct pl_operands *o)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    return KERNEL_skips(&s);
}

static void KERNEL_finish(const struct pl_operands *o, const struct pl_state *states)
{
    const struct KERNEL_scalars s = KERNEL_read(o);
    KERNEL_epilogue(o, &s, states);
}

const struct pl_loops PL_NAME(KERNEL_loops) = {
    .fingerprint = KERNEL_FINGERPRINT,
    .block_length = KERNEL_BLOCK,
    .piece_length = KERNEL_PIECE,
    .cost = KERNEL_COST,
    .distant_streams = KERNEL_DISTANT,
    .skip = KERNEL_skip,
    .finish = KERNEL_finish,
#if KERNEL_VECTORS
    .contiguous = KERNEL_contiguous,
#if KERNEL_COMPLETE
    .strided = KERNEL_strided,
#endif
#if KERNEL_DISTANT > 1 && KERNEL_REDUCTIONS
    .blocks = KERNEL_blocks,
#endif
    .whole = KERNEL_whole,
#if KERNEL_SHORT_STEPS
    .members = KERNEL_members,
#endif
#if KERNEL_ROWS
    .rows = KERNEL_rows,
#endif
#if KERNEL_HAS_PATTERN
    .on_array = KERNEL_on_array,
#endif
#if KERNEL_HAS_PATTERN && KERNEL_IS_BUILT_IN
    .on_views = (pl_function_entry *)KERNEL_on_views,
#endif
#endif
};
