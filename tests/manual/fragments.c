/* The manual's fragments of C that need only the CPU. `pages` checks that each is in here.
 * They ignore statuses, so any failure is found at the end, by its message. */
#include "device.h"

#include <math.h>
#include <string.h>

/* A stand-in for the caller's own matrix. */
static void multiply(double matrix, const double *p, double *q)
{
    for (int i = 0; i < 2; i++)
        q[i] = matrix * p[i];
}

static void apply_matrix(plait_view w, plait_view q)
{
    multiply(3, w.data, q.data);
}

static void api_first_calls(void)
{
    double a[] = {1, 2, 2, 0, 3, 4}, b[6] = {0}, d = 0, norms[2] = {0};

    plait_context *ctx;
    plait_open("cpu", &ctx);

    plait_view x = plait_f64(a, 6), y = plait_f64(b, 6);
    plait_axpy(ctx, plait_val(2), x, y);
    plait_dot(ctx, x, y, plait_f64(&d, 1));
    plait_nrm2(ctx, plait_split(x, 2), plait_f64(norms, 2));

    plait_close(ctx);

    CHECK(d == 68 && norms[0] == 3 && norms[1] == 5);
}

static void api_own_kernel(plait_context *ctx)
{
    plait_view x = put_filled(PLAIT_F64, 2, 1), y = put_filled(PLAIT_F64, 2, 3);
    double yy = 0;

    const plait_kernel *kernel;
    plait_compile(ctx,
                  "kernel step(scalar a, in x, inout y) -> (yy) { y += a * x; yy = sum(abs2(y)) }",
                  NULL, &kernel);
    plait_run(ctx, kernel, (plait_view[]){plait_val(2), x, y, plait_f64(&yy, 1)}, 4);

    CHECK(yy == 50);
}

static void api_several_kernels(plait_context *ctx)
{
    const char *text = "kernel one(out x) { x = 1 }\nkernel two(out x) { x = 2 }";

    const plait_kernel *kernels[8];
    int count;
    plait_compile_all(ctx, text, "physics.plait", kernels, 8, &count);

    CHECK(count == 2 && !strcmp(plait_kernel_name(kernels[1]), "two"));
}

static void api_bound_call(plait_context *ctx)
{
    plait_view x = put_filled(PLAIT_F64, 2, 2520), y = put_filled(PLAIT_F64, 2, 0);

    double alpha;
    const plait_kernel *axpy;
    plait_bound *update;
    plait_find_kernel("axpy", &axpy);
    plait_bind(ctx, axpy, (plait_view[]){plait_f64(&alpha, 1), x, y}, 3, &update);

    for (int i = 1; i <= 10; i++) {
        alpha = 1.0 / i;
        plait_bound_run(update);
    }
    plait_bound_free(update);

    CHECK(fabs(get_number(y, 1).re - 7381) < 1e-9); /* 1 + 1/2 + ... + 1/10 = 7381/2520 */
}

static void api_flat_entries(void)
{
    const int64_t n = 2;
    double x[] = {1, 2}, y[] = {3, 4}, d = 0, a = 3, b = 4, c = 0, s = 0;
    float u[] = {1, -5}, v[] = {2, 1}, z[] = {2, 4, 6, 8};
    int64_t position = 0;

    plait_axpy_f64(n, 2.0, x, 1, y, 1);
    plait_dot_f32_f64(n, u, 1, v, 1, &d);
    plait_scal_c32_r(n, 0.5f, z, 1);
    plait_iamax_f32(n, u, 1, &position);
    plait_rotg_f64(&a, &b, &c, &s);

    CHECK(y[1] == 8 && d == -3 && z[3] == 4 && position == 1);
    CHECK(fabs(c - 0.6) < 1e-15 && fabs(s - 0.8) < 1e-15);
}

static void tutorial_bound_call(plait_context *ctx)
{
    const char *text = "kernel step(scalar damping, in f, inout v, inout x) -> (speed) {\n"
                       "    v = f + damping * v;  x += v;  speed = norm(v) }";
    const plait_kernel *step = NULL;
    double speed = 0;
    plait_view args[] = {plait_val(0.5), put_filled(PLAIT_F64, 4, 1), put_filled(PLAIT_F64, 4, 0),
                         put_filled(PLAIT_F64, 4, 0), plait_f64(&speed, 1)};
    int failed = plait_compile(ctx, text, NULL, &step);

    plait_bound *call = NULL;
    failed = failed || plait_bind(ctx, step, args, 5, &call);
    for (int i = 0; i < 100 && !failed; i++)
        failed = plait_bound_run(call);
    plait_bound_free(call);

    CHECK(!failed && speed == 4 && fabs(get_number(args[3], 0).re - 198) < 1e-9);
}

