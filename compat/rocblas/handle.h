#ifndef ROCBLAS_HANDLE_H
#define ROCBLAS_HANDLE_H

#include "device.h"

/* The kernels that have rocBLAS's conventions, which are compiled on first use. */
enum formula { AMAX, AMIN, ROTG_OF_ZERO, FORMULA_COUNT };

struct engine {
    plait_context *ctx;
    plait_memory memory;
    const plait_kernel *formulas[FORMULA_COUNT];
};

struct _rocblas_handle {
    struct engine device;
    struct engine host; /* rotg and rotmg run here in host pointer mode */
    hipStream_t stream;
    void *default_queue; /* what the null stream stands for */
    rocblas_pointer_mode pointer_mode;
    rocblas_atomics_mode atomics_mode;
    bool querying;
};

rocblas_status rb_status(plait_status status);

#endif
