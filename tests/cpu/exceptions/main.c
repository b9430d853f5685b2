/* A call raises invalid, overflow or divide-by-zero only where its formula does on its elements.
 * Usage: test_exceptions ENGINE, as plait_bound_engine names it. */
#include "device.h"
#include "formulas.plait.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { SERIOUS = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO, LONGEST = 3000 };

struct trial {
    plait_status (*find)(plait_context *, const plait_kernel **);
    plait_type type, result; /* of the vectors, and of a result if there is one */
    double a, x, y;
    int raises;
    bool shares; /* x is divided among the elements */
};

static const struct trial trials[] = {
    {plait_find_user_quotient, PLAIT_F32, .a = 1, .x = 2, .y = 2},
    {plait_find_user_quotient, PLAIT_F32, .a = INFINITY, .x = 2, .y = 2},
    {plait_find_user_quotient, PLAIT_F32, .a = 1, .x = 2, .y = 0, .raises = FE_DIVBYZERO},
    {plait_find_user_quotient, PLAIT_F32, .a = 1, .x = 0, .y = 0, .raises = FE_INVALID},
    {plait_find_user_quotient, PLAIT_C64, .a = 1, .x = 2, .y = 2},
    {plait_find_user_quotient, PLAIT_C64, .a = 1, .x = 1e308, .y = 1e308},
    {plait_find_user_quotient, PLAIT_C64, .a = 1, .x = 1e-320, .y = 1e-320},
    {plait_find_user_quotient, PLAIT_C64, .a = 1, .x = NAN, .y = NAN},
    {plait_find_user_guarded, PLAIT_F64, .a = 1, .x = 2, .y = 0},
    {plait_find_user_counted, PLAIT_F32, .x = 2},
    {plait_find_user_functions, PLAIT_F32, .a = 1.5, .x = 2, .y = 2},
    {plait_find_user_sum_of_quotients, PLAIT_F32, PLAIT_F64, .a = 1, .x = 2, .y = 2},
    {plait_find_user_sum_of_quotients, PLAIT_F64, PLAIT_F64, 1, 0.9 * DBL_MAX, 1, .shares = true},
    {plait_find_user_sum_of_quotients, PLAIT_F64, PLAIT_F64, 4, DBL_MAX, 1, .raises = FE_OVERFLOW},
    {plait_find_user_length, PLAIT_F32, PLAIT_F32, .a = 1, .x = 3e19, .y = 2},
    {plait_find_user_length, PLAIT_F32, PLAIT_F32, .a = 1, .x = NAN, .y = 2},
    {plait_find_user_length, PLAIT_F32, PLAIT_F32, .a = 1, .x = INFINITY, .y = 2},
    {plait_find_user_length, PLAIT_C64, PLAIT_F64, .a = 1, .x = 1e200, .y = 2},
    {plait_find_user_length, PLAIT_C64, PLAIT_F64, .a = 1, .x = NAN, .y = 2},
};

static plait_view vector(plait_type type, int n, int inc, double value)
{
    static struct number values[2 * LONGEST];
    for (int i = 0; i < n * inc; i++)
        values[i] = i % inc ? (struct number){0, 0} : (struct number){value, value};
    plait_view view = put_numbers(type, (int64_t)n * inc, values);
    view.length = n;
    view.inc = inc;
    return view;
}

/* With traps on, where the CPU has them, an exception that is raised and cleared ends the test. */
static void check_call(const struct trial *t, const plait_kernel *kernel, const char *engine, int n,
                       int inc)
{
    double result;
    const plait_view args[] = {plait_val(t->a),
                               vector(t->type, n, inc, t->shares ? t->x / n : t->x),
                               vector(t->type, n, inc, t->y), vector(t->type, n, inc, 0),
                               plait_host(t->result, &result, 1)};
    const int count = plait_kernel_parameter_count(kernel);
    plait_bound *bound;
    require_ok(plait_prepare(device.ctx, kernel, args, count));
    require_ok(plait_bind(device.ctx, kernel, args, count, &bound));
    CHECKF(strstr(plait_bound_engine(bound), engine), "the engine is %s",
           plait_bound_engine(bound));
    for (int traps = 0; traps < 2; traps++) {
        feclearexcept(FE_ALL_EXCEPT);
        const bool has_traps = traps && feenableexcept(SERIOUS & ~t->raises) >= 0;
        const plait_status status = plait_run(device.ctx, kernel, args, count);
        const int raised = fetestexcept(SERIOUS), trapped = fedisableexcept(SERIOUS);
        CHECK(!has_traps || trapped == (SERIOUS & ~t->raises));
        if (!CHECKF(status == PLAIT_OK && raised == t->raises,
                    "trial %d, %s of %d at increment %d, raises %#x", (int)(t - trials),
                    plait_kernel_name(kernel), n, inc, (unsigned)raised))
            break;
    }
    plait_bound_free(bound);
    free_vectors();
}

