/* The 3-D Poisson problem A x = b with b = 1, for the two CG examples. Each rank holds some whole
 * planes of the grid, or none. */
#ifndef POISSON_H
#define POISSON_H

#include "common.h"

enum { WORK_VECTORS = 5, MOST_CALLS = 16 };

/* A p, in a formula. The language fixes the order of the operations, so a point's value does not
 * depend on the rank or device that computes it. */
#define POISSON_STENCIL                                                                           \
    "6 * p - (shift(p, -1, 0, 0) + shift(p, 1, 0, 0) + shift(p, 0, -1, 0) + shift(p, 0, 1, 0) + " \
    "shift(p, 0, 0, -1) + shift(p, 0, 0, 1))"

struct poisson {
    plait_context *ctx;
    /* This rank's planes of each vector, each with a border of zeros. A ghost plane lies at either
     * end. A solver finds b in r, and zeros in the others. */
    plait_view x, r, work[WORK_VECTORS];
    plait_view scalars;       /* four zeros on the device, for the solver's use */
    plait_readback *readback; /* for one of them */

    plait_shape whole, interior; /* with and without the borders and the ghost planes */

    /* The rest is poisson.c's. */
    plait_view b;
    plait_view storage[2 + WORK_VECTORS]; /* the vectors, with their ghost planes */
    int points;                           /* along a side of the whole grid */
    int64_t row, plane;                   /* their lengths, with the border */
    int rank, ranks, below, above;
    double *halo;
    int limit; /* of steps */
    bool print_history, time_stencil;
    double stencil_seconds;
    struct progress progress;
    struct call {
        const char *kernel;
        plait_bound *bound;
    } calls[MOST_CALLS]; /* of the latest solve */
    int call_count;
};

/* Prepares and binds a call. It lasts for one solve, and the report names its engine.
 */
plait_bound *poisson_bind(struct poisson *s, const plait_kernel *kernel, const plait_view *args,
                          int count);
#define BIND_OWN(s, kernel, ...) \
    poisson_bind(s, kernel, (plait_view[]){__VA_ARGS__}, COUNT(((plait_view[]){__VA_ARGS__})))
#define BIND(s, name, ...) BIND_OWN(s, builtin(name), __VA_ARGS__)

/* One of the vectors as a grid: with its ghost cells, and without. */
plait_view poisson_whole(const struct poisson *s, plait_view v);
plait_view poisson_interior(const struct poisson *s, plait_view v);

/* Binds q = A p. */
plait_bound *poisson_bind_product(struct poisson *s, plait_view p, plait_view q);

/* Runs a call that shifts p, after a halo exchange. */
void poisson_apply(struct poisson *s, plait_view p, plait_bound *product);

/* What that does before and after the call, for a product by other means. */
void poisson_begin_product(struct poisson *s, plait_view p);
void poisson_end_product(struct poisson *s);

/* Takes note of a step's <r,r>, and says whether the solver should go on. */
bool poisson_goes_on(struct poisson *s, int steps, double rr);

struct method {
    const char *name;
    int (*solve)(struct poisson *s); /* gives the number of steps */
};

/* The whole program: runs, times and checks each method, and gives the exit status. */
int poisson_main(int argc, char **argv, const struct method *methods, int count);

#endif
