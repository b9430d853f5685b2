/* What the GPU back end asks of a vendor's API: allocate, copy, compile, launch and wait.
 * A driver loads its libraries at run time. On failure a function sets the message with pl_fail,
 * naming the vendor's call and error, and leaks nothing. */
#ifndef PLAIT_GPU_DRIVER_H
#define PLAIT_GPU_DRIVER_H

#include "base/cache.h"
#include "codegen/gpu/gpu.h"

#include <plait/plait.h>

/* A driver's device struct starts with this one. */
struct gpu_device {
    plait_info info;       /* the driver keeps native_queue current */
    const char *identity;  /* all but the source that decides a binary: device, versions, options */
    bool is_cpu;           /* a CPU and nothing else */
    int max_group;         /* work-items in a group */
    int argument_bytes;    /* of a kernel */
    bool swaps_64;         /* it has an atomic compare-and-swap of 64 bits */
    const char *inexact;   /* what it lacks of IEEE arithmetic in f32, or NULL */
    bool maps_mailboxes;   /* a kernel can write to one */
    bool may_compile_late; /* at a program's first launch */

    /* Of the current queue. */
    bool can_capture;
    bool queue_follows_thread; /* its handle means another queue in each thread */
};

/* A driver's program struct starts with this one. It holds one kernel. */
struct gpu_program {
    int max_group;
};

/* Device memory. A NULL handle is passed to a kernel as a null pointer. */
struct gpu_buffer {
    void *handle;
    plait_memory memory; /* PLAIT_DEVICE_POINTER or PLAIT_CL_MEM */
};

/* Host memory that a copy can fill while the host goes on. */
struct gpu_mailbox {
    void *host;
    void *mapped; /* the device pointer through which a kernel writes `host`, or NULL */
    void *event;  /* the driver's */
};

struct gpu_binary {
    const void *data;
    size_t size;
};

struct gpu_argument {
    struct gpu_buffer buffer;
    int64_t pointers; /* if not 0, the buffer is an array of this many pointers that are followed */
};

/* A kernel takes `argument_count` global pointers and then one struct by value. */
struct gpu_launch {
    int64_t groups[2]; /* under 2^32 work-items, and at most 65535 */
    int group_size;    /* work-items, along the first dimension */
    const struct gpu_argument *arguments;
    int argument_count; /* at most GPU_MAX_ARGUMENTS */
    const void *params;
    size_t params_size;
};

enum { GPU_MAX_ARGUMENTS = 130 };

/* Everything runs in order on the device's current queue. Offsets and sizes are in bytes. */
struct gpu_driver {
    const struct pl_gpu_dialect *dialect;
    plait_status (*count)(int *count);
    /* Opens device `index` or, for OpenCL, the device of `queue` if that is not NULL. */
    plait_status (*open)(int index, void *queue, struct gpu_device **device);
    void (*close)(struct gpu_device *device);

    /* Between these two, which may be NULL, the thread calls only the driver. It may then keep its
     * device current, and remember whether the queue is being captured. */
    void (*hold)(struct gpu_device *device);
    void (*let_go)(struct gpu_device *device);

    /* A number that no other queue has while this one may have work under way. */
    uint64_t (*number_queue)(struct gpu_device *device, void *queue);
    /* `is_same` says that the queue has the number of the current one. */
    plait_status (*set_queue)(struct gpu_device *device, void *queue, bool is_same);
    plait_status (*wait)(struct gpu_device *device);
    /* Waits for the work on every queue that this device was given, destroyed ones included. */
    plait_status (*drain)(struct gpu_device *device);
    /* Whether the queue is being recorded into a graph, so that nothing may wait for it. */
    bool (*capturing)(struct gpu_device *device);

    /* Gives memory of the kind info.memory. If `zeroed`, it holds zeros for every queue on return.
     * Like mailbox_create, build and load, it works during a capture and stays out of the graph. */
    plait_status (*alloc)(struct gpu_device *device, size_t size, bool zeroed, void **handle);
    /* Queued work that uses the memory is not disturbed. */
    void (*free)(struct gpu_device *device, void *handle);
    /* Why the bytes [low, high) from the handle are not this device's memory, as in "is not CUDA
     * memory" or "reaches past the end of its cl_mem"; NULL if they are, or if it cannot tell. */
    const char *(*refuse)(struct gpu_device *device, struct gpu_buffer buffer, int64_t low,
                          int64_t high);

    /* The host memory of an upload or a download is done with on return. */
    plait_status (*upload)(struct gpu_device *device, struct gpu_buffer to, int64_t offset,
                           const void *from, size_t size);
    plait_status (*download)(struct gpu_device *device, void *to, struct gpu_buffer from,
                             int64_t offset, size_t size);
    plait_status (*copy)(struct gpu_device *device, struct gpu_buffer to, int64_t to_offset,
                         struct gpu_buffer from, int64_t from_offset, size_t size);

    plait_status (*mailbox_create)(struct gpu_device *device, size_t size, struct gpu_mailbox *box);
    /* First waits for a copy that is under way. */
    void (*mailbox_free)(struct gpu_device *device, struct gpu_mailbox *box);
    /* Queues a copy to box->host, and sees that the queue makes progress. */
    plait_status (*post)(struct gpu_device *device, struct gpu_mailbox *box, struct gpu_buffer from,
                         int64_t offset, size_t size);
    /* Says whether the last copy posted has arrived, after waiting for it if `wait`. */
    plait_status (*collect)(struct gpu_device *device, struct gpu_mailbox *box, bool wait,
                            bool *arrived);

    /* Compiles the kernel `name`, with no contraction and with IEEE division, root and subnormals.
     * On success it owns `entry`, which may be NULL, and gives it to pl_cache_store with what load
     * takes, at once or later. A failure's message holds the compiler's log. */
    plait_status (*build)(struct gpu_device *device, const char *source, const char *name,
                          struct gpu_program **program, struct pl_cache_entry *entry);
    plait_status (*load)(struct gpu_device *device, struct gpu_binary binary, const char *name,
                         struct gpu_program **program);
    /* Launches that are queued are not disturbed. */
    void (*unload)(struct gpu_device *device, struct gpu_program *program);
    plait_status (*launch)(struct gpu_device *device, struct gpu_program *program,
                           const struct gpu_launch *launch);
};

extern const struct gpu_driver pl_opencl_driver, pl_cuda_driver, pl_hip_driver;

#endif
