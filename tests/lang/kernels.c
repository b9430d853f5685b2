/* Parameters, statements and phases, each against a plain loop. */
#include "formula.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { N = 6000 };

static void check_statements(void)
{
    plait_view x = put_pattern(PLAIT_F32, N, 0, 1), y = put_pattern(PLAIT_F32, N, 1, 1);
    plait_view z = put_filled(PLAIT_F32, N, NAN), unused = put_filled(PLAIT_F32, N, 5);
    RUN("kernel f(in x, inout y, out z, inout unused) {\n"
        "    let old = y\n"
        "    y += x; y *= x - 1\n"
        "    z = y\n"
        "    y -= old + 1; y /= 2 * 2\n"
        "    z += z\n"
        "}",
        x, y, z, unused);
    CHECK_ALL(z, 2 * (pattern(1, i) + pattern(0, i)) * (pattern(0, i) - 1));
    CHECK_ALL(y, ((pattern(1, i) + pattern(0, i)) * (pattern(0, i) - 1) - pattern(1, i) - 1) / 4);
    CHECK_ALL(unused, 5);
}

/* 2049 lies between two halves: later statements and the sum must see it, and not 2048. */
static void check_unrounded_values(void)
{
    plait_view x = put_filled(PLAIT_F16, 100, 2048), y = put_filled(PLAIT_F16, 100, 0);
    float total = 0;
    RUN("kernel f(inout x, out y, in any c) -> (total) { x += c; y = x - 2048; total = sum(x) }", x,
        y, put_filled(PLAIT_BF16, 100, 1), plait_f32(&total, 1));
    CHECK_ALL(x, 2048);
    CHECK_ALL(y, 1);
    CHECK(total == 204900);
}

static void check_skip_statement(void)
{
    const struct number factors[] = {{2, 0}, {0, 0}, {3, 0}, {-1, 0}};
    plait_view x = put_filled(PLAIT_F64, N, 1), steps = put_filled(PLAIT_F64, 4, 10);
    plait_view on_device = put_filled(PLAIT_F64, 4, 77);
    double on_host[] = {77, 77, 77, 77};
    RUN("kernel f(scalar real a, inout x, inout scalar steps) -> (r, s) {\n"
        "    steps += 1\n"
        "    skip if a == 0\n"
        "    x *= a\n"
        "    skip if a < 0\n"
        "    r = sum(x); s = a\n"
        "}",
        put_numbers(PLAIT_F64, 4, factors), plait_split(x, 4), steps, plait_f64(on_host, 4),
        on_device);
    CHECK_ALL(x, fmax(1, factors[i / (N / 4)].re));
    CHECK_ALL(steps, i % 2 ? 10 : 11);
    CHECK_ALL(on_device, i % 2 ? 77 : factors[i].re);
    const int half = N / 2, three_quarters = 3 * N / 4;
    CHECK(on_host[0] == half && on_host[1] == 77 && on_host[2] == three_quarters &&
          on_host[3] == 77);
}

/* A norm that leaves the range of plain squares must not run the stores, or the sum, again. */
static void check_norm_with_stores(void)
{
    const double scales[] = {1, 0x1p700, 0x1p-700};
    const plait_kernel *kernel = NULL;
    require_ok(plait_compile(device.ctx,
                             "kernel f(inout x, in y) -> (size, total, apart) {\n"
                             "    apart = norm(x - y)\n"
                             "    x += 2 * y\n"
                             "    size = norm(x); total = sum(x)\n"
                             "}",
                             NULL, &kernel));
    double want[3] = {0}, got[3] = {0};
    for (int i = 0; i < N; i++) {
        want[0] += pow(pattern(0, i) + 2 * pattern(1, i), 2);
        want[1] += pattern(0, i) + 2 * pattern(1, i);
        want[2] += pow(pattern(0, i) - pattern(1, i), 2);
    }
    for (const double *scale = scales; scale < scales + COUNT(scales); scale++) {
        plait_view args[] = {put_pattern(PLAIT_F64, N, 0, *scale),
                             put_pattern(PLAIT_F64, N, 1, *scale), plait_f64(got, 1),
                             plait_f64(got + 1, 1), plait_f64(got + 2, 1)};
        CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
        CHECK_ALL(args[0], *scale * (pattern(0, i) + 2 * pattern(1, i)));
        CHECK(near_real(got[0] / *scale, sqrt(want[0]), 1e-11));
        CHECK(got[1] / *scale == want[1]);
        CHECK(near_real(got[2] / *scale, sqrt(want[2]), 1e-11));
    }
    plait_kernel_free(kernel);
}

static void check_epilogue(int n)
{
    plait_view x = plait_slice(put_pattern(PLAIT_F64, N, 2, 1), 0, n, 1);
    plait_view w = plait_slice(put_pattern(PLAIT_F64, N, 3, 0.5), 0, n, 1);
    double got[3] = {0}, squares = 0, total = 0;
    int64_t high = 0, want_high = n ? 0 : -1, want_low = want_high;
    int32_t low = 0;
    RUN("kernel f(scalar h[2], in x, in w) -> (r[3], high, low) {\n"
        "    r[0] = sqrt(sum(abs2(x * w)) / n)\n"
        "    r[1] = h[0] + h[1] * sum(x)\n"
        "    r[2] = sum(1) + r[1]\n"
        "    high = argmax(x - 100); low = argmin(x * w) + 1\n"
        "}",
        plait_f64((double[]){3, 5}, 2), x, w, plait_f64(got, 3), plait_i64(&high, 1),
        plait_i32(&low, 1));
    for (int i = 0; i < n; i++) {
        squares += pow(pattern(2, i) * pattern(3, i) / 2, 2);
        total += pattern(2, i);
        if (pattern(2, i) > pattern(2, (int)want_high))
            want_high = i;
        if (pattern(2, i) * pattern(3, i) < pattern(2, (int)want_low) * pattern(3, (int)want_low))
            want_low = i;
    }
    CHECK(same_real(got[0], sqrt(squares / n)));
    CHECK(got[1] == 3 + 5 * total && got[2] == n + got[1]);
    CHECK(high == want_high && low == want_low + 1);
}

