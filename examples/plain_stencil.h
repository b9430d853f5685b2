/* The stencil as a solver's author would write it, for the C compiler to vectorise. */
#ifndef PLAIN_STENCIL_H
#define PLAIN_STENCIL_H

#include <plait/plait.h>

/* q = A p at the points of `interior`, whose axis 0 is contiguous. */
void plain_stencil(const plait_shape *interior, const double *restrict p, double *restrict q,
                   int threads);

#endif
