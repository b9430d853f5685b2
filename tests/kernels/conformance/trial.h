/* A trial is one call of a built-in on seeded data, judged in every byte. */
#ifndef TRIAL_H
#define TRIAL_H

#include "arena.h"
#include "catalog.h"

enum data {
    PLAIN,    /* uniform in (-2, 2) */
    SPECIALS, /* one in four is a zero, a subnormal, an infinity or NaN */
    RARE,     /* about one such value in each vector */
    NANS,     /* every other value, at random, is NaN */
    TIES,     /* one size, but for a few equal larger and smaller ones */
    ZEROS,
    CONSTANT, /* rounding errors all lean one way */
    SCALED,   /* PLAIN times 2^exponent */
    SPREAD    /* runs of zeros and of values at any exponent up to `exponent` */
};

enum { MIXED = -100 };

/* What a suite asks for. The seeds choose all that it leaves open. */
struct shape {
    int64_t n;
    int64_t count;       /* members; ignored with PLAIT_SINGLE */
    plait_layout layout; /* or 0 for a mixture of batch layouts */
    int inc;             /* or MIXED */
    enum place place;
    int misalignment; /* in the smallest steps that the memory allows; or MIXED */
    int list;         /* members of each list, where the signature leaves that open */
    bool shares;      /* inputs may serve the whole batch, and have the increment 0 */
    bool aliased;     /* one input is the very same view as another operand */
    bool shortcuts;   /* coefficients are often 0 or 1, which skip a member or drop a vector */
    enum data data;
    int exponent;
    uint64_t data_seed; /* the values, and the types of scalars and results */
    uint64_t form_seed; /* where they lie */
};

struct operand {
    plait_type type;
    plait_layout layout;
    int64_t length, inc, count;
    int64_t pitch;     /* elements between members' lowest addresses; negative to run downwards */
    int64_t flat_step; /* entries of each member, in one unbatched view of all their scalars */
    bool on_host;
    struct block *block, *table;
};

struct trial {
    const struct device *target;
    const struct signature *sig;
    struct shape shape;
    struct operand operands[MAX_PARAMS][MAX_LIST];
};

/* Hashes of a trial's outputs, in which all NaNs are alike. */
struct digest {
    uint64_t elements, results;
};

/* operand.c: places the operands in the arena and fills them; then, makes their views. */
void trial_lay_out(struct trial *t);
plait_view operand_view(const struct operand *o);

/* The vectors that parameter p stands for: those of a list, or one. */
int operand_count(const struct trial *t, int p);

/* Where element i of member m lies in the operand's block, in elements. */
int64_t operand_index(const struct operand *o, int64_t m, int64_t i);

/* data.c */
plait_type choose_scalar_type(const struct trial *t, int p, uint64_t *seed);
void fill_operand(const struct trial *t, int p, const struct operand *o, uint64_t seed);

/* trial.c: runs and judges on the device under test, and compares with the CPU. */
void trial_check(const struct signature *sig, struct shape shape);

/* Runs and only hashes. */
struct digest trial_digest(const struct device *target, const struct signature *sig,
                           struct shape shape);

/* Names the trial that ran last. */
const char *trial_description(void);

#endif
