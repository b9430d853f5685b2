/* The packet that ranks exchange: a segment for each call. A segment's size follows from the
 * formula and the counts of its results alone, so a rank whose vectors are wrong can still send
 * one. */
#ifndef PLAIT_RANKS_PACKET_H
#define PLAIT_RANKS_PACKET_H

#include "ir/binned.h"
#include "ir/states.h"

/* All doubles, so that a packet of plain sums can be merged by adding. After the header come that
 * many doubles, then binned sums, then states of extremes. */
struct pl_segment {
    double failures, n;
    double sums, bins, extremes;
};

size_t pl_segment_size(const struct pl_segment *segment);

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
