/* Which operands may share memory. */
#include "api.h"

enum { ROOM = 512 };

static plait_view part(int64_t first, int64_t length, int64_t step)
{
    return plait_slice(watched, first, length, step);
}

static void check_refused(void)
{
    plait_context *ctx = device.ctx;
    plait_view two = plait_val(2), x = part(0, 8, 1), y = part(16, 8, 1);
    plait_view cell = plait_f64(watched_host, 1), narrow = x;
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_axpy(ctx, two, x, part(1, 8, 1)));
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_axpy(ctx, two, part(7, 8, 1), x));
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_copy(ctx, x, plait_reverse(x)));
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_copy(ctx, x, part(0, 8, 2)));
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_swap(ctx, x, x));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_copy(ctx, x, part(16, 8, 0)));
    REFUSED(PLAIT_ERR_OVERLAP, "'x'", plait_scal(ctx, two, plait_batch(x, 2, 7)));
    REFUSED(PLAIT_ERR_OVERLAP, "'x'", plait_scal(ctx, two, plait_batch(x, 2, 0)));
    REFUSED(PLAIT_ERR_OVERLAP, "'a'", plait_scal(ctx, plait_at(x, 3), x));
    REFUSED(PLAIT_ERR_OVERLAP, "'result'", plait_dot(ctx, x, y, plait_at(y, 7)));
    REFUSED(PLAIT_ERR_OVERLAP, "'s'", plait_rotg(ctx, part(0, 1, 1), part(1, 1, 1), cell, cell));
    narrow.type = PLAIT_F32;
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_convert(ctx, narrow, x));

    plait_view a[] = {x, y}, crossed[] = {y, x}, many[6];
    REFUSED(PLAIT_ERR_OVERLAP, "'b",
            plait_field_add_scaled(ctx, plait_list(a, 2), plait_list(crossed, 2), two));
    REFUSED(PLAIT_ERR_OVERLAP, "'c'", plait_field_mul(ctx, plait_list(a, 2), x));
    for (int k = 0; k < COUNT(many); k++)
        many[k] = part(k % 5 * 2, 2, 1);
    REFUSED(PLAIT_ERR_OVERLAP, "'a", plait_field_neg(ctx, plait_list(many, 6)));
}

static void check_accepted(void)
{
    plait_context *ctx = device.ctx;
    plait_view v = put_bytes(PLAIT_F64, 8, watched_host), rho = put_filled(PLAIT_F64, 1, 2);
    plait_view even = plait_slice(v, 0, 4, 2), odd = plait_slice(v, 1, 4, 2);
    double d = 0;
    CHECK_OK(plait_dot(ctx, plait_slice(v, 0, 2, 1), plait_slice(v, 1, 2, 1), plait_f64(&d, 1)));
    CHECK(d == 8);
    CHECK_OK(plait_swap(ctx, even, plait_reverse(odd)));
    CHECK(get_number(v, 0).re == 8 && get_number(v, 7).re == 1);
    CHECK_OK(plait_scal(ctx, plait_at(odd, 0), even));
    CHECK(get_number(v, 0).re == 56);
    CHECK_OK(plait_scal(ctx, plait_val(2), plait_slice(v, 0, 1, 0)));
    CHECK(get_number(v, 0).re == 112);

    /* A result may replace an input scalar, which every element must have seen first. */
    enum { N = 100000 };
    plait_view p = put_filled(PLAIT_F64, N, 1), x = put_filled(PLAIT_F64, N, 0);
    plait_view r = put_filled(PLAIT_F64, N, 5);
    CHECK_OK(plait_cg_update(ctx, rho, plait_val(1), p, p, x, r, rho));
    CHECK(get_number(rho, 0).re == 9 * N && get_number(x, N - 1).re == 2);
}

/* Marks the view's elements, and gives whether one was marked already. */
static bool mark(plait_view v, bool *taken)
{
    bool again = false;
    for (int64_t m = 0; m < v.count; m++) {
        for (int64_t i = 0; i < v.length; i++) {
            bool *cell = &taken[v.offset + m * v.stride + i * v.inc];
            again |= *cell;
            *cell = true;
        }
    }
    return again;
}

static plait_view random_view(plait_view room, int64_t length, int64_t count, uint64_t *seed)
{
    int64_t first = ROOM / 2 + random_below(seed, 16), step = 1 + random_below(seed, 6);
    if (random_below(seed, 2))
        step = -step;
    plait_view v = plait_slice(room, first, length, step);
    return count > 1 ? plait_batch(v, count, random_below(seed, 41) - 20) : v;
}

/* Two outputs are refused exactly when some element is in both, or twice in one. */
static void check_against_enumeration(void)
{
    const plait_kernel *swap = NULL;
    require_ok(plait_find_kernel("swap", &swap));
    plait_view room = new_vector(PLAIT_F64, ROOM);
    uint64_t seed = 1;
    for (int round = 0; round < 4000; round++) {
        int64_t length = 1 + random_below(&seed, 6), count = 1 + round % 2 * random_below(&seed, 4);
        plait_view v[2];
        bool taken[ROOM] = {false}, shared = false;
        for (int i = 0; i < 2; i++) {
            v[i] = random_view(room, length, count, &seed);
            shared |= mark(v[i], taken);
        }
        plait_status status = plait_prepare(device.ctx, swap, v, 2);
        CHECKF(status == (shared ? PLAIT_ERR_OVERLAP : PLAIT_OK),
               "%s for %d x %d elements at (offset, inc, stride) (%d, %d, %d) and (%d, %d, %d)",
               plait_status_name(status), (int)count, (int)length, (int)v[0].offset, (int)v[0].inc,
               (int)v[0].stride, (int)v[1].offset, (int)v[1].inc, (int)v[1].stride);
    }
}

void check_overlap(void)
{
    check_refused();
    check_accepted();
    check_against_enumeration();
}
