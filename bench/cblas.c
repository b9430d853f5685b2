/* A CPU library through its cblas_* symbols: Plait's drop-in, and each peer. */
#include "job.h"

#define INLINE static inline __attribute__((always_inline))

enum { COLUMN_MAJOR = 102, AS_IS = 111, TRANSPOSED = 112 };

static void *routines[ROTM + 1], *gemv, *axpy_batch;
static union constant weights[LONG_LIST];

/* The prototypes, with the vectors untyped: v is a vector, and s, d and p are scalars. */
#define V const void *, int
typedef void vv(int, V, V);
typedef void sv(int, float, V);
typedef void dv(int, double, V);
typedef void pv(int, const void *, V);
typedef void svv(int, float, V, V);
typedef void dvv(int, double, V, V);
typedef void pvv(int, const void *, V, V);
typedef void svsv(int, float, V, float, V);
typedef void dvdv(int, double, V, double, V);
typedef void pvpv(int, const void *, V, const void *, V);
typedef void vvss(int, V, V, float, float);
typedef void vvdd(int, V, V, double, double);
typedef void vvp(int, V, V, const void *);
typedef float s_vv(int, V, V);
typedef double d_vv(int, V, V);
typedef float s_v(int, V);
typedef double d_v(int, V);
typedef size_t i_v(int, V);
typedef void sgemv(int, int, int, int, float, V, V, float, V);
typedef void dgemv(int, int, int, int, double, V, V, double, V);
typedef void saxpy_strided(int, float, V, int, V, int, int);
typedef void daxpy_strided(int, double, V, int, V, int, int);
typedef void axpy_groups(const int *, const void *, void *const *, const int *, void *const *,
                         const int *, int, const int *);

struct operands {
    int n, inc;
    const union constant *k;
};

/* One Level-1 call. `op` and `type` are constants wherever this is inlined, so a timed loop holds
 * the call and nothing else. Result number `slot` of `results` is written. */
INLINE void level1(enum op_id op, plait_type type, struct operands o, enum scalar first, void *x,
                   void *y, void *results, int64_t slot)
{
    void *f = routines[op];
    const union constant *a = &o.k[first], *b = &o.k[B], *c = &o.k[COSINE], *s = &o.k[SINE];
    bool single = type == PLAIT_F32 || type == PLAIT_C32;
    bool real = type == PLAIT_F32 || type == PLAIT_F64;
    int n = o.n, inc = o.inc;
    switch (op) {
    case SCAL:
        !real    ? ((pv *)f)(n, a, x, inc)
        : single ? ((sv *)f)(n, *a->f32, x, inc)
                 : ((dv *)f)(n, *a->f64, x, inc);
        break;
    case AXPY:
        !real    ? ((pvv *)f)(n, a, x, inc, y, inc)
        : single ? ((svv *)f)(n, *a->f32, x, inc, y, inc)
                 : ((dvv *)f)(n, *a->f64, x, inc, y, inc);
        break;
    case AXPBY:
        !real    ? ((pvpv *)f)(n, a, x, inc, b, y, inc)
        : single ? ((svsv *)f)(n, *a->f32, x, inc, *b->f32, y, inc)
                 : ((dvdv *)f)(n, *a->f64, x, inc, *b->f64, y, inc);
        break;
    case DOT:
        if (!real)
            ((vvp *)f)(n, x, inc, y, inc, (char *)results + slot * (single ? 8 : 16));
        else if (single)
            ((float *)results)[slot] = ((s_vv *)f)(n, x, inc, y, inc);
        else
            ((double *)results)[slot] = ((d_vv *)f)(n, x, inc, y, inc);
        break;
    case NRM2:
    case ASUM:
        if (single)
            ((float *)results)[slot] = ((s_v *)f)(n, x, inc);
        else
            ((double *)results)[slot] = ((d_v *)f)(n, x, inc);
        break;
    case IAMAX: ((int32_t *)results)[slot] = (int32_t)((i_v *)f)(n, x, inc); break;
    case ROT:
        single ? ((vvss *)f)(n, x, inc, y, inc, *c->f32, *s->f32)
               : ((vvdd *)f)(n, x, inc, y, inc, *c->f64, *s->f64);
        break;
    default: ((vv *)f)(n, x, inc, y, inc); break;
    }
}

