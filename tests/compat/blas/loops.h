/* The plain loops of one type. loops.c includes this once for each LETTER: s, d, c and z. */

#define OPERANDS NAME(operands)
#define ROUTINE(name) BLAS(NAME(name))
#define VECTORS(v) (v).x, N(s.incx), (v).y, N(s.incy)
#define MATCH(name) EXPECT(name, NAME(match)(&got, &want))
#ifdef COMPLEX
#define SCALAR(value) (&(value))
#else
#define SCALAR(value) PASS(REAL, value)
#endif

typedef struct {
    ELEMENT x[ROOM], y[ROOM];
} OPERANDS;

static OPERANDS NAME(fresh)(void)
{
    OPERANDS v;
    for (int i = 0; i < ROOM; i++) {
        v.x[i] = (ELEMENT)Z(small_number(), small_number());
        v.y[i] = (ELEMENT)Z(small_number(), small_number());
    }
    return v;
}

/* Compares, then gives both sides new data. */
static bool NAME(match)(OPERANDS *got, OPERANDS *want)
{
    bool same = true;
    for (int i = 0; i < ROOM; i++)
        same &= got->x[i] == want->x[i] && got->y[i] == want->y[i];
    *got = *want = NAME(fresh)();
    return same;
}

static void NAME(transform)(struct shape s, OPERANDS *v, c64 xx, c64 xy, c64 yx, c64 yy)
{
    EACH (s) {
        c64 x = v->x[i], y = v->y[j];
        v->x[i] = (ELEMENT)(xx * x + xy * y);
        v->y[j] = (ELEMENT)(yx * x + yy * y);
    }
}

static void NAME(updates)(struct shape s)
{
    const ELEMENT a = (ELEMENT)Z(-1, 1), b = (ELEMENT)Z(2, -1);
    OPERANDS got = NAME(fresh)(), want = got;

    ROUTINE(copy)(N(s.n), VECTORS(got));
    NAME(transform)(s, &want, 1, 0, 1, 0);
    MATCH("copy");

    ROUTINE(swap)(N(s.n), VECTORS(got));
    NAME(transform)(s, &want, 0, 1, 1, 0);
    MATCH("swap");

    ROUTINE(scal)(N(s.n), SCALAR(b), got.x, N(s.incx));
    if (s.incx > 0)
        NAME(transform)(s, &want, b, 0, 0, 1);
    MATCH("scal");

    ROUTINE(axpy)(N(s.n), SCALAR(a), VECTORS(got));
    NAME(transform)(s, &want, 1, 0, a, 1);
    MATCH("axpy");

    ROUTINE(axpby)(N(s.n), SCALAR(a), got.x, N(s.incx), SCALAR(b), got.y, N(s.incy));
    NAME(transform)(s, &want, 1, 0, a, b);
    MATCH("axpby");

    ROUTINE(rot)(N(s.n), VECTORS(got), PASS(REAL, 2), SCALAR(a));
    NAME(transform)(s, &want, 2, a, -conj(a), 2);
    MATCH("rot");
}

static void NAME(reductions)(struct shape s)
{
    OPERANDS v = NAME(fresh)();
    c64 dot = 0;
    double squares = 0, sizes = 0, most = -1, least = INFINITY;
    int64_t imax = 0, imin = 0;
    EACH (s) {
        dot += conj(v.x[i]) * v.y[j];
        squares += creal(conj(v.x[i]) * v.x[i]);
        if (s.incx <= 0)
            continue;
        sizes += size(v.x[i]);
        imax = size(v.x[i]) > most ? FIRST + k : imax;
        imin = size(v.x[i]) < least ? FIRST + k : imin;
        most = fmax(most, size(v.x[i]));
        least = fmin(least, size(v.x[i]));
    }

    ELEMENT result = NAN;
#ifdef COMPLEX
    COMPLEX_DOT(NAME(dotc), &result, N(s.n), VECTORS(v));
#else
    result = ROUTINE(dot)(N(s.n), VECTORS(v));
#endif
    EXPECT("dot", result == dot);
    EXPECT("nrm2", BLAS(REAL_RESULT(nrm2))(N(s.n), v.x, N(s.incx)) == (REAL)sqrt(squares));
    EXPECT("asum", BLAS(REAL_RESULT(asum))(N(s.n), v.x, N(s.incx)) == sizes);
    EXPECT("iamax", (int64_t)BLAS(JOIN(i, LETTER, amax))(N(s.n), v.x, N(s.incx)) == imax);
    EXPECT("iamin", (int64_t)BLAS(JOIN(i, LETTER, amin))(N(s.n), v.x, N(s.incx)) == imin);
}

/* The routines that only complex, or only real, types have. */
static void NAME(particular)(struct shape s)
{
    OPERANDS got = NAME(fresh)(), want = got;
#ifdef COMPLEX
    ELEMENT result = NAN, dot = 0;
    EACH (s)
        dot += got.x[i] * got.y[j];
    COMPLEX_DOT(NAME(dotu), &result, N(s.n), VECTORS(got));
    EXPECT("dotu", result == dot);
    EXPECT("cabs1", BLAS(JOIN(, REAL_LETTER, cabs1))(got.x) == size(got.x[0]));

    BLAS(JOIN(LETTER, REAL_LETTER, scal))(N(s.n), PASS(REAL, 3), got.x, N(s.incx));
    if (s.incx > 0)
        NAME(transform)(s, &want, 3, 0, 0, 1);
    MATCH("scal by a real");

    BLAS(JOIN(LETTER, REAL_LETTER, rot))(N(s.n), VECTORS(got), PASS(REAL, 2), PASS(REAL, -1));
    NAME(transform)(s, &want, 2, -1, 1, 2);
    MATCH("rot by a real sine");
#else
    /* For each flag from -2, the matrix that (flag, 2, -3, -1, -2) stands for. */
    static const double matrices[][4] = {
        {1, 0, 0, 1}, {2, -1, -3, -2}, {1, -1, -3, 1}, {2, 1, -1, -2}};
    for (int flag = -2; flag <= 1; flag++) {
        const double *m = matrices[flag + 2];
        ROUTINE(rotm)(N(s.n), VECTORS(got), (const REAL[]){(REAL)flag, 2, -3, -1, -2});
        NAME(transform)(s, &want, m[0], m[1], m[2], m[3]);
        MATCH("rotm");
    }
#endif
}

#undef SCALAR
#undef LETTER
#undef REAL_LETTER
#undef REAL
#undef ELEMENT
#undef REAL_RESULT
