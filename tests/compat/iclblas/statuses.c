/* Quick returns, and the order of the checks. */
#include "suites.h"

#include <stddef.h>

#define INVALID(call) CHECK((call) == ICLBLAS_STATUS_INVALID_VALUE)

/* None looks at the handle or the vectors. */
static void check_quick_returns(void)
{
    float zero = 0, one = 1, identity[] = {-2, 0, 0, 0, 0};
    oclComplex_t complex_zero = {{0, 0}};
    for (int n = -1; n <= 1; n++) {
        int inc = n < 1 ? 1 : -1, at[] = {9, 9, 9, 9};
        float size[] = {9, 9, 9};
        OK(iclblasSnrm2(NULL, n, NULL, inc, &size[0]));
        OK(iclblasScnrm2(NULL, n, NULL, inc, &size[1]));
        OK(iclblasSasum(NULL, n, NULL, n < 1, &size[2]));
        OK(iclblasIsamax(NULL, n, NULL, inc, &at[0]));
        OK(iclblasIsamin(NULL, n, NULL, inc, &at[1]));
        OK(iclblasIcamax(NULL, n, NULL, inc, &at[2]));
        OK(iclblasIcamin(NULL, n, NULL, inc, &at[3]));
        CHECK(size[0] == 0 && size[1] == 0 && size[2] == 0 && !(at[0] | at[1] | at[2] | at[3]));
    }
    for (int n = -1; n <= 0; n++) {
        float kept = 9;
        oclComplex_t u = {{9, 9}}, c = u;
        OK(iclblasSdot(NULL, n, NULL, 0, NULL, 0, &kept));
        OK(iclblasCdotu(NULL, n, NULL, 0, NULL, 0, &u));
        OK(iclblasCdotc(NULL, n, NULL, 0, NULL, 0, &c));
        CHECK(kept == 9 && Creal(u) == 0 && Cimag(u) == 0 && Creal(c) == 0 && Cimag(c) == 0);
        OK(iclblasSswap(NULL, n, NULL, 0, NULL, 0));
        OK(iclblasSaxpy(NULL, n, &one, NULL, 0, NULL, 0));
        OK(iclblasSrot(NULL, n, NULL, 0, NULL, 0, 2, 3));
        OK(iclblasSrotm(NULL, n, NULL, 0, NULL, 0, NULL));
    }
    OK(iclblasSaxpy(NULL, 1, &zero, NULL, 0, NULL, 0));
    OK(iclblasCaxpy(NULL, 1, &complex_zero, NULL, 0, NULL, 0));
    INVALID(iclblasCaxpy(NULL, 1, &(oclComplex_t){{0, 1}}, NULL, 0, NULL, 0));
    OK(iclblasSrot(NULL, 1, NULL, 0, NULL, 0, 1, 0));
    INVALID(iclblasSrot(NULL, 1, NULL, 0, NULL, 0, 1, 1));
    OK(iclblasCrot(NULL, 1, NULL, 0, NULL, 0, &one, &complex_zero));
    OK(iclblasCsrot(NULL, 1, NULL, 0, NULL, 0, &one, &zero));
    OK(iclblasSrotm(NULL, 1, NULL, 0, NULL, 0, identity));
}

void check_statuses(iclblasHandle_t h)
{
    check_quick_returns();
    iclblasHandle_t stale = NULL;
    OK(iclblasCreate(&stale));
    OK(iclblasDestroy(stale));
    INVALID(iclblasDestroy(stale));
    INVALID(iclblasDestroy(NULL));
    INVALID(iclblasCreate(NULL));

    float x = 1, y = 2, c = 3, s = 4, p[5] = {0};
    const struct {
        iclblasHandle_t handle;
        float *x, *y;
        int n, incx, incy, status;
    } cases[] = {{h, &x, &y, -1, -1, 1, 7},      {NULL, NULL, NULL, 0, 0, 0, 0},
                 {h, NULL, &y, 1, -1, 1, 7},     {h, &x, &y, 1, 0, -1, 7},
                 {NULL, &x, NULL, 1, -1, 0, 15}, {h, &x, NULL, 1, 1, -1, 7},
                 {h, &x, &y, 1, 1, 0, 7},        {NULL, &x, &y, 1, 1, -1, 15},
                 {NULL, &x, &y, 1, 1, 1, 7},     {stale, &x, &y, 1, 1, 1, 7}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int status = iclblasScopy(cases[i].handle, cases[i].n, cases[i].x, cases[i].incx,
                                  cases[i].y, cases[i].incy);
        CHECKF(status == cases[i].status, "case %zu gave %d", i, status);
    }

    oclComplex_t z = {{1, 1}}, w = z, sine = z;
    INVALID(iclblasSscal(h, -1, &c, &x, 1));
    INVALID(iclblasScasum(h, -1, &z, 1, &s));
    OK(iclblasScasum(h, 0, &z, 1, &s));
    CHECK(iclblasScasum(h, 1, &z, -1, &s) == ICLBLAS_STATUS_NOT_SUPPORTED);
    INVALID(iclblasSrotg(stale, &x, &y, &c, &s));
    INVALID(iclblasCrotg(stale, &z, &w, &c, &sine));
    INVALID(iclblasSrotmg(stale, &x, &y, &c, &s, p));

    INVALID(iclblasSaxpy(h, 1, NULL, &x, 1, &y, 1));
    INVALID(iclblasSnrm2(h, 1, &x, 1, NULL));
    INVALID(iclblasSnrm2(h, 0, &x, 1, NULL));
    INVALID(iclblasSrotm(h, 1, &x, 1, &y, 1, NULL));
    INVALID(iclblasSrotg(h, &x, &y, NULL, &s));
    INVALID(iclblasCrotg(h, &z, &w, &c, NULL));
    INVALID(iclblasSrotmg(h, &x, &y, &c, NULL, p));
    CHECK(x == 1 && y == 2 && c == 3 && s == 4);
}
