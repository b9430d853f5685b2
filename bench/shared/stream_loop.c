/* Compiled once for each vector width, as the function STREAM_LOOP. */
#include "stream.h"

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

enum { LINE = 64, UNROLL = 4, AHEAD = 1024, LONG_RUN = 16384, MAX_UNROLLED = 8 };

typedef long long vector __attribute__((vector_size(WIDTH), may_alias));

INLINE void put(enum stream_mode mode, vector *to, vector value)
{
    if (mode == NON_TEMPORAL)
        STORE_AROUND_CACHE(to, value);
    else
        *to = value;
}

enum use { READ, UPDATE, WRITE };

/* Moves `count` SIMD vectors of one stream. */
INLINE void move(enum use use, enum stream_mode mode, char *at, int count, vector *values)
{
    vector *p = (vector *)at;
    UNROLLED
    for (int u = 0; u < count; u++) {
        if (mode == PREFETCH && u * WIDTH % LINE == 0)
            __builtin_prefetch((char *)(p + u) + AHEAD);
        if (use == READ)
            values[u] ^= p[u];
        else if (use == UPDATE)
            put(mode, p + u, p[u] ^ values[u]);
        else
            put(mode, p + u, values[u]);
    }
}

/* A few streams of one width, whose counts are constants, so that the loop over them unrolls. */
struct shape {
    int reads, updates, writes;
    char *start[MAX_UNROLLED];
};

/* A stream at a time, so that stores fill whole lines. Where nothing is stored, `sums` keeps the
 * loads. */
INLINE void step(const struct shape *s, enum stream_mode mode, size_t at, int count, vector *sums)
{
    vector own[UNROLL] = {sums[0], sums[1], sums[2], sums[3]};
    vector *values = s->updates + s->writes ? own : sums;
    UNROLLED
    for (int k = 0; k < s->reads + s->updates + s->writes; k++)
        move(k < s->reads                ? READ
             : k < s->reads + s->updates ? UPDATE
                                         : WRITE,
             mode, s->start[k] + at, count, values);
}

INLINE void pass_of_shape(const struct shape *s, enum stream_mode mode, size_t at, size_t end,
                          vector *sums)
{
    for (; at + UNROLL * WIDTH <= end; at += UNROLL * WIDTH)
        step(s, mode, at, UNROLL, sums);
    for (; at < end; at += WIDTH)
        step(s, mode, at, 1, sums);
}

/* Any streams, `run` bytes of the narrowest at a time. Returns where it stopped. */
INLINE size_t runs(const struct streams *s, enum stream_mode mode, size_t at, size_t end,
                   size_t run, int count, vector *sums)
{
    const int ends[] = {s->reads, s->reads + s->updates, s->reads + s->updates + s->writes};
    int shift = __builtin_ctz(s->narrowest);
    for (; at + run <= end; at += run) {
        UNROLLED
        for (int use = READ; use <= WRITE; use++)
            for (int k = use == READ ? 0 : ends[use - 1]; k < ends[use]; k++) {
                size_t scale = s->element[k] >> shift;
                char *p = s->start[k] + at * scale, *stop = p + run * scale;
                for (; p < stop; p += count * WIDTH)
                    move(use, mode, p, count, sums);
            }
    }
    return at;
}

INLINE void pass_of_any(const struct streams *s, enum stream_mode mode, size_t at, size_t end,
                        vector *sums)
{
    if (mode == LONG_RUNS)
        at = runs(s, PREFETCH, at, end, LONG_RUN, UNROLL, sums);
    at = runs(s, mode, at, end, 4 * LINE, UNROLL, sums);
    runs(s, mode, at, end, LINE, 1, sums);
}

/* Goes through several distant parts of the streams at once, each starting at another place in a
 * page. Returns where it stopped. */
INLINE size_t pass_in_parts(const struct streams *s, const struct shape *shape,
                            enum stream_mode mode, int parts, size_t first, size_t end,
                            vector *sums)
{
    enum { PAGE = 4096, RUN = UNROLL * WIDTH };
    size_t pages = (end - first) / parts / PAGE;
    size_t length = pages > 1 ? (pages - 1) * PAGE + 1280 : 0;
    for (size_t done = 0; done < length; done += RUN)
        for (size_t at = first + done; at < first + parts * length; at += length) {
            if (shape->reads < 0)
                runs(s, mode, at, at + RUN, RUN, UNROLL, sums);
            else
                step(shape, mode, at, UNROLL, sums);
        }
    return first + parts * length;
}

/* Without a shape, `reads` is -1. */
INLINE void loop(const struct streams *s, int reads, int updates, int writes, enum stream_mode mode,
                 int parts, size_t first, size_t end, int64_t calls)
{
    static _Thread_local volatile vector sink;
    /* AMD's memory takes lines of zeros faster than any others, by half. */
    const vector seed = (vector){0} + 0x0123456789ABCDEF;
    vector sums[UNROLL] = {seed, seed, seed, seed};
    struct shape shape = {reads, updates, writes, {0}};
    UNROLLED
    for (int k = 0; k < reads + updates + writes; k++)
        shape.start[k] = s->start[k];
    while (calls--) {
        size_t at = first;
        if (parts > 1 && mode != LONG_RUNS)
            at = pass_in_parts(s, &shape, mode, parts, first, end, sums);
        if (reads < 0)
            pass_of_any(s, mode, at, end, sums);
        else
            pass_of_shape(&shape, mode, at, end, sums);
        __asm__ volatile("" ::: "memory"); /* each call really loads and stores */
    }
    sink = sink ^ sums[0] ^ sums[1] ^ sums[2] ^ sums[3];
#ifdef __SSE2__
    if (mode == NON_TEMPORAL)
        _mm_sfence();
#endif
}

/* Runs the streams if they have these counts. The mode becomes a constant too. */
INLINE bool try_shape(const struct streams *s, int reads, int updates, int writes,
                      enum stream_mode mode, int parts, size_t first, size_t end, int64_t calls)
{
    if (reads >= 0 && (s->reads != reads || s->updates != updates || s->writes != writes ||
                       s->narrowest != s->widest || mode == LONG_RUNS))
        return false;
    if (mode == ORDINARY)
        loop(s, reads, updates, writes, ORDINARY, parts, first, end, calls);
    else if (mode == PREFETCH)
        loop(s, reads, updates, writes, PREFETCH, parts, first, end, calls);
    else if (mode == NON_TEMPORAL)
        loop(s, reads, updates, writes, NON_TEMPORAL, parts, first, end, calls);
    else
        loop(s, reads, updates, writes, LONG_RUNS, parts, first, end, calls);
    return true;
}

#define SHAPE(reads, updates, writes) \
    try_shape(streams, reads, updates, writes, mode, parts, first, end, calls)

void STREAM_LOOP(const struct streams *streams, enum stream_mode mode, int parts, size_t first,
                 size_t end, int64_t calls)
{
    (void)(SHAPE(1, 0, 0) || SHAPE(2, 0, 0) || SHAPE(3, 0, 0) || SHAPE(5, 0, 0) || SHAPE(1, 0, 1) ||
           SHAPE(2, 0, 1) || SHAPE(4, 0, 3) || SHAPE(0, 1, 0) || SHAPE(1, 1, 0) || SHAPE(2, 1, 0) ||
           SHAPE(0, 2, 0) || SHAPE(1, 2, 0) || SHAPE(2, 2, 0) || SHAPE(0, 3, 0) || SHAPE(1, 3, 0) ||
           SHAPE(3, 3, 0) || SHAPE(4, 3, 0) || SHAPE(-1, 0, 0));
}
