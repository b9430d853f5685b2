/* The families of the process, and what each does around an operation. */
#include "family.h"

#include <plait/deferred.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The lock guards the list. A family, like its context, serves one thread at a time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct family *families;

plait_status refuse(plait_status status, const char *format, ...)
{
    char message[512];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    return plait_set_error(status, message);
}

static struct family *found_family(plait_context *ctx, const void *owner)
{
    struct family *family = calloc(1, sizeof *family);
    if (!family) {
        refuse(PLAIT_ERR_MEMORY, "N_Vector: out of memory");
        return NULL;
    }
    family->ctx = ctx;
    family->owner = ctx ? NULL : owner;
    if (!ctx && (plait_open("cpu", &family->ctx) || plait_set_deferred(family->ctx, 1))) {
        plait_close(family->ctx);
        free(family);
        return NULL;
    }
    family->next = families;
    return families = family;
}

struct family *join_family(plait_context *ctx, const void *owner)
{
    pthread_mutex_lock(&lock);
    struct family *family = families;
    while (family && (ctx ? family->ctx != ctx : family->owner != owner))
        family = family->next;
    if (!family)
        family = found_family(ctx, owner);
    if (family)
        family->members++;
    pthread_mutex_unlock(&lock);
    return family;
}

void leave_family(struct family *family)
{
    pthread_mutex_lock(&lock);
    const bool is_last = --family->members == 0;
    struct family **link = &families;
    while (*link != family)
        link = &(*link)->next;
    if (is_last)
        *link = family->next;
    pthread_mutex_unlock(&lock);
    if (!is_last)
        return;
    start(family); /* the caller gets its context back in the mode that it had */
    if (family->owner)
        plait_close(family->ctx);
    free(family->views);
    free(family);
}

void note(struct family *family, plait_status status)
{
    if (status == PLAIT_OK || family->status != PLAIT_OK)
        return;
    family->status = status;
    snprintf(family->message, sizeof family->message, "%s", plait_last_error());
}

void pause_deferral(struct family *family)
{
    plait_deferral deferral;
    if (plait_get_deferral(family->ctx, &deferral) != PLAIT_OK || !deferral.on)
        return;
    note(family, plait_set_deferred(family->ctx, 0));
    family->paused = true;
}

struct family *start(struct family *family)
{
    if (family->paused)
        note(family, plait_set_deferred(family->ctx, 1));
    family->paused = family->uses_escaped = false;
    return family;
}

int finish(struct family *family, plait_status status)
{
    note(family, status);
    if (family->uses_escaped)
        note(family, plait_flush(family->ctx));
    return family->status == PLAIT_OK ? 0 : -1;
}

plait_view *reserve_views(struct family *family, size_t count)
{
    if (count > family->room) {
        free(family->views);
        family->views = calloc(count, 2 * sizeof(plait_view));
        family->room = family->views ? 2 * count : 0;
    }
    if (!family->views)
        note(family, refuse(PLAIT_ERR_MEMORY, "N_Vector: out of memory"));
    return family->views;
}

plait_status sum_over_ranks(plait_context *ctx, double *values, int count)
{
    const plait_view host = plait_f64(values, count);
    plait_view terms = {0};
    plait_status status = plait_alloc(ctx, PLAIT_F64, count, &terms);
    if (status == PLAIT_OK)
        status = plait_transfer(ctx, host, terms);
    if (status == PLAIT_OK)
        status = plait_sum(ctx, plait_split(terms, count), host);
    plait_free(ctx, &terms);
    return status;
}
