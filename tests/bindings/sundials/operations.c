/* Each operation against the serial vector's, on awkward values; and seeded sequences of them,
 * deferred, against the same made one by one. */
#include "common.h"

#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <string.h>

enum { POOL = 7, RESULTS = 3, OPERATIONS = 41, MIN_QUOTIENT = 19, MIN_QUOTIENT_LOCAL = 38 };

static int below(unsigned *seed, int limit)
{
    return rand_r(seed) % limit;
}

/* Operation number `which`, with the coefficients c. SUNDIALS finds it in the table of v[0]. */
static void apply(int which, N_Vector *v, double *c, double *r)
{
    N_Vector *rows[] = {v, v + 2, v + 4};
    // clang-format off
    switch (which) {
    case 0: N_VLinearSum(c[0], v[1], c[1], v[2], v[0]); break;
    case 1: N_VLinearSum(c[0], v[0], c[1], v[1], v[0]); break;
    case 2: N_VLinearSum(c[0], v[1], -c[0], v[0], v[0]); break;
    case 3: N_VConst(c[0], v[0]); break;
    case 4: N_VProd(v[1], v[2], v[0]); break;
    case 5: N_VDiv(v[1], v[0], v[0]); break;
    case 6: N_VScale(c[0], v[1], v[0]); break;
    case 7: N_VAbs(v[1], v[0]); break;
    case 8: N_VInv(v[0], v[0]); break;
    case 9: N_VAddConst(v[1], c[0], v[0]); break;
    case 10: N_VCompare(c[0], v[1], v[0]); break;
    case 11: *r = N_VDotProd(v[1], v[0]); break;
    case 12: *r = N_VMaxNorm(v[0]); break;
    case 13: *r = N_VWrmsNorm(v[0], v[1]); break;
    case 14: *r = N_VWrmsNormMask(v[0], v[1], v[2]); break;
    case 15: *r = N_VMin(v[0]); break;
    case 16: *r = N_VWL2Norm(v[0], v[1]) + N_VL1Norm(v[0]); break;
    case 17: *r = N_VInvTest(v[1], v[0]); break;
    case 18: *r = N_VConstrMask(v[1], v[0], v[2]); break;
    case MIN_QUOTIENT: *r = N_VMinQuotient(v[0], v[1]); break;
    case 20: *r = N_VLinearCombination(6, c, v + 1, v[0]); break;
    case 21: *r = N_VLinearCombination(7, c, v, v[0]); break;
    case 22: *r = N_VLinearCombination(2, c, (N_Vector[]){v[1], v[0]}, v[0]); break;
    case 23: *r = N_VScaleAddMulti(3, c, v[0], v + 1, v + 4); break;
    case 24: *r = N_VScaleAddMulti(6, c, v[0], v + 1, v + 1); break;
    case 25: CHECK(N_VDotProdMulti(RESULTS, v[0], v, r) == 0); break;
    case 26: *r = N_VLinearSumVectorArray(2, c[0], v + 2, c[1], v + 4, v); break;
    case 27: *r = N_VScaleVectorArray(3, c, v + 3, v); break;
    case 28: *r = N_VConstVectorArray(3, c[0], v); break;
    case 29: CHECK(N_VWrmsNormVectorArray(RESULTS, v, v + 3, r) == 0); break;
    case 30: CHECK(N_VWrmsNormMaskVectorArray(RESULTS, v + 1, v + 4, v[0], r) == 0); break;
    case 31: *r = N_VScaleAddMultiVectorArray(2, 2, c, v, rows + 1, rows + 1); break;
    case 32: *r = N_VLinearCombinationVectorArray(2, 3, c, rows, v); break;
    case 33: *r = N_VDotProdLocal(v[1], v[0]); break;
    case 34: r[0] = N_VMaxNormLocal(v[0]), r[1] = N_VMinLocal(v[0]), r[2] = N_VL1NormLocal(v[0]); break;
    case 35: r[0] = N_VWSqrSumLocal(v[0], v[1]), r[1] = N_VWSqrSumMaskLocal(v[0], v[1], v[2]); break;
    case 36: *r = N_VInvTestLocal(v[1], v[0]); break;
    case 37: *r = N_VConstrMaskLocal(v[1], v[0], v[2]); break;
    case MIN_QUOTIENT_LOCAL: *r = N_VMinQuotientLocal(v[0], v[1]); break;
    case 39: CHECK(N_VDotProdMultiLocal(RESULTS, v[0], v, r) == 0); break;
    default: *r = N_VScaleAddMulti(1, c, v[0], v + 1, v); break;
    }
    // clang-format on
}

static bool agree(const double *a, const double *b, int n, double tolerance)
{
    for (int i = 0; i < n; i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])) &&
            !(fabs(a[i] - b[i]) <= tolerance * fmin(fabs(a[i]), fabs(b[i]))))
            return false;
    return true;
}

/* Sums and products of these are exact, so no order or fused multiply-add changes them. */
static void draw(unsigned *seed, double *values, int n, bool all_finite)
{
    static const double choices[] = {0, 1, -1, 2, -2, 0.5, -0.25, 3, NAN, INFINITY, -INFINITY};
    for (int i = 0; i < n; i++)
        values[i] = choices[below(seed, all_finite ? 8 : 11)];
}

