/* cuBLAS or rocBLAS, on the stream and the memory of Plait's context. Like Plait, it takes
 * constants by value and leaves results on the device. */
#include "gpu_blas.h"

#include <assert.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { HOST_MODE = 0, DEVICE_MODE = 1 };

/* The prototypes: a handle and a length, then vectors (v), typed vectors (t) and pointers (p). */
#define P const void *
#define V const void *, int
typedef int vp(P, int, V, P);
typedef int vv(P, int, V, V);
typedef int pv(P, int, P, V);
typedef int pvv(P, int, P, V, V);
typedef int vvp(P, int, V, V, P);
typedef int vvpp(P, int, V, V, P, P);
typedef int scal_ex(P, int, P, int, P, int, int, int);
typedef int axpy_ex(P, int, P, int, P, int, int, P, int, int, int);
typedef int geam(P, int, int, int, int, P, V, P, V, V);

static const struct vendor *vendor;
/* A handle for each pointer mode, so that no timed call has to switch it. */
static void *library, *handles[2], *routines[ROTM + 1];
static int status; /* of the first call that failed */

static void note(int result)
{
    status = status ? status : result;
}

static void *load_library(void)
{
    const char *homes[] = {NULL, getenv(vendor->variable), vendor->folder};
    void *found = NULL;
    for (int version = vendor->newest; version >= vendor->oldest; version--)
        for (int i = 0; i < COUNT(homes) && !found; i++) {
            char path[PATH_MAX];
            if (homes[i])
                snprintf(path, sizeof path, "%s/%s/%s.%d", homes[i], vendor->libraries,
                         vendor->stem, version);
            else
                snprintf(path, sizeof path, "%s.%d", vendor->stem, version);
            found = dlopen(path, RTLD_NOW);
        }
    return found;
}

bool open_gpu_blas(struct job *job, const struct vendor *chosen)
{
    vendor = chosen;
    if (!(library = load_library()))
        return fail(job, "none of %s.%d to .%d loads", vendor->stem, vendor->oldest,
                    vendor->newest);
    int (*create)(void **) = dlsym(library, vendor->create);
    int (*set_stream)(void *, void *) = dlsym(library, vendor->set_stream);
    int (*set_mode)(void *, int) = dlsym(library, vendor->set_mode);
    if (!create || !set_stream || !set_mode)
        return fail(job, "%s lacks a symbol", vendor->name);
    note(vendor->enter(job, library));
    for (int mode = HOST_MODE; mode <= DEVICE_MODE; mode++)
        if (status || (status = create(&handles[mode])) ||
            (status = set_stream(handles[mode], plait_get_info(job->ctx)->native_queue)) ||
            (status = set_mode(handles[mode], mode)))
            return fail(job, "%s does not start: status %d", vendor->name, status);
    vendor->describe(job, library, handles[HOST_MODE]);
    return true;
}

int bind_gpu_blas(struct job *job)
{
    static double host_results[2];
    const struct cell *cell = &job->cell;
    if (cell->group == HALF) {
        /* Its reductions of half types give half results, which these sums would overflow. */
        routines[SCAL] = dlsym(library, vendor->scal_ex);
        routines[AXPY] = dlsym(library, vendor->axpy_ex);
        return (cell->op == SCAL || cell->op == AXPY) && routines[cell->op];
    }
    if (cell->op == FIELD_MUL || cell->op == FIELD_MUL_SCALE || cell->op == FIELD_ADD_MUL)
        return 0;
    for (enum op_id op = 0; op <= ROTM; op++) {
        char name[48], sum[] = "?geam";
        *sum = blas_letter(cell->type);
        vendor->spell(name, sizeof name, op == AXPBY ? sum : blas_name(op, cell->type));
        if (!(routines[op] = dlsym(library, name)) && !(op == ROTM && is_complex(cell->type)))
            return 0;
    }
    if (cell->op == CG_STEP_HOST)
        job->results = plait_host(cell->type, host_results, 2);
    return cell->op == AXPBY || cell->op == AXPY_ZPBX || cell->group == SOLVER ? 2 : 1;
}

struct call {
    const struct job *job;
    int n, variant;
    int mode; /* where the constants are */
};

static const void *constant(struct call c, enum scalar which)
{
    return c.mode == HOST_MODE ? &c.job->constants[which] : address(resident_scalar(c.job, which));
}

static void scal(struct call c, enum scalar a, void *x)
{
    note(((pv *)routines[SCAL])(handles[c.mode], c.n, constant(c, a), x, 1));
}

