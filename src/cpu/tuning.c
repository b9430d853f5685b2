/* The default tables, and the choices of a call. docs/reference/tuning.md has the evidence. */
#include "cpu/tuning.h"
#include "cpu/threads.h"
#include "cpu/tuning_file.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#define NEVER INFINITY

/* Each is in caches. For the team that is a core's L2, if it has two threads. For the choices of
 * updates it is the L2 of all threads. For the rest it is their L3: distant blocks keep their sums
 * in memory, which costs time while the data is cached. */
static const struct pl_tuning defaults[] = {
    /*                 team       distant        prefetch        streaming */
    [PL_UNKNOWN_CPU] = {{1.2, 1.4, NEVER, NEVER, NEVER, NEVER, 2}},
    [PL_ZEN_1_TO_3] = {{1.2, 1.2, 4, 0.5, NEVER, NEVER, 1}},
    [PL_LATER_ZEN] = {{0.4, 0.4, NEVER, NEVER, NEVER, NEVER, 1}},
    [PL_INTEL] = {{0.4, 0.9, 4, 0.5, NEVER, 0.5, 1}}};

static double l2_bytes(const struct pl_machine *machine)
{
    return machine->cache_bytes[1] ? (double)machine->cache_bytes[1] : 512 << 10;
}

double pl_cached_bytes(const struct pl_machine *machine, int threads)
{
    const int caches = threads < machine->l3_count ? threads : machine->l3_count;
    const double l3 = (double)machine->cache_bytes[2], l2 = l2_bytes(machine);
    return fmax(l3 > 0 ? l3 * caches : 16 * l2, l2 * threads);
}

struct pl_tuning pl_default_tuning(const struct pl_machine *machine, int threads)
{
    /* Waking a team and joining it takes longer as it grows, and no longer with a larger L2. */
    const double team = fmin(l2_bytes(machine), 1 << 20) * sqrt(threads / 2.0);
    const double near = l2_bytes(machine) * threads, far = pl_cached_bytes(machine, threads);
    const double units[PL_CHOICES] = {team, team, near, far, near, far, far};
    struct pl_tuning tuning = defaults[machine->family];
    for (int choice = 0; choice < PL_CHOICES; choice++)
        tuning.from[choice] *= units[choice];
    if (threads == 1)
        tuning.from[PL_TEAM_WITH_STORES] = tuning.from[PL_TEAM_WITHOUT_STORES] = NEVER;
    return tuning;
}

static struct pl_saved_tuning from_file;

static void load(void)
{
    pl_load_tuning(&from_file);
}

struct pl_saved_tuning *pl_saved_tuning(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return &from_file;
}

struct pl_tuning pl_tuning_for(int threads)
{
    const struct pl_saved_tuning *saved = pl_saved_tuning();
    const int row = pl_find_tuning(saved, threads);
    return row < saved->count ? saved->rows[row].tuning : pl_default_tuning(pl_machine(), threads);
}

void pl_set_tuning(struct pl_saved_tuning *saved, int threads, struct pl_tuning tuning)
{
    const int most = sizeof saved->rows / sizeof *saved->rows;
    int row = pl_find_tuning(saved, threads);
    const int oldest = saved->rows[0].threads == 1;
    if (row == most)
        memmove(saved->rows + oldest, saved->rows + oldest + 1,
                (size_t)(--row - oldest) * sizeof *saved->rows);
    else if (row == saved->count)
        saved->count++;
    saved->rows[row].threads = threads;
    saved->rows[row].tuning = tuning;
}

/* All or one: OpenMP wakes the whole team anyway, and any other count would move each thread's
 * share away from the cache and the memory node where the call before has left it. */
int pl_threads_for(double cost, bool stores)
{
    const int limit = cost > PL_UNTUNED_BYTES ? pl_thread_limit() : 1;
    if (limit == 1)
        return 1;
    const struct pl_tuning tuning = pl_tuning_for(limit);
    return pl_takes_team(&tuning, cost, stores) ? limit : 1;
}

int pl_place_for(double bytes, bool reduces, int threads)
{
    if (bytes <= PL_UNTUNED_BYTES)
        return 0;
    const struct pl_tuning tuning = pl_tuning_for(threads);
    return pl_tuned_place(&tuning, bytes, reduces) |
           (bytes > pl_cached_bytes(pl_machine(), threads) ? PL_BEYOND_CACHE : 0);
}
