/* A vector for SUNDIALS 6 and 7, in double precision. Link with -lplait_sundials -lplait.
 * docs/guide/sundials.md has the rules.
 *
 * Its operations are deferred and fused. Once a vector's pointer has been got, set or supplied, the
 * vector has escaped: from then on, an operation that uses it runs before it returns.
 *
 * `content` is NULL, so NV_DATA_S and its like fault at once; but see N_VEnableSerial_Plait.
 *
 * A function that makes a vector gives NULL if it fails, and plait_last_error() the cause. */
#ifndef PLAIT_SUNDIALS_H
#define PLAIT_SUNDIALS_H

#include <plait/plait.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of N_VNew_Serial and N_VMake_Serial. All such vectors of one SUNContext share a
 * deferring CPU context, which closes with the last of them. `data` may be NULL, and be set later.
 */
PLAIT_API N_Vector N_VNew_Plait(sunindextype length, SUNContext sunctx);
PLAIT_API N_Vector N_VMake_Plait(sunindextype length, sunrealtype *data, SUNContext sunctx);

/* The same on the caller's context, which must outlast the vector and its clones. They have its
 * device, and defer or are reproducible as it is. If it has an exchange, these calls are
 * collective, and `length` and `data` are this rank's part. `data` is a contiguous f64 vector on
 * the device. */
PLAIT_API N_Vector N_VNewOn_Plait(plait_context *ctx, sunindextype length, SUNContext sunctx);
PLAIT_API N_Vector N_VMakeOn_Plait(plait_context *ctx, plait_view data, SUNContext sunctx);

/* The context of a vector, or NULL if it is none of Plait's. */
PLAIT_API plait_context *N_VGetContext_Plait(N_Vector v);

/* This rank's elements, for calls on that context. The vector does not escape. Take the view anew
 * after any N_V operation. If `v` is none of Plait's, it is a view that every call refuses. */
PLAIT_API plait_view N_VGetView_Plait(N_Vector v);

/* Most operations cannot return an error. So the first failure among the vectors of a context is
 * kept, and from then on their reductions give NaN and their tests fail. This gives its status, and
 * makes its message that of plait_last_error(). */
PLAIT_API plait_status N_VGetStatus_Plait(N_Vector v);

/* Makes a vector on the CPU, and its later clones, pass for a serial vector: NV_DATA_S and its like
 * work, as do linear solvers that ask for SUNDIALS_NVEC_SERIAL. All these vectors have escaped. */
PLAIT_API plait_status N_VEnableSerial_Plait(N_Vector v);

/* Sets what N_VGetCommunicator gives for a vector and its later clones. Only SUNDIALS' own MPI
 * vectors ask, when this one is a part of theirs. Reductions use the context's exchange. */
#if SUNDIALS_VERSION_MAJOR >= 7
typedef SUNComm plait_sundials_comm;
#else
typedef void *plait_sundials_comm; /* points to an MPI_Comm, which must last */
#endif
PLAIT_API plait_status N_VSetCommunicator_Plait(N_Vector v, plait_sundials_comm comm);

#ifdef __cplusplus
}
#endif

#endif
