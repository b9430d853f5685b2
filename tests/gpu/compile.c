/* A vendor's own compiler compiles the built-ins with no spills, and wide passes with few, which
 * are printed. It needs no GPU. Usage: compile_VENDOR ARCH STEP SIGNATURE... Of the built-ins it
 * takes one in STEP, and others for each signature. The first signature, which is not of a half
 * type, also serves for each operation of the language. */
#include "compile.h"

#include <stdio.h>

enum { MOST_LIST_SPILLS = 1024 };

char report[1 << 14];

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
    if (pl_parse_gpu_signature(parsed, spelling, &signature)) {
        signature.reproducible = reproducible;
        ir = pl_lower(parsed, &signature, &error);
    }
    struct pl_text text = {0};
    if (ir) {
        struct pl_gpu_target target = {dialect, .has_f64 = true, .argument_bytes = 4096};
        pl_emit_gpu(&text, parsed->name, ir, target);
        long bytes = text.data ? count_spills(text.data) : -1;
        if (bytes > 0)
            printf("%s %s spills %ld bytes\n", parsed->name, spelling, bytes);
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
    static const char products[] =
        "kernel f(in x[j], in y[k]) -> (g[j, k]) { g[j, k] = sum(x[j] * y[k]) }";
    CHECK(check_formula(functions, spelling, false) || spelling[0] == 'c');
    CHECK(check_formula(indices, spelling, false));
    CHECK(check_formula(reductions, spelling, false));
    CHECK(check_formula(reductions, spelling, true));
    CHECK(check_formula(block, spelling, false));
    CHECK(check_formula(products, spelling, false));
}

int main(int argc, char **argv)
{
    int step = argc > 3 ? atoi(argv[2]) : 0;
    if (step < 1)
        return 2;
    start_compiler(argv[1]);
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
