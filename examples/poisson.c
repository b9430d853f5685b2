#include "poisson.h"
#include "ranks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TOLERANCE 1e-8

/* The time at which the device has done all that was queued. */
static double now(const struct poisson *s)
{
    struct timespec t;
    check(plait_wait(s->ctx));
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* Sends the plane at `edge` to one neighbour, and fills the plane at `ghost` from the other. */
static void shift_plane(struct poisson *s, plait_view v, int64_t edge, int to, int64_t ghost,
                        int from)
{
    plait_view halo = plait_f64(s->halo, s->plane);
    if (to != NO_RANK)
        check(plait_transfer(s->ctx, plait_slice(v, edge, s->plane, 1), halo));
    ranks_shift(s->halo, (int)s->plane, to, from);
    if (from != NO_RANK)
        check(plait_transfer(s->ctx, halo, plait_slice(v, ghost, s->plane, 1)));
}

static void exchange_halos(struct poisson *s, plait_view v)
{
    shift_plane(s, v, v.length - s->plane, s->above, -s->plane, s->below);
    shift_plane(s, v, 0, s->below, v.length, s->above);
}

/* plait_prepare waits for the C compiler, if the kernel's loop is neither built in nor cached. */
plait_bound *poisson_bind(struct poisson *s, const plait_kernel *kernel, const plait_view *args,
                          int count)
{
    if (s->call_count == MOST_CALLS)
        fail("a solver may bind only %d calls", MOST_CALLS);
    struct call *call = &s->calls[s->call_count++];
    call->kernel = plait_kernel_name(kernel);
    check(plait_prepare(s->ctx, kernel, args, count));
    check(plait_bind(s->ctx, kernel, args, count, &call->bound));
    return call->bound;
}

plait_view poisson_whole(const struct poisson *s, plait_view v)
{
    return plait_grid(plait_slice(v, -s->plane, v.length + 2 * s->plane, 1), &s->whole);
}

plait_view poisson_interior(const struct poisson *s, plait_view v)
{
    return plait_grid(poisson_whole(s, v), &s->interior);
}

void poisson_begin_product(struct poisson *s, plait_view p)
{
    s->stencil_seconds -= s->time_stencil ? now(s) : 0;
    exchange_halos(s, p);
}

void poisson_end_product(struct poisson *s)
{
    s->stencil_seconds += s->time_stencil ? now(s) : 0;
}

plait_bound *poisson_bind_product(struct poisson *s, plait_view p, plait_view q)
{
    static const plait_kernel *laplacian;
    if (!laplacian)
        laplacian = compile(s->ctx, "kernel laplacian(in p, out q) { q = " POISSON_STENCIL " }");
    return BIND_OWN(s, laplacian, poisson_whole(s, p), poisson_interior(s, q));
}

void poisson_apply(struct poisson *s, plait_view p, plait_bound *product)
{
    poisson_begin_product(s, p);
    check(plait_bound_run(product));
    poisson_end_product(s);
}

static double norm_of_b(const struct poisson *s)
{
    return sqrt((double)s->points * s->points * s->points);
}

bool poisson_goes_on(struct poisson *s, int steps, double rr)
{
    if (s->print_history && s->rank == 0)
        printf("%a\n", rr);
    return goes_on(&s->progress, steps, rr);
}

static bool is_inside(const struct poisson *s, int64_t i)
{
    int64_t x = i % s->row, y = i / s->row % s->row;
    return x > 0 && y > 0 && x <= s->points && y <= s->points;
}

/* |b - A x| / |b| by a plain loop on the host, which owes nothing to Plait's kernels. */
static double true_residual(struct poisson *s)
{
    int64_t row = s->row, plane = s->plane, n = s->x.length, size = n + 2 * plane;
    double *host = allocate(size, sizeof *host), *x = host + plane, sum = 0;
    exchange_halos(s, s->x);
    check(plait_transfer(s->ctx, plait_slice(s->x, -plane, size, 1), plait_f64(host, size)));
    for (int64_t i = 0; i < n; i++) {
        double around = x[i - 1] + x[i + 1] + x[i - row] + x[i + row] + x[i - plane] + x[i + plane];
        sum += is_inside(s, i) ? pow(1 - (6 * x[i] - around), 2) : 0;
    }
    free(host);
    return sqrt(ranks_sum(sum)) / norm_of_b(s);
}

static void set_up(struct poisson *s, const char *device)
{
    /* The first ranks take a plane more, so any that have none come last. */
    int planes = s->points / s->ranks + (s->rank < s->points % s->ranks);
    int holders = s->ranks < s->points ? s->ranks : s->points;
    s->below = s->rank > 0 && s->rank < holders ? s->rank - 1 : NO_RANK;
    s->above = s->rank + 1 < holders ? s->rank + 1 : NO_RANK;
    s->row = s->points + 2;
    s->plane = s->row * s->row;
    s->halo = allocate(s->plane, sizeof *s->halo);
    s->whole = plait_dense(3, (int64_t[]){s->row, s->row, planes + 2});
    s->interior = plait_interior(s->whole, 1);
    s->limit = 10 * (s->points + 2);

    check(plait_open(device, &s->ctx));
    ranks_attach(s->ctx);
    check(plait_readback_create(s->ctx, PLAIT_F64, 1, &s->readback));
    s->scalars = zeros(s->ctx, PLAIT_F64, 4);

    int64_t n = planes * s->plane;
    double *b = allocate(n, sizeof *b);
    for (int64_t i = 0; i < n; i++)
        b[i] = is_inside(s, i);
    s->b = upload(s->ctx, plait_f64(b, n));
    free(b);

    for (int i = 0; i < COUNT(s->storage); i++) {
        plait_view *v = i == 0 ? &s->x : i == 1 ? &s->r : &s->work[i - 2];
        check(plait_alloc(s->ctx, PLAIT_F64, n + 2 * s->plane, &s->storage[i]));
        *v = plait_slice(s->storage[i], s->plane, n, 1);
    }
}

static void tear_down(struct poisson *s)
{
    release(s->ctx, s->storage, COUNT(s->storage));
    release(s->ctx, (plait_view[]){s->b, s->scalars}, 2);
    plait_close(s->ctx);
    free(s->halo);
}

/* Solves from x = 0, and gives the seconds that it took. */
static double run(struct poisson *s, const struct method *method, int *steps)
{
    for (int i = 0; i < COUNT(s->storage); i++)
        check(plait_fill(s->ctx, plait_val(0), s->storage[i]));
    check(plait_fill(s->ctx, plait_val(0), s->scalars));
    check(plait_transfer(s->ctx, s->b, s->r));

    while (s->call_count > 0)
        plait_bound_free(s->calls[--s->call_count].bound);
    s->stencil_seconds = 0;
    s->progress = start_progress(pow(TOLERANCE * norm_of_b(s), 2), s->limit);
    double start = now(s);
    *steps = method->solve(s);
    return now(s) - start - s->stencil_seconds;
}

static void print_engines(const struct poisson *s)
{
    for (int i = 0; i < s->call_count; i++) {
        int first = 0;
        while (strcmp(s->calls[first].kernel, s->calls[i].kernel) != 0)
            first++;
        if (first == i)
            printf("  %-14s %s\n", s->calls[i].kernel, plait_bound_engine(s->calls[i].bound));
    }
}

/* Prints a row of the table, and says whether the answer is right. */
static bool report(struct poisson *s, const struct method *method, double *seconds)
{
    int steps = 0, limit = s->limit;
    s->limit = 1; /* one step compiles the kernels */
    run(s, method, &steps);
    s->limit = limit;
    double whole = *seconds = run(s, method, &steps);
    s->time_stencil = true; /* stops the queue around each stencil, to leave its time out */
    double vector_work = run(s, method, &steps);
    s->time_stencil = false;

    double residual = true_residual(s);
    if (s->rank == 0) {
        printf("%-10s %10d %12.2e %14.2e %10.3f ms %10.3f ms\n", method->name, steps,
               sqrt(s->progress.last) / norm_of_b(s), residual, 1e3 * whole, 1e3 * vector_work);
        print_engines(s);
    }
    return is_solved(residual, TOLERANCE, s->progress.failure);
}

static void print_heading(const struct poisson *s)
{
    const plait_info *info = plait_get_info(s->ctx);
    printf("Poisson on %d^3 points, to a relative residual of %g\n", s->points, TOLERANCE);
    printf("Device: %s, %s. ISA: %s. %s: %d. Ranks: %d.\n\n", info->backend, info->name, info->isa,
           info->memory == PLAIT_HOST ? "Threads" : "Compute units", info->units, s->ranks);
    printf("%-10s %10s %12s %14s %13s %13s\n", "", "iterations", "last tested", "true residual",
           "whole solve", "vector work");
}

int poisson_main(int argc, char **argv, const struct method *methods, int count)
{
    struct poisson s = {.print_history = argc > 1 && strcmp(argv[1], "--history") == 0};
    argc -= s.print_history;
    argv += s.print_history;
    s.points = argc > 2 ? parse_count(argv[2], 2000) : 100;
    if (argc > 3 || s.points == 0 || (argc > 1 && argv[1][0] == '-'))
        usage("plait-cg|plait-pipelined-cg [--history] [DEVICE [POINTS_PER_SIDE, 1 to 2000]]");
    ranks_start(&s.rank, &s.ranks);
    set_up(&s, argc > 1 ? argv[1] : NULL);

    bool solved = true;
    if (s.print_history) {
        int steps = 0;
        run(&s, &methods[0], &steps);
        solved = is_solved(true_residual(&s), TOLERANCE, s.progress.failure);
    } else {
        if (s.rank == 0)
            print_heading(&s);
        double first = 0, seconds = 0;
        for (int i = 0; i < count; i++)
            solved &= report(&s, &methods[i], i == 0 ? &first : &seconds);
        if (s.rank == 0 && count > 1)
            printf("\nThe %s solve is %.2f times as fast.\n", methods[0].name, seconds / first);
    }

    tear_down(&s);
    ranks_stop();
    return solved ? 0 : 1;
}
