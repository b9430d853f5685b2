/* The mock driver's modules and launches. A module has one kernel, and is its CUfunction too. */
#include "hip_target.h"
#include "state.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PARAMETER_BYTES = 4096 }; /* before CUDA 12.1 */

struct CUmod_st {
    void *library;
    const struct mock_kernel *kernel;
    const struct mock_image *image; /* the caller's, which HIP goes on reading */
};

/* The parameters as they were at the launch. Only the bytes in use are queued. */
struct launch {
    CUmodule module;
    struct mock_dim grid;
    unsigned threads;
    int count;
    unsigned short offsets[MOCK_MAX_PARAMETERS];
    _Alignas(16) char bytes[MAX_PARAMETER_BYTES + 16];
};

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    TRY(mock_enter(CUDA_ERROR_OUT_OF_MEMORY));
    TRY(mock_unsafe()); /* before CUDA 12.3 */
    const struct mock_image *header = image;
    int arch = MOCK_ROCM ? mock_hip_number(mock_hip_target()) : mock_setting("MOCK_CUDA_ARCH", 90);
    if (memcmp(header->magic, MOCK_MAGIC, sizeof header->magic) != 0)
        return CUDA_ERROR_INVALID_IMAGE;
    if (header->is_ptx ? header->arch > arch : header->arch != arch)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;

    char path[] = P_tmpdir "/mock-cuda-XXXXXX";
    int fd = mkstemp(path);
    REQUIRE(write(fd, header + 1, header->size) == (ssize_t)header->size, "cannot write");
    close(fd);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    unlink(path);
    const struct mock_kernel *kernel = library ? dlsym(library, "mock_kernel") : NULL;
    REQUIRE(kernel, "%s", dlerror());
    *module = mock_create(sizeof **module);
    **module = (struct CUmod_st){library, kernel, header};
    mock_gpu.allocations++;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod)
{
    mock_use(hmod);
    dlclose(hmod->library);
    mock_destroy(hmod);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    TRY(mock_enter(CUDA_ERROR_OUT_OF_MEMORY));
    mock_use(hmod);
    *hfunc = (CUfunction)hmod;
    return dlsym(hmod->library, name) ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
    REQUIRE(attrib == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "this attribute is not mocked");
    *pi = ((CUmodule)hfunc)->kernel->max_threads;
    return mock_enter(CUDA_ERROR_UNKNOWN);
}

static const char *running;

static void report_trap(int number)
{
    mock_fail("kernel %s made %s", running,
              number == SIGSEGV ? "an access outside device memory"
                                : "a misaligned access, or one past an array");
}

static void run_launch(void *data)
{
    struct launch *launch = data;
    void *parameters[MOCK_MAX_PARAMETERS];
    for (int i = 0; i < launch->count; i++)
        parameters[i] = launch->bytes + launch->offsets[i];
    const struct mock_kernel *kernel = launch->module->kernel;
    running = kernel->name;

    enum { TRAPS = 3 };
    const int traps[TRAPS] = {SIGILL, SIGTRAP, SIGSEGV};
    struct sigaction report = {.sa_handler = report_trap}, before[TRAPS];
    for (int i = 0; i < TRAPS; i++)
        sigaction(traps[i], &report, &before[i]);
    const char *fault = kernel->run(launch->grid, launch->threads, parameters);
    REQUIRE(!fault, "kernel %s has %s", running, fault);
    for (int i = 0; i < TRAPS; i++)
        sigaction(traps[i], &before[i], NULL);
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    mock_use(f);
    CUmodule module = (CUmodule)f;
    REQUIRE(gridDimZ == 1 && blockDimY == 1 && blockDimZ == 1 && !sharedMemBytes && !extra,
            "this kind of launch is not mocked");
    REQUIRE(!MOCK_ROCM || memcmp(module->image->magic, MOCK_MAGIC, sizeof MOCK_MAGIC) == 0,
            "the image of a module was freed");
    if (MOCK_ROCM && (unsigned long long)gridDimX * blockDimX >> 32)
        return CUDA_ERROR_INVALID_VALUE;
    if (gridDimX == 0 || gridDimX > 0x7fffffff || gridDimY == 0 || gridDimY > 65535 ||
        blockDimX == 0 || blockDimX > (unsigned)module->kernel->max_threads)
        return CUDA_ERROR_INVALID_VALUE;

    size_t sizes[MOCK_MAX_PARAMETERS], end = 0;
    struct launch launch = {.module = module,
                            .grid = {gridDimX, gridDimY, 1},
                            .threads = blockDimX,
                            .count = module->kernel->describe(sizes)};
    for (int i = 0; i < launch.count; i++) {
        bool is_pointer = sizes[i] == 0;
        size_t size = is_pointer ? sizeof(void *) : sizes[i];
        CUdeviceptr pointer = is_pointer ? *(CUdeviceptr *)kernelParams[i] : 0;
        REQUIRE(is_pointer == (i < launch.count - 1), "not pointers and then one struct");
        REQUIRE(!pointer || mock_reaches(pointer, 1) || mock_reaches(pointer - 1, 1),
                "parameter %d of %s is not the device's memory", i, module->kernel->name);
        REQUIRE(end + size <= MAX_PARAMETER_BYTES, "too many bytes of parameters");
        end = is_pointer ? end : (end + 15) / 16 * 16;
        launch.offsets[i] = (unsigned short)end;
        memcpy(launch.bytes + end, kernelParams[i], size);
        end += size;
    }
    mock_gpu.launches++;
    TRY(mock_enqueue(hStream, run_launch, &launch, offsetof(struct launch, bytes) + end));
    if (strncmp(module->kernel->name, "plait_", 6) == 0) /* see codegen/gpu/abi.h */
        mock_claim(hStream, *(CUdeviceptr *)kernelParams[launch.count - 3]);
    return CUDA_SUCCESS;
}
