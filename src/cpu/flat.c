/* The checks of the flat entries, off their fast path. */
#include "base/error.h"
#include "cpu/program.h"

static plait_status check_argument(const struct pl_flat_argument *a, int64_t n)
{
    int64_t reach;
    if (!a->data && (n > 0 || a->size == 0))
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument '%s' is null", a->name);
    if (a->size == 0 || n <= 1)
        return PLAIT_OK;
    if (a->writes && a->inc == 0)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument '%s' is an output with increment 0", a->name);
    if (__builtin_mul_overflow(n, a->inc ? a->inc : 1, &reach) ||
        __builtin_mul_overflow(reach, a->size, &reach))
        return pl_fail(PLAIT_ERR_ARGUMENT, "the size in bytes of argument '%s' overflows", a->name);
    return PLAIT_OK;
}

bool pl_check_flat(const char *entry, int64_t n, const struct pl_flat_argument *arguments,
                   int count)
{
    plait_status status = PLAIT_OK;
    if (n < 0)
        status = pl_fail(PLAIT_ERR_ARGUMENT, "argument 'n' is negative: %lld", (long long)n);
    for (int i = 0; i < count && status == PLAIT_OK; i++)
        status = check_argument(&arguments[i], n);
    return pl_return(status, entry) == PLAIT_OK;
}
