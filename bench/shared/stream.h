/* The CPU's limit: plain loops with a kernel's reads and writes, and next to no work between. */
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_STREAMS = 256 };

/* Start from zeros, and add the vectors. */
struct streams {
    int reads, updates, writes; /* in this order in the arrays */
    char *start[MAX_STREAMS];   /* aligned to 64 bytes */
    int element[MAX_STREAMS];   /* bytes */
    int narrowest, widest;
};

/* The loops touch whole cache lines, and leave no meaningful values in what they write. */
void add_stream(struct streams *streams, void *data, size_t element, bool reads, bool writes);

/* The ways to stream `n` elements with at most `threads`. The fastest one is the limit. */
int stream_variants(const struct streams *streams, int64_t n, int threads, bool beyond_cache);
void run_streams(const struct streams *streams, int64_t n, int threads, bool beyond_cache,
                 int variant, int64_t calls);

/* Whether PLAIT_ISA asks for AVX2 on a CPU with AVX-512. What Plait is compared to then follows. */
bool held_to_avx2(void);
int stream_bits(void);

enum stream_mode {
    ORDINARY,
    PREFETCH,
    NON_TEMPORAL,
    LONG_RUNS /* some pages of a stream at a time, as prefetchers can follow only so many */
};

/* Streams over the bytes [first, end) of the narrowest stream, both multiples of 64, and over the
 * same elements of the others, `calls` times. */
typedef void stream_loop(const struct streams *streams, enum stream_mode mode, int parts,
                         size_t first, size_t end, int64_t calls);

stream_loop stream_baseline, stream_avx2, stream_avx512;

#endif
