/* The vector, as its operations see it. */
#ifndef PLAIT_SUNDIALS_VECTOR_H
#define PLAIT_SUNDIALS_VECTOR_H

#include "family.h"

#include <nvector/nvector_serial.h>
#include <plait/sundials.h>

/* The state follows the generic part. SUNDIALS' macros cast `content` and call nothing, so that is
 * NULL unless it points to `serial`. */
struct vector {
    struct _generic_N_Vector generic;
    struct _N_VectorContent_Serial serial;
    struct family *family;
    plait_view view;
    plait_view allocation; /* what is to be freed, even after another pointer was set */
    sunindextype global_length;
    plait_sundials_comm comm;
    bool escaped;
};

/* Starts an operation that SUNDIALS found in the table of `v`. */
static inline struct family *start_on(N_Vector v)
{
    return start(((struct vector *)v)->family);
}

/* The elements of `v`, which need not be of the family. One that cannot serve fails the family, and
 * gives a view that the call refuses. */
plait_view operand(struct family *family, N_Vector v);

/* Fills the slots that compute. */
void set_standard_operations(N_Vector_Ops ops);
void set_fused_operations(N_Vector_Ops ops);

/* One call of an operation that has started. */
plait_status linear_sum(struct family *family, double a, plait_view x, double b, plait_view y,
                        plait_view z);

/* While it is on, reductions stay on this rank. */
void go_local(N_Vector v, bool on);

#endif
