/* The one device. */
#include "runtime.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

hipError_t find_device(const struct driver **driver)
{
    *driver = plait_rocblas_driver();
    return unless(*driver, hipErrorNoDevice);
}

hipError_t hipInit(unsigned int flags)
{
    return flags ? note(hipErrorInvalidValue) : hipSetDevice(0);
}

hipError_t hipGetDeviceCount(int *count)
{
    if (!count)
        return note(hipErrorInvalidValue);
    hipError_t error = hipSetDevice(0);
    *count = error == hipSuccess;
    return error;
}

hipError_t hipGetDevice(int *deviceId)
{
    if (!deviceId)
        return note(hipErrorInvalidValue);
    *deviceId = 0;
    return hipSetDevice(0);
}

hipError_t hipSetDevice(int deviceId)
{
    const struct driver *driver;
    hipError_t error = find_device(&driver);
    return error ? error : unless(deviceId == 0, hipErrorInvalidDevice);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId)
{
    hipError_t error = prop ? hipSetDevice(deviceId) : note(hipErrorInvalidValue);
    if (error || !prop)
        return error;
    const plait_info *info = plait_rocblas_info();
    bool is_host = info->memory == PLAIT_HOST;
    int64_t bytes =
        is_host ? sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) : info->max_alloc_bytes;
    int64_t l2 = info->cache_bytes[1];
    *prop = (hipDeviceProp_t){.totalGlobalMem = (size_t)bytes,
                              .multiProcessorCount = info->units,
                              .l2CacheSize = l2 < INT_MAX ? (int)l2 : INT_MAX,
                              .managedMemory = is_host};
    snprintf(prop->name, sizeof prop->name, "%s", info->name);
    snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "%s", info->isa);
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    const struct driver *driver;
    hipError_t error = find_device(&driver);
    return error ? error : unless(driver->wait_all(), hipErrorUnknown);
}

/* The device may be shared with the rest of the process, so nothing is torn down. */
hipError_t hipDeviceReset(void)
{
    return hipDeviceSynchronize();
}
