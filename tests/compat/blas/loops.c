/* Every routine, in every type, against BLAS's plain loops. The data are small whole numbers, so
 * that each result is exact and whole buffers, gaps included, must match. */
#include "interface.h"

#include <stdlib.h>

enum { ROOM = 128 };

struct shape {
    int n, incx, incy;
};

/* Reference BLAS's walk over a vector. */
static int start(int n, int inc)
{
    return inc < 0 ? (1 - n) * inc : 0;
}

#define EACH(s)                                                                        \
    for (int k = 0, i = start((s).n, (s).incx), j = start((s).n, (s).incy); k < (s).n; \
         k++, i += (s).incx, j += (s).incy)

#define EXPECT(name, condition) \
    CHECKF(condition, "%s: %s, n %d, incx %d, incy %d", __func__, name, s.n, s.incx, s.incy)

static double small_number(void)
{
    static unsigned seed = 1;
    return rand_r(&seed) % 19 - 9;
}

static double size(c64 z)
{
    return fabs(creal(z)) + fabs(cimag(z));
}

#define NAME(name) JOIN(, LETTER, name)

#define LETTER s
#define REAL float
#define ELEMENT float
#define REAL_RESULT(name) s##name
#include "loops.h"

#define LETTER d
#define REAL double
#define ELEMENT double
#define REAL_RESULT(name) d##name
#include "loops.h"

#define COMPLEX

#define LETTER c
#define REAL_LETTER s
#define REAL float
#define ELEMENT c32
#define REAL_RESULT(name) sc##name
#include "loops.h"

#define LETTER z
#define REAL_LETTER d
#define REAL double
#define ELEMENT c64
#define REAL_RESULT(name) dz##name
#include "loops.h"

static void mixed_dots(struct shape s)
{
    soperands v = sfresh();
    double sum = 0;
    EACH (s)
        sum += v.x[i] * v.y[j];
    EXPECT("dsdot", BLAS(dsdot)(N(s.n), v.x, N(s.incx), v.y, N(s.incy)) == sum);
    EXPECT("sdsdot", BLAS(sdsdot)(N(s.n), S(0.5), v.x, N(s.incx), v.y, N(s.incy)) == sum + 0.5);
}

void test_plain_loops(void)
{
    static void (*const tests[])(struct shape) = {
        supdates,    dupdates,    cupdates,    zupdates,    sreductions, dreductions, creductions,
        zreductions, sparticular, dparticular, cparticular, zparticular, mixed_dots};
    static const int lengths[] = {-1, 0, 1, 2, 7, 37}, increments[] = {-2, -1, 0, 1, 3};

    for (int l = 0; l < 6; l++) {
        for (int pair = 0; pair < 25; pair++) {
            struct shape s = {lengths[l], increments[pair / 5], increments[pair % 5]};
            if (s.n > 7 && s.incx * s.incy == 0)
                continue; /* a repeated output would grow too large to stay exact */
            for (size_t t = 0; t < sizeof tests / sizeof *tests; t++)
                tests[t](s);
        }
    }
}
