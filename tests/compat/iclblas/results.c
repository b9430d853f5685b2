/* Each routine against a plain loop. Small whole numbers make all but the norms exact. */
#include "suites.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum routine {
    COPY,
    SWAP,
    SCAL,
    SCAL_REAL,
    AXPY,
    ROT,
    ROT_REAL,
    ROTM,
    DOTU,
    DOTC,
    NRM2,
    ASUM,
    AMAX,
    AMIN,
    ROUTINES
};
enum { FLOATS = 8000 };

struct operands {
    int n, incx, incy;
    bool is_complex;
    float *x, *y;
};

static oclComplex_t pair(float re, float im)
{
    oclComplex_t z;
    Csetreal(&z, re);
    Csetimag(&z, im);
    return z;
}

static double complex call_real(iclblasHandle_t h, enum routine routine, struct operands o)
{
    float a = 3, result = NAN, param[] = {-1, 2, 3, 4, 5};
    int at = -1;
    switch (routine) {
    case COPY: OK(iclblasScopy(h, o.n, o.x, o.incx, o.y, o.incy)); return 0;
    case SWAP: OK(iclblasSswap(h, o.n, o.x, o.incx, o.y, o.incy)); return 0;
    case SCAL:
    case SCAL_REAL: OK(iclblasSscal(h, o.n, &a, o.x, o.incx)); return 0;
    case AXPY: OK(iclblasSaxpy(h, o.n, &a, o.x, o.incx, o.y, o.incy)); return 0;
    case ROT:
    case ROT_REAL: OK(iclblasSrot(h, o.n, o.x, o.incx, o.y, o.incy, 2, a)); return 0;
    case ROTM: OK(iclblasSrotm(h, o.n, o.x, o.incx, o.y, o.incy, param)); return 0;
    case DOTU:
    case DOTC: OK(iclblasSdot(h, o.n, o.x, o.incx, o.y, o.incy, &result)); return result;
    case NRM2: OK(iclblasSnrm2(h, o.n, o.x, o.incx, &result)); return result;
    case ASUM: OK(iclblasSasum(h, o.n, o.x, o.incx, &result)); return result;
    case AMAX: OK(iclblasIsamax(h, o.n, o.x, o.incx, &at)); return at;
    default: OK(iclblasIsamin(h, o.n, o.x, o.incx, &at)); return at;
    }
}

static double complex call_complex(iclblasHandle_t h, enum routine routine, struct operands o)
{
    oclComplex_t *x = (oclComplex_t *)o.x, *y = (oclComplex_t *)o.y, a = pair(3, -2), z = a;
    float c = 2, s = 3, result = NAN;
    int at = -1;
    switch (routine) {
    case COPY: OK(iclblasCcopy(h, o.n, x, o.incx, y, o.incy)); return 0;
    case SWAP: OK(iclblasCswap(h, o.n, x, o.incx, y, o.incy)); return 0;
    case SCAL: OK(iclblasCscal(h, o.n, &a, x, o.incx)); return 0;
    case SCAL_REAL: OK(iclblasCsscal(h, o.n, &s, x, o.incx)); return 0;
    case AXPY: OK(iclblasCaxpy(h, o.n, &a, x, o.incx, y, o.incy)); return 0;
    case ROT: OK(iclblasCrot(h, o.n, x, o.incx, y, o.incy, &c, &a)); return 0;
    case ROT_REAL: OK(iclblasCsrot(h, o.n, x, o.incx, y, o.incy, &c, &s)); return 0;
    case DOTU: OK(iclblasCdotu(h, o.n, x, o.incx, y, o.incy, &z)); return Creal(z) + I * Cimag(z);
    case DOTC: OK(iclblasCdotc(h, o.n, x, o.incx, y, o.incy, &z)); return Creal(z) + I * Cimag(z);
    case NRM2: OK(iclblasScnrm2(h, o.n, x, o.incx, &result)); return result;
    case ASUM: OK(iclblasScasum(h, o.n, x, o.incx, &result)); return result;
    case AMAX: OK(iclblasIcamax(h, o.n, x, o.incx, &at)); return at;
    default: OK(iclblasIcamin(h, o.n, x, o.incx, &at)); return at;
    }
}

static double complex loop(enum routine routine, struct operands o)
{
    size_t parts = o.is_complex ? 2 : 1, bytes = parts * sizeof(float);
    float complex a = o.is_complex && routine != SCAL_REAL && routine != ROT_REAL ? 3 - 2 * I : 3;
    double complex result = 0;
    double best = routine == AMAX ? -1 : INFINITY;
    for (int i = 0; i < o.n; i++) {
        float complex x = 0, y = 0;
        memcpy(&x, o.x + parts * i * o.incx, bytes);
        memcpy(&y, o.y + parts * i * o.incy, bytes);
        float complex old = x;
        double size = fabsf(crealf(x)) + fabsf(cimagf(x));
        switch (routine) {
        case COPY: y = x; break;
        case SWAP: x = y, y = old; break;
        case SCAL:
        case SCAL_REAL: x *= a; break;
        case AXPY: y += a * x; break;
        case ROT:
        case ROT_REAL: x = 2 * x + a * y, y = 2 * y - conjf(a) * old; break;
        case ROTM: x = 2 * x + 3 * y, y = 4 * old + 5 * y; break;
        case DOTU: result += x * y; break;
        case DOTC: result += conjf(x) * y; break;
        case NRM2: result = hypot(creal(result), cabs(x)); break;
        case ASUM: result += size; break;
        default:
            if (routine == AMAX ? size > best : size < best)
                best = size, result = i;
        }
        memcpy(o.x + parts * i * o.incx, &x, bytes);
        memcpy(o.y + parts * i * o.incy, &y, bytes);
    }
    return result;
}

