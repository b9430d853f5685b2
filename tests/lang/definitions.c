/* A file's functions and constants, and texts with several kernels. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>

/* Each has the kernel f(in x, out y), which gives y = 2 x + 3. */
static const char *const texts[] = {
    "const three = 3\nfunction twice(x) = 2 * x\nkernel f(in x, out y) { y = twice(x) + three }",
    "kernel f(in x, out y) { y = g(x) }\nfunction g(t) = a * t + b; const b = a + 1; const a = 2",
    "function g(x, y) {\n let t = x + y\n let u = t + x;\n return u\n}\n"
    "kernel f(in x, out y) { y = g(x, 3) }",
    "function g(x) = { let t = 2 * x; t + three() }\nfunction three() = 3\n"
    "kernel f(in x, out y) { y = g(x) }",
    "function g(x) { let t = x + 1; return t }\nfunction h(a, b) { let t = g(a); return t + g(b) }\n"
    "kernel f(in x, out y) { let t = x; y = h(g(t), h(x, 0) - 2) }",
    "function positive(x) = x > 0\nfunction pick(c, a) = c ? a : -a\n"
    "kernel f(in x, out y) { y = 2 * pick(positive(x), abs(x)) + 3 }",
    /* The nearest name wins. */
    "const x = 100; const t = 100\nkernel f(in x, out y) { let t = 3; y = 2 * x + t }",
    "const a = 100\nfunction g(a) = 2 * a\nkernel f(in x, out y) { y = g(x) + a - 97 }",
    "const pi = 3\nfunction sqrt(x) = 2 * x\nkernel f(in x, out y) { y = sqrt(x) + pi }",
    "function total(x) = x; function where(x) = x; function sum(x) = 3; function pow(a, b) = 0\n"
    "kernel f(in x, out y) { y = total(x) + where(x**1) + sum(x) }",
    "function x(x) = 2 * x\nkernel f(in x, out y) { y = x(x) + 3 }",
    /* The newer words are no keywords. */
    "kernel function(in const, out return) { let function = 2; return = function * const + 3 }",
    "kernel count(in total, out where) { let largest = 2; let all = 3; where = largest * total + all }",
    "function g(return) { return + 3 }\nkernel f(in x, out y) { y = g(2 * x) }",
};

static void check_meanings(void)
{
    plait_view x = put_pattern(PLAIT_F64, 30, 0, 1);
    for (int t = 0; t < COUNT(texts); t++) {
        plait_view y = put_filled(PLAIT_F64, 30, 77);
        if (run_formula(texts[t], VIEWS(x, y)))
            CHECK_ALL(y, 2 * pattern(0, i) + 3);
    }
}

/* A product does not fuse across a call. x * x is 1 + 2^-26 + 2^-54. */
static void check_rounding(void)
{
    plait_view x = put_filled(PLAIT_F64, 1, 1 + 0x1p-27), out = new_vector(PLAIT_F64, 3);
    RUN("function square(x) = x * x; function less(x) = x - 1; function both(x) = x * x - 1\n"
        "kernel f(in x, out a, out b, out c) { a = square(x) - 1; b = less(x * x); c = both(x) }",
        x, plait_at(out, 0), plait_at(out, 1), plait_at(out, 2));
    CHECK_ALL(out, 0x1p-26 + (i == 2 && device.fused ? 0x1p-54 : 0));
}

/* Each member of a long list needs reductions of its own. */
static void check_reducing_function(void)
{
    enum { MEMBERS = 11, N = 23 };
    plait_view v[MEMBERS];
    double got[MEMBERS];
    for (int k = 0; k < MEMBERS; k++)
        v[k] = put_filled(PLAIT_F64, N, k);
    RUN("function mean(x) = sum(x) / n\nfunction moments(x) = mean(x) + mean(x**2) + mean(x**3)\n"
        "kernel f(in v[k]) -> (r[k]) { r[k] = moments(v[k]) + moments(-v[k]) }",
        plait_list(v, MEMBERS), plait_f64(got, MEMBERS));
    for (int k = 0; k < MEMBERS; k++)
        CHECK(got[k] == 2 * k * k);
}

/* ---- Limits ---- */

