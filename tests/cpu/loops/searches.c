/* A search finds the largest value first, and then its position. */
#include "loops.h"

#include <math.h>
#include <stdlib.h>

static int64_t find(plait_type type, void *x, int64_t n)
{
    int64_t at = -7;
    require_ok(plait_iamax(device.ctx, plait_host(type, x, n), plait_i64(&at, 1)));
    return at;
}

/* The largest at every `step`th place in turn, with an equal one and a NaN after it. */
static void check_places(plait_type type, int64_t n, int shift, int64_t step)
{
    const struct number small = {0.5, -0.25}, large = {-3, 0}, nan = {NAN, 0};
    char *memory = require_memory((size_t)(n + shift) * plait_type_size(type));
    void *x = memory + shift * plait_type_size(type);
    for (int64_t i = 0; i < n; i++)
        store_number(type, x, i, small);
    int64_t wrong = find(type, x, n) == 0 ? -1 : 0;
    for (int64_t at = (n - 1) % step; at < n; at += step) {
        int64_t later[] = {at + 1 + at % 37, at + (n - at) / 2, at + 1};
        for (int i = 0; i < COUNT(later); i++)
            store_number(type, x, later[i] < n ? later[i] : at, i == 2 ? nan : large);
        store_number(type, x, at, large);
        wrong = find(type, x, n) == at ? wrong : at;
        store_number(type, x, at, small);
        for (int i = 0; i < COUNT(later); i++)
            store_number(type, x, later[i] < n ? later[i] : at, small);
    }
    CHECKF(wrong < 0, "iamax in %s of %ld from %d misses place %ld", plait_type_name(type), (long)n,
           shift, (long)wrong);

    /* A NaN wins in first place, and nowhere else. */
    for (int64_t i = 1; i < n; i++)
        store_number(type, x, i, i < n - 1 ? nan : large);
    CHECKF(find(type, x, n) == n - 1, "iamax of %ld among NaNs", (long)n);
    store_number(type, x, 0, nan);
    CHECKF(find(type, x, n) == 0, "iamax of %ld with a NaN first", (long)n);
    free(memory);
}

void check_searches(void)
{
    static const plait_type types[] = {PLAIT_F16, PLAIT_F32, PLAIT_F64, PLAIT_C32, PLAIT_C64};
    for (int t = 0; t < COUNT(types); t++) {
        for (int64_t n = 1; n < 1300; n += 1 + n / 9)
            check_places(types[t], n, (int)(n % 5), 1 + n / 300 * 2);
        int64_t n = length_beyond(3, 2 * (int)plait_type_size(types[t]));
        if (types[t] != PLAIT_F16 && can_outgrow_cache())
            check_places(types[t], n, 1, n / 13);
    }
}
