/* What each routine computes, against plain loops and worked examples. */
#include "suite.h"

#include <complex.h>
#include <math.h>
#include <string.h>

static double complex get(struct trial *t, int operand, int m, int i)
{
    const struct number *z = element(t, operand, m, i);
    return z->re + z->im * I;
}

static void set(struct trial *t, int operand, int m, int i, double complex z)
{
    *element(t, operand, m, i) = (struct number){creal(z), cimag(z)};
}

static void transform(struct trial *t, int m, int i, double complex h11, double complex h21,
                      double complex h12, double complex h22)
{
    double complex x = get(t, 0, m, i), y = get(t, 1, m, i);
    set(t, 0, m, i, h11 * x + h12 * y);
    set(t, 1, m, i, h21 * x + h22 * y);
}

static void update_element(struct trial *t, int m, int i)
{
    enum routine routine = t->family->routine;
    if (routine == SCAL) {
        set(t, 1, m, i, get(t, 0, m, 0) * get(t, 1, m, i));
    } else if (routine == AXPY) {
        set(t, 2, m, i, get(t, 2, m, i) + get(t, 0, m, 0) * get(t, 1, m, i));
    } else if (routine == COPY) {
        transform(t, m, i, 1, 1, 0, 0);
    } else if (routine == SWAP) {
        transform(t, m, i, 0, 1, 1, 0);
    } else if (routine == ROT) {
        double complex c = creal(get(t, 2, m, 0)), s = get(t, 3, m, 0);
        transform(t, m, i, c, -conj(s), s, c);
    } else {
        const struct number *h = element(t, 2, m, 0);
        if (h[0].re == -1)
            transform(t, m, i, h[1].re, h[2].re, h[3].re, h[4].re);
        if (h[0].re == 0)
            transform(t, m, i, 1, h[2].re, h[3].re, 1);
        if (h[0].re == 1)
            transform(t, m, i, h[1].re, -1, 1, h[4].re);
    }
}

static double complex reduce_member(struct trial *t, int m)
{
    enum routine routine = t->family->routine;
    double complex sum = 0;
    double best = 0;
    int position = 0;
    for (int i = 0; i < t->a.n; i++) {
        double complex x = get(t, 0, m, i);
        double size = fabs(creal(x)) + fabs(cimag(x));
        if (routine == DOTU || routine == DOTC)
            sum += (routine == DOTC ? conj(x) : x) * get(t, 1, m, i);
        else
            sum += routine == ASUM ? size : x * conj(x);
        if (i == 0 || (routine == AMAX ? size > best : size < best))
            best = size, position = i + 1;
    }
    return routine == AMAX || routine == AMIN ? position : routine == NRM2 ? csqrt(sum) : sum;
}

static void check_vectors(struct trial t, int64_t incx, int64_t incy, bool one_member,
                          const char *what)
{
    static int flag;
    int x = (int)strcspn(t.roles, "v"), last = (int)strlen(t.roles) - 1;
    t.a.inc[x] = incx;
    t.a.inc[x + 1] = incy;
    if (one_member)
        t.a.stride[x] = t.a.stride[x + 1] = 0;
    for (int m = 0; t.family->routine == ROTM && m < t.a.count; m++)
        set(&t, 2, m, 0, flag++ % 4 - 2);
    upload(&t);
    for (int m = 0; m < t.a.count; m++) {
        if (t.roles[last] == 'r')
            set(&t, last, m, 0, reduce_member(&t, m));
        else
            for (int i = 0; i < t.a.n; i++)
                update_element(&t, m, i);
    }
    run_and_check(&t, rocblas_status_success, t.family->routine == NRM2 ? 2 : 0, what);
}

/* The operands in order, before and after. rotmg's param is the last five. */
struct example {
    double complex before[9], after[9];
};

static const struct example real_rotg[] = {
    {{4, 3, 7, 7}, {5, 0.6, 0.8, 0.6}},
    {{3, -4, 7, 7}, {-5, -1 / 0.6, -0.6, 0.8}},
    {{0, 0, 7, 7}, {0, 0, 1, 0}},
    {{0, -2, 7, 7}, {-2, 1, 0, 1}},
};
static const struct example complex_rotg[] = {
    {{3 * I, 4, 7, 7}, {5 * I, 4, 0.6, 0.8 * I}},
    {{0, 3 - 4 * I, 7, 7}, {3 - 4 * I, 3 - 4 * I, 0, 1}},
    {{0, 0, 7, 7}, {0, 0, 0, 1}},
    {{2 + I, 0, 7, 7}, {2 + I, 0, 1, 0}},
};
static const struct example rotmg[] = {
    {{1, 1, 2, 1, 7, 7, 7, 7, 7}, {0.8, 0.8, 2.5, 1, 0, 7, -0.5, 0.5, 7}},
    {{1, 2, 1, 2, 7, 7, 7, 7, 7}, {2 / 1.125, 1 / 1.125, 2.25, 2, 1, 0.25, 7, 7, 0.5}},
    {{1, 2, 3, 0, 7, 7, 7, 7, 7}, {1, 2, 3, 0, -2, 7, 7, 7, 7}},
    {{-1, 2, 3, 4, 7, 7, 7, 7, 7}, {0, 0, 0, 4, -1, 0, 0, 0, 0}},
};

static void check_scalars(struct trial t, const struct example *examples, int first)
{
    int values = t.family->routine == ROTG ? 4 : 9;
    for (int after = 0; after < 2; after++) {
        for (int m = 0; m < t.a.count; m++) {
            const struct example *e = &examples[(first + m) % 4];
            for (int v = 0; v < values; v++)
                set(&t, v < 4 ? v : 4, m, v < 4 ? 0 : v - 4, after ? e->after[v] : e->before[v]);
        }
        if (!after)
            upload(&t);
    }
    run_and_check(&t, rocblas_status_success, 4, "worked examples");
}

void test_values(const struct family *family, enum form form, bool wide, bool device_mode)
{
    struct trial t = new_trial(family, form, wide, device_mode);
    enum routine routine = family->routine;
    if (routine == ROTG || routine == ROTMG) {
        bool is_complex = strchr("CZ", family->types[0]);
        for (int first = 0; first < 4; first++)
            check_scalars(t,
                          routine == ROTMG ? rotmg
                          : is_complex     ? complex_rotg
                                           : real_rotg,
                          first);
        return;
    }
    if (routine == ROTM && form != PLAIN && !device_mode)
        return; /* not implemented, as errors.c checks */

    check_vectors(t, 1, 1, false, "unit increments");
    check_vectors(t, 2, 3, false, "wider increments");
    if (!strstr(t.roles, "vv"))
        return;
    check_vectors(t, -2, 1, false, "x backwards");
    check_vectors(t, 1, -3, false, "y backwards");
    if (routine == ROT || routine == ROTM)
        return; /* repeated, they outgrow exact arithmetic */
    check_vectors(t, 0, 1, false, "x repeated");
    check_vectors(t, -1, 0, false, "y repeated");
    if (form == STRIDED)
        check_vectors(t, 1, 1, true, "stride 0");
}
