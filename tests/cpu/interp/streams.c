/* Beyond cache, outputs are stored by whole lines, after a head that depends on their alignment.
 * Neither the values nor the bits of a sum may show it, in compiled loops or in the interpreter. */
#include "interp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { Q, X, R, X_OLD, R_OLD, VECTORS, LINE = 8 /* doubles */ };

static double start_value(int vector, int64_t i)
{
    return (double)((i * 7 + vector) % 23) / 7;
}

/* Each vector starts `shift` elements into a line, and the last `skew` more. Gives the sum. */
static double run_cg3_start(const plait_kernel *kernel, double *memory, int64_t n, int shift,
                            int skew)
{
    double *v[VECTORS], rr = 0, expected = 0;
    plait_view args[VECTORS + 2] = {plait_val(2), [VECTORS + 1] = plait_f64(&rr, 1)};
    for (int x = 0; x < VECTORS; x++) {
        v[x] = memory + x * (n / LINE + 3) * LINE + shift + (x == R_OLD ? skew : 0);
        args[1 + x] = plait_f64(v[x], n);
        for (int64_t i = 0; i <= n; i++)
            v[x][i] = start_value(x, i);
    }
    require_ok(plait_run(device.ctx, kernel, args, VECTORS + 2));
    int64_t wrong = v[X_OLD][n] != start_value(X_OLD, n) || v[R_OLD][n] != start_value(R_OLD, n);
    for (int64_t i = 0; i < n; i++) {
        double x = start_value(X, i), r = start_value(R, i), next = r - 2 * start_value(Q, i);
        wrong += v[X_OLD][i] != x || v[R_OLD][i] != r || v[X][i] != x + 2 * r || v[R][i] != next;
        expected += next * next;
    }
    CHECKF(wrong == 0 && fabs(rr - expected) <= 1e-9 * expected,
           "cg3_start at %d + %d: %ld wrong elements, and the sum %g for %g", shift, skew,
           (long)wrong, rr, expected);
    return rr;
}

/* An update goes through distant parts of its vectors at once, and must meet each element once. */
static void check_distant_streams(int64_t bytes)
{
    const int64_t n = bytes / 24 + 1001;
    const plait_kernel *own;
    require_ok(plait_compile(device.ctx, "kernel f(inout x, out y) { x += 1; y = x }", NULL, &own));
    double *memory = require_memory((size_t)(2 * n + 3) * sizeof *memory), *x = memory + 1,
           *y = x + n + 1;
    for (int64_t i = 0; i < n; i++)
        x[i] = (double)i;
    require_ok(plait_run(device.ctx, own, (plait_view[]){plait_f64(x, n), plait_f64(y, n)}, 2));
    int64_t wrong = x[-1] != 0 || x[n] != 0 || y[n] != 0;
    for (int64_t i = 0; i < n; i++)
        wrong += x[i] != (double)i + 1 || y[i] != x[i];
    CHECKF(wrong == 0, "%ld wrong elements in distant streams", (long)wrong);
    free(memory);
    plait_kernel_free(own);
}

/* A narrower output is streamed by parts of a register. */
static void check_narrow_output(int64_t bytes)
{
    const int64_t n = bytes / 12 + 1001;
    const plait_kernel *builtin, *own;
    require_ok(plait_find_kernel("convert", &builtin));
    require_ok(plait_compile(device.ctx, plait_kernel_formula(builtin), NULL, &own));
    double *x = require_memory((size_t)n * sizeof *x);
    float *memory = require_memory((size_t)(n + 4) * sizeof *memory), *y = memory + 3;
    for (int64_t i = 0; i < n; i++)
        x[i] = start_value(X, i);
    require_ok(plait_run(device.ctx, own, (plait_view[]){plait_f64(x, n), plait_f32(y, n)}, 2));
    int64_t wrong = y[-1] != 0 || y[n] != 0;
    for (int64_t i = 0; i < n; i++)
        wrong += y[i] != (float)x[i];
    CHECKF(wrong == 0, "%ld wrong elements in a narrow output", (long)wrong);
    free(x);
    free(memory);
    plait_kernel_free(own);
}

static void check_whole_lines(int64_t bytes)
{
    const int64_t n = bytes / 56 + 1001; /* it moves 7 streams */
    const plait_kernel *builtin, *own;
    require_ok(plait_find_kernel("cg3_start", &builtin));
    require_ok(plait_compile(device.ctx, plait_kernel_formula(builtin), NULL, &own));
    double *memory = aligned_alloc(64, (size_t)(n / LINE + 3) * VECTORS * 64);
    if (CHECK(memory)) {
        double first = run_cg3_start(builtin, memory, n, 0, 0);
        CHECK(run_cg3_start(builtin, memory, n, 1, 0) == first);
        CHECK(run_cg3_start(builtin, memory, n, 2, 4) == first);
        CHECK(run_cg3_start(own, memory, n, 1, 0) == first);
        CHECK(run_cg3_start(own, memory, n, 6, 1) == first);
    }
    free(memory);
    plait_kernel_free(own);
}

/* Rounded like a number, a NaN with every bit set would become a zero. */
static void check_bf16_nan(void)
{
    enum { N = 1000 };
    uint16_t x[N];
    float nan;
    memset(&nan, 0xFF, sizeof nan);
    memset(x, 0x3F, sizeof x);
    require_ok(plait_scal(device.ctx, plait_f32(&nan, 1), plait_bf16(x, N)));
    int numbers = 0;
    for (int i = 0; i < N; i++)
        numbers += (x[i] & 0x7FFF) <= 0x7F80;
    CHECKF(numbers == 0, "scal by a NaN leaves %d numbers in bf16", numbers);
}

void check_streams(void)
{
    const int64_t bytes = device.info->cache_bytes[2];
    if (bytes == 0 || bytes > 128 << 20) {
        check_skip("streaming stores: the last cache is unknown, or too large to outgrow quickly");
    } else {
        check_whole_lines(bytes);
        check_distant_streams(bytes);
        check_narrow_output(bytes);
    }
    check_bf16_nan();
}