/* An operation in the fewest Level-1 calls. */
INLINE void once(enum op_id op, plait_type type, const struct job *job, struct operands o,
                 void *const *v, void *results)
{
    switch (op) {
    case ROTM: ((vvp *)routines[ROTM])(o.n, v[0], o.inc, v[1], o.inc, &job->rotation); break;
    case AXPY_ZPBX:
        level1(AXPY, type, o, A, v[0], v[1], results, 0);
        level1(AXPBY, type, o, ONE, v[2], v[0], results, 0);
        break;
    case CG_UPDATE:
        level1(AXPY, type, o, ALPHA, v[0], v[2], results, 0);
        level1(AXPY, type, o, MINUS_ALPHA, v[1], v[3], results, 0);
        level1(DOT, type, o, A, v[3], v[3], results, 0);
        break;
    case DOT_SELF: level1(DOT, type, o, A, v[0], v[0], results, 0); break;
    case MDOT:
    case MDOT16:
        for (int k = 0, count = op == MDOT ? SHORT_LIST : LONG_LIST; k < count; k++)
            level1(DOT, type, o, A, v[k], v[count], results, k);
        break;
    case MAXPY16:
        for (int k = 0; k < LONG_LIST; k++) {
            struct operands weighted = {o.n, o.inc, &weights[k]};
            level1(AXPY, type, weighted, A, v[k], v[LONG_LIST], results, 0);
        }
        break;
    case FIELD_NEG:
        for (int k = 0; k < FIELD; k++)
            level1(SCAL, type, o, UNIT, v[k], NULL, results, 0);
        break;
    case FIELD_ADD_SCALED:
        for (int k = 0; k < FIELD; k++)
            level1(AXPY, type, o, A, v[k + FIELD], v[k], results, 0);
        break;
    default: level1(op, type, o, op == SCAL ? UNIT : A, v[0], v[1], results, 0); break;
    }
}

/* Runs members [first, end) of the job, `calls` times. */
INLINE void repeat(enum op_id op, plait_type type, const struct job *job, int64_t first,
                   int64_t end, int64_t calls)
{
    struct operands o = {(int)job->cell.n, (int)job->cell.inc, job->constants};
    void *v[MAX_VECTORS], *results = job->results.data;
    for (int i = 0; i < MAX_VECTORS; i++)
        v[i] = job->vectors[i].data;
    int64_t step = job->cell.stride * (int64_t)plait_type_size(type);
    enum scalar a = op == SCAL ? UNIT : A;
    if (op > ROT || job->cell.members == 1)
        while (calls--)
            once(op, type, job, o, v, results);
    else if (job->cell.pointers)
        while (calls--)
            for (int64_t m = first; m < end; m++)
                level1(op, type, o, a, job->pointers[0][m], job->pointers[1][m], results, m);
    else
        while (calls--)
            for (int64_t m = first; m < end; m++)
                level1(op, type, o, a, (char *)v[0] + m * step, (char *)v[1] + m * step, results,
                       m);
}

INLINE void repeat_op(enum op_id op, const struct job *job, int64_t first, int64_t end,
                      int64_t calls)
{
    switch (job->cell.type) {
    case PLAIT_F32: repeat(op, PLAIT_F32, job, first, end, calls); break;
    case PLAIT_F64: repeat(op, PLAIT_F64, job, first, end, calls); break;
    case PLAIT_C32: repeat(op, PLAIT_C32, job, first, end, calls); break;
    default: repeat(op, PLAIT_C64, job, first, end, calls); break;
    }
}

static void run_members(const struct job *job, int64_t first, int64_t end, int64_t calls)
{
#define CASE(op) \
    case op: repeat_op(op, job, first, end, calls); break
    switch (job->cell.op) {
        CASE(COPY);
        CASE(SWAP);
        CASE(SCAL);
        CASE(AXPY);
        CASE(AXPBY);
        CASE(DOT);
        CASE(NRM2);
        CASE(ASUM);
        CASE(IAMAX);
        CASE(ROT);
        CASE(ROTM);
        CASE(AXPY_ZPBX);
        CASE(CG_UPDATE);
        CASE(DOT_SELF);
        CASE(MDOT);
        CASE(MDOT16);
        CASE(MAXPY16);
        CASE(FIELD_NEG);
        CASE(FIELD_ADD_SCALED);
    default: break;
    }
}

