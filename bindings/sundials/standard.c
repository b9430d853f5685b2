/* SUNDIALS' standard operations and their local forms, each as one Plait call. The vector that
 * starts one is the vector in whose table SUNDIALS looks it up. */
#include "nvector.plait.h"
#include "vector.h"

#include <float.h>
#include <math.h>

/* ---- Element by element ---- */

/* One kernel for all coefficients, so that a solver's sequences are few. */
plait_status linear_sum(struct family *family, double a, plait_view x, double b, plait_view y,
                        plait_view z)
{
    const bool factored = a == b || a == -b;
    return plait_user_linear_sum(family->ctx, plait_val(factored ? a : 1),
                                 plait_val(factored ? 1 : a), x,
                                 plait_val(!factored ? b
                                           : a == b  ? 1
                                                     : -1),
                                 y, z);
}

static void sum(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, linear_sum(f, a, operand(f, x), b, operand(f, y), operand(f, z)));
}

static void fill(sunrealtype c, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_fill(f->ctx, plait_val(c), operand(f, z)));
}

static void multiply(N_Vector x, N_Vector y, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_multiply(f->ctx, operand(f, x), operand(f, y), operand(f, z)));
}

static void divide(N_Vector x, N_Vector y, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_divide(f->ctx, operand(f, x), operand(f, y), operand(f, z)));
}

static void scale(sunrealtype c, N_Vector x, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_scal_copy(f->ctx, plait_val(c), operand(f, x), operand(f, z)));
}

static void absolute(N_Vector x, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_abs(f->ctx, operand(f, x), operand(f, z)));
}

static void invert(N_Vector x, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_reciprocal(f->ctx, plait_val(1), operand(f, x), operand(f, z)));
}

static void add_constant(N_Vector x, sunrealtype b, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_add_scalar(f->ctx, plait_val(b), operand(f, x), operand(f, z)));
}

static void compare(sunrealtype c, N_Vector x, N_Vector z)
{
    struct family *f = start_on(z);
    finish(f, plait_threshold(f->ctx, plait_val(c), operand(f, x), operand(f, z)));
}

/* ---- Reductions ---- */

/* Ends a reduction whose call has written `*result`. */
static double give(struct family *f, plait_status status, const double *result)
{
    return finish(f, status) == 0 ? *result : NAN;
}

static sunrealtype dot(N_Vector x, N_Vector y)
{
    double r = NAN;
    struct family *f = start_on(y);
    return give(f, plait_dot(f->ctx, operand(f, x), operand(f, y), plait_f64(&r, 1)), &r);
}

static sunrealtype max_norm(N_Vector x)
{
    double r = NAN;
    struct family *f = start_on(x);
    return give(f, plait_user_max_norm(f->ctx, operand(f, x), plait_f64(&r, 1)), &r);
}

static sunrealtype wrms_norm(N_Vector x, N_Vector w)
{
    double r = NAN;
    struct family *f = start_on(x);
    return give(f, plait_wrms(f->ctx, operand(f, x), operand(f, w), plait_f64(&r, 1)), &r);
}

static sunrealtype wrms_norm_masked(N_Vector x, N_Vector w, N_Vector id)
{
    double r = NAN;
    struct family *f = start_on(x);
    const plait_status status =
        plait_wrms_masked(f->ctx, operand(f, x), operand(f, w), operand(f, id), plait_f64(&r, 1));
    return give(f, status, &r);
}

/* The search passes over a NaN that is not first, as the serial vector does. */
static sunrealtype minimum(N_Vector x)
{
    double r = NAN;
    int64_t at;
    struct family *f = start_on(x);
    return give(f, plait_argmin(f->ctx, operand(f, x), plait_i64(&at, 1), plait_f64(&r, 1)), &r);
}

static sunrealtype wl2_norm(N_Vector x, N_Vector w)
{
    double r = NAN;
    struct family *f = start_on(x);
    return give(f, plait_wnrm2(f->ctx, operand(f, x), operand(f, w), plait_f64(&r, 1)), &r);
}

static sunrealtype l1_norm(N_Vector x)
{
    double r = NAN;
    struct family *f = start_on(x);
    return give(f, plait_asum(f->ctx, operand(f, x), plait_f64(&r, 1)), &r);
}

