/* CLBlast, on the queue and the buffers of Plait's context. Its results stay on the device. */
#include "job.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* A vector is a cl_mem, an offset and an increment; each call ends with a queue and an event. */
#define V void *, size_t, size_t
#define END void **, void *
/* scal and axpy, which take their scalar by value. */
#define SCALED(T)                                                                  \
    (job->cell.op == SCAL                                                          \
         ? ((int (*)(size_t, T, V, END))routine)(n, a.T##_, x, 0, 1, &queue, NULL) \
         : ((int (*)(size_t, T, V, V, END))routine)(n, a.T##_, x, 0, 1, y, 0, 1, &queue, NULL))

static void *handle, *routine, *queue;

static bool open_clblast(struct job *job, const char *name, const char *folder)
{
    (void)name, (void)folder;
    if (!(handle = dlopen("libclblast.so.1", RTLD_NOW)))
        return fail(job, "%s", dlerror());
    queue = plait_get_info(job->ctx)->native_queue;
    snprintf(job->message, MESSAGE, "libclblast.so.1");
    return true;
}

static int bind_clblast(struct job *job)
{
    char name[48];
    snprintf(name, sizeof name, "CLBlast%s", blas_name(job->cell.op, job->cell.type));
    name[strlen("CLBlast") + (job->cell.op == IAMAX)] += 'A' - 'a';
    routine = dlsym(handle, name);
    return routine != NULL;
}

static int call(const struct job *job)
{
    size_t n = job->cell.n;
    void *x = job->vectors[0].data, *y = job->vectors[1].data, *result = job->results.data;
    union {
        union constant constant;
        float float_;
        double double_;
        plait_complex32 plait_complex32_;
        plait_complex64 plait_complex64_;
    } a = {job->constants[job->cell.op == SCAL ? UNIT : A]};
    switch (job->cell.op) {
    case COPY:
    case SWAP: return ((int (*)(size_t, V, V, END))routine)(n, x, 0, 1, y, 0, 1, &queue, NULL);
    case SCAL:
    case AXPY:
        switch (job->cell.type) {
        case PLAIT_F32: return SCALED(float);
        case PLAIT_F64: return SCALED(double);
        case PLAIT_C32: return SCALED(plait_complex32);
        default: return SCALED(plait_complex64);
        }
    case DOT:
        return ((int (*)(size_t, void *, size_t, V, V, END))routine)(n, result, 0, x, 0, 1, y, 0, 1,
                                                                     &queue, NULL);
    default:
        return ((int (*)(size_t, void *, size_t, V, END))routine)(n, result, 0, x, 0, 1, &queue,
                                                                  NULL);
    }
}

static bool run_clblast(struct job *job, int variant, int64_t calls)
{
    (void)variant;
    int status = 0;
    while (calls-- && status == 0)
        status = call(job);
    return status == 0 || fail(job, "CLBlast gave the status %d", status);
}

const struct library clblast_library = {"clblast", open_clblast, bind_clblast, run_clblast, 0};
