/* Every Level-1 symbol, spelt out apart from the library's table. The casts check the header. */
#include "suite.h"

typedef rocblas_half H;
typedef rocblas_bfloat16 B;
typedef float S;
typedef double D;
typedef rocblas_float_complex C;
typedef rocblas_double_complex Z;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and pieces of names
// clang-format off
#define ONE(T, i) (T *)a->data[i]
#define PLAIN_EACH(T, i) ONE(T, i)
#define BATCHED_EACH(T, i) (T *const *)a->data[i]
#define STRIDED_EACH(T, i) ONE(T, i), a->stride[i]
#define PLAIN_VECTOR(T, i) ONE(T, i), a->inc[i]
#define BATCHED_VECTOR(T, i) BATCHED_EACH(T, i), a->inc[i]
#define STRIDED_VECTOR(T, i) ONE(T, i), a->inc[i], a->stride[i]
#define TYPED(i) a->data[i], a->type[i]
#define PLAIN_ANY(i) TYPED(i), a->inc[i]
#define BATCHED_ANY(i) PLAIN_ANY(i)
#define STRIDED_ANY(i) PLAIN_ANY(i), a->stride[i]
#define PLAIN_COUNT
#define BATCHED_COUNT , a->count
#define STRIDED_COUNT , a->count

/* The arguments after the handle, for a form F, an integer I and two types. */
#define SCAL_OF(F, I, A, T) a->n, ONE(const A, 0), F##_VECTOR(T, 1) F##_COUNT
#define COPY_OF(F, I, T, _) a->n, F##_VECTOR(const T, 0), F##_VECTOR(T, 1) F##_COUNT
#define SWAP_OF(F, I, T, _) a->n, F##_VECTOR(T, 0), F##_VECTOR(T, 1) F##_COUNT
#define AXPY_OF(F, I, T, _) \
    a->n, ONE(const T, 0), F##_VECTOR(const T, 1), F##_VECTOR(T, 2) F##_COUNT
#define DOT_OF(F, I, T, _) a->n, F##_VECTOR(const T, 0), F##_VECTOR(const T, 1) F##_COUNT, ONE(T, 2)
#define SIZE_OF(F, I, T, R) a->n, F##_VECTOR(const T, 0) F##_COUNT, ONE(R, 1)
#define PLACE_OF(F, I, T, _) SIZE_OF(F, I, T, I)
#define ROT_OF(F, I, T, SINE) \
    a->n, F##_VECTOR(T, 0), F##_VECTOR(T, 1), ONE(const REAL_##T, 2), ONE(const SINE, 3) F##_COUNT
#define ROTG_OF(F, I, T, R) F##_EACH(T, 0), F##_EACH(T, 1), F##_EACH(R, 2), F##_EACH(T, 3) F##_COUNT
#define ROTM_OF(F, I, T, _) a->n, F##_VECTOR(T, 0), F##_VECTOR(T, 1), F##_EACH(const T, 2) F##_COUNT
#define ROTMG_OF(F, I, T, _) \
    F##_EACH(T, 0), F##_EACH(T, 1), F##_EACH(T, 2), F##_EACH(const T, 3), F##_EACH(T, 4) F##_COUNT
#define REAL_S S
#define REAL_D D
#define REAL_C S
#define REAL_Z D
#define SCAL_EX(F, ...) a->n, TYPED(0), F##_ANY(1) F##_COUNT, a->execution
#define AXPY_EX(F, ...) a->n, TYPED(0), F##_ANY(1), F##_ANY(2) F##_COUNT, a->execution
#define DOT_EX(F, ...) a->n, F##_ANY(0), F##_ANY(1) F##_COUNT, TYPED(2), a->execution
#define NRM2_EX(F, ...) a->n, F##_ANY(0) F##_COUNT, TYPED(1), a->execution
#define ROT_EX(F, ...) a->n, F##_ANY(0), F##_ANY(1), a->data[2], TYPED(3) F##_COUNT, a->execution

