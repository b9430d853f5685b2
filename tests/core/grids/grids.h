/* Random grids on the device under test, each with a plain copy on the host for the oracle. */
#ifndef GRIDS_H
#define GRIDS_H

#include "device.h"

extern uint64_t seed;

struct box {
    int axes;
    int64_t extent[PLAIT_MAX_AXES]; /* 1 from `axes` on */
    int64_t points, batch;
};

/* Mostly small, with a long axis now and then. Every tenth is long enough for threads. */
struct box random_box(int trial);
struct box box_of(int axes, const int64_t *extents, int64_t batch);

/* Coordinate d of the point with this number. */
int64_t coordinate(const struct box *box, int64_t point, int d);

/* Its elements are small whole numbers, so that all sums are exact. */
struct field {
    struct box box;
    plait_shape shape;
    int64_t inc, member; /* elements of the memory */
    plait_view memory, view;
    struct number *values; /* what the memory should hold */
};

enum layout {
    ANY_OUTPUT, /* its axes in any order and direction, with gaps */
    ANY_INPUT,  /* and perhaps repeated along some */
    INTERIOR,   /* of an array with ghost cells */
    PLAIN       /* a vector with no shape */
};

/* These last until free_fields. */
struct field *new_field(plait_type type, struct box box, enum layout layout);
void free_fields(void);

struct number *at(const struct field *field, int64_t member, int64_t point);
struct number *at_coordinates(const struct field *field, int64_t member, const int64_t *where);

/* Checks all of its memory, the gaps included. */
void check_field(const struct field *field, const char *name, int trial);

/* Compiles a formula once for each device. */
const plait_kernel *kernel_of(const char *formula);

/* Runs it on its final engine. */
void run(const char *formula, const plait_view *args, int count);
#define RUN(formula, ...) \
    run(formula, (plait_view[]){__VA_ARGS__}, COUNT(((plait_view[]){__VA_ARGS__})))

void check_refusal(plait_status status, plait_status wanted, const char *words);

void test_values(void);
void test_stencils(void);
void test_refusals(void);

#endif
