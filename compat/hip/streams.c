/* Streams and events. An event has happened by the time that it is recorded. */
#include "runtime.h"

#include <stdlib.h>
#include <time.h>

hipError_t hipStreamCreate(hipStream_t *stream)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    if (error || !stream)
        return error ? error : note(hipErrorInvalidValue);
    void *queue = NULL;
    if (plait_raw_create_queue(device->ctx, &queue) == PLAIT_OK)
        *stream = queue;
    return unless(queue, hipErrorUnknown);
}

/* A stream that is ordered with the default one serves for one that need not be. */
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned int flags)
{
    return flags > hipStreamNonBlocking ? note(hipErrorInvalidValue) : hipStreamCreate(stream);
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    return error ? error
           : !stream
               ? note(hipErrorInvalidHandle)
               : unless(plait_raw_destroy_queue(device->ctx, stream) == PLAIT_OK, hipErrorUnknown);
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    return error ? error : unless(plait_raw_wait(device->ctx, stream) == PLAIT_OK, hipErrorUnknown);
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return hipStreamSynchronize(stream);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned int flags)
{
    (void)stream;
    return flags ? note(hipErrorInvalidValue) : hipEventQuery(event);
}

struct ihipEvent_t {
    bool is_timed, is_recorded;
    struct timespec time;
};

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned int flags)
{
    if (!event || flags & ~(unsigned)(hipEventBlockingSync | hipEventDisableTiming))
        return note(hipErrorInvalidValue);
    hipError_t error = hipSetDevice(0);
    if (error)
        return error;
    *event = calloc(1, sizeof **event);
    if (*event)
        (*event)->is_timed = !(flags & hipEventDisableTiming);
    return unless(*event, hipErrorOutOfMemory);
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    hipError_t error = hipEventQuery(event);
    free(event);
    return error;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    if (!event)
        return note(hipErrorInvalidHandle);
    hipError_t error = hipStreamSynchronize(stream);
    event->is_recorded = !error && clock_gettime(CLOCK_MONOTONIC, &event->time) == 0;
    return error;
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return unless(event, hipErrorInvalidHandle);
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return hipEventQuery(event);
}

static bool has_time(hipEvent_t event)
{
    return event && event->is_timed && event->is_recorded;
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop)
{
    if (!ms)
        return note(hipErrorInvalidValue);
    if (!has_time(start) || !has_time(stop))
        return note(hipErrorInvalidHandle);
    *ms = (float)(1e3 * (double)(stop->time.tv_sec - start->time.tv_sec) +
                  1e-6 * (double)(stop->time.tv_nsec - start->time.tv_nsec));
    return hipSuccess;
}
