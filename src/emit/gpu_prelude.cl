/* What every GPU kernel starts with, in OpenCL C and in CUDA C. The emitter has defined its sizes. */

#if PL_CUDA
#define int64_t long long
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define FUNCTION static __device__ __forceinline__
#define KERNEL extern "C" __global__ void __launch_bounds__(PL_GROUP, PL_RESIDENT)
#define ALIGNED(bytes) alignas(bytes)
#define ITEM ((int)threadIdx.x)
#define ITEMS ((int)blockDim.x)
#define PART ((int)blockIdx.x)
#define ROW ((int)blockIdx.y)
#define BARRIER() __syncthreads()
#define WARP 32
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_double __longlong_as_double
#ifndef INFINITY
#define INFINITY as_float(0x7F800000)
#endif
#else
#pragma OPENCL FP_CONTRACT OFF
#if PL_HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define int64_t long
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define FUNCTION static inline __attribute__((always_inline))
#if PL_CPU_SHAPE
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
#else
#define KERNEL __kernel void
#endif
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define ITEM ((int)get_local_id(0))
#define ITEMS ((int)get_local_size(0))
#define PART ((int)get_group_id(0))
#define ROW ((int)get_group_id(1))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define WARP 1
#endif

/* CUDA cannot tell where a pointer from a table leads, and would use slower, generic loads. */
#if defined(__CUDA_ARCH__)
#define ASSUME_GLOBAL(p) __builtin_assume(__isGlobal(p))
#else
#define ASSUME_GLOBAL(p)
#endif

/* ---- Arguments (emit/abi.h, and the enumerations of plait/view.h) ---- */

enum { F16 = 1, BF16, F32, F64, C16, CBF16, C32, C64, I32, I64 };
enum { SINGLE = 1, STRIDED, POINTERS, OFFSETS, VALUE };

typedef struct {
    int64_t offset, stride, inc, layout;
} vector_t;

typedef struct {
    int64_t offset, stride;
    int layout, type;
} scalar_t;

typedef struct {
    int64_t n, batch, span;
    int parts;
    short shift, phase;
#if PL_VECTORS
    vector_t vectors[PL_VECTORS];
#endif
#if PL_SCALARS
    scalar_t scalars[PL_SCALARS];
#endif
} params_t;

FUNCTION GLOBAL char *locate(GLOBAL char *data, GLOBAL char *table, int layout, int64_t offset,
                             int64_t stride, int64_t m)
{
    GLOBAL char *p;
    if (layout == POINTERS)
        p = (GLOBAL char *)(size_t)((GLOBAL const int64_t *)data)[m] + offset;
    else /* with a table of offsets, the stride is the size of an element */
        p = data + (offset + (layout == OFFSETS ? ((GLOBAL const int64_t *)table)[m] : m) * stride);
    ASSUME_GLOBAL(p);
    return p;
}

/* ---- Storage types ---- */

FUNCTION float from_f16(unsigned short h)
{
#if defined(__CUDA_ARCH__)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(h));
    return value;
#elif PL_CUDA
    return pl_host_from_f16(h);
#else
    return vload_half(0, (const half *)&h);
#endif
}

FUNCTION unsigned short to_f16(float value)
{
    unsigned short h;
#if defined(__CUDA_ARCH__)
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(value));
#elif PL_CUDA
    h = pl_host_to_f16(value);
#else
    vstore_half_rte(value, 0, (half *)&h);
#endif
    return h;
}

FUNCTION float from_bf16(unsigned short h)
{
    return as_float((unsigned)h << 16);
}

FUNCTION unsigned short to_bf16(float value)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    unsigned short h;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(h) : "f"(value));
    return h;
#else
    const unsigned bits = as_uint(value);
    return (value != value ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
#endif
}

#define from_f32(value) (value)
#define from_f64(value) (value)
#define to_f32(value) (value)
#define to_f64(value) (value)

/* ---- Scalars, whose type is known only at the launch ---- */

