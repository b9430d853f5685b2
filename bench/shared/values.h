/* Elements of any type, data to time kernels on, and the clock. */
#ifndef BENCH_VALUES_H
#define BENCH_VALUES_H

#include <complex.h>
#include <plait/plait.h>
#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Vectors repeat after so many elements. It is prime, so no block or SIMD width shares it. */
enum { PERIOD = 1021 };

bool is_complex(plait_type type);
bool is_double(plait_type type);
/* The type of one part of a complex type; any other type itself. */
plait_type part_type(plait_type type);
/* The type of a scalar in the precision that `type` computes in. */
plait_type real_scalar_type(plait_type type);
plait_type scalar_type(plait_type type);

double complex load(plait_type type, const void *array, int64_t i);
/* Half types take only NaN, and normal numbers that they hold exactly. */
void store(plait_type type, void *array, int64_t i, double complex value);
/* A multiple of 1/32 with a size in [0.5, 2), so that every floating type holds it exactly. */
double random_part(uint32_t seed);

/* The address of a view's first element, where `data` is a pointer. */
void *address(plait_view view);
/* Copies between contiguous views, each on the host or the device. */
plait_status copy_view(plait_context *ctx, plait_view from, plait_view to);
/* Fills a vector with repeats of PERIOD elements on the host. */
plait_status fill_with_period(plait_context *ctx, const void *period, plait_view whole);

/* A working set that is well beyond the caches. */
int64_t memory_bytes(const plait_info *info);
/* The length that a size stands for, or 0 if it is malformed. A size is a length, or a working set
 * of `footprint` bytes for each element: 64k, 8m, half of a cache (l1, l2), or mem. */
int64_t length_of_size(const char *size, int64_t footprint, const plait_info *info);

/* Seconds. */
double now(void);

#endif
