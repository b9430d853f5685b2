/* Compiled at -O3 for this machine, with OpenMP. */
#include "plain_stencil.h"

enum { SMALL = 1 << 15 }; /* points, for which a team is not worth waking */

void plain_stencil(const plait_shape *interior, const double *restrict p, double *restrict q,
                   int threads)
{
    const int64_t row = interior->stride[1], plane = interior->stride[2];
    (void)threads;
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) if (plane * interior->extent[2] > SMALL)
#endif
    for (int64_t k = 0; k < interior->extent[2]; k++) {
        for (int64_t j = 0; j < interior->extent[1]; j++) {
            const int64_t start = interior->first + k * plane + j * row,
                          end = start + interior->extent[0];
            for (int64_t i = start; i < end; i++)
                q[i] = 6 * p[i] - (p[i - 1] + p[i + 1] + p[i - row] + p[i + row] + p[i - plane] +
                                   p[i + plane]);
        }
    }
}
