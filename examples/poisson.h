/* The 3-D Poisson problem A x = b with b = 1, for the two CG examples. Each rank holds some whole
 * planes of the grid, or none. */
#ifndef POISSON_H
#define POISSON_H

#include "common.h"

enum { WORK_VECTORS = 5, MOST_CALLS = 16 };

struct poisson {
    plait_context *ctx;
    /* This rank's part of each vector. A solver finds b in r, and zeros in the others. */
    plait_view x, r, work[WORK_VECTORS];
    plait_view scalars;       /* four zeros on the device, for the solver's use */
    plait_readback *readback; /* for one of them */

    /* The rest is poisson.c's. */
    plait_view b;
    plait_view storage[2 + WORK_VECTORS]; /* the vectors, with their ghost planes */
    const plait_kernel *laplacian;
    int points;         /* along a side of the whole grid */
    int64_t row, plane; /* their lengths, with the border */
    int rank, ranks, below, above;
    double *halo;
    int limit; /* of steps */
    bool print_history, time_stencil;
    double stencil_seconds;
    struct progress progress;
    struct call {
        const char *kernel;
        plait_bound *bound;
    } calls[MOST_CALLS]; /* the stencil, and those of the latest solve */
    int call_count;
};

/* Prepares and binds a call. It lasts for one solve, and the report names its engine.
 */
plait_bound *poisson_bind(struct poisson *s, const plait_kernel *kernel, const plait_view *args,
                          int count);
#define BIND(s, name, ...)                                      \
    poisson_bind(s, builtin(name), (plait_view[]){__VA_ARGS__}, \
                 COUNT(((plait_view[]){__VA_ARGS__})))

/* q = A p, after a halo exchange. */
void poisson_apply(struct poisson *s, plait_view p, plait_view q);

/* Takes note of a step's <r,r>, and says whether the solver should go on. */
bool poisson_goes_on(struct poisson *s, int steps, double rr);

struct method {
    const char *name;
    int (*solve)(struct poisson *s); /* gives the number of steps */
};

/* The whole program: runs, times and checks each method, and gives the exit status. */
int poisson_main(int argc, char **argv, const struct method *methods, int count);

#endif
