/* Makes random grids, and compares them with their copies. */
#include "grids.h"

#include <stdlib.h>

static struct field fields[64];
static int field_count;

struct box box_of(int axes, const int64_t *extents, int64_t batch)
{
    struct box box = {axes, {1, 1, 1, 1}, 1, batch};
    for (int d = 0; d < axes; d++)
        box.points *= box.extent[d] = extents[d];
    return box;
}

struct box random_box(int trial)
{
    const int axes = 1 + (int)random_below(&seed, PLAIT_MAX_AXES);
    int64_t extents[PLAIT_MAX_AXES];
    for (int d = 0; d < axes; d++)
        extents[d] = 1 + random_below(&seed, 5);
    if (trial % 2)
        extents[trial % 3 ? 0 : random_below(&seed, axes)] = 1 + random_below(&seed, 150);
    if (trial % 20 == 9)
        return box_of(2, (int64_t[]){17000 + random_below(&seed, 99), 3}, 1);
    if (trial % 20 == 19)
        return box_of(3, (int64_t[]){28 + random_below(&seed, 9), 41, 43}, 1);
    return box_of(axes, extents, trial % 3 == 1 ? 1 + random_below(&seed, 4) : 1);
}

int64_t coordinate(const struct box *box, int64_t point, int d)
{
    for (int earlier = 0; earlier < d; earlier++)
        point /= box->extent[earlier];
    return point % box->extent[d];
}

/* Gives the length of the vector that holds it. */
static int64_t lay_out(plait_shape *shape, const struct box *box, enum layout layout)
{
    const bool is_wild = layout < INTERIOR && random_below(&seed, 3) > 0;
    int order[] = {0, 1, 2, 3};
    for (int d = box->axes - 1; d > 0 && is_wild; d--) {
        const int other = (int)random_below(&seed, d + 1), own = order[d];
        order[d] = order[other], order[other] = own;
    }
    *shape = (plait_shape){.axes = box->axes};
    int64_t length = 1;
    for (int i = 0; i < box->axes; i++) {
        const int d = order[i];
        const int64_t gap = layout == PLAIN ? 0 : layout == INTERIOR ? 1 : random_below(&seed, 2);
        const int64_t step = is_wild && random_below(&seed, 4) == 0 ? 2 : 1;
        const bool turns = is_wild && random_below(&seed, 4) == 0;
        shape->extent[d] = box->extent[d];
        if (layout == ANY_INPUT && random_below(&seed, 6) == 0)
            continue;
        shape->stride[d] = (turns ? -step : step) * length;
        shape->first += (gap + (turns ? (box->extent[d] - 1) * step : 0)) * length;
        length *= box->extent[d] * step + 2 * gap;
    }
    return length;
}

struct field *new_field(plait_type type, struct box box, enum layout layout)
{
    if (field_count == COUNT(fields))
        give_up("too many fields");
    struct field *f = &fields[field_count++];
    const int64_t length = lay_out(&f->shape, &box, layout);
    f->box = box;
    f->inc = layout < INTERIOR && random_below(&seed, 8) == 0 ? 2 : 1;
    f->member = length * f->inc;
    f->values = require_memory((size_t)(f->member * box.batch + 1) * sizeof *f->values);
    for (int64_t i = 0; i < f->member * box.batch; i++) {
        f->values[i].re = (double)random_below(&seed, 15) - 7;
        f->values[i].im = type_is_complex(type) ? (double)random_below(&seed, 15) - 7 : 0;
    }
    f->memory = put_numbers(type, f->member * box.batch, f->values);
    f->view = plait_slice(f->memory, 0, length, f->inc);
    f->view = layout == PLAIN ? f->view : plait_grid(f->view, &f->shape);
    f->view = box.batch > 1 ? plait_batch(f->view, box.batch, f->member) : f->view;
    return f;
}

void free_fields(void)
{
    while (field_count > 0)
        free(fields[--field_count].values);
    free_vectors();
}

struct number *at_coordinates(const struct field *field, int64_t member, const int64_t *where)
{
    int64_t element = field->shape.first;
    for (int d = 0; d < field->box.axes; d++)
        element += where[d] * field->shape.stride[d];
    return &field->values[member * field->member + element * field->inc];
}

struct number *at(const struct field *field, int64_t member, int64_t point)
{
    int64_t where[PLAIT_MAX_AXES] = {0};
    for (int d = 0; d < field->box.axes; point /= field->box.extent[d++])
        where[d] = point % field->box.extent[d];
    return at_coordinates(field, member, where);
}

void check_field(const struct field *field, const char *name, int trial)
{
    const int64_t length = field->memory.length;
    struct number *got = require_memory((size_t)(length + 1) * sizeof *got);
    get_numbers(field->memory, got);
    int64_t i = 0;
    while (i < length && got[i].re == field->values[i].re && got[i].im == field->values[i].im)
        i++;
    CHECKF(i == length, "trial %d: element %lld of %s is %g, not %g", trial, (long long)i, name,
           got[i].re, field->values[i].re);
    free(got);
}
