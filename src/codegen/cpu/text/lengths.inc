/* ---- Lengths in elements, from the schedule's steps; and what all the loops use ---- */

#define KERNEL_TILE (PL_TILE_STEPS * KERNEL_STEP)
#define KERNEL_SHORT (KERNEL_SHORT_STEPS * KERNEL_STEP)
#define KERNEL_STATES (KERNEL_REDUCTIONS * KERNEL_STRIDE)

/* A buffer holds a segment, and the steps that reach into it from either side. */
#define KERNEL_KEPT_STEPS (PL_SEGMENT_STEPS(KERNEL_SEGMENT_BYTES, PL_BYTES) + 2)
#define KERNEL_KEPT_AT(buffer, i, size) \
    ((char *)f->kept[buffer] + ((i)-f->start - f->head + KERNEL_STEP) * (size))

/* In the loops that run far from the core. */
#define KERNEL_PREFETCH_FAR(f, i, count, place) \
    ((place)&PL_PREFETCH ? KERNEL_prefetch_all(f, i, count) : KERNEL_prefetch_heavy(f, i, count))

/* A norm first tries its squares unscaled, and the overflow of that is not the formula's. */
#if KERNEL_SQUARES
#define KERNEL_HOLD() const pl_held held = pl_hold(FE_OVERFLOW)
#define KERNEL_RELEASE(spurious) pl_release(held, FE_OVERFLOW, spurious)
#else
#define KERNEL_HOLD() (void)0
#define KERNEL_RELEASE(spurious) (void)(spurious)
#endif
