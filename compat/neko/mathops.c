/* Neko's OpenCL mathops, over the field built-ins. Vectors are cl_mem handles. */
#include <plait/plait.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef PLAIT_NEKO_REAL real;

/* The host program defines it, and replaces it whenever it initialises its device again. */
extern void *glb_cmd_queue;

static plait_context *context;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The context retains its queue, so a new queue never has the address of the one that it holds. */
static plait_status follow_queue(void *queue)
{
    if (context && plait_get_info(context)->native_queue == queue)
        return PLAIT_OK;
    if (context && plait_set_queue(context, queue) == PLAIT_OK)
        return PLAIT_OK;
    plait_close(context);
    context = NULL;
    return plait_open_opencl(queue, &context);
}

/* Neko's calls have no status, so a failure ends the program, as it does in Neko. */
static void run(const char *entry, const char *name, int n, const plait_view *args, int count)
{
    if (n < 1)
        return;
    const plait_kernel *kernel = NULL;
    pthread_mutex_lock(&lock);
    bool ok = follow_queue(glb_cmd_queue) == PLAIT_OK &&
              plait_find_kernel(name, &kernel) == PLAIT_OK &&
              plait_run(context, kernel, args, count) == PLAIT_OK;
    pthread_mutex_unlock(&lock);
    if (!ok) {
        fprintf(stderr, "%s: %s\n", entry, plait_last_error());
        exit(1);
    }
}

static plait_view buffer(void *memory, int n)
{
    return plait_vector(PLAIT_CL_MEM, sizeof(real) == 8 ? PLAIT_F64 : PLAIT_F32, memory, n);
}

/* A list in `views`. Any gdim but 3 means two components. */
static plait_view field(plait_view views[3], void *u1, void *u2, void *u3, int gdim, int n)
{
    views[0] = buffer(u1, n);
    views[1] = buffer(u2, n);
    views[2] = buffer(u3, n);
    return plait_list(views, gdim == 3 ? 3 : 2);
}

PLAIT_API void opencl_opchsign(void *a1, void *a2, void *a3, const int *gdim, const int *n)
{
    plait_view a[3], args[] = {field(a, a1, a2, a3, *gdim, *n)};
    run(__func__, "field_neg", *n, args, 1);
}

PLAIT_API void opencl_opcolv(void *a1, void *a2, void *a3, void *c, const int *gdim, const int *n)
{
    plait_view a[3], args[] = {field(a, a1, a2, a3, *gdim, *n), buffer(c, *n)};
    run(__func__, "field_mul", *n, args, 2);
}

PLAIT_API void opencl_opcolv3c(void *a1, void *a2, void *a3, void *b1, void *b2, void *b3, void *c,
                               const real *d, const int *gdim, const int *n)
{
    plait_view a[3], b[3];
    plait_view args[] = {field(a, a1, a2, a3, *gdim, *n), field(b, b1, b2, b3, *gdim, *n),
                         buffer(c, *n), plait_val(*d)};
    run(__func__, "field_mul_scale", *n, args, 4);
}

PLAIT_API void opencl_opadd2cm(void *a1, void *a2, void *a3, void *b1, void *b2, void *b3,
                               const real *c, const int *gdim, const int *n)
{
    plait_view a[3], b[3];
    plait_view args[] = {field(a, a1, a2, a3, *gdim, *n), field(b, b1, b2, b3, *gdim, *n),
                         plait_val(*c)};
    run(__func__, "field_add_scaled", *n, args, 3);
}

PLAIT_API void opencl_opadd2col(void *a1, void *a2, void *a3, void *b1, void *b2, void *b3, void *c,
                                const int *gdim, const int *n)
{
    plait_view a[3], b[3];
    plait_view args[] = {field(a, a1, a2, a3, *gdim, *n), field(b, b1, b2, b3, *gdim, *n),
                         buffer(c, *n)};
    run(__func__, "field_add_mul", *n, args, 3);
}
