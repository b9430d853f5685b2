/* The state of a reduction: plain data that blocks, threads and ranks can merge in any tree.
 * It is finished by the epilogue in the IR. */
#ifndef PLAIT_FORMULA_STATE_H
#define PLAIT_FORMULA_STATE_H

#include "ir/ir.h"

#include <math.h>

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
 * `struct pl_bins` for each of its two lanes there, a norm one, and the others a plain state. */
enum { PL_BINNED_STATES = 4 };

/* The room, in states, of all reductions of one member. */
static inline int pl_state_count(const struct pl_facts *facts)
{
    return facts->reduction_count * (facts->reproducible ? PL_BINNED_STATES : 1);
}

/* These three work on all reductions of one member, in either mode. */
void pl_init_states(const struct pl_facts *facts, struct pl_state *states);
void pl_merge_states(const struct pl_facts *facts, struct pl_state *into,
                     const struct pl_state *from);
/* The plain states that an epilogue takes: `states` itself, or else `room`, filled. */
const struct pl_state *pl_plain_states(const struct pl_facts *facts, const struct pl_state *states,
                                       struct pl_state *room);

/* A norm keeps three sums of squares (Blue's method): of plain values, of small ones times `up`,
 * and of big ones divided by it. Each stays in range for 2^48 elements. */
enum { PL_NORM_MIDDLE, PL_NORM_SMALL, PL_NORM_BIG };

struct pl_norm_range {
    double small, big;  /* the limits of one plain value */
    double least, most; /* the limits of a block's plain sum of squares */
    double up;
};

static inline struct pl_norm_range pl_norm_range(int precision)
{
    if (precision == PLAIT_F64)
        return (struct pl_norm_range){0x1p-480, 0x1p480, 0x1p-900, 0x1p960, 0x1p600};
    return (struct pl_norm_range){0x1p-50, 0x1p40, 0x1p-90, 0x1p88, 0x1p88};
}

/* Which of the three sums a block belongs in, from its plain sum of squares. NaN is middling. */
static inline int pl_norm_bin(int precision, double plain)
{
    struct pl_norm_range range = pl_norm_range(precision);
    if (isless(plain, range.least))
        return PL_NORM_SMALL;
    return isgreater(plain, range.most) ? PL_NORM_BIG : PL_NORM_MIDDLE;
}

static inline double pl_norm_scale(int precision, int bin)
{
    double up = pl_norm_range(precision).up;
    return bin == PL_NORM_SMALL ? up : bin == PL_NORM_BIG ? 1 / up : 1;
}

#endif
