/* Neko's OpenCL math family. The destination comes first, where Plait has it last. */
#include "neko.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* The newer ABI ends each parameter list with a queue. */
#if PLAIT_NEKO_OLD_ABI
#define AND_QUEUE
#define QUEUE glb_cmd_queue
#else
#define AND_QUEUE , void *queue
#define QUEUE queue
#endif

/* These use the entry's own n and queue. */
#define RUN(kernel, ...) RUN_ON(QUEUE, kernel, *n, __VA_ARGS__)
#define V(memory) buffer(memory, *n)

/* ---- Copies and constants ---- */

PLAIT_API void opencl_copy(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("copy", V(b), V(a));
}

PLAIT_API void opencl_rzero(void *a, const int *n AND_QUEUE)
{
    RUN("fill", plait_val(0), V(a));
    if (*n > 0)
        neko_wait(__func__, QUEUE);
}

PLAIT_API void opencl_rone(void *a, const int *n AND_QUEUE)
{
    RUN("fill", plait_val(1), V(a));
    if (*n > 0)
        neko_wait(__func__, QUEUE);
}

PLAIT_API void opencl_cfill(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("fill", plait_val(*c), V(a));
}

PLAIT_API void opencl_cmult(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("scal_copy", plait_val(*c), V(a), V(a));
}

PLAIT_API void opencl_cmult2(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("scal_copy", plait_val(*c), V(b), V(a));
}

PLAIT_API void opencl_cdiv(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("reciprocal", plait_val(*c), V(a), V(a));
}

PLAIT_API void opencl_cdiv2(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("reciprocal", plait_val(*c), V(b), V(a));
}

PLAIT_API void opencl_cadd(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("add_scalar", plait_val(*c), V(a), V(a));
}

PLAIT_API void opencl_radd(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("add_scalar", plait_val(*c), V(a), V(a));
}

PLAIT_API void opencl_cadd2(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("add_scalar", plait_val(*c), V(b), V(a));
}

PLAIT_API void opencl_iadd(void *a, const int *c, const int *n AND_QUEUE)
{
    RUN("add_integer", plait_val(*c), plait_vector(PLAIT_CL_MEM, PLAIT_I32, a, *n));
}

/* ---- Linear combinations. Not axpy, which lets a zero coefficient hide a NaN ---- */

PLAIT_API void opencl_add2(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(1), V(b), plait_val(1), V(a), V(a));
}

PLAIT_API void opencl_sub2(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(-1), V(b), plait_val(1), V(a), V(a));
}

PLAIT_API void opencl_add3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(1), V(b), plait_val(1), V(c), V(a));
}

PLAIT_API void opencl_sub3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(1), V(b), plait_val(-1), V(c), V(a));
}

PLAIT_API void opencl_add2s1(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(*c), V(a), plait_val(1), V(b), V(a));
}

PLAIT_API void opencl_add2s2(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(*c), V(b), plait_val(1), V(a), V(a));
}

PLAIT_API void opencl_add3s2(void *a, void *b, void *c, const real *c1, const real *c2,
                             const int *n AND_QUEUE)
{
    RUN("axpbyz", plait_val(*c1), V(b), plait_val(*c2), V(c), V(a));
}

PLAIT_API void opencl_add4(void *a, void *b, void *c, void *d, const int *n AND_QUEUE)
{
    RUN("axpbypczw", plait_val(1), V(b), plait_val(1), V(c), plait_val(1), V(d), V(a));
}

PLAIT_API void opencl_add4s3(void *a, void *b, void *c, void *d, const real *c1, const real *c2,
                             const real *c3, const int *n AND_QUEUE)
{
    RUN("axpbypczw", plait_val(*c1), V(b), plait_val(*c2), V(c), plait_val(*c3), V(d), V(a));
}