static sunbooleantype invert_test(N_Vector x, N_Vector z)
{
    double r = NAN;
    struct family *f = start_on(z);
    const plait_status status =
        plait_reciprocal_test(f->ctx, operand(f, x), operand(f, z), plait_f64(&r, 1));
    return give(f, status, &r) == 1;
}

static sunbooleantype constraint_mask(N_Vector c, N_Vector x, N_Vector m)
{
    double r = NAN;
    struct family *f = start_on(x);
    const plait_status status = plait_user_constraint_mask(f->ctx, operand(f, c), operand(f, x),
                                                           operand(f, m), plait_f64(&r, 1));
    return give(f, status, &r) == 1;
}

static sunrealtype min_quotient(N_Vector p, N_Vector q)
{
    double r = NAN;
    struct family *f = start_on(p);
    const plait_status status = plait_min_quotient(f->ctx, plait_val(DBL_MAX), operand(f, p),
                                                   operand(f, q), plait_f64(&r, 1));
    return give(f, status, &r);
}

/* ---- On this rank alone ---- */

void go_local(N_Vector v, bool on)
{
    struct family *f = start_on(v);
    note(f, plait_set_local(f->ctx, on));
}

static double go_global(N_Vector v, double result)
{
    go_local(v, false);
    return result;
}

static sunrealtype local_dot(N_Vector x, N_Vector y)
{
    go_local(y, true);
    return go_global(y, dot(x, y));
}

static sunrealtype local_max_norm(N_Vector x)
{
    go_local(x, true);
    return go_global(x, max_norm(x));
}

static sunrealtype local_minimum(N_Vector x)
{
    go_local(x, true);
    return go_global(x, minimum(x));
}

static sunrealtype local_l1_norm(N_Vector x)
{
    go_local(x, true);
    return go_global(x, l1_norm(x));
}

static sunbooleantype local_invert_test(N_Vector x, N_Vector z)
{
    go_local(z, true);
    return go_global(z, invert_test(x, z)) != 0;
}

static sunbooleantype local_constraint_mask(N_Vector c, N_Vector x, N_Vector m)
{
    go_local(x, true);
    return go_global(x, constraint_mask(c, x, m)) != 0;
}

static sunrealtype local_min_quotient(N_Vector p, N_Vector q)
{
    go_local(p, true);
    return go_global(p, min_quotient(p, q));
}

static sunrealtype local_square_sum(N_Vector x, N_Vector w)
{
    double r = NAN;
    go_local(x, true);
    struct family *f = start_on(x);
    const plait_status status =
        plait_user_square_sum(f->ctx, operand(f, x), operand(f, w), plait_f64(&r, 1));
    return go_global(x, give(f, status, &r));
}

static sunrealtype local_square_sum_masked(N_Vector x, N_Vector w, N_Vector id)
{
    double r = NAN;
    go_local(x, true);
    struct family *f = start_on(x);
    const plait_status status = plait_user_square_sum_masked(f->ctx, operand(f, x), operand(f, w),
                                                             operand(f, id), plait_f64(&r, 1));
    return go_global(x, give(f, status, &r));
}

void set_standard_operations(N_Vector_Ops ops)
{
    ops->nvlinearsum = sum;
    ops->nvconst = fill;
    ops->nvprod = multiply;
    ops->nvdiv = divide;
    ops->nvscale = scale;
    ops->nvabs = absolute;
    ops->nvinv = invert;
    ops->nvaddconst = add_constant;
    ops->nvcompare = compare;

    ops->nvdotprod = dot;
    ops->nvmaxnorm = max_norm;
    ops->nvwrmsnorm = wrms_norm;
    ops->nvwrmsnormmask = wrms_norm_masked;
    ops->nvmin = minimum;
    ops->nvwl2norm = wl2_norm;
    ops->nvl1norm = l1_norm;
    ops->nvinvtest = invert_test;
    ops->nvconstrmask = constraint_mask;
    ops->nvminquotient = min_quotient;

    ops->nvdotprodlocal = local_dot;
    ops->nvmaxnormlocal = local_max_norm;
    ops->nvminlocal = local_minimum;
    ops->nvl1normlocal = local_l1_norm;
    ops->nvinvtestlocal = local_invert_test;
    ops->nvconstrmasklocal = local_constraint_mask;
    ops->nvminquotientlocal = local_min_quotient;
    ops->nvwsqrsumlocal = local_square_sum;
    ops->nvwsqrsummasklocal = local_square_sum_masked;
}
