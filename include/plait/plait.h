/* Plait: BLAS Level 1 and fused vector kernels on CPUs, OpenCL, CUDA and HIP.
 *
 * Every call returns a status and never prints or exits (but see OpenMP, below). An argument error
 * changes no operand; after a device failure the outputs are unspecified.
 *
 * A function that takes views by value is an inline wrapper of an exported plait_call_NAME.
 *
 * Threads: a context, with what was made from it, serves one thread at a time. Any number of
 * contexts, and the flat entries, may be used at once.
 *
 * Long CPU calls use OpenMP, and go on with fewer threads if no more can start. But OpenMP itself
 * ends a process that runs out of memory or threads just as it opens a team. With $PLAIT_THREADS
 * set to 1 it is never called. */
#ifndef PLAIT_H
#define PLAIT_H

#include <plait/grid.h>
#include <plait/sites.h>
#include <plait/view.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PLAIT_VERSION "0.2.0"
#define PLAIT_API __attribute__((visibility("default")))

typedef enum plait_status {
    PLAIT_OK = 0,
    PLAIT_ERR_ARGUMENT,    /* a null, length, count, increment, size or memory that does not fit */
    PLAIT_ERR_TYPE,        /* element types that do not fit each other or the formula */
    PLAIT_ERR_OVERLAP,     /* an output shares memory with another operand, or with itself */
    PLAIT_ERR_FORMULA,     /* a malformed formula */
    PLAIT_ERR_MEMORY,      /* out of host or device memory */
    PLAIT_ERR_NO_DEVICE,   /* the device, or a library that it needs, is missing */
    PLAIT_ERR_UNSUPPORTED, /* the device cannot do this, or not now (f64; a wait during capture) */
    PLAIT_ERR_DEVICE,      /* the driver failed: a compile, a launch, a lost device */
    PLAIT_ERR_EXCHANGE     /* the all-reduce failed, or the call did on another rank */
} plait_status;

/* The message of this thread's last failed call: the function, the argument and the cause. */
PLAIT_API const char *plait_last_error(void);

/* The enumerator's name, such as "PLAIT_ERR_TYPE". */
PLAIT_API const char *plait_status_name(plait_status status);

/* "f32", "c64", "cbf16", ...; "unknown" for a value outside plait_type. */
PLAIT_API const char *plait_type_name(plait_type type);

/* ---- Contexts ---- */

/* A device and an in-order queue. */
typedef struct plait_context plait_context;

/* Opens "cpu", "opencl", "cuda" or "hip"; the last three take a number, as in "hip:1". NULL stands
 * for $PLAIT_DEVICE, or else "cpu". CUDA uses the device's primary context. CUDA and HIP start on
 * the legacy default stream, as their runtimes do. */
PLAIT_API plait_status plait_open(const char *device, plait_context **ctx);

/* Opens a context on the caller's in-order cl_command_queue, which it retains. */
PLAIT_API plait_status plait_open_opencl(void *queue, plait_context **ctx);

/* Sends later calls to another CUDA or HIP stream of the same device, or another cl_command_queue
 * of the same OpenCL context and device. Work on different queues is not ordered. */
PLAIT_API plait_status plait_set_queue(plait_context *ctx, void *queue);

/* Waits until all that was queued has finished. */
PLAIT_API plait_status plait_wait(plait_context *ctx);

/* Frees the context, with its kernels, bound calls and read-backs. Free its vectors first. Accepts
 * NULL. After plait_mpi_attach it is collective. */
PLAIT_API void plait_close(plait_context *ctx);

/* Facts about a context. The context owns the struct, which may grow at its end. */
typedef struct plait_info {
    const char *backend; /* "cpu", "opencl", "cuda" or "hip" */
    const char *name;    /* the processor's own name */
    const char *isa;     /* "avx512", "avx2", "neon", "baseline"; "sm_90"; "gfx90a"; "OpenCL 1.2" */
    int units;           /* CPU threads in use, or the device's compute units */
    int has_f64;
    int has_pointers;       /* PLAIT_POINTERS batches work: all but OpenCL without SVM */
    plait_memory memory;    /* what plait_alloc gives */
    int64_t cache_bytes[3]; /* L1 data, L2, L3; 0 where unknown */
    int64_t max_alloc_bytes;
    void *native_context; /* cl_context or CUcontext */
    void *native_device;  /* cl_device_id */
    void *native_queue;   /* cl_command_queue, CUstream or hipStream_t */
} plait_info;

