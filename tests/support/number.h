/* Elements of any type, read and written without Plait's help, and seeded random numbers. */
#ifndef NUMBER_H
#define NUMBER_H

#include <plait/view.h>
#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

struct number {
    double re, im;
};

/* The format of a floating type, or of its parts. */
struct format {
    double epsilon;
    double least;     /* the smallest subnormal */
    int max_exponent; /* of the largest finite value */
};

bool type_is_complex(plait_type type);
bool type_is_double(plait_type type);
plait_type real_type(plait_type type);
plait_type complex_type(plait_type type);
const struct format *type_format(plait_type type);

struct number load_number(plait_type type, const void *array, int64_t i);

/* Rounds to nearest even; to a half type by way of f32. */
void store_number(plait_type type, void *array, int64_t i, struct number value);
struct number round_number(plait_type type, struct number value);

/* Equal bits, or NaN on both sides. */
bool same_real(double a, double b);
bool same_number(struct number a, struct number b);

/* Within `tolerance` of a finite `want`, or else the same infinity, or NaN on both sides. */
bool near_real(double got, long double want, long double tolerance);

uint64_t random_bits(uint64_t *state);
int64_t random_below(uint64_t *state, int64_t limit);

/* Uniform in (-2, 2), with all 53 bits in use. */
double random_real(uint64_t *state);

#endif
