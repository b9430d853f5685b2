/* The two of HIP's short vectors that serve as complex numbers. */
#ifndef HIP_VECTOR_TYPES_H
#define HIP_VECTOR_TYPES_H

#include "hip_runtime_api.h"

#ifdef __cplusplus
#define PLAIT_HIP_PAIR(Pair, T)                            \
    struct Pair {                                          \
        T x, y;                                            \
        Pair() = default;                                  \
        constexpr explicit Pair(T both) : x(both), y(both) \
        {                                                  \
        }                                                  \
        constexpr Pair(T a, T b) : x(a), y(b)              \
        {                                                  \
        }                                                  \
    }
#else
#define PLAIT_HIP_PAIR(Pair, T) \
    typedef struct Pair {       \
        T x, y;                 \
    } Pair
#endif

PLAIT_HIP_PAIR(float2, float);
PLAIT_HIP_PAIR(double2, double);
#undef PLAIT_HIP_PAIR

static inline float2 make_float2(float x, float y)
{
    float2 pair = {x, y};
    return pair;
}

static inline double2 make_double2(double x, double y)
{
    double2 pair = {x, y};
    return pair;
}

#endif