static void axpy(struct call c, enum scalar a, void *x, void *y)
{
    note(((pvv *)routines[AXPY])(handles[c.mode], c.n, constant(c, a), x, 1, y, 1));
}

/* Neither has axpby. It takes two calls, or one of the matrix sum, on the vector folded. */
static void axpby(struct call c, enum scalar a, void *x, enum scalar b, void *y)
{
    int rows = c.n % 4096 ? c.n : 4096;
    if (c.variant == 0) {
        scal(c, b, y);
        axpy(c, a, x, y);
    } else {
        note(((geam *)routines[AXPBY])(handles[c.mode], vendor->no_transpose, vendor->no_transpose,
                                       rows, c.n / rows, constant(c, a), x, rows, constant(c, b), y,
                                       rows, y, rows));
    }
}

static void dot(struct call c, void *x, void *y, int64_t slot)
{
    void *handle = handles[c.job->results.memory != PLAIT_HOST];
    note(((vvp *)routines[DOT])(handle, c.n, x, 1, y, 1, address(plait_at(c.job->results, slot))));
}

static void cg_update(struct call c, void *const *v, int64_t slot)
{
    axpy(c, ALPHA, v[0], v[2]);
    axpy(c, MINUS_ALPHA, v[1], v[3]);
    dot(c, v[3], v[3], slot);
}

static void run_half(struct call c, void *x, void *y)
{
    int type = c.job->cell.type == PLAIT_F16 ? vendor->f16 : vendor->bf16, f32 = vendor->f32;
    void *h = handles[HOST_MODE];
    if (c.job->cell.op == SCAL)
        note(((scal_ex *)routines[SCAL])(h, c.n, constant(c, UNIT), f32, x, type, 1, f32));
    else
        note(((axpy_ex *)routines[AXPY])(h, c.n, constant(c, A), f32, x, type, 1, y, type, 1, f32));
}

static void run_member(struct call c, void *const *v, int64_t member)
{
    enum op_id op = c.job->cell.op;
    void *f = op <= ROTM ? routines[op] : NULL, *h = handles[HOST_MODE], *x = v[0], *y = v[1];
    switch (op) {
    case COPY:
    case SWAP: note(((vv *)f)(h, c.n, x, 1, y, 1)); break;
    case SCAL: scal(c, UNIT, x); break;
    case AXPY: axpy(c, A, x, y); break;
    case AXPBY: axpby(c, A, x, B, y); break;
    case DOT: dot(c, x, y, member); break;
    case ROT: note(((vvpp *)f)(h, c.n, x, 1, y, 1, constant(c, COSINE), constant(c, SINE))); break;
    case ROTM: note(((vvp *)f)(h, c.n, x, 1, y, 1, &c.job->rotation)); break;
    case AXPY_ZPBX:
        axpy(c, A, x, y);
        axpby(c, ONE, v[2], B, x);
        break;
    case CG_UPDATE: cg_update(c, v, 0); break;
    case CG_STEP:
    case CG_STEP_HOST:
        dot(c, x, y, 0);
        cg_update(c, v, 1);
        axpby(c, ONE, v[3], BETA, x);
        break;
    case MDOT:
        for (int k = 0; k < SHORT_LIST; k++)
            dot(c, v[k], v[SHORT_LIST], k);
        break;
    case FIELD_NEG:
    case FIELD_ADD_SCALED:
        for (int k = 0; k < FIELD; k++)
            op == FIELD_NEG ? scal(c, UNIT, v[k]) : axpy(c, A, v[FIELD + k], v[k]);
        break;
    default:
        assert(f);
        note(((vp *)f)(handles[DEVICE_MODE], c.n, x, 1, address(plait_at(c.job->results, member))));
        break;
    }
}

bool run_gpu_blas(struct job *job, int variant, int64_t calls)
{
    const struct cell *cell = &job->cell;
    struct call c = {job, (int)cell->n, variant, cell->op == CG_STEP ? DEVICE_MODE : HOST_MODE};
    int vectors = vector_count(cell);
    void *v[MAX_VECTORS] = {0};
    for (status = 0; calls-- && status == 0;)
        for (int64_t m = 0; m < cell->members; m++) {
            for (int i = 0; i < vectors; i++)
                v[i] = address(plait_at(job->vectors[i], m * cell->stride));
            cell->group == HALF ? run_half(c, v[0], v[1]) : run_member(c, v, m);
        }
    return status == 0 || fail(job, "%s gave the status %d", vendor->name, status);
}
