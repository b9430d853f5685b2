/* OpenCL's failures, planted in the driver's table of entry points, and the cache on a real device.
 */
#include "opencl_header.h"

#include "expect.h"
#include "gpu/opencl/platform.h"

#include <stdio.h>
#include <unistd.h>

enum { N = 100, SVM_BYTES = 64 };

static cl_command_queue queue;
static int builds, named_pointers;
static cl_uint hidden_query;
static cl_ulong feigned; /* the answer to it, in its first bytes */

static cl_int hide_feature(cl_device_id device, cl_uint what, size_t size, void *value,
                           size_t *used)
{
    cl_int error = clGetDeviceInfo(device, what, size, value, used);
    if (what == hidden_query)
        memcpy(memset(value, 0, size), &feigned, sizeof feigned);
    return error;
}

static cl_mem exhausted(cl_context context, cl_ulong flags, size_t size, void *host, cl_int *error)
{
    (void)context, (void)flags, (void)size, (void)host;
    *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static cl_program count_builds(cl_context context, cl_uint count, const char **sources,
                               const size_t *sizes, cl_int *error)
{
    builds++;
    return clCreateProgramWithSource(context, count, sources, sizes, error);
}

static cl_program spoil_source(cl_context context, cl_uint count, const char **sources,
                               const size_t *sizes, cl_int *error)
{
    (void)count, (void)sizes;
    const char *spoiled[] = {"#error a planted fault\n", sources[0]};
    return clCreateProgramWithSource(context, 2, spoiled, NULL, error);
}

/* The rules of a GPU with coarse-grained SVM, of which `svm` is all there is, or NULL. As in AMD's
 * runtime, a list of targets cannot be emptied, and a kernel whose list is stale does not run. */
static void **svm;
static cl_kernel has_list;

static cl_int strict_exec_info(cl_kernel kernel, cl_uint what, size_t size, const void *value)
{
    if (size == 0 || !value)
        return CL_INVALID_VALUE;
    named_pointers = (int)(size / sizeof(void *));
    has_list = kernel;
    return clSetKernelExecInfo(kernel, what, size, value);
}

static cl_int strict_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    CHECKF((uintptr_t)pointer - (uintptr_t)svm < SVM_BYTES, "a kernel was given host memory");
    return clSetKernelArgSVMPointer(kernel, index, pointer);
}

static cl_int strict_launch(cl_command_queue on, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint count, const cl_event *after, cl_event *event)
{
    return kernel == has_list && !svm ? clEnqueueMarkerWithWaitList(on, count, after, event)
                                      : clEnqueueNDRangeKernel(on, kernel, dimensions, offset,
                                                               global, local, count, after, event);
}

/* How a lost device answers any call; the arguments are ignored. */
static cl_int lost(void)
{
    return CL_OUT_OF_RESOURCES;
}

static void lose(void *entry)
{
    cl_int (*function)(void) = lost;
    memcpy(entry, &function, sizeof function);
}

static plait_context *open_with(plait_view *x)
{
    plait_context *ctx = NULL;
    NEED(plait_open_opencl(queue, &ctx));
    NEED(plait_alloc(ctx, PLAIT_F32, N, x));
    float ones[N];
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    NEED(plait_transfer(ctx, plait_f32(ones, N), *x));
    return ctx;
}

static plait_status sum(plait_context *ctx, plait_view x)
{
    float total = 0;
    plait_status status = plait_asum(ctx, x, plait_f32(&total, 1));
    CHECK(status != PLAIT_OK || total == N);
    return status;
}

static void close_with(plait_context *ctx, plait_view *x)
{
    plait_free(ctx, x);
    plait_close(ctx);
}

static void test_compile_and_cache(void)
{
    plait_view x;
    plait_context *ctx = open_with(&x);
    pl_cl.clCreateProgramWithSource = spoil_source;
    FAILS(sum(ctx, x), PLAIT_ERR_DEVICE, "a planted fault");
    pl_cl.clCreateProgramWithSource = count_builds;
    OK(sum(ctx, x));
    int cold = builds;
    CHECK(cold > 0);

    /* The entry is there once a result is, with no need for the first context to close. */
    plait_view y;
    plait_context *second = open_with(&y);
    OK(sum(second, y));
    CHECK(builds == cold);
    close_with(second, &y);
    close_with(ctx, &x);
}

