/* The core built-ins as the tests know them, written apart from the formulas in kernels/. */
#ifndef CATALOG_H
#define CATALOG_H

#include "device.h"

enum { MAX_PARAMS = 7, MAX_LIST = 9, ANY_LIST = -1 };

/* clang-format off */
enum kernel_id {
    COPY, CONVERT, SWAP, SCAL, AXPY, AXPBY, DOT, DOTU, NRM2, ASUM, IAMAX, IAMIN, ROT, ROTM, ROTG,
    ROTMG, AXPY_ZPBX, CG_UPDATE, CG_DIRECTION, MDOT, FIELD_NEG, FIELD_MUL, FIELD_MUL_SCALE,
    FIELD_ADD_SCALED, FIELD_ADD_MUL, KERNEL_COUNT
};
/* clang-format on */

enum param_flags {
    IN = 1,
    OUT = 2,
    INOUT = IN | OUT,
    SCALAR = 4,
    COEFFICIENT = SCALAR | IN,
    RESULT = SCALAR | OUT,
    LIST = 8,
    ANY = 16,
    REAL = 32,
    FIVE = 64 /* an array of five scalars; always the last parameter */
};

enum reduction { NO_REDUCTION, SUM, NORM, POSITION };

struct kernel {
    const char *name;
    unsigned char params[MAX_PARAMS + 1]; /* ends with 0; a reduction's result is the last */
    enum reduction reduction;
    const char *core; /* the signatures that run where each one costs a compile */
};

extern const struct kernel catalog[KERNEL_COUNT];

/* A kernel and its types: what a device compiles one program for. */
struct signature {
    enum kernel_id id;
    const struct kernel *kernel;
    int param_count;
    plait_type type, any_type;
    bool real_scalars; /* with complex vectors: "_r" */
    bool wide;         /* f64 results from narrower vectors: "_f64" */
    int list;          /* members of each list, or ANY_LIST for 0 to 9: "_k3", "_kn" */
    bool is_core;
    char name[32];
};

/* Calls `visit` for each signature that has a meaning. */
void for_each_signature(void (*visit)(const struct signature *));

/* Whether `word` is in a list that spaces or commas divide. */
bool has_word(const char *list, const char *word);

bool has_vectors(const struct kernel *kernel);

/* The precisions of docs/reference/numerics.md: PLAIT_F32 or PLAIT_F64. */
plait_type element_precision(const struct signature *sig);
plait_type scalar_precision(const struct signature *sig);

/* The plain type of parameter p. */
plait_type param_type(const struct signature *sig, int p);

const plait_kernel *builtin_of(const struct signature *sig);

#endif
