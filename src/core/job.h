/* A call on its one way down: it is checked (check.c), planned (plan.c) and run (run.c). */
#ifndef PLAIT_CORE_JOB_H
#define PLAIT_CORE_JOB_H

#include "core/views.h"

/* Options of a job, as bits. */
enum {
    PL_UNCHECKED_OVERLAP = 1,
    PL_CHECKED_INDICES = 2,
    PL_OWN_CALL = 4,        /* made by the library for itself: local, in no mode, and not traced */
    PL_DISTINCT_INDICES = 8 /* none repeats that leads to an output */
};

/* How the values of k, or of j, are cut into passes. */
struct pl_axis {
    int64_t count, most, passes;
};

/* A call whose vectors are grids. */
struct pl_grid {
    int axes;                       /* 0 if they are not, and then the rest is not set */
    int64_t extent[PLAIT_MAX_AXES]; /* 1 from `axes` on */
    /* Found by the planner: the merged axes, innermost first, each with the strides of `axis`. */
    int loop_count;
    struct pl_loop_axis {
        int64_t count;
        int axis;
    } loops[PLAIT_MAX_AXES];
};

struct pl_job {
    struct pl_passes passes; /* first, so that it leads here. None if there is nothing to do */
    plait_context *ctx;
    const plait_kernel *kernel;
    const plait_view *const *args;
    enum pl_intent intent;
    int options;
    uint64_t epoch; /* of the context when the job was made ready, or 0 */

    /* Found by the checker. Of the signature it sets the types and the precision. */
    int64_t n, batch;
    int64_t width, rows; /* the counts of k and of j */
    struct pl_grid grid;
    bool has_sites; /* the kernel declares some, or a vector brings them */
    struct pl_signature signature;
    struct pl_name names[PL_MAX_PARAMS];

    /* Found by the planner. */
    struct pl_axis k, j;
    /* For the first, a middle and the last pass along k; and the same along j, or else for each
     * round of a list that is folded. */
    struct pl_plan *plans[3][PL_MAX_CARRIES + 1];
    int rounds;              /* that find carries before the last stores the outputs, or 0 */
    bool scatters;           /* in some pass */
    bool keeps_order;        /* of the points of a grid, which some pass numbers */
    void *carries;           /* their memory, while the passes run */
    int most_states;         /* of one member in one pass */
    struct pl_state *states; /* if not NULL, the passes stop before their epilogues */
    plait_view shifted[PL_MAX_PARAMS]; /* indexed vectors, from index 0 */
};

/* No built-in has axes. */
static inline const struct pl_axes *pl_axes_of(const plait_kernel *kernel)
{
    static const struct pl_axes none;
    return kernel->formula ? &kernel->formula->axes : &none;
}

/* A job is large, so this sets only what its first step reads. */
static inline void pl_start_job(struct pl_job *job, plait_context *ctx, const plait_kernel *kernel,
                                const plait_view *const *args, enum pl_intent intent, int options)
{
    job->ctx = ctx;
    job->kernel = kernel;
    job->args = args;
    job->intent = intent;
    job->options = options;
    job->epoch = 0;
}

/* The vectors of a parameter, or its scalars for each batch member. */
static inline int64_t pl_entries_of(const struct pl_job *job, int param)
{
    return pl_entries(&job->kernel->params[param], job->width, job->rows);
}

static inline int64_t pl_views_of(const struct pl_job *job, int param)
{
    return job->kernel->params[param].is_vector ? pl_entries_of(job, param) : 1;
}

/* A parameter's view, or for a list of vectors that of one member. */
static inline struct pl_operand pl_operand(const struct pl_job *job, int param, int64_t member)
{
    const struct pl_name *name = &job->names[param];
    return (struct pl_operand){name->list ? name->list + member : job->args[param], name};
}

/* Whether the call's reductions go across ranks. */
static inline bool pl_is_collective(const struct pl_job *job)
{
    return job->ctx->collective && !(job->options & PL_OWN_CALL) &&
           pl_reduces(&job->kernel->outline);
}

#endif
