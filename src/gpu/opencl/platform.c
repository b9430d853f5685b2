/* Loads OpenCL, finds and describes its devices, and translates its errors. */
#include "gpu/opencl/platform.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

struct opencl_api pl_cl;
struct opencl_svm_api pl_svm;

static bool has_svm_calls;
static char load_failure[512];

static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;

plait_status pl_opencl_check(cl_int error, const char *call)
{
#define ROW(name, value) {name, #name},
    static const struct {
        cl_int error;
        const char *name;
    } errors[] = {OPENCL_ERRORS(ROW)};
#undef ROW
    if (error == CL_SUCCESS)
        return PLAIT_OK;
    const char *name = "error";
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].error == error)
            name = errors[i].name;
    bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
                  error == CL_INVALID_BUFFER_SIZE;
    return pl_fail(memory ? PLAIT_ERR_MEMORY : PLAIT_ERR_DEVICE, "%s failed%s: %s (%d)", call,
                   memory ? ", out of memory" : "", name, error);
}

cl_int pl_opencl_progress(cl_event event)
{
    cl_int state = CL_COMPLETE;
    cl_int error =
        pl_cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return error != CL_SUCCESS ? error : state;
}

static void load_once(void)
{
    static const char *const names[] = {OPENCL_FUNCTIONS(API_NAME) NULL};
    static const char *const svm_names[] = {OPENCL_SVM_FUNCTIONS(API_NAME) NULL};

    /* The process's own OpenCL comes first: its queues must reach the library that made them, and
     * tools such as Oclgrind are preloaded. */
    void *library = RTLD_DEFAULT;
    if (pl_find_symbols(library, names, &pl_cl)) {
        library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
        const char *cause = library ? pl_find_symbols(library, names, &pl_cl) : dlerror();
        if (cause) {
            snprintf(load_failure, sizeof load_failure, "%s%s", library ? "it lacks " : "", cause);
            return;
        }
    }
    has_svm_calls = !pl_find_symbols(library, svm_names, &pl_svm);
}

plait_status pl_opencl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    if (load_failure[0])
        return pl_fail(PLAIT_ERR_NO_DEVICE,
                       "OpenCL needs the ICD loader libOpenCL.so.1, version 1.2 or later: %s",
                       load_failure);
    return PLAIT_OK;
}

static plait_status list_devices(cl_device_id ids[MAX_DEVICES], int *count)
{
    plait_status status = pl_opencl_load();
    if (status != PLAIT_OK)
        return status;

    const cl_ulong kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0, total = 0;
    pthread_mutex_lock(&listing); /* platforms start up in these calls, not all of them safely */
    cl_int error = pl_cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (error != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS && total < MAX_DEVICES; p++) {
        cl_uint room = MAX_DEVICES - total, found = 0;
        cl_int outcome = pl_cl.clGetDeviceIDs(platforms[p], kinds, room, ids + total, &found);
        error = is_exhausted(outcome) ? outcome : error;
        if (outcome == CL_SUCCESS)
            total += found < room ? found : room;
    }
    pthread_mutex_unlock(&listing);

    if (total == 0 && is_exhausted(error))
        return pl_opencl_check(error, platform_count ? "clGetDeviceIDs" : "clGetPlatformIDs");
    if (platform_count == 0)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "there is no OpenCL platform: the ICD loader found no "
                                            "driver, such as a vendor's or PoCL");
    if (total == 0)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "no OpenCL platform has a device");
    *count = (int)total;
    return PLAIT_OK;
}

plait_status pl_opencl_count(int *count)
{
    cl_device_id ids[MAX_DEVICES];
    return list_devices(ids, count);
}

plait_status pl_opencl_find(int index, cl_device_id *id)
{
    cl_device_id ids[MAX_DEVICES];
    int count = 0;
    plait_status status = list_devices(ids, &count);
    if (status != PLAIT_OK)
        return status;
    if (index < 0 || index >= count)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "there is no device opencl:%d; the last is opencl:%d",
                       index, count - 1);
    *id = ids[index];
    return PLAIT_OK;
}

