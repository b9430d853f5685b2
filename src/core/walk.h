/* Visits the elements of many views in the order of their addresses. */
#ifndef PLAIT_CORE_WALK_H
#define PLAIT_CORE_WALK_H

#include "base/buffer.h"

#include <stdbool.h>

/* Start it with a buffer, and the rest zeroed. */
struct pl_walk {
    struct pl_buffer *rows;
    size_t count;
    bool begun;
};

/* The bytes [low, end) of an element, and the number that its view was added with. */
struct pl_visit {
    uintptr_t low, end;
    int32_t view;
};

/* The views are not empty, agree in their traits, and are all added before the first visit. */
plait_status pl_add_to_walk(struct pl_walk *walk, const plait_view *view, int32_t number);

/* Gives false at the end. */
bool pl_walk_on(struct pl_walk *walk, struct pl_visit *visit);

#endif
