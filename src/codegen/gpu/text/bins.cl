/* Binned sums in a pass, after the text of ir/binned.h. A run keeps its slices in registers,
 * as whole numbers of units; only a term that raises the top, or is not finite, visits the bins.
 * lanes_t holds the terms of a step, and whole_t as many integers of the same size. */

#if PL_WIDE_F64
#define DIGITS 53
#define MOST_EXPONENT 1022
#define ROUNDER 6755399441055744.0 /* 1.5 * 2^52: adding it rounds to a whole number */
#define TYPED(name) name##_f64
typedef int64_t slice_t;
#else
#define DIGITS 24
#define MOST_EXPONENT 126
#define ROUNDER 12582912.0f
#define TYPED(name) name##_f32
typedef int slice_t;
#endif

/* A slice is under 2^49 or 2^21, so that the 256 of a run cannot overflow. */
typedef struct {
    whole_t slices[3];
    wide_t scale; /* from a term to units of the top bin; infinite if that is out of range */
} running_t;

/* Adds a run to its bins, and gives the scale with which it goes on. */
OUTLINED wide_t settle(struct pl_bins *bins, whole_t first, whole_t second, whole_t third,
                       lanes_t terms, bool squares)
{
    const whole_t slices[3] = {first, second, third};
    for (int k = 0; k < 3; k++) {
        union {
            whole_t all;
            slice_t each[PL_LANES];
        } lanes = {slices[k]};
        int64_t total = 0;
        for (int j = 0; j < PL_LANES; j++)
            total += lanes.each[j];
        pl_bins_credit(bins, k, total, pl_bins_sign(total));
    }
    union {
        lanes_t all;
        wide_t each[PL_LANES];
    } lanes = {terms};
    ROLLED for (int j = 0; j < PL_LANES; j++) {
        if (lanes.each[j] != 0 && squares)
            TYPED(pl_bins_add_square)(bins, lanes.each[j]);
        else if (lanes.each[j] != 0)
            TYPED(pl_bins_add)(bins, lanes.each[j]);
    }
    /* A unit is an odd power of two, so a square is scaled by a root of half of it, and doubled. */
    const int unit = pl_bins_unit(DIGITS, (int)bins->top), shift = squares ? (unit + 1) / 2 : unit;
    return shift < -MOST_EXPONENT || shift > MOST_EXPONENT ? INFINITY : ldexp((wide_t)1, -shift);
}

FUNCTION void start_run(running_t *run, wide_t scale)
{
    run->slices[0] = run->slices[1] = run->slices[2] = 0;
    run->scale = scale;
}

FUNCTION void end_run(running_t *run, struct pl_bins *bins, lanes_t terms, bool squares)
{
    start_run(run, settle(bins, run->slices[0], run->slices[1], run->slices[2], terms, squares));
}

/* Adds the terms, or their squares. All is exact but the three roundings that define the slices,
 * and an underflow far below the last bin. */
FUNCTION void deposit(running_t *run, struct pl_bins *bins, lanes_t terms, bool squares)
{
    const wide_t next = (wide_t)((int64_t)1 << pl_bins_width(DIGITS));
    lanes_t units = terms == 0 ? (lanes_t)0 : terms * run->scale;
    units = squares ? 2 * (units * units) : units;
    if (!ALL(fabs(units) < next / 2)) {
        end_run(run, bins, terms, squares);
        return;
    }
    UNROLL for (int k = 0; k < 3; k++) {
        const lanes_t rounded = units + ROUNDER;
        run->slices[k] += as_whole(rounded) - as_whole((lanes_t)ROUNDER);
        units = (units - (rounded - ROUNDER)) * next;
    }
}

/* The sums that an epilogue takes. */
OUTLINED void make_plain(const struct pl_bins *bins, int count, bool squares, wide_t *sums)
{
    if (squares)
        TYPED(pl_bins_norm)(bins, sums, sums + 1, sums + 2);
    ROLLED for (int i = 0; i < count && !squares; i++)
        sums[i] = TYPED(pl_bins_sum)(bins + i);
}
