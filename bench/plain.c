/* The plain C loops, as the rival of the fused kernels. */
#include "loops.h"

static plain_loop *loop;

void own_loop(const struct job *job)
{
    const double *x = job->vectors[2].data, c = creal(scalar_value(PLAIT_F64, COSINE));
    double *q = job->vectors[1].data;
    const int64_t n = job->cell.n;
#pragma omp parallel for simd schedule(static)
    for (int64_t i = 0; i < n; i++)
        q[i] = c * x[i];
}

static int bind_plain(struct job *job)
{
    loop = is_double(job->cell.type) ? loop_native_double : loop_native_float;
#ifdef __x86_64__
    if (held_to_avx2())
        loop = is_double(job->cell.type) ? loop_avx2_double : loop_avx2_float;
#endif
    return job->cell.threads > 1 ? 2 : 1;
}

static bool run_plain(struct job *job, int variant, int64_t calls)
{
    while (calls--) {
        if (job->cell.op == OWN_LOOP)
            own_loop(job);
        loop(job, variant == 1);
    }
    return true;
}

const struct library plain_library = {"plain", NULL, bind_plain, run_plain, 0};
