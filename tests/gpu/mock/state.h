/* What the files of the mock driver share. It serves one thread at a time. */
#ifndef MOCK_STATE_H
#define MOCK_STATE_H

#include "mock.h"

#include <cuda.h> /* gives each entry point the toolkit's own type and symbol */

enum { MOCK_DEVICES = 2 };

extern struct mock_control mock_gpu;

/* Returns from an entry point if `call` fails. */
#define TRY(call)                  \
    do {                           \
        CUresult tried = (call);   \
        if (tried != CUDA_SUCCESS) \
            return tried;          \
    } while (0)

/* context.c */
/* Ends the process: the caller broke a rule. */
__attribute__((format(printf, 1, 2))) _Noreturn void mock_fail(const char *format, ...);
#define REQUIRE(kept, ...) ((kept) ? (void)0 : mock_fail(__VA_ARGS__))
int mock_setting(const char *variable, int otherwise);
/* Counts a call, which gives `error` if it is the one to fail. */
CUresult mock_count(CUresult error);
/* The same, for a call that needs a context and a device that is not lost. */
CUresult mock_enter(CUresult error);
/* The ordinal of the current context's device, or on HIP of the thread's. */
int mock_device(void);
extern _Thread_local int mock_hip_device;
/* Zeroed memory that stands for a handle of the current context, until mock_destroy. */
void *mock_create(size_t size);
/* The same for memory that is the caller's, until mock_forget. */
void *mock_register(void *handle);
void mock_forget(const void *handle);
/* Requires a handle that is alive and of the current context. */
void mock_use(const void *handle);
void mock_destroy(void *handle);

/* memory.c */
/* Opens device memory to the host, for queued work, or closes it. */
void mock_expose(bool exposed);
/* Whether the current device can reach these bytes. */
bool mock_reaches(CUdeviceptr pointer, size_t size);

/* stream.c */
/* Queues `run`, or records it in a graph. It gets a copy of `data`, aligned to 16 bytes. */
CUresult mock_enqueue(CUstream stream, void (*run)(void *), const void *data, size_t size);
void mock_finish_all(void);
/* Whether any stream is being captured. */
bool mock_in_capture(void);
/* Notes the scratch memory of the launch that was just queued on `stream`. */
void mock_claim(CUstream stream, CUdeviceptr scratch);
/* For a call that a capture forbids unless the thread's mode is relaxed. */
CUresult mock_unsafe(void);

#endif
