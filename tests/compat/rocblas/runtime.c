/* The calls of the stand-in for HIP's runtime. */
#include "suite.h"

#include <plait/plait.h>
#include <string.h>

static void test_device(void)
{
    int number = -1;
    hipDeviceProp_t device;
    const plait_info *info = plait_rocblas_info();
    CHECK(!hipInit(0) && hipInit(1) == hipErrorInvalidValue);
    CHECK(!hipGetDeviceCount(&number) && number == 1);
    CHECK(!hipGetDevice(&number) && number == 0 && hipGetDevice(NULL) == hipErrorInvalidValue);
    CHECK(!hipSetDevice(0) && hipSetDevice(1) == hipErrorInvalidDevice);
    CHECK(!hipGetDeviceProperties(&device, 0) && !strcmp(device.name, info->name));
    CHECK(device.multiProcessorCount > 0 && device.totalGlobalMem > 0);
    CHECK(hipGetDeviceProperties(&device, 1) == hipErrorInvalidDevice);
    CHECK(hipGetDeviceProperties(NULL, 0) == hipErrorInvalidValue);

    char name[4];
    CHECK(!hipDeviceGetName(name, 4, 0) && strlen(name) == 3 && !strncmp(name, info->name, 3));
    CHECK(hipDeviceGetName(name, 0, 0) == hipErrorInvalidValue);
    CHECK(!hipRuntimeGetVersion(&number) && number / 100000 == 604);
    CHECK(hipDriverGetVersion(NULL) == hipErrorInvalidValue);

    size_t before = 0, during = 0, after = 0, total = 0;
    void *p = NULL;
    CHECK(!hipMemGetInfo(&before, &total) && before < total);
    CHECK(!hipMalloc(&p, 1000) && !hipMemGetInfo(&during, NULL) && during == before - 1000);
    CHECK(!hipFree(p) && !hipMemGetInfo(&after, &total) && after == before);
}

static void test_last_error(void)
{
    CHECK(hipSetDevice(1) == hipErrorInvalidDevice && !hipSetDevice(0));
    CHECK(hipPeekAtLastError() == hipErrorInvalidDevice);
    CHECK(hipGetLastError() == hipErrorInvalidDevice);
    CHECK(hipGetLastError() == hipSuccess);
    CHECK(!strcmp(hipGetErrorString(hipErrorOutOfMemory), "out of memory"));
    CHECK(!strcmp(hipGetErrorName(hipErrorInvalidResourceHandle), "hipErrorInvalidHandle"));
    CHECK(!strcmp(hipGetErrorName(12345), "hipErrorUnknown"));
}

static void test_memory(char *d)
{
    char text[10] = "";
    void *p = text;
    CHECK(!hipMalloc(&p, 0) && !p && !hipFree(NULL));
    CHECK(hipMalloc(&p, SIZE_MAX) == hipErrorOutOfMemory && !p);
    CHECK(hipMalloc(NULL, 1) == hipErrorInvalidValue);
    CHECK(hipFree(d + 1) == hipErrorInvalidValue && hipFree(text) == hipErrorInvalidValue);
    CHECK(hipMemcpy(d, NULL, 1, hipMemcpyDefault) == hipErrorInvalidValue);
    CHECK(hipMemcpy(d, text, 1, 5) == hipErrorInvalidMemcpyDirection);
    CHECK(hipMemset(NULL, 0, 1) == hipErrorInvalidValue);
    CHECK(rocblas_pointer_to_mode(d + 63) == 1 && rocblas_pointer_to_mode(text) == 0);

    CHECK(!hipMemset(d, 'a', 9) && !hipMemsetAsync(d + 1, 'b', 3, NULL));
    CHECK_HIP(hipMemcpy(d + 5, d + 1, 3, hipMemcpyDeviceToDevice));
    CHECK(!hipDeviceSynchronize() && !hipMemcpy(text, d, 9, hipMemcpyDefault));
    CHECK(!hipMemcpy(text, "z", 1, hipMemcpyHostToHost) && !strcmp(text, "zbbbabbba"));
    CHECK(!hipMemcpyHtoD(d, "xy", 2) && !hipMemcpyDtoD(d + 2, d, 2) && !hipMemcpyDtoH(text, d, 4));
    CHECK(!hipMemcpyWithStream(text + 8, d, 1, hipMemcpyDeviceToHost, NULL));
    CHECK(!strcmp(text, "xyxyabbbx"));
}

