/* No table and no count of threads changes a bit: every choice on and off, on up to 64 threads,
 * compiled and interpreted. */
#include "check.h"
#include "cpu/tuning.h"

#include <math.h>
#include <plait/grid.h>
#include <plait/plait.h>
#include <stdlib.h>
#include <string.h>

/* Long enough for 64 threads to have spans of a sum in f32, and three to have distant ones. */
enum { N = 300007, VECTORS = 7, LIST = 5, MEMBERS = 300, SIDE = 66 };

static float start[VECTORS][N];
static int32_t shuffled[N], repeated[N];
static struct data {
    _Alignas(64) float vectors[VECTORS][N + 9]; /* whole lines, so that stores can stream */
    int64_t position;
    float results[MEMBERS];
} now, first;

/* The letters are those of `argument`. */
static const struct call {
    const char *kernel, *arguments;
} calls[] = {{"copy", "01"},
             {"scal", "a0"},
             {"axpy", "a01"},
             {"axpbyz", "a0a12"},
             {"dot", "01r"},
             {"nrm2", "0r"},
             {"nrm2", "6r"},
             {"iamax", "0p"},
             {"axpy_dot", "a012r"},
             {"axpbyz_sumsq", "a0a12r"},
             {"cg_update", "aa0123r"},
             {"mdot", "L5l"},
             {"dot", "BCb"},
             {"axpy", "aBC"},
             {"dot", "GHr"},
             {"axpy", "aGH"},
             {"scatter", "s01"},
             {"scatter_add", "s01"},
             {"scatter", "t01"},
             {"scatter_add", "t01"},
             {"gather_scatter_add", "ts01"},
             {"gather_scatter_add", "st01"}};

static plait_view argument(char letter)
{
    static plait_view list[LIST];
    static plait_shape interior;
    interior = plait_interior(plait_dense(3, (int64_t[]){SIDE, SIDE, SIDE}), 1);
    for (int v = 0; v < LIST; v++)
        list[v] = plait_f32(now.vectors[v], N);
    switch (letter) {
    case 'a': return plait_val(0.3);
    case 'r': return plait_f32(now.results, 1);
    case 'l': return plait_f32(now.results, LIST);
    case 'b': return plait_f32(now.results, MEMBERS);
    case 'p': return plait_host(PLAIT_I64, &now.position, 1);
    case 's': return plait_i32(shuffled, N);
    case 't': return plait_i32(repeated, N);
    case 'L': return plait_list(list, LIST);
    case 'B':
    case 'C': return plait_batch(plait_f32(now.vectors[letter - 'B'], 990), MEMBERS, 1000);
    case 'G':
    case 'H': return plait_grid(plait_f32(now.vectors[letter - 'G'], N), &interior);
    default: return plait_f32(now.vectors[letter - '0'], N);
    }
}

static void run(plait_bound *bound, int threads, int choices)
{
    struct pl_tuning tuning = {{0}};
    tuning.from[PL_DISTANT_UPDATES] = tuning.from[PL_DISTANT_REDUCTIONS] =
        choices & 1 ? 0 : INFINITY;
    tuning.from[PL_PREFETCH_UPDATES] = tuning.from[PL_PREFETCH_REDUCTIONS] =
        choices & 2 ? 0 : INFINITY;
    tuning.from[PL_STREAMING_STORES] = choices & 4 ? 0 : INFINITY;
    pl_set_tuning(pl_saved_tuning(), threads, tuning);
    memset(now.results, 0, sizeof now.results);
    now.position = -1;
    for (int v = 0; v < VECTORS; v++)
        memcpy(now.vectors[v], start[v], sizeof *start);
    CHECK(plait_set_threads(threads) == PLAIT_OK);
    CHECKF(plait_bound_run(bound) == PLAIT_OK, "%s", plait_last_error());
}

static void check_call(plait_context *ctx, const plait_kernel *kernel, const struct call *call,
                       bool is_reference)
{
    static const int counts[] = {1, 3, 64};
    plait_view arguments[8];
    plait_bound *bound = NULL;
    int count = 0;
    for (; call->arguments[count]; count++)
        arguments[count] = argument(call->arguments[count]);
    if (!CHECKF(plait_bind(ctx, kernel, arguments, count, &bound) == PLAIT_OK, "%s",
                plait_last_error()))
        return;
    if (is_reference) {
        run(bound, 1, 0);
        memcpy(&first, &now, sizeof now);
    }
    for (int t = 0; t < 3; t++)
        for (int choices = 0; choices < 8; choices += is_reference && t < 2 ? 1 : 7) {
            run(bound, counts[t], choices);
            CHECKF(memcmp((char *)&first, (char *)&now, sizeof now) == 0,
                   "%s(%s), %s, differs on %d threads with choices %d", call->kernel,
                   call->arguments, plait_bound_engine(bound), counts[t], choices);
        }
    plait_bound_free(bound);
}

int main(void)
{
    plait_context *ctx = NULL;
    const plait_status status = plait_open("cpu", &ctx);
    if (status == PLAIT_ERR_NO_DEVICE)
        check_skip_all("%s", plait_last_error());
    if (!CHECK(status == PLAIT_OK))
        return check_summary();
    uint32_t seed = 1;
    for (int64_t i = 0; i < N; i++) {
        shuffled[i] = (int32_t)(i * 7919 % N); /* N is a prime */
        repeated[i] = (int32_t)(i * 31 % 1009);
        for (int v = 0; v < VECTORS; v++)
            start[v][i] = (float)(int32_t)(seed = seed * 1664525 + 1013904223) * 0x1p-31F;
    }
    start[6][N / 2] = 1e30F; /* its block is summed again, scaled */
    for (size_t c = 0; c < sizeof calls / sizeof *calls; c++) {
        const plait_kernel *builtin = NULL, *own = NULL;
        if (!CHECK(plait_find_kernel(calls[c].kernel, &builtin) == PLAIT_OK &&
                   plait_compile(ctx, plait_kernel_formula(builtin), NULL, &own) == PLAIT_OK))
            continue;
        check_call(ctx, builtin, &calls[c], true);
        check_call(ctx, own, &calls[c], false);
    }
    plait_close(ctx);
    return check_summary();
}