/* NULL for a NULL context. */
PLAIT_API const plait_info *plait_get_info(plait_context *ctx);

/* The number of devices of "cpu", "opencl", "cuda" or "hip". Where there is none:
 * PLAIT_ERR_NO_DEVICE, and the message says what is missing. */
PLAIT_API plait_status plait_count_devices(const char *backend, int *count);

/* Sets the most CPU threads that a call uses, for the whole process. 0 restores the default:
 * $PLAIT_THREADS, or else OpenMP's, which the CPU quota caps unless $OMP_NUM_THREADS is set.
 * Results do not depend on it. */
PLAIT_API plait_status plait_set_threads(int threads);

/* While a PLAIT_* variable is wrong, no context opens and no flat entry runs. This returns that
 * error, once, and lets them go on with the variable's default. No other thread may be in Plait. */
PLAIT_API plait_status plait_use_defaults(void);

/* Turns reproducible mode on or off; a context starts as $PLAIT_REPRODUCIBLE says. In this mode the
 * bits of a reduction depend on the values alone: not on their order, the device or the ranks. */
PLAIT_API plait_status plait_set_reproducible(plait_context *ctx, int on);

/* Sets what a formula's `position` is at a vector's first element, for the context's later calls
 * and runs of bound calls: on a rank, the number of elements that lower ranks hold. It starts as 0.
 */
PLAIT_API plait_status plait_set_position_offset(plait_context *ctx, int64_t offset);

/* ---- Memory ---- */

/* Allocates `length` uninitialised elements on the context's device, aligned to 64 bytes. */
PLAIT_API plait_status plait_alloc(plait_context *ctx, plait_type type, int64_t length,
                                   plait_view *vector);

/* Frees what plait_alloc gave, once queued work is done with it, and clears the view. */
PLAIT_API plait_status plait_free(plait_context *ctx, plait_view *vector);

PLAIT_API plait_status plait_call_transfer(plait_context *ctx, const plait_view *from,
                                           const plait_view *to);

/* Copies between contiguous single vectors of one type and length, each on the host or the device,
 * in queue order. Host memory is done with on return. */
static inline plait_status plait_transfer(plait_context *ctx, plait_view from, plait_view to)
{
    return plait_call_transfer(ctx, &from, &to);
}

/* A read-back brings a few device values to the host without blocking: a convergence test. */
typedef struct plait_readback plait_readback;

/* Makes one for `length` elements of `type`. It belongs to the context. */
PLAIT_API plait_status plait_readback_create(plait_context *ctx, plait_type type, int64_t length,
                                             plait_readback **readback);

PLAIT_API plait_status plait_call_readback_start(plait_readback *readback, const plait_view *from);

/* Queues a copy of `from`: contiguous, with the read-back's type and length. It replaces a copy
 * that was not collected. */
static inline plait_status plait_readback_start(plait_readback *readback, plait_view from)
{
    return plait_call_readback_start(readback, &from);
}

/* If the copy has arrived, writes it to `host` and sets *done to 1; else sets *done to 0. */
PLAIT_API plait_status plait_readback_poll(plait_readback *readback, void *host, int *done);

/* Waits for the copy, but not for work queued after it, and writes it to `host`. */
PLAIT_API plait_status plait_readback_wait(plait_readback *readback, void *host);

/* Accepts NULL. */
PLAIT_API void plait_readback_free(plait_readback *readback);

/* ---- Kernels ---- */

typedef struct plait_kernel plait_kernel;

/* The built-in of this name, such as "axpy". */
PLAIT_API plait_status plait_find_kernel(const char *name, const plait_kernel **kernel);

/* Built-in number `index`, from 0; NULL past the last. */
PLAIT_API const plait_kernel *plait_builtin(int index);

/* Compiles the text of one kernel, with any functions and constants, for use with `ctx`. `file`
 * names it in messages, which read "FILE:LINE:COLUMN: cause" with the line and a caret below; NULL
 * gives "<formula>". */
PLAIT_API plait_status plait_compile(plait_context *ctx, const char *formula, const char *file,
                                     const plait_kernel **kernel);

/* The same for a text with any number of kernels. `count` gets their number, and `kernels` gets
 * them in order; if `capacity` is less, the call fails and compiles none. With NULL and 0, it only
 * checks the text and counts them. Each kernel is freed on its own. */
PLAIT_API plait_status plait_compile_all(plait_context *ctx, const char *text, const char *file,
                                         const plait_kernel **kernels, int capacity, int *count);

