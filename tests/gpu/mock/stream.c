/* The mock driver's streams, events and graphs. Work runs as late as it can, and streams are not
 * ordered against each other, so a wait that is missing gives a wrong answer. Only the blocking
 * streams are, which share the legacy stream's lane. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STREAMS = 256, ALL_LANES = -1 };

struct work {
    long lane, number;
    CUdeviceptr scratch;
    void (*run)(void *);
    size_t size;
    struct work *next;
    _Alignas(16) char data[];
};

struct CUgraph_st {
    struct work *first, *last;
};

struct CUstream_st {
    long id, lane; /* the id of a free handle is 0 */
    CUgraph capture;
    bool invalidated;
};

struct CUevent_st {
    long lane, number; /* of the last work before it */
    bool asked;
};

static struct CUstream_st legacy, streams[MAX_STREAMS];
static _Thread_local struct CUstream_st per_thread;
static struct CUgraph_st pending; /* of all streams */
static long queued, last_id;
static CUstream captured;
static _Thread_local CUstreamCaptureMode capture_mode;

static CUstream resolve(CUstream stream)
{
    REQUIRE(stream != CU_STREAM_LEGACY || MOCK_ROCM != 5, "this HIP has no stream of handle 1");
    if (!stream || stream == CU_STREAM_LEGACY)
        return &legacy;
    if (stream == CU_STREAM_PER_THREAD) {
        if (!per_thread.id)
            per_thread.id = per_thread.lane = ++last_id;
        return &per_thread;
    }
    mock_use(stream);
    return stream;
}

bool mock_in_capture(void)
{
    return captured;
}

/* Whether the legacy stream would have to wait for a stream that is being captured. */
static bool joins_capture(CUstream resolved)
{
    return resolved == &legacy && captured && captured->lane == legacy.lane;
}

static void append(CUgraph list, long lane, void (*run)(void *), const void *data, size_t size)
{
    struct work *work = malloc(sizeof *work + size);
    *work = (struct work){lane, ++queued, 0, run, size, NULL};
    memcpy(work->data, data, size);
    *(list->first ? &list->last->next : &list->first) = work;
    list->last = work;
}

CUresult mock_enqueue(CUstream stream, void (*run)(void *), const void *data, size_t size)
{
    stream = resolve(stream);
    if (joins_capture(stream)) {
        captured->invalidated = true;
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    }
    if (stream->invalidated)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    append(stream->capture ? stream->capture : &pending, stream->lane, run, data, size);
    return CUDA_SUCCESS;
}

void mock_claim(CUstream stream, CUdeviceptr scratch)
{
    if (resolve(stream)->capture)
        return;
    for (const struct work *work = pending.first; work; work = work->next)
        REQUIRE(work->scratch != scratch || work->lane == pending.last->lane,
                "kernels on two streams share their scratch memory");
    pending.last->scratch = scratch;
}

/* Runs the work of a lane up to `number`. */
static void finish(long lane, long number)
{
    bool exposed = false;
    for (struct work **link = &pending.first, *work; (work = *link);) {
        if ((lane != ALL_LANES && work->lane != lane) || work->number > number) {
            pending.last = work;
            link = &work->next;
            continue;
        }
        if (!exposed)
            mock_expose(exposed = true);
        if (!mock_gpu.lost)
            work->run(work->data);
        *link = work->next;
        free(work);
    }
    if (exposed)
        mock_expose(false);
}

void mock_finish_all(void)
{
    finish(ALL_LANES, queued);
}

