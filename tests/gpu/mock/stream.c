/* The mock driver's streams, events and graphs. Work runs as late as it can, and streams are never
 * ordered against each other, so a wait that is missing gives a wrong answer. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

struct work {
    CUstream stream;
    long number;
    void (*run)(void *);
    size_t size;
    struct work *next;
    _Alignas(16) char data[];
};

struct CUgraph_st {
    struct work *first, *last;
};

struct CUstream_st {
    CUgraph capture;
    bool invalidated;
};

struct CUevent_st {
    CUstream stream;
    long number; /* of the last work before it */
    bool asked;
};

static struct CUstream_st legacy;
static struct CUgraph_st pending; /* of all streams */
static long queued;
static CUstream captured;
static _Thread_local CUstreamCaptureMode capture_mode;

static CUstream resolve(CUstream stream)
{
    if (!stream || stream == CU_STREAM_LEGACY)
        return &legacy;
    mock_use(stream);
    return stream;
}

static void append(CUgraph list, CUstream stream, void (*run)(void *), const void *data,
                   size_t size)
{
    struct work *work = malloc(sizeof *work + size);
    *work = (struct work){stream, ++queued, run, size, NULL};
    memcpy(work->data, data, size);
    *(list->first ? &list->last->next : &list->first) = work;
    list->last = work;
}

CUresult mock_enqueue(CUstream stream, void (*run)(void *), const void *data, size_t size)
{
    stream = resolve(stream);
    if (stream->invalidated)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    append(stream->capture ? stream->capture : &pending, stream, run, data, size);
    return CUDA_SUCCESS;
}

/* Runs the work of `stream`, or of all for NULL, up to `number`. */
static void finish(CUstream stream, long number)
{
    bool exposed = false;
    for (struct work **link = &pending.first, *work; (work = *link);) {
        if ((stream && work->stream != stream) || work->number > number) {
            pending.last = work;
            link = &work->next;
            continue;
        }
        if (!exposed)
            mock_expose(exposed = true);
        if (!mock_cuda.lost)
            work->run(work->data);
        *link = work->next;
        free(work);
    }
    if (exposed)
        mock_expose(false);
}

void mock_finish_all(void)
{
    finish(NULL, queued);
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

static CUresult wait_for(CUstream stream, long number)
{
    TRY(mock_unsafe());
    /* Also before a failure: the work may use host memory that is about to go. */
    finish(stream, number);
    mock_cuda.waits++;
    return mock_enter(CUDA_ERROR_UNKNOWN);
}

CUresult cuCtxSynchronize(void)
{
    return captured ? invalidate_capture() : wait_for(NULL, queued);
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    return resolve(hStream)->capture ? invalidate_capture() : wait_for(resolve(hStream), queued);
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags)
{
    TRY(mock_enter(CUDA_ERROR_OUT_OF_MEMORY));
    REQUIRE(Flags == CU_STREAM_NON_BLOCKING, "blocking streams are not mocked");
    *phStream = mock_create(sizeof **phStream);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream)
{
    mock_destroy(hStream);
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    mock_use(hEvent);
    REQUIRE(Flags == 0 && !resolve(hStream)->capture, "events in graphs are not mocked");
    if (hEvent->stream != resolve(hStream))
        finish(hEvent->stream, hEvent->number);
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
    *hEvent = (struct CUevent_st){resolve(hStream), queued, false};
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    mock_use(hEvent);
    hEvent->asked = true;
    return wait_for(hEvent->stream, hEvent->number);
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
        finish(hEvent->stream, hEvent->number);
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
    *captureStatus = stream->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                     : stream->capture   ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                         : CU_STREAM_CAPTURE_STATUS_NONE;
    return mock_cuda.lost ? CUDA_ERROR_LAUNCH_FAILED : CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode)
{
    REQUIRE(!captured && mode == CU_STREAM_CAPTURE_MODE_GLOBAL, "this capture is not mocked");
    if (resolve(hStream) == &legacy)
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    captured = hStream;
    captured->capture = mock_create(sizeof *captured->capture);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph)
{
    REQUIRE(hStream && hStream == captured, "the stream is not being captured");
    REQUIRE(capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL, "the capture mode was left changed");
    struct CUstream_st ended = *hStream;
    *hStream = (struct CUstream_st){0};
    captured = NULL;
    *phGraph = ended.invalidated ? NULL : ended.capture;
    if (!ended.invalidated)
        return CUDA_SUCCESS;
    cuGraphDestroy(ended.capture);
    return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

static void append_all(CUgraph list, CUstream stream, CUgraph graph)
{
    mock_use(graph);
    for (const struct work *work = graph->first; work; work = work->next)
        append(list, stream, work->run, work->data, work->size);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph,
                                     unsigned long long flags)
{
    (void)flags;
    *phGraphExec = mock_create(sizeof *hGraph);
    append_all((CUgraph)*phGraphExec, NULL, hGraph);
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream)
{
    append_all(&pending, resolve(hStream), (CUgraph)hGraphExec);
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
