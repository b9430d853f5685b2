/* The limit on threads under a CPU quota of 3, in a program that has asked OpenMP for 8.
 * Usage: test_limit THREADS */
#include "check.h"
#include "cpu/quota.h"
#include "tasks.h"

#include <omp.h>
#include <plait/plait.h>

enum { N = 1 << 21 };

static double x[N];

/* Takes the place of the library's. */
int pl_cpu_quota(const char *groups, const char *root)
{
    (void)groups, (void)root;
    return 3;
}

int main(int argc, char **argv)
{
    const long wanted = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    double dot = 1;
    omp_set_num_threads(8);
    CHECK(plait_dot_f64(N, x, 1, x, 1, &dot) == PLAIT_OK && dot == 0);
    CHECKF(list_tasks().count == wanted, "%ld threads, not %ld", list_tasks().count, wanted);
    return check_summary();
}
