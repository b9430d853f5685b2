#include "stream.h"

#include <stdlib.h>
#include <string.h>

enum { LINE = 64, FEW_STREAMS = 4, MOST_METHODS = 5 };

bool held_to_avx2(void)
{
#ifdef __x86_64__
    const char *isa = getenv("PLAIT_ISA");
    return isa && strcmp(isa, "avx2") == 0 && __builtin_cpu_supports("avx512f");
#else
    return false;
#endif
}

int stream_bits(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return __builtin_cpu_supports("avx512f") && !held_to_avx2() ? 512 : 256;
#endif
    return 128;
}

static stream_loop *widest_loop(void)
{
#ifdef __x86_64__
    if (stream_bits() > 128)
        return stream_bits() == 512 ? stream_avx512 : stream_avx2;
#endif
    return stream_baseline;
}

void add_stream(struct streams *s, void *data, size_t element, bool reads, bool writes)
{
    int count = s->reads + s->updates + s->writes;
    int place = !writes ? s->reads++ : reads ? s->reads + s->updates++ : count;
    s->writes += writes && !reads;
    for (int i = count; i > place; i--)
        s->start[i] = s->start[i - 1], s->element[i] = s->element[i - 1];
    s->start[place] = (char *)data - (uintptr_t)data % LINE;
    s->element[place] = (int)element;
    const int unit = (int)(element & -element); /* a site need not be a power of two */
    if (count == 0 || unit < s->narrowest)
        s->narrowest = unit;
    if ((int)element > s->widest)
        s->widest = (int)element;
}

/* One way to move the streams. */
struct method {
    enum stream_mode mode;
    int parts;
};

static int list_methods(const struct streams *s, struct method *methods)
{
    int count = 0, streams = s->reads + s->updates + s->writes;
    methods[count++] = (struct method){ORDINARY, 1};
    methods[count++] = (struct method){PREFETCH, 1};
    if (s->updates + s->writes > 0)
        methods[count++] = (struct method){NON_TEMPORAL, 1};
    if (streams > FEW_STREAMS) {
        methods[count++] = (struct method){LONG_RUNS, 1};
        return count;
    }
    int parts = streams < 2 ? 6 : 9 / streams;
    methods[count++] = (struct method){s->writes ? NON_TEMPORAL : ORDINARY, parts};
    if (!s->writes)
        methods[count++] = (struct method){PREFETCH, parts};
    return count;
}

/* A part of a line is rounded up, unless that would take a wider stream past its last line. */
static size_t count_lines(const struct streams *s, int64_t n)
{
    return (n * s->narrowest + (s->narrowest == s->widest ? LINE - 1 : 0)) / LINE;
}

int stream_variants(const struct streams *streams, int64_t n, int threads, bool beyond_cache)
{
    struct method methods[MOST_METHODS];
    /* One thread is tried too, unless it is sure to lose, and a team unless the same. */
    bool both = threads > 1 && !beyond_cache && count_lines(streams, n) > 64;
    return list_methods(streams, methods) * (both ? 2 : 1);
}

void run_streams(const struct streams *streams, int64_t n, int threads, bool beyond_cache,
                 int variant, int64_t calls)
{
    struct method methods[MOST_METHODS];
    int count = list_methods(streams, methods);
    const struct method method = methods[variant % count];
    stream_loop *loop = widest_loop();
    size_t lines = count_lines(streams, n);
    if (threads == 1 || (variant < count && !beyond_cache)) {
        loop(streams, method.mode, method.parts, 0, lines * LINE, calls);
        return;
    }
    while (calls--) {
#pragma omp parallel for num_threads(threads)
        for (int t = 0; t < threads; t++)
            loop(streams, method.mode, method.parts, lines * t / threads * LINE,
                 lines * (t + 1) / threads * LINE, 1);
    }
}
