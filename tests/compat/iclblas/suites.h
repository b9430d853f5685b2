#ifndef ICLBLAS_SUITES_H
#define ICLBLAS_SUITES_H

#include "check.h"

#include <iclBLAS.h>

#define OK(call) CHECK((call) == ICLBLAS_STATUS_SUCCESS)

void check_vectors(iclblasHandle_t h, bool is_complex);
void check_rotations(iclblasHandle_t h);
void check_statuses(iclblasHandle_t h);

#endif
