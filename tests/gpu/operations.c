/* The paths of a GPU kernel that differ from the CPU's, on cases small enough for Oclgrind and the
 * mock CUDA driver: extremes, indices, wide passes, unfinished states and binned sums.
 * Usage: operations --device NAME */
#include "device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 3 * 2500 };

static double xs[MOST], vs[MOST];
static uint64_t seed = 1;

#define VIEWS(...) (plait_view[]){__VA_ARGS__}, COUNT(((plait_view[]){__VA_ARGS__}))
#define CALL(ctx, kernel, ...) CHECK_OK(plait_run(ctx, kernel, VIEWS(__VA_ARGS__)))

static const plait_kernel *compile(plait_context *ctx, const char *formula)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_compile(ctx, formula, NULL, &kernel));
    return kernel;
}

/* Small whole numbers, whose sums are exact in any order, and whose extremes tie. */
static void fill_whole(void)
{
    for (int i = 0; i < MOST; i++) {
        xs[i] = (double)random_below(&seed, 401) - 200;
        vs[i] = (double)random_below(&seed, 19) - 9;
    }
}

static plait_view put_reals(plait_type type, int64_t length, const double *values)
{
    static char elements[MOST * 16];
    for (int64_t i = 0; i < length; i++)
        store_number(type, elements, i, (struct number){values[i], -values[i]});
    return put_bytes(type, length, elements);
}

/* ---- Every kind of reduction, whole and across two ranks ---- */

static const char SURVEY[] =
    "kernel survey(scalar s, in x, in v) -> (top, where, there, mean, size) {\n"
    "    skip if s == 0\n"
    "    top = max(x); where = argmax(x); there = atmax(x, v)\n"
    "    mean = sum(x * v) / n; size = norm(v)\n"
    "}";

enum { BATCH = 3, SKIPPED = 1, UNTOUCHED = 77 };

/* Surveys the elements [first, first + n) of each member. The mean stays on the device. */
static void survey(struct device *on, const plait_kernel *kernel, int length, int first, int n,
                   double results[5][BATCH])
{
    static const double go[BATCH] = {1, 0, 1};
    int64_t where[BATCH] = {UNTOUCHED, UNTOUCHED, UNTOUCHED};
    for (int i = 0; i < 5 * BATCH; i++)
        results[i / BATCH][i % BATCH] = UNTOUCHED;
    plait_view x = plait_f64(xs, MOST), v = plait_f64(vs, MOST),
               mean = plait_f64(results[3], BATCH);
    if (on == &device) {
        x = put_reals(PLAIT_F64, MOST, xs);
        v = put_reals(PLAIT_F64, MOST, vs);
        mean = put_filled(PLAIT_F64, BATCH, UNTOUCHED);
    }
    CALL(on->ctx, kernel, plait_split(plait_f64(go, BATCH), BATCH),
         plait_batch(plait_slice(x, first, n, 1), BATCH, length),
         plait_batch(plait_slice(v, first, n, 1), BATCH, length), plait_f64(results[0], BATCH),
         plait_i64(where, BATCH), plait_f64(results[2], BATCH), mean, plait_f64(results[4], BATCH));
    require_ok(plait_transfer(on->ctx, mean, plait_f64(results[3], BATCH)));
    for (int m = 0; m < BATCH; m++)
        results[1][m] = (double)where[m];
    free_vectors();
}

static void judge_survey(int n, double got[5][BATCH], const char *how)
{
    for (int m = 0; m < BATCH; m++) {
        const double *x = xs + m * n, *v = vs + m * n;
        double top = -INFINITY, sum = 0, squares = 0;
        int where = n > 0 ? 0 : -1;
        for (int i = 0; i < n; i++) {
            top = isnan(top) || isnan(x[i]) ? NAN : fmax(top, x[i]);
            where = x[i] > x[where] ? i : where;
            sum += x[i] * v[i];
            squares += v[i] * v[i];
        }
        double want[] = {top, where, n > 0 ? v[where] : 0, sum / n, sqrt(squares)};
        for (int i = 0; i < 5; i++)
            CHECKF(same_real(got[i][m], m == SKIPPED ? UNTOUCHED : want[i]),
                   "%s, n = %d: result %d of member %d is %g, not %g", how, n, i, m, got[i][m],
                   want[i]);
    }
}

/* The CPU is the lower rank. It runs first, and leaves its packet here for the device. */
static _Alignas(8) char lower[1 << 14];

