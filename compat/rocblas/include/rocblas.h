/* Where programs from before ROCm 5.2 look for it. */
#include "rocblas/rocblas.h"
