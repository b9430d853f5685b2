/* The suites that are made of trials. */
#include "suites.h"
#include "trial.h"

#include <math.h>

enum { SHORT_MAX = 130 };

static uint64_t seed;

/* Makes a suite's trials the same whatever else runs. */
static void seed_suite(const struct signature *sig, uint64_t suite)
{
    seed = suite << 8 | sig->id;
    for (const char *c = sig->name; *c; c++)
        seed = random_bits(&seed) + (uint64_t)*c;
}

/* One contiguous vector of each operand, anywhere. */
static struct shape single(int64_t n)
{
    struct shape s = {.n = n, .layout = PLAIT_SINGLE, .inc = 1, .misalignment = MIXED};
    s.place = (enum place)random_below(&seed, 3);
    s.list = 1 + (int)random_below(&seed, n > 40 ? 5 : MAX_LIST);
    s.data_seed = random_bits(&seed);
    s.form_seed = random_bits(&seed);
    return s;
}

static struct shape batch(int64_t n, int64_t count, plait_layout layout)
{
    struct shape s = single(n);
    s.count = count;
    s.layout = layout;
    return s;
}

static int64_t short_length(void)
{
    return 1 + random_below(&seed, SHORT_MAX);
}

static int64_t length_to_move(const struct signature *sig, int64_t bytes)
{
    int64_t each = 0;
    for (int p = 0; p < sig->param_count; p++) {
        int flags = sig->kernel->params[p], streams = (flags & INOUT) == INOUT ? 2 : 1;
        if (flags & LIST && sig->list > 0)
            streams *= sig->list;
        if (!(flags & SCALAR))
            each += streams * (int64_t)plait_type_size(param_type(sig, p));
    }
    return bytes / (each ? each : 1) + short_length();
}

/* Enough for three threads, as each takes at most half of L2; or for many work-groups. */
static int64_t threaded_length(const struct signature *sig)
{
    int64_t l2 = cpu.info->cache_bytes[1];
    return length_to_move(sig, device.is_cpu && l2 ? l2 / 2 * 3 : 3 << 18);
}

void check_lengths(const struct signature *sig)
{
    seed_suite(sig, 1);
    for (int64_t n = 0; n <= SHORT_MAX; n = quick ? 8 * n + 1 : n + 1) {
        struct shape s = single(n);
        if (device.is_cpu && !quick) { /* each length meets the guard pages at both ends */
            s.place = AT_START;
            trial_check(sig, s);
            s.place = AT_END;
        }
        trial_check(sig, s);
    }
    for (int list = 0; sig->list == ANY_LIST && list <= MAX_LIST; list++) {
        struct shape s = single(short_length());
        s.list = list;
        trial_check(sig, s);
    }
}

/* All operands at each offset within a cache line; the other suites place them apart. */
void check_alignments(const struct signature *sig)
{
    seed_suite(sig, 2);
    int count = quick ? 2 : 64 / (int)plait_type_size(real_type(sig->type));
    for (int i = 0; i < count; i++) {
        struct shape s = single(short_length() + (i % 2 && !quick ? 512 : 0));
        s.place = INSIDE;
        s.misalignment = i;
        trial_check(sig, s);
    }
}

void check_increments(const struct signature *sig)
{
    static const int incs[] = {MIXED, -1, 2, MIXED, 3, -2, MIXED};
    seed_suite(sig, 3);
    for (int i = 0; i <= SHORT_MAX; i += quick ? 71 : device.is_cpu ? 1 : 3) {
        struct shape s = single(quick ? short_length() : i);
        s.inc = incs[i % COUNT(incs)];
        s.shares = true;
        trial_check(sig, s);
    }
}

static void check_batch(const struct signature *sig, int64_t n, int64_t count, plait_layout layout)
{
    if (layout == PLAIT_POINTERS && !device.info->has_pointers)
        return; /* main reports the skip, once */
    struct shape s = batch(n, count, layout);
    s.inc = random_below(&seed, 3) ? 1 : MIXED;
    s.shares = random_below(&seed, 2);
    s.shortcuts = random_below(&seed, 2);
    trial_check(sig, s);
}

void check_batches(const struct signature *sig)
{
    static const plait_layout layouts[] = {PLAIT_STRIDED, PLAIT_POINTERS, PLAIT_OFFSETS, 0};
    static const int sizes[][2] = {{5, 0},  {0, 3},   {7, 1},   {1, 70}, {3, 300},
                                   {16, 9}, {32, 33}, {100, 5}, {257, 3}};
    seed_suite(sig, 4);
    for (int i = 0; i < COUNT(layouts); i++) {
        check_batch(sig, 1 + random_below(&seed, 40), 2 + random_below(&seed, 9), layouts[i]);
        for (int j = 0; j < COUNT(sizes) && !quick; j++)
            check_batch(sig, sizes[j][0], sizes[j][1], layouts[i]);
    }
    if (quick || !sig->is_core)
        return;
    int64_t total = threaded_length(sig), n = 24 + random_below(&seed, 17);
    check_batch(sig, n, total / n, layouts[random_below(&seed, COUNT(layouts))]);
    check_batch(sig, total / 3, 3, layouts[random_below(&seed, COUNT(layouts))]);
}

