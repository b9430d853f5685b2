/* Worked examples of the edge cases on which BLAS libraries differ. */
#include "interface.h"

#include <fenv.h>
#include <sys/mman.h>
#include <unistd.h>

#define FLOATS(...) ((float[]){__VA_ARGS__})
#define DOUBLES(...) ((double[]){__VA_ARGS__})

/* Whether the first doubles at `got` are these, any NaN matching any other. */
#define HOLDS(got, ...) \
    holds(got, DOUBLES(__VA_ARGS__), sizeof DOUBLES(__VA_ARGS__) / sizeof(double))

static bool holds(const double *got, const double *want, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (got[i] != want[i] && !(isnan(got[i]) && isnan(want[i])))
            return false;
    return true;
}

static bool near(c64 got, c64 want, double tolerance)
{
    return cabs(got - want) <= tolerance * cabs(want);
}

static void special_values(void)
{
    double *x = DOUBLES(NAN, INFINITY, 2);
    BLAS(dscal)(N(3), D(0), x, N(1));
    CHECK(HOLDS(x, NAN, NAN, 0));
    BLAS(dscal)(N(3), D(NAN), x = DOUBLES(1, 0, 2), N(1));
    CHECK(HOLDS(x, NAN, NAN, NAN));
    BLAS(zscal)(N(2), DOUBLES(0, 1), x = DOUBLES(NAN, 0, INFINITY, 0), N(1));
    CHECK(HOLDS(x, NAN, NAN, NAN, INFINITY));
    BLAS(zscal)(N(1), DOUBLES(0, 0), x = DOUBLES(INFINITY, 1), N(1));
    CHECK(HOLDS(x, NAN, NAN));
    BLAS(zscal)(N(1), DOUBLES(1, 0), x = DOUBLES(INFINITY, 1), N(1));
    CHECK(HOLDS(x, INFINITY, 1));
    BLAS(zdscal)(N(1), D(2), x, N(1));
    CHECK(HOLDS(x, INFINITY, 2));
    BLAS(daxpy)(N(2), D(0), DOUBLES(NAN, INFINITY), N(1), x = DOUBLES(1, 2), N(1));
    CHECK(HOLDS(x, 1, 2));

    float z[] = {INFINITY, 1};
    BLAS(csscal)(N(1), S(2), z, N(1));
    CHECK(z[0] == INFINITY && z[1] == 2);
}

static void norm_range(void)
{
    CHECK(BLAS(snrm2)(N(1), FLOATS(2e20F), N(1)) == 2e20F);
    CHECK(BLAS(snrm2)(N(1), FLOATS(2e-28F), N(1)) == 2e-28F);
    CHECK(near(BLAS(dnrm2)(N(2), DOUBLES(3e-310, 4e-310), N(1)), 5e-310, 2e-14));
    CHECK(BLAS(dnrm2)(N(2), DOUBLES(0, -INFINITY), N(1)) == INFINITY);
    CHECK(BLAS(dnrm2)(N(2), DOUBLES(INFINITY, -INFINITY), N(1)) == INFINITY);
    CHECK(isnan(BLAS(dnrm2)(N(3), DOUBLES(INFINITY, NAN, 1), N(1))));
}

static void positions(void)
{
    CHECK(BLAS(idamax)(N(3), DOUBLES(1, -5, 5), N(1)) == FIRST + 1);
    CHECK(BLAS(idamax)(N(3), DOUBLES(0, 0, 0), N(1)) == FIRST);
    CHECK(BLAS(idamax)(N(0), DOUBLES(1, 2), N(1)) == 0);
    CHECK(BLAS(idamax)(N(2), DOUBLES(1, 2), N(0)) == 0);
    CHECK(BLAS(idamax)(N(2), DOUBLES(1, 2), N(-1)) == 0);
    CHECK(BLAS(idamax)(N(3), DOUBLES(1, 9, 2, 9, 3), N(2)) == FIRST + 2);
    CHECK(BLAS(izamax)(N(2), DOUBLES(5, 0, 3, 3), N(1)) == FIRST + 1);
    CHECK(BLAS(idamax)(N(4), DOUBLES(5, NAN, INFINITY, 8), N(1)) == FIRST + 2);
    CHECK(BLAS(idamax)(N(2), DOUBLES(NAN, 7), N(1)) == FIRST);
    CHECK(BLAS(idamin)(N(4), DOUBLES(5, NAN, -1, 1), N(1)) == FIRST + 2);
}

