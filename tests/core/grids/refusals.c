/* Grids that are wrong, and overlap against a count of every element. */
#include "grids.h"

enum { ROOM = 400 };

static void test_shapes(void)
{
    const struct field *x = new_field(PLAIT_F64, box_of(2, (int64_t[]){4, 5}, 1), INTERIOR),
                       *y = new_field(PLAIT_F64, box_of(2, (int64_t[]){5, 4}, 1), INTERIOR);
    const plait_shape whole = plait_dense(2, (int64_t[]){7, 6});
    const struct {
        plait_shape shape;
        plait_status status;
        const char *words;
    } cases[] = {
        {y->shape, PLAIT_ERR_ARGUMENT, "'y' has the shape 5 x 4, but 'x' has the shape 4 x 5"},
        {plait_dense(5, (int64_t[]){1, 1, 1, 1, 1}), PLAIT_ERR_ARGUMENT, "is a grid of 5 axes"},
        {plait_dense(0, NULL), PLAIT_ERR_ARGUMENT, "is a grid of 0 axes"},
        {plait_subgrid(whole, 0, 4, 4, 1), PLAIT_ERR_ARGUMENT, "-1 x 6, with a negative extent"},
        {plait_subgrid(whole, 2, 0, 1, 1), PLAIT_ERR_ARGUMENT, "with a negative extent"},
        {plait_interior(whole, 4), PLAIT_ERR_ARGUMENT, "with a negative extent"},
        {plait_interior(whole, -1), PLAIT_ERR_ARGUMENT, "with a negative extent"},
        {{2, 0, {4, 5}, {1, 10}}, PLAIT_ERR_ARGUMENT, "reaches element 43 of a vector of 42"},
        {{2, 2, {4, 5}, {-1, 4}}, PLAIT_ERR_ARGUMENT, "reaches element -1 of a vector of 42"},
        {{2, 0, {4, 5}, {INT64_MIN, INT64_MAX}}, PLAIT_ERR_ARGUMENT, "reaches element"},
        {{2, 0, {INT64_MAX, 5}, {0, 0}}, PLAIT_ERR_ARGUMENT, "'y' is too large"},
        {{2, 0, {4, 5}, {1, 0}}, PLAIT_ERR_OVERLAP, "'y' is an output whose strides lead to"},
        {{2, 0, {4, 5}, {1, 3}}, PLAIT_ERR_OVERLAP, "'y' is an output whose strides lead to"}};
    for (int i = 0; i < COUNT(cases); i++)
        check_refusal(plait_copy(device.ctx, x->view, plait_grid(y->memory, &cases[i].shape)),
                      cases[i].status, cases[i].words);
    check_refusal(plait_copy(device.ctx, x->view, y->memory), PLAIT_ERR_ARGUMENT,
                  "'y' has length 42, but 'x' has the shape 4 x 5");
    check_refusal(plait_copy(device.ctx, x->memory, y->view), PLAIT_ERR_ARGUMENT,
                  "'x' has length 42, but 'y' has the shape 5 x 4");
    check_refusal(plait_dot(device.ctx, x->view, x->view, y->view), PLAIT_ERR_ARGUMENT,
                  "is a grid, where a plain vector is needed");
    check_refusal(plait_transfer(device.ctx, x->view, y->memory), PLAIT_ERR_ARGUMENT,
                  "is a grid, where a plain vector is needed");
    check_field(y, "y", 0);
    free_fields();
}

/* Any strides at all. Sets the element of each point, member after member. */
static plait_view tangle(plait_view memory, const struct box *box, plait_shape *shape,
                         int *elements)
{
    const int64_t stride = random_below(&seed, 40);
    *shape = (plait_shape){box->axes, 170 + random_below(&seed, 10), {0}, {0}};
    for (int d = 0; d < box->axes; d++) {
        shape->extent[d] = box->extent[d];
        shape->stride[d] = random_below(&seed, 41) - 20;
    }
    for (int64_t i = 0; i < box->points * box->batch; i++) {
        int64_t element = shape->first + i / box->points * stride;
        for (int d = 0; d < box->axes; d++)
            element += coordinate(box, i % box->points, d) * shape->stride[d];
        elements[i] = (int)element;
    }
    return plait_batch(plait_grid(plait_slice(memory, 0, ROOM - 40, 1), shape), box->batch, stride);
}

static void test_overlap(void)
{
    const plait_view memory = put_filled(PLAIT_F64, ROOM, 1);
    int counts[2] = {0};
    for (int trial = 0; trial < (device.is_cpu ? 20000 : 300); trial++) {
        int64_t extents[PLAIT_MAX_AXES];
        for (int d = 0; d < PLAIT_MAX_AXES; d++)
            extents[d] = 1 + random_below(&seed, 3);
        const struct box box = box_of(1 + trial % 4, extents, 1 + trial / 4 % 2);
        plait_shape shapes[2];
        int in[2 * 81], out[2 * 81];
        const plait_view x = tangle(memory, &box, &shapes[0], in),
                         y = tangle(memory, &box, &shapes[1], out);
        bool written[ROOM] = {0}, twice = false, meets = false, same = true;
        for (int64_t i = 0; i < box.points * box.batch; i++) {
            twice |= written[out[i]];
            written[out[i]] = true;
        }
        for (int64_t i = 0; i < box.points * box.batch; i++)
            meets |= written[in[i]], same &= in[i] == out[i];
        const bool is_wrong = twice || (meets && !same);
        CHECKF(plait_copy(device.ctx, x, y) == (is_wrong ? PLAIT_ERR_OVERLAP : PLAIT_OK),
               "trial %d should be %s", trial, is_wrong ? "refused" : "taken");
        counts[is_wrong]++;
    }
    CHECK(counts[0] > 50 && counts[1] > 50);
    free_vectors();
}

/* Many planes of one array, which only their strides keep apart; and a dense grid in place. */
static void test_interleaved(void)
{
    enum { PLANES = 12 };
    static const char clear[] = "kernel clear(out v[k]) { v[k] = 0 }";
    const plait_view memory = put_filled(PLAIT_F64, (int64_t)PLANES * 7 * 6, 1);
    const plait_shape whole = plait_dense(3, (int64_t[]){7, PLANES, 6});
    plait_shape shapes[PLANES];
    plait_view views[PLANES];
    for (int k = 0; k < PLANES; k++) {
        shapes[k] = plait_subgrid(plait_subgrid(whole, 1, k, 1, 1), 0, 1, 5, 1);
        views[k] = plait_grid(memory, &shapes[k]);
    }
    const plait_view list = plait_list(views, PLANES);
    CHECK_OK(plait_run(device.ctx, kernel_of(clear), &list, 1));
    shapes[9].first = shapes[2].first + 3;
    check_refusal(plait_run(device.ctx, kernel_of(clear), &list, 1), PLAIT_ERR_OVERLAP,
                  "'v' (member 9) is an output that overlaps 'v' (member");
    CHECK_OK(plait_copy(device.ctx, memory, plait_grid(memory, &whole)));
    free_vectors();
}

void test_refusals(void)
{
    test_shapes();
    test_overlap();
    test_interleaved();
}