void check_aliasing(const struct signature *sig)
{
    seed_suite(sig, 5);
    for (int i = 0; i < (quick ? 1 : 12); i++) {
        struct shape s =
            batch(short_length() * (i == 4 ? 30 : 1), 3, i % 3 == 2 ? 0 : PLAIT_SINGLE);
        s.inc = i % 2 ? MIXED : 1;
        s.aliased = true;
        trial_check(sig, s);
    }
}

/* NaN, infinities, signed zeros and subnormals anywhere, with coefficients that skip or drop. */
void check_specials(const struct signature *sig)
{
    seed_suite(sig, 6);
    for (int i = 0; i < (quick ? 1 : 16); i++) {
        struct shape s = i % 2 ? single(short_length()) : batch(short_length() / 4, 9, 0);
        s.data = sig->kernel->reduction && i % 4 != 3 ? RARE : SPECIALS;
        s.inc = i % 3 == 2 ? MIXED : 1;
        s.shortcuts = true;
        trial_check(sig, s);
    }
}

static void check_data(const struct signature *sig, int64_t n, enum data data, int exponent)
{
    struct shape s = single(n);
    s.data = data;
    s.exponent = exponent;
    s.inc = random_below(&seed, 4) ? 1 : MIXED;
    trial_check(sig, s);
}

/* From the least subnormal to where the norm only just fits. */
static void check_norm_range(const struct signature *sig, int64_t n, int steps)
{
    const struct format *format = type_format(sig->type);
    int low = ilogb(format->least), high = format->max_exponent - 2;
    if (real_type(sig->type) != PLAIT_F16)
        high -= ilogb((double)n) / 2;
    for (int i = 0; i <= steps; i++) {
        check_data(sig, n, SCALED, low + (high - low) * i / steps);
        check_data(sig, n, SPREAD, high - (high - low) * i / (steps + 1));
    }
}

/* The hard data of each reduction, within a lane, a block and a thread, and across them. */
void check_ranges(const struct signature *sig)
{
    enum reduction reduction = sig->kernel->reduction;
    int64_t lengths[] = {70, 2, 1000, 20011, threaded_length(sig)};
    seed_suite(sig, 7);
    for (int i = 0; reduction && i < (quick ? 1 : COUNT(lengths) - !sig->is_core); i++) {
        int64_t n = lengths[i];
        bool few = quick || n > 1000;
        if (reduction == SUM) {
            check_data(sig, n, CONSTANT, 0);
            continue;
        }
        check_data(sig, n, ZEROS, 0);
        for (int j = 0; j < (few ? 1 : 6); j++) {
            check_data(sig, n, RARE, 0);
            check_data(sig, n, NANS, 0);
            check_data(sig, n, TIES, 0);
        }
        if (reduction == NORM)
            check_norm_range(sig, n, few ? 1 : 40);
    }
}

/* Around the powers of two at which blocks and work-groups end, and then with threads. */
void check_large(const struct signature *sig)
{
    seed_suite(sig, 8);
    if (quick) {
        trial_check(sig, single(sig->list ? 1100 : 4200));
        return;
    }
    for (int64_t n = 256; n <= (sig->is_core ? 16384 : 4096); n *= sig->is_core ? 2 : 4)
        trial_check(sig, single(n - 1 + random_below(&seed, 3)));
    struct shape s = single((sig->is_core ? 9000 : 2000) + short_length());
    s.inc = MIXED;
    trial_check(sig, s);
    if (sig->is_core)
        trial_check(sig, single(threaded_length(sig)));

    /* Beyond the last cache, a write-only vector takes another kind of store. */
    int64_t l3 = device.info->cache_bytes[2];
    if (device.is_cpu && sig->is_core && type_is_double(sig->type) && l3 <= 64 << 20 &&
        (sig->id == COPY || sig->id == FIELD_MUL_SCALE))
        trial_check(sig, single(length_to_move(sig, l3)));
}

static void check_same_bits(const struct signature *sig, struct shape s)
{
    static const struct {
        int threads, inc;
        enum place place;
    } forms[] = {{1, 1, AT_START}, {3, MIXED, INSIDE}, {2, 1, INSIDE}, {1, 1, AT_START},
                 {8, 1, AT_END},   {1, -1, INSIDE},    {5, 2, INSIDE}};
    struct digest first = {0, 0};
    for (int i = 0; i < (quick ? 2 : s.n * s.count > 50000 ? 3 : COUNT(forms)); i++) {
        require_ok(plait_set_threads(forms[i].threads));
        s.inc = forms[i].inc;
        s.place = forms[i].place;
        s.form_seed = random_bits(&seed);
        struct digest d = trial_digest(&device, sig, s);
        if (i == 0)
            first = d;
        else
            CHECKF(d.results == first.results && d.elements == first.elements,
                   "%s: with %d threads, the bits differ from those of aligned vectors on one",
                   trial_description(), forms[i].threads);
    }
    require_ok(plait_set_threads(0));
}

/* A reduction's bits do not depend on threads, alignment, increments or the run. */
void check_bits(const struct signature *sig)
{
    seed_suite(sig, 9);
    if (sig->kernel->reduction != SUM && sig->kernel->reduction != NORM)
        return;
    check_same_bits(sig, batch(300 + short_length(), 1, PLAIT_SINGLE));
    if (quick)
        return;
    check_same_bits(sig, batch(short_length(), 7, 0));
    check_same_bits(sig, batch(5000 + short_length(), 1, PLAIT_SINGLE));
    if (sig->is_core)
        check_same_bits(sig, batch(threaded_length(sig), 1, PLAIT_SINGLE));
}
