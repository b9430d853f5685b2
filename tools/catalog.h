/* The built-in catalog, as plaitc reads it and writes it. */
#ifndef PLAIT_TOOLS_CATALOG_H
#define PLAIT_TOOLS_CATALOG_H

#include "emit/emit.h"

enum { MOST_KERNELS = 512, MOST_BUILDS = 4096 };

/* One signature of the manifest. */
struct build {
    struct pl_variant variant;
    struct pl_signature signature;
    char name[PL_MAX_NAME + 64];
};

struct catalog {
    const struct pl_formula *kernels[MOST_KERNELS];
    struct build builds[MOST_BUILDS];
    int kernel_count, build_count;
};

/* <plait/kernels.h>: the prototypes. */
void write_header(struct pl_text *text, const struct catalog *catalog);

/* The kernels' descriptions, and the exported functions that choose an ISA. */
void write_catalog(struct pl_text *text, const struct catalog *catalog);

/* The kernels of `use plait`: their interfaces, and the C functions behind those. */
void write_fortran_interfaces(struct pl_text *text, const struct catalog *catalog);
void write_fortran_entries(struct pl_text *text, const struct catalog *catalog);

#endif
