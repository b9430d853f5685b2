/* What the CUDA tests call as an application would, beyond what Plait itself calls. */
#ifndef CALLER_API_H
#define CALLER_API_H

#include "gpu/cuda/api.h"

typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;

// clang-format off
#define CALLER_CONSTANTS(X) \
    X(CU_STREAM_CAPTURE_MODE_GLOBAL, 0) \
    X(CU_MEM_ATTACH_GLOBAL, 1)

#define CALLER_FUNCTIONS(X) \
    X(unsigned, cuMemAllocManaged, CUdeviceptr *, size_t, unsigned) \
    X(unsigned, cuStreamBeginCapture_v2, CUstream, unsigned) \
    X(unsigned, cuStreamEndCapture, CUstream, CUgraph *) \
    X(unsigned, cuGraphInstantiateWithFlags, CUgraphExec *, CUgraph, unsigned long long) \
    X(unsigned, cuGraphLaunch, CUgraphExec, CUstream) \
    X(unsigned, cuGraphExecDestroy, CUgraphExec) \
    X(unsigned, cuGraphDestroy, CUgraph)

#ifndef CUDA_VERSION
enum { CALLER_CONSTANTS(API_CONSTANT) };
#endif

struct caller_api { CALLER_FUNCTIONS(API_MEMBER) };
// clang-format on

#endif