/* The formula is valid only with some vectors real and others complex. */
static void check_mixed_kinds(void)
{
    plait_view y = put_filled(PLAIT_F32, 9, 2), z = put_filled(PLAIT_C32, 9, 0);
    RUN("kernel f(in x, in real w, inout any y, out z) { z = complex(y, w) * x; y += 1 }",
        put_filled(PLAIT_C32, 9, 5), put_filled(PLAIT_F32, 9, 7), y, z);
    CHECK_ALL(y, 3);
    CHECK(same_number(get_number(z, 8), (struct number){10, 35}));
}

static void check_scalars_only(void)
{
    plait_view old = put_filled(PLAIT_F64, 1, 8), ratio = put_filled(PLAIT_F64, 1, 0);
    RUN("kernel f(scalar now, inout scalar old) -> (ratio) { ratio = now / old; old = now }",
        plait_val(2), old, ratio);
    CHECK(get_number(ratio, 0).re == 0.25 && get_number(old, 0).re == 2);
}

static void check_division_range(void)
{
    const double tiny = 0x1p-1074, x[] = {0x1.Cp1023, 0x1.Cp1023, 3 * tiny, 0};
    const double y[] = {0x1p1023, 0x1p1022, tiny, tiny}, want[] = {2.1, 0.7, 1.5, -1.5};
    double got[4] = {0};
    RUN("kernel f(scalar x, scalar y) -> (z) { z = x / y }", plait_c64(x, 2), plait_c64(y, 2),
        plait_c64(got, 2));
    for (int i = 0; i < 4; i++)
        CHECKF(fabs(got[i] - want[i]) <= 0x1p-49, "part %d is %g", i, got[i]);
}

static void *run_long_chain(void *unused)
{
    enum { LINKS = 4001 };
    struct text text = {0};
    double x = 3;
    append(&text, "kernel f(inout scalar x) {\n");
    for (int i = 0; i < LINKS; i++)
        append(&text, "x = -x\n");
    append(&text, "}");
    CHECK(run_formula(text.chars, (plait_view[]){plait_f64(&x, 1)}, 1) && x == -3);
    free(text.chars);
    return unused;
}

/* Each value needs the one before, and the thread has a quarter of the usual stack. */
static void check_long_chain(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 << 20);
    if (CHECK(pthread_create(&thread, &attributes, run_long_chain, NULL) == 0))
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void check_foreign_keywords(void)
{
    plait_view x = put_pattern(PLAIT_F32, N, 0, 1), y = put_filled(PLAIT_F32, N, 0);
    float total = 0;
    RUN("kernel main(scalar int, in global, out __shared__) -> (return) {\n"
        "    let float4 = int * global; let for = float4; let threadIdx = for; let i = threadIdx\n"
        "    let fma = i; let NULL = fma; let half = NULL; let class = half; let sum = class\n"
        "    __shared__ = sum\n"
        "    return = sum(abs(sum))\n"
        "}",
        plait_val(3), x, y, plait_f32(&total, 1));
    CHECK_ALL(y, 3 * pattern(0, i));
    for (int i = 0; i < N; i++)
        total -= (float)fabs(3 * pattern(0, i));
    CHECK(total == 0);
}

/* 32 parameters, 64 operands and 32 reductions at once. */
static void check_largest_kernel(void)
{
    enum { VECTORS = 30, SUMS = 32, LENGTH = 50 };
    plait_view args[VECTORS + 2];
    float h[] = {2, 1}, r[SUMS] = {0};
    struct text text = {0};
    append(&text, "kernel f(");
    for (int v = 0; v < VECTORS; v++) {
        append(&text, "in x%d, ", v);
        args[v] = put_filled(PLAIT_F32, LENGTH, v);
    }
    args[VECTORS] = plait_f32(h, 2);
    args[VECTORS + 1] = plait_f32(r, SUMS);
    append(&text, "scalar h[2]) -> (r[%d]) {\n", SUMS);
    for (int s = 0; s < SUMS; s++)
        append(&text, "r[%d] = sum(x%d * h[%d])\n", s, s % VECTORS, s / VECTORS);
    append(&text, "}");
    if (run_formula(text.chars, args, COUNT(args)))
        for (int s = 0; s < SUMS; s++)
            CHECK(r[s] == LENGTH * (s % VECTORS) * h[s < VECTORS ? 0 : 1]);
    free(text.chars);
}

void check_kernels(void)
{
    check_statements();
    check_unrounded_values();
    check_skip_statement();
    check_norm_with_stores();
    check_epilogue(N);
    check_epilogue(0);
    check_mixed_kinds();
    check_scalars_only();
    check_division_range();
    check_long_chain();
    check_foreign_keywords();
    check_largest_kernel();
}
