/* What global reductions give. */
#include "ranks.h"

#include <math.h>

void test_same_bits(void)
{
    static const plait_type types[] = {PLAIT_F64,  PLAIT_C32, PLAIT_F32, PLAIT_C64,
                                       PLAIT_BF16, PLAIT_F16, PLAIT_C16, PLAIT_CBF16};
    for (int t = 0; t < (team.quick ? 2 : COUNT(types)); t++) {
        struct trial trial = trial_make(types[t], 1501, 0, 70, 11 + t);
        enum calls calls = team.quick || t > 1 ? FUSED_CALL : ALL_CALLS;
        for (int empty = -1; empty < team.size; empty += 2) {
            trial_check(&trial, own_part(trial.n, empty), calls);
            trial_shuffle(&trial);
        }
        trial_free(&trial);
    }

    /* Each rank has another number of threads, and most have enough elements for them. */
    static struct trial large;
    if (!large.n)
        large = trial_make(PLAIT_F64, 100003, 0, 70, 5);
    require_ok(plait_set_threads(1 + (team.rank + team.size) % 4));
    trial_check(&large, own_part(large.n, -1), FUSED_CALL);
    require_ok(plait_set_threads(0));
}

enum { N = 61 };

static double norm_of(const double *x, int64_t n, int empty)
{
    double norm = -1;
    CHECK_OK(plait_nrm2(device.ctx, put_part(x, own_part(n, empty)), plait_f64(&norm, 1)));
    return norm;
}

static void test_norms(int empty)
{
    static const double scales[] = {1, 0x1p1019, 0x1p509, 0x1p-600, 0x1p-1074, 0};
    double x[N];
    for (int s = 0; s < COUNT(scales); s++) {
        for (int i = 0; i < 49; i++)
            x[i] = 3 * scales[s];
        double got = norm_of(x, 49, empty);
        CHECKF(got == 21 * scales[s], "the norm at scale %a is %a", scales[s], got);
    }
    /* The first and the last rank keep their squares on different scales. */
    x[0] = 0x3p479, x[24] = 0x1p-700, x[48] = 0x4p479;
    CHECK(norm_of(x, 49, empty) == 0x5p479);
    x[48] = -INFINITY;
    CHECK(norm_of(x, 49, empty) == INFINITY);
    x[0] = NAN;
    CHECK(isnan(norm_of(x, 49, empty)));
    CHECK(norm_of(x, 0, empty) == 0);
    free_vectors();
}

static const char survey[] = "kernel survey(in x, in v) -> (at, value, top, mean) {\n"
                             "    at = argmax(x); value = atmax(x, v); top = max(x)\n"
                             "    mean = sum(v) / n\n"
                             "}";

/* Against a serial search, with results on the device. v[i] is 2 i. */
static void check_survey(const plait_kernel *kernel, const double *x, int empty)
{
    double v[N];
    int64_t want = 0, got = -2;
    bool any_nan = false;
    for (int i = 0; i < N; i++) {
        v[i] = 2 * i;
        want = x[i] > x[want] ? i : want;
        any_nan |= isnan(x[i]);
    }
    struct part part = own_part(N, empty);
    plait_view at = new_vector(PLAIT_I64, 1), out = new_vector(PLAIT_F64, 3);
    plait_view args[] = {put_part(x, part), put_part(v, part), at,
                         plait_at(out, 0),  plait_at(out, 1),  plait_at(out, 2)};
    CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
    CHECK_OK(plait_transfer(device.ctx, at, plait_i64(&got, 1)));
    CHECKF(got == want, "%d ranks: position %ld, not %ld", team.size, (long)got, (long)want);
    CHECK(get_number(out, 0).re == v[want]);
    CHECK(same_real(get_number(out, 1).re, any_nan ? NAN : x[want]));
    CHECK(get_number(out, 2).re == N - 1);
    free_vectors();
}

static void test_positions(const plait_kernel *kernel, int empty)
{
    /* The start of each rank's part is where a local rule could be taken for the global one. */
    int64_t starts[team.size], first = own_part(N, empty).first;
    MPI_Allgather(&first, 1, MPI_INT64_T, starts, 1, MPI_INT64_T, team.comm);
    double x[N];
    for (int r = 0; r < team.size && starts[r] < N - 1; r++) {
        for (int i = 0; i < N; i++)
            x[i] = i > starts[r] ? 5 : -i; /* ties on all later ranks */
        check_survey(kernel, x, empty);
        x[starts[r]] = NAN;
        check_survey(kernel, x, empty);
        x[N - 1] = INFINITY;
        check_survey(kernel, x, empty);
    }
    for (int i = 0; i < N; i++)
        x[i] = -INFINITY;
    check_survey(kernel, x, empty);

    int64_t at = -2;
    CHECK_OK(plait_iamax(device.ctx, new_vector(PLAIT_F64, 0), plait_i64(&at, 1)));
    CHECK(at == -1);
}

