/* The state of all reductions (codegen/gpu/abi.h), and what the accumulators of a pass need. */

typedef struct {
#if PL_BINS
    struct pl_bins bins[PL_BINS];
#endif
#if PL_POSITIONS
    int64_t at[PL_POSITIONS];
#endif
#if PL_VALUES
    total_t value[PL_VALUES];
#endif
#if !PL_BINS && !PL_VALUES
    int64_t nothing;
#endif
} state_t;

#define NOWHERE ((int64_t)0x7FFFFFFFFFFFFFFF)

/* These do `action` for each part of a state. WORD is an integer of the bins at `state`. */
#if PL_POSITIONS
#define EACH_POSITION(action) UNROLL for (int w = 0; w < PL_POSITIONS; w++) action
#else
#define EACH_POSITION(action)
#endif
#if PL_VALUES
#define EACH_VALUE(action) UNROLL for (int w = 0; w < PL_VALUES; w++) action
#else
#define EACH_VALUE(action)
#endif
#if PL_BINS
#define EACH_BINS(action) ROLLED for (int b = 0; b < PL_BINS; b++) action
#define EACH_BIN_WORD(action) EACH_BINS(UNROLL for (int w = 0; w < BIN_WORDS; w++) action)
#define BIN_WORDS ((int)(sizeof(struct pl_bins) / 8))
#define WORD(state) ((int64_t *)(state))[b * BIN_WORDS + w]
#else
#define EACH_BINS(action)
#define EACH_BIN_WORD(action)
#endif

FUNCTION bool beats(total_t value, int64_t at, total_t best, int64_t best_at)
{
    return value > best || (value == best && at < best_at);
}

/* These two serve OpenCL's vectors too. A NaN stays the larger once it has been seen. */
#define LARGER(old, v) (v > old || v != v ? v : old)

/* A step of a norm: the square of v, of type T, goes to the middle, the small or the big sum. */
#define ADD_SQUARE(T, v, middle, small, big)                                                       \
    {                                                                                              \
        const T size = fabs(v);                                                                    \
        const T low = (size < PL_NORM_SMALL ? size : (T)0) * PL_NORM_UP;                           \
        const T high = (size > PL_NORM_BIG ? size : (T)0) * PL_NORM_DOWN;                          \
        const T plain = size < PL_NORM_SMALL || size > PL_NORM_BIG ? (T)0 : size;                  \
        middle = fma(plain, plain, middle);                                                        \
        small = fma(low, low, small);                                                              \
        big = fma(high, high, big);                                                                \
    }
