/* A CPU library through its cblas_* symbols: Plait's drop-in, and each peer. */
#include "job.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

static void *handle;
static void *routines[ROTM + 1];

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
    case MDOT:
        for (int k = 0; k < MDOT_COUNT; k++)
            level1(DOT, type, o, A, v[k], v[MDOT_COUNT], results, k);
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
        CASE(MDOT);
        CASE(FIELD_NEG);
        CASE(FIELD_ADD_SCALED);
    default: break;
    }
}

/* Variant 1 shares the loop over a batch among the threads, as the peer's user could. */
static bool run_cblas(struct job *job, int variant, int64_t calls)
{
    int64_t members = job->cell.members;
    int threads = job->cell.threads;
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
    if (cell->group == HALF || cell->op == FIELD_MUL || cell->op == FIELD_MUL_SCALE ||
        cell->op == FIELD_ADD_MUL)
        return 0;
    for (enum op_id op = 0; op <= ROTM; op++) {
        char name[48];
        snprintf(name, sizeof name, "cblas_%s%s", blas_name(op, cell->type),
                 op == DOT && is_complex(cell->type) ? "_sub" : "");
        routines[op] = dlsym(handle, name);
    }
    bool found = cell->op <= ROTM
                     ? routines[cell->op] != NULL
                     : routines[SCAL] && routines[AXPY] && routines[AXPBY] && routines[DOT];
    return !found ? 0 : cell->members > 1 && cell->threads > 1 ? 2 : 1;
}

/* MKL keeps each ISA's kernels in a file, and loads the one that it has chosen. */
static int name_mkl_kernels(struct dl_phdr_info *object, size_t size, void *text)
{
    (void)size;
    const char *name = strstr(object->dlpi_name, "libmkl_");
    size_t used = strlen(text);
    if (name && !strstr(name, "_rt") && !strstr(name, "_core") && !strstr(name, "lp64"))
        snprintf((char *)text + used, MESSAGE - used, ", %s", name);
    return 0;
}

/* The version, and the kernels that the library picked for this CPU. */
static void describe(char *text, const char *path)
{
    void *f;
    if ((f = dlsym(handle, "MKL_Get_Version_String"))) {
        double x[64] = {0};
        ((d_vv *)dlsym(handle, "cblas_ddot"))(COUNT(x), x, 1, x, 1);
        char version[200] = "";
        ((void (*)(char *, int))f)(version, sizeof version - 1);
        const char *number = strstr(version, "Version ");
        snprintf(text, MESSAGE, "MKL %.*s", number ? (int)strcspn(number + 8, "- ") : 0,
                 number ? number + 8 : "");
        dl_iterate_phdr(name_mkl_kernels, text);
    } else if ((f = dlsym(handle, "openblas_get_config"))) {
        snprintf(text, MESSAGE, "%s", ((const char *(*)(void))f)());
    } else if ((f = dlsym(handle, "bli_info_get_version_str"))) {
        int (*arch)(void) = dlsym(handle, "bli_arch_query_id");
        const char *(*arch_name)(int) = dlsym(handle, "bli_arch_string");
        snprintf(text, MESSAGE, "BLIS %s, %s kernels", ((const char *(*)(void))f)(),
                 arch && arch_name ? arch_name(arch()) : "unknown");
    } else {
        snprintf(text, MESSAGE, "%.300s", path);
    }
}

static bool open_cblas(struct job *job, const char *name, const char *folder)
{
    /* This program has an OpenMP runtime already, and a peer may bring another. Without deep
     * binding the peer would call into both. Sanitizers refuse it, and leave speed moot anyway. */
    int flags = RTLD_NOW | (dlsym(RTLD_DEFAULT, "__asan_init") ? 0 : RTLD_DEEPBIND);
    const char *stem = strcmp(name, "mkl") == 0     ? "mkl_rt"
                       : strcmp(name, "plait") == 0 ? "plait_blas"
                                                    : name;
    char path[PATH_MAX];
    glob_t found;
    snprintf(path, sizeof path, "%s/lib/lib%s.so*", folder, stem);
    if (glob(path, 0, NULL, &found) != 0)
        return fail(job, "there is no %s", path);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    if (!(handle = dlopen(path, flags)))
        return fail(job, "%s", dlerror());
    if (!dlsym(handle, "cblas_ddot"))
        return fail(job, "%s has no CBLAS", path);
    describe(job->message, path);
    return true;
}

const struct library cblas_library = {"cblas", open_cblas, bind_cblas, run_cblas, 0};
