/* Compiled once for each vector width, as the function STREAM_LOOP. */
#include "stream.h"

#include <stdlib.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined __AVX512F__
#define WIDTH 64
#define STORE_AROUND_CACHE(to, value) _mm512_stream_si512((__m512i *)(to), value)
#elif defined __AVX2__
#define WIDTH 32
#define STORE_AROUND_CACHE(to, value) _mm256_stream_si256(to, value)
#elif defined __SSE2__
#define WIDTH 16
#define STORE_AROUND_CACHE(to, value) _mm_stream_si128(to, value)
#else
#define WIDTH 16
#define STORE_AROUND_CACHE(to, value) (*(to) = (value))
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

enum { LINE = 64, UNROLL = 4, AHEAD = 1024 };

typedef long long vector __attribute__((vector_size(WIDTH), may_alias));

INLINE void put(enum stream_mode mode, vector *to, vector value)
{
    if (mode == NON_TEMPORAL)
        STORE_AROUND_CACHE(to, value);
    else
        *to = value;
}

/* Moves `count` SIMD vectors of each stream, a stream at a time so that stores fill whole lines.
 * Where nothing is stored, `sums` keeps the loads. */
INLINE void step(const struct streams *s, enum stream_mode mode, size_t at, int count, vector *sums)
{
    vector own[UNROLL] = {sums[0], sums[1], sums[2], sums[3]};
    vector *values = s->updates + s->writes ? own : sums;
    UNROLLED
    for (int k = 0; k < s->reads + s->updates + s->writes; k++) {
        int update = k - s->reads, write = update - s->updates;
        vector *p = (vector *)((update < 0  ? s->read[k]
                                : write < 0 ? s->update[update]
                                            : s->write[write]) +
                               at);
        UNROLLED
        for (int u = 0; u < count; u++) {
            if (mode == PREFETCH && u * WIDTH % LINE == 0)
                __builtin_prefetch((char *)(p + u) + AHEAD);
            if (update < 0)
                values[u] ^= p[u];
            else if (write < 0)
                put(mode, p + u, p[u] ^ values[u]);
            else
                put(mode, p + u, values[u]);
        }
    }
}

INLINE void loop(const struct streams *s, enum stream_mode mode, size_t first, size_t end,
                 long calls)
{
    static _Thread_local volatile vector sink;
    vector sums[UNROLL] = {sink, sink, sink, sink};
    while (calls--) {
        size_t at = first;
        for (; at + UNROLL * WIDTH <= end; at += UNROLL * WIDTH)
            step(s, mode, at, UNROLL, sums);
        for (; at < end; at += WIDTH)
            step(s, mode, at, 1, sums);
        __asm__ volatile("" ::: "memory"); /* each call really loads and stores */
    }
    sink = sums[0] ^ sums[1] ^ sums[2] ^ sums[3];
#ifdef __SSE2__
    if (mode == NON_TEMPORAL)
        _mm_sfence();
#endif
}

/* The counts of streams become constants here, so that the loops over them unroll. */
#define SHAPE(r, w, u)                                                  \
    if (s.reads == (r) && s.writes == (w) && s.updates == (u)) {        \
        s.reads = (r), s.writes = (w), s.updates = (u);                 \
        mode == ORDINARY   ? loop(&s, ORDINARY, first, end, calls)      \
        : mode == PREFETCH ? loop(&s, PREFETCH, first, end, calls)      \
                           : loop(&s, NON_TEMPORAL, first, end, calls); \
        return;                                                         \
    }

void STREAM_LOOP(const struct streams *streams, enum stream_mode mode, size_t first, size_t end,
                 long calls)
{
    struct streams s = *streams;
    SHAPE(1, 0, 0)
    SHAPE(2, 0, 0)
    SHAPE(5, 0, 0)
    SHAPE(1, 1, 0)
    SHAPE(4, 3, 0)
    SHAPE(0, 0, 1)
    SHAPE(1, 0, 1)
    SHAPE(0, 0, 2)
    SHAPE(1, 0, 2)
    SHAPE(2, 0, 2)
    SHAPE(0, 0, 3)
    SHAPE(1, 0, 3)
    SHAPE(3, 0, 3)
    SHAPE(4, 0, 3)
    abort(); /* an operation was added without its shape */
}
