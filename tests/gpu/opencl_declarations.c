#include "opencl_header.h"

#include "declarations.h"
#include "gpu/opencl/api.h"

OPENCL_ERRORS(SAME_CONSTANT)
OPENCL_CONSTANTS(SAME_CONSTANT)
OPENCL_FUNCTIONS(SAME_FUNCTION)
OPENCL_SVM_FUNCTIONS(SAME_FUNCTION)

#ifdef PLANT_FAULT
SAME_FUNCTION(cl_int, clFlush, cl_context)
#endif
