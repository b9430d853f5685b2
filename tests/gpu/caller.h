/* A CUDA or HIP application around Plait, on a GPU or on the mock. */
#ifndef CALLER_H
#define CALLER_H

#include "caller_api.h"
#include "expect.h"
#include "gpu/streams/device.h"
#include "mock/mock.h"

extern const struct stream_vendor *vendor;
extern struct stream_api gpu;
extern struct caller_api app;
extern struct mock_control *mock; /* NULL on a GPU */
extern bool is_hip;

#define GPU(call) CHECKF((call) == GPU_SUCCESS, "%s", #call)

/* Sets those from the command line, which is "cuda" or "hip". Skips if there is no device. */
void caller_start(int argc, char **argv);

/* Makes device 0 current in this thread, as the vendor's runtime does, or undoes that. */
void caller_enter(void);
void caller_leave(void);
/* The thread's context, or on HIP its device. */
uintptr_t caller_current(void);
/* What hipGetLastError gives; 0 on CUDA. */
unsigned caller_last_error(void);

plait_view as_view(gpu_address pointer, int64_t length);
gpu_stream new_stream(void);

/* Ends a capture. Gives the graph, ready to replay, or NULL after a failed check. */
gpu_replay end_capture(gpu_stream stream);

#endif
