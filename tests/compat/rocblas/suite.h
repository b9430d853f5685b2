/* Tests of libplait_rocblas and libplait_hip, on the device that $PLAIT_DEVICE names. */
#ifndef SUITE_H
#define SUITE_H

#include "check.h"
#include "number.h"
#include <hip/hip_runtime.h>
#include <rocblas/rocblas.h>

#define CHECK_STATUS(call, name) \
    CHECKF((call) == rocblas_status_##name, "%s is not %s", #call, #name)
#define CHECK_HIP(call) CHECKF((call) == hipSuccess, "%s failed", #call)

enum routine { SCAL, COPY, SWAP, AXPY, DOTU, DOTC, ASUM, NRM2, AMAX, AMIN, ROT, ROTG, ROTM, ROTMG };
enum form { PLAIN, BATCHED, STRIDED };
enum { OPERANDS = 5, MEMBERS = 3, CAPACITY = 64 };

/* A call's arguments. Operands are in the order of the prototype. */
struct arguments {
    rocblas_handle handle;
    enum form form;
    bool wide; /* the _64 symbol */
    int64_t n, count;
    void *data[OPERANDS];
    int64_t inc[OPERANDS], stride[OPERANDS];
    rocblas_datatype type[OPERANDS], execution;
};

/* Six symbols, on one choice of types. */
struct family {
    const char *name;
    rocblas_status (*call)(const struct arguments *a);
    const char *types; /* H, B, S, D, C, Z or I for each operand */
    enum routine routine;
    char execution; /* 0 but for _ex */
};

extern const struct family families[];
extern const int family_count;
extern rocblas_handle handle;

rocblas_datatype datatype_of(char letter);

/* A call, with what each operand's memory is to hold: first before it, and then after. */
struct trial {
    const struct family *family;
    struct arguments a;
    bool device_mode;
    const char *roles; /* v vector, s shared scalar, m scalars for each member, r result */
    struct number memory[OPERANDS][CAPACITY];
};

/* Valid arguments, and small whole numbers on which all arithmetic is exact. */
struct trial new_trial(const struct family *family, enum form form, bool wide, bool device_mode);

/* Element i of member m of an operand. */
struct number *element(struct trial *t, int operand, int m, int i);

/* Places the memory, and fills in the pointers. */
void upload(struct trial *t);

/* Calls, and checks the status and all of each operand's memory, gaps included. */
void run_and_check(const struct trial *t, rocblas_status want, double ulps, const char *what);

void test_values(const struct family *family, enum form form, bool wide, bool device_mode);
void test_errors(const struct family *family, enum form form, bool wide, bool device_mode);
void test_type_tables(void);
void test_auxiliary(void);
void test_runtime(char *d); /* with 64 bytes of device memory */

/* Device and host memory for each operand, and for its table of pointers. */
void open_arena(void);
void close_arena(void);

#endif
