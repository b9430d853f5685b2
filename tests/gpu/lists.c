/* How lists are cut into passes on a GPU: the streams that 16 x 16 blocks move, counted as the back
 * end gets each pass, and their values. Usage: lists DEVICE [cpu-shape] */
#include "codegen/gpu/gpu.h"
#include "core/kernel.h"
#include "expect.h"

enum { K = 16, N = 601 }; /* more than one group takes, with a tail */

static plait_context *ctx;
static const struct pl_backend *backend;
static int streams;

static plait_status count_and_run(void *device, struct pl_plan *plan, const struct pl_call *call,
                                  enum pl_intent intent)
{
    streams += plan->facts->reads + plan->facts->writes;
    return backend->run(device, plan, call, intent);
}

/* A plan that is only counted needs no program. */
struct counted {
    struct pl_plan plan;
    struct pl_ir *ir;
};

static plait_status lower_only(void *device, const plait_kernel *kernel,
                               const struct pl_signature *signature, struct pl_plan **plan)
{
    (void)device;
    struct counted *made = calloc(1, sizeof *made);
    if (!made)
        exit(1);
    NEED(pl_kernel_ir(kernel, signature, &made->ir));
    made->plan.facts = &made->ir->facts;
    *plan = &made->plan;

    /* CUDA and HIP take all the arguments, and the least OpenCL device all the pointers. */
    struct pl_gpu_target target = {&pl_opencl_dialect, .has_f64 = true, .argument_bytes = 4096};
    CHECK(!pl_gpu_schedule(made->ir, target).slots_in_scratch);
    target.argument_bytes = 1024;
    CHECK(pl_gpu_schedule(made->ir, target).argument_bytes <= 1024);
    return PLAIT_OK;
}

static void drop_counted(void *device, struct pl_plan *plan)
{
    (void)device;
    free(((struct counted *)plan)->ir);
    free(plan);
}

static plait_status count_only(void *device, struct pl_plan *plan, const struct pl_call *call,
                               enum pl_intent intent)
{
    (void)device, (void)call, (void)intent;
    streams += plan->facts->reads + plan->facts->writes;
    return PLAIT_OK;
}

/* The streams of a kernel with K members in each list, all of `type`. */
static int count_streams(const char *name_or_formula, plait_type type)
{
    const plait_kernel *kernel = NULL;
    NEED(strchr(name_or_formula, ' ') ? plait_compile(ctx, name_or_formula, NULL, &kernel)
                                      : plait_find_kernel(name_or_formula, &kernel));
    static plait_view members[PL_MAX_PARAMS][K];
    plait_view all, args[PL_MAX_PARAMS];
    int count = plait_kernel_parameter_count(kernel);
    NEED(plait_alloc(ctx, type, count * K * K, &all));
    for (int i = 0; i < count; i++) {
        plait_parameter p;
        NEED(plait_kernel_parameter(kernel, i, &p));
        for (int k = 0; k < K; k++)
            members[i][k] = plait_slice(all, (i * K + k) * K, K, 1);
        args[i] = !p.is_vector
                      ? plait_slice(all, i * K * K, (p.has_j ? K : 1) * (p.has_k ? K : 1), 1)
                  : p.has_j || p.has_k ? plait_list(members[i], K)
                                       : members[i][0];
    }
    streams = 0;
    OK(plait_run(ctx, kernel, args, count));
    NEED(plait_free(ctx, &all));
    return streams;
}

