/* One generic function for each routine. The generated symbols only pack their arguments. */
#ifndef ROCBLAS_ROUTINES_H
#define ROCBLAS_ROUTINES_H

#include "handle.h"

/* Types are letters, as in rocBLAS's tables: H half, B bfloat16, S, D, C and Z; I and L for 32- and
 * 64-bit positions; and ? for any that Level 1 does not take. */
char letter_of(rocblas_datatype type);

struct operand {
    const void *data;
    char type;
    int64_t inc, stride;
};

struct call {
    rocblas_handle handle;
    plait_layout layout;
    int64_t n, batch_count;
    bool ex; /* the types are the caller's, and must be checked */
    char execution;
};

static inline bool is_ready(rocblas_handle handle)
{
    return handle && !handle->querying;
}

static inline rocblas_status why_not_ready(rocblas_handle handle)
{
    return handle ? rocblas_status_size_unchanged : rocblas_status_invalid_handle;
}

rocblas_status rb_scal(const struct call *call, struct operand alpha, struct operand x);
rocblas_status rb_copy(const struct call *call, struct operand x, struct operand y);
rocblas_status rb_swap(const struct call *call, struct operand x, struct operand y);
rocblas_status rb_axpy(const struct call *call, struct operand alpha, struct operand x,
                       struct operand y);
rocblas_status rb_dotu(const struct call *call, struct operand x, struct operand y,
                       struct operand result);
rocblas_status rb_dotc(const struct call *call, struct operand x, struct operand y,
                       struct operand result);
rocblas_status rb_asum(const struct call *call, struct operand x, struct operand result);
rocblas_status rb_nrm2(const struct call *call, struct operand x, struct operand result);
rocblas_status rb_amax(const struct call *call, struct operand x, struct operand result);
rocblas_status rb_amin(const struct call *call, struct operand x, struct operand result);
rocblas_status rb_rot(const struct call *call, struct operand x, struct operand y, struct operand c,
                      struct operand s);
rocblas_status rb_rotg(const struct call *call, struct operand a, struct operand b,
                       struct operand c, struct operand s);
rocblas_status rb_rotm(const struct call *call, struct operand x, struct operand y,
                       struct operand param);
rocblas_status rb_rotmg(const struct call *call, struct operand d1, struct operand d2,
                        struct operand x1, struct operand y1, struct operand param);

#endif
