/* Views: the one argument type of Plait's kernels. Include <plait/plait.h>, not this file. */
#ifndef PLAIT_VIEW_H
#define PLAIT_VIEW_H

#include <stddef.h>
#include <stdint.h>

/* Element types. A complex type is a pair (real, imaginary) and is named for one part:
 * PLAIT_C64 is two doubles. */
typedef enum plait_type {
    PLAIT_F16 = 1,
    PLAIT_BF16,
    PLAIT_F32,
    PLAIT_F64,
    PLAIT_C16,
    PLAIT_CBF16,
    PLAIT_C32,
    PLAIT_C64,
    PLAIT_I32,
    PLAIT_I64,
    PLAIT_Q16, /* the integers of block fixed point: see plait_fixed */
    PLAIT_Q8,
    PLAIT_CQ16,
    PLAIT_CQ8
} plait_type;

/* What a view's `data` is. */
typedef enum plait_memory {
    PLAIT_HOST = 1,       /* a host pointer */
    PLAIT_DEVICE_POINTER, /* a CUDA or HIP device pointer, or an OpenCL SVM pointer */
    PLAIT_CL_MEM          /* a cl_mem */
} plait_memory;

/* How a view finds its members. */
typedef enum plait_layout {
    PLAIT_SINGLE = 1, /* one vector; as an input it is shared by a whole batch */
    PLAIT_STRIDED,    /* member m starts `m * stride` elements after member 0 */
    PLAIT_POINTERS,   /* `data` is an array of `count` pointers, itself in the view's memory */
    PLAIT_OFFSETS,    /* member m starts `offsets[m]` elements after `data` */
    PLAIT_VALUE,      /* an immediate scalar, in `value` */
    PLAIT_LIST        /* `data` is a host array of `count` views */
} plait_layout;

/* Element i of a member lies `offset + i * inc` elements after the member's start. So with a
 * negative increment the view points at its highest address, in every operation.
 * A view owns nothing. Build it with the functions below, which zero the reserved fields. */
typedef struct plait_view {
    void *data;
    int64_t offset;
    int64_t length;
    int64_t inc;
    int64_t count; /* members of a batch or a list */
    int64_t stride;
    const void *offsets; /* int64_t[count] in the view's memory: a cl_mem if `data` is one */
    double value[2];
    uint8_t type;   /* plait_type */
    uint8_t memory; /* plait_memory */
    uint8_t layout; /* plait_layout */
    uint8_t base;   /* of an index vector: the index of a first element, 0 or 1 */
    uint32_t reserved32;
    int64_t reserved[2];
} plait_view;

/* Complex scalars of the flat entries. */
typedef struct plait_complex32 {
    float re, im;
} plait_complex32;

typedef struct plait_complex64 {
    double re, im;
} plait_complex64;

/* Bytes of one element, or 0 for an unknown type. */
static inline size_t plait_type_size(plait_type type)
{
    static const uint8_t sizes[] = {0, 2, 2, 4, 8, 4, 4, 8, 16, 4, 8, 2, 1, 4, 2};
    return (unsigned)type < sizeof sizes ? sizes[type] : 0;
}

/* `length` contiguous elements. They must be aligned as their real part is. */
static inline plait_view plait_vector(plait_memory memory, plait_type type, const void *data,
                                      int64_t length)
{
    /* Field by field: for an initializer GCC clears the whole struct with a slow string store. */
    plait_view v;
    v.data = (void *)data;
    v.length = length;
    v.inc = v.count = 1;
    v.offset = v.stride = v.reserved[0] = v.reserved[1] = 0;
    v.offsets = NULL;
    v.value[0] = v.value[1] = 0;
    v.type = (uint8_t)type;
    v.memory = (uint8_t)memory;
    v.layout = PLAIT_SINGLE;
    v.base = 0;
    v.reserved32 = 0;
    return v;
}

static inline plait_view plait_host(plait_type type, const void *data, int64_t length)
{
    return plait_vector(PLAIT_HOST, type, data, length);
}

