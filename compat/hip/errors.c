/* Errors: their names, their texts, and each thread's last. */
#include "runtime.h"

static _Thread_local hipError_t last;

hipError_t note(hipError_t error)
{
    if (error != hipSuccess)
        last = error;
    return error;
}

hipError_t hipPeekAtLastError(void)
{
    return last;
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last;
    last = hipSuccess;
    return error;
}

static const struct description {
    hipError_t error;
    const char *name, *text;
} descriptions[] = {
#define ROW(error, text)    \
    {                       \
        error, #error, text \
    }
    ROW(hipSuccess, "no error"),
    ROW(hipErrorInvalidValue, "invalid argument"),
    ROW(hipErrorOutOfMemory, "out of memory"),
    ROW(hipErrorNotInitialized, "initialization error"),
    ROW(hipErrorInvalidPitchValue, "invalid pitch argument"),
    ROW(hipErrorInvalidDevicePointer, "invalid device pointer"),
    ROW(hipErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ROW(hipErrorNoDevice, "the device in PLAIT_DEVICE cannot be used"),
    ROW(hipErrorInvalidDevice, "invalid device ordinal"),
    ROW(hipErrorSharedObjectInitFailed,
        "Plait's stand-in for HIP cannot run beside ROCm's runtime or with PLAIT_DEVICE=hip: link "
        "libplait_hip or libamdhip64, not both"),
    ROW(hipErrorInvalidHandle, "invalid resource handle"),
    ROW(hipErrorNotReady, "device not ready"),
    ROW(hipErrorNotSupported, "operation not supported"),
    ROW(hipErrorUnknown, "unknown error"),
};

static const struct description *describe(hipError_t error)
{
    const struct description *found = descriptions;
    while (found->error != error && found->error != hipErrorUnknown)
        found++;
    return found;
}

const char *hipGetErrorName(hipError_t error)
{
    return describe(error)->name;
}

const char *hipGetErrorString(hipError_t error)
{
    return describe(error)->text;
}
