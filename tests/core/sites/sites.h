/* The parts of the test of sites and block fixed point. */
#ifndef TESTS_SITES_H
#define TESTS_SITES_H

#include "device.h"

#include <string.h>

void check_values(void);
void check_reductions(void);
void check_fixed(void);
void check_fixed_kernels(void);
void check_refusals(void);

extern int trials;

enum layout { PLAIN, INTERLEAVED, APART, PADDED, BACKWARDS, EVERY_OTHER, LAYOUT_COUNT };

struct sizes {
    int components;
    int64_t sites, batch;
};

/* A batch of vectors of sites on the device, among elements that no call may change. */
struct field {
    struct sizes sizes;
    plait_view memory, view;
    int64_t first, inc, gap, stride;
    struct number *values; /* what it should hold, by member, site and component */
};

/* It has whole numbers from -3 to 3 times `unit`; or if that is 0, any from -2 to 2. */
struct field new_field(plait_type type, struct sizes sizes, enum layout layout, double unit,
                       uint64_t *seed);

/* Checks all of its memory, and frees its values. */
void check_field(struct field *field, const char *name, int trial);

/* Sizes for a trial: the first have the components that codes have. */
struct sizes random_sizes(int trial, uint64_t *seed);

/* They live until the context closes. */
const plait_kernel *compile(const char *formula);
const plait_kernel *builtin(const char *name);

#define VIEWS(...) (plait_view[]){__VA_ARGS__}, COUNT(((plait_view[]){__VA_ARGS__}))

/* Runs a call on its final engine; as a bound call if `binds`. */
bool run_call(bool binds, const plait_kernel *kernel, const plait_view *args, int count);
#define CALL(kernel, ...) run_call(false, kernel, VIEWS(__VA_ARGS__))

#endif
