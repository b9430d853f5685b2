/* What the tests call as a CUDA or HIP application would, beyond what Plait itself calls. The lists
 * are like those of gpu/streams/api.h. */
#ifndef CALLER_API_H
#define CALLER_API_H

#include "gpu/streams/api.h"

#ifndef STREAM_VENDOR_TYPES
typedef void *gpu_graph, *gpu_replay;
#endif

// clang-format off
#define CALLER_CONSTANTS(X) \
    X(GPU_MODE_GLOBAL, CU_STREAM_CAPTURE_MODE_GLOBAL, hipStreamCaptureModeGlobal, 0) \
    X(GPU_ATTACH_GLOBAL, CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal, 1)

#define CALLER_FUNCTIONS(X) \
    X(allocate_managed, cuMemAllocManaged, hipMallocManaged, gpu_address *, size_t, unsigned) \
    X(allocate_on, cuMemAllocAsync, hipMallocAsync, gpu_address *, size_t, gpu_stream) \
    X(begin_capture, cuStreamBeginCapture_v2, hipStreamBeginCapture, gpu_stream, unsigned) \
    X(end_capture, cuStreamEndCapture, hipStreamEndCapture, gpu_stream, gpu_graph *) \
    X(instantiate, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags, gpu_replay *, \
      gpu_graph, unsigned long long) \
    X(replay, cuGraphLaunch, hipGraphLaunch, gpu_replay, gpu_stream) \
    X(destroy_replay, cuGraphExecDestroy, hipGraphExecDestroy, gpu_replay) \
    X(destroy_graph, cuGraphDestroy, hipGraphDestroy, gpu_graph)

enum { CALLER_CONSTANTS(SHARED_CONSTANT) };

struct caller_api { CALLER_FUNCTIONS(SHARED_MEMBER) };
// clang-format on

#endif