static void check_trials(const char *engine)
{
    for (const struct trial *t = trials; t < trials + COUNT(trials); t++) {
        const plait_kernel *kernel;
        require_ok(t->find(device.ctx, &kernel));
        if (strcmp(engine, "compiled ahead") != 0)
            require_ok(plait_compile(device.ctx, plait_kernel_formula(kernel), NULL, &kernel));
        for (int n = 1; n < LONGEST; n += n < 35 ? 1 : n + 2)
            for (int inc = 1; inc <= 2; inc++)
                check_call(t, kernel, engine, n, inc);
    }
}

/* A flag that was set before a norm is still set after it. */
static void check_earlier_flag(void)
{
    float x[] = {3e19F, 4e19F}, norm = 0;
    volatile float big = FLT_MAX;
    feclearexcept(FE_ALL_EXCEPT);
    big *= big;
    CHECK_OK(plait_nrm2(device.ctx, plait_f32(x, 2), plait_f32(&norm, 1)));
    CHECK(fetestexcept(SERIOUS) == FE_OVERFLOW && fabsf(norm - 5e19F) < 1e13F);
}

/* One member overflows in earnest, and the next only while it tries its squares unscaled. */
static void check_members_flags(void)
{
    const plait_kernel *kernel;
    require_ok(plait_find_user_scaled_norm(device.ctx, &kernel));
    for (int in_earnest = 0; in_earnest < 2; in_earnest++) {
        double x[] = {1e10, 1, 1e200, 1}, y[] = {in_earnest ? 1e300 : 1, 1, 1, 1}, r[2];
        const plait_view args[] = {plait_split(plait_f64(x, 4), 2), plait_split(plait_f64(y, 4), 2),
                                   plait_f64(r, 2)};
        feclearexcept(FE_ALL_EXCEPT);
        CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
        CHECK(fetestexcept(SERIOUS) == (in_earnest ? FE_OVERFLOW : 0));
        CHECK(r[0] == (in_earnest ? INFINITY : 1e10) && r[1] == 1e200);
    }
}

/* Equal operands have equal quotients in whole steps, in the last one and beside a rare case, also
 * where results are flushed to zero. */
static void check_flushing(void)
{
#if defined(__x86_64__)
    enum { N = 67, RARE = 20, FLUSH_TO_ZERO = 0x8000 };
    double x[N][2] = {0}, y[N][2] = {0}, z[N][2];
    for (int i = 0; i < N; i++)
        x[i][0] = i == RARE ? INFINITY : 1e-310, y[i][0] = 1e-10;
    const unsigned modes = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(modes | FLUSH_TO_ZERO);
    CHECK_OK(plait_divide(device.ctx, plait_c64(x, N), plait_c64(y, N), plait_c64(z, N)));
    __builtin_ia32_ldmxcsr(modes);
    for (int i = 0; i < N; i++)
        CHECKF(z[i][0] == (i == RARE ? INFINITY : z[N - 1][0]), "quotient %d is %g", i, z[i][0]);
#else
    check_skip("flushing results but not operands: only x86 has that mode");
#endif
}

int main(int argc, char **argv)
{
    if (argc != 2)
        give_up("usage: test_exceptions ENGINE");
    device_open("cpu");
    check_trials(argv[1]);
    check_earlier_flag();
    check_members_flags();
    check_flushing();
    if (!strcmp(argv[1], "interpreter")) {
        require_ok(plait_set_reproducible(device.ctx, 1));
        check_trials(argv[1]);
    }
    return device_finish();
}
