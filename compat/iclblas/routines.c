/* The routines: their quick returns, which look at nothing else, and their kernels. */
#include "handle.h"

#include <string.h>

static plait_view reals(int n, const float *x, int inc)
{
    return plait_slice(plait_f32(x, n), 0, n, inc);
}

static plait_view complexes(int n, const oclComplex_t *x, int inc)
{
    return plait_slice(plait_c32(x, n), 0, n, inc);
}

static plait_view real_at(const float *scalar)
{
    return plait_f32(scalar, 1);
}

static plait_view complex_at(const oclComplex_t *scalar)
{
    return plait_c32(scalar, 1);
}

static bool equals(plait_view scalar, float value)
{
    const float *parts = scalar.data;
    return parts && parts[0] == value && (scalar.type == PLAIT_F32 || parts[1] == 0);
}

static iclblasStatus_t give_zero(plait_view result)
{
    if (!result.data)
        return ICLBLAS_STATUS_INVALID_VALUE;
    memset(result.data, 0, plait_type_size(result.type));
    return ICLBLAS_STATUS_SUCCESS;
}

static iclblasStatus_t copy(iclblasHandle_t handle, plait_view x, plait_view y)
{
    return iclblas_run(handle, "copy", "rw", (plait_view[]){x, y});
}

static iclblasStatus_t swap(iclblasHandle_t handle, plait_view x, plait_view y)
{
    if (x.length <= 0)
        return ICLBLAS_STATUS_SUCCESS;
    return iclblas_run(handle, "swap", "uu", (plait_view[]){x, y});
}

static iclblasStatus_t scal(iclblasHandle_t handle, plait_view alpha, plait_view x)
{
    return iclblas_run(handle, "scal", "su", (plait_view[]){alpha, x});
}

static iclblasStatus_t axpy(iclblasHandle_t handle, plait_view alpha, plait_view x, plait_view y)
{
    if (x.length <= 0 || equals(alpha, 0))
        return ICLBLAS_STATUS_SUCCESS;
    return iclblas_run(handle, "axpy", "sru", (plait_view[]){alpha, x, y});
}

static iclblasStatus_t dot(iclblasHandle_t handle, const char *name, plait_view x, plait_view y,
                           plait_view result)
{
    if (x.length <= 0)
        return give_zero(result);
    return iclblas_run(handle, name, "rro", (plait_view[]){x, y, result});
}

static iclblasStatus_t reduce(iclblasHandle_t handle, const char *name, plait_view x,
                              plait_view result)
{
    if (x.length <= 0 || x.inc <= 0)
        return give_zero(result);
    return iclblas_run(handle, name, "ro", (plait_view[]){x, result});
}

static iclblasStatus_t rot(iclblasHandle_t handle, plait_view x, plait_view y, plait_view c,
                           plait_view s)
{
    if (x.length <= 0 || (equals(c, 1) && equals(s, 0)))
        return ICLBLAS_STATUS_SUCCESS;
    return iclblas_run(handle, "rot", "uuss", (plait_view[]){x, y, c, s});
}

iclblasStatus_t iclblasScopy(iclblasHandle_t handle, int n, float *x, int incx, float *y, int incy)
{
    return copy(handle, reals(n, x, incx), reals(n, y, incy));
}

iclblasStatus_t iclblasSswap(iclblasHandle_t handle, int n, float *x, int incx, float *y, int incy)
{
    return swap(handle, reals(n, x, incx), reals(n, y, incy));
}

iclblasStatus_t iclblasSscal(iclblasHandle_t handle, int n, const float *alpha, float *x, int incx)
{
    return scal(handle, real_at(alpha), reals(n, x, incx));
}

iclblasStatus_t iclblasSaxpy(iclblasHandle_t handle, int n, const float *alpha, float *x, int incx,
                             float *y, int incy)
{
    return axpy(handle, real_at(alpha), reals(n, x, incx), reals(n, y, incy));
}

iclblasStatus_t iclblasSdot(iclblasHandle_t handle, int n, float *x, int incx, float *y, int incy,
                            float *result)
{
    return n <= 0 ? ICLBLAS_STATUS_SUCCESS
                  : dot(handle, "dot", reals(n, x, incx), reals(n, y, incy), real_at(result));
}

iclblasStatus_t iclblasSnrm2(iclblasHandle_t handle, int n, float *x, int incx, float *result)
{
    return reduce(handle, "nrm2", reals(n, x, incx), real_at(result));
}

iclblasStatus_t iclblasSasum(iclblasHandle_t handle, int n, float *x, int incx, float *result)
{
    return reduce(handle, "asum", reals(n, x, incx), real_at(result));
}

iclblasStatus_t iclblasIsamax(iclblasHandle_t handle, int n, float *x, int incx, int *result)
{
    return reduce(handle, "iamax", reals(n, x, incx), plait_i32(result, 1));
}

iclblasStatus_t iclblasIsamin(iclblasHandle_t handle, int n, float *x, int incx, int *result)
{
    return reduce(handle, "iamin", reals(n, x, incx), plait_i32(result, 1));
}

iclblasStatus_t iclblasSrot(iclblasHandle_t handle, int n, float *x, int incx, float *y, int incy,
                            float c, float s)
{
    return rot(handle, reals(n, x, incx), reals(n, y, incy), real_at(&c), real_at(&s));
}