static void increments(void)
{
    CHECK(BLAS(sdsdot)(N(0), S(7), FLOATS(1), N(1), FLOATS(1), N(1)) == 7);
    CHECK(BLAS(ddot)(N(3), DOUBLES(1, 2, 3), N(-1), DOUBLES(4, 5, 6), N(1)) == 28);
    CHECK(BLAS(dnrm2)(N(2), DOUBLES(3, 4), N(-1)) == 5);
    CHECK(BLAS(dnrm2)(N(4), DOUBLES(3), N(0)) == 6);

    double *x = DOUBLES(1), *y = DOUBLES(10);
    BLAS(daxpy)(N(3), D(2), DOUBLES(1, 2, 3), N(1), y, N(0));
    CHECK(*y == 22);
    BLAS(dswap)(N(3), x, N(0), y = DOUBLES(2), N(0));
    CHECK(*x == 2 && *y == 1);
    BLAS(daxpby)(N(2), D(0), DOUBLES(5, 6), N(1), D(2), y = DOUBLES(1, 2), N(-1));
    CHECK(HOLDS(y, 2, 4));

    /* In order, each 1 is lost beside 2^53. Summed apart, they would not be. */
    BLAS(daxpy)(N(1000000), D(1), DOUBLES(1), N(0), y = DOUBLES(0x1p53), N(0));
    CHECK(*y == 0x1p53);
}

static void wide_offsets(void)
{
    const int64_t inc = (1 << 30) + 1;
    const size_t bytes = (2 * inc + 1) * sizeof(float);
    float *x = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (x == MAP_FAILED) {
        check_skip("wide offsets: cannot reserve 8 GiB of addresses");
        return;
    }
    x[0] = 1;
    x[inc] = 2;
    x[2 * inc] = 3;
    CHECK(BLAS(sdot)(N(3), x, N(inc), FLOATS(4, 5, 6), N(1)) == 32);
    CHECK(BLAS(sdot)(N(3), x, N(-inc), FLOATS(4, 5, 6), N(1)) == 28);
    BLAS(saxpy)(N(3), S(1), FLOATS(4, 5, 6), N(1), x, N(-inc));
    CHECK(x[0] == 7 && x[inc] == 7 && x[2 * inc] == 7);
    munmap(x, bytes);
}

