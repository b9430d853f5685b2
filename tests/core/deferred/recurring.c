/* The trace's list of sequences. The calls are made in a child, and the formula that it prints is
 * then compiled and held to what the calls give. */
#include "device.h"

#include <plait/blas.h>
#include <plait/deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 20000, VECTORS = 7, TIMES = 5 };

static double data[VECTORS][N], result;
static plait_view v[VECTORS];
static char report[1 << 14];

/* Small integers, so that no order of rounding matters. */
static void fill(void)
{
    for (int x = 0; x < VECTORS; x++) {
        v[x] = plait_f64(data[x], N);
        for (int i = 0; i < N; i++)
            data[x][i] = (i + 3 * x) % (5 + x);
    }
}

static void cg(void)
{
    require_ok(plait_axpy(cpu.ctx, plait_val(2), v[0], v[1]));
    require_ok(plait_axpy(cpu.ctx, plait_val(-2), v[2], v[3]));
    require_ok(plait_dot(cpu.ctx, v[3], v[3], plait_f64(&result, 1)));
}

static void cg_in_blas(void)
{
    cblas_daxpy(N, 2, data[0], 1, data[1], 1);
    cblas_daxpy(N, -2, data[2], 1, data[3], 1);
    result = cblas_ddot(N, data[3], 1, data[3], 1);
}

static void cg_deferred(void)
{
    require_ok(plait_set_deferred(cpu.ctx, 1));
    cg();
}

static const plait_kernel *mix;
static const char mix_formula[] = "function twice(t) = 2 * t\n"
                                  "kernel mix(in x, out y, inout z) {\n"
                                  "    let t = twice(x +  # a comment\n"
                                  "                  1)\n"
                                  "    y = (t - 3) * (z + 1); z -= x\n"
                                  "}";

/* A list of two passes, a function that is used twice, and an output that is an input. */
static void stage(void)
{
    require_ok(plait_combine(cpu.ctx, plait_f64((double[]){1, 2, 3, 4, 5}, 5),
                             plait_list((plait_view[]){v[0], v[1], v[2], v[3], v[5]}, 5), v[4]));
    require_ok(plait_run(cpu.ctx, mix, (plait_view[]){v[4], v[4], v[0]}, 3));
    require_ok(plait_run(cpu.ctx, mix, (plait_view[]){v[0], v[6], v[1]}, 3));
    require_ok(plait_wait(cpu.ctx));
}

static void stage_deferred(void)
{
    require_ok(plait_set_deferred(cpu.ctx, 1));
    require_ok(plait_prepare_deferred(cpu.ctx));
    for (int i = 0; i < 2; i++)
        require_ok(plait_run(cpu.ctx, mix, (plait_view[]){v[0], v[6], v[1]}, 3));
    require_ok(plait_flush(cpu.ctx));
}

static void trace(void (*calls)(void), int times)
{
    FILE *file = tmpfile();
    const pid_t child = file && fflush(stdout) == 0 ? fork() : -1;
    if (child == 0) {
        dup2(fileno(file), STDERR_FILENO);
        for (int i = 0; i < times; i++)
            calls();
        exit(0);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status)
        give_up("the child has failed");
    rewind(file);
    report[fread(report, 1, sizeof report - 1, file)] = '\0';
    fclose(file);
    fputs(report, stdout);
}

static double calls_of(const char *line_start)
{
    const char *row = strstr(report, line_start);
    return row ? strtod(row + strlen(line_start), NULL) : 0;
}

static void check_sequence(void (*calls)(void), const char *heading, const plait_view *args,
                           int count)
{
    static double want[VECTORS][N];
    const plait_kernel *kernel = NULL;
    trace(calls, TIMES);
    const char *formula = strstr(report, heading);
    if (!CHECKF(formula, "no '%s'", heading) ||
        !CHECK_OK(plait_compile(cpu.ctx, formula, NULL, &kernel)))
        return;
    fill();
    calls();
    require_ok(plait_set_deferred(cpu.ctx, 0));
    const double wanted_result = result;
    memcpy(want, data, sizeof want);
    fill();
    result = calls == stage ? result : 0;
    CHECK_OK(plait_run(cpu.ctx, kernel, args, count));
    int differing = 0;
    for (int i = 0; i < VECTORS * N; i++)
        differing += data[i / N][i % N] != want[i / N][i % N];
    CHECK(result == wanted_result && differing == 0);
    require_ok(plait_wait(cpu.ctx));
}

int main(void)
{
    device_open("cpu");
    require_ok(plait_compile(cpu.ctx, mix_formula, NULL, &mix));
    fill();
    trace(cg, 1);
    CHECK(calls_of("\naxpy ") == 2 && !strstr(report, "Sequences"));

    void (*const ways[])(void) = {cg, cg_in_blas, cg_deferred};
    for (int i = 0; i < COUNT(ways); i++) {
        check_sequence(ways[i], "# axpy+axpy+dot: 5 times, 8 streams as 6, which saves 1.6 MB\n",
                       (plait_view[]){plait_val(2), plait_val(-2), v[0], v[1], v[2], v[3],
                                      plait_f64(&result, 1)},
                       7);
        CHECK(calls_of("\naxpy ") == 2 * TIMES && calls_of("\ndot ") == TIMES);
    }
    check_sequence(stage,
                   "# combine+combine+mix+mix: 5 times, 16 streams as 9, which saves 5.6 MB\n",
                   (plait_view[]){plait_val(1), plait_val(2), plait_val(3), plait_val(4),
                                  plait_val(5), v[0], v[1], v[2], v[3], v[4], v[5], v[6]},
                   12);
    trace(stage_deferred, TIMES);
    CHECK(calls_of("\nmix ") == 2 && calls_of("\nmix+mix ") == TIMES - 1);
    return device_finish();
}
