/* rocBLAS's Level-1 symbols and their parameters, from which both its C and its Fortran are made.
 */
#ifndef DROPINS_ROCBLAS_H
#define DROPINS_ROCBLAS_H

#include "dropins.h"

enum form { SINGLE, BATCHED, STRIDED };

/* The first four are the operands of compat/rocblas/symbols.def. OUT points to a pointer. */
enum role { VECTOR, MEMBER, SCALAR, RESULT, POINTER, OUT, INT, STRIDE, DATATYPE, SIZE };

struct parameter {
    enum role role;
    const char *name, *batched_name; /* the second, if any, is for the batched and _ex forms */
    const char *datatype, *stride;   /* the parameters that give an operand's */
    char type;                       /* an operand's letter */
    bool constant;
    bool pointers;  /* an operand that is declared as an array of pointers */
    bool of_vector; /* a vector's increment or stride */
};

struct symbol {
    const char *name, *stem;     /* as saxpy_batched and saxpy */
    const char *routine, *order; /* from its row of the table */
    enum form form;
    bool ex;
    struct parameter parameters[16]; /* from the handle on, up to one with no name */
};

/* Each routine in each form, with 32-bit integers, up to one with no name. */
const struct symbol *rocblas_symbols(void);

#endif
