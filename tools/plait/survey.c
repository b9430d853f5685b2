/* A way is forced by a table that always chooses it. The ways of a cell take turns. */
#include "survey.h"
#include "cli.h"
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { LEAST_ROUNDS = 2, MOST_ROUNDS = 24, CALLS = 1 << 16 };
static const double round_seconds = 4e-4;

int way_of(const struct survey *survey, const struct cell *cell, const struct pl_tuning *tuning)
{
    if (survey->threads > 1 && !pl_takes_team(tuning, cell->bytes, cell->stores))
        return ALONE;
    return pl_tuned_place(tuning, cell->bytes, cell->reduces) &
           ~(cell->overwrites ? 0 : PL_STREAMING);
}

const char *way_name(int way)
{
    static const char *const names[] = {"plain",
                                        "distant",
                                        "prefetch",
                                        "distant, prefetch",
                                        "streaming",
                                        "distant, streaming",
                                        "prefetch, streaming",
                                        "distant, prefetch, streaming"};
    return way == ALONE ? "one thread" : names[way / PL_DISTANT];
}

struct pl_word size_name(double bytes)
{
    return isinf(bytes)       ? pl_word("never")
           : bytes < 10 << 20 ? pl_word("%.0fk", bytes / 1024)
                              : pl_word("%.0fm", bytes / (1 << 20));
}

static struct pl_tuning always(int way)
{
    const int bits[PL_CHOICES] = {ALONE,       ALONE,       PL_DISTANT,  PL_DISTANT,
                                  PL_PREFETCH, PL_PREFETCH, PL_STREAMING};
    struct pl_tuning tuning;
    for (int choice = 0; choice < PL_CHOICES; choice++)
        tuning.from[choice] = (way ^ ALONE) & bits[choice] ? 0 : INFINITY;
    return tuning;
}

/* Lowers the time of each way. Calls before the timed ones leave the caches as that way would. */
static bool time_round(const struct survey *survey, struct cell *cell, struct workload *w,
                       int64_t *calls)
{
    const double cached = pl_cached_bytes(pl_machine(), survey->threads);
    for (int way = 0; way < WAYS; way++) {
        const struct pl_tuning tuning = always(way);
        const bool is_hopeless = way == ALONE && cell->bytes > cached;
        if (way_of(survey, cell, &tuning) != way || is_hopeless)
            continue;
        pl_set_tuning(pl_saved_tuning(), survey->threads, tuning);
        const int64_t warming = cell->bytes > 2 * cached ? 0 : 2;
        if (!refresh_workload(w, warming + *calls) || !run_workload(w, warming))
            return false;
        const double start = now();
        if (!run_workload(w, *calls))
            return false;
        const double each = (now() - start) / (double)*calls;
        cell->seconds[way] = fmin(cell->seconds[way], each);
        *calls = (int64_t)fmin(ceil(round_seconds / each), 256);
    }
    return true;
}

static bool time_cell(plait_context *ctx, const struct survey *survey, struct cell *cell,
                      struct workload *w, double deadline)
{
    const int64_t n = (int64_t)cell->bytes / w->traffic;
    bool ok = true;
    /* The threads that will use the vectors are the first to touch them. */
    pl_set_tuning(pl_saved_tuning(), survey->threads, always(0));
    for (int v = 0; v < w->vector_count && ok; v++)
        ok = reported(plait_alloc(ctx, PLAIT_F64, n, &w->views[v]));
    bool ran = ok && start_workload(w, ctx, CALLS);
    int64_t calls = 1;
    for (int round = 0; ran && round < MOST_ROUNDS && (round < LEAST_ROUNDS || now() < deadline);
         round++)
        ran = time_round(survey, cell, w, &calls);
    if (ok && !ran)
        fprintf(stderr, "plait: %s\n", w->message);
    end_workload(w);
    for (int v = 0; v < w->vector_count; v++)
        if (w->views[v].data)
            plait_free(ctx, &w->views[v]);
    return ran;
}

static bool add_cell(plait_context *ctx, struct survey *survey, const char *name, double bytes,
                     double seconds)
{
    static struct workload w;
    const plait_kernel *kernel;
    if (!reported(plait_find_kernel(name, &kernel)) || !describe_workload(&w, kernel, PLAIT_F64, 1))
        return false;
    struct cell *cell = &survey->cells[survey->count++];
    *cell = (struct cell){.name = name, .bytes = bytes};
    for (int i = 0; i < w.operand_count; i++) {
        const struct operand *operand = &w.operands[i];
        cell->stores |= i < w.vector_count && operand->writes;
        cell->overwrites |= i < w.vector_count && operand->writes && !operand->reads;
        cell->reduces |= i >= w.vector_count && operand->writes;
    }
    for (int way = 0; way < WAYS; way++)
        cell->seconds[way] = INFINITY;
    return time_cell(ctx, survey, cell, &w, now() + seconds);
}

bool take_survey(plait_context *ctx, const char *const *kernels, double first, double seconds,
                 struct survey *survey)
{
    const double deadline = now() + seconds;
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * getpagesize();
    const double last =
        fmin(fmax(8 * pl_cached_bytes(pl_machine(), survey->threads), 256 << 20), memory / 8);
    const int sizes = (int)log2(last / first) + 1;
    const struct pl_saved_tuning before = *pl_saved_tuning();
    int count = 0;
    while (kernels[count])
        count++;
    bool ok = reported(plait_set_threads(survey->threads));
    double needed = 0; /* by the next size, which takes twice as long as the last */
    survey->count = 0;
    printf("%d thread%s:", survey->threads, survey->threads > 1 ? "s" : "");
    for (int size = 0;
         size < sizes && ok && now() + needed < deadline && survey->count + count <= MOST_CELLS;
         size++) {
        const double start = now(), bytes = ldexp(first, size);
        printf(" %s", size_name(bytes).s);
        fflush(stdout);
        for (int k = 0; k < count && ok; k++)
            ok = add_cell(ctx, survey, kernels[k], bytes, seconds / 2 / sizes / count);
        needed = 2 * (now() - start);
    }
    printf("\n");
    *pl_saved_tuning() = before;
    return ok;
}