/* A query that a device does not know leaves `value` as it was. */
static void query(struct opencl_device *device, cl_uint what, size_t size, void *value)
{
    cl_int error = pl_cl.clGetDeviceInfo(device->id, what, size, value, NULL);
    if (is_exhausted(error))
        device->query_error = error;
}

static cl_ulong query_ulong(struct opencl_device *device, cl_uint what)
{
    cl_ulong value = 0;
    query(device, what, sizeof value, &value);
    return value;
}

static void describe_limits(struct opencl_device *device)
{
    struct gpu_device *base = &device->base;
    cl_uint units = 1;
    size_t group = 1, arguments = 1024, extents[16] = {1};
    query(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units);
    query(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group);
    query(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents);
    query(device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof arguments, &arguments);
    char extensions[1 << 14] = "";
    query(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions);
    cl_ulong single = query_ulong(device, CL_DEVICE_SINGLE_FP_CONFIG);
    cl_ulong type = query_ulong(device, CL_DEVICE_TYPE);

    base->is_cpu = (type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU);
    base->max_group = (int)(group < extents[0] ? group : extents[0]);
    base->argument_bytes = arguments < 1 << 16 ? (int)arguments : 1 << 16;
    base->swaps_64 = strstr(extensions, "cl_khr_int64_base_atomics") != NULL;
    if (!(single & CL_FP_DENORM))
        base->inexact = "subnormal numbers in f32";
    else if (!(single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        base->inexact = "correctly rounded division and root in f32";
    base->info.units = (int)units;
    base->info.has_f64 = query_ulong(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    base->info.max_alloc_bytes = (int64_t)query_ulong(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    base->info.cache_bytes[base->is_cpu ? 2 : 1] =
        (int64_t)query_ulong(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
}

plait_status pl_opencl_describe(struct opencl_device *device)
{
    cl_platform_id platform = NULL;
    char version[256] = "", driver[256] = "", platform_version[256] = "";
    query(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform);
    query(device, CL_DEVICE_NAME, sizeof device->name, device->name);
    query(device, CL_DEVICE_VERSION, sizeof version, version);
    query(device, CL_DRIVER_VERSION, sizeof driver, driver);
    if (device->query_error)
        return pl_opencl_check(device->query_error, "clGetDeviceInfo");
    plait_status status = CL_CALL(clGetPlatformInfo, platform, CL_PLATFORM_VERSION,
                                  sizeof platform_version, platform_version, NULL);
    if (status != PLAIT_OK)
        return status;

    snprintf(device->version, sizeof device->version, "%.10s", version); /* "OpenCL 1.2" */
    if (strcmp(device->version, "OpenCL 1.2") < 0)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "the device '%s' has '%s', and OpenCL 1.2 is needed",
                       device->name, version);
    bool may_have_svm = has_svm_calls && strcmp(device->version, "OpenCL 2.0") >= 0;
    cl_ulong svm = may_have_svm ? query_ulong(device, CL_DEVICE_SVM_CAPABILITIES) : 0;

    /* -w, because some compilers print their warnings on the process's stderr. */
    device->options =
        query_ulong(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
            ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
            : "-cl-std=CL1.2 -w";
    device->names_targets = svm && !(svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    device->compiles_at_launch = strcasestr(platform_version, "pocl") != NULL;
    snprintf(device->identity, sizeof device->identity, "%s; %s; %s; %s; %s", device->name, version,
             driver, platform_version, device->options);

    device->base.identity = device->identity;
    device->base.info = (plait_info){.backend = "opencl",
                                     .name = device->name,
                                     .isa = device->version,
                                     .has_pointers = svm != 0,
                                     .memory = PLAIT_CL_MEM,
                                     .native_device = device->id};
    describe_limits(device);
    return pl_opencl_check(device->query_error, "clGetDeviceInfo");
}
