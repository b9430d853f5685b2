/* Whether checked views share memory. The answers are exact, but that tables are not read: views
 * with tables are compared member by member if they have the same one, and are apart otherwise. */
#ifndef PLAIT_CORE_OVERLAP_H
#define PLAIT_CORE_OVERLAP_H

#include "core/device.h"

enum pl_overlap { PL_DISJOINT, PL_SAME, PL_OVERLAPPING, PL_UNDECIDED };

/* Takes a few steps for regular layouts, and at worst about one for each element. */
enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b);

/* Takes its steps from `effort`, and gives PL_UNDECIDED if that runs out. */
enum pl_overlap pl_overlap_within(const plait_view *a, const plait_view *b, int64_t *effort);

/* Whether it has no element in memory. */
bool pl_is_empty(const plait_view *view);

/* Whether two members of a batch, or two points of a grid, share an element. */
bool pl_overlaps_itself(const plait_view *view);

/* Elements of `size` bytes, from `start` by signed steps. They lie in [low, end). */
enum { PL_LATTICE_AXES = PLAIT_MAX_AXES + 1 };
struct pl_lattice {
    uintptr_t start, low, end;
    /* Along a vector, from member to member, and then along the other merged axes of a grid. */
    int64_t size, axes, step[PL_LATTICE_AXES], most[PL_LATTICE_AXES];
};

struct pl_lattice pl_lattice_of(const plait_view *view);

/* Its elements, or INT64_MAX if they are more. */
int64_t pl_count_elements(const struct pl_lattice *l);

/* A range of numbers for a view. Two views whose ranges do not meet are PL_DISJOINT. */
struct pl_range {
    uintptr_t low, end;
};

/* Its addresses, or else its handle. That of an empty view meets none. */
struct pl_range pl_range_of(const plait_view *view);

/* Lattices can be compared only if their views agree in each of these. */
enum pl_trait { PL_KIND, PL_TABLE, PL_BUFFER, PL_TRAIT_COUNT };
uintptr_t pl_trait_of(const plait_view *view, enum pl_trait trait);

#endif
