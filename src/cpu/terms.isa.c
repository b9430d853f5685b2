/* Deposits terms in bins, and sums squares again with a scale. Compiled once for each ISA. */
#include "cpu/terms.h"
#include "cpu/simd/bins.h"

#define BY_PRECISION(function, ...) \
    (terms->is_f64 ? function##_f64(__VA_ARGS__) : function##_f32(__VA_ARGS__))

/* In the order of ir/order.c. The lanes past the last term are zeros, and add nothing. */
static double sum_scaled_squares(const struct pl_terms *terms, int bin)
{
    pl_bits sums[PL_MAX_ACCUMULATORS] = {{0}};
    const int bytes = terms->lanes * (terms->is_f64 ? 8 : 4);
    for (int at = 0; at < bytes; at += PL_BYTES) {
        pl_bits *sum = &sums[at / PL_BYTES & (terms->accumulators - 1)];
        const pl_bits v = pl_load(terms->a + at, bytes - at < PL_BYTES ? bytes - at : PL_BYTES);
        *sum = terms->is_f64 ? (pl_bits)pl_add_square_f64((pl_vf64)*sum, (pl_vf64)v, bin)
                             : (pl_bits)pl_add_square_f32((pl_vf32)*sum, (pl_vf32)v, bin);
    }
    for (int half = terms->accumulators / 2; half > 0; half /= 2)
        for (int way = 0; way < half; way++)
            sums[way] = terms->is_f64 ? (pl_bits)((pl_vf64)sums[way] + (pl_vf64)sums[way + half])
                                      : (pl_bits)((pl_vf32)sums[way] + (pl_vf32)sums[way + half]);
    return terms->is_f64 ? pl_fold_sum_f64((pl_vf64)sums[0], terms->element_lanes).sum[0]
                         : pl_fold_sum_f32((pl_vf32)sums[0], terms->element_lanes).sum[0];
}

void PL_NAME(pl_settle)(enum pl_settlement how, const struct pl_terms *terms,
                        struct pl_state *state)
{
    struct pl_bins *bins = (struct pl_bins *)state;
    const int bin = how == PL_BIG_SQUARES ? PL_NORM_BIG : PL_NORM_SMALL;
    /* Bins are first tried as they stand, which a large or special term does not fit. */
    const pl_held held = pl_hold(FE_OVERFLOW | FE_INVALID);
    switch (how) {
    case PL_BIN_SUM:
        BY_PRECISION(pl_deposit, bins, terms->a, terms->b, terms->lanes, terms->element_lanes);
        break;
    case PL_BIN_PAIRED:
        BY_PRECISION(pl_deposit_paired, bins, terms->a, terms->b, terms->lanes);
        break;
    case PL_BIN_SQUARES:
        BY_PRECISION(pl_deposit_squares, bins, terms->a, terms->lanes, terms->element_lanes);
        break;
    default: state->sum[bin] += sum_scaled_squares(terms, bin);
    }
    pl_release(held, FE_OVERFLOW | FE_INVALID, true);
}