FUNCTION wide_t load_scalar(GLOBAL char *data, GLOBAL char *table, scalar_t s, int64_t m, int part)
{
    if (s.layout == VALUE) {
#if PL_WIDE_F64
        return as_double(part ? s.stride : s.offset);
#else
        return as_float((unsigned)(part ? s.stride : s.offset));
#endif
    }
    GLOBAL char *p = locate(data, table, s.layout, s.offset, s.stride, m);
    const int type = s.type >= C16 ? s.type - C16 + F16 : s.type;
#if PL_HAS_F64
    if (type == F64)
        return (wide_t)((GLOBAL const double *)p)[part];
#endif
    if (type == F32)
        return ((GLOBAL const float *)p)[part];
    const unsigned short h = ((GLOBAL const unsigned short *)p)[part];
    return type == F16 ? from_f16(h) : from_bf16(h);
}

FUNCTION void store_part(GLOBAL char *p, int type, int part, wide_t value)
{
#if PL_WIDE_F64
    if (type == F64)
        ((GLOBAL double *)p)[part] = value;
#endif
    if (type == F32)
        ((GLOBAL float *)p)[part] = (float)value;
    if (type < F32)
        ((GLOBAL unsigned short *)p)[part] = type == F16 ? to_f16((float)value) : to_bf16((float)value);
}

FUNCTION void store_scalar(GLOBAL char *data, GLOBAL char *table, scalar_t s, int64_t m, wide_t re,
                           wide_t im)
{
    GLOBAL char *p = locate(data, table, s.layout, s.offset, s.stride, m);
    const int type = s.type >= C16 ? s.type - C16 + F16 : s.type;
    store_part(p, type, 0, re);
    if (s.type >= C16)
        store_part(p, type, 1, im);
}

FUNCTION void store_position(GLOBAL char *data, GLOBAL char *table, scalar_t s, int64_t m, int64_t at)
{
    GLOBAL char *p = locate(data, table, s.layout, s.offset, s.stride, m);
    if (s.type == I32)
        *(GLOBAL int *)p = (int)at;
    else
        *(GLOBAL int64_t *)p = at;
}

/* ---- The states of all reductions: sums, and largest values with their positions ---- */

typedef struct {
#if PL_POSITIONS
    int64_t at[PL_POSITIONS];
    total_t best[PL_POSITIONS];
#endif
#if PL_SUMS
    total_t sum[PL_SUMS];
#endif
#if !PL_POSITIONS && !PL_SUMS
    int64_t nothing;
#endif
} state_t;

#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

/* Does `action` for each word of a state. */
#if PL_POSITIONS
#define EACH_POSITION(action) UNROLL for (int w = 0; w < PL_POSITIONS; w++) action
#else
#define EACH_POSITION(action)
#endif
#if PL_SUMS
#define EACH_SUM(action) UNROLL for (int w = 0; w < PL_SUMS; w++) action
#else
#define EACH_SUM(action)
#endif

FUNCTION void init(state_t *s)
{
    EACH_POSITION((s->at[w] = 0, s->best[w] = -INFINITY));
    EACH_SUM(s->sum[w] = 0);
}

#if PL_POSITIONS
FUNCTION void offer(state_t *s, int w, total_t value, int64_t at)
{
    if (value > s->best[w] || (value == s->best[w] && at < s->at[w])) {
        s->best[w] = value;
        s->at[w] = at;
    }
}
#endif

FUNCTION void merge(state_t *s, const state_t *other)
{
    EACH_POSITION(offer(s, w, other->best[w], other->at[w]));
    EACH_SUM(s->sum[w] += other->sum[w]);
}

/* A step of a norm: the square of v goes to the middle, the small or the big sum. T is the type of
 * v, so that this serves OpenCL's vectors too. */
#define ADD_SQUARE(T, v, middle, small, big)                                                       \
    {                                                                                              \
        const T size = fabs(v);                                                                    \
        const T low = (size < PL_NORM_SMALL ? size : (T)0) * PL_NORM_UP;                           \
        const T high = (size > PL_NORM_BIG ? size : (T)0) * PL_NORM_DOWN;                          \
        const T plain = size < PL_NORM_SMALL || size > PL_NORM_BIG ? (T)0 : size;                  \
        middle = fma(plain, plain, middle);                                                        \
        small = fma(low, low, small);                                                              \
        big = fma(high, high, big);                                                                \
    }
