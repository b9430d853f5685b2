/* The device that a call of the drop-in is for. Any thread may call these. The names that begin
 * plait_rocblas_ are exported, for libplait_hip. */
#ifndef ROCBLAS_DEVICE_H
#define ROCBLAS_DEVICE_H

#include <plait/raw.h>
#include <rocblas/rocblas.h>
#include <stdbool.h>

/* It lasts as long as the process. */
struct device {
    /* Never runs a kernel: it serves <plait/raw.h>, and keeps the native context and queue alive.
     */
    plait_context *ctx;
    const plait_info *info;
    int hip_index; /* as the current device of ROCm's runtime; or -1 if $PLAIT_DEVICE chose it */
    struct device *next;
};

/* The calling thread's device, which is opened on first use. NULL if it cannot be. */
const struct device *plait_rocblas_device(void);

/* Opens another context on it, with the same default queue. */
plait_status rb_open_beside(const struct device *device, plait_context **ctx);

/* Whether ROCm's own runtime is in the process, or will be since $PLAIT_DEVICE names it. */
bool plait_rocblas_meets_rocm(void);

/* allocations.c: memory that rocblas_pointer_to_mode knows. Freeing waits for the device, and
 * refuses any address that is not an allocation's first. */
void *plait_rocblas_alloc(const struct device *device, size_t size, bool on_host);
bool plait_rocblas_free(void *memory);
size_t plait_rocblas_allocated(void); /* bytes, on the device */

#endif
