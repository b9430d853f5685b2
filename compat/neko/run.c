/* The one context behind Neko's entries, which follows their queue. */
#include "neko.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static plait_context *context;
static unsigned long generation; /* the contexts that have been opened */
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
    generation++;
    return plait_open_opencl(queue, &context);
}

void neko_fail(const char *entry, const char *cause)
{
    fprintf(stderr, "%s: %s\n", entry, cause);
    exit(1);
}

plait_context *neko_enter(const char *entry, void *queue)
{
    pthread_mutex_lock(&lock);
    plait_status status = follow_queue(queue);
    if (status != PLAIT_OK)
        neko_leave(entry, status);
    return context;
}

void neko_leave(const char *entry, plait_status status)
{
    pthread_mutex_unlock(&lock);
    if (status != PLAIT_OK)
        neko_fail(entry, plait_last_error());
}

void neko_run(const char *entry, void *queue, const char *kernel, int n, const plait_view *args,
              int count)
{
    if (n < 1)
        return;
    const plait_kernel *builtin = NULL;
    plait_context *ctx = neko_enter(entry, queue);
    plait_status status = plait_find_kernel(kernel, &builtin);
    neko_leave(entry, status == PLAIT_OK ? plait_run(ctx, builtin, args, count) : status);
}

plait_status neko_run_formula(struct neko_formula *formula, const plait_view *args, int count)
{
    plait_status status = formula->generation == generation
                              ? PLAIT_OK
                              : plait_compile(context, formula->text, NULL, &formula->kernel);
    if (status != PLAIT_OK)
        return status;
    formula->generation = generation;
    return plait_run(context, formula->kernel, args, count);
}

void neko_wait(const char *entry, void *queue)
{
    neko_leave(entry, plait_wait(neko_enter(entry, queue)));
}