static const char *keep(void *user, const plait_packet *packet, int wait)
{
    (void)user, (void)wait;
    if (packet->size > sizeof lower)
        return "the packet is too large for the test";
    memcpy(lower, packet->data, packet->size);
    return NULL;
}

static const char *merge(void *user, const plait_packet *packet, int wait)
{
    (void)user, (void)wait;
    for (size_t i = 0; packet->is_sum && i < packet->size / sizeof(double); i++)
        ((double *)packet->data)[i] += load_number(PLAIT_F64, lower, (int64_t)i).re;
    if (!packet->is_sum)
        plait_merge_packets(lower, packet->data, packet->size);
    return NULL;
}

static void check_survey(const plait_kernel *on_cpu, const plait_kernel *kernel, int n, int cut)
{
    double results[5][BATCH];
    survey(&device, kernel, n, 0, n, results);
    judge_survey(n, results, "whole");

    require_ok(
        plait_set_exchange(cpu.ctx, &(plait_exchange){sizeof(plait_exchange), .begin = keep}));
    require_ok(
        plait_set_exchange(device.ctx, &(plait_exchange){sizeof(plait_exchange), .begin = merge}));
    survey(&cpu, on_cpu, n, 0, cut, results);
    survey(&device, kernel, n, cut, n - cut, results);
    judge_survey(n, results, "across ranks");
    require_ok(plait_set_exchange(cpu.ctx, NULL));
    require_ok(plait_set_exchange(device.ctx, NULL));
}

static void check_reductions(void)
{
    const plait_kernel *on_cpu = compile(cpu.ctx, SURVEY), *kernel = compile(device.ctx, SURVEY);
    fill_whole();
    check_survey(on_cpu, kernel, MOST / BATCH, 3);
    check_survey(on_cpu, kernel, 37, 37);
    check_survey(on_cpu, kernel, 0, 0);
    xs[4] = NAN; /* the first of the upper rank, where it must not win */
    xs[5] = 1000;
    check_survey(on_cpu, kernel, 37, 4);
    xs[0] = NAN; /* the first of all, where it must */
    check_survey(on_cpu, kernel, 37, 0);
    for (int i = 0; i < MOST; i++)
        xs[i] = -INFINITY;
    check_survey(on_cpu, kernel, 37, 0);
}

/* ---- Binned sums ---- */

/* Sizes wander over `range` binary orders around 2^centre, so that tops rise in mid-run. */
static void check_bits(plait_type type, int centre, int range, double special)
{
    enum { N = 1100 };
    static char x[N * 16], y[N * 16];
    for (int i = 0; i < N; i++) {
        int exponent = centre + (int)random_below(&seed, 1 + range * i / N) - range / 2;
        struct number value = {ldexp(random_real(&seed), exponent), ldexp(i % 3, exponent)};
        store_number(type, x, i, i == 700 ? (struct number){special, 0} : value);
        store_number(type, y, i, (struct number){random_real(&seed), random_real(&seed)});
    }
    plait_view host[] = {plait_host(type, x, N), plait_host(type, y, N)};
    plait_view own[] = {put_bytes(type, N, x), put_bytes(type, N, y)};
    double want[4] = {0}, got[4] = {0};
    CHECK_OK(plait_dot(cpu.ctx, host[0], host[1], plait_host(type, want, 1)));
    CHECK_OK(plait_dot(device.ctx, own[0], own[1], plait_host(type, got, 1)));
    CHECK_OK(plait_nrm2(cpu.ctx, host[0], plait_host(real_type(type), want + 2, 1)));
    CHECK_OK(plait_nrm2(device.ctx, own[0], plait_host(real_type(type), got + 2, 1)));
    CHECKF(same_number(load_number(type, got, 0), load_number(type, want, 0)) &&
               same_number(load_number(real_type(type), got + 2, 0),
                           load_number(real_type(type), want + 2, 0)),
           "%s around 2^%d has other bits than on the CPU", plait_type_name(type), centre);
    free_vectors();
}

static void check_binned(plait_type type)
{
    int most = type_format(type)->max_exponent, digits = type_is_double(type) ? 53 : 24;
    check_bits(type, 0, 8, 0);
    check_bits(type, 0, 2 * most - 30, 0);
    check_bits(type, most - 20, 30, 0);
    check_bits(type, -most, 2 * digits, 0);
    check_bits(type, 0, 8, -INFINITY);
}

