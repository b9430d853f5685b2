/* Starting, merging and finishing the states of a member, for the engines and the exchange. */
#include "ir/states.h"
#include "ir/binned.h"

#include <string.h>

_Static_assert(2 * sizeof(struct pl_bins) == PL_BINNED_STATES * sizeof(struct pl_state),
               "the bins of two lanes fill the room of a reduction");

void pl_init_states(const struct pl_facts *facts, struct pl_state *states)
{
    memset(states, 0, (size_t)pl_state_count(facts) * sizeof *states);
    for (int r = 0; r < facts->reduction_count; r++)
        states[r * pl_state_stride(facts)] = pl_state_init(facts->reductions[r].kind);
}

void pl_merge_bins(struct pl_state *into, const struct pl_state *from)
{
    struct pl_bins own[2], other[2];
    memcpy(own, into, sizeof own);
    memcpy(other, from, sizeof other);
    for (int lane = 0; lane < 2; lane++)
        pl_bins_merge(&own[lane], &other[lane]);
    memcpy(into, own, sizeof own);
}

static struct pl_state from_bins(int kind, int precision, const struct pl_state *state)
{
    struct pl_bins bins[2];
    memcpy(bins, state, sizeof bins);
    struct pl_state ordinary = pl_state_init(kind);
    if (kind == PL_SUM) {
        for (int lane = 0; lane < 2; lane++) /* a real sum's second lane is empty */
            if (bins[lane].top || bins[lane].special)
                ordinary.sum[lane] = precision == PLAIT_F64 ? pl_bins_sum_f64(&bins[lane])
                                                            : pl_bins_sum_f32(&bins[lane]);
    } else if (precision == PLAIT_F64) {
        pl_bins_norm_f64(bins, &ordinary.sum[PL_NORM_MIDDLE], &ordinary.sum[PL_NORM_SMALL],
                         &ordinary.sum[PL_NORM_BIG]);
    } else {
        float sums[3];
        pl_bins_norm_f32(bins, &sums[PL_NORM_MIDDLE], &sums[PL_NORM_SMALL], &sums[PL_NORM_BIG]);
        ordinary = (struct pl_state){{sums[0], sums[1], sums[2]}, 0};
    }
    return ordinary;
}

void pl_unbin_states(const struct pl_facts *facts, const struct pl_state *states,
                     struct pl_state *ordinary)
{
    for (int r = 0; r < facts->reduction_count; r++, states += PL_BINNED_STATES) {
        int kind = facts->reductions[r].kind;
        ordinary[r] = pl_adds(kind) ? from_bins(kind, facts->wide, states) : *states;
    }
}
