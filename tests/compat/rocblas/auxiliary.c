/* Handles, their streams, and copies of vectors. */
#include "suite.h"

#include <plait/plait.h>
#include <string.h>

static void test_handles(void)
{
    rocblas_handle h = NULL;
    rocblas_pointer_mode mode = rocblas_pointer_mode_device;
    rocblas_atomics_mode atomics = rocblas_atomics_not_allowed;
    hipStream_t stream = NULL;
    size_t size = 1;
    CHECK_STATUS(rocblas_create_handle(NULL), invalid_handle);
    CHECK_STATUS(rocblas_destroy_handle(NULL), invalid_handle);
    CHECK_STATUS(rocblas_set_pointer_mode(NULL, mode), invalid_handle);
    CHECK_STATUS(rocblas_get_pointer_mode(NULL, &mode), invalid_handle);
    CHECK_STATUS(rocblas_set_atomics_mode(NULL, atomics), invalid_handle);
    CHECK_STATUS(rocblas_get_atomics_mode(NULL, &atomics), invalid_handle);
    CHECK_STATUS(rocblas_set_stream(NULL, NULL), invalid_handle);
    CHECK_STATUS(rocblas_get_stream(NULL, &stream), invalid_handle);
    CHECK_STATUS(rocblas_start_device_memory_size_query(NULL), invalid_handle);
    CHECK_STATUS(rocblas_stop_device_memory_size_query(NULL, &size), invalid_handle);
    CHECK_STATUS(rocblas_set_workspace(NULL, NULL, 0), invalid_handle);

    CHECK_STATUS(rocblas_create_handle(&h), success);
    CHECK(!rocblas_get_pointer_mode(h, &mode) && mode == 0);
    CHECK(!rocblas_set_pointer_mode(h, 1) && !rocblas_get_pointer_mode(h, &mode) && mode == 1);
    CHECK(!rocblas_get_atomics_mode(h, &atomics) && atomics == 1);
    CHECK(!rocblas_set_atomics_mode(h, 0) && !rocblas_get_atomics_mode(h, &atomics) && !atomics);
    CHECK_STATUS(rocblas_get_stream(h, NULL), invalid_pointer);
    CHECK_STATUS(rocblas_set_workspace(h, NULL, 0), success);
    CHECK_STATUS(rocblas_stop_device_memory_size_query(h, &size), size_query_mismatch);
    CHECK_STATUS(rocblas_start_device_memory_size_query(h), success);
    CHECK_STATUS(rocblas_start_device_memory_size_query(h), size_query_mismatch);
    CHECK_STATUS(rocblas_stop_device_memory_size_query(h, NULL), invalid_pointer);
    CHECK(!rocblas_stop_device_memory_size_query(h, &size) && size == 0);
    CHECK_STATUS(rocblas_destroy_handle(h), success);
}

static void test_texts(void)
{
    char text[32] = "";
    size_t size = 0;
    CHECK(!rocblas_get_version_string_size(&size) && size == sizeof "4.4.0.0");
    CHECK(!rocblas_get_version_string(text, size) && !strcmp(text, "4.4.0.0"));
    CHECK_STATUS(rocblas_get_version_string(text, size - 1), invalid_size);
    CHECK_STATUS(rocblas_get_version_string(NULL, size), invalid_pointer);
    CHECK_STATUS(rocblas_get_version_string_size(NULL), invalid_pointer);
    CHECK(!strcmp(rocblas_status_to_string(0), "rocblas_status_success"));
    CHECK(!strcmp(rocblas_status_to_string(15), "rocblas_status_arch_mismatch"));
    CHECK(!strcmp(rocblas_status_to_string(16), "<undefined rocblas_status value>"));
}

