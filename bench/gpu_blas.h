/* cuBLAS and rocBLAS have the same prototypes. A vendor is what differs: names and constants. */
#ifndef BENCH_GPU_BLAS_H
#define BENCH_GPU_BLAS_H

#include "job.h"

struct vendor {
    const char *name;
    const char *stem;              /* of its file's name */
    int newest, oldest;            /* the numbers that end that name */
    const char *variable, *folder; /* where its toolkit is: said by the user, or by default */
    const char *libraries;         /* their folder in the toolkit */
    const char *create, *set_stream, *set_mode, *scal_ex, *axpy_ex;
    int no_transpose, f32, f16, bf16;
    /* Makes the job's device the thread's current one, for the handles to take. Gives a status. */
    int (*enter)(const struct job *job, void *library);
    /* Puts its name and version in the job's message. */
    void (*describe)(struct job *job, void *library, void *handle);
    /* The symbol of a routine such as "daxpy" or "dgeam". */
    void (*spell)(char *symbol, size_t size, const char *routine);
};

/* The functions of a struct library. A process has one vendor. */
bool open_gpu_blas(struct job *job, const struct vendor *chosen);
int bind_gpu_blas(struct job *job);
bool run_gpu_blas(struct job *job, int variant, int64_t calls);

#endif
