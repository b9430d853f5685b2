/* Each suite checks one signature, and does nothing for a kernel that it does not concern. */
#ifndef SUITES_H
#define SUITES_H

#include "catalog.h"

/* Few, short vectors: for simulators and emulators. */
extern bool quick;

/* shapes.c */
void check_lengths(const struct signature *sig);
void check_alignments(const struct signature *sig);
void check_increments(const struct signature *sig);
void check_batches(const struct signature *sig);
void check_aliasing(const struct signature *sig);
void check_specials(const struct signature *sig);
void check_ranges(const struct signature *sig);
void check_large(const struct signature *sig);
void check_bits(const struct signature *sig);

void check_examples(const struct signature *sig);
void check_givens(const struct signature *sig);
void check_huge(const struct signature *sig);

#endif
