/* Neko's OpenCL mathops, over the field built-ins. */
#include "neko.h"

PLAIT_API void opencl_opchsign(void *a1, void *a2, void *a3, const int *gdim, const int *n)
{
    plait_view a[3], args[] = {field(a, a1, a2, a3, *gdim, *n)};
    neko_run(__func__, glb_cmd_queue, "field_neg", *n, args, 1);
}

PLAIT_API void opencl_opcolv(void *a1, void *a2, void *a3, void *c, const int *gdim, const int *n)
{
    plait_view a[3], args[] = {field(a, a1, a2, a3, *gdim, *n), buffer(c, *n)};
    neko_run(__func__, glb_cmd_queue, "field_mul", *n, args, 2);
}

PLAIT_API void opencl_opcolv3c(void *a1, void *a2, void *a3, void *b1, void *b2, void *b3, void *c,
                               const real *d, const int *gdim, const int *n)
{
    plait_view a[3], b[3];
    plait_view args[] = {field(a, a1, a2, a3, *gdim, *n), field(b, b1, b2, b3, *gdim, *n),
                         buffer(c, *n), plait_val(*d)};
    neko_run(__func__, glb_cmd_queue, "field_mul_scale", *n, args, 4);
}

PLAIT_API void opencl_opadd2cm(void *a1, void *a2, void *a3, void *b1, void *b2, void *b3,
                               const real *c, const int *gdim, const int *n)
{
    plait_view a[3], b[3];
    plait_view args[] = {field(a, a1, a2, a3, *gdim, *n), field(b, b1, b2, b3, *gdim, *n),
                         plait_val(*c)};
    neko_run(__func__, glb_cmd_queue, "field_add_scaled", *n, args, 3);
}

PLAIT_API void opencl_opadd2col(void *a1, void *a2, void *a3, void *b1, void *b2, void *b3, void *c,
                                const int *gdim, const int *n)
{
    plait_view a[3], b[3];
    plait_view args[] = {field(a, a1, a2, a3, *gdim, *n), field(b, b1, b2, b3, *gdim, *n),
                         buffer(c, *n)};
    neko_run(__func__, glb_cmd_queue, "field_add_mul", *n, args, 3);
}