static CUresult invalidate_capture(void)
{
    captured->invalidated = true;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

CUresult mock_unsafe(void)
{
    bool forbidden = captured && capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    return forbidden ? invalidate_capture() : CUDA_SUCCESS;
}

static CUresult wait_for(long lane, long number)
{
    TRY(mock_unsafe());
    /* Also before a failure: the work may use host memory that is about to go. */
    finish(lane, number);
    mock_gpu.waits++;
    return mock_enter(CUDA_ERROR_UNKNOWN);
}

CUresult cuCtxSynchronize(void)
{
    return captured ? invalidate_capture() : wait_for(ALL_LANES, queued);
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    CUstream stream = resolve(hStream);
    return stream->capture || joins_capture(stream) ? invalidate_capture()
                                                    : wait_for(stream->lane, queued);
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags)
{
    TRY(mock_enter(CUDA_ERROR_OUT_OF_MEMORY));
    CUstream stream = streams;
    while (stream->id)
        REQUIRE(++stream < streams + MAX_STREAMS, "too many streams");
    stream->id = ++last_id;
    stream->lane = Flags == CU_STREAM_NON_BLOCKING ? stream->id : legacy.lane;
    *phStream = mock_register(stream);
    return CUDA_SUCCESS;
}

/* CUDA's returns at once. */
CUresult cuStreamDestroy(CUstream hStream)
{
    mock_forget(hStream);
    if (MOCK_ROCM)
        finish(hStream->lane, queued);
    hStream->id = 0;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetId(CUstream hStream, unsigned long long *streamId)
{
    if (resolve(hStream)->capture)
        return invalidate_capture();
    *streamId = (unsigned long long)resolve(hStream)->id;
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    mock_use(hEvent);
    REQUIRE(Flags == 0 && !resolve(hStream)->capture, "events in graphs are not mocked");
    if (hEvent->lane != resolve(hStream)->lane)
        finish(hEvent->lane, hEvent->number);
    return CUDA_SUCCESS;
}

/* ---- Events ---- */

CUresult cuEventCreate(CUevent *phEvent, unsigned Flags)
{
    (void)Flags;
    TRY(mock_enter(CUDA_ERROR_OUT_OF_MEMORY));
    *phEvent = mock_create(sizeof **phEvent);
    (*phEvent)->asked = true;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent hEvent)
{
    mock_destroy(hEvent);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    mock_use(hEvent);
    REQUIRE(!resolve(hStream)->capture, "events in graphs are not mocked");
    *hEvent = (struct CUevent_st){resolve(hStream)->lane, queued, false};
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    mock_use(hEvent);
    hEvent->asked = true;
    return wait_for(hEvent->lane, hEvent->number);
}

/* The work is done by the second time of asking. */
CUresult cuEventQuery(CUevent hEvent)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    TRY(mock_unsafe());
    mock_use(hEvent);
    bool ready = hEvent->asked;
    hEvent->asked = true;
    if (ready)
        finish(hEvent->lane, hEvent->number);
    return ready ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

/* ---- Graphs ---- */

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    CUstreamCaptureMode old = capture_mode;
    capture_mode = *mode;
    *mode = old;
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus)
{
    CUstream stream = resolve(hStream);
    if (joins_capture(stream))
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    *captureStatus = stream->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                     : stream->capture   ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                         : CU_STREAM_CAPTURE_STATUS_NONE;
    return mock_gpu.lost ? CUDA_ERROR_LAUNCH_FAILED : CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode)
{
    REQUIRE(!captured && mode == CU_STREAM_CAPTURE_MODE_GLOBAL, "this capture is not mocked");
    if (resolve(hStream) == &legacy)
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    captured = resolve(hStream);
    captured->capture = mock_create(sizeof *captured->capture);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph)
{
    REQUIRE(resolve(hStream) == captured, "the stream is not being captured");
    REQUIRE(capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL, "the capture mode was left changed");
    struct CUstream_st ended = *captured;
    *captured = (struct CUstream_st){.id = ended.id, .lane = ended.lane};
    captured = NULL;
    *phGraph = ended.invalidated ? NULL : ended.capture;
    if (!ended.invalidated)
        return CUDA_SUCCESS;
    cuGraphDestroy(ended.capture);
    return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

static void append_all(CUgraph list, long lane, CUgraph graph)
{
    mock_use(graph);
    for (const struct work *work = graph->first; work; work = work->next)
        append(list, lane, work->run, work->data, work->size);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph,
                                     unsigned long long flags)
{
    (void)flags;
    *phGraphExec = mock_create(sizeof *hGraph);
    append_all((CUgraph)*phGraphExec, 0, hGraph);
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream)
{
    append_all(&pending, resolve(hStream)->lane, (CUgraph)hGraphExec);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph hGraph)
{
    for (struct work *work = hGraph->first, *next; work; work = next) {
        next = work->next;
        free(work);
    }
    mock_destroy(hGraph);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec hGraphExec)
{
    return cuGraphDestroy((CUgraph)hGraphExec);
}
