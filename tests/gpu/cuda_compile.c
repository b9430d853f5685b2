/* NVIDIA's own NVRTC compiles every built-in with no spills. It needs no GPU.
 * Usage: cuda_compile ARCH SIGNATURE... */
#include "expect.h"

#include "emit/emit.h"
#include "gpu/cuda_compiler.h"

#include <stdio.h>

enum { NEWEST_DRIVER = 20000 };

static struct cuda_compiler nvrtc;
static char report[1 << 14];

/* Leaves the assembler's report, or the errors, in `report`. */
static bool compiles_without_spills(const char *source, const char *more)
{
    const char *options[] = {nvrtc.target, "--fmad=false", "-w", "--ptxas-options=-v", more};
    nvrtcProgram program = NULL;
    size_t size = 0;
    nvrtc.api.nvrtcCreateProgram(&program, source, "plait.cu", 0, NULL, NULL);
    unsigned error = nvrtc.api.nvrtcCompileProgram(program, more ? 5 : 4, options);
    nvrtc.api.nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    nvrtc.api.nvrtcGetProgramLog(program, log);
    snprintf(report, sizeof report, "%s", log);
    free(log);
    nvrtc.api.nvrtcDestroyProgram(&program);

    int functions = 0, clean = 0;
    for (const char *at = report; (at = strstr(at, "bytes spill stores")); at++) {
        functions++;
        clean += strncmp(at - 3, " 0 ", 3) == 0;
    }
    return error == NVRTC_SUCCESS && functions > 0 && clean == functions;
}

static void check_builtin(const plait_kernel *kernel, const char *spelling)
{
    const char *name = plait_kernel_name(kernel), *formula = plait_kernel_formula(kernel);
    struct pl_diagnostic error;
    struct pl_signature signature;
    struct pl_formula *parsed =
        pl_parse((struct pl_source){name, formula, strlen(formula)}, true, &error);
    if (!CHECKF(parsed, "%s", error.text))
        return;
    /* Only a kernel with lists takes a width, and a real one takes no complex type. */
    bool applies = (parsed->outline.lists || !strstr(spelling, "_k")) &&
                   (spelling[0] != 'c' || !parsed->params[0].real_only);
    if (applies &&
        CHECKF(pl_parse_signature(parsed, spelling, &signature), "%s %s", name, spelling)) {
        struct pl_ir *ir = pl_lower(parsed, &signature, &error);
        struct pl_text text = {0};
        if (CHECKF(ir, "%s", error.text)) {
            pl_emit_gpu(&text, name, ir, (struct pl_gpu_target){.is_cuda = true, .has_f64 = true});
            CHECKF(text.data && compiles_without_spills(text.data, NULL), "%s %s:\n%s", name,
                   spelling, report);
        }
        free(text.data);
        free(ir);
    }
    pl_formula_free(parsed);
}

static void check_a_spill_is_seen(void)
{
    const char *hungry = "extern \"C\" __global__ void k(volatile double *x) { double a[40];\n"
                         "_Pragma(\"unroll\") for (int i = 0; i < 40; i++) a[i] = x[i];\n"
                         "_Pragma(\"unroll\") for (int i = 0; i < 40; i++) x[i] = a[39 - i]; }";
    CHECK(compiles_without_spills(hungry, NULL));
    CHECK(!compiles_without_spills(hungry, "--maxrregcount=24") && strstr(report, "spill"));
}

/* The back end's own use of NVRTC. */
static void check_images(void)
{
    const char *source = "extern \"C\" __global__ void k(float *x) "
                         "{ x[0] = x[1] * x[2] + sqrt(x[3]) / x[4]; }";
    char *image = NULL;
    size_t size = 0;
    FAILS(pl_nvrtc_compile(&nvrtc, "int x = planted;", &image, &size), PLAIT_ERR_DEVICE, "planted");
    NEED(pl_nvrtc_compile(&nvrtc, source, &image, &size));
    CHECK(size > 4 && memcmp(image, "\177ELF", 4) == 0);
    free(image);

    struct cuda_compiler for_future_gpu;
    NEED(pl_find_nvrtc(NEWEST_DRIVER, 990, &for_future_gpu));
    NEED(pl_nvrtc_compile(&for_future_gpu, source, &image, &size));
    CHECK(image[size - 1] == '\0' && !strstr(image, "fma.") && !strstr(image, ".ftz"));
    CHECK(strstr(image, "mul.rn.f32") && strstr(image, "div.rn.f32") && strstr(image, "sqrt.rn"));
    free(image);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    if (pl_find_nvrtc(NEWEST_DRIVER, atoi(argv[1]), &nvrtc) != PLAIT_OK || nvrtc.emits_ptx)
        check_skip_all("there is no NVRTC for sm_%s", argv[1]);
    check_images();
    check_a_spill_is_seen();
    for (int s = 2; s < argc; s++)
        for (int k = 0; plait_builtin(k); k++)
            check_builtin(plait_builtin(k), argv[s]);
    return check_summary();
}
