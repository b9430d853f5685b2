#include "gpu/hip/hiprtc.h"

#include "base/error.h"
#include "gpu/hip/api.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *pl_open_hip_runtime(char *why, size_t size)
{
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "libamdhip64.so"};
    enum { NAMES = sizeof names / sizeof *names, NUMBERED = NAMES - 1, LOADER = 1, PLACES = 3 };
    const char *roots[PLACES] = {secure_getenv("ROCM_PATH"), [2] = "/opt/rocm"};
    void *library = NULL;
    /* The program's streams and pointers mean nothing to a second runtime. Only here does the name
     * with no number count, which some of PyTorch's builds give to their own copy. */
    for (int i = 0; !library && i < NAMES; i++)
        library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    (void)dlerror();
    snprintf(why, size, "it is not there");
    for (int i = 0; !library && i < PLACES * NUMBERED; i++) {
        const char *name = names[i % NUMBERED];
        library = i / NUMBERED == LOADER ? dlopen(name, RTLD_NOW | RTLD_LOCAL)
                                         : pl_open_under(roots[i / NUMBERED], "lib", name);
        /* One that is there but does not load, for lack of a library say, is worth naming. */
        const char *cause = dlerror(), *own = cause ? strstr(cause, name) : NULL;
        if (cause && !(own && strstr(own, "cannot open")))
            snprintf(why, size, "%s", cause);
    }
    if (library)
        *why = '\0';
    return library;
}

/* The part of the runtime's ROCm that has `symbol`: the runtime, with what it needs, or a library
 * beside it or in the loader's path. That is NAME.so.NUMBER, or NAME.so beside a bundled runtime.
 */
static void *open_part(void *runtime, const char *symbol, const char *name, int number)
{
    char numbered[64], bare[64];
    snprintf(numbered, sizeof numbered, "%s.so.%d", name, number);
    snprintf(bare, sizeof bare, "%s.so", name);
    void *library = dlsym(runtime, symbol) ? runtime : pl_open_beside(runtime, "hipInit", numbered);
    library = library ? library : pl_open_beside(runtime, "hipInit", bare);
    return library ? library : dlopen(numbered, RTLD_NOW | RTLD_LOCAL);
}

/* Whether the compiler behind hipRTC is known to lack the processor, which would crash it. */
static bool lacks_processor(void *runtime, int version, const char *target)
{
    static const char *const names[] = {COMGR_FUNCTIONS(API_NAME) NULL};
    static const char triple[] = "amdgcn-amd-amdhsa--";
    void *library = open_part(runtime, names[0], "libamd_comgr", version < 60400000 ? 2 : 3);
    struct comgr_api api;
    size_t count = 0, size = strcspn(target, ":");
    if (!library || pl_find_symbols(library, names, &api) || api.amd_comgr_get_isa_count(&count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *isa = NULL;
        if (api.amd_comgr_get_isa_name(i, &isa) || strncmp(isa, triple, strlen(triple)) != 0)
            continue;
        isa += strlen(triple);
        if (strcspn(isa, ":") == size && strncmp(isa, target, size) == 0)
            return false;
    }
    return true;
}

plait_status pl_find_hiprtc(void *runtime, int version, const char *target,
                            struct rtc_compiler *compiler)
{
    static const char *const shared[] = {RTC_FUNCTIONS(HIP_NAME) NULL};
    static const char *const own[] = {HIPRTC_FUNCTIONS(API_NAME) NULL};
    const int major = version / HIP_MAJOR_VERSION, minor = version / 100000 % 100;
    *compiler = (struct rtc_compiler){.symbols = shared};
    void *library = open_part(runtime, shared[0], "libhiprtc", major);
    const char *cause = library ? pl_find_symbols(library, shared, &compiler->api) : dlerror();
    if (library && !cause)
        cause = pl_find_symbols(library, own, &compiler->error_name);
    if (!library || cause)
        return pl_fail(PLAIT_ERR_NO_DEVICE,
                       "HIP needs hipRTC, libhiprtc.so.%d, beside its runtime or in the loader's "
                       "path: %s%s",
                       major, library ? "it lacks " : "", cause ? cause : "it is not there");
    if (lacks_processor(runtime, version, target))
        return pl_fail(PLAIT_ERR_NO_DEVICE,
                       "the hipRTC of ROCm %d.%d cannot compile for %s; a newer ROCm may", major,
                       minor, target);

    /* hipRTC's own version is always 9.0. */
    snprintf(compiler->release, sizeof compiler->release, "hipRTC of HIP %d", version);
    size_t room = sizeof *compiler->options;
    snprintf(compiler->options[0], room, "--offload-arch=%s", target);
    /* Division and subnormals are IEEE's by default; codegen/gpu/text/hip.cl sees to roots. */
    snprintf(compiler->options[1], room, "-ffp-contract=off");
    snprintf(compiler->options[2], room, "-DPL_ROCM=%d", 100 * major + minor);
    return PLAIT_OK;
}
