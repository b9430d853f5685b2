/* The routines of one element type. blas.c includes this once for each TYPE, with its REAL and
 * ELEMENT: for f64, ROUTINE(axpy) is axpy_f64 and FLAT(axpy) is plait_axpy_f64.
 *
 * BLAS has no statuses. A flat entry that refuses a call, as it does a negative n, touches
 * nothing, so each result starts as that of an empty vector. */

INLINE void ROUTINE(copy)(int64_t n, const ELEMENT *x, int64_t incx, ELEMENT *y, int64_t incy)
{
    struct plan p = plan(n, incx, incy, incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT(copy)(p.length, x + at(n, incx, k), p.incx, y + at(n, incy, k), p.incy);
}

INLINE void ROUTINE(swap)(int64_t n, ELEMENT *x, int64_t incx, ELEMENT *y, int64_t incy)
{
    struct plan p = plan(n, incx, incy, incx == 0 || incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT(swap)(p.length, x + at(n, incx, k), p.incx, y + at(n, incy, k), p.incy);
}

INLINE void ROUTINE(scal)(int64_t n, ELEMENT a, ELEMENT *x, int64_t incx)
{
    if (incx > 0)
        FLAT(scal)(n, a, x, incx);
}

INLINE void ROUTINE(axpy)(int64_t n, ELEMENT a, const ELEMENT *x, int64_t incx, ELEMENT *y,
                          int64_t incy)
{
    struct plan p = plan(n, incx, incy, incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT(axpy)(p.length, a, x + at(n, incx, k), p.incx, y + at(n, incy, k), p.incy);
}

INLINE void ROUTINE(axpby)(int64_t n, ELEMENT a, const ELEMENT *x, int64_t incx, ELEMENT b,
                           ELEMENT *y, int64_t incy)
{
    struct plan p = plan(n, incx, incy, incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT(axpby)(p.length, a, x + at(n, incx, k), p.incx, b, y + at(n, incy, k), p.incy);
}

INLINE ELEMENT ROUTINE(dot)(int64_t n, const ELEMENT *x, int64_t incx, const ELEMENT *y,
                            int64_t incy)
{
    ELEMENT result = {0};
    face_forwards(&incx, &incy);
    FLAT(dot)(n, x + at(n, incx, 0), incx, y + at(n, incy, 0), incy, &result);
    return result;
}

INLINE REAL ROUTINE(nrm2)(int64_t n, const ELEMENT *x, int64_t incx)
{
    REAL result = 0;
    FLAT(nrm2)(n, x + at(n, incx, 0), incx, &result);
    return result;
}

INLINE REAL ROUTINE(asum)(int64_t n, const ELEMENT *x, int64_t incx)
{
    REAL result = 0;
    if (incx > 0)
        FLAT(asum)(n, x, incx, &result);
    return result;
}

INLINE int64_t ROUTINE(iamax)(int64_t n, const ELEMENT *x, int64_t incx)
{
    int64_t position = -1;
    if (incx > 0)
        FLAT(iamax)(n, x, incx, &position);
    return position;
}

INLINE int64_t ROUTINE(iamin)(int64_t n, const ELEMENT *x, int64_t incx)
{
    int64_t position = -1;
    if (incx > 0)
        FLAT(iamin)(n, x, incx, &position);
    return position;
}

INLINE void ROUTINE(rot)(int64_t n, ELEMENT *x, int64_t incx, ELEMENT *y, int64_t incy, REAL c,
                         ELEMENT s)
{
    struct plan p = plan(n, incx, incy, incx == 0 || incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT(rot)(p.length, x + at(n, incx, k), p.incx, y + at(n, incy, k), p.incy, c, s);
}

#ifdef COMPLEX

INLINE void ROUTINE(scal_real)(int64_t n, REAL a, ELEMENT *x, int64_t incx)
{
    if (incx > 0)
        FLAT_REAL(scal)(n, a, x, incx);
}

INLINE ELEMENT ROUTINE(dotu)(int64_t n, const ELEMENT *x, int64_t incx, const ELEMENT *y,
                             int64_t incy)
{
    ELEMENT result = {0};
    face_forwards(&incx, &incy);
    FLAT(dotu)(n, x + at(n, incx, 0), incx, y + at(n, incy, 0), incy, &result);
    return result;
}

INLINE REAL ROUTINE(cabs1)(const ELEMENT *z)
{
    return ROUTINE(asum)(1, z, 1);
}

INLINE void ROUTINE(rot_real)(int64_t n, ELEMENT *x, int64_t incx, ELEMENT *y, int64_t incy, REAL c,
                              REAL s)
{
    struct plan p = plan(n, incx, incy, incx == 0 || incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT_REAL(rot)(p.length, x + at(n, incx, k), p.incx, y + at(n, incy, k), p.incy, c, s);
}

INLINE void ROUTINE(rotg)(ELEMENT *a, const ELEMENT *b, REAL *c, ELEMENT *s)
{
    ELEMENT writable_b = *b; /* Fortran may pass a constant in read-only memory */
    FLAT(rotg)(a, &writable_b, c, s);
}

#else

INLINE void ROUTINE(rotg)(REAL *a, REAL *b, REAL *c, REAL *s)
{
    FLAT(rotg)(a, b, c, s);
}

INLINE void ROUTINE(rotm)(int64_t n, REAL *x, int64_t incx, REAL *y, int64_t incy, const REAL *h)
{
    struct plan p = plan(n, incx, incy, incx == 0 || incy == 0);
    for (int64_t k = 0; k < p.calls; k++)
        FLAT(rotm)(p.length, x + at(n, incx, k), p.incx, y + at(n, incy, k), p.incy, h);
}

INLINE void ROUTINE(rotmg)(REAL *d1, REAL *d2, REAL *x1, REAL y1, REAL *h)
{
    FLAT(rotmg)(d1, d2, x1, y1, h);
}

#endif

#undef TYPE
#undef REAL
#undef ELEMENT