static void deferred_calls(plait_context *ctx)
{
    enum { N = 10000 }; /* shorter vectors are not queued */
    plait_view p = put_filled(PLAIT_F64, N, 1), q = put_filled(PLAIT_F64, N, 2),
               x = put_filled(PLAIT_F64, N, 0), r = put_filled(PLAIT_F64, N, 3);
    double alpha = 0.5, rho = N, rr = 0, matrix = 3;

    plait_set_deferred(ctx, 1);

    plait_axpy(ctx, plait_val(alpha), p, x);
    plait_axpy(ctx, plait_val(-alpha), q, r);
    plait_dot(ctx, r, r, plait_f64(&rr, 1));

    plait_axpby(ctx, plait_val(1), r, plait_val(rr / rho), p);
    plait_flush(ctx);
    multiply(matrix, p.data, q.data);

    CHECK(rr == 4 * N && get_number(x, 0).re == 0.5 && get_number(q, 0).re == 18);
    CHECK_OK(plait_set_deferred(ctx, 0));
}

static void split_form(plait_context *ctx)
{
    plait_view r = put_filled(PLAIT_F64, 2, 1), u = put_filled(PLAIT_F64, 2, 2),
               w = put_filled(PLAIT_F64, 2, 3), q = put_filled(PLAIT_F64, 2, 0),
               ru = put_filled(PLAIT_F64, 1, 0), wu = put_filled(PLAIT_F64, 1, 0);

    plait_reduce_defer(ctx);
    plait_dot(ctx, r, u, ru);
    plait_dot(ctx, w, u, wu);
    plait_reduce_begin(ctx);
    apply_matrix(w, q);
    plait_reduce_end(ctx);

    CHECK(get_number(ru, 0).re == 4 && get_number(wu, 0).re == 12);
}

static void fixed_point(plait_context *ctx)
{
    const int64_t sites = 2;
    plait_view source = put_filled(PLAIT_C32, 12 * sites, 2),
               x = put_filled(PLAIT_C64, 12 * sites, 1), a = plait_val(3), b = plait_val(0.5),
               r = plait_fixed(new_vector(PLAIT_CQ16, 12 * sites), new_vector(PLAIT_F32, sites),
                               12);
    CHECK_OK(plait_convert(ctx, source, r));

    plait_view integers, scales;
    plait_alloc(ctx, PLAIT_CQ16, 12 * sites, &integers);
    plait_alloc(ctx, PLAIT_F32, sites, &scales);
    plait_view p = plait_fixed(integers, scales, 12);

    plait_convert(ctx, source, p);
    plait_axpy_zpbx(ctx, a, p, x, r, b);
    plait_convert(ctx, p, source);

    CHECK(fabs(get_number(x, 23).re - 7) < 1e-3 && fabs(get_number(source, 23).re - 3) < 1e-3);
    plait_free(ctx, &integers);
    plait_free(ctx, &scales);
}

static void scalars_on_the_device(plait_context *ctx)
{
    enum { PQ = 2 };
    const int old = 0, new = 1;
    plait_view p = put_filled(PLAIT_F64, 2, 1), q = put_filled(PLAIT_F64, 2, 2),
               x = put_filled(PLAIT_F64, 2, 0), r = put_filled(PLAIT_F64, 2, 3),
               s = put_filled(PLAIT_F64, 3, 2);

    plait_dot(ctx, p, q, plait_at(s, PQ));
    plait_cg_update(ctx, plait_at(s, old), plait_at(s, PQ), p, q, x, r, plait_at(s, new));
    plait_cg_direction(ctx, plait_at(s, new), plait_at(s, old), r, p);

    CHECK(get_number(x, 0).re == 0.5 && get_number(s, new).re == 8 && get_number(p, 0).re == 6);
}

static void migration(plait_context *ctx)
{
    plait_view x = put_filled(PLAIT_F64, 2, 1), y = put_filled(PLAIT_F64, 2, 2);
    const double a = 3;

    plait_axpbyz(ctx, plait_val(1), x, plait_val(a), y, y);

    CHECK(get_number(y, 1).re == 7);
}

int main(void)
{
    device_open("cpu");
    api_first_calls();
    api_own_kernel(device.ctx);
    api_several_kernels(device.ctx);
    api_bound_call(device.ctx);
    api_flat_entries();
    tutorial_bound_call(device.ctx);
    deferred_calls(device.ctx);
    split_form(device.ctx);
    fixed_point(device.ctx);
    scalars_on_the_device(device.ctx);
    migration(device.ctx);
    CHECKF(!*plait_last_error(), "%s", plait_last_error());
    return device_finish();
}
