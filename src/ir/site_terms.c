/* Reductions over sites. The terms of a site's components are joined into one, in their order, so
 * that a back end has one term for each site. */
#include "ir/build.h"

static int join_sum(struct pl_builder *b, const int16_t *x, const int16_t *y, int count)
{
    int sum = y[0] == PL_NONE ? x[0] : pl_op2(b, PL_MUL, x[0], y[0]);
    for (int c = 1; c < count; c++)
        sum = y[c] == PL_NONE ? pl_op2(b, PL_ADD, sum, x[c]) : pl_op3(b, PL_FMA, x[c], y[c], sum);
    return sum;
}

/* The site's own norm. Its squares are scaled if they would leave their range. */
static int join_norm(struct pl_builder *b, const int16_t *x, int count)
{
    const bool is_f64 = b->precision == PLAIT_F64;
    const double limit = is_f64 ? 0x1p400 : 0x1p50, factor = is_f64 ? 0x1p700 : 0x1p100;
    int largest = pl_op1(b, PL_ABS, x[0]);
    for (int c = 1; c < count; c++)
        largest = pl_op2(b, PL_MAX, pl_op1(b, PL_ABS, x[c]), largest);
    if (pl_complex(b, largest))
        largest = pl_re(b, pl_op2(b, PL_MAX, largest, pl_op1(b, PL_SWAP, largest)));
    const int is_big = pl_op2(b, PL_LT, pl_constant(b, limit), largest);
    const int is_small = pl_op2(b, PL_LT, largest, pl_constant(b, 1 / limit));
    const int up = pl_constant(b, factor), down = pl_constant(b, 1 / factor);
    const int one = pl_constant(b, 1);
    const int scale = pl_choose(b, is_big, down, pl_choose(b, is_small, up, one));
    const int unscale = pl_choose(b, is_big, up, pl_choose(b, is_small, down, one));
    int16_t scaled[PL_MAX_COMPONENTS] = {0};
    for (int c = 0; c < count; c++)
        scaled[c] = (int16_t)pl_op2(b, PL_MUL, x[c], scale);
    return pl_op2(b, PL_MUL, pl_op1(b, PL_SQRT, join_sum(b, scaled, scaled, count)), unscale);
}

static int join_largest(struct pl_builder *b, const int16_t *x, int count)
{
    int largest = x[0];
    for (int c = 1; c < count; c++) {
        const int larger = pl_op2(b, PL_MAX, x[c], largest);
        largest = pl_op3(b, PL_SELECT, pl_op2(b, PL_EQ, x[c], x[c]), larger, x[c]);
    }
    return largest;
}

/* The first of the largest numbers, and what it carries; or else its component. */
static int join_best(struct pl_builder *b, const int16_t *x, const int16_t *y, int count,
                     int *carried)
{
    int best = x[0];
    *carried = y[0] == PL_NONE ? pl_constant(b, 0) : y[0];
    for (int c = 1; c < count; c++) {
        const int is_number = pl_op2(b, PL_EQ, x[c], x[c]);
        const int wins =
            pl_op2(b, PL_AND, is_number, pl_op1(b, PL_NOT, pl_op2(b, PL_LE, x[c], best)));
        best = pl_op3(b, PL_SELECT, wins, x[c], best);
        *carried = pl_op3(b, PL_SELECT, wins, y[c] == PL_NONE ? pl_constant(b, c) : y[c], *carried);
    }
    return best;
}

bool pl_join_terms(struct pl_builder *b, enum pl_reduce kind, int *x, int *y)
{
    struct pl_site *site = &b->site;
    if (site->reductions == 2 * PL_MAX_REDUCTIONS)
        PL_REJECT(b, PL_MALFORMED, "more than %d reductions", PL_MAX_REDUCTIONS);
    int16_t(*terms)[PL_MAX_COMPONENTS] = b->site_terms[site->reductions++];
    terms[0][site->component] = (int16_t)pl_in_pass(b, *x, b->precision);
    terms[1][site->component] = (int16_t)(*y == PL_NONE ? *y : pl_in_pass(b, *y, b->precision));
    if (site->component + 1 < site->count)
        return false;
    *y = PL_NONE;
    *x = kind == PL_SUM       ? join_sum(b, terms[0], terms[1], site->count)
         : kind == PL_NORM    ? join_norm(b, terms[0], site->count)
         : kind == PL_LARGEST ? join_largest(b, terms[0], site->count)
                              : join_best(b, terms[0], terms[1], site->count, y);
    return true;
}
