/* Arguments for the functions, and the bounds on their errors. */
#include "formula.h"

#include <float.h>
#include <math.h>

long double ulp(plait_type type, long double size)
{
    const struct format *format = type_format(type);
    return isfinite(size) && size != 0 ? fmaxl(ldexpl(format->epsilon, ilogbl(size)), format->least)
                                       : 0;
}

double random_argument(plait_type type, uint64_t *seed)
{
    const struct format *format = type_format(type);
    const double x = random_real(seed);
    const int lowest = ilogb(format->least);
    switch (random_below(seed, 5)) {
    case 0: return x;
    case 1: return 1 + ldexp(x, -(int)random_below(seed, 30));
    case 2: return x * lowest * 0.36;
    case 3: return 14 * x;
    default: return ldexp(x, lowest + (int)random_below(seed, format->max_exponent - lowest));
    }
}

bool is_within(plait_type type, double got, long double want, long double bound)
{
    long double most = type_is_double(type) ? DBL_MAX : FLT_MAX;
    if (isinf(got) && fabsl(want) + bound >= most)
        return (got > 0) == (want > 0) || bound > fabsl(want) + most;
    return near_real(got, want, bound);
}
