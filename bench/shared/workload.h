/* A workload is any kernel with arguments made up from its parameters, fit to be timed. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "stream.h"
#include "values.h"

enum { MAX_PARAMETERS = 32, MESSAGE = 400 };

/* A parameter or a result: `count` operands from `first`, or `count` scalars in one operand. */
struct parameter {
    bool is_list;
    int first, count;
};

struct operand {
    bool reads, writes, is_index;
    int components; /* 1, but for a vector of sites. Lengths and bytes then go by sites */
};

struct workload {
    /* Set by describe_workload. The views have their types. */
    const plait_kernel *kernel;
    struct parameter parameters[MAX_PARAMETERS];
    /* The vectors, then the scalars. */
    struct operand operands[MAX_STREAMS + MAX_PARAMETERS];
    plait_view views[MAX_STREAMS + MAX_PARAMETERS];
    int parameter_count, vector_count, operand_count;
    int footprint, traffic; /* bytes for each element: in all vectors, and read and written */

    /* Set by start_workload. */
    plait_context *ctx;
    plait_view arguments[MAX_PARAMETERS], scalars;
    int recipe;
    int64_t life, age; /* calls that the data is good for, and that it has seen */

    char message[MESSAGE];
};

/* Each function that returns false leaves the reason in the message. */

/* Every list gets `k` members. Any earlier start must have been ended. */
bool describe_workload(struct workload *w, const plait_kernel *kernel, plait_type type, int k);

/* The same with a type for each parameter, and lists of `k` and of `j`. */
bool describe_mixed_workload(struct workload *w, const plait_kernel *kernel,
                             const plait_type *types, int k, int j);

/* For when the caller has pointed the first `vector_count` views at vectors of one length. Tries
 * data on a short part of them, and keeps the first that makes the kernel run and stays finite and
 * normal for `calls` calls, or else the one that lasts longest. */
bool start_workload(struct workload *w, plait_context *ctx, int64_t calls);
void end_workload(struct workload *w);

/* Outputs that are not read get NaN, so that check_workload finds any that a call leaves out. */
bool fill_workload(struct workload *w);
/* Fills again if the data would not last for `calls` more. */
bool refresh_workload(struct workload *w, int64_t calls);
/* Queues the calls. */
bool run_workload(struct workload *w, int64_t calls);
/* Whether the scalars, and both ends of each vector, are finite and normal or zero. */
bool check_workload(struct workload *w);

/* The streams of vectors on the host. Running them spoils the data. */
void find_streams(const struct workload *w, struct streams *streams);

#endif
