/* What Neko does for itself in OpenCL: its context, queue and buffers. None of it uses Plait. */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>

/* The test program defines them, as Neko does. */
extern void *glb_ctx, *glb_device_id, *glb_cmd_queue;

void host_init(void);
void host_new_queue(void);
void host_finalize(void);

/* The write does not block, so only a call on the same queue is sure to see it. */
void *host_upload(const void *data, size_t size);

/* Also releases the buffer. */
void host_download(void *buffer, void *data, size_t size);

void host_check(bool ok, int operation, int gdim, int n);

#endif
