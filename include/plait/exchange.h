/* Reductions across processes. Include <plait/plait.h>, not this file; <plait/mpi.h> has the
 * exchange for MPI. */
#ifndef PLAIT_EXCHANGE_H
#define PLAIT_EXCHANGE_H

#include <plait/plait.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The unfinished reductions of one rank, in host memory. Every rank's has the same size. */
typedef struct plait_packet {
    void *data; /* aligned to 8 bytes */
    size_t size;
    int is_sum; /* it holds doubles that are to be added; else it needs plait_merge_packets */
} plait_packet;

/* Merges the data of a packet from lower ranks into that of one from the ranks directly above
 * them. The order matters, and the grouping may be any that is the same for all receivers. */
PLAIT_API void plait_merge_packets(const void *lower, void *higher, size_t size);

/* An all-reduce. A function returns NULL, or else the cause of its failure. */
typedef struct plait_exchange {
    size_t size; /* sizeof(plait_exchange), so that the struct can grow */
    void *user;
    /* Starts to replace the packet's data by the merge of all ranks'. With `wait` it finishes too,
     * and `end` is not called. At most one exchange is under way. */
    const char *(*begin)(void *user, const plait_packet *packet, int wait);
    /* Waits for it. May be NULL if `begin` always finishes. */
    const char *(*end)(void *user);
    /* Called when the context is done with `user`. May be NULL. */
    void (*release)(void *user);
} plait_exchange;

/* From now on each vector is this rank's part of a longer one, in rank order, and every call that
 * reduces is collective: it makes one exchange, and a second if it has many results. NULL makes
 * calls local again. Copies the struct. */
PLAIT_API plait_status plait_set_exchange(plait_context *ctx, const plait_exchange *exchange);

/* While this is on, reductions cover this rank's part alone, and do not communicate. It is not
 * collective. A new exchange starts with it off. */
PLAIT_API plait_status plait_set_local(plait_context *ctx, int on);

/* For a layer that sets an exchange: makes `cause` this thread's last error, and gives `status`. */
PLAIT_API plait_status plait_set_error(plait_status status, const char *cause);

/* The split form. After plait_reduce_defer, calls that reduce run their pass and keep their results
 * back. plait_reduce_begin starts one exchange for them all, and plait_reduce_end waits for it and
 * stores the results. Until then, their scalars and results must be left alone; and between begin
 * and end no call may reduce. All three are called even if a call between them has failed.
 * Without an exchange, the results are stored at once. */
PLAIT_API plait_status plait_reduce_defer(plait_context *ctx);
PLAIT_API plait_status plait_reduce_begin(plait_context *ctx);
PLAIT_API plait_status plait_reduce_end(plait_context *ctx);

#ifdef __cplusplus
}
#endif

#endif