/* Two handles share memory and a stream, and a result stays on the device between them. */
static void test_streams(double *d)
{
    const double x[] = {3, 4};
    double got[3] = {0, 0, 0};
    rocblas_handle h = NULL;
    hipStream_t stream = NULL, seen = NULL;
    CHECK(!rocblas_create_handle(&h) && !hipStreamCreate(&stream) && stream);
    CHECK(!rocblas_set_stream(h, stream) && !rocblas_get_stream(h, &seen) && seen == stream);
    CHECK(!rocblas_set_stream(handle, stream));
    CHECK(!rocblas_set_pointer_mode(h, 1) && !rocblas_set_pointer_mode(handle, 1));
    CHECK_HIP(hipMemcpyAsync(d, x, sizeof x, hipMemcpyHostToDevice, stream));
    CHECK(!rocblas_dnrm2(h, 2, d, 1, d + 2) && !rocblas_dscal(handle, 2, d + 2, d, 1));
    CHECK_HIP(hipMemcpyAsync(got, d, sizeof got, hipMemcpyDeviceToHost, stream));
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK(got[0] == 15 && got[1] == 20 && got[2] == 5);

    CHECK_STATUS(rocblas_dswap(h, 2, d, 1, d, 1), success);
    CHECK_STATUS(rocblas_dswap(h, 2, d, 1, d + 1, 1), invalid_value);
    CHECK_STATUS(rocblas_dswap_64(h, 4, d, INT64_MIN, d + 1, 1), invalid_pointer);
    CHECK(!rocblas_set_stream(handle, NULL) && !rocblas_get_stream(handle, &seen) && !seen);
    CHECK(!rocblas_destroy_handle(h) && !hipStreamDestroy(stream));
    CHECK(hipStreamDestroy(NULL) == hipErrorInvalidHandle);
}

static rocblas_status copy_vector(int spelling, bool set, int n, int size, const void *x, int incx,
                                  void *y, int incy)
{
    switch (spelling) {
    case 0: return (set ? rocblas_set_vector : rocblas_get_vector)(n, size, x, incx, y, incy);
    case 1: return (set ? rocblas_set_vector_64 : rocblas_get_vector_64)(n, size, x, incx, y, incy);
    case 2:
        return (set ? rocblas_set_vector_async : rocblas_get_vector_async)(n, size, x, incx, y,
                                                                           incy, NULL);
    default:
        return (set ? rocblas_set_vector_async_64 : rocblas_get_vector_async_64)(n, size, x, incx,
                                                                                 y, incy, NULL);
    }
}

static void test_vectors(int spelling, bool set, char *d)
{
    static const struct {
        int incx, incy;
        char want[16];
    } cases[] = {{1, 1, "abcdefghi......"},
                 {2, 1, "abcghimno......"},
                 {1, 2, "abc...def...ghi"},
                 {2, 2, "abc...ghi...mno"}};
    for (int i = 0; i < COUNT(cases); i++) {
        char x[] = "abcdefghijklmno", y[] = "...............";
        CHECK_HIP(hipMemcpy(d, set ? y : x, sizeof x, hipMemcpyHostToDevice));
        CHECK(!copy_vector(spelling, set, 3, 3, set ? x : d, cases[i].incx, set ? d : y,
                           cases[i].incy));
        if (set)
            CHECK_HIP(hipMemcpy(y, d, sizeof y, hipMemcpyDeviceToHost));
        CHECKF(!strcmp(y, cases[i].want), "a copied vector is %s, not %s", y, cases[i].want);
    }
    CHECK_STATUS(copy_vector(spelling, set, 0, 0, NULL, 0, NULL, 0), success);
    CHECK_STATUS(copy_vector(spelling, set, -1, 1, NULL, 1, NULL, 1), invalid_size);
    CHECK_STATUS(copy_vector(spelling, set, 1, 0, NULL, 1, NULL, 1), invalid_size);
    CHECK_STATUS(copy_vector(spelling, set, 1, 1, NULL, 0, NULL, 1), invalid_size);
    CHECK_STATUS(copy_vector(spelling, set, 1, 1, NULL, 1, NULL, -1), invalid_size);
    CHECK_STATUS(copy_vector(spelling, set, 1, 1, NULL, 1, d, 1), invalid_pointer);
    CHECK_STATUS(copy_vector(spelling, set, 1, 1, d, 1, NULL, 1), invalid_pointer);
}

void test_auxiliary(void)
{
    void *d = NULL;
    rocblas_initialize();
    const char *name = getenv("PLAIT_DEVICE"), *backend = plait_rocblas_info()->backend;
    CHECK(!strncmp(name ? name : "cpu", backend, strlen(backend)));
    CHECK_HIP(hipMalloc(&d, 64));
    test_handles();
    test_texts();
    test_streams(d);
    for (int i = 0; i < 8; i++)
        test_vectors(i / 2, i % 2, d);
    test_runtime(d);
    CHECK(!hipFree(d) && !hipDeviceReset());
    CHECK(rocblas_pointer_to_mode(d) == rocblas_pointer_mode_host);
}
