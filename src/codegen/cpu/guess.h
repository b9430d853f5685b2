/* A step's first try, which takes every rare condition to be false. It is the same formula with
 * fewer choices, so it has the same bits. If a condition turns out true, the try ends before it has
 * had any effect, and the whole step follows. */
#ifndef PLAIT_CODEGEN_CPU_GUESS_H
#define PLAIT_CODEGEN_CPU_GUESS_H

#include "codegen/cpu/printer.h"

struct pl_guess {
    bool is_false[PL_MAX_NODES];
    bool is_unchecked; /* something has been taken to be false since the last check */
};

/* Starts the try, and returns `guess`. */
struct pl_guess *pl_open_guess(const struct pl_c_printer *p, struct pl_guess *guess);
void pl_close_guess(const struct pl_c_printer *p);

/* For each node, once it has been computed as `variable`. */
void pl_make_guess(const struct pl_c_printer *p, struct pl_guess *guess, int number,
                   const char *variable);

/* Comes before the sums and stores, and before each node that can raise an exception. */
void pl_check_guess(const struct pl_c_printer *p, struct pl_guess *guess);
bool pl_can_raise(const struct pl_node *node);

#endif
