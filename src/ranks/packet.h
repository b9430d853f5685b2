/* The packet that ranks exchange: a segment for each call. A segment's size follows from the
 * formula alone, so ranks can meet whatever their arguments are. States that need more room follow
 * in a second packet, once the first has shown that the ranks agree. */
#ifndef PLAIT_RANKS_PACKET_H
#define PLAIT_RANKS_PACKET_H

#include "ir/binned.h"
#include "ir/states.h"

/* All doubles, so that a packet of plain sums can be merged by adding. After the header come `room`
 * bytes: that many doubles, then binned sums, then states of extremes, and then zeros. */
struct pl_segment {
    double ranks, failures, n; /* totals */
    double tags;               /* the total of the ranks' pl_tag */
    double room, sums, bins, extremes;
};

/* Counts the states of that many members into a header. */
void pl_count_states(struct pl_segment *shape, const struct pl_facts *facts, int64_t members);

/* The bytes that the states of a header take. */
double pl_states_size(const struct pl_segment *shape);

/* A whole number below 2^32 that stands for a call's counts. If the ranks' tags do not total that
 * many times a rank's own, the calls differ. */
double pl_tag(const struct pl_segment *shape, int64_t batch, int64_t width, int64_t rows);

static inline size_t pl_segment_size(const struct pl_segment *shape)
{
    return sizeof *shape + (size_t)shape->room;
}

/* Walks through the three parts of a segment. */
struct pl_packer {
    double *sums;
    struct pl_bins *bins;
    struct pl_state *extremes;
};

/* `shape` is the segment's header as this rank wrote it. */
struct pl_packer pl_packer(void *segment, const struct pl_segment *shape);

/* Copies the states of one member into the packet; or out of it, merged. */
void pl_pack(struct pl_packer *packer, const struct pl_facts *facts, struct pl_state *states,
             bool out);

#endif
