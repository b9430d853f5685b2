/* Which operands may share memory. */
#include "api.h"

#include <stdlib.h>
#include <string.h>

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

static void unmark(plait_view v, bool *taken)
{
    for (int64_t m = 0; m < v.count; m++)
        for (int64_t i = 0; i < v.length; i++)
            taken[v.offset + m * v.stride + i * v.inc] = false;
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

/* Batches whose steps have no pattern, in an array that is never touched. */
static void check_irregular_batches(void)
{
    enum { SIZE = 1 << 25 };
    const plait_kernel *copy = NULL;
    require_ok(plait_find_kernel("copy", &copy));
    plait_view room = new_vector(PLAIT_F32, SIZE);
    plait_view v[] = {plait_batch(plait_slice(room, 58782, 200, 13667), 300, 45978),
                      plait_batch(plait_slice(room, 350403, 200, 47078), 300, 10098)};
    CHECK(plait_prepare(device.ctx, copy, v, 2) == PLAIT_ERR_OVERLAP);

    bool *taken = require_memory(SIZE);
    uint64_t seed = 2;
    int shares = 0;
    for (int round = 0; round < 300; round++) {
        const int64_t length = 2 + random_below(&seed, 90), count = 2 + random_below(&seed, 90);
        for (int i = 0; i < 2; i++) {
            v[i] = plait_slice(room, SIZE / 2 + random_below(&seed, 500000), length,
                               2 * random_below(&seed, 80000) - 79999);
            v[i] = plait_batch(v[i], count, random_below(&seed, 160000) - 80000);
        }
        mark(v[0], taken);
        const bool shared = mark(v[1], taken);
        shares += shared;
        CHECKF(plait_prepare(device.ctx, copy, v, 2) == (shared ? PLAIT_ERR_OVERLAP : PLAIT_OK),
               "round %d", round);
        unmark(v[0], taken);
        unmark(v[1], taken);
    }
    CHECKF(shares > 30 && shares < 270, "%d of the rounds share memory", shares);
    free(taken);
}

/* A coarse and a fine grid side by side in the rows of one matrix, which is never touched. Trying
 * each element would take hours. */
static void check_large_tiles(void)
{
    enum { N = 300000, ROWS = N + 1, ROW = 5 * N + 1 };
    const plait_kernel *copy = NULL;
    require_ok(plait_find_kernel("copy", &copy));
    if (device.info->memory != PLAIT_HOST)
        return; /* a device may know the size of its buffers */
    plait_view matrix = new_vector(PLAIT_F32, 1);
    matrix.length = (int64_t)3 * ROWS * ROW;
    for (int64_t gap = 0; gap < 2; gap++) {
        const plait_view v[] = {plait_batch(plait_slice(matrix, 0, N, 2), ROWS, (int64_t)2 * ROW),
                                plait_batch(plait_slice(matrix, (int64_t)2 * (N - 1) + gap, N, 3),
                                            ROWS, (int64_t)3 * ROW)};
        CHECK(plait_prepare(device.ctx, copy, v, 2) == (gap ? PLAIT_OK : PLAIT_ERR_OVERLAP));
    }
}

static const plait_kernel *scale_list(void)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_compile(device.ctx, "kernel scale(in x[k], out y[k]) { y[k] = 2 * x[k] }",
                             NULL, &kernel));
    return kernel;
}

