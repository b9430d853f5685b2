/* Length times increment past 2^31, through the drop-ins whose integers have 32 bits.
 * Run it with PLAIT_DEVICE=cpu. */
#include "device.h"
#include "sparse.h"

#include <iclBLAS.h>
#include <plait/blas.h>
#include <rocblas/rocblas.h>

enum { N = 4, INC = (1 << 30) + 1 };

static float *far, near[N] = {1, 10, 100, 1000}, two = 2;

/* Clang 14 takes stores 2^32 + 4 bytes apart for neighbours, and joins them, unless volatile. */
static void reset(void)
{
    for (int64_t i = 0; i < N; i++)
        ((volatile float *)far)[i * INC] = (float)i + 1;
}

/* 2 * near was added, backwards if `inc` is negative. */
static void check_update(const char *layer, int inc, float dot, int position)
{
    for (int64_t i = 0; i < N; i++)
        CHECKF(far[i * INC] == i + 1 + 2 * near[inc > 0 ? i : N - 1 - i],
               "%s, increment %d: element %d is %g", layer, inc, (int)i, far[i * INC]);
    CHECKF(dot == (inc > 0 ? 4321 : 1234) && position == N - 1,
           "%s, increment %d: dot gives %g, and iamax %d", layer, inc, dot, position);
    reset();
}

int main(void)
{
    rocblas_handle roc = NULL;
    iclblasHandle_t icl = NULL;
    if (!(far = map_sparse((size_t)N * INC * sizeof *far)) ||
        !CHECK(!rocblas_create_handle(&roc) && !iclblasCreate(&icl)))
        return check_summary();
    reset();
    for (int backwards = 0; backwards < 2; backwards++) {
        const int n = N, inc = backwards ? -INC : INC, forward = INC, one = 1;
        float dot = cblas_sdot(n, far, inc, near, 1);
        int position = (int)cblas_isamax(n, far, forward);
        cblas_saxpy(n, two, near, 1, far, inc);
        check_update("CBLAS", inc, dot, position);

        dot = sdot_(&n, far, &inc, near, &one);
        position = isamax_(&n, far, &forward);
        saxpy_(&n, &two, near, &one, far, &inc);
        check_update("Fortran BLAS", inc, dot, position - 1);

        dot = 0, position = 0;
        CHECK(!rocblas_sdot(roc, n, far, inc, near, 1, &dot) &&
              !rocblas_isamax(roc, n, far, forward, &position) &&
              !rocblas_saxpy(roc, n, &two, near, 1, far, inc));
        check_update("rocBLAS", inc, dot, position - 1);
    }

    /* iclBLAS has no negative increments. */
    float dot = 0;
    int position = 0;
    CHECK(!iclblasSdot(icl, N, far, INC, near, 1, &dot) &&
          !iclblasIsamax(icl, N, far, INC, &position) &&
          !iclblasSaxpy(icl, N, &two, near, 1, far, INC));
    check_update("iclBLAS", INC, dot, position);
    CHECK(!rocblas_destroy_handle(roc) && !iclblasDestroy(icl));
    return check_summary();
}
