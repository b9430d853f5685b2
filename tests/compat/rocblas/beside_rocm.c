/* The stand-in refuses to run beside ROCm's runtime. Usage: beside_rocm [LIBAMDHIP64]
 * The library is loaded once the stand-in is at work. Without one, it is there from the start, or
 * $PLAIT_DEVICE asks for it. */
#include "check.h"

#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <string.h>

#define REFUSED(call) CHECK((call) == hipErrorSharedObjectInitFailed)

int main(int argc, char **argv)
{
    void *memory = NULL, *earlier = NULL;
    if (argc > 1) {
        CHECK(hipMalloc(&earlier, 8) == hipSuccess);
        CHECK(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL));
    }
    int number = -1;
    char byte = 0;
    hipStream_t stream;
    hipEvent_t event;
    hipDeviceProp_t properties;
    REFUSED(hipMalloc(&memory, 8));
    REFUSED(hipHostMalloc(&memory, 8, 0));
    REFUSED(hipMemcpy(&byte, "x", 1, hipMemcpyDefault));
    REFUSED(hipFree(&byte));
    REFUSED(hipGetDeviceCount(&number));
    REFUSED(hipGetDeviceProperties(&properties, 0));
    REFUSED(hipStreamCreate(&stream));
    REFUSED(hipEventCreate(&event));
    REFUSED(hipDeviceSynchronize());
    CHECK(!memory && !byte && number == 0);
    const char *message = hipGetErrorString(hipGetLastError());
    CHECK(strstr(message, "libplait_hip") && strstr(message, "libamdhip64"));
    if (earlier)
        CHECK(hipFree(earlier) == hipSuccess);
    return check_summary();
}
