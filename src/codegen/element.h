/* IR to plain C that is also valid in CUDA and HIP: NAME_element and NAME_finish, to paste. */
#ifndef PLAIT_CODEGEN_ELEMENT_H
#define PLAIT_CODEGEN_ELEMENT_H

#include "ir/ir.h"

void pl_emit_element(struct pl_text *text, const struct pl_formula *formula,
                     const struct pl_ir *ir);

#endif