iclblasStatus_t iclblasSrotg(iclblasHandle_t handle, float *a, float *b, float *c, float *s)
{
    return iclblas_is_open(handle) ? iclblas_status(plait_rotg_f32(a, b, c, s))
                                   : ICLBLAS_STATUS_INVALID_VALUE;
}

iclblasStatus_t iclblasSrotm(iclblasHandle_t handle, int n, float *x, int incx, float *y, int incy,
                             float *param)
{
    if (n <= 0 || (param && param[0] == -2))
        return ICLBLAS_STATUS_SUCCESS;
    /* The original reads the matrix by rows, and takes an unknown flag for the identity. */
    float by_columns[5] = {-2};
    if (param && (param[0] == -1 || param[0] == 0 || param[0] == 1))
        memcpy(by_columns, (float[]){param[0], param[1], param[3], param[2], param[4]},
               sizeof by_columns);
    plait_view h = plait_f32(param ? by_columns : NULL, 5);
    return iclblas_run(handle, "rotm", "uus",
                       (plait_view[]){reals(n, x, incx), reals(n, y, incy), h});
}

iclblasStatus_t iclblasSrotmg(iclblasHandle_t handle, float *d1, float *d2, float *x1,
                              const float *y1, float *params)
{
    return iclblas_is_open(handle) && y1 ? iclblas_status(plait_rotmg_f32(d1, d2, x1, *y1, params))
                                         : ICLBLAS_STATUS_INVALID_VALUE;
}

iclblasStatus_t iclblasCcopy(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                             oclComplex_t *y, int incy)
{
    return copy(handle, complexes(n, x, incx), complexes(n, y, incy));
}

iclblasStatus_t iclblasCswap(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                             oclComplex_t *y, int incy)
{
    return swap(handle, complexes(n, x, incx), complexes(n, y, incy));
}

iclblasStatus_t iclblasCscal(iclblasHandle_t handle, int n, const oclComplex_t *alpha,
                             oclComplex_t *x, int incx)
{
    return scal(handle, complex_at(alpha), complexes(n, x, incx));
}

iclblasStatus_t iclblasCsscal(iclblasHandle_t handle, int n, const float *alpha, oclComplex_t *x,
                              int incx)
{
    return scal(handle, real_at(alpha), complexes(n, x, incx));
}

iclblasStatus_t iclblasCaxpy(iclblasHandle_t handle, int n, const oclComplex_t *alpha,
                             oclComplex_t *x, int incx, oclComplex_t *y, int incy)
{
    return axpy(handle, complex_at(alpha), complexes(n, x, incx), complexes(n, y, incy));
}

iclblasStatus_t iclblasCdotu(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                             oclComplex_t *y, int incy, oclComplex_t *result)
{
    return dot(handle, "dotu", complexes(n, x, incx), complexes(n, y, incy), complex_at(result));
}

iclblasStatus_t iclblasCdotc(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                             oclComplex_t *y, int incy, oclComplex_t *result)
{
    return dot(handle, "dot", complexes(n, x, incx), complexes(n, y, incy), complex_at(result));
}

iclblasStatus_t iclblasScnrm2(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                              float *result)
{
    return reduce(handle, "nrm2", complexes(n, x, incx), real_at(result));
}

iclblasStatus_t iclblasScasum(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                              float *result)
{
    /* This reduction alone has no quick return. */
    return iclblas_run(handle, "asum", "ro",
                       (plait_view[]){complexes(n, x, incx), real_at(result)});
}

iclblasStatus_t iclblasIcamax(iclblasHandle_t handle, int n, oclComplex_t *x, int incx, int *result)
{
    return reduce(handle, "iamax", complexes(n, x, incx), plait_i32(result, 1));
}

iclblasStatus_t iclblasIcamin(iclblasHandle_t handle, int n, oclComplex_t *x, int incx, int *result)
{
    return reduce(handle, "iamin", complexes(n, x, incx), plait_i32(result, 1));
}

iclblasStatus_t iclblasCrot(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                            oclComplex_t *y, int incy, const float *c, const oclComplex_t *s)
{
    return rot(handle, complexes(n, x, incx), complexes(n, y, incy), real_at(c), complex_at(s));
}

iclblasStatus_t iclblasCsrot(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                             oclComplex_t *y, int incy, const float *c, const float *s)
{
    return rot(handle, complexes(n, x, incx), complexes(n, y, incy), real_at(c), real_at(s));
}

iclblasStatus_t iclblasCrotg(iclblasHandle_t handle, oclComplex_t *a, oclComplex_t *b, float *c,
                             oclComplex_t *s)
{
    if (!iclblas_is_open(handle) || !a || !b || !c || !s)
        return ICLBLAS_STATUS_INVALID_VALUE;
    if (!equals(complex_at(a), 0))
        return iclblas_status(
            plait_rotg_c32((plait_complex32 *)a, (plait_complex32 *)b, c, (plait_complex32 *)s));

    /* The rule of Reference BLAS before 3.10. */
    *a = *b;
    *c = 0;
    *s = (oclComplex_t){{1, 0}};
    return ICLBLAS_STATUS_SUCCESS;
}