/* `first`, and then `next` with its number and twice the one before. */
static plait_status compile_tower(const char *first, const char *next, int floors, const char *use)
{
    struct text text = {0};
    const plait_kernel *kernel = NULL;
    append(&text, "%s\n", first);
    for (int i = 1; i <= floors; i++)
        append(&text, next, i, i - 1, i - 1);
    append(&text, "kernel f(inout y) { y += d%d%s }", floors, use);
    plait_status status = plait_compile(device.ctx, text.chars, NULL, &kernel);
    plait_kernel_free(kernel);
    free(text.chars);
    return status;
}

static void check_towers(void)
{
    static const struct {
        const char *first, *next, *use;
        int within, beyond;
        const char *cause;
    } towers[] = {
        {"function d0(x) = x + 1", "function d%d(x) = d%d(d%d(x))\n", "(y)", 8, 99, "4096 op"},
        {"function d0(x) = x", "function d%d(x) = d%d(x) + d%d(x)\n", "(y)", 8, 99, "4096 op"},
        {"function d0() = 1", "function d%d() = d%d() + d%d()\n", "()", 8, 99, "4096 op"},
        {"function d0(x) = x", "function d%d(x) = d%d(x) # %d\n", "(y)", 150, 4000, "200 deep"},
        {"const d0 = 1", "const d%d = d%d + d%d\n", "", 90, 4000, "200 deep"},
        {"const d0 = 1", "const d%d = %d.%d\n", "", 4095, 4096, "4096 functions and constants"}};
    for (int t = 0; t < COUNT(towers); t++) {
        CHECK_OK(compile_tower(towers[t].first, towers[t].next, towers[t].within, towers[t].use));
        CHECKF(compile_tower(towers[t].first, towers[t].next, towers[t].beyond, towers[t].use) ==
                       PLAIT_ERR_FORMULA &&
                   strstr(plait_last_error(), towers[t].cause),
               "tower %d: %s", t, plait_last_error());
    }
}

/* ---- Several kernels ---- */

static const char file[] = "const two = 2\n"
                           "# Doubles.\n"
                           "function twice(x) = two * x\n"
                           "function unused(x) = x\n"
                           "kernel grow(inout x) { x = twice(x) }\n"
                           "kernel shift(inout x) { x += two }\n"
                           "kernel turn(inout x) { x = sin(x) }\n";

static void check_several(void)
{
    const plait_kernel *kernels[4] = {0}, *alone = NULL;
    int count = -1;
    CHECK(plait_compile_all(device.ctx, file, NULL, NULL, 0, &count) == PLAIT_OK && count == 3);
    CHECK(plait_compile_all(device.ctx, file, NULL, kernels, 2, &count) == PLAIT_ERR_ARGUMENT &&
          strstr(plait_last_error(), "has 3 kernels") && !kernels[0]);
    CHECK(plait_compile_all(device.ctx, file, NULL, NULL, 3, &count) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_compile_all(device.ctx, file, NULL, kernels, 3, NULL) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_compile_all(device.ctx, NULL, NULL, kernels, 3, &count) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_compile_all(NULL, file, NULL, kernels, 3, &count) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_compile_all(device.ctx, "kernel a(out y) { y = 1 }\nkernel b(out y) { }",
                            "two.plait", kernels, 4, &count) == PLAIT_ERR_FORMULA &&
          strstr(plait_last_error(), "two.plait:2:14:") && !kernels[0]);
    CHECK(plait_compile(device.ctx, file, NULL, &alone) == PLAIT_ERR_FORMULA &&
          strstr(plait_last_error(), "plait_compile_all"));

    require_ok(plait_compile_all(device.ctx, file, "all.plait", kernels, 4, &count));
    CHECK(count == 3 && !kernels[3] && !strcmp(plait_kernel_name(kernels[1]), "shift"));
    CHECK(!strcmp(plait_kernel_formula(kernels[0]), "const two = 2\n# Doubles.\n"
                                                    "function twice(x) = two * x\n"
                                                    "kernel grow(inout x) { x = twice(x) }"));
    plait_view x = put_filled(PLAIT_F32, 3, 5);
    CALL(kernels[0], x);
    plait_kernel_free(kernels[0]);
    CALL(kernels[1], x);
    CHECK_ALL(x, 12);
    plait_kernel_free(kernels[1]);
    CALL_FAILS(PLAIT_ERR_TYPE, "all.plait:7:28:", kernels[2], put_filled(PLAIT_C32, 3, 5));
}

void check_definitions(void)
{
    check_meanings();
    check_rounding();
    check_reducing_function();
    check_towers();
    check_several();
}
