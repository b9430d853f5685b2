/* Plain streaming loops: an operation's reads and writes, with next to no work between. */
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include <stddef.h>

enum stream_mode { ORDINARY, PREFETCH, NON_TEMPORAL };

/* The vectors are aligned to 64 bytes. */
struct streams {
    int reads, writes, updates;
    char *read[5], *write[3], *update[3];
};

/* Streams over the bytes [first, end), both multiples of 64, `calls` times. */
typedef void stream_loop(const struct streams *streams, enum stream_mode mode, size_t first,
                         size_t end, long calls);

stream_loop stream_baseline, stream_avx2, stream_avx512;

#endif
