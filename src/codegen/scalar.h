/* Nodes as scalar statements, in the C that the host, OpenCL and CUDA share. */
#ifndef PLAIT_CODEGEN_SCALAR_H
#define PLAIT_CODEGEN_SCALAR_H

#include "ir/ir.h"

/* Prints each value when it is first asked for, so nothing unused is declared. Copy a printer when
 * a block opens: the copy knows the outer values, and the original forgets the inner ones. */
struct pl_printer {
    struct pl_text *text;
    const struct pl_ir *ir;
    bool overloaded; /* maths functions take no 'f' */
    int width;       /* if not 0, the pass is in OpenCL vectors of this many lanes */
    bool is_host;    /* the CPU's prelude is there, and gives the interpreter's bits */
    /* The expression for one lane of a node that has no arguments, and is no constant. */
    struct pl_word (*leaf)(const struct pl_printer *printer, const struct pl_node *node, int lane);
    const void *context; /* the leaf function's */
    uint8_t printed[PL_MAX_NODES];
};

/* The variable that holds a lane of a node, declared now if it has not been. */
struct pl_word pl_value(struct pl_printer *printer, int node, int lane);

/* Declares what the pass needs from the prologue. */
void pl_print_invariants(struct pl_printer *printer);

/* Adds lane `lane` of reduction r's term to the variable `sum`. */
void pl_print_add_term(struct pl_printer *printer, int r, int lane, const char *sum);

/* "float" or "double". */
const char *pl_c_type(int precision);

/* OpenCL's integer of that size: "int" or "long". */
const char *pl_mask_type(int precision);

#endif
