/* The maths functions of the IR, and their values on the host. Part of the prelude of generated C.
 */
#ifndef PLAIT_IR_FUNCTIONS_H
#define PLAIT_IR_FUNCTIONS_H

#include <math.h>
#include <stdbool.h>

/* Functions that C, OpenCL and CUDA all have under these names. Those from atan2 take two. */
/* clang-format off */
#define PL_MATH_FUNCTIONS(F)                                                                       \
    F(exp) F(log) F(sin) F(cos) F(atan) F(tan) F(asin) F(acos) F(sinh) F(cosh) F(tanh) F(asinh)    \
    F(acosh) F(atanh) F(log2) F(log10) F(log1p) F(expm1) F(erf) F(erfc) F(cbrt) F(atan2) F(fmod)   \
    F(pow)
/* clang-format on */
#define PL_MATH_ENUMERATOR(name) PL_MATH_##name,
enum pl_math { PL_MATH_FUNCTIONS(PL_MATH_ENUMERATOR) PL_MATH_COUNT };

static inline bool pl_takes_two(int function)
{
    return function >= PL_MATH_atan2;
}

/* Whether SIMD code takes the function from a library. The others are in cpu/simd/. */
static inline bool pl_is_borrowed(int function)
{
    return function >= PL_MATH_tan && function != PL_MATH_atan2 && function != PL_MATH_fmod;
}

static inline const char *pl_math_name(int function)
{
#define PL_MATH_NAME(name) #name,
    static const char *const names[] = {PL_MATH_FUNCTIONS(PL_MATH_NAME)};
    return names[function];
}

/* ldexp with an exponent of any size, as the formula language has it. */
static inline double pl_ldexp(double x, double e)
{
    return ldexp(x, e > 9999 ? 9999 : e > -9999 ? (int)e : -9999);
}

/* Function number `function` of PL_MATH_FUNCTIONS; one of a single argument ignores b. */
static inline double pl_math(int function, double a, double b)
{
#define PL_MATH_ADDRESS(name) (void (*)(void))(name),
    static void (*const functions[])(void) = {PL_MATH_FUNCTIONS(PL_MATH_ADDRESS)};
    if (!pl_takes_two(function))
        return ((double (*)(double))functions[function])(a);
    return ((double (*)(double, double))functions[function])(a, b);
}

#endif
