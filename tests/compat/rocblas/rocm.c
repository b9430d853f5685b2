/* The drop-in in a program that has HIP's own headers and runtime, and no stand-in.
 * Usage: rocm [INDEX | none]. $PLAIT_DEVICE fixes device INDEX; or there is to be no GPU. */
#include "check.h"

#include <hip/hip_runtime_api.h>
#include <plait/plait.h>
#include <rocblas/rocblas.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) CHECKF((call) == 0, "%s failed: %s", #call, plait_last_error())

enum { N = 4 };

static double *upload(const double *values, int count)
{
    void *memory = NULL;
    OK(hipMalloc(&memory, count * sizeof *values));
    OK(rocblas_set_vector(count, sizeof *values, values, 1, memory, 1));
    return memory;
}

static bool holds(const double *x, const double *want, int count)
{
    double got[N];
    OK(hipMemcpy(got, x, count * sizeof *x, hipMemcpyDeviceToHost));
    for (int i = 0; i < count; i++)
        if (got[i] != want[i])
            return false;
    return true;
}

static int current_device(void)
{
    int index = -1;
    OK(hipGetDevice(&index));
    return index;
}

static void test_pointers(rocblas_handle handle)
{
    double host[2 * N] = {1, -1, 2, -1, 3, -1, 4, -1}, alpha = 2, sums[2] = {0};
    double *x = upload((double[]){0, 0, 0, 0}, N), **members = NULL;
    void *pinned = NULL;
    OK(hipHostMalloc(&pinned, 8, hipHostMallocDefault));
    CHECK(rocblas_pointer_to_mode(x + N - 1) == rocblas_pointer_mode_device);
    CHECK(rocblas_pointer_to_mode(host) == rocblas_pointer_mode_host);
    CHECK(rocblas_pointer_to_mode(pinned) == rocblas_pointer_mode_host);

    OK(rocblas_set_vector(N, sizeof *x, host, 2, x, 1));
    OK(rocblas_dscal(handle, N, &alpha, x, 1));
    OK(rocblas_get_vector(N, sizeof *x, x, 1, host + 1, 2));
    CHECK(host[0] == 1 && host[1] == 2 && host[6] == 4 && host[7] == 8);

    OK(hipMalloc((void **)&members, 2 * sizeof *members));
    OK(hipMemcpy(members, (double *[]){x + 2, x}, 2 * sizeof *members, hipMemcpyHostToDevice));
    OK(rocblas_dasum_batched(handle, 2, (const double *const *)members, 1, 2, sums));
    CHECK(sums[0] == 14 && sums[1] == 6);
    OK(hipFree(members));
    OK(hipHostFree(pinned));
    OK(hipFree(x));
}

/* All that is queued on the stream must be in the graph, and none of it may wait. */
static void test_capture(rocblas_handle handle)
{
    double *x = upload((double[]){1, 2, 3, 4}, N), *results = upload((double[]){-1, -1}, 2);
    double *pinned = NULL, gaps[2 * N];
    hipStream_t stream = NULL, seen = NULL;
    hipGraph_t graph = NULL;
    hipGraphExec_t instance = NULL;
    OK(hipHostMalloc((void **)&pinned, sizeof *pinned, hipHostMallocDefault));
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(rocblas_set_stream(handle, stream));
    CHECK(!rocblas_get_stream(handle, &seen) && seen == stream);
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));

    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(rocblas_dasum(handle, N, x, 1, results));
    OK(rocblas_dscal(handle, N, results, x, 1));
    OK(rocblas_dasum(handle, 0, x, 1, results + 1));
    OK(rocblas_get_vector_async(1, sizeof *x, results, 1, pinned, 1, stream));
    CHECK(rocblas_get_vector_async(N, sizeof *x, x, 1, gaps, 2, stream) != rocblas_status_success);
    CHECK(strstr(plait_last_error(), "capture"));
    OK(hipStreamEndCapture(stream, &graph));
    CHECK(holds(results, (double[]){-1, -1}, 2));

    OK(hipGraphInstantiateWithFlags(&instance, graph, 0));
    OK(hipGraphLaunch(instance, stream));
    OK(hipGraphLaunch(instance, stream));
    OK(hipStreamSynchronize(stream));
    CHECK(holds(x, (double[]){1000, 2000, 3000, 4000}, N));
    CHECK(holds(results, (double[]){100, 0}, 2) && pinned && *pinned == 100);

    OK(rocblas_set_stream(handle, NULL));
    OK(hipGraphExecDestroy(instance));
    OK(hipGraphDestroy(graph));
    OK(hipStreamDestroy(stream));
    OK(hipHostFree(pinned));
    OK(hipFree(results));
    OK(hipFree(x));
}

/* A handle made under each device is used under the other. `fixed` is -1, or the device of all. */
static void test_two_devices(int fixed)
{
    rocblas_handle handles[2] = {NULL};
    double *x[2], alpha = 3;
    for (int i = 0; i < 2; i++) {
        OK(hipSetDevice(i));
        OK(rocblas_create_handle(&handles[i]));
        CHECK(current_device() == i);
        OK(hipMalloc((void **)&x[i], sizeof alpha));
        OK(hipMemcpy(x[i], &(double){i + 1}, sizeof alpha, hipMemcpyHostToDevice));
    }
    for (int i = 0; i < 2; i++) {
        int own = fixed < 0 ? i : fixed;
        OK(hipSetDevice(1 - i));
        OK(rocblas_dscal(handles[i], 1, &alpha, x[own], 1));
        CHECK(rocblas_dscal(handles[i], 1, &alpha, x[1 - own], 1) ==
              rocblas_status_invalid_pointer);
        CHECK(strstr(plait_last_error(), "another HIP device"));
        CHECK(rocblas_pointer_to_mode(x[i]) == rocblas_pointer_mode_device);
        OK(rocblas_destroy_handle(handles[i]));
        CHECK(current_device() == 1 - i);
    }
    for (int i = 0; i < 2; i++) {
        OK(hipSetDevice(i));
        CHECK(holds(x[i], &(double){(i + 1) * (fixed < 0 ? 3 : fixed == i ? 9 : 1)}, 1));
        OK(hipFree(x[i]));
    }
}

int main(int argc, char **argv)
{
    rocblas_handle handle = NULL;
    int count = 0;
    bool has_gpu = hipGetDeviceCount(&count) == hipSuccess && count > 0;
    if (argc > 1 && strcmp(argv[1], "none") == 0) {
        if (has_gpu)
            check_skip_all("there is an AMD GPU");
        CHECK(rocblas_create_handle(&handle) == rocblas_status_internal_error && !handle);
        CHECK(strstr(plait_last_error(), "HIP"));
        return check_summary();
    }
    if (!has_gpu)
        check_skip_all("there is no AMD GPU");

    int fixed = argc > 1 ? (int)strtol(argv[1], NULL, 10) : -1;
    OK(hipSetDevice(fixed < 0 ? count - 1 : fixed));
    if (!OK(rocblas_create_handle(&handle)))
        return check_summary();
    CHECK(strcmp(plait_rocblas_info()->backend, "hip") == 0);
    test_pointers(handle);
    test_capture(handle);
    OK(rocblas_destroy_handle(handle));
    if (count > 1)
        test_two_devices(fixed);
    else
        check_skip("there is only one GPU");
    OK(hipGetLastError());
    return check_summary();
}
