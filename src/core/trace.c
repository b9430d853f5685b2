/* PLAIT_TRACE=1: where the time of the kernels goes. Asking for it is the one way to make the
 * library print. */
#include "core/trace.h"
#include "base/clock.h"
#include "base/settings.h"
#include "lang/formula.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NAMES = 1000, TABLE = 2048, SEQUENCES = 1024, PLACES = 16, MOST_SHOWN = 10 };

struct row {
    char name[PL_MAX_NAME + 1];
    char engine[200]; /* of the last call */
    long long calls;
    double seconds, bytes;
};

/* Static, so that counting cannot fail. Row MOST_NAMES takes the names that come too late. */
static struct row rows[MOST_NAMES + 1];
static int16_t table[TABLE]; /* rows by the hash of their name, plus one */
static int row_count;

static struct sequence {
    uint64_t hash;
    char name[PL_MAX_NAME + 1];
    long long runs;
    struct pl_saving saving; /* with the bytes of all runs */
    char *formula;
} sequences[SEQUENCES];

static double start; /* when the library was loaded, or the process forked */
static bool is_forked;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct row *new_row(const char *name)
{
    struct row *row = &rows[row_count++];
    *row = (struct row){0};
    snprintf(row->name, sizeof row->name, "%s", name);
    return row;
}

static struct row *find_row(const char *name)
{
    uint32_t place = 0;
    for (const char *c = name; *c; c++)
        place = (place ^ (unsigned char)*c) * 0x9E3779B1U;
    for (place = (place >> 16) % TABLE; table[place]; place = (place + 1) % TABLE)
        if (strcmp(rows[table[place] - 1].name, name) == 0)
            return &rows[table[place] - 1];
    if (row_count >= MOST_NAMES)
        return row_count == MOST_NAMES ? new_row("(others)") : &rows[MOST_NAMES];
    table[place] = (int16_t)(row_count + 1);
    return new_row(name);
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void forget_and_release(void)
{
    row_count = 0;
    memset(table, 0, sizeof table);
    for (int i = 0; i < SEQUENCES; i++)
        free(sequences[i].formula);
    memset(sequences, 0, sizeof sequences);
    release_lock();
}

static void start_child(void)
{
    start = pl_now();
    is_forked = true;
    forget_and_release();
}

void pl_trace(const char *kernel, const char *engine, double seconds, double bytes)
{
    take_lock();
    struct row *row = find_row(kernel);
    if (strncmp(row->engine, engine, sizeof row->engine - 1) != 0)
        snprintf(row->engine, sizeof row->engine, "%s", engine);
    row->calls++;
    row->seconds += seconds;
    row->bytes += bytes;
    release_lock();
}

/* A sequence has a few places to choose from. If all are taken, it replaces the rarest. */
void pl_trace_sequence(uint64_t hash, const char *name, struct pl_saving saving,
                       char *(*write_formula)(const void *sequence), const void *sequence)
{
    take_lock();
    struct sequence *first = &sequences[(hash >> 32) % (SEQUENCES / PLACES) * PLACES], *row = first;
    for (struct sequence *other = first; other < first + PLACES && row->hash != hash; other++)
        row = other->hash == hash || other->runs < row->runs ? other : row;
    if (row->hash != hash) {
        free(row->formula);
        *row = (struct sequence){.hash = hash};
        snprintf(row->name, sizeof row->name, "%s", name);
    }
    saving.bytes += row->saving.bytes;
    row->saving = saving;
    if (++row->runs == 2)
        row->formula = write_formula(sequence);
    release_lock();
}

/* A forked child reports its own calls only. */
__attribute__((constructor(102))) static void start_trace(void)
{
    if (!pl_tracing)
        return;
    start = pl_now();
    pthread_atfork(take_lock, release_lock, start_child);
}

static int slower_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static const double tick = 1e-12; /* a coarse clock may have seen no time at all */

static void print_row(const struct row *row, double all_seconds)
{
    fprintf(stderr, "%-24s %12lld %12.6f %6.1f%% %12.6g %9.2f%s%s\n", row->name, row->calls,
            row->seconds, 100 * row->seconds / (all_seconds + tick), 1e-6 * row->bytes,
            1e-9 * row->bytes / (row->seconds + tick), *row->engine ? "  " : "", row->engine);
}

static int better_first(const void *left, const void *right)
{
    const struct sequence *a = left, *b = right;
    if ((a->runs > 1) != (b->runs > 1))
        return a->runs > 1 ? -1 : 1;
    if (a->saving.bytes != b->saving.bytes)
        return a->saving.bytes > b->saving.bytes ? -1 : 1;
    return (a->runs < b->runs) - (a->runs > b->runs);
}

static void print_sequences(void)
{
    qsort(sequences, SEQUENCES, sizeof *sequences, better_first);
    int count = 0;
    while (count < SEQUENCES && sequences[count].runs > 1)
        count++;
    if (count > 0)
        fprintf(stderr, "\nSequences of calls that recur, and could each be one pass\n");
    for (int i = 0; i < count && i < MOST_SHOWN; i++) {
        const struct sequence *row = &sequences[i];
        fprintf(stderr, "\n# %s: %lld times, %d streams as %d, which saves %.6g MB\n%s", row->name,
                row->runs, row->saving.streams, row->saving.fused_streams, 1e-6 * row->saving.bytes,
                row->formula ? row->formula : "# These calls cannot be written as one formula.\n");
    }
    if (count > MOST_SHOWN)
        fprintf(stderr, "\n# And %d more, which save less.\n", count - MOST_SHOWN);
}

/* A process can hold Plait twice, in libplait and in libplait_blas, so the line names the file. */
static void print_no_calls(void)
{
    Dl_info found;
    fprintf(stderr, "Plait's kernels in process %ld: no calls reached %s\n", (long)getpid(),
            dladdr(rows, &found) ? found.dli_fname : "Plait");
}

/* After the program's own exit handlers, whose calls count too. */
__attribute__((destructor(101))) static void report(void)
{
    if (!pl_tracing)
        return;
    take_lock();
    qsort(rows, (size_t)row_count, sizeof *rows, slower_first);
    struct row total = {.name = "(total)"};
    for (int i = 0; i < row_count; i++) {
        total.calls += rows[i].calls;
        total.seconds += rows[i].seconds;
        total.bytes += rows[i].bytes;
    }
    if (row_count > 0) {
        fprintf(stderr, "Plait's kernels in process %ld\n%-24s %12s %12s %7s %12s %9s  %s\n",
                (long)getpid(), "kernel", "calls", "seconds", "share", "MB", "GB/s", "engine");
        for (int i = 0; i < row_count; i++)
            print_row(&rows[i], total.seconds);
        print_row(&total, total.seconds);
        double elapsed = pl_now() - start;
        fprintf(stderr, "Plait's share of the process's time: %.1f%% of %.6f seconds\n",
                100 * total.seconds / (elapsed + tick), elapsed);
        print_sequences();
    } else if (!is_forked) {
        print_no_calls();
    }
    forget_and_release();
}
