/* Compiled at -O3 -march=native for each type REAL, as the function PLAIN_LOOP. */
#include "loops.h"

/* Without a team there is no parallel region at all, as even one of one thread takes time. */
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define FOR_ALL(clause, ...)                 \
    if (team) {                              \
        PRAGMA(omp parallel for simd clause) \
        for (int64_t i = 0; i < n; i++)      \
            __VA_ARGS__;                     \
    } else {                                 \
        PRAGMA(omp simd clause)              \
        for (int64_t i = 0; i < n; i++)      \
            __VA_ARGS__;                     \
    }

static void axpy_zpbx(bool team, int64_t n, REAL a, REAL *x, REAL *y, const REAL *z, REAL b)
{
    FOR_ALL(, y[i] += a * x[i], x[i] = z[i] + b * x[i])
}

static REAL cg_update(bool team, int64_t n, REAL alpha, const REAL *p, const REAL *q, REAL *x,
                      REAL *r)
{
    REAL rr = 0;
    FOR_ALL(reduction(+ : rr), x[i] += alpha * p[i], r[i] -= alpha * q[i], rr += r[i] * r[i])
    return rr;
}

static REAL dot(bool team, int64_t n, const REAL *x, const REAL *y)
{
    REAL sum = 0;
    FOR_ALL(reduction(+ : sum), sum += x[i] * y[i])
    return sum;
}

static void mdot(bool team, int64_t n, const REAL *t, const REAL *u, const REAL *v, const REAL *w,
                 const REAL *x, REAL *results)
{
    REAL tx = 0, ux = 0, vx = 0, wx = 0;
    FOR_ALL(reduction(+ : tx, ux, vx, wx), tx += t[i] * x[i], ux += u[i] * x[i], vx += v[i] * x[i],
            wx += w[i] * x[i])
    results[0] = tx, results[1] = ux, results[2] = vx, results[3] = wx;
}

static void field(enum op_id op, bool team, int64_t n, REAL s, const plait_view *vectors)
{
    REAL *x = vectors[0].data, *y = vectors[1].data, *z = vectors[2].data;
    const REAL *u = vectors[3].data, *v = vectors[4].data, *w = vectors[5].data;
    const REAL *c = vectors[6].data;
    switch (op) {
    case FIELD_NEG: FOR_ALL(, x[i] = -x[i], y[i] = -y[i], z[i] = -z[i]) break;
    case FIELD_MUL: FOR_ALL(, x[i] *= u[i], y[i] *= u[i], z[i] *= u[i]) break;
    case FIELD_MUL_SCALE:
        FOR_ALL(, x[i] = s * (u[i] * c[i]), y[i] = s * (v[i] * c[i]), z[i] = s * (w[i] * c[i]))
        break;
    case FIELD_ADD_SCALED: FOR_ALL(, x[i] += s * u[i], y[i] += s * v[i], z[i] += s * w[i]) break;
    default: FOR_ALL(, x[i] += u[i] * c[i], y[i] += v[i] * c[i], z[i] += w[i] * c[i]) break;
    }
}

/* The interior of a cube, with planes shared among the team. */
#define FOR_ROWS(clause, ...)                              \
    for (int64_t k = 1; k <= side; k++)                    \
        for (int64_t j = 1; j <= side; j++) {              \
            const int64_t start = k * plane + j * row + 1; \
            PRAGMA(omp simd clause)                        \
            for (int64_t i = start; i < start + side; i++) \
                __VA_ARGS__;                               \
        }
#define FOR_INTERIOR(clause, ...)       \
    if (team) {                         \
        PRAGMA(omp parallel for clause) \
        FOR_ROWS(clause, __VA_ARGS__)   \
    } else {                            \
        FOR_ROWS(clause, __VA_ARGS__)   \
    }

