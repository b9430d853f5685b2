/* The functions that plait_add_kernels makes of solver.plait, against plain loops. All numbers are
 * small and whole, so that results are exact. Usage: user_kernels DEVICE */
#include "check.h"
#include "solver.plait.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#define OK(call) CHECKF((call) == PLAIT_OK, "%s: %s", #call, plait_last_error())
#define REFUSED(call, words) \
    CHECKF((call) != PLAIT_OK && strstr(plait_last_error(), words), "%s", plait_last_error())

enum { N = 203, MOST = 9 };

static plait_context *ctx;
static double in[MOST][N], out[MOST][N], scalars[MOST * MOST];
static plait_view ins[MOST], outs[MOST];

/* The compiled loops, and nothing else, are built to call this. */
static long blocks;
void __sanitizer_cov_trace_pc(void)
{
    blocks++;
}

static bool loops_ran(void)
{
    bool ran = blocks > 0;
    blocks = 0;
    return ran;
}

static void reset(void)
{
    for (int v = 0; v < MOST; v++) {
        for (int i = 0; i < N; i++) {
            in[v][i] = (i * 7 + v * 3) % 11 - 5;
            out[v][i] = (i * 5 + v) % 13 - 6;
        }
        ins[v] = plait_f64(in[v], N);
        outs[v] = plait_f64(out[v], N);
    }
    for (int i = 0; i < MOST * MOST; i++)
        scalars[i] = i % 7 - 3;
    blocks = 0;
}

/* Whether out[0] and `moved` are what relax with omega = 3 leaves of n elements. Resets them. */
static bool is_relaxed(int n, int inc, double moved)
{
    double got[N], sum = 0;
    memcpy(got, out[0], sizeof got);
    reset();
    for (int i = 0; i < n * inc; i += inc) {
        double step = 3 * (in[0][i] - out[0][i]);
        out[0][i] += step;
        sum += step * step;
    }
    bool right = sum == moved && memcmp(got, out[0], sizeof got) == 0;
    reset();
    return right;
}

static void check_views(void)
{
    double moved = -1;
    plait_view result = plait_f64(&moved, 1), three = plait_val(3);
    OK(plait_user_relax(ctx, three, ins[0], outs[0], result));
    CHECK(loops_ran() && is_relaxed(N, 1, moved));
    OK(plait_user_relax(ctx, three, plait_slice(ins[0], 0, 50, 4), plait_slice(outs[0], 0, 50, 4),
                        result));
    CHECK(is_relaxed(50, 4, moved));

    /* c64 is compiled for relax, and c32 is not. */
    double complex b = 1 + 2 * I, x = 3;
    OK(plait_user_relax(ctx, plait_cval(0, 1), plait_c64(&b, 1), plait_c64(&x, 1), result));
    CHECK(loops_ran() && x == 1 - 2 * I && moved == 8);
    float complex narrow_b = 1 + 2 * I, narrow_x = 3;
    /* A call is first shown to the code of the one before it. */
    OK(plait_user_relax(ctx, plait_val(0), plait_c32(&narrow_b, 1), plait_c32(&narrow_x, 1),
                        result));
    OK(plait_user_relax(ctx, plait_val(0), plait_c32(&narrow_b, 1), plait_c32(&narrow_x, 1),
                        result));
    blocks = 0;
    OK(plait_user_relax(ctx, three, plait_c32(&narrow_b, 1), plait_c32(&narrow_x, 1), result));
    CHECK(!loops_ran() && narrow_x == -3 + 6 * I && moved == 72);

    const int32_t indices[] = {200, 0, 7};
    OK(plait_user_pick(ctx, plait_i32(indices, 3), ins[0], plait_f64(out[0], 3)));
    CHECK(loops_ran() && out[0][0] == in[0][200] && out[0][1] == in[0][0] && out[0][2] == in[0][7]);
    const int64_t wide_indices[] = {5, 202};
    OK(plait_user_pick(ctx, plait_i64(wide_indices, 2), ins[0], plait_f64(out[0], 2)));
    CHECK(!loops_ran() && out[0][0] == in[0][5] && out[0][1] == in[0][202]);
    reset();

    REFUSED(plait_user_relax(NULL, three, ins[0], outs[0], result), "'ctx' is null");
    REFUSED(plait_user_relax(ctx, three, ins[0], plait_f64(out[0], 5), result), "'x' has length 5");
    CHECK(is_relaxed(0, 1, 0));
}

static void check_lists(void)
{
    for (int count = 1; count <= MOST; count++) {
        double ww = -1, sum = 0;
        bool right = true;
        OK(plait_user_combine(ctx, plait_f64(scalars, count), plait_list(ins, count), outs[0],
                              plait_f64(&ww, 1)));
        for (int i = 0; i < N; i++) {
            double w = 1;
            for (int k = 0; k < count; k++)
                w += scalars[k] * in[k][i];
            right &= out[0][i] == w;
            sum += w * w;
        }
        CHECKF(loops_ran() && right && ww == sum, "combine of %d", count);

        OK(plait_user_mix(ctx, plait_f64(scalars, MOST * count), plait_list(ins, MOST),
                          plait_list(outs, count)));
        for (int at = 0; at < count * N; at++) {
            double z = 1;
            for (int j = 0; j < MOST; j++)
                z += scalars[j * count + at / N] * in[j][at % N];
            right &= out[at / N][at % N] == 2 * z;
        }
        CHECKF(loops_ran() && right, "mix into %d", count);
    }
    reset();
}

