/* A set of kernels, the built-ins or a user's, as plaitc reads it and writes it. */
#ifndef PLAIT_TOOLS_CATALOG_H
#define PLAIT_TOOLS_CATALOG_H

#include "ir/ir.h"

enum { MOST_BUILDS = 16384 };

/* One kernel for one signature. */
struct build {
    const struct pl_formula *formula;
    const struct pl_ir *ir;
    struct pl_signature signature;
    bool is_flat;     /* it has a flat entry */
    bool is_complete; /* it has loops for any increment, and for short members */
    char spelling[48], public_name[PL_MAX_NAME + 64]; /* "f32", and "axpy_f32" */
    char name[PL_MAX_NAME + 68];                      /* that starts its identifiers in C */
};

struct catalog {
    /* Of a user's kernels: the name of the set, and a hash of all in it. The generated C that is
     * not a header goes by the hash and by numbers, and so holds no identifier of the user's. */
    const char *name;
    char id[17];
    const struct pl_formula *kernels[PL_MAX_KERNELS];
    struct build builds[MOST_BUILDS];
    int kernel_count, build_count;
};

static inline bool is_flat(const struct build *build, const struct pl_formula *kernel)
{
    return build->formula == kernel && build->is_flat;
}

/* ---- read.c. A function that fails has said why on stderr. ---- */

bool add_file(struct catalog *catalog, const char *path);

/* The built-ins' signatures; with `few`, none from below [loops]. */
bool read_manifest(struct catalog *catalog, const char *path, bool few);

/* A user's signatures, such as "f32,relax:c64". Cuts up the text. */
bool read_signatures(struct catalog *catalog, char *list);

/* ---- header.c: what callers see ---- */

void write_builtin_header(struct pl_text *text, const struct catalog *catalog);
void write_user_header(struct pl_text *text, const struct catalog *catalog);

/* Each parameter's name after `before`. */
void put_names(struct pl_text *text, const struct pl_formula *kernel, const char *before);

/* The kernel's text as line comments in ASCII. No character of it can end one or join two. */
void put_comment(struct pl_text *text, const struct pl_formula *kernel);

/* ---- cpp.c: the same for C++ ---- */

void write_cpp_header(struct pl_text *text, const struct catalog *catalog);

/* ---- flat.c: flat entries ---- */

/* What stands in an entry's parentheses. The last is for vectors at increment -1, turned round. */
enum list { PARAMETERS, ARGUMENTS, TURNED_ARGUMENTS };
void put_flat_list(struct pl_text *text, const struct build *build, enum list form);

/* Declares its arguments as the array `operands`. */
void put_flat_operands(struct pl_text *text, const struct build *build);

/* A built-in's entry for one ISA. It follows the build's loops. */
void put_flat_code(struct pl_text *text, const struct build *build);

/* ---- tables.c: what the library is told of a kernel ---- */

/* Declares the loops of all builds. */
void put_declarations(struct pl_text *text, const struct catalog *catalog);

/* A pointer to those of the facts that the driver needs for a flat entry, and a comma. */
void put_facts(struct pl_text *text, const struct pl_facts *facts);

/* The array pl_builtins; and a user's array of plait_generated, with all that it needs. */
void put_builtins(struct pl_text *text, const struct catalog *catalog);
void write_user_tables(struct pl_text *text, const struct catalog *catalog);

/* ---- entries.c: the built-ins' exported functions ---- */

void write_entries(struct pl_text *text, const struct catalog *catalog);

/* ---- fortran.c: interfaces, and the C functions behind them ---- */

void write_builtin_fortran(struct pl_text *fortran, struct pl_text *c,
                           const struct catalog *catalog);
void write_user_fortran(struct pl_text *fortran, struct pl_text *c, const struct catalog *catalog);

/* ---- page.c: the manual's page of the built-ins ---- */

void write_page(struct pl_text *text, const struct catalog *catalog);

#endif