/* Frees a compiled kernel. Accepts NULL, and leaves a built-in alone. */
PLAIT_API void plait_kernel_free(const plait_kernel *kernel);

/* The kernel owns these strings. */
PLAIT_API const char *plait_kernel_name(const plait_kernel *kernel);
PLAIT_API const char *plait_kernel_formula(const plait_kernel *kernel);

/* A parameter or a result, as its formula declares it. */
typedef struct plait_parameter {
    const char *name; /* the kernel owns it */
    int is_vector, reads, writes;
    int is_real, is_any, is_integer, is_index; /* an index vector is an integer vector too */
    int is_position;                           /* a result that needs i32 or i64 */
    int has_k, has_j;                          /* of a list */
    int extent;                                /* the length of a fixed array, or 0 */
    int indexed_by;                            /* the number of its index vector, or -1 */
    int64_t components;                        /* of a vector of sites, or 0 */
    int64_t reserved[3];
} plait_parameter;

/* The number of parameters and results; 0 for NULL. */
PLAIT_API int plait_kernel_parameter_count(const plait_kernel *kernel);

/* The axes that the formula names in `shift` and `position`, where a plain `position` counts as
 * one. If there are any, a binding should pass an array as a grid and not as a batch. 0 for NULL.
 */
PLAIT_API int plait_kernel_axes(const plait_kernel *kernel);

/* Describes number `index` of them, from 0. */
PLAIT_API plait_status plait_kernel_parameter(const plait_kernel *kernel, int index,
                                              plait_parameter *parameter);

/* The ghost cells that `shift` reads in parameter number `index`, before and after the call's
 * points along each axis. */
PLAIT_API plait_status plait_kernel_ghosts(const plait_kernel *kernel, int index,
                                           int64_t before[PLAIT_MAX_AXES],
                                           int64_t after[PLAIT_MAX_AXES]);

/* What a kernel does for each element, derived from its formula. */
typedef struct plait_cost {
    int64_t reads, writes; /* vectors; their sum is the kernel's streams */
    int64_t flops;         /* real operations; a fused multiply-add is two */
    int64_t reserved[5];
} plait_cost;

/* The cost with vectors and scalars of `type`, and `list_count` values of k and of j. Each vector
 * counts once, however many passes a list takes. */
PLAIT_API plait_status plait_kernel_cost(const plait_kernel *kernel, plait_type type,
                                         int64_t list_count, plait_cost *cost);

/* Runs a kernel on `count` arguments: its parameters in order, then its results.
 * A call with a result in host memory waits for it; any other may return once it is queued. */
PLAIT_API plait_status plait_run(plait_context *ctx, const plait_kernel *kernel,
                                 const plait_view *args, int count);

/* Checks, compiles and allocates as plait_run would, and runs nothing. The same call is then warm:
 * it allocates nothing and can be captured in a GPU graph. On the CPU this waits for the C
 * compiler if the call's loop is neither built in nor cached. It is no error if that fails. */
PLAIT_API plait_status plait_prepare(plait_context *ctx, const plait_kernel *kernel,
                                     const plait_view *args, int count);

/* ---- Bound calls ---- */

/* A call that is checked and planned once, and run many times. It belongs to its context. */
typedef struct plait_bound plait_bound;

/* Checks a call as plait_run would, and runs nothing. It copies the views, those in lists too, and
 * the contents of index vectors. All other memory must last while the call is used, and is read at
 * each run: vectors, scalars that are not immediates, and tables of pointers or offsets, which are
 * not checked again. It does not wait for the C compiler; plait_prepare does. */
PLAIT_API plait_status plait_bind(plait_context *ctx, const plait_kernel *kernel,
                                  const plait_view *args, int count, plait_bound **bound);

/* Runs it, with the context's present queue, mode and exchange. Fails if its kernel was freed. */
PLAIT_API plait_status plait_bound_run(plait_bound *bound);

/* What would run it now: "compiled ahead", "compiled at run time", "interpreter: " and the reason,
 * "opencl", "cuda", "hip", or "none" if it has nothing to do. The text lasts until the context's
 * next call. NULL if the call cannot run. */
PLAIT_API const char *plait_bound_engine(plait_bound *bound);

/* Accepts NULL. */
PLAIT_API void plait_bound_free(plait_bound *bound);

#ifdef __cplusplus
}
#endif

#include <plait/deferred.h>
#include <plait/exchange.h>

/* One function for each built-in, and the flat CPU entries. */
#include <plait/kernels.h>

#endif
