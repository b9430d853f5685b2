/* The trace's list of the sequences of calls that recur. It watches calls, deferred or not, by the
 * rules that the queue has. */
#ifndef PLAIT_CORE_RECURRING_H
#define PLAIT_CORE_RECURRING_H

#include "core/sequence.h"

/* Notes a call that has been made. */
void pl_watch(const struct pl_job *job);

/* Ends the sequence that is being watched. */
void pl_end_watch(plait_context *ctx);

/* As in "axpy+axpy+dot". */
struct pl_word pl_name_sequence(const struct pl_sequence *sequence);

#endif
