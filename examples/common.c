#include "common.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    exit(1);
}

void usage(const char *arguments)
{
    fprintf(stderr, "usage: %s\nDEVICE is cpu, opencl[:N], cuda[:N] or hip[:N].\n", arguments);
    exit(2);
}

void check(plait_status status)
{
    if (status != PLAIT_OK)
        fail("%s", plait_last_error());
}

int parse_count(const char *text, int most)
{
    char *end = NULL;
    long count = strtol(text, &end, 10);
    return *end || count < 1 || count > most ? 0 : (int)count;
}

void *allocate(int64_t count, size_t size)
{
    void *memory = count > 0 && size > 0 ? calloc((size_t)count, size) : malloc(1);
    if (!memory)
        fail("out of memory for %lld values of %zu bytes", (long long)count, size);
    return memory;
}

plait_view upload(plait_context *ctx, plait_view host)
{
    plait_view vector;
    check(plait_alloc(ctx, host.type, host.length, &vector));
    check(plait_transfer(ctx, host, vector));
    return vector;
}

plait_view zeros(plait_context *ctx, plait_type type, int64_t length)
{
    void *host = allocate(length, plait_type_size(type));
    plait_view vector = upload(ctx, plait_host(type, host, length));
    free(host);
    return vector;
}

void release(plait_context *ctx, plait_view *vectors, int count)
{
    for (int i = 0; i < count; i++)
        check(plait_free(ctx, &vectors[i]));
}

const plait_kernel *builtin(const char *name)
{
    const plait_kernel *kernel = NULL;
    check(plait_find_kernel(name, &kernel));
    return kernel;
}

const plait_kernel *compile(plait_context *ctx, const char *formula)
{
    const plait_kernel *kernel = NULL;
    check(plait_compile(ctx, formula, NULL, &kernel));
    return kernel;
}

struct progress start_progress(double goal, int most_steps)
{
    return (struct progress){goal, INFINITY, INFINITY, .most_steps = most_steps};
}

bool goes_on(struct progress *p, int steps, double rr)
{
    p->idle_steps = rr == p->last ? p->idle_steps + 1 : 0; /* once may be chance */
    p->least = fmin(p->least, rr);
    p->last = rr;
    if (rr <= p->goal)
        return false;
    if (!isfinite(rr))
        p->failure = "breakdown: the residual is not finite";
    else if (DBL_EPSILON * sqrt(rr) > 1000 * sqrt(p->goal)) /* its rounding errors will stay */
        p->failure = "breakdown: the residual has grown past recovery";
    else if (p->idle_steps >= 3)
        p->failure = "breakdown: the steps no longer change the residual";
    else if (steps >= p->most_steps)
        p->failure = "it has reached its limit of steps";
    return !p->failure;
}

bool is_solved(double residual, double tolerance, const char *failure)
{
    if (residual <= 2 * tolerance)
        return true;
    fflush(stdout);
    fprintf(stderr, "not solved: the true residual is %.2e, and the goal %g; %s\n", residual,
            tolerance, failure ? failure : "rounding has parted the solver's residual from it");
    return false;
}