static void rotations(void)
{
    static const struct {
        double a, b, r, z, c, s;
    } reals[] = {{0, 0, 0, 0, 1, 0},
                 {0, -2, -2, 1, 0, 1},
                 {-4, 3, -5, -0.6, 0.8, -0.6},
                 {1, -1, -M_SQRT2, -M_SQRT2, -M_SQRT1_2, M_SQRT1_2},
                 {3e300, 4e300, 5e300, 1 / 0.6, 0.6, 0.8}};
    feclearexcept(FE_ALL_EXCEPT);
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++) {
        double a = reals[i].a, b = reals[i].b, c, s;
        BLAS(drotg)(&a, &b, &c, &s);
        CHECKF(near(a, reals[i].r, 1e-15) && near(b, reals[i].z, 1e-15) &&
                   near(c, reals[i].c, 1e-15) && near(s, reals[i].s, 1e-15),
               "drotg case %zu: r %g, z %g, c %g, s %g", i, a, b, c, s);
    }

    /* The table is in read-only memory, as a Fortran constant b may be. */
    static const struct {
        c64 a, b, r, s;
        double c;
    } complexes[] = {{1 + 2 * I, 0, 1 + 2 * I, 0, 1},
                     {0, 3 + 4 * I, 5, 0.6 - 0.8 * I, 0},
                     {3 * I, 4, 5 * I, 0.8 * I, 0.6},
                     {3e300 * I, 4e300, 5e300 * I, 0.8 * I, 0.6}};
    for (size_t i = 0; i < sizeof complexes / sizeof *complexes; i++) {
        c64 a = complexes[i].a, s;
        double c;
        BLAS(zrotg)(&a, (void *)&complexes[i].b, &c, &s);
        CHECKF(near(a, complexes[i].r, 1e-15) && near(c, complexes[i].c, 1e-15) &&
                   near(s, complexes[i].s, 1e-15),
               "zrotg case %zu", i);
    }

    float a = 3, b = 4, c, s;
    BLAS(srotg)(&a, &b, &c, &s);
    CHECK(near(a, 5, 1e-6) && near(b, 1 / 0.6, 1e-6) && near(c, 0.6, 1e-6) && near(s, 0.8, 1e-6));
    c32 za = 3 * I, zb = 4, zs;
    BLAS(crotg)(&za, &zb, &c, &zs);
    CHECK(near(za, 5 * I, 1e-6) && zb == 4 && near(c, 0.6, 1e-6) && near(zs, 0.8 * I, 1e-6));
    CHECK(!fetestexcept(FE_OVERFLOW | FE_INVALID));
}

/* Gives d1, d2, x1 and then h, whose entries start as 9. */
static const double *rotmg(double d1, double d2, double x1, double y1)
{
    static double v[8];
    memcpy(v, DOUBLES(d1, d2, x1, 9, 9, 9, 9, 9), sizeof v);
    BLAS(drotmg)(v, v + 1, v + 2, D(y1), v + 3);
    return v;
}

/* A zero, or a negative d1, settles the result, and then nothing is computed from the rest. */
static void quiet_rotations(void)
{
    static const double values[] = {0, 1, -1, 3, -0.25, 1e30, -1e-30};
    enum {
        EXCEPTIONS = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO,
        N = sizeof values / sizeof *values
    };
    for (int i = 0; i < N * N * N * N; i++) {
        double p = values[i % N], q = values[i / N % N], x = values[i / N / N % N],
               y = values[i / N / N / N], c, real_s;
        c64 s;
        feclearexcept(FE_ALL_EXCEPT);
        rotmg(p, q, x, y);
        BLAS(drotg)(&(double){x}, &(double){y}, &c, &real_s);
        BLAS(zrotg)(&(c64){p + q * I}, &(c64){x + y * I}, &c, &s);
        CHECKF(!fetestexcept(EXCEPTIONS), "a rotation of %g, %g, %g and %g raises %#x", p, q, x, y,
               (unsigned)fetestexcept(EXCEPTIONS));
    }
    double a = INFINITY, b = 0, c, s;
    feclearexcept(FE_ALL_EXCEPT);
    BLAS(drotg)(&a, &b, &c, &s);
    CHECK(a == INFINITY && b == 0 && c == 1 && s == 0);
    CHECK(HOLDS(rotmg(1e300, 1, 1e300, 0), 1e300, 1, 1e300, -2, 9, 9, 9, 9));
    CHECK(HOLDS(rotmg(1, 0, 1e-150, 1e300), 1, 0, 1e-150, -2, 9, 9, 9, 9));
    CHECK(HOLDS(rotmg(INFINITY, 0, 0, 1), INFINITY, 0, 0, -2, 9, 9, 9, 9));
    CHECK(HOLDS(rotmg(-1e300, 1e300, 1e300, 1e300), 0, 0, 0, -1, 0, 0, 0, 0));
    CHECK(!fetestexcept(EXCEPTIONS));
}

