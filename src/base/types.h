/* The properties of the element types, as one table. Nothing may go by the order of plait_type: a
 * type that is added to it is unknown, and so refused, until it has a row here. */
#ifndef PLAIT_BASE_TYPES_H
#define PLAIT_BASE_TYPES_H

#include <plait/view.h>

#include <stdbool.h>

struct pl_type {
    const char *name;
    enum { PL_UNKNOWN_TYPE, PL_REAL_TYPE, PL_COMPLEX_TYPE, PL_INTEGER_TYPE } family;
    uint8_t size;
    uint8_t part;      /* the type of one part of a complex type; any other type itself */
    uint8_t precision; /* in which it computes: PLAIT_F32 or PLAIT_F64 */
};

static const struct pl_type pl_types[] = {
    {"unknown", PL_UNKNOWN_TYPE, 0, 0, PLAIT_F32},
    [PLAIT_F16] = {"f16", PL_REAL_TYPE, 2, PLAIT_F16, PLAIT_F32},
    [PLAIT_BF16] = {"bf16", PL_REAL_TYPE, 2, PLAIT_BF16, PLAIT_F32},
    [PLAIT_F32] = {"f32", PL_REAL_TYPE, 4, PLAIT_F32, PLAIT_F32},
    [PLAIT_F64] = {"f64", PL_REAL_TYPE, 8, PLAIT_F64, PLAIT_F64},
    [PLAIT_C16] = {"c16", PL_COMPLEX_TYPE, 4, PLAIT_F16, PLAIT_F32},
    [PLAIT_CBF16] = {"cbf16", PL_COMPLEX_TYPE, 4, PLAIT_BF16, PLAIT_F32},
    [PLAIT_C32] = {"c32", PL_COMPLEX_TYPE, 8, PLAIT_F32, PLAIT_F32},
    [PLAIT_C64] = {"c64", PL_COMPLEX_TYPE, 16, PLAIT_F64, PLAIT_F64},
    [PLAIT_I32] = {"i32", PL_INTEGER_TYPE, 4, PLAIT_I32, PLAIT_F64},
    [PLAIT_I64] = {"i64", PL_INTEGER_TYPE, 8, PLAIT_I64, PLAIT_F64},
    [PLAIT_Q16] = {"q16", PL_REAL_TYPE, 2, PLAIT_Q16, PLAIT_F32},
    [PLAIT_Q8] = {"q8", PL_REAL_TYPE, 1, PLAIT_Q8, PLAIT_F32},
    [PLAIT_CQ16] = {"cq16", PL_COMPLEX_TYPE, 4, PLAIT_Q16, PLAIT_F32},
    [PLAIT_CQ8] = {"cq8", PL_COMPLEX_TYPE, 2, PLAIT_Q8, PLAIT_F32},
};

enum { PL_TYPE_COUNT = sizeof pl_types / sizeof *pl_types };

static inline const struct pl_type *pl_type(int type)
{
    return &pl_types[(unsigned)type < PL_TYPE_COUNT ? type : 0];
}

static inline const char *pl_type_name(int type)
{
    return pl_type(type)->name;
}

static inline int pl_size(int type)
{
    return pl_type(type)->size;
}

static inline int pl_part_type(int type)
{
    return pl_type(type)->part;
}

static inline int pl_precision(int type)
{
    return pl_type(type)->precision;
}

static inline bool pl_is_complex(int type)
{
    return pl_type(type)->family == PL_COMPLEX_TYPE;
}

static inline bool pl_is_integer(int type)
{
    return pl_type(type)->family == PL_INTEGER_TYPE;
}

static inline bool pl_is_float(int type)
{
    return pl_type(type)->family == PL_REAL_TYPE || pl_is_complex(type);
}

/* Whether it is block fixed point, which counts as a floating type but has no numbers alone. */
static inline bool pl_is_fixed(int type)
{
    return pl_part_type(type) == PLAIT_Q16 || pl_part_type(type) == PLAIT_Q8;
}

/* Whether it is a floating type that is stored in less than the precision in which it computes. */
static inline bool pl_is_half(int type)
{
    return pl_is_float(type) && pl_part_type(type) != pl_precision(type);
}

#endif
