/* A flat entry gives the bits of the same call on views, which the conformance suite judges. */
#include "api.h"

#include <stdlib.h>
#include <string.h>

enum { VECTORS = 4, SCALARS = 9 };

static int64_t n, inc;
static size_t bytes;
static char *memory, *from_flat;

/* Vector i's element 0, and its view. */
static void *at[VECTORS];
static plait_view v[VECTORS];

/* Scalars and results: cell i is 16 bytes, at the start of `memory`. */
static void *cell(int i)
{
    return memory + 16 * i;
}

static plait_view scalar(plait_type type, int i)
{
    return plait_host(type, cell(i), 1);
}

static void reset(plait_type type)
{
    uint64_t seed = (uint64_t)n;
    int64_t size = (int64_t)plait_type_size(type), span = n * llabs(inc) + 1;
    int64_t first = 16 * SCALARS / size;
    bytes = (size_t)((first + VECTORS * span) * size);
    for (int64_t i = 0; i < first + VECTORS * span; i++) {
        double re = random_real(&seed), im = random_real(&seed);
        store_number(type, memory, i, (struct number){re, im});
    }
    for (int i = 0; i < VECTORS; i++) {
        at[i] = memory + (first + i * span + (inc < 0 ? span - 1 : 0)) * size;
        /* A batch of one, since a plain view call may be passed on to the flat entry. */
        v[i] = plait_batch(plait_slice(plait_host(type, at[i], 1), 0, n, inc), 1, 0);
    }
}

static void keep_and_reset(plait_type type)
{
    memcpy(from_flat, memory, bytes);
    reset(type);
}