static void check_reproducible(void)
{
    double sum = 0;
    plait_view one = put_filled(PLAIT_F64, 1, 1);
    require_ok(plait_set_reproducible(cpu.ctx, true));
    require_ok(plait_set_reproducible(device.ctx, true));
    if (plait_dot(device.ctx, one, one, plait_f64(&sum, 1)) == PLAIT_ERR_UNSUPPORTED) {
        check_skip("%s", plait_last_error());
        return;
    }
    check_reductions();
    check_binned(PLAIT_F64);
    check_binned(PLAIT_C32);
}

/* ---- Indices and integers ---- */

static void check_indices(plait_type type, plait_type index_type)
{
    enum { N = 1300, REACH = 7 };
    static double at[N], zeros[N];
    double sums[REACH] = {0};
    fill_whole();
    for (int i = 0; i < N; i++) {
        at[i] = (double)random_below(&seed, REACH) + 1;
        sums[(int)at[i] - 1] += xs[i];
    }
    const plait_kernel *kernel =
        compile(device.ctx, "kernel f(index i, in x, in v[i], inout y[i], inout integer m) {\n"
                            "    y[i] += x; m += re(v[i]) / 2\n"
                            "}");
    plait_view y = put_reals(type, REACH, zeros), m = put_reals(index_type, N, xs);
    CALL(device.ctx, kernel, plait_from_one(put_reals(index_type, N, at)), put_reals(type, N, xs),
         plait_slice(put_reals(type, 2 * REACH, vs), 0, REACH, 2), y, m);
    static struct number got[N];
    get_numbers(y, got);
    for (int i = 0; i < REACH; i++)
        CHECK(got[i].re == sums[i] && got[i].im == (type_is_complex(type) ? -sums[i] : 0));
    get_numbers(m, got);
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += got[i].re != trunc(xs[i] + vs[2 * ((int)at[i] - 1)] / 2);
    CHECK(wrong == 0);
    free_vectors();
}

/* A complex element is stored whole where it is aligned, and else in parts. */
static void check_scatter(int misalignment)
{
    enum { N = 50 };
    double at[N];
    for (int i = 0; i < N; i++)
        at[i] = i * 7 % N;
    plait_view parts = put_filled(PLAIT_F32, 2 * N + 1, 0), y = parts;
    if (misalignment && y.memory != PLAIT_DEVICE_POINTER)
        return;
    y = plait_vector(y.memory, PLAIT_C32, (char *)y.data + misalignment * sizeof(float), N);
    CALL(device.ctx, compile(device.ctx, "kernel f(index i, in x, out y[i]) { y[i] = x }"),
         put_reals(PLAIT_I32, N, at), put_reals(PLAIT_C32, N, xs), y);
    struct number got[2 * N + 1];
    get_numbers(parts, got);
    for (int i = 0; i < N; i++) {
        const struct number *pair = &got[misalignment + 2 * (int)at[i]];
        CHECK(pair[0].re == xs[i] && pair[1].re == -xs[i]);
    }
    free_vectors();
}

/* ---- A pass with more arguments than OpenCL has to take ---- */

static void check_wide_pass(void)
{
    enum { N = 21, K = 8 };
    fill_whole();
    plait_view x[K], y[K], a = put_reals(PLAIT_F64, K * K, vs);
    for (int k = 0; k < K; k++) {
        x[k] = put_reals(PLAIT_F64, N, xs + k * N);
        y[k] = put_filled(PLAIT_F64, N, 0);
    }
    const plait_kernel *kernel = compile(
        device.ctx, "kernel f(scalar a[j, k], in x[j], inout y[k]) { y[k] += a[j, k] * x[j] }");
    CALL(device.ctx, kernel, a, plait_list(x, K), plait_list(y, K));
    CALL(device.ctx, kernel, plait_f64(vs + 1, K * K), plait_list(x, K), plait_list(y, K));
    for (int k = 0; k < K; k++) {
        struct number got[N];
        get_numbers(y[k], got);
        for (int i = 0; i < N * K; i++)
            got[i % N].re -= (vs[i / N * K + k] + vs[i / N * K + k + 1]) * xs[i];
        for (int i = 0; i < N; i++)
            CHECKF(got[i].re == 0, "element %d of y[%d] is off by %g", i, k, got[i].re);
    }
    free_vectors();
}

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    if (!device.info->has_f64)
        check_skip_all("the device has no f64");
    check_reductions();
    check_indices(PLAIT_C32, PLAIT_I32);
    check_indices(PLAIT_F64, PLAIT_I64);
    check_scatter(0);
    check_scatter(1);
    check_wide_pass();

    check_reproducible();
    return device_finish();
}