static void test_memory(void)
{
    plait_view x, y;
    plait_context *ctx = open_with(&x);
    int64_t too_many = plait_get_info(ctx)->max_alloc_bytes / 4 + 1;
    FAILS(plait_alloc(ctx, PLAIT_F32, too_many, &y), PLAIT_ERR_MEMORY, "plait_alloc");
    pl_cl.clCreateBuffer = exhausted;
    FAILS(plait_alloc(ctx, PLAIT_F32, N, &y), PLAIT_ERR_MEMORY, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    FAILS(sum(ctx, x), PLAIT_ERR_MEMORY, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    pl_cl.clCreateBuffer = clCreateBuffer;
    OK(sum(ctx, x));
    close_with(ctx, &x);
}

static void test_lost_device(void)
{
    struct opencl_api working = pl_cl;
    plait_view x;
    plait_context *ctx = open_with(&x);
    float host[N];
    lose(&pl_cl.clEnqueueReadBuffer);
    lose(&pl_cl.clFinish);
    FAILS(sum(ctx, x), PLAIT_ERR_DEVICE, "CL_OUT_OF_RESOURCES");
    lose(&pl_cl.clEnqueueNDRangeKernel);
    FAILS(sum(ctx, x), PLAIT_ERR_DEVICE, "clEnqueueNDRangeKernel failed: CL_OUT_OF_RESOURCES");
    FAILS(plait_transfer(ctx, x, plait_f32(host, N)), PLAIT_ERR_DEVICE, "CL_OUT_OF_RESOURCES");
    FAILS(plait_wait(ctx), PLAIT_ERR_DEVICE, "clFinish failed: CL_OUT_OF_RESOURCES");
    close_with(ctx, &x);
    pl_cl = working;
}

/* A call on a device that answers `query` with `answer` is refused, and says why. */
static void check_refusal(cl_uint query, cl_ulong answer, bool reproducible, const char *words)
{
    plait_view x;
    const plait_kernel *kernel = NULL;
    hidden_query = query;
    feigned = answer;
    plait_context *ctx = open_with(&x);
    NEED(plait_set_reproducible(ctx, reproducible));
    NEED(plait_compile(ctx, "kernel f(index i, inout y[i]) { y[i] += 1 }", NULL, &kernel));
    plait_view args[] = {plait_vector(x.memory, PLAIT_I32, x.data, 0),
                         plait_at(plait_vector(x.memory, PLAIT_F64, x.data, 2), 1)};
    FAILS(reproducible ? sum(ctx, x) : plait_run(ctx, kernel, args, 2), PLAIT_ERR_UNSUPPORTED,
          words);
    close_with(ctx, &x);
    feigned = 0;
}

static void test_missing_features(void)
{
    plait_view x;
    pl_cl.clGetDeviceInfo = hide_feature;
    hidden_query = CL_DEVICE_DOUBLE_FP_CONFIG;
    plait_context *ctx = open_with(&x);
    plait_view doubles = plait_vector(x.memory, PLAIT_F64, x.data, N / 2);
    double result = 0;
    CHECK(!plait_get_info(ctx)->has_f64);
    FAILS(plait_scal(ctx, plait_val(2), doubles), PLAIT_ERR_UNSUPPORTED, "f64");
    FAILS(plait_dot(ctx, x, x, plait_f64(&result, 1)), PLAIT_ERR_UNSUPPORTED, "f64");
    OK(sum(ctx, x));
    NEED(become_one_rank(ctx)); /* its states are f32 on the device */
    OK(sum(ctx, x));
    close_with(ctx, &x);

    cl_uint single = CL_DEVICE_SINGLE_FP_CONFIG;
    check_refusal(CL_DEVICE_DOUBLE_FP_CONFIG, 0, true, "reproducible mode needs f64");
    check_refusal(single, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, true, "subnormal");
    check_refusal(single, CL_FP_DENORM, true, "correctly rounded");
    check_refusal(CL_DEVICE_MAX_PARAMETER_SIZE, 64, false, "bytes of kernel arguments");
    setenv("PLAIT_GPU_SHAPE", "gpu", 1);
    check_refusal(CL_DEVICE_EXTENSIONS, 0, false, "cl_khr_int64_base_atomics");
    unsetenv("PLAIT_GPU_SHAPE");

    hidden_query = CL_DEVICE_SVM_CAPABILITIES;
    ctx = open_with(&x);
    CHECK(!plait_get_info(ctx)->has_pointers);
    CHECK(sum(ctx, plait_vector(PLAIT_DEVICE_POINTER, PLAIT_F32, &result, 1)) != PLAIT_OK &&
          strstr(plait_last_error(), "SVM"));
    close_with(ctx, &x);
    pl_cl.clGetDeviceInfo = clGetDeviceInfo;
}

/* A CPU device follows any pointer, so only this shows what a GPU would be told. */
static void test_targets_are_named(cl_context context)
{
    plait_view x;
    plait_context *ctx = open_with(&x);
    svm = plait_get_info(ctx)->has_pointers ? clSVMAlloc(context, 0, SVM_BYTES, 0) : NULL;
    if (svm) {
        struct {
            void *members[3];
            float values[6];
        } host = {{svm + 3, svm + 4, svm + 5}, {1, 2, 3, 4, 5, 6}};
        CHECK(!clEnqueueSVMMemcpy(queue, CL_TRUE, svm, &host, sizeof host, 0, NULL, NULL));
        pl_svm.clSetKernelExecInfo = strict_exec_info;
        pl_svm.clSetKernelArgSVMPointer = strict_pointer;
        pl_cl.clEnqueueNDRangeKernel = strict_launch;
        void **tables[] = {svm, host.members};
        for (int t = 0; t < 2; t++) {
            float sums[3] = {0};
            named_pointers = 0;
            OK(plait_asum(ctx, plait_pointers(PLAIT_DEVICE_POINTER, PLAIT_F32, tables[t], 2, 3),
                          plait_f32(sums, 3)));
            CHECK(named_pointers == 3 && sums[0] == 3 && sums[2] == 11);
        }
        clSVMFree(context, svm);
        svm = NULL;
        OK(sum(ctx, x));
    } else {
        check_skip("the device has no SVM");
    }
    close_with(ctx, &x);
}

/* In PoCL each object holds a reference to its context, and threads let go of them a little late.
 */
static cl_uint settled_references(cl_context context, cl_uint expected)
{
    cl_uint count = 0;
    clFinish(queue);
    for (int attempt = 0; attempt < 1000; attempt++, usleep(5000)) {
        clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
        if (count == expected || expected == 0)
            break;
    }
    return count;
}

int main(void)
{
    need_device("opencl");
    plait_context *owner = NULL;
    NEED(plait_open("opencl", &owner));
    queue = plait_get_info(owner)->native_queue;
    cl_context context = plait_get_info(owner)->native_context;
    cl_uint references = settled_references(context, 0);

    test_compile_and_cache();
    test_memory();
    test_lost_device();
    test_missing_features();
    test_targets_are_named(context);
    CHECKF(settled_references(context, references) == references, "an OpenCL object was leaked");
    plait_close(owner);
    return check_summary();
}