PLAIT_API void opencl_add5s4(void *a, void *b, void *c, void *d, void *e, const real *c1,
                             const real *c2, const real *c3, const real *c4, const int *n AND_QUEUE)
{
    const real factors[] = {*c1, *c2, *c3, *c4};
    const plait_view terms[] = {V(b), V(c), V(d), V(e)};
    RUN("maxpy", plait_host(REAL_TYPE, factors, 4), plait_list(terms, 4), V(a));
}

/* ---- Products and quotients ---- */

PLAIT_API void opencl_invcol1(void *a, const int *n AND_QUEUE)
{
    RUN("reciprocal", plait_val(1), V(a), V(a));
}

PLAIT_API void opencl_invcol2(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("divide", V(a), V(b), V(a));
}

PLAIT_API void opencl_col2(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("multiply", V(a), V(b), V(a));
}

PLAIT_API void opencl_col3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("multiply", V(b), V(c), V(a));
}

PLAIT_API void opencl_addcol3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("add_product", plait_val(1), V(b), V(c), V(a));
}

PLAIT_API void opencl_subcol3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("add_product", plait_val(-1), V(b), V(c), V(a));
}

PLAIT_API void opencl_addcol3s2(void *a, void *b, void *c, const real *s, const int *n AND_QUEUE)
{
    RUN("add_product", plait_val(*s), V(b), V(c), V(a));
}

PLAIT_API void opencl_addsqr2s2(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("add_product", plait_val(*c), V(b), V(b), V(a));
}

PLAIT_API void opencl_addcol4(void *a, void *b, void *c, void *d, const int *n AND_QUEUE)
{
    RUN("add_product3", V(b), V(c), V(d), V(a));
}

PLAIT_API void opencl_vdot3(void *d, void *u1, void *u2, void *u3, void *v1, void *v2, void *v3,
                            const int *n AND_QUEUE)
{
    plait_view u[3], v[3];
    RUN("field_dot", V(d), field(u, u1, u2, u3, 3, *n), field(v, v1, v2, v3, 3, *n));
}

PLAIT_API void opencl_vcross(void *u1, void *u2, void *u3, void *v1, void *v2, void *v3, void *w1,
                             void *w2, void *w3, const int *n AND_QUEUE)
{
    RUN("field_cross", V(u1), V(u2), V(u3), V(v1), V(v2), V(v3), V(w1), V(w2), V(w3));
}

/* ---- Sizes and bounds ---- */

PLAIT_API void opencl_absval(void *a, const int *n AND_QUEUE)
{
    RUN("abs", V(a), V(a));
}

PLAIT_API void opencl_pwmax_vec2(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("maximum", V(a), V(b), V(a));
}

PLAIT_API void opencl_pwmax_vec3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("maximum", V(b), V(c), V(a));
}

PLAIT_API void opencl_pwmax_sca2(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("clamp", plait_val(*c), plait_val(INFINITY), V(a), V(a));
}

PLAIT_API void opencl_pwmax_sca3(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("clamp", plait_val(*c), plait_val(INFINITY), V(b), V(a));
}

PLAIT_API void opencl_pwmin_vec2(void *a, void *b, const int *n AND_QUEUE)
{
    RUN("minimum", V(a), V(b), V(a));
}

PLAIT_API void opencl_pwmin_vec3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    RUN("minimum", V(b), V(c), V(a));
}

PLAIT_API void opencl_pwmin_sca2(void *a, const real *c, const int *n AND_QUEUE)
{
    RUN("clamp", plait_val(-INFINITY), plait_val(*c), V(a), V(a));
}

PLAIT_API void opencl_pwmin_sca3(void *a, void *b, const real *c, const int *n AND_QUEUE)
{
    RUN("clamp", plait_val(-INFINITY), plait_val(*c), V(b), V(a));
}

