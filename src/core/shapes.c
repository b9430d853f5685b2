/* Whether the shapes of a call's vectors agree. */
#include "core/shapes.h"

#define REFUSE(...) pl_refuse(PLAIT_ERR_ARGUMENT, operand, __VA_ARGS__)

_Static_assert((int)PL_MAX_AXES == (int)PLAIT_MAX_AXES, "formulas name the axes of grids");

/* A view's own shape, with all four axes. */
static plait_shape own_shape(const plait_view *view)
{
    const plait_shape *own = plait_shape_of(view);
    plait_shape shape = {own ? own->axes : 1, own ? own->first : 0, {view->length, 1, 1, 1}, {1}};
    for (int d = 0; own && d < own->axes; d++) {
        shape.extent[d] = own->extent[d];
        shape.stride[d] = own->extent[d] > 1 ? own->stride[d] : 0;
    }
    return shape;
}

/* The extents that a vector may have. A shifted one has the ghost cells that its own neighbours
 * need, or else, on both sides, as many as the formula's furthest neighbour needs. */
static void find_room(const struct pl_job *job, int param, bool widest, int64_t *extent)
{
    const struct pl_axes *axes = pl_axes_of(job->kernel);
    const struct pl_reach *reach = &axes->reach[param];
    for (int d = 0; d < PLAIT_MAX_AXES; d++)
        extent[d] = job->grid.extent[d] + (widest && reach->has_ghosts
                                               ? 2 * (int64_t)axes->widest[d]
                                               : (int64_t)reach->before[d] + reach->after[d]);
}

static bool fills(const plait_view *view, const int64_t *room)
{
    if (!plait_shape_of(view))
        return view->length == pl_count_points(PLAIT_MAX_AXES, room);
    return memcmp(own_shape(view).extent, room, PLAIT_MAX_AXES * sizeof *room) == 0;
}

plait_shape pl_shape_in(const struct pl_job *job, int param, const plait_view *view)
{
    const struct pl_axes *axes = pl_axes_of(job->kernel);
    if (!axes->reach[param].has_ghosts)
        return plait_shape_of(view) ? own_shape(view)
                                    : plait_dense(PLAIT_MAX_AXES, job->grid.extent);
    int64_t room[PLAIT_MAX_AXES];
    find_room(job, param, false, room);
    const bool widest = !fills(view, room);
    find_room(job, param, widest, room);
    plait_shape shape = plait_shape_of(view) ? own_shape(view) : plait_dense(PLAIT_MAX_AXES, room);
    for (int d = 0; d < PLAIT_MAX_AXES && job->n > 0; d++)
        shape.first += (widest ? axes->widest[d] : axes->reach[param].before[d]) * shape.stride[d];
    return shape;
}

/* The vector that gives the call its extents: a grid if there is one, and then one without ghost
 * cells. Its view is NULL if there are no vectors. */
static struct pl_operand find_model(const struct pl_job *job, int *param)
{
    struct pl_operand model = {0};
    for (int i = 0, best = 0; i < job->kernel->param_count; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        for (int64_t k = 0; p->is_vector && !p->via && k < pl_views_of(job, i); k++) {
            const struct pl_operand operand = pl_operand(job, i, k);
            const int merit = (plait_shape_of(operand.view) ? 4 : 2) -
                              pl_axes_of(job->kernel)->reach[i].has_ghosts;
            if (merit > best)
                best = merit, model = operand, *param = i;
        }
    }
    return model;
}

static struct pl_word size_of(const plait_view *view)
{
    const plait_shape shape = own_shape(view);
    return pl_word("%s %s", plait_shape_of(view) ? "the shape" : "length",
                   pl_spell_shape(shape.axes, shape.extent).s);
}

static plait_status take_extents(struct pl_job *job, int param, struct pl_operand operand)
{
    const struct pl_axes *axes = pl_axes_of(job->kernel);
    const plait_shape shape = own_shape(operand.view);
    if (shape.axes < axes->count)
        return REFUSE("has %s, but the formula has %d axes; see plait_grid",
                      size_of(operand.view).s, axes->count);
    job->grid.axes = (int)shape.axes;
    for (int d = 0; d < PLAIT_MAX_AXES; d++) {
        const int64_t ghosts = (int64_t)axes->reach[param].before[d] + axes->reach[param].after[d];
        if (shape.extent[d] < ghosts)
            return REFUSE("has %s, but its ghost cells along axis %d are %lld already",
                          size_of(operand.view).s, d, (long long)ghosts);
        job->grid.extent[d] = shape.extent[d] - ghosts;
    }
    job->n = pl_count_points(PLAIT_MAX_AXES, job->grid.extent);
    return job->n < 0 ? REFUSE("is too large: it has %s", size_of(operand.view).s) : PLAIT_OK;
}

static plait_status check_against(const struct pl_job *job, int param, struct pl_operand operand,
                                  struct pl_operand model)
{
    const struct pl_reach *reach = &pl_axes_of(job->kernel)->reach[param];
    int64_t room[PLAIT_MAX_AXES];
    for (int widest = reach->has_ghosts; widest >= 0; widest--) {
        find_room(job, param, widest, room);
        if (fills(operand.view, room))
            return PLAIT_OK;
    }
    const int axes = job->grid.axes;
    if (!reach->has_ghosts && fills(model.view, room))
        return REFUSE("has %s, but %s has %s", size_of(operand.view).s, pl_label(model).s,
                      size_of(model.view).s);
    const struct pl_word needed =
        pl_word("%s %s", axes > 1 ? "the shape" : "length", pl_spell_shape(axes, room).s);
    if (!reach->has_ghosts)
        return REFUSE("has %s, but needs %s: that of %s without its ghost cells",
                      size_of(operand.view).s, needed.s, pl_label(model).s);
    int d = 0;
    while (d + 1 < axes && own_shape(operand.view).extent[d] == room[d])
        d++;
    return REFUSE("has %s, but needs %s: the call's %s, with ghost cells (%d before and %d after "
                  "along axis %d)",
                  size_of(operand.view).s, needed.s, pl_spell_shape(axes, job->grid.extent).s,
                  reach->before[d], reach->after[d], d);
}

plait_status pl_check_extents(struct pl_job *job)
{
    int param = 0;
    const struct pl_operand model = find_model(job, &param);
    job->grid = (struct pl_grid){.axes = 1, .extent = {0, 1, 1, 1}};
    if (!model.view)
        return PLAIT_OK;
    plait_status status = take_extents(job, param, model);
    for (int i = 0; i < job->kernel->param_count; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        for (int64_t k = 0; p->is_vector && !p->via && k < pl_views_of(job, i) && !status; k++)
            status = check_against(job, i, pl_operand(job, i, k), model);
    }
    return status;
}