/* Nine members take two passes in each round, for which there are compiled loops too. */
static void check_folds(void)
{
    for (int count = 1; count <= MOST; count += MOST - 1) {
        bool right = true;
        OK(plait_user_recentre(ctx, plait_list(ins, count), plait_list(outs, count)));
        for (int i = 0; i < N; i++) {
            double low = INFINITY, high = -INFINITY;
            for (int k = 0; k < count; k++)
                low = fmin(low, in[k][i]), high = fmax(high, in[k][i]);
            for (int k = 0; k < count; k++)
                right &= out[k][i] == in[k][i] - (low + high) / 2;
        }
        CHECKF(loops_ran() && right, "recentre %d", count);
    }
    for (int count = 1; count <= MOST; count++) {
        const plait_kernel *kernel = NULL;
        plait_bound *bound = NULL;
        OK(plait_find_user_recentre(ctx, &kernel));
        OK(plait_bind(ctx, kernel, (plait_view[]){plait_list(ins, count), plait_list(outs, count)},
                      2, &bound));
        CHECK(strcmp(plait_bound_engine(bound), "compiled ahead") == 0);
        plait_bound_free(bound);
    }
    reset();
}

static void check_flat_entries(void)
{
    double moved = -1, q = 0;
    OK(plait_user_relax_f64(N, 3, in[0], 1, out[0], 1, &moved));
    CHECK(loops_ran() && is_relaxed(N, 1, moved));
    OK(plait_user_relax_f64(60, 3, in[0], 3, out[0], 3, &moved));
    CHECK(is_relaxed(60, 3, moved));
    OK(plait_user_relax_f64(1, 3, in[0], 0, out[0], 0, &moved));
    CHECK(is_relaxed(1, 1, moved));
    OK(plait_user_relax_f64(0, 3, NULL, 1, NULL, 1, &moved));
    CHECK(moved == 0);
    REFUSED(plait_user_relax_f64(-1, 3, in[0], 1, out[0], 1, &moved), "'n' is negative");
    REFUSED(plait_user_relax_f64(2, 3, in[0], 1, NULL, 1, &moved), "'x' is null");
    CHECK(is_relaxed(0, 1, 0));

    double complex b = 1 + 2 * I, x = 3;
    OK(plait_user_relax_c64(1, (plait_complex64){0, 1}, &b, 1, &x, 1, &moved));
    CHECK(x == 1 - 2 * I && moved == 8);
    OK(plait_user_quotient_f64(3, (const double[]){1, 3}, &q));
    CHECK(q == 0.75);
    OK(plait_user_deficit_f64(2, -4, &q));
    CHECK(q == 0 && signbit(q));
    reset();
}

static void run_relax(const plait_generated *generated, bool compiled)
{
    double moved = 0;
    const plait_kernel *kernel = NULL, *again = NULL;
    const plait_view args[] = {plait_val(3), ins[0], outs[0], plait_f64(&moved, 1)};
    OK(plait_generated_kernel(ctx, generated, &kernel));
    OK(plait_generated_kernel(ctx, generated, &again));
    OK(plait_run(ctx, kernel, args, 4));
    CHECK(kernel == again && loops_ran() == compiled && is_relaxed(N, 1, moved));
}

/* Descriptors as other versions of Plait would have made them. */
static void check_versions(void)
{
    static struct {
        plait_generated known;
        int64_t added;
    } newer;
    newer.known = plait_kernels_solver[0];
    newer.known.size = sizeof newer;
    run_relax(&newer.known, true);

    static plait_generated other;
    other = plait_kernels_solver[0];
    other.stamp++;
    other.loops = "not to be read";
    run_relax(&other, false);

    /* Another kernel at the same address, as after dlclose and dlopen. */
    const plait_kernel *kernel = NULL;
    other = plait_kernels_solver[4];
    OK(plait_generated_kernel(ctx, &other, &kernel));
    CHECK(strcmp(plait_kernel_name(kernel), "pick") == 0);
    plait_kernel_free(kernel);
    other.size = sizeof other.size;
    REFUSED(plait_generated_kernel(ctx, &other, &kernel), "not made by plaitc");
}

static void check_grids(void)
{
    const double u[] = {1, 2, -9, 4, 8, -9, 16, 32, -9};
    const plait_shape with_ghosts = {2, 0, {2, 3}, {1, 3}};
    double v[4] = {0};
    OK(plait_user_slope(ctx, plait_grid(plait_f64(u, 9), &with_ghosts), plait_f64(v, 4)));
    CHECK(v[0] == 3 && v[1] == 6 && v[2] == 12 && v[3] == 24);
}

static void check_device(void)
{
    double moved = -1;
    plait_view b, x;
    OK(plait_alloc(ctx, PLAIT_F64, N, &b));
    OK(plait_alloc(ctx, PLAIT_F64, N, &x));
    OK(plait_transfer(ctx, ins[0], b));
    OK(plait_transfer(ctx, outs[0], x));
    OK(plait_user_relax(ctx, plait_val(3), b, x, plait_f64(&moved, 1)));
    OK(plait_transfer(ctx, x, outs[0]));
    CHECK(is_relaxed(N, 1, moved));
    OK(plait_free(ctx, &b));
    OK(plait_free(ctx, &x));
}

int main(int argc, char **argv)
{
    if (plait_open(argc > 1 ? argv[1] : "cpu", &ctx) == PLAIT_ERR_NO_DEVICE)
        check_skip_all("%s", plait_last_error());
    reset();
    check_device();
    if (ctx && plait_get_info(ctx)->memory == PLAIT_HOST) {
        check_views();
        check_lists();
        check_folds();
        check_grids();
        check_flat_entries();
        check_versions();
    }
    plait_close(ctx);
    return check_summary();
}
