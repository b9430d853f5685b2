/* Grids: views with up to four axes. Include <plait/plait.h>, not this file. */
#ifndef PLAIT_GRID_H
#define PLAIT_GRID_H

#include <plait/view.h>

enum { PLAIT_MAX_AXES = 4 };

/* Where the points of a grid lie in a vector. Point (i, j, ...) is the vector's element number
 * first + i * stride[0] + j * stride[1] + ... A stride may be negative, and 0 repeats an input.
 * Points are numbered with axis 0 counting fastest. Entries from `axes` on are not read. */
typedef struct plait_shape {
    int64_t axes;
    int64_t first;
    int64_t extent[PLAIT_MAX_AXES];
    int64_t stride[PLAIT_MAX_AXES];
} plait_shape;

/* A whole array whose axis 0 is contiguous: u[k][j][i] in C, or u(i, j, k) in Fortran. */
static inline plait_shape plait_dense(int axes, const int64_t *extents)
{
    plait_shape shape = {axes, 0, {0}, {0}};
    uint64_t stride = 1;
    for (int d = 0; d < axes && d < PLAIT_MAX_AXES; d++) {
        shape.extent[d] = extents[d];
        shape.stride[d] = (int64_t)stride;
        stride *= (uint64_t)extents[d];
    }
    return shape;
}

/* The points whose coordinates along `axis` are first, first + step, ..., `extent` of them. If the
 * shape lacks any, the result has a negative extent, which every call refuses. */
static inline plait_shape plait_subgrid(plait_shape shape, int axis, int64_t first, int64_t extent,
                                        int64_t step)
{
    if (axis < 0 || axis >= shape.axes || axis >= PLAIT_MAX_AXES) {
        shape.extent[0] = -1;
        return shape;
    }
    const double last = (double)first + ((double)extent - 1) * (double)step;
    const int64_t had = shape.extent[axis];
    const int fits = extent == 0 || (first >= 0 && first < had && last >= 0 && last < (double)had);
    shape.first = (int64_t)((uint64_t)shape.first + (uint64_t)first * (uint64_t)shape.stride[axis]);
    shape.extent[axis] = fits && had >= 0 ? extent : -1;
    shape.stride[axis] = (int64_t)((uint64_t)shape.stride[axis] * (uint64_t)step);
    return shape;
}

/* The shape without `ghosts` layers of points at both ends of every axis. */
static inline plait_shape plait_interior(plait_shape shape, int ghosts)
{
    for (int d = 0; d < shape.axes && d < PLAIT_MAX_AXES; d++)
        shape = plait_subgrid(shape, d, ghosts,
                              shape.extent[d] < 0 ? -1 : shape.extent[d] - 2 * (int64_t)ghosts, 1);
    return shape;
}

/* The points of `shape` in `v`, or in each member if `v` is or becomes a batch. A call checks that
 * they all lie within `v`. The view points to `shape`, which must last until the call returns. */
static inline plait_view plait_grid(plait_view v, const plait_shape *shape)
{
    v.reserved[0] = (int64_t)(intptr_t)shape;
    return v;
}

/* The shape of a view from plait_grid, or NULL. */
static inline const plait_shape *plait_shape_of(const plait_view *view)
{
    return (const plait_shape *)(intptr_t)view->reserved[0];
}

#endif
