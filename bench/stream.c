/* The CPU's limit: the best streaming loop with a cell's reads and writes. */
#include "stream.h"
#include "job.h"

#include <stdio.h>
#include <stdlib.h>

static stream_loop *loop = stream_baseline;
static struct streams streams;
static size_t lines;
static int modes;

static bool open_stream(struct job *job, const char *name, const char *folder)
{
    (void)name, (void)folder;
    int bits = 128;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        loop = stream_avx512, bits = 512;
    else if (__builtin_cpu_supports("avx2"))
        loop = stream_avx2, bits = 256;
#endif
    snprintf(job->message, MESSAGE, "the best of plain, prefetching and non-temporal %d-bit loops",
             bits);
    return true;
}

static int bind_stream(struct job *job)
{
    const struct cell *cell = &job->cell;
    if (llabs(cell->inc) != 1)
        return 0;
    streams = (struct streams){0};
    for (int v = 0; v < vector_count(cell); v++) {
        char *line = (char *)job->vectors[v].data - (uintptr_t)job->vectors[v].data % 64;
        switch (ops[cell->op].access[v]) {
        case 'w': streams.write[streams.writes++] = line; break;
        case 'u': streams.update[streams.updates++] = line; break;
        default: streams.read[streams.reads++] = line; break;
        }
    }
    lines = (cell->n * cell->members * plait_type_size(cell->type) + 63) / 64;
    modes = streams.writes + streams.updates ? NON_TEMPORAL + 1 : PREFETCH + 1;
    /* One thread is tried too, unless it is sure to lose, and a team unless the same. */
    return modes * (cell->threads > 1 && !beyond_cache(cell) && lines > 64 ? 2 : 1);
}

static bool run_stream(struct job *job, int variant, int64_t calls)
{
    enum stream_mode mode = variant % modes;
    int threads = variant >= modes || beyond_cache(&job->cell) ? job->cell.threads : 1;
    if (threads == 1) {
        loop(&streams, mode, 0, lines * 64, calls);
        return true;
    }
    while (calls--) {
#pragma omp parallel for num_threads(threads)
        for (int t = 0; t < threads; t++)
            loop(&streams, mode, lines * t / threads * 64, lines * (t + 1) / threads * 64, 1);
    }
    return true;
}

const struct library stream_library = {"stream", open_stream, bind_stream, run_stream, 0};
