/* The state of a reduction: plain data that blocks, threads and ranks can merge in any tree.
 * It is finished by the epilogue in the IR. Part of the prelude of generated C. */
#ifndef PLAIT_IR_STATE_H
#define PLAIT_IR_STATE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* What a reduction leaves in its state. */
enum pl_reduce {
    PL_SUM,  /* sum[0] and sum[1]: of each lane of a, or of a * b */
    PL_NORM, /* sum[0..2]: of the squares of the middling, the small and the big lanes of a */
    /* sum[0] and `at`: the largest a and its first position. If there is a b, sum[1] is b there,
     * even where every a is -inf. */
    PL_ARGMAX,
    PL_LARGEST /* sum[0]: the largest a, a zero of either sign; or NaN if any a is */
};

/* Whether a reduction adds its terms, or chooses one. */
static inline bool pl_adds(int kind)
{
    return kind == PL_SUM || kind == PL_NORM;
}

struct pl_state {
    double sum[3];
    int64_t at;
};

/* A position that loses every tie. */
#define PL_NOWHERE INT64_MAX

static inline struct pl_state pl_state_init(int kind)
{
    return (struct pl_state){{pl_adds(kind) ? 0 : -INFINITY, 0, 0}, pl_adds(kind) ? 0 : PL_NOWHERE};
}

static inline void pl_state_merge(int kind, struct pl_state *into, const struct pl_state *from)
{
    if (pl_adds(kind)) {
        for (int i = 0; i < 3; i++)
            into->sum[i] += from->sum[i];
    } else if (isgreater(from->sum[0], into->sum[0]) || isnan(from->sum[0]) ||
               (from->sum[0] == into->sum[0] && from->at < into->at)) {
        *into = *from;
    }
}

/* In reproducible mode each reduction takes the room of this many states. A sum keeps a
 * `struct pl_bins` for each of its two lanes there, a norm one, and the others an ordinary state.
 */
enum { PL_BINNED_STATES = 4 };

/* A norm keeps three sums of squares (Blue's method): of middling values, of small ones times `up`,
 * and of big ones divided by it. Each stays in range for 2^48 elements. */
enum { PL_NORM_MIDDLE, PL_NORM_SMALL, PL_NORM_BIG };

struct pl_norm_range {
    double small, big;  /* the limits of one middling value */
    double least, most; /* the limits of a block's unscaled sum of squares */
    double up;
};

static inline struct pl_norm_range pl_norm_range(bool is_f64)
{
    if (is_f64)
        return (struct pl_norm_range){0x1p-480, 0x1p480, 0x1p-900, 0x1p960, 0x1p600};
    return (struct pl_norm_range){0x1p-50, 0x1p40, 0x1p-90, 0x1p88, 0x1p88};
}

/* Which of the three sums a block belongs in, from its unscaled sum of squares. NaN is middling. */
static inline int pl_norm_bin(bool is_f64, double sum)
{
    struct pl_norm_range range = pl_norm_range(is_f64);
    if (isless(sum, range.least))
        return PL_NORM_SMALL;
    return isgreater(sum, range.most) ? PL_NORM_BIG : PL_NORM_MIDDLE;
}

/* Whether unscaled squares may have overflowed on the way to this state. */
static inline bool pl_norm_overflowed(bool is_f64, const struct pl_state *state)
{
    return !islessequal(state->sum[PL_NORM_MIDDLE], pl_norm_range(is_f64).most) ||
           state->sum[PL_NORM_BIG] != 0;
}

static inline double pl_norm_scale(bool is_f64, int bin)
{
    double up = pl_norm_range(is_f64).up;
    return bin == PL_NORM_SMALL ? up : bin == PL_NORM_BIG ? 1 / up : 1;
}

#endif