static REAL grid(enum op_id op, bool team, int64_t side, REAL a, REAL alpha, const plait_view *v)
{
    const int64_t row = side + 2, plane = row * row;
    REAL *p = v[0].data, *q = v[1].data, *x = v[2].data, *r = v[3].data, sum = 0;
    switch (op) {
    case AXPY: FOR_INTERIOR(, q[i] += a * p[i]) break;
    case CG_UPDATE:
        FOR_INTERIOR(reduction(+ : sum), x[i] += alpha * p[i], r[i] -= alpha * q[i], sum += r[i] * r[i])
        break;
    default:
        FOR_INTERIOR(reduction(+ : sum),
                     q[i] = 6 * p[i] - (p[i - 1] + p[i + 1] + p[i - row] + p[i + row] + p[i - plane] + p[i + plane]),
                     sum += p[i] * q[i])
        break;
    }
    return sum;
}

static inline REAL move_particle(REAL dt, REAL *x, REAL *v, const REAL *f)
{
    const REAL vx = v[0] + dt * f[0], vy = v[1] + dt * f[1], vz = v[2] + dt * f[2] - dt;
    v[0] = vx, v[1] = vy, v[2] = vz;
    x[0] += dt * vx, x[1] += dt * vy, x[2] += dt * vz;
    return vx * vx + vy * vy + vz * vz;
}

static REAL xyz(bool team, int64_t n, REAL dt, REAL *x, REAL *v, const REAL *f)
{
    REAL energy = 0;
    FOR_ALL(reduction(+ : energy), energy += move_particle(dt, x + 3 * i, v + 3 * i, f + 3 * i))
    return energy / 2;
}

/* Vectorised within a site, which is how a compiler does it best. */
static inline void add_spinor(const REAL *x, const REAL *r, REAL *xx, REAL *rr, REAL *ratio)
{
    REAL p = 0, q = 0;
#pragma omp simd reduction(+ : p, q)
    for (int c = 0; c < SPINOR; c++)
        p += x[c] * x[c], q += r[c] * r[c];
    *xx += p, *rr += q, *ratio += p > 0 ? q / p : 1;
}

static void heavy_quark(bool team, int64_t n, const REAL *x, const REAL *r, REAL *results)
{
    REAL xx = 0, rr = 0, ratio = 0;
    if (team) {
#pragma omp parallel for reduction(+ : xx, rr, ratio)
        for (int64_t i = 0; i < n; i++)
            add_spinor(x + SPINOR * i, r + SPINOR * i, &xx, &rr, &ratio);
    } else {
        for (int64_t i = 0; i < n; i++)
            add_spinor(x + SPINOR * i, r + SPINOR * i, &xx, &rr, &ratio);
    }
    results[0] = xx, results[1] = rr, results[2] = ratio / (REAL)n;
}

void PLAIN_LOOP(const struct job *job, bool team)
{
    const plait_view *v = job->vectors;
    int64_t n = job->cell.n;
    REAL a = *(const REAL *)&job->constants[A], b = *(const REAL *)&job->constants[B];
    REAL *results = job->results.data;
    if (job->cell.side) {
        *results = grid(job->cell.op, team, job->cell.side, a, b != 0 ? a / b : 0, v);
        return;
    }
    switch (job->cell.op) {
    case AXPY_ZPBX: axpy_zpbx(team, n, a, v[0].data, v[1].data, v[2].data, b); break;
    case OWN_LOOP: *results++ = dot(team, n, v[0].data, v[1].data); __attribute__((fallthrough));
    case CG_UPDATE:
        *results =
            cg_update(team, n, b != 0 ? a / b : 0, v[0].data, v[1].data, v[2].data, v[3].data);
        break;
    case MDOT: mdot(team, n, v[0].data, v[1].data, v[2].data, v[3].data, v[4].data, results); break;
    case XYZ: *results = xyz(team, n / 3, a, v[0].data, v[1].data, v[2].data); break;
    case HEAVY_QUARK: heavy_quark(team, 2 * n / SPINOR, v[0].data, v[1].data, results); break;
    default: field(job->cell.op, team, n, a, v); break;
    }
}