PLAIT_API void opencl_cwrap(void *a, const real *lo, const real *hi, const int *n AND_QUEUE)
{
    static struct neko_formula wrap = {
        .text = "kernel cwrap(scalar real lo, scalar real hi, inout real a) {\n"
                "    let period = hi - lo\n"
                "    a = lo + fmod(fmod(a - lo, period) + period, period)\n"
                "}"};
    if (*n < 1 || *hi <= *lo)
        return;
    neko_enter(__func__, QUEUE);
    neko_leave(__func__,
               neko_run_formula(&wrap, (plait_view[]){plait_val(*lo), plait_val(*hi), V(a)}, 3));
}

/* ---- Reductions over this rank's part. With n < 1 they give what leaves an all-reduce alone ----
 */

PLAIT_API real opencl_glsum(void *a, const int *n AND_QUEUE)
{
    real result = 0;
    RUN("sum", V(a), plait_host(REAL_TYPE, &result, 1));
    return result;
}

PLAIT_API real opencl_glsc2(void *a, void *b, const int *n AND_QUEUE)
{
    real result = 0;
    RUN("dot", V(a), V(b), plait_host(REAL_TYPE, &result, 1));
    return result;
}

PLAIT_API real opencl_glsc3(void *a, void *b, void *c, const int *n AND_QUEUE)
{
    real result = 0;
    RUN("dot_weighted", V(a), V(b), V(c), plait_host(REAL_TYPE, &result, 1));
    return result;
}

PLAIT_API real opencl_glsubnorm2(void *a, void *b, const int *n AND_QUEUE)
{
    real result = 0;
    RUN("sumsq_diff", V(a), V(b), plait_host(REAL_TYPE, &result, 1));
    return result;
}

PLAIT_API real opencl_glmax(void *a, const int *n AND_QUEUE)
{
    real result = -INFINITY;
    RUN("max", V(a), plait_host(REAL_TYPE, &result, 1));
    return result;
}

PLAIT_API real opencl_glmin(void *a, const int *n AND_QUEUE)
{
    real result = INFINITY;
    RUN("min", V(a), plait_host(REAL_TYPE, &result, 1));
    return result;
}

/* ---- Many vectors: the j columns of one buffer ---- */

/* For free(). */
static plait_view *new_columns(const char *entry, void *matrix, int j, int n)
{
    plait_view *columns = malloc(j * sizeof *columns);
    if (!columns)
        neko_fail(entry, "out of memory");
    for (int k = 0; k < j; k++)
        columns[k] = plait_slice(buffer(matrix, n), (int64_t)k * n, n, 1);
    return columns;
}

PLAIT_API void opencl_add2s2_many(void *x, void *p, void *alpha, const int *j,
                                  const int *n AND_QUEUE)
{
    if (*j < 1)
        return;
    plait_view *columns = new_columns(__func__, p, *j, *n);
    RUN("maxpy", buffer(alpha, *j), plait_list(columns, *j), V(x));
    free(columns);
}

PLAIT_API void opencl_glsc3_many(real *h, void *w, void *v, void *mult, const int *j,
                                 const int *n AND_QUEUE)
{
    if (*j < 1)
        return;
    for (int k = 0; k < *j; k++)
        h[k] = 0;
    plait_view *columns = new_columns(__func__, v, *j, *n);
    RUN("mdot_weighted", plait_list(columns, *j), V(w), V(mult), plait_host(REAL_TYPE, h, *j));
    free(columns);
}

/* ---- Masks of m indices into n elements ---- */

static plait_view aligned(void *mask, int m)
{
    return plait_vector(PLAIT_CL_MEM, PLAIT_I32, mask, m);
}

/* The count comes first, and the indices are from 1. */
static plait_view counted(void *mask, int m)
{
    return plait_from_one(plait_slice(aligned(mask, m), 1, m, 1));
}

PLAIT_API void opencl_masked_copy(void *a, void *b, void *mask, const int *n,
                                  const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "gather_scatter", *m, counted(mask, *m), counted(mask, *m), V(b), V(a));
}

PLAIT_API void opencl_masked_copy_0(void *a, void *b, void *mask, const int *n,
                                    const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "gather_scatter", *m, counted(mask, *m), counted(mask, *m), V(b), V(a));
}

