/* NVIDIA's own NVRTC, for compile.c. An architecture is written as 90. */
#include "compile.h"
#include "gpu/cuda/nvrtc.h"

#include <stdio.h>

enum { NEWEST_DRIVER = 20000 };

const struct pl_gpu_dialect *const dialect = &pl_cuda_dialect;
static struct rtc_compiler nvrtc;

static long spills(const char *source, const char *more)
{
    const char *options[] = {nvrtc.options[0], "--fmad=false", "-w", "--ptxas-options=-v", more};
    gpu_rtc_program program = NULL;
    size_t size = 0;
    nvrtc.api.create(&program, source, "plait.cu", 0, NULL, NULL);
    unsigned error = nvrtc.api.compile(program, more ? 5 : 4, options);
    nvrtc.api.log_size(program, &size);
    char *log = calloc(size + 1, 1);
    nvrtc.api.log(program, log);
    snprintf(report, sizeof report, "%s", log);
    free(log);
    nvrtc.api.destroy(&program);

    long bytes = -1;
    for (const char *at = report; error == GPU_RTC_SUCCESS && (at = strstr(at, "stack frame,"));
         at++)
        bytes = (bytes < 0 ? 0 : bytes) + strtol(at + strlen("stack frame,"), NULL, 10);
    return bytes;
}

long count_spills(const char *source)
{
    return spills(source, NULL);
}

static void check_a_spill_is_seen(void)
{
    const char *hungry = "extern \"C\" __global__ void k(volatile double *x) { double a[40];\n"
                         "_Pragma(\"unroll\") for (int i = 0; i < 40; i++) a[i] = x[i];\n"
                         "_Pragma(\"unroll\") for (int i = 0; i < 40; i++) x[i] = a[39 - i]; }";
    CHECK(spills(hungry, NULL) == 0);
    CHECK(spills(hungry, "--maxrregcount=24") > 0);
}

static void check_images(void)
{
    const char *source = "extern \"C\" __global__ void k(float *x) "
                         "{ x[0] = x[1] * x[2] + sqrt(x[3]) / x[4]; }";
    char *image = NULL;
    size_t size = 0;
    FAILS(pl_rtc_compile(&nvrtc, "int x = planted;", &image, &size), PLAIT_ERR_DEVICE, "planted");
    NEED(pl_rtc_compile(&nvrtc, source, &image, &size));
    CHECK(size > 4 && memcmp(image, "\177ELF", 4) == 0);
    free(image);

    struct rtc_compiler for_future_gpu;
    NEED(pl_find_nvrtc(NEWEST_DRIVER, 990, &for_future_gpu));
    NEED(pl_rtc_compile(&for_future_gpu, source, &image, &size));
    CHECK(image[size - 1] == '\0' && !strstr(image, "fma.") && !strstr(image, ".ftz"));
    CHECK(strstr(image, "mul.rn.f32") && strstr(image, "div.rn.f32") && strstr(image, "sqrt.rn"));
    free(image);
}

void start_compiler(const char *arch)
{
    if (pl_find_nvrtc(NEWEST_DRIVER, atoi(arch), &nvrtc) != PLAIT_OK ||
        !strstr(nvrtc.options[0], "sm_"))
        check_skip_all("there is no NVRTC for sm_%s", arch);
    check_images();
    check_a_spill_is_seen();
}