static void modified_rotations(void)
{
    CHECK(HOLDS(rotmg(1.6e9, 8e8, 8, 7) + 2, 45312, -1, 4096, -3584, 1792, 4096));
    CHECK(HOLDS(rotmg(1, 1, 2, 1), 0.8, 0.8, 2.5, 0, 9, -0.5, 0.5, 9));
    CHECK(HOLDS(rotmg(1, 1, 1, 2), 0.8, 0.8, 2.5, 1, 0.5, 9, 9, 0.5));
    CHECK(HOLDS(rotmg(-1, 1, 1, 1), 0, 0, 0, -1, 0, 0, 0, 0));
    CHECK(HOLDS(rotmg(1, -2, 1, 1), 0, 0, 0, -1, 0, 0, 0, 0));
    CHECK(HOLDS(rotmg(1, 2, 3, 0), 1, 2, 3, -2, 9, 9, 9, 9));
    CHECK(rotmg(INFINITY, 1, 1, 1)[0] == INFINITY);
    CHECK(rotmg(1, INFINITY, 1, 1)[0] == INFINITY);

    /* Several rescalings: H still zeroes y1, and transpose(H) * D' * H is D. */
    const double *v = rotmg(4e30, 2e-30, 3, 5), *h = v + 4;
    CHECK(v[3] == -1 && near(h[1] * 3, -h[3] * 5, 1e-15));
    CHECK(near(v[0] * h[0] * h[0] + v[1] * h[1] * h[1], 4e30, 1e-14));
    CHECK(near(v[0] * h[2] * h[2] + v[1] * h[3] * h[3], 2e-30, 1e-14));

    float d1 = 1, d2 = 1, x1 = 2, param[5] = {9, 9, 9, 9, 9};
    BLAS(srotmg)(&d1, &d2, &x1, S(1), param);
    CHECK(d1 == 0.8F && d2 == 0.8F && x1 == 2.5F);
    CHECK(param[0] == 0 && param[2] == -0.5F && param[3] == 0.5F);
}

static void accuracy(void)
{
    CHECK(BLAS(dsdot)(N(1), FLOATS(4097), N(1), FLOATS(4097), N(1)) == 16785409);
    CHECK(BLAS(sdsdot)(N(1), S(-16785408), FLOATS(4097), N(1), FLOATS(4097), N(1)) == 1);
}

static void bounds(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0))
        return;
    double *a = memcpy(pages + page - 3 * sizeof *a, DOUBLES(1, 2, 3), 3 * sizeof *a);
    CHECK(BLAS(ddot)(N(2), a + 1, N(1), a, N(1)) == 8);
    munmap(pages, 2 * page);

    double x[145] = {[143] = 1, [144] = 1}, y[145] = {0};
    BLAS(daxpy)(N(144), D(2), x, N(1), y, N(1));
    CHECK(y[143] == 2 && y[144] == 0);
    CHECK(BLAS(dzasum)(N(1), DOUBLES(3, -4), N(1)) == 7);

    float nans[64];
    memset(nans, 0xff, sizeof nans);
    CHECK(isnan(BLAS(sdot)(N(64), nans, N(1), nans, N(1))));
    CHECK(BLAS(sdot)(N(2), FLOATS(1, 0), N(1), FLOATS(1, 0), N(1)) == 1);
}

static void aliasing_modes_and_returns(void)
{
    double *x = DOUBLES(1, 2);
    BLAS(zaxpy)(N(1), DOUBLES(0, 1), x, N(1), x, N(1));
    CHECK(HOLDS(x, -1, 3));

    BLAS(dscal)(N(1), D(0.5), x = DOUBLES(0x1p-1060), N(1));
    CHECK(memcmp((char *)x, (char *)DOUBLES(0x1p-1061), sizeof *x) == 0);

    c64 result;
    x = DOUBLES(1, 1, 1, 1, 1, 1);
    COMPLEX_DOT(zdotu, &result, N(3), x, N(1), x, N(1));
    CHECK(result == 6 * I);
}

void test_examples(void)
{
    special_values();
    norm_range();
    positions();
    increments();
    wide_offsets();
    rotations();
    modified_rotations();
    quiet_rotations();
    accuracy();
    bounds();
    aliasing_modes_and_returns();
}
