/* Lowers grids to rows. */
#include "core/rows.h"
#include "core/shapes.h"

/* How the axes lie in all of a call's vectors. */
struct survey {
    double weight[PLAIT_MAX_AXES];               /* the sum of its strides */
    bool breaks[PLAIT_MAX_AXES][PLAIT_MAX_AXES]; /* the second does not go on from the first */
};

static void add_to_survey(const struct pl_grid *grid, const plait_shape *shape, int64_t inc,
                          struct survey *survey)
{
    for (int a = 0; a < grid->axes; a++) {
        survey->weight[a] += fabs((double)shape->stride[a] * (double)inc);
        for (int b = 0; b < grid->axes; b++)
            survey->breaks[a][b] |= shape->stride[a] * grid->extent[a] != shape->stride[b];
    }
}

int pl_merge_axes(struct pl_job *job, bool any_order)
{
    struct pl_grid *grid = &job->grid;
    struct survey survey = {0};
    for (int i = 0; i < job->kernel->param_count && job->n > 0; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        for (int64_t k = 0; p->is_vector && !p->via && k < pl_views_of(job, i); k++) {
            const plait_view *view = pl_operand(job, i, k).view;
            const plait_shape shape = pl_shape_in(job, i, view);
            add_to_survey(grid, &shape, view->inc, &survey);
        }
    }
    int order[PLAIT_MAX_AXES], count = 0;
    for (int d = 0; d < grid->axes && job->n > 0; d++) {
        if (grid->extent[d] == 1)
            continue;
        int at = count++;
        for (; any_order && at > 0 && survey.weight[order[at - 1]] > survey.weight[d]; at--)
            order[at] = order[at - 1];
        order[at] = d;
    }
    grid->loops[0] = (struct pl_loop_axis){job->n, 0};
    grid->loop_count = 1;
    for (int i = 0; i < count; i++) {
        const int d = order[i];
        if (i > 0 && !survey.breaks[order[i - 1]][d])
            grid->loops[grid->loop_count - 1].count *= grid->extent[d];
        else
            grid->loops[i > 0 ? grid->loop_count++ : 0] = (struct pl_loop_axis){grid->extent[d], d};
    }
    return grid->loop_count;
}

/* The views lie in the scalar slots that the vectors leave free. A carry's is among them already,
 * no later than its new place. */
void pl_take_rows(const struct pl_job *job, const struct pl_facts *facts, struct pl_call *call)
{
    const struct pl_grid *grid = &job->grid;
    const int own_vectors = facts->vector_count - (job->rounds ? job->kernel->outline.carries : 0);
    struct pl_rows *rows = &call->rows;
    rows->length = grid->loop_count > 1 ? grid->loops[0].count : 0;
    for (int d = 1; d < PLAIT_MAX_AXES; d++)
        rows->count[d - 1] = d < grid->loop_count ? grid->loops[d].count : 1;
    for (int s = 0; s < facts->scalar_count; s++) {
        const int measure = facts->scalars[s].measure;
        if (measure)
            call->scalars[s] = plait_val(
                (double)(measure == PL_ORIGIN ? *call->origin : grid->extent[measure - PL_EXTENT]));
    }
    for (int x = facts->vector_count - 1; x >= 0; x--) {
        const struct pl_slot *slot = &facts->vectors[x];
        memset(rows->pitch[x], 0, sizeof rows->pitch[x]);
        if (slot->via)
            continue;
        plait_view view = *call->vectors[x];
        plait_shape shape = x < own_vectors ? pl_shape_in(job, slot->param, &view)
                                            : plait_dense(PLAIT_MAX_AXES, grid->extent);
        for (int d = 0; d < grid->axes && slot->shift && job->n > 0; d++)
            shape.first += pl_axes_of(job->kernel)->shifts[slot->shift - 1].by[d] * shape.stride[d];
        view = plait_grid(view, NULL);
        view.length = grid->loops[0].count;
        for (int d = 1; d < grid->loop_count; d++)
            rows->pitch[x][d - 1] = shape.stride[grid->loops[d].axis] * view.inc;
        if (job->n > 0)
            view = plait_slice(view, shape.first, view.length, shape.stride[grid->loops[0].axis]);
        call->vectors[x] = memcpy(&call->scalars[facts->scalar_count + x], &view, sizeof view);
    }
}
