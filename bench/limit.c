/* The CPU's limit: the best streaming loop with a cell's reads and writes. */
#include "job.h"

#include <stdio.h>

static struct streams streams;

static bool open_stream(struct job *job, const char *name, const char *folder)
{
    (void)name, (void)folder;
    snprintf(job->message, MESSAGE,
             "the best of plain, prefetching, distant-stream and non-temporal %d-bit loops",
             stream_bits());
    return true;
}

/* The gaps in a batch are no longer than a line, so they are moved too. */
static int bind_stream(struct job *job)
{
    const struct cell *cell = &job->cell;
    const char *access = ops[cell->op].access;
    streams = (struct streams){0};
    if (cell->op == BUILTIN)
        find_streams(&job->workload, &streams);
    for (int v = 0; access[v]; v++)
        add_stream(&streams, job->vectors[v].data, plait_type_size(cell->type), access[v] != 'w',
                   access[v] == 'w' || access[v] == 'u');
    return stream_variants(&streams, cell_span(cell), cell->threads, cell->beyond_cache);
}

static bool run_stream(struct job *job, int variant, int64_t calls)
{
    const struct cell *cell = &job->cell;
    run_streams(&streams, cell_span(cell), cell->threads, cell->beyond_cache, variant, calls);
    return true;
}

const struct library stream_library = {"stream", open_stream, bind_stream, run_stream, 0};
