/* libplait_blas: BLAS's conventions for increments and indices, over Plait's flat entries. */
#include <plait/blas.h>
#include <plait/plait.h>

#include <stdbool.h>
#include <stdio.h>

/* Makes this library's copy of Plait heed the thread counts of OpenBLAS, MKL and BLIS. */
bool pl_replaces_blas = true;

/* BLAS has no status, and must compute. So a wrong variable gets a line, as XERBLA's faults do. */
__attribute__((constructor)) static void report_environment(void)
{
    if (plait_use_defaults() != PLAIT_OK)
        fprintf(stderr, "libplait_blas: %s; the default is used\n", plait_last_error());
}

/* Each entry inlines its routine twice: for increments of 1, where it folds to one flat call, and
 * out of line for any others. */
#define INLINE static inline __attribute__((always_inline))

/* Where element k lies. BLAS points at the lowest address, and a flat entry at element 0. */
INLINE int64_t at(int64_t n, int64_t inc, int64_t k)
{
    return (inc < 0 && n > 0 ? k + 1 - n : k) * inc;
}

/* A sum has no order in BLAS, and vectors that both run backwards hold the same pairs forwards. */
INLINE void face_forwards(int64_t *incx, int64_t *incy)
{
    if (*incx < 0 && *incy < 0)
        *incx = -*incx, *incy = -*incy;
}

/* How an update is cut into flat calls. Call k starts at element k. */
struct plan {
    int64_t calls, length, incx, incy;
};

/* One call, unless an output repeats: that is the plain loop in order, an element to a call. */
INLINE struct plan plan(int64_t n, int64_t incx, int64_t incy, bool output_repeats)
{
    return output_repeats ? (struct plan){n, 1, 1, 1} : (struct plan){1, n, incx, incy};
}

/* CBLAS cannot say "no element": it gives 0, as for the first. */
INLINE size_t cblas_index(int64_t position)
{
    return position < 0 ? 0 : (size_t)position;
}

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)
#define ROUTINE(name) JOIN(name##_, TYPE, )
#define FLAT(name) JOIN(plait_##name##_, TYPE, )
#define FLAT_REAL(name) JOIN(plait_##name##_, TYPE, _r)

#define TYPE f32
#define REAL float
#define ELEMENT float
#include "routines.h"

#define TYPE f64
#define REAL double
#define ELEMENT double
#include "routines.h"

#define COMPLEX

#define TYPE c32
#define REAL float
#define ELEMENT plait_complex32
#include "routines.h"

#define TYPE c64
#define REAL double
#define ELEMENT plait_complex64
#include "routines.h"

INLINE double dsdot_f32(int64_t n, const float *x, int64_t incx, const float *y, int64_t incy)
{
    double result = 0;
    face_forwards(&incx, &incy);
    plait_dot_f32_f64(n, x + at(n, incx, 0), incx, y + at(n, incy, 0), incy, &result);
    return result;
}

INLINE float sdsdot_f32(int64_t n, float b, const float *x, int64_t incx, const float *y,
                        int64_t incy)
{
    return n > 0 ? (float)(b + dsdot_f32(n, x, incx, y, incy)) : b;
}

#include "entries.inc"