#define FORMS(name, end, OF, I, T, U)                                              \
    (a->form == PLAIN     ? rocblas_##name##end(a->handle, OF(PLAIN, I, T, U))     \
     : a->form == BATCHED ? rocblas_##name##_batched##end(a->handle, OF(BATCHED, I, T, U)) \
                          : rocblas_##name##_strided_batched##end(a->handle, OF(STRIDED, I, T, U)))
#define CALLER(name, ex, OF, T, U)                                                 \
    static rocblas_status name##ex(const struct arguments *a)                      \
    {                                                                              \
        return a->wide ? FORMS(name, ex##_64, OF, int64_t, T, U)                   \
                       : FORMS(name, ex, OF, int32_t, T, U);                       \
    }

#define TYPED_FAMILIES(X)                                                                   \
    X(sscal, SCAL, SCAL_OF, S, S, "SS")       X(dscal, SCAL, SCAL_OF, D, D, "DD")           \
    X(cscal, SCAL, SCAL_OF, C, C, "CC")       X(zscal, SCAL, SCAL_OF, Z, Z, "ZZ")           \
    X(csscal, SCAL, SCAL_OF, S, C, "SC")      X(zdscal, SCAL, SCAL_OF, D, Z, "DZ")          \
    X(scopy, COPY, COPY_OF, S, , "SS")        X(dcopy, COPY, COPY_OF, D, , "DD")            \
    X(ccopy, COPY, COPY_OF, C, , "CC")        X(zcopy, COPY, COPY_OF, Z, , "ZZ")            \
    X(sswap, SWAP, SWAP_OF, S, , "SS")        X(dswap, SWAP, SWAP_OF, D, , "DD")            \
    X(cswap, SWAP, SWAP_OF, C, , "CC")        X(zswap, SWAP, SWAP_OF, Z, , "ZZ")            \
    X(saxpy, AXPY, AXPY_OF, S, , "SSS")       X(daxpy, AXPY, AXPY_OF, D, , "DDD")           \
    X(caxpy, AXPY, AXPY_OF, C, , "CCC")       X(zaxpy, AXPY, AXPY_OF, Z, , "ZZZ")           \
    X(haxpy, AXPY, AXPY_OF, H, , "HHH")                                                     \
    X(hdot, DOTU, DOT_OF, H, , "HHH")         X(bfdot, DOTU, DOT_OF, B, , "BBB")            \
    X(sdot, DOTU, DOT_OF, S, , "SSS")         X(ddot, DOTU, DOT_OF, D, , "DDD")             \
    X(cdotu, DOTU, DOT_OF, C, , "CCC")        X(zdotu, DOTU, DOT_OF, Z, , "ZZZ")            \
    X(cdotc, DOTC, DOT_OF, C, , "CCC")        X(zdotc, DOTC, DOT_OF, Z, , "ZZZ")            \
    X(sasum, ASUM, SIZE_OF, S, S, "SS")       X(dasum, ASUM, SIZE_OF, D, D, "DD")           \
    X(scasum, ASUM, SIZE_OF, C, S, "CS")      X(dzasum, ASUM, SIZE_OF, Z, D, "ZD")          \
    X(snrm2, NRM2, SIZE_OF, S, S, "SS")       X(dnrm2, NRM2, SIZE_OF, D, D, "DD")           \
    X(scnrm2, NRM2, SIZE_OF, C, S, "CS")      X(dznrm2, NRM2, SIZE_OF, Z, D, "ZD")          \
    X(isamax, AMAX, PLACE_OF, S, , "SI")      X(idamax, AMAX, PLACE_OF, D, , "DI")          \
    X(icamax, AMAX, PLACE_OF, C, , "CI")      X(izamax, AMAX, PLACE_OF, Z, , "ZI")          \
    X(isamin, AMIN, PLACE_OF, S, , "SI")      X(idamin, AMIN, PLACE_OF, D, , "DI")          \
    X(icamin, AMIN, PLACE_OF, C, , "CI")      X(izamin, AMIN, PLACE_OF, Z, , "ZI")          \
    X(srot, ROT, ROT_OF, S, S, "SSSS")        X(drot, ROT, ROT_OF, D, D, "DDDD")            \
    X(crot, ROT, ROT_OF, C, C, "CCSC")        X(zrot, ROT, ROT_OF, Z, Z, "ZZDZ")            \
    X(csrot, ROT, ROT_OF, C, S, "CCSS")       X(zdrot, ROT, ROT_OF, Z, D, "ZZDD")           \
    X(srotg, ROTG, ROTG_OF, S, S, "SSSS")     X(drotg, ROTG, ROTG_OF, D, D, "DDDD")         \
    X(crotg, ROTG, ROTG_OF, C, S, "CCSC")     X(zrotg, ROTG, ROTG_OF, Z, D, "ZZDZ")         \
    X(srotm, ROTM, ROTM_OF, S, , "SSS")       X(drotm, ROTM, ROTM_OF, D, , "DDD")           \
    X(srotmg, ROTMG, ROTMG_OF, S, , "SSSSS")  X(drotmg, ROTMG, ROTMG_OF, D, , "DDDDD")

#define DEFINE(name, routine, OF, T, U, types) CALLER(name, , OF, T, U)
TYPED_FAMILIES(DEFINE)
CALLER(scal, _ex, SCAL_EX, , )
CALLER(axpy, _ex, AXPY_EX, , )
CALLER(dot, _ex, DOT_EX, , )
CALLER(dotc, _ex, DOT_EX, , )
CALLER(nrm2, _ex, NRM2_EX, , )
CALLER(rot, _ex, ROT_EX, , )

#define ROW(name, routine, OF, T, U, types) {#name, name, types, routine, 0},
#define EX(name, routine, types, execution) {#name, name, types, routine, #execution[0]},
#define SCAL_ROW(alpha, x, execution) EX(scal_ex, SCAL, #alpha #x, execution)
#define AXPY_ROW(alpha, x, execution) \
    SCAL_ROW(alpha, x, execution) EX(axpy_ex, AXPY, #alpha #x #x, execution)
#define DOT_ROW(x, result, execution) \
    EX(dot_ex, DOTU, #x #x #result, execution) EX(dotc_ex, DOTC, #x #x #result, execution)
#define NRM2_ROW(x, result, execution) EX(nrm2_ex, NRM2, #x #result, execution)
#define ROT_ROW(x, cs, execution) EX(rot_ex, ROT, #x #x #cs #cs, execution)

const struct family families[] = {
    TYPED_FAMILIES(ROW)
    AXPY_ROW(H, H, H) AXPY_ROW(H, H, S) AXPY_ROW(S, H, S) AXPY_ROW(B, B, S) AXPY_ROW(S, B, S)
    AXPY_ROW(S, S, S) AXPY_ROW(D, D, D) AXPY_ROW(C, C, C) AXPY_ROW(Z, Z, Z)
    SCAL_ROW(S, C, C) SCAL_ROW(D, Z, Z)
    DOT_ROW(H, H, H) DOT_ROW(H, H, S) DOT_ROW(B, B, S) DOT_ROW(S, S, S) DOT_ROW(S, D, D)
    DOT_ROW(D, D, D) DOT_ROW(C, C, C) DOT_ROW(Z, Z, Z)
    NRM2_ROW(H, H, S) NRM2_ROW(B, B, S) NRM2_ROW(S, S, S) NRM2_ROW(D, D, D) NRM2_ROW(C, S, S)
    NRM2_ROW(Z, D, D)
    ROT_ROW(H, H, S) ROT_ROW(B, B, S) ROT_ROW(S, S, S) ROT_ROW(D, D, D) ROT_ROW(C, C, C)
    ROT_ROW(C, S, C) ROT_ROW(Z, Z, Z) ROT_ROW(Z, D, Z)
};
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

const int family_count = COUNT(families);
