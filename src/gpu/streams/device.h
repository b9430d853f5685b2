/* One driver serves CUDA and HIP, whose streams, events, modules and captures work alike. This is
 * what its files share, and the table in which a vendor gives what differs. */
#ifndef PLAIT_GPU_STREAMS_DEVICE_H
#define PLAIT_GPU_STREAMS_DEVICE_H

#include "base/buffer.h"
#include "gpu/driver.h"
#include "gpu/streams/compiler.h"

/* What has been changed in the calling thread, and learnt, since the outermost pl_stream_enter. */
struct stream_scope {
    int depth;
    bool entered, relaxed;
    int previous; /* the vendor's */
    unsigned capture_mode;
    bool asked, capturing;
};

struct stream_device {
    struct gpu_device base;
    const struct stream_vendor *vendor;
    const struct stream_api *api;
    int index, id, version;
    unsigned device_memory_type; /* what GPU_POINTER_TYPE gives for a GPU's own memory */
    bool reaches_pageable;       /* kernels can use any memory of the process */
    gpu_stream stream; /* the caller's, who may destroy it before closing; NULL if legacy */
    gpu_stream side;   /* ours, for work that must stay out of a graph */
    struct stream_scope scope;

    /* Work may be under way: on `stream`, as `thread` knows it, or on a stream that was left. */
    bool busy, busy_elsewhere;
    uint64_t thread;
    struct pl_buffer retired; /* addresses to free when it is done */
    size_t retired_count;

    struct rtc_compiler compiler;
    char name[256], isa[32], identity[1024];
};

/* What a vendor knows of an address. */
struct stream_range {
    enum { STREAM_USABLE, STREAM_UNKNOWN, STREAM_FOREIGN } kind;
    uintptr_t end; /* the same holds for the addresses from it up to this one */
};

struct stream_vendor {
    const char *name, *backend;
    const struct stream_api *api;
    const char *const *symbols; /* the names of those functions */
    struct {
        unsigned max_group, units, l2_bytes, reaches_pageable;
    } attributes;
    struct {
        const char *cl_mem, *unknown, *foreign, *overrun;
    } refusals;
    unsigned host_flags; /* for memory that a kernel writes and the host reads */
    bool free_waits;     /* by its documents */

    /* Binds `api`, once for the process. */
    plait_status (*load)(void);
    /* Either may be left NULL. */
    void (*spell_error)(unsigned error, const char **name, const char **text);
    /* Sets the ISA, the compiler and what else is the vendor's. `detach` follows even a failure. */
    plait_status (*attach)(struct stream_device *device);
    void (*detach)(struct stream_device *device);
    /* Makes the device the thread's current one, and gives what `leave` needs to undo that. If it
     * fails, so does the next call, with the cause. */
    int (*enter)(struct stream_device *device);
    void (*leave)(int previous);
    /* The thread's current device, where the runtime keeps one by its number. Else NULL. */
    plait_status (*current_device)(int *index);
    /* Needs no `enter`, and makes one call for the device's own memory. */
    struct stream_range (*inspect)(struct stream_device *device, void *address);
    /* Queues a copy between any two kinds of memory. */
    plait_status (*copy)(void *to, const void *from, size_t size, gpu_stream stream);
};

#define STREAM_REFUSALS(vendor)                                           \
    {                                                                     \
        "is a cl_mem, not " vendor " memory", "is not " vendor " memory", \
            "is the memory of another " vendor " device",                 \
            "reaches past the end of its " vendor " memory"               \
    }

extern const struct stream_vendor pl_cuda_vendor, pl_hip_vendor;

static inline struct stream_device *as_streams(struct gpu_device *device)
{
    return (struct stream_device *)device;
}

/* gpu/driver.h describes these. */
plait_status pl_stream_count(const struct stream_vendor *vendor, int *count);
plait_status pl_stream_open(const struct stream_vendor *vendor, int index,
                            struct gpu_device **device);
void pl_stream_close(struct gpu_device *device);
bool pl_stream_capturing(struct gpu_device *device);

/* The status for what `call` returned. */
plait_status pl_stream_check(const struct stream_vendor *vendor, unsigned error, const char *call);

#define STREAM_NAME(vendor, member) (vendor)->symbols[API_INDEX(struct stream_api, member)]
#define STREAM_CALL(vendor, member, ...) \
    pl_stream_check(vendor, (vendor)->api->member(__VA_ARGS__), STREAM_NAME(vendor, member))

/* Makes the device current until the outermost pl_stream_leave, which returns `status`. `relax`
 * allows allocating and waiting while this thread or another captures a stream. */
void pl_stream_enter(struct stream_device *device, bool relax);
plait_status pl_stream_leave(struct stream_device *device, plait_status status);

#endif
