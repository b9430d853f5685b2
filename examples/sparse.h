/* Sparse matrices as lists of entries, on the host and on the device. */
#ifndef SPARSE_H
#define SPARSE_H

#include "common.h"

#include <complex.h>

/* Entries are in any order, and those at one place add up. Start from zeros; free `entries`. */
struct matrix {
    int32_t rows, columns;
    bool is_complex;
    int64_t count, room;
    struct entry {
        int32_t row, column;
        double complex value;
    } * entries;
};

void matrix_add(struct matrix *a, int32_t row, int32_t column, double complex value);

/* The five-point matrix of a square grid: diffusion, a wind along x, and a shifted diagonal. */
struct matrix grid_matrix(int side, double wind, double complex shift);

/* Reads a Matrix Market file. If it cannot, `message` has "FILE:LINE: cause". */
bool read_matrix_market(const char *path, struct matrix *a, char *message, size_t size);

/* The square matrix of a file, for a solver of this name. It is scaled by a power of two, so that
 * its largest entry is about 1 and sums of squares stay in range. */
struct matrix load_system(const char *path, const char *solver);

/* Whether an argument ends in ".mtx". */
bool names_matrix_file(const char *argument);

/* A 1, for free(). */
double complex *row_sums(const struct matrix *a);

/* A new f32, f64 or c64 vector on the device. A real type takes the real parts. */
plait_view upload_as(plait_context *ctx, plait_type type, const double complex *values, int64_t n);

/* |b - A x| / |b|, or |A x| if b = 0, for an f64 or c64 vector x on the device. A plain loop on the
 * host, which owes nothing to Plait's kernels. */
double true_residual(plait_context *ctx, const struct matrix *a, const double complex *b,
                     plait_view x);

/* The same, after setting x to 0 if that is better. A recurrence can lose all touch with the true
 * residual where A is singular. */
double final_residual(plait_context *ctx, const struct matrix *a, const double complex *b,
                      plait_view x);

struct device_matrix {
    plait_context *ctx;
    const plait_kernel *product;
    plait_view rows, columns, values;
};

struct device_matrix matrix_upload(plait_context *ctx, const struct matrix *a, plait_type type);
void matrix_release(struct device_matrix *a);

/* y = A x, for one vector or a batch. */
void multiply(const struct device_matrix *a, plait_view x, plait_view y);

#endif
