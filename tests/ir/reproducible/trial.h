/* Two vectors, the bits that reproducible mode must give for them, and the calls that check those.
 */
#ifndef TRIAL_H
#define TRIAL_H

#include "device.h"

struct trial {
    plait_type type;
    bool f64; /* the precision of the results */
    int64_t n;
    struct number *x, *y;
    uint64_t random;
    struct {
        struct number sum_x, asum_x, norm_x, norm_y, xy, yy;
        struct number xz, norm_z; /* z is y after the fused kernel's update */
    } want;
};

struct part {
    int64_t first, length;
};

/* Sizes run from 2^exponent down over `spread` binades, as far as the type allows; those of y are
 * near 1. The large terms cancel, so that a sum shows the fate of the small ones. */
struct trial trial_make(plait_type type, int64_t n, int exponent, int spread, uint64_t seed);

/* Works out `want` again, after a change to the trial. */
void trial_model(struct trial *trial);
void trial_shuffle(struct trial *trial);
void trial_free(struct trial *trial);

/* Whether the arguments end with --quick, which asks for few kernels, as a device compiles each.
 * Takes it off. */
bool take_quick(int *argc, char **argv);

/* ALL_CALLS adds built-ins, with batches, lists and reversed views. */
enum calls { FUSED_CALL, ALL_CALLS };

/* Runs calls on a part of the vectors: all of them, unless other ranks have the rest. */
void trial_check(const struct trial *trial, struct part part, enum calls calls);

#endif
