/* What every GPU kernel starts with. The emitter has defined its sizes, and the dialect these:
 *   GLOBAL, LOCAL, SHARED         memory: of a pointer's target, and of a group's variable
 *   KERNEL, FUNCTION, OUTLINED    the heads of functions
 *   ITEM, ITEMS, PART, ROW        the work-item and the size of its group; the group in the grid
 *   int64_t, ALIGNED, BARRIER, AS_GLOBAL, from_f16, to_f16, and OpenCL's as_TYPE
 *   ADD_32 or SWAP_32, and _64    an atomic add of floats, or else a compare-and-swap of integers
 *   SHUFFLE                       if it has warps
 *   FENCE, COUNT_UP               if it has fences */

#define WARP PL_WARP

/* A pass computes in OpenCL's vectors in the CPU shape, and in scalars in the GPU shape. */
#if PL_CPU_SHAPE
#define PL_LANES PL_WIDTH
#define ALL all
#else
#define PL_LANES 1
#define ALL
#endif

#define PL_BINS_FUNCTION FUNCTION
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

/* ---- Arguments (codegen/gpu/abi.h, and the enumerations of plait/view.h) ---- */

enum { F16 = 1, BF16, F32, F64, C16, CBF16, C32, C64, I32, I64 };
enum { SINGLE = 1, STRIDED, POINTERS, OFFSETS, VALUE };
enum { PASS = 1, MERGE = 2, IMPORT = 4, EXPORT = 8 };

typedef struct {
    int64_t offset, stride, inc, layout;
} vector_t;

typedef struct {
    int64_t offset, stride;
    int layout, type;
} scalar_t;

typedef struct {
#if PL_VECTORS
    vector_t vectors[PL_VECTORS];
#endif
#if PL_SCALARS
    scalar_t scalars[PL_SCALARS];
#endif
#if PL_ROWS
    int64_t length, count[3], pitch[PL_VECTORS][3];
#endif
} slots_t;

typedef struct {
    int64_t n, batch, span, origin;
    int parts;
    short shift, steps;
#if PL_SLOTS_IN_SCRATCH
#define SLOTS (*(GLOBAL const slots_t *)(scratch + PL_COUNTER_BYTES))
#else
#define SLOTS params.slots
    slots_t slots;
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
    return AS_GLOBAL(p);
}

/* ---- Storage types ---- */

FUNCTION float from_bf16(ushort h)
{
    return as_float((unsigned)h << 16);
}

#ifndef HAS_TO_BF16
FUNCTION ushort to_bf16(float value)
{
    const unsigned bits = as_uint(value);
    return (value != value ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
#endif

#define from_f32(value) (value)
#define from_f64(value) (value)
#define from_i32(value) (double)(value)
#define from_i64(value) (double)(value)
#define from_q16(value) (float)(value)
#define from_q8(value) (float)(signed char)(value)
#define to_q16(value) (short)rint(value)
#define to_q8(value) (char)(int)rint(value)
#define to_i32(value) (int)(value)
#define to_i64(value) (int64_t)(value)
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
    const ushort h = ((GLOBAL const ushort *)p)[part];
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
        ((GLOBAL ushort *)p)[part] = type == F16 ? to_f16((float)value) : to_bf16((float)value);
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

FUNCTION void store_position(GLOBAL char *data, GLOBAL char *table, scalar_t s, int64_t m,
                             int64_t at)
{
    GLOBAL char *p = locate(data, table, s.layout, s.offset, s.stride, m);
    if (s.type == I32)
        *(GLOBAL int *)p = (int)at;
    else
        *(GLOBAL int64_t *)p = at;
}

/* ---- Scatters ---- */

/* Stores both parts of a complex element at once, so that a repeated index cannot mix two. */
#define STORE_PAIR(T, p, re, im)             \
    if ((size_t)&p % (2 * sizeof(T)) == 0) { \
        T##2 pair;                           \
        pair.x = re, pair.y = im;            \
        *(GLOBAL T##2 *)&p = pair;           \
    } else {                                 \
        (&p)[0] = re, (&p)[1] = im;          \
    }

/* The first swap is a guess, as a plain load would race with the others. */
#define ADD_BY_SWAP(T, Bits, as_bits, swap)                                                        \
    Bits old, seen = 0;                                                                            \
    do {                                                                                           \
        old = seen;                                                                                \
        seen = swap((volatile GLOBAL Bits *)p, old, as_bits(as_##T(old) + value));                 \
    } while (seen != old)

#if PL_SERIAL
#define add_f32(p, value) (*(p) += value)
#elif defined(ADD_32)
#define add_f32 ADD_32
#else
FUNCTION void add_f32(GLOBAL float *p, float value)
{
    ADD_BY_SWAP(float, unsigned, as_uint, SWAP_32);
}
#endif

#if PL_SERIAL
#define add_f64(p, value) (*(p) += value)
#elif defined(ADD_64)
#define add_f64 ADD_64
#elif PL_ADDS_F64
FUNCTION void add_f64(GLOBAL double *p, double value)
{
    ADD_BY_SWAP(double, int64_t, as_long, SWAP_64);
}
#endif