/* The sixteen vectors are the columns of a matrix. */
static void call_gemv(const struct job *job)
{
    const plait_view *v = job->vectors;
    bool dots = job->cell.op == MDOT16;
    int n = (int)job->cell.n, form = dots ? TRANSPOSED : AS_IS;
    int pitch = (int)(((char *)v[1].data - (char *)v[0].data) / plait_type_size(v->type));
    const void *x = dots ? v[LONG_LIST].data : job->weights;
    void *y = dots ? job->results.data : v[LONG_LIST].data;
    if (v->type == PLAIT_F32)
        ((sgemv *)gemv)(COLUMN_MAJOR, form, n, LONG_LIST, 1, v->data, pitch, x, 1, !dots, y, 1);
    else
        ((dgemv *)gemv)(COLUMN_MAJOR, form, n, LONG_LIST, 1, v->data, pitch, x, 1, !dots, y, 1);
}

static void call_axpy_batch(const struct job *job)
{
    int n = (int)job->cell.n, stride = (int)job->cell.stride, count = BATCH_COUNT, inc = 1;
    const union constant *a = &job->constants[A];
    void *x = job->vectors[0].data, *y = job->vectors[1].data;
    if (job->cell.pointers)
        ((axpy_groups *)axpy_batch)(&n, a, job->pointers[0], &inc, job->pointers[1], &inc, 1,
                                    &count);
    else if (job->cell.type == PLAIT_F32)
        ((saxpy_strided *)axpy_batch)(n, *a->f32, x, inc, stride, y, inc, stride, count);
    else
        ((daxpy_strided *)axpy_batch)(n, *a->f64, x, inc, stride, y, inc, stride, count);
}

/* Variant 1 shares the loop over a batch among the threads, as the peer's user could. */
static bool run_cblas(struct job *job, int variant, int64_t calls)
{
    int64_t members = job->cell.members;
    int threads = job->cell.threads;
    if (job->cell.group == GEMV || job->cell.group == BATCHED_AXPY) {
        while (calls--)
            job->cell.group == GEMV ? call_gemv(job) : call_axpy_batch(job);
        return true;
    }
    if (variant == 0) {
        run_members(job, 0, members, calls);
        return true;
    }
    while (calls--) {
#pragma omp parallel for num_threads(threads)
        for (int t = 0; t < threads; t++)
            run_members(job, members * t / threads, members * (t + 1) / threads, 1);
    }
    return true;
}

static int bind_cblas(struct job *job)
{
    const struct cell *cell = &job->cell;
    char letter = blas_letter(cell->type);
    if (cell->group == GEMV)
        return (gemv = find_cblas("%cgemv", letter)) != NULL;
    if (cell->group == BATCHED_AXPY)
        return (axpy_batch =
                    find_cblas("%caxpy_batch%s", letter, cell->pointers ? "" : "_strided")) != NULL;
    if (cell->op == FIELD_MUL || cell->op == FIELD_MUL_SCALE || cell->op == FIELD_ADD_MUL)
        return 0;
    for (enum op_id op = 0; op <= ROTM; op++)
        routines[op] = find_cblas("%s%s", blas_name(op, cell->type),
                                  op == DOT && is_complex(cell->type) ? "_sub" : "");
    for (int k = 0; k < LONG_LIST; k++)
        store(cell->type, &weights[k], 0, weight(k));
    bool found = cell->op <= ROTM
                     ? routines[cell->op] != NULL
                     : routines[SCAL] && routines[AXPY] && routines[AXPBY] && routines[DOT];
    return !found ? 0 : cell->members > 1 && cell->threads > 1 ? 2 : 1;
}

const struct library cblas_library = {"cblas", open_cblas, bind_cblas, run_cblas, 0};
