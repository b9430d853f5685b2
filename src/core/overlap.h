/* Whether checked views share memory. What cannot be seen counts as apart. */
#ifndef PLAIT_CORE_OVERLAP_H
#define PLAIT_CORE_OVERLAP_H

#include "core/device.h"

enum pl_overlap { PL_DISJOINT, PL_SAME, PL_OVERLAPPING };
enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b);

/* Whether two members of a batch share an element. */
bool pl_overlaps_itself(const plait_view *view);

/* A range of numbers for a view. Two views whose ranges do not meet are PL_DISJOINT. */
struct pl_range {
    uintptr_t low, end;
};

struct pl_range pl_range_of(const plait_view *view);

#endif
