// In C++ the complex type is std::complex, and the functions keep their C linkage.
#include <iclBLAS.h>

#include <type_traits>

static_assert(std::is_same<oclComplex_t, std::complex<float>>::value, "the complex type");
extern "C" iclblasStatus_t iclblasCcopy(iclblasHandle_t, int, std::complex<float> *, int,
                                        std::complex<float> *, int);

void exchange_parts(oclComplex_t &z)
{
    float real = Creal(z);
    Csetreal(&z, Cimag(z));
    Csetimag(&z, real);
}
