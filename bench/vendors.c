/* The peers on CUDA and on HIP. */
#include "gpu_blas.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int enter_cuda(const struct job *job, void *library)
{
    (void)library;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*set_context)(void *) = driver ? dlsym(driver, "cuCtxSetCurrent") : NULL;
    return set_context ? set_context(plait_get_info(job->ctx)->native_context) : -1;
}

static void describe_cublas(struct job *job, void *library, void *handle)
{
    int (*get_version)(void *, int *) = dlsym(library, "cublasGetVersion_v2");
    int version = 0;
    if (get_version)
        get_version(handle, &version);
    snprintf(job->message, MESSAGE, "cuBLAS %d.%d.%d", version / 10000, version / 100 % 100,
             version % 100);
}

static void spell_cublas(char *symbol, size_t size, const char *routine)
{
    snprintf(symbol, size, "cublas%c%s%s", toupper(*routine), routine + 1,
             strstr(routine, "geam") ? "" : "_v2");
}

static bool open_cublas(struct job *job, const char *name, const char *folder)
{
    static const struct vendor cublas = {
        .name = "cuBLAS",
        .stem = "libcublas.so",
        .newest = 13,
        .oldest = 12,
        .variable = "CUDA_HOME",
        .folder = "/usr/local/cuda",
        .libraries = "lib64",
        .create = "cublasCreate_v2",
        .set_stream = "cublasSetStream_v2",
        .set_mode = "cublasSetPointerMode_v2",
        .scal_ex = "cublasScalEx",
        .axpy_ex = "cublasAxpyEx",
        .no_transpose = 0,
        .f32 = 0,
        .f16 = 2,
        .bf16 = 14,
        .enter = enter_cuda,
        .describe = describe_cublas,
        .spell = spell_cublas,
    };
    (void)name, (void)folder;
    return open_gpu_blas(job, &cublas);
}

const struct library cublas_library = {"cublas", open_cublas, bind_gpu_blas, run_gpu_blas, 1};

/* The runtime is the one that rocBLAS itself depends on. */
static int enter_hip(const struct job *job, void *library)
{
    int (*set_device)(int) = dlsym(library, "hipSetDevice");
    const char *colon = strchr(job->device, ':');
    return set_device ? set_device(colon ? atoi(colon + 1) : 0) : -1;
}

static void describe_rocblas(struct job *job, void *library, void *handle)
{
    int (*get_version)(char *, size_t) = dlsym(library, "rocblas_get_version_string");
    char version[128] = "";
    (void)handle;
    if (get_version)
        get_version(version, sizeof version);
    snprintf(job->message, MESSAGE, "rocBLAS %s", version);
}

static void spell_rocblas(char *symbol, size_t size, const char *routine)
{
    snprintf(symbol, size, "rocblas_%s", routine);
}

static bool open_rocblas(struct job *job, const char *name, const char *folder)
{
    static const struct vendor rocblas = {
        .name = "rocBLAS",
        .stem = "librocblas.so",
        .newest = 5,
        .oldest = 0,
        .variable = "ROCM_PATH",
        .folder = "/opt/rocm",
        .libraries = "lib",
        .create = "rocblas_create_handle",
        .set_stream = "rocblas_set_stream",
        .set_mode = "rocblas_set_pointer_mode",
        .scal_ex = "rocblas_scal_ex",
        .axpy_ex = "rocblas_axpy_ex",
        .no_transpose = 111,
        .f32 = 151,
        .f16 = 150,
        .bf16 = 168,
        .enter = enter_hip,
        .describe = describe_rocblas,
        .spell = spell_rocblas,
    };
    (void)name, (void)folder;
    return open_gpu_blas(job, &rocblas);
}

const struct library rocblas_library = {"rocblas", open_rocblas, bind_gpu_blas, run_gpu_blas, 1};
