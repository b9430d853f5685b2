#include <cuda.h>
#include <nvrtc.h>

#include "caller_api.h"
#include "declarations.h"

CUDA_CONSTANTS(SAME_CONSTANT)
CUDA_FUNCTIONS(SAME_FUNCTION)
NVRTC_FUNCTIONS(SAME_FUNCTION)
CALLER_CONSTANTS(SAME_CONSTANT)
CALLER_FUNCTIONS(SAME_FUNCTION)

#ifdef PLANT_FAULT
#define OLD_ABI(X) X(unsigned, cuMemAlloc, CUdeviceptr *, size_t)
OLD_ABI(SAME_FUNCTION)
#endif