PLAIT_API void opencl_masked_copy_aligned(void *a, void *b, void *mask, const int *n,
                                          const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "gather_scatter", *m, aligned(mask, *m), aligned(mask, *m), V(b), V(a));
}

PLAIT_API void opencl_masked_gather_copy(void *a, void *b, void *mask, const int *n,
                                         const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "gather", *m, counted(mask, *m), V(b), buffer(a, *m));
}

PLAIT_API void opencl_masked_gather_copy_aligned(void *a, void *b, void *mask, const int *n,
                                                 const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "gather", *m, aligned(mask, *m), V(b), buffer(a, *m));
}

PLAIT_API void opencl_masked_scatter_copy(void *a, void *b, void *mask, const int *n,
                                          const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "scatter", *m, counted(mask, *m), buffer(b, *m), V(a));
}

PLAIT_API void opencl_masked_scatter_copy_aligned(void *a, void *b, void *mask, const int *n,
                                                  const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "scatter", *m, aligned(mask, *m), buffer(b, *m), V(a));
}

PLAIT_API void opencl_cfill_mask(void *a, const real *c, const int *n, void *mask,
                                 const int *m AND_QUEUE)
{
    RUN_ON(QUEUE, "scatter_fill", *m, aligned(mask, *m), plait_val(*c), V(a));
}

/* The mask names points of elements, and b holds the six faces of each element. The call does not
 * give b's length, so the first step finds the places in b, and the last of them. */
PLAIT_API void opencl_face_masked_gather_copy(void *a, void *b, void *mask, void *facet,
                                              const int *n1, const int *n2, const int *lx,
                                              const int *ly, const int *lz, const int *m AND_QUEUE)
{
    static struct neko_formula locate = {
        .text =
            "kernel face_places(in integer mask, in integer f, scalar real n1, scalar real n2,\n"
            "                   scalar real lx, scalar real ly, scalar real lz,\n"
            "                   out integer place) -> (last) {\n"
            "    let row = floor((mask - 1) / lx)\n"
            "    let plane = floor(row / ly)\n"
            "    let element = floor(plane / lz)\n"
            "    let u = f <= 2 ? row - ly * plane : mask - 1 - lx * row\n"
            "    let v = f <= 4 ? plane - lz * element : row - ly * plane\n"
            "    place = f >= 1 and f <= 6 ? u + n1 * (v + n2 * (f - 1 + 6 * element)) : 0\n"
            "    last = max(0, max(place))\n"
            "}"};
    static struct neko_formula gather = {
        .text = "kernel face_gather(index place, in integer f, in b[place], inout a) {\n"
                "    a = f >= 1 and f <= 6 ? b[place] : a\n"
                "}"};
    if (*m < 1)
        return;
    if (*n1 < 1 || *n2 < 1 || *lx < 1 || *ly < 1 || *lz < 1)
        neko_fail(__func__, "n1, n2, lx, ly and lz must be positive");
    const plait_view points = plait_slice(aligned(mask, *m), 1, *m, 1);
    const plait_view faces = plait_slice(aligned(facet, *m), 1, *m, 1);
    plait_view places;
    double last = 0;
    plait_context *ctx = neko_enter(__func__, QUEUE);
    plait_status status = plait_alloc(ctx, PLAIT_I32, *m, &places);
    if (status == PLAIT_OK)
        status = neko_run_formula(&locate,
                                  (plait_view[]){points, faces, plait_val(*n1), plait_val(*n2),
                                                 plait_val(*lx), plait_val(*ly), plait_val(*lz),
                                                 places, plait_f64(&last, 1)},
                                  9);
    if (status == PLAIT_OK)
        status = neko_run_formula(
            &gather,
            (plait_view[]){places, faces, buffer(b, last < INT_MAX ? (int)last + 1 : INT_MAX),
                           buffer(a, *m)},
            4);
    neko_leave(__func__, status == PLAIT_OK ? plait_free(ctx, &places) : status);
}
