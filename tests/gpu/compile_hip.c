/* AMD's own hipRTC, for compile.c. An architecture is written as gfx90a. */
#include "compile.h"
#include "gpu/hip/hiprtc.h"

#include <stdio.h>

const struct pl_gpu_dialect *const dialect = &pl_hip_dialect;
static struct rtc_compiler hiprtc;

/* A number in the notes of a code object, which are MessagePack; or -1. */
static long read_note(const char *image, size_t size, const char *key)
{
    const unsigned char *at = memmem(image, size, key, strlen(key));
    if (!at)
        return -1;
    at += strlen(key);
    return at[0] < 0x80 ? at[0] : at[0] == 0xCC ? at[1] : at[0] == 0xCD ? at[1] << 8 | at[2] : -1;
}

/* Scalar registers spill into vector ones, which costs no memory. */
long count_spills(const char *source)
{
    char *image = NULL;
    size_t size = 0;
    if (pl_rtc_compile(&hiprtc, source, &image, &size) != PLAIT_OK) {
        snprintf(report, sizeof report, "%s", plait_last_error());
        return -1;
    }
    long spilled = read_note(image, size, ".vgpr_spill_count");
    snprintf(report, sizeof report, "%ld registers, %ld spilled; %ld bytes of private memory",
             read_note(image, size, ".vgpr_count"), spilled,
             read_note(image, size, ".private_segment_fixed_size"));
    free(image);
    return spilled < 0 ? -1 : 4 * spilled;
}

void start_compiler(const char *arch)
{
    char why[256];
    void *runtime = pl_open_hip_runtime(why, sizeof why);
    unsigned (*get_version)(int *) = NULL;
    int version = 0;
    if (!runtime)
        check_skip_all("there is no ROCm: %s", why);
    pl_find_symbols(runtime, (const char *const[]){"hipRuntimeGetVersion", NULL}, &get_version);
    CHECK(get_version && get_version(&version) == GPU_SUCCESS);
    FAILS(pl_find_hiprtc(runtime, version, "gfx9999", &hiprtc), PLAIT_ERR_NO_DEVICE, "gfx9999");
    NEED(pl_find_hiprtc(runtime, version, arch, &hiprtc));
    printf("%s, for %s\n", hiprtc.release, arch);

    CHECK(count_spills("int x = planted;") < 0 && strstr(report, "planted"));
    CHECK(count_spills(
              "extern \"C\" __global__ void __launch_bounds__(1024) k(volatile double *x) {\n"
              "double a[160]; x += threadIdx.x;\n"
              "_Pragma(\"unroll\") for (int i = 0; i < 160; i++) a[i] = x[i];\n"
              "_Pragma(\"unroll\") for (int i = 0; i < 160; i++) x[i] = a[159 - i]; }") > 0);
}
