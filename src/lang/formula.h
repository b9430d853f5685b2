/* The first stage: a formula's text becomes tokens, and then a tree. It knows no types, which come
 * with a call and are applied in ir/. */
#ifndef PLAIT_LANG_FORMULA_H
#define PLAIT_LANG_FORMULA_H

#include "base/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PL_MAX_TEXT = 1 << 20,
    PL_MAX_KERNELS = 1024,
    PL_MAX_DEFINITIONS = 4096, /* functions and constants */
    PL_MAX_NAME = 63,
    PL_MAX_DEPTH = 200,
    PL_MAX_PARAMS = 32,
    PL_MAX_SLOTS = 64,
    PL_MAX_COMPONENTS = 64,
    PL_MAX_REDUCTIONS = 32,
    PL_MAX_BLOCK_REDUCTIONS = 64, /* in a pass of the size PL_BLOCK */
    PL_MAX_CARRIES = 16,
    PL_MAX_AXES = 4,
    PL_MAX_NODES = 4096,
    PL_MAX_LIST = 1 << 24,
    PL_MAX_WIDTH = 8,   /* members of a list in one pass */
    PL_NARROW_WIDTH = 4 /* the same, for a device with few registers */
};

/* The list indices of a parameter, as bits. */
enum { PL_K = 1, PL_J = 2 };

/* A parameter or a result. */
struct pl_param {
    const char *name;
    bool is_vector, reads, writes, real_only, any_type;
    bool is_integer, is_index; /* an index vector is an integer vector too */
    bool adds;                 /* it is indexed, and only ever added to */
    bool gathers;              /* a result that one pass over a list may leave for the next */
    bool reread;               /* the same entry may be read in several passes */
    bool is_position;          /* a result that needs i32 or i64; set by pl_parse_valid */
    uint8_t list;              /* PL_K, PL_J, both or 0 */
    uint8_t via;               /* 1 + the parameter that indexes it, or 0 */
    int extent;                /* the length of a fixed array, or 0 */
    uint8_t components;        /* of a vector of sites, or 0 */
};

/* Whether it is one of the vectors with the call's one type; if it is real, with a part of that. */
static inline bool pl_shares_type(const struct pl_param *p)
{
    return p->is_vector && !p->any_type;
}

/* Whether an output may be the very same view as another parameter, or as its member of the same
 * number. An input that a later pass over a list reads again would have changed by then. */
static inline bool pl_may_be_same(const struct pl_param *output, const struct pl_param *other)
{
    return !other->writes && !other->reread && !other->is_index && !other->via && !output->via &&
           output->is_vector == other->is_vector && output->extent == other->extent &&
           output->list == other->list && output->components == other->components;
}

/* The vectors or scalars of a parameter, for these counts of k and j. */
static inline int64_t pl_entries(const struct pl_param *p, int64_t width, int64_t rows)
{
    return p->extent ? p->extent : (p->list & PL_K ? width : 1) * (p->list & PL_J ? rows : 1);
}

/* The place in a parameter of entry k of row j, where a row has `width` entries. */
static inline int64_t pl_entry(const struct pl_param *p, int64_t width, int64_t k, int64_t j)
{
    return !(p->list & PL_J) ? (p->list || p->extent ? k : 0) : p->list & PL_K ? j * width + k : j;
}

static inline bool pl_writes_lists(const struct pl_param *params, int count)
{
    for (int i = 0; i < count; i++)
        if (params[i].list && params[i].writes)
            return true;
    return false;
}

/* The statements around a loop, as bits. */
enum { PL_BEFORE_K = 1, PL_AFTER_K = 2, PL_BEFORE_J = 4, PL_AFTER_J = 8 };

/* The sizes of a pass over lists. The first two are within the limits of a formula, and so any
 * device can run them. */
enum pl_pass_size {
    PL_NARROW,
    PL_WIDE,
    PL_BLOCK, /* for real operands on a GPU: it has room for a matrix of scalars beside the rest */
    PL_PASS_SIZES
};

/* What calls need to know of a formula's loops and reductions, whatever the types. */
struct pl_outline {
    uint8_t lists;  /* PL_K, with PL_J or not; or 0 */
    uint8_t around; /* the statements that there are around the loops */
    uint8_t width[PL_PASS_SIZES], rows[PL_PASS_SIZES]; /* the most values of k and of j */
    /* Reductions as written: [0] after the loop or with none, and [1] all others. */
    uint16_t sums[2], extremes[2];
    /* In a kernel that folds a list (folds.c): the values that its members build up for each
     * element, and the times that a long list is gone through to find them. Else 0. */
    uint8_t carries, rounds;
    bool has_position; /* and so computes in f64 */
    bool has_sites;    /* among its parameters; it then has no lists */
};

static inline bool pl_reduces(const struct pl_outline *outline)
{
    return outline->sums[0] || outline->sums[1] || outline->extremes[0] || outline->extremes[1];
}

/* What a kernel does along the axes of a grid (axes.c). */
struct pl_axes {
    int count;       /* of the axes that it names */
    int coordinates; /* 1 + the last axis that `position` is asked for, or 0 */
    int shift_count;
    struct pl_shift {
        int param, by[PL_MAX_AXES];
    } shifts[PL_MAX_SLOTS];
    struct pl_reach {
        bool has_ghosts;
        int before[PL_MAX_AXES], after[PL_MAX_AXES];
    } reach[PL_MAX_PARAMS];
    int widest[PL_MAX_AXES]; /* of any parameter, on either side */
};

struct pl_diagnostic {
    enum { PL_MALFORMED, PL_MISTYPED, PL_NO_MEMORY } kind;
    char text[1024];   /* "FILE:LINE:COLUMN: cause", the line, and a caret */
    int needs_complex; /* 1 + the parameter that was too real for its value, or 0 */
};

struct pl_source {
    const char *file, *text;
    size_t size;
};

/* One kernel of a source. */
struct pl_formula {
    struct pl_formula *next;
    struct pl_file *file;    /* what the kernels of a source share */
    struct pl_source source; /* the file's own copy, which ends in a zero byte */
    const char *name;
    const char *doc, *end; /* its comment and text */
    const char *place;     /* of its name */
    struct pl_param params[PL_MAX_PARAMS];
    const char *places[PL_MAX_PARAMS]; /* where each parameter is declared */
    int param_count;
    struct pl_outline outline;
    struct pl_axes axes;
    struct pl_statement *body;
    int let_count;
    uint8_t rounds[PL_MAX_CARRIES]; /* in which each carry is found, from 1 */
};

/* The kernels of a source, in order; NULL with a diagnostic if it is malformed or has none, or has
 * several and `only_one` is set. */
struct pl_formula *pl_parse(struct pl_source source, bool only_one, struct pl_diagnostic *error);

/* The kernels of a source last together, until one of them has been freed for pl_parse and for each
 * pl_formula_keep. Accepts NULL. */
void pl_formula_free(struct pl_formula *formula);
struct pl_formula *pl_formula_keep(struct pl_formula *formula);

/* A kernel as a source of its own: the functions and constants that it needs, and then its text. */
void pl_put_formula(struct pl_text *text, const struct pl_formula *formula);

/* Gives each warning about a valid kernel to `report`, in the form of a diagnostic's text. False if
 * memory ran out. */
bool pl_warn(const struct pl_formula *formula, void (*report)(const char *text));

#endif