static void test_other_copies(char *d)
{
    char text[] = ".........";
    CHECK(!hipMemcpyHtoDAsync(d, "abcdef", 6, NULL) && !hipMemcpyDtoDAsync(d + 6, d, 2, NULL));
    CHECK(!hipMemcpy2D(text, 3, d + 2, 4, 2, 2, hipMemcpyDeviceToHost));
    CHECK(!hipMemcpy2DAsync(d, 2, "XY", 1, 1, 2, hipMemcpyDefault, NULL));
    CHECK(!hipMemcpyDtoHAsync(text + 6, d, 3, NULL) && !strcmp(text, "cd.ab.XbY"));
    CHECK(hipMemcpy2D(text, 1, d, 4, 2, 2, hipMemcpyDefault) == hipErrorInvalidPitchValue);
    CHECK(hipMemcpy2D(text, SIZE_MAX, d, 4, 2, 2, hipMemcpyDefault) == hipErrorInvalidValue);

    CHECK(!hipHostRegister(text, 9, hipHostRegisterDefault) && !hipHostUnregister(text));
    CHECK(hipHostRegister(text, 9, 2) == hipErrorInvalidValue);
    CHECK(hipHostUnregister(NULL) == hipErrorInvalidValue);
    CHECK(!hipMemPrefetchAsync(d, 8, hipCpuDeviceId, NULL));
    CHECK(hipMemPrefetchAsync(d, 8, 1, NULL) == hipErrorInvalidDevice);
}

static void test_other_memory(char *d)
{
    char *p = NULL;
    CHECK(!hipMallocHost((void **)&p, 4) && !hipMemcpy(p, d, 4, hipMemcpyDefault) &&
          !hipFreeHost(p));
    CHECK(!hipHostAlloc((void **)&p, 4, 0) && !hipFreeHost(p) && hipFreeHost(d));
    if (CHECK(!hipHostMalloc((void **)&p, 4, hipHostMallocPortable) && p)) {
        memcpy(p, "abc", 4);
        CHECK(!hipMemcpyAsync(d, p, 2, hipMemcpyHostToDevice, NULL));
        CHECK(!hipMemcpyAsync(p + 1, d, 2, hipMemcpyDeviceToHost, NULL) && !strcmp(p, "aab"));
        CHECK(rocblas_pointer_to_mode(p) == rocblas_pointer_mode_host);
        CHECK(hipHostFree(p + 1) == hipErrorInvalidValue && hipHostFree(d) == hipErrorInvalidValue);
        CHECK(!hipHostFree(p) && !hipHostFree(NULL));
    }
    CHECK(!hipMallocAsync((void **)&p, 4, NULL) && !hipMemset(p, 0, 4) && !hipFreeAsync(p, NULL));
    CHECK(hipMallocManaged((void **)&p, 4, 8) == hipErrorInvalidValue);
    hipError_t error = hipMallocManaged((void **)&p, 4, hipMemAttachGlobal);
    if (plait_rocblas_info()->memory == PLAIT_HOST)
        CHECK(!error && !hipMemset(p, 'm', 4) && p[3] == 'm' && !hipFree(p));
    else
        CHECK(error == hipErrorNotSupported && !p);
}

static void test_events(char *d)
{
    hipStream_t stream = NULL;
    hipEvent_t first = NULL, last = NULL, untimed = NULL;
    float forth = -1, back = 1;
    CHECK(hipStreamCreateWithFlags(&stream, 2) == hipErrorInvalidValue);
    CHECK(hipEventCreateWithFlags(&first, 64) == hipErrorInvalidValue);
    CHECK(hipEventCreate(NULL) == hipErrorInvalidValue);
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK(!hipEventCreate(&first) && !hipEventCreate(&last));
    CHECK_HIP(hipEventCreateWithFlags(&untimed, hipEventDisableTiming));

    CHECK(!hipEventRecord(first, stream) && !hipMemsetAsync(d, 0, 64, stream));
    CHECK(hipEventElapsedTime(&forth, first, last) == hipErrorInvalidHandle && forth == -1);
    CHECK(!hipEventRecord(last, stream) && !hipEventRecord(untimed, NULL));
    CHECK(!hipEventSynchronize(last) && !hipEventQuery(last) && !hipStreamQuery(stream));
    CHECK(!hipEventElapsedTime(&forth, first, last) && !hipEventElapsedTime(&back, last, first));
    CHECK(forth >= 0 && back == -forth);
    CHECK(hipEventElapsedTime(&forth, first, untimed) == hipErrorInvalidHandle);
    CHECK(hipEventElapsedTime(NULL, first, last) == hipErrorInvalidValue);
    CHECK(!hipStreamWaitEvent(NULL, last, 0));
    CHECK(hipStreamWaitEvent(stream, NULL, 0) == hipErrorInvalidHandle);
    CHECK(hipEventRecord(NULL, stream) == hipErrorInvalidHandle);
    CHECK(hipEventDestroy(NULL) == hipErrorInvalidHandle);
    CHECK(!hipEventDestroy(first) && !hipEventDestroy(last) && !hipEventDestroy(untimed));
    CHECK_HIP(hipStreamDestroy(stream));
}

void test_runtime(char *d)
{
    test_device();
    test_last_error();
    test_memory(d);
    test_other_copies(d);
    test_other_memory(d);
    test_events(d);
}
