/* NVIDIA's own NVRTC compiles the built-ins with no spills, and wide passes with few. It needs no
 * GPU. Usage: cuda_compile ARCH STEP SIGNATURE...
 * Of the built-ins it takes one in STEP, and others for each signature. The first signature, which
 * is not of a half type, also serves for each operation of the language. */
#include "expect.h"

#include "codegen/gpu/gpu.h"
#include "gpu/cuda/compiler.h"

#include <stdio.h>

enum { NEWEST_DRIVER = 20000, MOST_LIST_SPILLS = 1024 };

static struct cuda_compiler nvrtc;
static char report[1 << 14];

/* The bytes of registers that are spilled, or -1. Leaves the assembler's report, or the errors, in
 * `report`. */
static long spills(const char *source, const char *more)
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

    long bytes = -1;
    for (const char *at = report; error == NVRTC_SUCCESS && (at = strstr(at, "stack frame,")); at++)
        bytes = (bytes < 0 ? 0 : bytes) + strtol(at + strlen("stack frame,"), NULL, 10);
    return bytes;
}

/* Gives whether the formula has this signature. Its lists are as wide as they are on a GPU. */
static bool check_formula(const char *formula, const char *spelling, bool reproducible)
{
    struct pl_diagnostic error;
    struct pl_signature signature;
    struct pl_formula *parsed =
        pl_parse((struct pl_source){"test", formula, strlen(formula)}, true, &error);
    if (!CHECKF(parsed, "%s", error.text))
        return false;
    struct pl_ir *ir = NULL;
    if (pl_parse_signature(parsed, spelling, &signature)) {
        signature.width = parsed->outline.width[1];
        signature.rows = parsed->outline.rows[1];
        signature.reproducible = reproducible;
        ir = pl_lower(parsed, &signature, &error);
    }
    struct pl_text text = {0};
    if (ir) {
        struct pl_gpu_target target = {.is_cuda = true, .has_f64 = true, .argument_bytes = 4096};
        pl_emit_gpu(&text, parsed->name, ir, target);
        long bytes = text.data ? spills(text.data, NULL) : -1;
        CHECKF(bytes >= 0 && bytes <= (parsed->outline.lists ? MOST_LIST_SPILLS : 0), "%s %s:\n%s",
               parsed->name, spelling, report);
        CHECK(!pl_gpu_schedule(ir, target).slots_in_scratch); /* a graph could not capture that */
    }
    bool applies = ir != NULL;
    free(text.data);
    free(ir);
    pl_formula_free(parsed);
    return applies;
}

/* What a sample of the built-ins may miss. */
static void check_operations(const char *spelling)
{
    static const char functions[] =
        "kernel f(in real x) -> (r) {\n"
        "    let s = sum(pow(x, x) + sin(x))\n"
        "    r = exp(s) + log(s) + cos(s) + tan(s) + asin(s) + acos(s) + atan(s) + sinh(s) +\n"
        "        cosh(s) + tanh(s) + log2(s) + log10(s) + log1p(s) + expm1(s) + erf(s) + atan2(s, 2)\n"
        "}";
    static const char indices[] =
        "kernel f(index i, in x[i], out y[i], inout z[i], inout integer m) {\n"
        "    y[i] = x[i]; z[i] += x[i]; m += 1\n"
        "}";
    static const char reductions[] =
        "kernel f(in x, in y) -> (top, there, dot, size) {\n"
        "    top = max(re(x)); there = atmin(re(x), re(y)); dot = sum(x * y); size = norm(x)\n"
        "}";
    static const char block[] =
        "kernel f(scalar a[j, k], in x[j], inout y[k]) { y[k] += a[j, k] * x[j] }";
    CHECK(check_formula(functions, spelling, false) || spelling[0] == 'c');
    CHECK(check_formula(indices, spelling, false));
    CHECK(check_formula(reductions, spelling, false));
    CHECK(check_formula(reductions, spelling, true));
    CHECK(check_formula(block, spelling, false));
}

static void check_a_spill_is_seen(void)
{
    const char *hungry = "extern \"C\" __global__ void k(volatile double *x) { double a[40];\n"
                         "_Pragma(\"unroll\") for (int i = 0; i < 40; i++) a[i] = x[i];\n"
                         "_Pragma(\"unroll\") for (int i = 0; i < 40; i++) x[i] = a[39 - i]; }";
    CHECK(spills(hungry, NULL) == 0);
    CHECK(spills(hungry, "--maxrregcount=24") > 0);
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
    int step = argc > 3 ? atoi(argv[2]) : 0;
    if (step < 1)
        return 2;
    if (pl_find_nvrtc(NEWEST_DRIVER, atoi(argv[1]), &nvrtc) != PLAIT_OK || nvrtc.emits_ptx)
        check_skip_all("there is no NVRTC for sm_%s", argv[1]);
    check_images();
    check_a_spill_is_seen();
    check_operations(argv[3]);
    for (int s = 3; s < argc; s++) {
        int compiled = 0;
        for (int k = 0; plait_builtin(k); k++)
            if ((k + 5 * s + atoi(argv[1])) % step == 0)
                compiled += check_formula(plait_kernel_formula(plait_builtin(k)), argv[s], false);
        CHECKF(compiled > 0, "no built-in was compiled for %s", argv[s]);
    }
    return check_summary();
}
