/* Lets one test source call each spelling of BLAS. The build defines FORTRAN as 0 or 1, BITS as the
 * integers' width, and SUFFIX: so BLAS(daxpy) is cblas_daxpy, daxpy_, cblas_daxpy64_, ... */
#ifndef INTERFACE_H
#define INTERFACE_H

#include <plait/blas.h>

#include "check.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)

typedef JOIN(int, BITS, _t) blas_int;
typedef float complex c32;
typedef double complex c64;

#if FORTRAN
#define BLAS(name) JOIN(, name, SUFFIX)
#define PASS(type, value) (&(type){value})
#if BITS == 64 /* the complex dots have no name without the last underscore */
#define COMPLEX_DOT(name, result, ...) (*(result) = JOIN(, name, _64_)(__VA_ARGS__))
#else
#define COMPLEX_DOT(name, result, ...) (*(result) = BLAS(name)(__VA_ARGS__))
#endif
#else
#define BLAS(name) JOIN(cblas_, name, SUFFIX)
#define PASS(type, value) ((type)(value))
#define COMPLEX_DOT(name, result, ...) BLAS(JOIN(, name, _sub))(__VA_ARGS__, result)
#endif

/* The index of a vector's first element. */
enum { FIRST = FORTRAN };

/* Scalar arguments: an integer, a float and a double. */
#define N(value) PASS(blas_int, value)
#define S(value) PASS(float, value)
#define D(value) PASS(double, value)

/* A complex number whose parts may be infinite or NaN. */
#define Z(re, im) __builtin_complex((double)(re), (double)(im))

void test_examples(void);
void test_plain_loops(void);

#endif
