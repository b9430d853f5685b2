/* The Level-1 interface of iclBLAS, served by Plait. Every pointer is host memory, every call
 * blocks, and positions count from 0. docs/compat/iclblas.md has the statuses. */
#ifndef PLAIT_ICLBLAS_H
#define PLAIT_ICLBLAS_H

#define ICLBLAS_API __attribute__((visibility("default")))

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> oclComplex_t;
#define ICLBLAS_PARTS(z) reinterpret_cast<float *>(z)
#else
typedef struct _oclComplex_t {
    float val[2];
} oclComplex_t;
#define ICLBLAS_PARTS(z) (z)->val
#endif

static inline float Creal(oclComplex_t z)
{
    return ICLBLAS_PARTS(&z)[0];
}

static inline float Cimag(oclComplex_t z)
{
    return ICLBLAS_PARTS(&z)[1];
}

static inline void Csetreal(oclComplex_t *z, float value)
{
    ICLBLAS_PARTS(z)[0] = value;
}

static inline void Csetimag(oclComplex_t *z, float value)
{
    ICLBLAS_PARTS(z)[1] = value;
}

#undef ICLBLAS_PARTS

#ifdef __cplusplus
extern "C" {
#endif

typedef struct iclblasContext *iclblasHandle_t;

typedef enum {
    ICLBLAS_STATUS_SUCCESS = 0,
    ICLBLAS_STATUS_NOT_INITIALIZED = 1,
    ICLBLAS_STATUS_ALLOC_FAILED = 3,
    ICLBLAS_STATUS_INVALID_VALUE = 7,
    ICLBLAS_STATUS_ARCH_MISMATCH = 8,
    ICLBLAS_STATUS_MAPPING_ERROR = 11,
    ICLBLAS_STATUS_EXECUTION_FAILED = 13,
    ICLBLAS_STATUS_INTERNAL_ERROR = 14,
    ICLBLAS_STATUS_NOT_SUPPORTED = 15,
    ICLBLAS_STATUS_LICENSE_ERROR = 16,
    ICLBLAS_STATUS_ERROR = 17
} iclblasStatus_t;

/* Opens $PLAIT_DEVICE if that is set; else the first OpenCL device, or the CPU if there is none.
 * Threads may share a handle, and take turns on it. */
ICLBLAS_API iclblasStatus_t iclblasCreate(iclblasHandle_t *handle);
ICLBLAS_API iclblasStatus_t iclblasDestroy(iclblasHandle_t handle);

ICLBLAS_API iclblasStatus_t iclblasScopy(iclblasHandle_t handle, int n, float *x, int incx,
                                         float *y, int incy);
ICLBLAS_API iclblasStatus_t iclblasSswap(iclblasHandle_t handle, int n, float *x, int incx,
                                         float *y, int incy);
ICLBLAS_API iclblasStatus_t iclblasSscal(iclblasHandle_t handle, int n, const float *alpha,
                                         float *x, int incx);
ICLBLAS_API iclblasStatus_t iclblasSaxpy(iclblasHandle_t handle, int n, const float *alpha,
                                         float *x, int incx, float *y, int incy);
ICLBLAS_API iclblasStatus_t iclblasSdot(iclblasHandle_t handle, int n, float *x, int incx, float *y,
                                        int incy, float *result);
ICLBLAS_API iclblasStatus_t iclblasSnrm2(iclblasHandle_t handle, int n, float *x, int incx,
                                         float *result);
ICLBLAS_API iclblasStatus_t iclblasSasum(iclblasHandle_t handle, int n, float *x, int incx,
                                         float *result);
ICLBLAS_API iclblasStatus_t iclblasIsamax(iclblasHandle_t handle, int n, float *x, int incx,
                                          int *result);
ICLBLAS_API iclblasStatus_t iclblasIsamin(iclblasHandle_t handle, int n, float *x, int incx,
                                          int *result);
ICLBLAS_API iclblasStatus_t iclblasSrot(iclblasHandle_t handle, int n, float *x, int incx, float *y,
                                        int incy, float c, float s);
ICLBLAS_API iclblasStatus_t iclblasSrotg(iclblasHandle_t handle, float *a, float *b, float *c,
                                         float *s);
/* Srotm reads (flag, h11, h12, h21, h22), and Srotmg writes (flag, h11, h21, h12, h22). */
ICLBLAS_API iclblasStatus_t iclblasSrotm(iclblasHandle_t handle, int n, float *x, int incx,
                                         float *y, int incy, float *param);
ICLBLAS_API iclblasStatus_t iclblasSrotmg(iclblasHandle_t handle, float *d1, float *d2, float *x1,
                                          const float *y1, float *params);

ICLBLAS_API iclblasStatus_t iclblasCcopy(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                         oclComplex_t *y, int incy);
ICLBLAS_API iclblasStatus_t iclblasCswap(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                         oclComplex_t *y, int incy);
ICLBLAS_API iclblasStatus_t iclblasCscal(iclblasHandle_t handle, int n, const oclComplex_t *alpha,
                                         oclComplex_t *x, int incx);
ICLBLAS_API iclblasStatus_t iclblasCsscal(iclblasHandle_t handle, int n, const float *alpha,
                                          oclComplex_t *x, int incx);
ICLBLAS_API iclblasStatus_t iclblasCaxpy(iclblasHandle_t handle, int n, const oclComplex_t *alpha,
                                         oclComplex_t *x, int incx, oclComplex_t *y, int incy);
ICLBLAS_API iclblasStatus_t iclblasCdotu(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                         oclComplex_t *y, int incy, oclComplex_t *result);
ICLBLAS_API iclblasStatus_t iclblasCdotc(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                         oclComplex_t *y, int incy, oclComplex_t *result);
ICLBLAS_API iclblasStatus_t iclblasScnrm2(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                          float *result);
ICLBLAS_API iclblasStatus_t iclblasScasum(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                          float *result);
ICLBLAS_API iclblasStatus_t iclblasIcamax(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                          int *result);
ICLBLAS_API iclblasStatus_t iclblasIcamin(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                          int *result);
ICLBLAS_API iclblasStatus_t iclblasCrot(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                        oclComplex_t *y, int incy, const float *c,
                                        const oclComplex_t *s);
ICLBLAS_API iclblasStatus_t iclblasCsrot(iclblasHandle_t handle, int n, oclComplex_t *x, int incx,
                                         oclComplex_t *y, int incy, const float *c, const float *s);
ICLBLAS_API iclblasStatus_t iclblasCrotg(iclblasHandle_t handle, oclComplex_t *a, oclComplex_t *b,
                                         float *c, oclComplex_t *s);

#ifdef __cplusplus
}
#endif

#endif