static inline plait_view plait_f16(const void *data, int64_t length)
{
    return plait_host(PLAIT_F16, data, length);
}

static inline plait_view plait_bf16(const void *data, int64_t length)
{
    return plait_host(PLAIT_BF16, data, length);
}

static inline plait_view plait_f32(const float *data, int64_t length)
{
    return plait_host(PLAIT_F32, data, length);
}

static inline plait_view plait_f64(const double *data, int64_t length)
{
    return plait_host(PLAIT_F64, data, length);
}

static inline plait_view plait_c32(const void *data, int64_t length)
{
    return plait_host(PLAIT_C32, data, length);
}

static inline plait_view plait_c64(const void *data, int64_t length)
{
    return plait_host(PLAIT_C64, data, length);
}

static inline plait_view plait_i32(const int32_t *data, int64_t length)
{
    return plait_host(PLAIT_I32, data, length);
}

static inline plait_view plait_i64(const int64_t *data, int64_t length)
{
    return plait_host(PLAIT_I64, data, length);
}

/* A real immediate scalar. It takes the precision of the call. */
static inline plait_view plait_val(double value)
{
    plait_view v = plait_host(PLAIT_F64, NULL, 1);
    v.layout = PLAIT_VALUE;
    v.value[0] = value;
    return v;
}

/* A complex immediate scalar. It stays complex when `im` is zero. */
static inline plait_view plait_cval(double re, double im)
{
    plait_view v = plait_val(re);
    v.type = PLAIT_C64;
    v.value[1] = im;
    return v;
}

/* `length` elements of each member of `v`: those numbered first, first + step, ...
 * The caller answers for their being there. */
static inline plait_view plait_slice(plait_view v, int64_t first, int64_t length, int64_t step)
{
    v.offset += first * v.inc;
    v.length = length;
    v.inc *= step;
    return v;
}

/* Element i of `v`, as a scalar argument or result. */
static inline plait_view plait_at(plait_view v, int64_t i)
{
    return plait_slice(v, i, 1, 1);
}

/* The same elements, last first. */
static inline plait_view plait_reverse(plait_view v)
{
    return plait_slice(v, v.length > 0 ? v.length - 1 : 0, v.length, -1);
}

/* An index vector whose indices count from 1. */
static inline plait_view plait_from_one(plait_view indices)
{
    indices.base = 1;
    return indices;
}

/* A batch of `count` vectors shaped like `first`, each `stride` elements after the one before. */
static inline plait_view plait_batch(plait_view first, int64_t count, int64_t stride)
{
    first.layout = PLAIT_STRIDED;
    first.count = count;
    first.stride = stride;
    return first;
}

/* `v` cut into a batch of `count` equal parts. If it cannot be, the view has a negative length,
 * which every call refuses. */
static inline plait_view plait_split(plait_view v, int64_t count)
{
    v.length = count > 0 && v.length % count == 0 ? v.length / count : -1;
    return plait_batch(v, count, v.length * v.inc);
}

/* A batch of `count` vectors from an array of pointers. The array lies in `memory` too. */
static inline plait_view plait_pointers(plait_memory memory, plait_type type, const void *pointers,
                                        int64_t length, int64_t count)
{
    plait_view v = plait_vector(memory, type, pointers, length);
    v.layout = PLAIT_POINTERS;
    v.count = count;
    return v;
}

/* A batch of `count` vectors shaped like `base`, member m `offsets[m]` elements after it.
 * `offsets` is an int64_t array in the memory of `base`: the portable form for a cl_mem. */
static inline plait_view plait_offsets(plait_view base, const void *offsets, int64_t count)
{
    base.layout = PLAIT_OFFSETS;
    base.offsets = offsets;
    base.count = count;
    return base;
}

/* A list of `count` vectors of one type, for a parameter written `v[k]`, `v[j]` or `v[j, k]`.
 * It points to `views`, which must last until the call returns. */
static inline plait_view plait_list(const plait_view *views, int64_t count)
{
    plait_view v = plait_host(PLAIT_F64, views, 0);
    v.layout = PLAIT_LIST;
    v.count = count;
    return v;
}

#endif
