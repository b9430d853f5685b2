/* What the tests of the SUNDIALS vector share. */
#ifndef COMMON_H
#define COMMON_H

#include "device.h"

#include <plait/deferred.h>
#include <plait/sundials.h>

/* Long enough for the CPU to defer, and no multiple of a register. */
enum { LONG = 70001 };

SUNContext new_sunctx(void);

/* Ends the program if `v` is NULL. */
N_Vector require_vector(N_Vector v);

/* Copy all of this rank's elements of a serial vector or one of Plait's, which does not escape. */
void put(N_Vector v, const double *values);
void get(N_Vector v, double *values);

void test_operations(SUNContext sunctx);
void test_interface(SUNContext sunctx);
void test_solvers(SUNContext sunctx);

#endif