/* Left alone, a CPU and a GPU would cut these lists into different tiles. */
static void test_block(void)
{
    enum { ROWS = 8, COLUMNS = 8 };
    int64_t length = own_part(N, -1).length;
    plait_view x[ROWS], y[COLUMNS];
    double dots[ROWS * COLUMNS];
    for (int j = 0; j < ROWS; j++)
        x[j] = put_filled(PLAIT_F64, length, 1 + 10 * j);
    for (int k = 0; k < COLUMNS; k++)
        y[k] = put_filled(PLAIT_F64, length, 1 + k);
    CHECK_OK(plait_block_dot(device.ctx, plait_list(x, ROWS), plait_list(y, COLUMNS),
                             plait_f64(dots, COUNT(dots))));
    for (int j = 0; j < ROWS; j++)
        for (int k = 0; k < COLUMNS; k++)
            CHECK(dots[j * COLUMNS + k] == N * (1 + 10 * j) * (1 + k));
    free_vectors();
}

/* The list is too long for one pass, and one rank has no elements. */
static void test_folds(void)
{
    enum { MEMBERS = 10 };
    const plait_kernel *kernel = NULL;
    plait_view v[MEMBERS];
    double got[MEMBERS + 2];
    for (int k = 0; k < MEMBERS; k++)
        v[k] = put_filled(PLAIT_F64, own_part(N, 0).length, k);
    require_ok(plait_compile(device.ctx,
                             "kernel f(in v[k]) -> (gaps[k], many, each) {\n"
                             "    gaps[k] = sum(largest(v[k]) - v[k])\n"
                             "    many = count(total(v[k]) == 45); each = all(total(1) == 10) }",
                             NULL, &kernel));
    const plait_view args[] = {plait_list(v, MEMBERS), plait_f64(got, MEMBERS),
                               plait_f64(got + MEMBERS, 1), plait_f64(got + MEMBERS + 1, 1)};
    CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
    for (int k = 0; k < MEMBERS; k++)
        CHECK(got[k] == N * (MEMBERS - 1 - k));
    CHECK(got[MEMBERS] == N && got[MEMBERS + 1] == 1);
    plait_kernel_free(kernel);
    free_vectors();
}

/* The sites' x is 2 and their r is 1, but for one element. One rank has none. */
static void test_sites(void)
{
    enum { ODD = 3 * (N - 4) + 1 };
    double x[3 * N], r[3 * N], got[3];
    int64_t at = -2;
    for (int i = 0; i < 3 * N; i++)
        x[i] = 2, r[i] = i == ODD ? 5 : 1;
    struct part part = own_part(N, 0);
    part.first *= 3, part.length *= 3;
    const plait_view own = put_part(r, part);
    CHECK_OK(plait_heavy_quark3(device.ctx, put_part(x, part), own, plait_f64(got, 1),
                                plait_f64(got + 1, 1), plait_f64(got + 2, 1)));
    CHECK(got[0] == 12 * N && got[1] == 3 * N + 24 && got[2] == (N / 4.0 + 2) / N);
    CHECK_OK(plait_iamax(device.ctx, plait_interleaved(own, 3), plait_i64(&at, 1)));
    CHECK_OK(plait_mean(device.ctx, plait_interleaved(own, 3), plait_f64(got, 1)));
    CHECK(at == ODD && got[0] == (3.0 * N + 4) / (3 * N));
    free_vectors();
}

/* Each rank has some rows of a grid, with a ghost cell after each; the first rank has none. */
static void test_grid(void)
{
    enum { ROWS = 7, ROW = 5 };
    const struct part rows = own_part(ROWS, 0);
    const plait_kernel *kernel;
    double u[ROWS * (ROW + 1)] = {0}, mean = 0;
    int64_t at = -1;
    u[5 * (ROW + 1) + 3] = 70;
    require_ok(plait_compile(device.ctx,
                             "kernel f(in u) -> (at, mean) {\n"
                             "    at = argmax(shift(u, 1, 0)); mean = sum(u + position(0)) / n }",
                             NULL, &kernel));
    const plait_shape shape = plait_dense(2, (int64_t[]){ROW + 1, rows.length});
    const plait_view own =
        put_part(u, (struct part){rows.first * (ROW + 1), rows.length * (ROW + 1)});
    const plait_view args[] = {plait_grid(own, &shape), plait_i64(&at, 1), plait_f64(&mean, 1)};
    CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
    CHECKF(at == 5 * ROW + 2 && mean == 4, "position %lld, and mean %g", (long long)at, mean);
    plait_kernel_free(kernel);
    free_vectors();
}

void test_values(void)
{
    static const plait_kernel *kernel; /* the context frees it */
    if (!kernel)
        require_ok(plait_compile(device.ctx, survey, NULL, &kernel));
    const int empties[] = {0, team.size / 2 + 1};
    for (int e = 0; e < COUNT(empties); e++) {
        test_norms(empties[e]);
        test_positions(kernel, empties[e]);
    }
    test_block();
    test_folds();
    test_sites();
    test_grid();
}
