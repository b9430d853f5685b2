/* What the routines need of a handle. */
#ifndef PLAIT_ICLBLAS_HANDLE_H
#define PLAIT_ICLBLAS_HANDLE_H

#include "iclBLAS.h"

#include <plait/plait.h>
#include <stdbool.h>

bool iclblas_is_open(iclblasHandle_t handle);
iclblasStatus_t iclblas_status(plait_status status);

/* Checks host arguments in iclBLAS's order, and runs the built-in `name` on the handle's device.
 * `roles` has a letter for each: a vector that is (r)ead, (w)ritten or (u)pdated, a (s)calar, or
 * an (o)utput scalar. */
iclblasStatus_t iclblas_run(iclblasHandle_t handle, const char *name, const char *roles,
                            const plait_view *args);

#endif
