/* The one device. */
#include "runtime.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Beside ROCm's runtime, some of a program's calls would go there and some here. */
hipError_t find_device(const struct device **device)
{
    bool is_alone = !plait_rocblas_meets_rocm();
    *device = is_alone ? plait_rocblas_device() : NULL;
    if (*device)
        return hipSuccess;
    hipError_t error = is_alone ? hipErrorNoDevice : hipErrorSharedObjectInitFailed;
    note(error);
    return error;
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
    const struct device *device;
    hipError_t error = find_device(&device);
    return error ? error : unless(deviceId == 0, hipErrorInvalidDevice);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    if (error || !prop || deviceId != 0)
        return error ? error : note(prop ? hipErrorInvalidDevice : hipErrorInvalidValue);
    const plait_info *info = device->info;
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

hipError_t hipDeviceGetName(char *name, int len, hipDevice_t device)
{
    hipDeviceProp_t properties;
    hipError_t error = hipGetDeviceProperties(name && len > 0 ? &properties : NULL, device);
    if (!error)
        snprintf(name, (size_t)len, "%s", properties.name);
    return error;
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    hipDeviceProp_t properties;
    hipError_t error = hipGetDeviceProperties(&properties, 0);
    if (error)
        return error;
    size_t total = properties.totalGlobalMem, used = plait_rocblas_allocated();
    if (free_bytes)
        *free_bytes = used < total ? total - used : 0;
    if (total_bytes)
        *total_bytes = total;
    return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    if (runtimeVersion)
        *runtimeVersion = 6 * 10000000 + 4 * 100000;
    return unless(runtimeVersion, hipErrorInvalidValue);
}

hipError_t hipDriverGetVersion(int *driverVersion)
{
    return hipRuntimeGetVersion(driverVersion);
}

hipError_t hipDeviceSynchronize(void)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    return error ? error : unless(plait_raw_wait_all(device->ctx) == PLAIT_OK, hipErrorUnknown);
}

/* The device may be shared with the rest of the process, so nothing is torn down. */
hipError_t hipDeviceReset(void)
{
    return hipDeviceSynchronize();
}