#define SAME(type, flat_call, view_call)                                                        \
    (reset(type), CHECK_OK(flat_call), keep_and_reset(type), CHECK_OK(view_call),               \
     CHECKF(!memcmp(from_flat, memory, bytes), "%s differs from its view call at n %d, inc %d", \
            #flat_call, (int)n, (int)inc))

#define X at[0], inc
#define Y at[1], inc
#define Z at[2], inc
#define W at[3], inc

static void check_updates(plait_context *ctx)
{
    plait_view a = plait_val(0.3), b = plait_val(-1.7), c = plait_cval(0.3, -1.7);
    plait_complex32 c32 = {0.3f, -1.7f};
    plait_complex64 c64 = {0.3, -1.7};
    const double h[] = {-1, 0.1, 0.2, 0.3, 0.4};
    SAME(PLAIT_BF16, plait_copy_bf16(n, X, Y), plait_copy(ctx, v[0], v[1]));
    SAME(PLAIT_C32, plait_swap_c32(n, X, Y), plait_swap(ctx, v[0], v[1]));
    SAME(PLAIT_C32, plait_scal_c32_r(n, 0.3f, X), plait_scal(ctx, a, v[0]));
    SAME(PLAIT_C64, plait_scal_c64(n, c64, X), plait_scal(ctx, c, v[0]));
    SAME(PLAIT_F16, plait_axpy_f16(n, 0.3f, X, Y), plait_axpy(ctx, a, v[0], v[1]));
    SAME(PLAIT_F32, plait_axpy_f32(n, 0.3f, X, Y), plait_axpy(ctx, a, v[0], v[1]));
    SAME(PLAIT_F64, plait_axpy_f64(n, 0.3, X, Y), plait_axpy(ctx, a, v[0], v[1]));
    SAME(PLAIT_C32, plait_axpy_c32(n, c32, X, Y), plait_axpy(ctx, c, v[0], v[1]));
    SAME(PLAIT_F64, plait_axpby_f64(n, 0.3, X, -1.7, Y), plait_axpby(ctx, a, v[0], b, v[1]));
    SAME(PLAIT_C64, plait_rot_c64(n, X, Y, 0.3, c64), plait_rot(ctx, v[0], v[1], a, c));
    SAME(PLAIT_F64, plait_rotm_f64(n, X, Y, h), plait_rotm(ctx, v[0], v[1], plait_f64(h, 5)));
    SAME(PLAIT_F32, plait_axpy_zpbx_f32(n, 0.3f, X, Y, Z, -1.7f),
         plait_axpy_zpbx(ctx, a, v[0], v[1], v[2], b));
    SAME(PLAIT_C64, plait_cg_direction_c64_r(n, 0.3, -1.7, X, Y),
         plait_cg_direction(ctx, a, b, v[0], v[1]));
}

static void check_reductions(plait_context *ctx)
{
    plait_view f32 = scalar(PLAIT_F32, 0), f64 = scalar(PLAIT_F64, 0), i64 = scalar(PLAIT_I64, 0);
    plait_view c32 = scalar(PLAIT_C32, 0), c64 = scalar(PLAIT_C64, 0);
    void *r = cell(0);
    SAME(PLAIT_F16, plait_dot_f16(n, X, Y, r), plait_dot(ctx, v[0], v[1], f32));
    SAME(PLAIT_F32, plait_dot_f32(n, X, Y, r), plait_dot(ctx, v[0], v[1], f32));
    SAME(PLAIT_F32, plait_dot_f32_f64(n, X, Y, r), plait_dot(ctx, v[0], v[1], f64));
    SAME(PLAIT_F64, plait_dot_f64(n, X, Y, r), plait_dot(ctx, v[0], v[1], f64));
    SAME(PLAIT_C64, plait_dot_c64(n, X, Y, r), plait_dot(ctx, v[0], v[1], c64));
    SAME(PLAIT_C32, plait_dotu_c32(n, X, Y, r), plait_dotu(ctx, v[0], v[1], c32));
    SAME(PLAIT_F32, plait_nrm2_f32(n, X, r), plait_nrm2(ctx, v[0], f32));
    SAME(PLAIT_C64, plait_nrm2_c64(n, X, r), plait_nrm2(ctx, v[0], f64));
    SAME(PLAIT_C32, plait_asum_c32(n, X, r), plait_asum(ctx, v[0], f32));
    SAME(PLAIT_F32, plait_iamax_f32(n, X, r), plait_iamax(ctx, v[0], i64));
    SAME(PLAIT_C64, plait_iamin_c64(n, X, r), plait_iamin(ctx, v[0], i64));
    SAME(PLAIT_F64, plait_cg_update_f64(n, 0.3, -1.7, X, Y, Z, W, r),
         plait_cg_update(ctx, plait_val(0.3), plait_val(-1.7), v[0], v[1], v[2], v[3], f64));
}

static void check_scalar_routines(plait_context *ctx)
{
    plait_type t = PLAIT_F64;
    SAME(t, plait_rotg_f64(cell(0), cell(1), cell(2), cell(3)),
         plait_rotg(ctx, scalar(t, 0), scalar(t, 1), scalar(t, 2), scalar(t, 3)));
    SAME(t, plait_rotmg_f64(cell(0), cell(1), cell(2), 0.3, cell(3)),
         plait_rotmg(ctx, scalar(t, 0), scalar(t, 1), scalar(t, 2), plait_val(0.3),
                     plait_f64(cell(3), 5)));
}

static void check_refusals(void)
{
    double *x = watched_host, *y = x + 16, sum = 0;
    REFUSED(PLAIT_ERR_ARGUMENT, "'n'", plait_axpy_f64(-1, 2, x, 1, y, 1));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_axpy_f64(4, 2, NULL, 1, y, 1));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy_f64(4, 2, x, 1, NULL, 1));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy_f64(4, 2, x, 1, y, 0));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal_f64(INT64_C(1) << 61, 2, x, 1));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal_f64(3, 2, x, INT64_MIN));
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'", plait_dot_f64(4, x, 1, y, 1, NULL));
    REFUSED(PLAIT_ERR_ARGUMENT, "'h'", plait_rotm_f64(4, x, 1, y, 1, NULL));
    REFUSED(PLAIT_ERR_ARGUMENT, "'s'", plait_rotg_f64(x, x + 1, x + 2, NULL));
    CHECK_OK(plait_axpy_f64(0, 2, NULL, 1, NULL, 1));
    CHECK(plait_nrm2_f64(4, x + 2, 0, &sum) == PLAIT_OK && sum == 6);
}

void check_flat_entries(void)
{
    static const int cases[][2] = {{0, 1},  {1, 1},   {5, 1},    {16, 1},    {100, 1},  {130, 1},
                                   {37, 2}, {37, -1}, {1000, 1}, {5000, -3}, {70001, 1}};
    size_t room = 16 * (SCALARS + VECTORS * 70002);
    memory = require_memory(room);
    from_flat = require_memory(room);
    for (int i = 0; i < COUNT(cases); i++) {
        n = cases[i][0];
        inc = cases[i][1];
        check_updates(device.ctx);
        check_reductions(device.ctx);
        check_scalar_routines(device.ctx);
    }
    check_refusals();
    free(memory);
    free(from_flat);
}
