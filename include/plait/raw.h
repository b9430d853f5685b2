/* A device's memory as plain pointers and bytes, for a library that presents another runtime on top
 * of Plait. Programs that hold views need only <plait/plait.h>.
 *
 * Nothing here changes the context, so any thread may call these at any time, except during a
 * plait_set_queue. A `queue` is a CUDA or HIP stream or a cl_command_queue, and the CPU ignores it.
 * NULL is the default stream, or on OpenCL the context's queue. Pointers are not checked. */
#ifndef PLAIT_RAW_H
#define PLAIT_RAW_H

#include <plait/plait.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The calling thread's current device in the runtime of "hip". Other back ends give
 * PLAIT_ERR_UNSUPPORTED. */
PLAIT_API plait_status plait_raw_current_device(const char *backend, int *index);

/* Allocates `size` > 0 bytes for views of PLAIT_DEVICE_POINTER (on OpenCL, coarse-grained SVM), or
 * on the CPU of PLAIT_HOST. */
PLAIT_API plait_status plait_raw_alloc(const plait_context *ctx, size_t size, void **pointer);

/* Frees what plait_raw_alloc gave. No queued work may still use it. Accepts NULL. */
PLAIT_API plait_status plait_raw_free(const plait_context *ctx, void *pointer);

/* 1 if CUDA or HIP knows the address as a GPU's own memory. Otherwise, and on other devices, 0. */
PLAIT_API int plait_raw_on_device(const plait_context *ctx, const void *address);

/* These two may return once they are queued. Either side of a copy may be host memory. */
PLAIT_API plait_status plait_raw_copy(const plait_context *ctx, void *queue, void *to,
                                      const void *from, size_t size);
PLAIT_API plait_status plait_raw_fill(const plait_context *ctx, void *queue, void *to,
                                      unsigned char byte, size_t size);

/* Waits for one queue. During its capture: PLAIT_ERR_UNSUPPORTED, and the graph is unharmed. */
PLAIT_API plait_status plait_raw_wait(const plait_context *ctx, void *queue);

/* Waits for all streams of the device, or on OpenCL for the context's queue. */
PLAIT_API plait_status plait_raw_wait_all(const plait_context *ctx);

/* Gives a queue, never NULL, that is ordered with the default one. On OpenCL it is that one. */
PLAIT_API plait_status plait_raw_create_queue(const plait_context *ctx, void **queue);

/* Work that is queued on it still runs. */
PLAIT_API plait_status plait_raw_destroy_queue(const plait_context *ctx, void *queue);

#ifdef __cplusplus
}
#endif

#endif