static void check_streams(void)
{
    static const char weighted[] = "kernel f(in x[j], in y[k], in w) -> (g[j, k]) {\n"
                                   "    g[j, k] = sum(w * x[j] * y[k])\n}";
    static const char distances[] = "kernel f(in x[j], in y[k]) -> (d[j, k]) {\n"
                                    "    d[j, k] = norm(x[j] - y[k])\n}";
    static const char turned[] = "kernel f(in real x[j], in real y[k]) -> (g[j, k]) {\n"
                                 "    g[j, k] = re(sum(complex(x[j], 1) * complex(1, y[k])))\n}";
    static const char hidden[] = "const i = complex(0, 1)\n"
                                 "kernel f(in x[j], in y[k]) -> (g[j, k]) {\n"
                                 "    g[j, k] = re(sum((x[j] + i) * (y[k] + i)))\n}";
    static const char scaled[] = "kernel f(scalar b, scalar a[j, k], in x[j], inout y[k]) {\n"
                                 "    y[k] += b * a[j, k] * x[j]\n}";
    static const char crowded[] =
        "kernel f(scalar s[k], in a[k], in b[k], in c[k], in d[k], in e[k], in g[k], in h[k],\n"
        "         out y[k]) { y[k] = s[k] + a[k] + b[k] + c[k] + d[k] + e[k] + g[k] + h[k] }";
    static const struct {
        const char *kernel;
        plait_type type;
        int streams;
    } cases[] = {
        {"block_dot", PLAIT_F64, 64},
        {"block_dot", PLAIT_F32, 64},
        {"block_dot_re", PLAIT_F16, 64},
        {weighted, PLAIT_F64, 68},
        {"block_axpy", PLAIT_F64, 96},
        {"block_axpy", PLAIT_BF16, 96},
        {"block_axpyz", PLAIT_F32, 96},
        {"mdot", PLAIT_C64, 18},
        {"maxpy", PLAIT_F64, 20},
        {crowded, PLAIT_F64, 128},
        /* A launch has 64 scalars, so this one takes 8 x 7. */
        {scaled, PLAIT_F64, 112},
        /* A complex matrix takes twice the registers. */
        {"block_axpy", PLAIT_C64, 144},
        /* These have three or four accumulators for each result. */
        {"block_dot", PLAIT_C64, 128},
        {distances, PLAIT_F64, 128},
        {turned, PLAIT_F64, 128},
        {hidden, PLAIT_F64, 128},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int got = count_streams(cases[i].kernel, cases[i].type);
        CHECKF(got == cases[i].streams, "%s in %s moves %d streams, not %d", cases[i].kernel,
               plait_type_name(cases[i].type), got, cases[i].streams);
    }
}

/* y[k] += (2j - k) x[j], and then the inner products of x and y. All is exact. */
static void check_values(void)
{
    static double host[2][K][N], a[K * K], dots[K * K];
    plait_view all, lists[2][K];
    NEED(plait_alloc(ctx, PLAIT_F64, 2 * K * N, &all));
    for (int m = 0; m < 2 * K; m++) {
        lists[m / K][m % K] = plait_slice(all, m * N, N, 1);
        for (int i = 0; i < N; i++)
            host[m / K][m % K][i] = (m * 7 + i * i) % 23 - 11;
    }
    for (int j = 0; j < K; j++)
        for (int k = 0; k < K; k++)
            a[j * K + k] = 2 * j - k;
    NEED(plait_transfer(ctx, plait_f64(&host[0][0][0], 2 * K * N), all));
    plait_view x = plait_list(lists[0], K), y = plait_list(lists[1], K);
    streams = 0;
    OK(plait_block_axpy(ctx, plait_f64(a, K * K), x, y));
    OK(plait_block_dot(ctx, x, y, plait_f64(dots, K * K)));
    CHECK(streams == 96 + 64);

    for (int k = 0; k < K; k++) {
        for (int i = 0; i < K * N; i++)
            host[1][k][i % N] += a[i / N * K + k] * host[0][i / N][i % N];
        for (int j = 0; j < K; j++) {
            double want = 0;
            for (int i = 0; i < N; i++)
                want += host[0][j][i] * host[1][k][i];
            CHECKF(dots[j * K + k] == want, "product (%d, %d) is %g, not %g", j, k, dots[j * K + k],
                   want);
        }
    }
    NEED(plait_free(ctx, &all));
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    need_device(argv[1]);
    for (int runs = 0; runs < (argc > 2 ? 1 : 2); runs++) {
        NEED(plait_open(argv[1], &ctx));
        backend = ctx->backend;
        struct pl_backend counting = *backend;
        counting.run = runs ? count_and_run : count_only;
        counting.plan = runs ? backend->plan : lower_only;
        counting.drop = runs ? backend->drop : drop_counted;
        ctx->backend = &counting;
        if (argc > 2)
            CHECK(count_streams("block_dot", PLAIT_F64) == 128);
        else
            runs ? check_values() : check_streams();
        plait_close(ctx);
    }
    return check_summary();
}
