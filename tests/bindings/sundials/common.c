#include "common.h"

SUNContext new_sunctx(void)
{
    SUNContext sunctx;
#if SUNDIALS_VERSION_MAJOR >= 7
    const SUNComm comm = SUN_COMM_NULL;
#else
    void *comm = NULL;
#endif
    if (SUNContext_Create(comm, &sunctx))
        give_up("SUNContext_Create failed");
    return sunctx;
}

N_Vector require_vector(N_Vector v)
{
    if (!v)
        give_up(plait_last_error());
    return v;
}

void put(N_Vector v, const double *values)
{
    if (N_VBufUnpack(v, (void *)values))
        give_up(plait_last_error());
}

void get(N_Vector v, double *values)
{
    if (N_VBufPack(v, values))
        give_up(plait_last_error());
}