/* Lists that are apart by construction, in place or not, and then with one view moved. */
static void check_lists_against_enumeration(void)
{
    enum { SIZE = 1 << 16, MOST = 40 };
    const plait_kernel *kernel = scale_list();
    plait_view room = new_vector(PLAIT_F64, SIZE), views[2 * MOST] = {0};
    bool *taken = require_memory(SIZE);
    uint64_t seed = 3;
    int shares = 0;
    for (int round = 0; round < 1500; round++) {
        const int64_t k = 5 + random_below(&seed, MOST - 4), length = 1 + random_below(&seed, 5);
        const int64_t count = 1 + round % 2 * random_below(&seed, 4);
        const int64_t unit = round % 3 ? 2 * k + random_below(&seed, 3) : 1;
        memset(taken, 0, SIZE);
        for (int64_t i = 0; i < 2 * k;) {
            const int64_t choices = unit == 1 ? 300 : 6;
            const int64_t inc = unit * (2 * random_below(&seed, choices) - choices + 1);
            plait_view v =
                plait_slice(room, SIZE / 2 + random_below(&seed, 400 * count), length, inc);
            views[i] = count > 1 ? plait_batch(v, count,
                                               unit * (1 + random_below(&seed, 40)) + round % 5 / 4)
                                 : v;
            if (!mark(views[i], taken)) {
                i++;
                continue;
            }
            unmark(views[i], taken);
            for (int64_t before = 0; before < i; before++)
                mark(views[before], taken);
        }
        plait_view *x = views, *y = views + k;
        for (int64_t i = 0; i < k; i++)
            x[i] = random_below(&seed, 4) ? x[i] : y[i];
        x[1] = x[0].offset != y[0].offset ? x[0] : x[1];
        views[random_below(&seed, 2 * k)].offset += round % 4 ? 1 + random_below(&seed, 9) : 0;

        bool shared = false;
        memset(taken, 0, SIZE);
        for (int64_t i = 0; i < k; i++)
            shared |= mark(y[i], taken);
        for (int64_t i = 0; i < k && !shared; i++) {
            if (x[i].offset == y[i].offset && (length == 1 || x[i].inc == y[i].inc) &&
                (count == 1 || x[i].stride == y[i].stride))
                continue;
            shared = mark(x[i], taken);
            unmark(x[i], taken);
        }
        shares += shared;
        const plait_status status = plait_prepare(
            device.ctx, kernel, (plait_view[]){plait_list(x, k), plait_list(y, k)}, 2);
        CHECKF(status == (shared ? PLAIT_ERR_OVERLAP : PLAIT_OK), "round %d: %s", round,
               plait_status_name(status));
    }
    CHECKF(shares > 150 && shares < 1350, "%d of the rounds share memory", shares);
    free(taken);
}

/* Comparing all pairs of these would take minutes. */
static void check_long_lists(void)
{
    enum { K = 50000, N = 4, LAYOUTS = 5 };
    const plait_kernel *kernel = scale_list();
    plait_view room = put_filled(PLAIT_F32, (int64_t)4 * K * N, 1);
    plait_view *views = require_memory(K * sizeof *views), table = put_filled(PLAIT_F64, 1, 0);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        for (int64_t i = 0; i < K; i++) {
            const int64_t k = i * 7919 % K;
            views[i] = layout == 0   ? plait_slice(room, k * N, N, 1)
                       : layout == 1 ? plait_slice(room, k, N, K)
                       : layout == 2
                           ? plait_batch(plait_slice(room, k * N, N, 1), 2, (int64_t)K * N)
                       : layout == 3 ? plait_slice(room, k, N, 3 * (int64_t)K + k) /* no period */
                                     : plait_offsets(plait_slice(room, k, N, K), table.data, 1);
        }
        const plait_view args[] = {plait_list(views, K), plait_list(views, K)};
        CHECKF(plait_prepare(device.ctx, kernel, args, 2) == PLAIT_OK, "layout %d: %s", layout,
               plait_last_error());
        views[K / 2] = views[K / 3];
        views[K / 2].offset += views[K / 2].inc;
        CHECKF(plait_prepare(device.ctx, kernel, args, 2) == PLAIT_ERR_OVERLAP, "layout %d",
               layout);
    }
    free(views);
}

void check_overlap(void)
{
    check_refused();
    check_accepted();
    check_against_enumeration();
    check_irregular_batches();
    check_large_tiles();
    check_lists_against_enumeration();
    check_long_lists();
}
