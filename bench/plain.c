/* The plain C loops, as the rival of the fused kernels. */
#include "loops.h"

static plain_loop *loop;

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
    while (calls--)
        loop(job, variant == 1);
    return true;
}

const struct library plain_library = {"plain", NULL, bind_plain, run_plain, 0};
