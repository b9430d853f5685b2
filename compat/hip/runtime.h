/* libplait_hip: HIP's checks and statuses over the device of libplait_rocblas. This is what its
 * files share. */
#ifndef HIP_STAND_IN_RUNTIME_H
#define HIP_STAND_IN_RUNTIME_H

#include "device.h"

#include <hip/hip_runtime_api.h>

#pragma GCC visibility push(hidden)

/* Returns `error`, and keeps it for hipGetLastError unless it is hipSuccess. */
hipError_t note(hipError_t error);

/* The same, of hipSuccess or else of `error`. */
static inline hipError_t unless(bool ok, hipError_t error)
{
    return note(ok ? hipSuccess : error);
}

/* Opens the device on first use. An error is noted. */
hipError_t find_device(const struct device **device);

#pragma GCC visibility pop

#endif
