/* Deferred mode: neighbouring calls are queued, and joined into one pass with the same bits.
 * <plait/plait.h> includes this file. */
#ifndef PLAIT_DEFERRED_H
#define PLAIT_DEFERRED_H

#include <plait/plait.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Turns deferred mode on or off; a context starts with it off. Turning it off runs the queue.
 *
 * In this mode a call is checked at once, and may then wait in the context's queue. It is done with
 * its views, lists and scalars in host memory on return, and its results in host memory are there.
 * Its vectors, and its scalars in device memory, belong to the queue: until plait_flush or
 * plait_wait, only calls on this context may read, write or free them. That holds on the CPU too.
 * Flat entries and <plait/raw.h> know nothing of the queue. */
PLAIT_API plait_status plait_set_deferred(plait_context *ctx, int on);

/* Gives the queued calls to the device, as if they had been made now. So on the CPU they have run
 * on return; plait_wait also waits for a GPU. */
PLAIT_API plait_status plait_flush(plait_context *ctx);

/* Flushes, and compiles each sequence of calls that the context remembers, so that it is joined
 * from now on. On the CPU this waits for the C compiler. It is no error if that fails. */
PLAIT_API plait_status plait_prepare_deferred(plait_context *ctx);

/* The state of deferred mode. A list that takes several passes counts as a call for each. */
typedef struct plait_deferral {
    int on;
    int queued;            /* the calls that wait now */
    int64_t joined_calls;  /* the calls that have run joined with others, */
    int64_t joined_passes; /* and the passes that they took */
    int64_t reserved[5];
} plait_deferral;

PLAIT_API plait_status plait_get_deferral(plait_context *ctx, plait_deferral *deferral);

#ifdef __cplusplus
}
#endif

#endif
