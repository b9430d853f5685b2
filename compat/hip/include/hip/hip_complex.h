/* HIP's complex numbers, for host code. Their layout is that of rocBLAS's and of std::complex. */
#ifndef HIP_COMPLEX_H
#define HIP_COMPLEX_H

#include "hip_vector_types.h"

#include <math.h>

typedef float2 hipFloatComplex;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;

/* make_hipFloatComplex and make_hipDoubleComplex, and these with an f for float: hipCreal,
 * hipCimag, hipConj, hipCadd, hipCsub, hipCmul, hipCdiv, hipCfma, hipCsqabs and hipCabs. */
#define PLAIT_HIP_FUNCTIONS(Z, T, f)                                       \
    static inline Z make_##Z(T re, T im)                                   \
    {                                                                      \
        Z z = {re, im};                                                    \
        return z;                                                          \
    }                                                                      \
    static inline T hipCreal##f(Z z)                                       \
    {                                                                      \
        return z.x;                                                        \
    }                                                                      \
    static inline T hipCimag##f(Z z)                                       \
    {                                                                      \
        return z.y;                                                        \
    }                                                                      \
    static inline Z hipConj##f(Z z)                                        \
    {                                                                      \
        return make_##Z(z.x, -z.y);                                        \
    }                                                                      \
    static inline Z hipCadd##f(Z a, Z b)                                   \
    {                                                                      \
        return make_##Z(a.x + b.x, a.y + b.y);                             \
    }                                                                      \
    static inline Z hipCsub##f(Z a, Z b)                                   \
    {                                                                      \
        return make_##Z(a.x - b.x, a.y - b.y);                             \
    }                                                                      \
    static inline Z hipCmul##f(Z a, Z b)                                   \
    {                                                                      \
        return make_##Z(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);     \
    }                                                                      \
    static inline Z hipCfma##f(Z a, Z b, Z c)                              \
    {                                                                      \
        return hipCadd##f(hipCmul##f(a, b), c);                            \
    }                                                                      \
    static inline T hipCsqabs##f(Z z)                                      \
    {                                                                      \
        return z.x * z.x + z.y * z.y;                                      \
    }                                                                      \
    static inline T hipCabs##f(Z z)                                        \
    {                                                                      \
        return hypot##f(z.x, z.y);                                         \
    }                                                                      \
    static inline Z hipCdiv##f(Z a, Z b)                                   \
    {                                                                      \
        const Z top = hipCmul##f(a, hipConj##f(b));                        \
        return make_##Z(top.x / hipCsqabs##f(b), top.y / hipCsqabs##f(b)); \
    }

PLAIT_HIP_FUNCTIONS(hipFloatComplex, float, f)
PLAIT_HIP_FUNCTIONS(hipDoubleComplex, double, )
#undef PLAIT_HIP_FUNCTIONS

static inline hipComplex make_hipComplex(float re, float im)
{
    return make_hipFloatComplex(re, im);
}

static inline hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z)
{
    return make_hipFloatComplex((float)z.x, (float)z.y);
}

static inline hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z)
{
    return make_hipDoubleComplex(z.x, z.y);
}

#ifdef __cplusplus
/* The product and the quotient of two complex numbers are hipCmul and hipCdiv. */
#define PLAIT_HIP_OPERATORS(Z, T)        \
    inline bool operator==(Z a, Z b)     \
    {                                    \
        return a.x == b.x && a.y == b.y; \
    }                                    \
    inline bool operator!=(Z a, Z b)     \
    {                                    \
        return !(a == b);                \
    }                                    \
    inline Z operator-(Z z)              \
    {                                    \
        return Z(-z.x, -z.y);            \
    }                                    \
    inline Z operator+(Z a, Z b)         \
    {                                    \
        return Z(a.x + b.x, a.y + b.y);  \
    }                                    \
    inline Z operator-(Z a, Z b)         \
    {                                    \
        return Z(a.x - b.x, a.y - b.y);  \
    }                                    \
    inline Z operator*(Z z, T t)         \
    {                                    \
        return Z(z.x * t, z.y * t);      \
    }                                    \
    inline Z operator*(T t, Z z)         \
    {                                    \
        return z * t;                    \
    }                                    \
    inline Z operator/(Z z, T t)         \
    {                                    \
        return Z(z.x / t, z.y / t);      \
    }                                    \
    inline Z &operator+=(Z &a, Z b)      \
    {                                    \
        return a = a + b;                \
    }                                    \
    inline Z &operator-=(Z &a, Z b)      \
    {                                    \
        return a = a - b;                \
    }                                    \
    inline Z &operator*=(Z &z, T t)      \
    {                                    \
        return z = z * t;                \
    }                                    \
    inline Z &operator/=(Z &z, T t)      \
    {                                    \
        return z = z / t;                \
    }

PLAIT_HIP_OPERATORS(hipFloatComplex, float)
PLAIT_HIP_OPERATORS(hipDoubleComplex, double)
#undef PLAIT_HIP_OPERATORS
#endif

#endif
