/* Formulas: text to tree, and tree plus signature to IR. This module knows no device. */
#ifndef PLAIT_FORMULA_FORMULA_H
#define PLAIT_FORMULA_FORMULA_H

#include <plait/view.h>

#include <stdbool.h>

enum {
    PL_MAX_TEXT = 1 << 20,
    PL_MAX_NAME = 63,
    PL_MAX_DEPTH = 200,
    PL_MAX_PARAMS = 32,
    PL_MAX_SLOTS = 64,
    PL_MAX_REDUCTIONS = 32,
    PL_MAX_NODES = 4096,
    PL_MAX_WIDTH = 4, /* list members in one pass */
    PL_LIST = -1      /* the extent of a parameter written v[k] */
};

/* A parameter or a result. */
struct pl_param {
    const char *name;
    bool is_vector, reads, writes, real_only, any_type;
    int extent; /* 0, the length of a fixed array, or PL_LIST */
};

/* What a call decides about a kernel's code. Compared and hashed as bytes. */
struct pl_signature {
    /* A vector's storage type; PLAIT_F64 or PLAIT_C64 for a scalar that is read; 0 for a result. */
    uint8_t types[PL_MAX_PARAMS];
    uint8_t wide;  /* PLAIT_F32 or PLAIT_F64: the precision of scalars and reductions */
    uint8_t width; /* members of each list, or 0 */
};

struct pl_diagnostic {
    enum { PL_MALFORMED, PL_MISTYPED, PL_NO_MEMORY } kind;
    char text[1024]; /* "FILE:LINE:COLUMN: cause", the line, and a caret */
};

/* The text is not copied, and must outlive what is parsed from it. */
struct pl_source {
    const char *file, *text;
    size_t size;
};

/* One kernel of a source. */
struct pl_formula {
    struct pl_formula *next;
    struct pl_source source;
    const char *name;
    const char *doc, *begin, *end; /* its comment starts at doc; its text is [begin, end) */
    struct pl_param params[PL_MAX_PARAMS];
    const char *places[PL_MAX_PARAMS]; /* where each parameter is declared */
    int param_count;
    int max_width; /* list members that fit in one pass, or 0 if there is no list */
    struct pl_statement *body;
    struct pl_block *blocks; /* the memory of the tree */
};

/* The kernels of a source, in order; NULL with a diagnostic if it is malformed or has none, or has
 * several and `only_one` is set. */
struct pl_formula *pl_parse(struct pl_source source, bool only_one, struct pl_diagnostic *error);
void pl_formula_free(struct pl_formula *first);

/* Finds the errors that parsing cannot and that no choice of types avoids. */
bool pl_validate(const struct pl_formula *formula, struct pl_diagnostic *error);

static inline bool pl_is_complex(int type)
{
    return type >= PLAIT_C16 && type <= PLAIT_C64;
}

static inline bool pl_is_float(int type)
{
    return type >= PLAIT_F16 && type <= PLAIT_C64;
}

/* The type of one part of a complex type; any other type itself. */
static inline int pl_part_type(int type)
{
    return pl_is_complex(type) ? type - (PLAIT_C16 - PLAIT_F16) : type;
}

/* The precision in which a floating type computes: PLAIT_F32 or PLAIT_F64. */
static inline int pl_precision(int type)
{
    return pl_part_type(type) == PLAIT_F64 ? PLAIT_F64 : PLAIT_F32;
}

const char *pl_type_name(int type);

/* The signature with vectors and scalars of `type`, but for those that must be real. */
struct pl_signature pl_uniform_signature(const struct pl_param *params, int count, int type,
                                         int width);

/* Reads a spelling such as "f32", "c64_r", "f32_f64" or "f64_k3" (see kernels/manifest). */
bool pl_parse_signature(const struct pl_formula *formula, const char *spelling,
                        struct pl_signature *signature);

#endif