/* x and y lie in one array, all of which is compared. */
static void try(iclblasHandle_t h, enum routine routine, struct operands o, int y_at)
{
    static float got[FLOATS], want[FLOATS];
    for (int i = 0; i < FLOATS; i++)
        got[i] = want[i] = (37 * i + 11) % 101 - 50;
    o.x = got, o.y = got + y_at;
    double complex result = (o.is_complex ? call_complex : call_real)(h, routine, o);
    o.x = want, o.y = want + y_at;
    double complex expected = loop(routine, o);
    bool same = cabs(result - expected) <= (routine == NRM2 ? 1e-6 * cabs(expected) : 0);
    for (int i = 0; i < FLOATS; i++)
        same = same && got[i] == want[i];
    CHECKF(same, "routine %d, complex %d, n = %d, incx = %d, incy = %d", routine, o.is_complex, o.n,
           o.incx, o.incy);
}

void check_vectors(iclblasHandle_t h, bool is_complex)
{
    /* n, incx, incy and where y starts. The sizes rise and fall; the last pair is interleaved. */
    static const int shapes[][4] = {{1, 1, 1, 2},      {300, 1, 1, 600}, {17, 3, 1, 4000},
                                    {601, 2, 3, 4000}, {9, 1, 2, 100},   {33, 4, 4, 2}};
    for (enum routine routine = 0; routine < ROUTINES; routine++)
        for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++)
            if (!is_complex || routine != ROTM)
                try(h, routine,
                    (struct operands){shapes[s][0], shapes[s][1], shapes[s][2], is_complex, NULL,
                                      NULL},
                    shapes[s][3]);

    /* Every operand is read before any is written. */
    float v[] = {2, 3, 4}, huge[] = {3e30f, 4e30f}, norm = 0;
    OK(iclblasScopy(h, 2, v, 1, v + 1, 1));
    OK(iclblasSscal(h, 3, &v[0], v, 1));
    OK(iclblasSswap(h, 3, v, 1, v, 1));
    CHECK(v[0] == 4 && v[1] == 4 && v[2] == 6);

    OK(iclblasSnrm2(h, 2, huge, 1, &norm));
    CHECK(fabsf(norm / 5e30f - 1) < 1e-6f);
    if (is_complex) {
        oclComplex_t z = pair(INFINITY, 1);
        OK(iclblasCsscal(h, 1, &v[0], &z, 1));
        CHECK(Creal(z) == INFINITY && Cimag(z) == 4);
    }
}

static bool near(oclComplex_t z, float re, float im)
{
    return fabsf(Creal(z) - re) < 1e-6f && fabsf(Cimag(z) - im) < 1e-6f;
}

static void check_rotm_flags(iclblasHandle_t h)
{
    static const struct {
        float param[5], x, y, new_x, new_y;
    } cases[] = {{{-1, 1, 2, 3, 4}, 1, 1, 3, 7},       {{-1, 1, 2, 3, 4}, 1, 10, 21, 43},
                 {{0, NAN, 2, 3, NAN}, 1, 10, 21, 13}, {{1, 5, NAN, NAN, 4}, 1, 10, 15, 39},
                 {{-2, 1, 2, 3, 4}, 1, 10, 1, 10},     {{2, 1, 2, 3, 4}, 1, 10, 1, 10}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        float x = cases[i].x, y = cases[i].y, param[5];
        memcpy(param, cases[i].param, sizeof param);
        OK(iclblasSrotm(h, 1, &x, 1, &y, 1, param));
        CHECKF(x == cases[i].new_x && y == cases[i].new_y, "flag %g gives %g, %g", param[0], x, y);
    }
}

void check_rotations(iclblasHandle_t h)
{
    check_rotm_flags(h);
    float a = 1, b = 1.5f, c = 0, s = 0;
    OK(iclblasSrotg(h, &a, &b, &c, &s));
    CHECK(near(pair(a, b), 1.802776f, 1.802776f) && near(pair(c, s), 0.5547f, 0.8320503f));
    a = 0, b = -2;
    OK(iclblasSrotg(h, &a, &b, &c, &s));
    CHECK(a == -2 && b == 1 && c == 0 && s == 1);

    oclComplex_t u = pair(0, 3), v = pair(4, 0), sine = u;
    OK(iclblasCrotg(h, &u, &v, &c, &sine));
    CHECK(near(u, 0, 5) && near(v, 4, 0) && near(pair(c, 0), 0.6f, 0) && near(sine, 0, 0.8f));
    for (int im = 0; im <= 1; im++) {
        u = sine = pair(0, 0), v = pair(0, im), c = 9;
        OK(iclblasCrotg(h, &u, &v, &c, &sine));
        CHECK(near(u, 0, im) && near(v, 0, im) && c == 0 && near(sine, 1, 0));
    }

    float d1 = 2, d2 = 2, x1 = 2, y1 = 1, p[] = {9, 9, 9, 9, 9};
    OK(iclblasSrotmg(h, &d1, &d2, &x1, &y1, p));
    CHECK(p[0] == 0 && p[1] == 9 && p[2] == -0.5f && p[3] == 0.5f && p[4] == 9);
    CHECK(near(pair(d1, d2), 1.6f, 1.6f) && x1 == 2.5f);
    d1 = -1;
    OK(iclblasSrotmg(h, &d1, &d2, &x1, &y1, p));
    CHECK(p[0] == -1 && p[1] == 0 && p[4] == 0 && d1 == 0 && d2 == 0 && x1 == 0);
}
