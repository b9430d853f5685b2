/* max, min, their positions, and the values at those positions. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>

/* A vector of `rest`, with `odd` in two places. With every pair of the values below, that gives
 * ties, zeros of both signs, infinities alone, and NaN first, last, in between and everywhere. */
static const double samples[] = {0, -0.0, -3, 2, INFINITY, -INFINITY, NAN};
enum { SAMPLES = COUNT(samples), PLACES = 3, MEMBERS = SAMPLES * SAMPLES * PLACES };

static double sample(int member, int64_t n, int64_t i)
{
    const int64_t places[PLACES][2] = {{0, n / 2}, {n / 3, n - 2}, {n - 1, n - 1}};
    const int64_t *odd = places[member % PLACES];
    int pair = member / PLACES;
    return samples[i == odd[0] || i == odd[1] ? pair % SAMPLES : pair / SAMPLES];
}

/* The extreme, its position and the value 1 + i there, for the largest of sign * x. */
static void find(int member, int64_t n, double sign, double want[3])
{
    int64_t at = n ? 0 : -1;
    bool any_nan = false;
    for (int64_t i = 0; i < n; i++) {
        any_nan |= isnan(sample(member, n, i));
        if (sign * sample(member, n, i) > sign * sample(member, n, at))
            at = i;
    }
    want[0] = any_nan ? NAN : n ? sample(member, n, at) + 0.0 : -sign * INFINITY;
    want[1] = (double)at;
    want[2] = (double)at + 1;
}

/* Members `first` to `first + count`, as one batch. */
static void check_members(const plait_kernel *kernel, plait_type type, int64_t n, int first,
                          int count)
{
    struct number *values = require_memory(count * n * sizeof *values);
    for (int64_t i = 0; i < count * n; i++)
        values[i].re = sample(first + (int)(i / n), n, i % n);
    plait_view x =
        plait_batch(plait_slice(put_numbers(type, count * n, values), 0, n, 1), count, n);
    for (int64_t i = 0; i < n; i++)
        values[i].re = (double)i + 1;
    plait_view args[8] = {x, put_numbers(type, n, values)};
    for (int r = 0; r < 6; r++)
        args[2 + r] = put_filled(r % 3 == 1 ? PLAIT_I64 : type, count, 77);
    CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
    for (int r = 0; r < 6; r++) {
        const struct number *got = elements_of(args[2 + r]);
        for (int m = 0; m < count; m++) {
            double want[3];
            find(first + m, n, r < 3 ? 1 : -1, want);
            CHECKF(same_real(got[m].re, want[r % 3]),
                   "%s, n %d, member %d: result %d is %g, not %g", plait_type_name(type), (int)n,
                   first + m, r, got[m].re, want[r % 3]);
        }
    }
    free(values);
    free_vectors();
}

void check_extremes(void)
{
    static const int lengths[] = {0, 1, 2, 7, 33, 130, 1001};
    const plait_kernel *kernel =
        compile("kernel f(in x, in v) -> (high, high_at, high_v, low, low_at, low_v) {\n"
                "    high = max(x); high_at = argmax(x); high_v = atmax(x, v)\n"
                "    low = min(x); low_at = argmin(x); low_v = atmin(x, v)\n"
                "}");
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64; type++) {
        for (int i = 0; i < COUNT(lengths); i++)
            check_members(kernel, type, lengths[i], 0, MEMBERS);
        /* Many blocks or work-groups to a member. */
        for (int member = (int)type; member < MEMBERS; member += 11)
            check_members(kernel, type, 40001, member, 1);
    }
}
