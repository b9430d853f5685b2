/* A family is all the vectors of one Plait context. It holds their failure, and applies the rule
 * for escaped vectors around each operation. */
#ifndef PLAIT_SUNDIALS_FAMILY_H
#define PLAIT_SUNDIALS_FAMILY_H

#include <plait/plait.h>

#include <stdbool.h>

struct family {
    plait_context *ctx;
    const void *owner; /* the SUNContext that `ctx` was opened for; NULL if it is the caller's */
    bool uses_escaped; /* the present operation does */
    bool paused;       /* deferral is off until the next operation */
    plait_status status;
    char message[512];
    plait_view *views; /* room for the lists of an operation */
    size_t room;
    int64_t members;
    struct family *next;
};

/* Counts a new member of the family of `ctx`; or, if that is NULL, of `owner`. NULL if it fails. */
struct family *join_family(plait_context *ctx, const void *owner);
void leave_family(struct family *family);

/* Sets this thread's last error, and gives `status`. */
plait_status refuse(plait_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Keeps `status`, with this thread's last error, if it is the family's first failure. */
void note(struct family *family, plait_status status);

/* Makes the caller's own calls run at once, until the next operation starts. */
void pause_deferral(struct family *family);
struct family *start(struct family *family);

/* Ends an operation, and runs what is pending if it used an escaped vector. Gives 0, or -1 if the
 * family has ever failed. */
int finish(struct family *family, plait_status status);

/* Room for `count` views, or NULL. */
plait_view *reserve_views(struct family *family, size_t count);

/* Replaces each of the values by its sum over the ranks. */
plait_status sum_over_ranks(plait_context *ctx, double *values, int count);

#endif
