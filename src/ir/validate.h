/* Reading a source whose kernels are to be used. */
#ifndef PLAIT_IR_VALIDATE_H
#define PLAIT_IR_VALIDATE_H

#include "lang/formula.h"

/* pl_parse, which also finds the errors that no choice of types avoids. */
struct pl_formula *pl_parse_valid(struct pl_source source, bool only_one,
                                  struct pl_diagnostic *error);

#endif
