/* A CUDA driver and a HIP runtime, each with its compiler, for machines with no GPU. They compile a
 * kernel with the host's C++ compiler and run it on the CPU, and promise no more than the vendors'
 * documents do:
 *   - the host cannot touch device memory, which starts as garbage and ends at a guard page;
 *   - queued work does not run until something waits for it, and CUDA's frees do not;
 *   - a new stream gets the handle of one that was destroyed;
 *   - a call in the wrong context, a dead handle, a leak at exit, or one scratch memory on two
 *     streams at once ends the process.
 * They show indexing, alignment, argument packing and the rules of contexts and capture. They do
 * not show fences, races between blocks, inline assembly or speed.
 *
 * HIP's calls (hip.c) are a layer over CUDA's. MOCK_ROCM is its major version, or 0 for CUDA.
 *
 * Variables: MOCK_CUDA_VERSION (13000), MOCK_CUDA_ARCH (90) and MOCK_HIP_ARCH (gfx90a, with waves
 * of 64; gfx1100 has 32) describe the driver and the GPU. With MOCK_GPU_PAGEABLE=1 kernels reach
 * all of the host's memory. MOCK_GPU_PREFIX is a line put before each source. MOCK_GPU_LEFT_OPEN=1
 * is for programs that keep a context until they end. */
#ifndef MOCK_H
#define MOCK_H

#include <stdbool.h>
#include <stddef.h>

enum { MOCK_MAX_PARAMETERS = 256 };

/* What the compiler gives the driver: this, then a shared object. */
struct mock_image {
    char magic[8];
    bool is_ptx;
    int arch;
    size_t size;
};

#define MOCK_MAGIC "mockbin"

struct mock_dim {
    unsigned x, y, z;
};

/* The shared object's symbol `mock_kernel`. */
struct mock_kernel {
    const char *name;
    int max_threads;
    /* Gives the number of parameters, and their sizes; 0 stands for a pointer. */
    int (*describe)(size_t *sizes);
    /* Runs a grid. Returns what went wrong, or NULL. */
    const char *(*run)(struct mock_dim grid, unsigned threads, void **parameters);
};

/* The driver's symbol `mock_gpu`, for tests. */
struct mock_control {
    long entries;     /* calls of any kind */
    long calls;       /* that could have failed */
    long fail_at;     /* the call of this number fails; 0 for none */
    bool lost;        /* every call that needs the device fails */
    long allocations; /* of memory and modules, so far */
    long launches;
    long waits;
    long frees;
    long live; /* allocations, modules, streams, events, graphs and references to contexts */
};

#endif
