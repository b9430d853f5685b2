/* Whole files, for the tools. */
#ifndef PLAIT_TOOLS_FILES_H
#define PLAIT_TOOLS_FILES_H

#include "lang/formula.h"

/* Reads a file, or says on stderr why it cannot. The text ends with a NUL; free it. */
bool read_source(const char *path, struct pl_source *source);

/* The checked kernels of a source; or NULL, with the error on stderr. */
struct pl_formula *read_formulas(struct pl_source source);

#endif
