/* What all the examples share. Each function ends the program with status 1 if it fails. */
#ifndef COMMON_H
#define COMMON_H

#include <plait/plait.h>

#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the usage line, and exits with status 2. */
_Noreturn void usage(const char *arguments);

void check(plait_status status);

/* The whole number that `text` spells, if it is from 1 to `most`; else 0. */
int parse_count(const char *text, int most);

/* Zeroed host memory. */
void *allocate(int64_t count, size_t size);

/* A new vector on the device with the contents of `host`, and one of zeros. */
plait_view upload(plait_context *ctx, plait_view host);
plait_view zeros(plait_context *ctx, plait_type type, int64_t length);

/* Frees `count` vectors. */
void release(plait_context *ctx, plait_view *vectors, int count);

const plait_kernel *builtin(const char *name);

/* A kernel that lives as long as the context. */
const plait_kernel *compile(plait_context *ctx, const char *formula);

/* What the <r,r> of each step says of a solver. */
struct progress {
    double goal, least, last; /* of <r,r> */
    int most_steps, idle_steps;
    const char *failure; /* why it has stopped short of the goal, or NULL */
};

struct progress start_progress(double goal, int most_steps);

/* Takes note of <r,r> after some steps, and says whether to make another. */
bool goes_on(struct progress *p, int steps, double rr);

/* Whether a true residual meets the tolerance; says so if not, with the `failure` if there is one.
 * A solver stops on its recurrence, which drifts from the truth by rounding, so this allows a
 * factor of two. */
bool is_solved(double residual, double tolerance, const char *failure);

#endif
