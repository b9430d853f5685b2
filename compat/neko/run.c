/* The one context behind Neko's entries, which follows their queue. */
#include "neko.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static plait_context *context;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The context retains its queue, so a new queue never has the address of the one that it holds. */
static plait_status follow_queue(void *queue)
{
    if (context && plait_get_info(context)->native_queue == queue)
        return PLAIT_OK;
    if (context && plait_set_queue(context, queue) == PLAIT_OK)
        return PLAIT_OK;
    plait_close(context);
    context = NULL;
    return plait_open_opencl(queue, &context);
}

void neko_fail(const char *entry, const char *cause)
{
    fprintf(stderr, "%s: %s\n", entry, cause);
    exit(1);
}

void neko_run(const char *entry, void *queue, const char *kernel, int n, const plait_view *args,
              int count)
{
    if (n < 1)
        return;
    const plait_kernel *builtin = NULL;
    pthread_mutex_lock(&lock);
    bool ok = follow_queue(queue) == PLAIT_OK && plait_find_kernel(kernel, &builtin) == PLAIT_OK &&
              plait_run(context, builtin, args, count) == PLAIT_OK;
    pthread_mutex_unlock(&lock);
    if (!ok)
        neko_fail(entry, plait_last_error());
}

void neko_wait(const char *entry, void *queue)
{
    pthread_mutex_lock(&lock);
    bool ok = follow_queue(queue) == PLAIT_OK && plait_wait(context) == PLAIT_OK;
    pthread_mutex_unlock(&lock);
    if (!ok)
        neko_fail(entry, plait_last_error());
}
