/* The vector functions that SIMD code borrows from glibc's libmvec. */
#ifndef PLAIT_CPU_ROUTINES_H
#define PLAIT_CPU_ROUTINES_H

#include "codegen/cpu/interface.h"

/* Those that the system has for the ISA in use. The first call loads the library. */
const struct pl_routines *pl_routines(void);

#endif
