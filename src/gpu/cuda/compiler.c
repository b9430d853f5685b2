#include "gpu/cuda/compiler.h"

#include "base/error.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Division, roots and subnormals are IEEE's by default. */
static const char NO_CONTRACTION[] = "--fmad=false";

static void *open_nvrtc(int major)
{
    const char *home = secure_getenv("CUDA_HOME");
    const char *roots[] = {home && home[0] ? home : NULL, "/usr/local/cuda"};
    char name[32], path[PATH_MAX];
    snprintf(name, sizeof name, "libnvrtc.so.%d%s", major, major == 11 ? ".2" : "");
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; !library && i < sizeof roots / sizeof *roots; i++)
        if (roots[i] && snprintf(path, sizeof path, "%s/lib64/%s", roots[i], name) < PATH_MAX)
            library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library;
}

/* NVRTC opens its builtins by bare name, which fails outside the loader's path. */
static void preload_builtins(void *library, int major, int minor)
{
    Dl_info found;
    const char *slash = NULL;
    if (!dladdr(dlsym(library, "nvrtcVersion"), &found) || !(slash = strrchr(found.dli_fname, '/')))
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - found.dli_fname),
             found.dli_fname, major, minor);
    (void)dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* The newest architecture that NVRTC knows and sm_`arch` can run, or 0. */
static int best_arch(const struct nvrtc_api *api, int arch)
{
    enum { MAX_ARCHS = 256 };
    int count = 0, known[MAX_ARCHS], best = 0;
    if (api->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MAX_ARCHS ||
        api->nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
        return 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= arch && known[i] > best)
            best = known[i];
    return best;
}

static bool adopt(void *library, int arch, struct cuda_compiler *compiler)
{
    static const char *const names[] = {NVRTC_FUNCTIONS(API_NAME) NULL};
    int major = 0, minor = 0;
    if (pl_find_symbols(library, names, &compiler->api) ||
        compiler->api.nvrtcVersion(&major, &minor) != NVRTC_SUCCESS)
        return false;
    int best = best_arch(&compiler->api, arch);
    if (best == 0)
        return false;
    preload_builtins(library, major, minor);
    compiler->version = 1000 * major + 10 * minor;
    compiler->emits_ptx = best != arch;
    snprintf(compiler->target, sizeof compiler->target, "--gpu-architecture=%s_%d",
             compiler->emits_ptx ? "compute" : "sm", best);
    snprintf(compiler->identity, sizeof compiler->identity, "NVRTC %d.%d %s %s", major, minor,
             compiler->target, NO_CONTRACTION);
    return true;
}

plait_status pl_find_nvrtc(int driver_version, int arch, struct cuda_compiler *compiler)
{
    /* A driver loads what its own major version makes, and what older ones do. */
    int newest = driver_version / 1000;
    bool found = false;
    for (int major = newest; major >= 11; major--) {
        void *library = open_nvrtc(major);
        if (library && adopt(library, arch, compiler))
            return PLAIT_OK;
        found = found || library;
    }
    if (found)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "no NVRTC that was found can compile for sm_%d", arch);
    return pl_fail(PLAIT_ERR_NO_DEVICE,
                   "CUDA needs NVRTC: libnvrtc.so of version 11.2 to %d.x, the driver's, is not in "
                   "the loader's path, $CUDA_HOME/lib64 or /usr/local/cuda/lib64",
                   newest);
}

/* The status for what `call` returned; the message has the log of `program`, if there is one. */
static plait_status check(const struct nvrtc_api *api, unsigned error, const char *call,
                          nvrtcProgram program)
{
    if (error == NVRTC_SUCCESS)
        return PLAIT_OK;
    size_t size = 0;
    char *log = NULL;
    if (program && api->nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS)
        log = calloc(size + 1, 1);
    if (log)
        api->nvrtcGetProgramLog(program, log);
    plait_status status =
        pl_fail(error == NVRTC_ERROR_OUT_OF_MEMORY ? PLAIT_ERR_MEMORY : PLAIT_ERR_DEVICE,
                "%s failed: %s%s%s", call, api->nvrtcGetErrorString(error), log ? "\n" : "",
                log ? log : "");
    free(log);
    return status;
}

static plait_status fetch_image(const struct cuda_compiler *compiler, nvrtcProgram program,
                                char **image, size_t *size)
{
    const struct nvrtc_api *api = &compiler->api;
    bool ptx = compiler->emits_ptx;
    char *data = NULL;
    unsigned error = (ptx ? api->nvrtcGetPTXSize : api->nvrtcGetCUBINSize)(program, size);
    if (error == NVRTC_SUCCESS && !(data = malloc(*size)))
        error = NVRTC_ERROR_OUT_OF_MEMORY;
    if (error == NVRTC_SUCCESS)
        error = (ptx ? api->nvrtcGetPTX : api->nvrtcGetCUBIN)(program, data);
    if (error == NVRTC_SUCCESS)
        *image = data;
    else
        free(data);
    return check(api, error, ptx ? "nvrtcGetPTX" : "nvrtcGetCUBIN", NULL);
}

plait_status pl_nvrtc_compile(const struct cuda_compiler *compiler, const char *source,
                              char **image, size_t *size)
{
    const struct nvrtc_api *api = &compiler->api;
    nvrtcProgram program = NULL;
    unsigned error = api->nvrtcCreateProgram(&program, source, "plait.cu", 0, NULL, NULL);
    if (error != NVRTC_SUCCESS)
        return check(api, error, "nvrtcCreateProgram", NULL);

    /* From 12.9 NVRTC has a disk cache too, which would only repeat ours. */
    const char *options[] = {compiler->target, NO_CONTRACTION, "--no-cache"};
    error = api->nvrtcCompileProgram(program, compiler->version >= 12090 ? 3 : 2, options);
    plait_status status = check(api, error, "nvrtcCompileProgram", program);
    if (status == PLAIT_OK)
        status = fetch_image(compiler, program, image, size);
    api->nvrtcDestroyProgram(&program);
    return status;
}
