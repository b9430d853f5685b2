/* The process's one device, and its memory as raw bytes. Plait's API has neither SVM allocations
 * nor copies of single bytes, so these go to OpenCL and CUDA directly. Any thread may call them.
 * The names that begin plait_rocblas_ are exported, for libplait_hip. */
#ifndef ROCBLAS_DRIVER_H
#define ROCBLAS_DRIVER_H

#include <plait/plait.h>
#include <rocblas/rocblas.h>
#include <stdbool.h>

/* A bool tells of success. The null stream is the default one. */
struct driver {
    bool (*load)(const plait_info *info);
    void *(*alloc)(size_t size);
    void (*free)(void *memory);
    /* Whether the device knows the address for its own. NULL where it cannot be asked. */
    bool (*owns)(const void *address);
    /* These two may return once they are queued. Either side of a copy may be host memory. */
    bool (*copy)(void *to, const void *from, size_t size, hipStream_t stream);
    bool (*fill)(void *to, unsigned char byte, size_t size, hipStream_t stream);
    bool (*wait)(hipStream_t stream);
    bool (*wait_all)(void);
    bool (*create_stream)(hipStream_t *stream);
    bool (*destroy_stream)(hipStream_t stream);
};

extern const struct driver rb_cpu_driver, rb_opencl_driver, rb_cuda_driver;

/* Fills a struct of function pointers with the symbols in `names`, which ends with NULL. */
bool rb_bind(const char *library, const char *const *names, void *functions);

/* Opens the device on first use. NULL if it cannot be opened. */
const struct driver *plait_rocblas_driver(void);

/* Device memory that rocblas_pointer_to_mode knows. The device must be open. Freeing waits for the
 * device, and refuses any address that is not an allocation's first. */
void *plait_rocblas_alloc(size_t size, bool on_host);
bool plait_rocblas_free(void *memory);

#endif