/* If `mixed`, all vectors but the first are serial ones. */
static void compare_with_serial(SUNContext sunctx, bool mixed)
{
    enum { N = 5, ROUNDS = 24 };
    N_Vector ours[POOL], theirs[POOL];
    for (int i = 0; i < POOL; i++) {
        theirs[i] = require_vector(N_VNew_Serial(N, sunctx));
        N_VEnableFusedOps_Serial(theirs[i], SUNTRUE);
        ours[i] = require_vector(mixed && i ? N_VNew_Serial(N, sunctx)
                                            : N_VNewOn_Plait(device.ctx, N, sunctx));
    }
    unsigned seed = 1;
    for (int trial = 0; trial < OPERATIONS * ROUNDS; trial++) {
        const int which = trial / ROUNDS;
        double a[N], b[N], c[POOL], got[RESULTS] = {0}, expected[RESULTS] = {0};
        for (int i = 0; i < POOL; i++) {
            draw(&seed, a, N, trial % 2 || which == MIN_QUOTIENT || which == MIN_QUOTIENT_LOCAL);
            put(ours[i], a);
            put(theirs[i], a);
        }
        draw(&seed, c, POOL, true);
        apply(which, ours, c, got);
        apply(which, theirs, c, expected);
        CHECKF(agree(got, expected, RESULTS, 1e-15), "trial %d of operation %d gives %g, not %g",
               trial, which, *got, *expected);
        for (int i = 0; i < POOL; i++) {
            get(ours[i], a);
            get(theirs[i], b);
            CHECKF(agree(a, b, N, 0), "trial %d of operation %d: vector %d", trial, which, i);
        }
    }
    CHECK_OK(N_VGetStatus_Plait(ours[0]));
    for (int i = 0; i < POOL; i++) {
        N_VDestroy(ours[i]);
        N_VDestroy(theirs[i]);
    }
}

/* Pointers are taken along the way and kept, as SUNDIALS keeps them. Each is read after every step,
 * and then written through. */
static void compare_with_undeferred(SUNContext sunctx, unsigned seed)
{
    plait_context *plain;
    require_ok(plait_open("cpu", &plain));
    N_Vector vectors[2][POOL];
    double *kept[POOL] = {NULL}, *values = require_memory(LONG * sizeof(double));
    for (int i = 0; i < POOL; i++) {
        vectors[0][i] = require_vector(N_VNew_Plait(LONG, sunctx));
        vectors[1][i] = require_vector(N_VNewOn_Plait(plain, LONG, sunctx));
        for (int j = 0; j < LONG; j++)
            values[j] = below(&seed, 1000) / 999.0 - 0.4;
        put(vectors[0][i], values);
        put(vectors[1][i], values);
    }
    for (int step = 0; step < 40; step++) {
        const int which = below(&seed, below(&seed, 3) ? 11 : OPERATIONS);
        const int first = below(&seed, POOL), stride = 1 + below(&seed, POOL - 1);
        const bool by_views = below(&seed, 6) == 0;
        double c[POOL], results[2][RESULTS] = {{0}};
        draw(&seed, c, POOL, true);
        for (int side = 0; side < 2; side++) {
            N_Vector v[POOL];
            for (int i = 0; i < POOL; i++)
                v[i] = vectors[side][(first + i * stride) % POOL];
            if (by_views)
                CHECK_OK(plait_axpy(N_VGetContext_Plait(v[0]), plait_val(0.3),
                                    N_VGetView_Plait(v[1]), N_VGetView_Plait(v[0])));
            else
                apply(which, v, c, results[side]);
        }
        CHECKF(agree(results[0], results[1], RESULTS, 0), "step %d, operation %d", step, which);
        if (step % 12 == 11)
            kept[first] = N_VGetArrayPointer(vectors[0][first]);
        for (int i = 0; i < POOL; i++) {
            double *other = N_VGetArrayPointer(vectors[1][i]);
            if (!kept[i])
                continue;
            CHECKF(agree(kept[i], other, LONG, 0), "step %d: vector %d is stale", step, i);
            kept[i][step] = other[step] = step;
        }
    }
    for (int i = 0; i < POOL; i++) {
        get(vectors[0][i], values);
        CHECKF(agree(values, N_VGetArrayPointer(vectors[1][i]), LONG, 0), "vector %d", i);
        CHECK_OK(N_VGetStatus_Plait(vectors[0][i]));
        N_VDestroy(vectors[0][i]);
        N_VDestroy(vectors[1][i]);
    }
    free(values);
    plait_close(plain);
}

/* A difference quotient must be 0 where its terms are equal, which a fused multiply-add is not. */
static void test_difference(SUNContext sunctx)
{
    N_Vector x = require_vector(N_VNewOn_Plait(device.ctx, 9, sunctx));
    N_Vector z = require_vector(N_VClone(x));
    N_VConst(0.1, x);
    N_VLinearSum(1e8 / 3, x, -1e8 / 3, x, z);
    CHECK(N_VMaxNorm(z) == 0);
    N_VDestroy(x);
    N_VDestroy(z);
}

void test_operations(SUNContext sunctx)
{
    compare_with_serial(sunctx, false);
    test_difference(sunctx);
    if (!device.is_cpu)
        return;
    compare_with_serial(sunctx, true);
    for (unsigned seed = 1; seed <= 8; seed++)
        compare_with_undeferred(sunctx, seed);
}
