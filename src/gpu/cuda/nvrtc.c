#include "gpu/cuda/nvrtc.h"

#include "base/error.h"
#include "gpu/cuda/api.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void *open_nvrtc(int major)
{
    char name[32];
    snprintf(name, sizeof name, "libnvrtc.so.%d%s", major, major == 11 ? ".2" : "");
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    library = library ? library : pl_open_under(secure_getenv("CUDA_HOME"), "lib64", name);
    return library ? library : pl_open_under("/usr/local/cuda", "lib64", name);
}

/* The newest architecture that NVRTC knows and sm_`arch` can run, or 0. */
static int best_arch(const struct nvrtc_api *api, int arch)
{
    enum { MAX_ARCHS = 256 };
    int count = 0, known[MAX_ARCHS], best = 0;
    if (api->nvrtcGetNumSupportedArchs(&count) != GPU_RTC_SUCCESS || count > MAX_ARCHS ||
        api->nvrtcGetSupportedArchs(known) != GPU_RTC_SUCCESS)
        return 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= arch && known[i] > best)
            best = known[i];
    return best;
}

static bool adopt(void *library, int arch, struct rtc_compiler *compiler)
{
    static const char *const shared[] = {RTC_FUNCTIONS(CUDA_NAME) NULL};
    static const char *const own[] = {NVRTC_FUNCTIONS(API_NAME) NULL};
    struct nvrtc_api api;
    int major = 0, minor = 0;
    *compiler = (struct rtc_compiler){.symbols = shared};
    if (pl_find_symbols(library, shared, &compiler->api) || pl_find_symbols(library, own, &api) ||
        api.nvrtcVersion(&major, &minor) != GPU_RTC_SUCCESS)
        return false;
    int best = best_arch(&api, arch);
    if (best == 0)
        return false;

    /* NVRTC opens its builtins by bare name, which fails outside the loader's path. */
    char builtins[64];
    snprintf(builtins, sizeof builtins, "libnvrtc-builtins.so.%d.%d", major, minor);
    pl_open_beside(library, "nvrtcVersion", builtins);

    if (best != arch) {
        compiler->api.image_size = api.nvrtcGetPTXSize;
        compiler->api.image = api.nvrtcGetPTX;
    }
    compiler->error_name = api.nvrtcGetErrorString;
    snprintf(compiler->release, sizeof compiler->release, "NVRTC %d.%d", major, minor);
    size_t room = sizeof *compiler->options;
    snprintf(compiler->options[0], room, "--gpu-architecture=%s_%d",
             best != arch ? "compute" : "sm", best);
    /* Division, roots and subnormals are IEEE's by default. */
    snprintf(compiler->options[1], room, "--fmad=false");
    /* From 12.9 NVRTC has a disk cache too, which would only repeat ours. */
    if (100 * major + minor >= 1209)
        snprintf(compiler->options[2], room, "--no-cache");
    return true;
}

plait_status pl_find_nvrtc(int driver_version, int arch, struct rtc_compiler *compiler)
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
