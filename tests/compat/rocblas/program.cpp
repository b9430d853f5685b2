/* A small host-only HIP program. It includes no header of the language's own, and is built against
 * the stand-in's headers and against HIP's. */
#define ROCM_MATHLIBS_API_USE_HIP_COMPLEX
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#include <rocblas.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define HIP(call) EXPECT((call) == hipSuccess)
#define ROCBLAS(call) EXPECT((call) == rocblas_status_success)

static void fail(int line, const char *text)
{
    printf("line %d: %s (%s)\n", line, text, hipGetErrorString(hipGetLastError()));
    exit(EXIT_FAILURE);
}

template <class T> __host__ __device__ constexpr T twice(T x)
{
    return x + x;
}

template <class T, int N> struct on_device {
    T *data = nullptr;
    explicit on_device(const T (&values)[N])
    {
        HIP(hipMalloc(&data, sizeof values));
        HIP(hipMemcpy(data, values, sizeof values, hipMemcpyHostToDevice));
    }
    ~on_device()
    {
        HIP(hipFree(data));
    }
};

static void timed_axpy(rocblas_handle handle)
{
    const rocblas_double alpha = twice(1.0);
    on_device<rocblas_double, 3> x({1, 2, 3}), y({10, 20, 30});
    double *result = nullptr;
    hipStream_t stream;
    hipEvent_t start, stop;
    HIP(hipHostMalloc(&result, 3 * sizeof(double)));
    HIP(hipStreamCreate(&stream));
    HIP(hipEventCreate(&start));
    HIP(hipEventCreate(&stop));
    ROCBLAS(rocblas_set_stream(handle, stream));

    HIP(hipEventRecord(start));
    ROCBLAS(rocblas_daxpy(handle, 3, &alpha, x.data, 1, y.data, 1));
    HIP(hipMemcpyAsync(result, y.data, 3 * sizeof(double), hipMemcpyDeviceToHost, stream));
    HIP(hipEventRecord(stop, stream));
    HIP(hipEventSynchronize(stop));
    rocblas_float ms = -1;
    HIP(hipEventElapsedTime(&ms, start, stop));
    EXPECT(ms >= 0 && result[0] == 12 && result[1] == 24 && result[2] == 36);

    ROCBLAS(rocblas_set_stream(handle, nullptr));
    HIP(hipEventDestroy(start));
    HIP(hipEventDestroy(stop));
    HIP(hipStreamDestroy(stream));
    HIP(hipHostFree(result));
}

static void complex_dot(rocblas_handle handle)
{
    const hipFloatComplex a = make_hipFloatComplex(3, 4), b(1, -2), c = {0, 2};
    on_device<hipFloatComplex, 2> x({a, b}), y({b, c});
    hipFloatComplex dot, want = hipCfmaf(hipConjf(a), b, hipCmulf(hipConjf(b), c));
    ROCBLAS(rocblas_cdotc(handle, 2, x.data, 1, y.data, 1, &dot));
    EXPECT(dot == want && hipCrealf(dot) == -9 && hipCimagf(dot) == -8);
}

static void complex_arithmetic()
{
    const hipDoubleComplex a = hipComplexFloatToDouble(make_hipComplex(3, 4)), b(1, -2);
    EXPECT(hipCadd(a, b) == make_hipDoubleComplex(4, 2) && hipCadd(a, b) == a + b);
    EXPECT(hipCsub(a, b) == make_double2(2, 6) && hipCsub(a, b) == a - b && a != b);
    EXPECT(hipCdiv(a, b) == make_hipDoubleComplex(-1, 2) && hipCdiv(a, b) == -b);
    EXPECT(hipCabs(a) == 5 && hipCsqabs(a) == 25 && hipComplexDoubleToFloat(b).y == -2);
#ifndef __HIP_PLATFORM_AMD__ /* in HIP 5.2 they are ambiguous */
    hipDoubleComplex sum = a;
    sum += 2.0 * b;
    sum *= 4.0;
    EXPECT(hipCreal(sum) == 20 && hipCimag(sum) == 0 && (sum / 4.0).x == 5);
#endif
}

int main()
{
    static_assert(rocblas_fill_lower == 122 && sizeof(rocblas_fill) == sizeof(int), "HIP's ABI");
    hipDeviceProp_t device;
    rocblas_handle handle;
    int number = -1;
    HIP(hipGetDevice(&number));
    HIP(hipGetDeviceProperties(&device, number));
    assert(number == 0);
    EXPECT(strlen(device.name) > 0 && std::sqrt(device.multiProcessorCount) >= 1);

    ROCBLAS(rocblas_create_handle(&handle));
    timed_axpy(handle);
    complex_dot(handle);
    complex_arithmetic();
    ROCBLAS(rocblas_destroy_handle(handle));
    HIP(hipGetLastError());
    printf("passed\n");
}
