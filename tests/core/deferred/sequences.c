/* Random sequences of calls give the same bits and statuses deferred as they do one by one.
 * Usage: test_sequences DEVICE COUNT [FIRST_SEED] */
#include "device.h"

#include <plait/deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VECTORS = 5, SCALARS = 64, MOST_CALLS = 7, MOST_PARAMS = 8, MOST_MEMBERS = 6, GAP = 3 };

static const char *const updates[] = {
    "axpy",
    "axpy",
    "axpby",
    "scal",
    "copy",
    "convert",
    "swap",
    "rot",
    "fill",
    "maxpy",
    "combine",
    "cg_step",
    "kernel wave(scalar a, in any x, inout y) { y = y * a + x / (2 + abs(x)) }",
    "kernel ramp(scalar real a, out y) { skip if a == 0; y = a * position / n }",
    "kernel fan(scalar a[k], in x, inout y[k]) { y[k] += a[k] * x }"};
static const char *const reductions[] = {
    "dot",
    "dot",
    "nrm2",
    "nrm2",
    "asum",
    "iamax",
    "mdot",
    "cg_update",
    "kernel gap(in x, in y) -> (apart, most) { apart = norm(x - y); most = max(abs1(y)) }",
    "kernel push(scalar a, in x, inout y) -> (size) { y += a * x; size = norm(y) }",
    "kernel tally(inout scalar total, in x) { total += sum(x) }"};

/* Each as it is found, and as a copy that the interpreter runs. */
static const plait_kernel *kernels[2][COUNT(updates) + COUNT(reductions)];

/* Vectors of two types, and scalars on the device. */
static struct pool {
    plait_view memory;
    void *start; /* the contents before a sequence */
} pools[3];

static struct scene {
    uint64_t seed;
    int64_t n, batch, inc, span;
    bool copies, is_reproducible;
} scene;

struct outcome {
    plait_status statuses[MOST_CALLS];
    double results[MOST_CALLS][MOST_PARAMS][2 * MOST_MEMBERS * 3];
    void *contents[COUNT(pools)];
};

static bool one_in(uint64_t *random, int count)
{
    return random_below(random, count) == 0;
}

static size_t bytes_of(plait_view view)
{
    return (size_t)view.length * plait_type_size(view.type);
}

/* Some vectors are so large or small that their squares leave the range. */
static void fill_pool(struct pool *pool, plait_type type, int64_t length, uint64_t *random)
{
    const double far = type_is_double(type)                   ? 1e170
                       : plait_type_size(real_type(type)) > 2 ? 1e24
                                                              : 1;
    pool->memory = new_vector(type, length);
    pool->start = require_memory(bytes_of(pool->memory));
    double scale = 1;
    for (int64_t i = 0; i < length; i++) {
        if (i % scene.span == 0 && length > SCALARS)
            scale = one_in(random, 8) ? far : one_in(random, 8) ? 1 / far : 1;
        store_number(type, pool->start, i,
                     (struct number){scale * random_real(random), scale * random_real(random)});
    }
}

static void set_scene(uint64_t seed)
{
    static const plait_type types[][2] = {{PLAIT_F64, PLAIT_F32},  {PLAIT_F64, PLAIT_F32},
                                          {PLAIT_F32, PLAIT_F16},  {PLAIT_F32, PLAIT_F64},
                                          {PLAIT_BF16, PLAIT_F32}, {PLAIT_C64, PLAIT_C32},
                                          {PLAIT_C32, PLAIT_F32}};
    uint64_t random = seed;
    const plait_type *pair = types[random_below(&random, COUNT(types))];
    /* The CPU runs shorter calls at once, and OpenCL on it gives them to one work-item. */
    const int64_t most = device.is_cpu || !strcmp(device.info->backend, "opencl") ? 40000 : 5000;
    scene.batch = one_in(&random, 4) ? 3 : 1;
    scene.n = (most - random_below(&random, most / 8)) / scene.batch;
    scene.inc = one_in(&random, 6) ? 2 : one_in(&random, 6) ? -1 : 1;
    scene.span = (scene.n * llabs(scene.inc) + GAP) * scene.batch;
    scene.copies = !one_in(&random, 4) && device.is_cpu;
    scene.is_reproducible = one_in(&random, 5);
    for (int i = 0; i < 2; i++)
        fill_pool(&pools[i], pair[i], (VECTORS + MOST_MEMBERS) * scene.span, &random);
    fill_pool(&pools[2], pair[0], SCALARS, &random);
    scene.seed = random_bits(&random);
}

/* Now and then it is shifted against its like, turned round, or too short. */
static plait_view vector_at(const struct pool *pool, int64_t number, uint64_t *random)
{
    const int64_t first = number * scene.span + one_in(random, 25);
    plait_view view = plait_slice(pool->memory, first, scene.n, llabs(scene.inc));
    view = (scene.inc < 0) != one_in(random, 40) ? plait_reverse(view) : view;
    view.length -= one_in(random, 80);
    return scene.batch > 1 && !one_in(random, 20)
               ? plait_batch(view, scene.batch, scene.span / scene.batch)
               : view;
}

static plait_view scalar_in(const plait_parameter *p, int64_t entries, double *host,
                            uint64_t *random)
{
    const plait_type type = pools[0].memory.type;
    const bool is_complex = type_is_complex(type) && !p->is_real;
    const plait_type host_type = is_complex ? PLAIT_C64 : PLAIT_F64;
    const int64_t length = entries * (p->writes || one_in(random, 10) ? scene.batch : 1);
    for (int i = 0; i < 2 * length; i++)
        host[i] = p->reads ? random_real(random) : 0;
    if (p->is_position)
        return plait_host(PLAIT_I64, host, length);
    if (one_in(random, 3) && is_complex == type_is_complex(type))
        return plait_slice(pools[one_in(random, 5) ? 0 : 2].memory, random_below(random, 3), length,
                           1);
    if (p->writes || entries > 1 || one_in(random, 3))
        return plait_host(host_type, host, length);
    if (one_in(random, 4))
        return plait_val((double)random_below(random, 2));
    return is_complex ? plait_cval(host[0], host[1]) : plait_val(host[0]);
}

static void make_call(int number, bool reduces, struct outcome *outcome, uint64_t *random)
{
    const plait_kernel *kernel =
        kernels[scene.copies][reduces ? COUNT(updates) + random_below(random, COUNT(reductions))
                                      : random_below(random, COUNT(updates))];
    const int count = plait_kernel_parameter_count(kernel);
    const int64_t members = 1 + random_below(random, MOST_MEMBERS);
    const struct pool *own = &pools[one_in(random, 10)];
    int64_t next = random_below(random, VECTORS);
    plait_view args[MOST_PARAMS], list[MOST_MEMBERS];
    plait_parameter p;
    for (int i = 0; i < count && plait_kernel_parameter(kernel, i, &p) == PLAIT_OK; i++) {
        const struct pool *pool = p.is_any ? &pools[one_in(random, 2)] : own;
        next = (next + !one_in(random, 6)) % VECTORS;
        for (int k = 0; p.is_vector && p.has_k && k < members; k++)
            list[k] = vector_at(pool, VECTORS - 1 + k, random);
        args[i] = !p.is_vector
                      ? scalar_in(&p, p.has_k ? members : 1, outcome->results[number][i], random)
                  : p.has_k ? plait_list(list, members)
                            : vector_at(pool, next, random);
    }
    plait_bound *bound = NULL;
    if (one_in(random, 5) && plait_bind(device.ctx, kernel, args, count, &bound) == PLAIT_OK)
        outcome->statuses[number] = plait_bound_run(bound);
    else
        outcome->statuses[number] = plait_run(device.ctx, kernel, args, count);
    plait_bound_free(bound);

    /* The call is done with its scalars on the host, and with its list. */
    memset(list, 0, sizeof list);
    for (int i = 0; i < count && plait_kernel_parameter(kernel, i, &p) == PLAIT_OK; i++)
        if (!p.writes || p.is_vector)
            memset(outcome->results[number][i], 0, sizeof outcome->results[number][i]);
}

static void play(bool defers, struct outcome *outcome)
{
    uint64_t random = scene.seed;
    *outcome = (struct outcome){0};
    require_ok(plait_set_reproducible(device.ctx, scene.is_reproducible));
    require_ok(plait_set_deferred(device.ctx, defers));
    for (int i = 0; i < COUNT(pools); i++) {
        const plait_view memory = pools[i].memory;
        require_ok(plait_transfer(device.ctx,
                                  plait_host(memory.type, pools[i].start, memory.length), memory));
    }
    const int count = 3 + (int)random_below(&random, MOST_CALLS - 2);
    for (int i = 0; i < count; i++)
        make_call(i, i == count - 1 ? !one_in(&random, 5) : one_in(&random, 5), outcome, &random);
    for (int i = 0; i < COUNT(pools); i++) {
        const plait_view memory = pools[i].memory;
        outcome->contents[i] = require_memory(bytes_of(memory));
        require_ok(plait_transfer(device.ctx, memory,
                                  plait_host(memory.type, outcome->contents[i], memory.length)));
    }
}

static void free_outcome(struct outcome *outcome)
{
    for (int i = 0; i < COUNT(pools); i++)
        free(outcome->contents[i]);
}

static void compare(const struct outcome *got, const struct outcome *want, int seed)
{
    CHECKF(!memcmp(got->statuses, want->statuses, sizeof got->statuses), "seed %d: statuses", seed);
    const double *a = &got->results[0][0][0], *b = &want->results[0][0][0];
    size_t r = 0;
    while (r < sizeof got->results / sizeof *a && same_real(a[r], b[r]))
        r++;
    CHECKF(r == sizeof got->results / sizeof *a, "seed %d: a result of call %zu is %a, not %a",
           seed, r / (sizeof *got->results / sizeof *a), a[r], b[r]);
    for (int p = 0; p < COUNT(pools); p++) {
        const plait_view memory = pools[p].memory;
        int64_t i =
            memcmp(got->contents[p], want->contents[p], bytes_of(memory)) ? 0 : memory.length;
        while (i < memory.length && same_number(load_number(memory.type, got->contents[p], i),
                                                load_number(memory.type, want->contents[p], i)))
            i++;
        CHECKF(i == memory.length, "seed %d: element %lld of pool %d", seed, (long long)i, p);
    }
}

/* A sequence is joined the second time, once it has been prepared. */
static void try_seed(int seed)
{
    static struct outcome want, got;
    set_scene((uint64_t)seed);
    play(false, &want);
    for (int time = 0; time < 2; time++) {
        play(true, &got);
        compare(&got, &want, seed);
        free_outcome(&got);
        require_ok(plait_prepare_deferred(device.ctx));
    }
    free_outcome(&want);
    for (int i = 0; i < COUNT(pools); i++)
        free(pools[i].start);
    free_vectors();
}

static void find_kernels(void)
{
    for (int i = 0; i < COUNT(updates) + COUNT(reductions); i++) {
        const char *text = i < COUNT(updates) ? updates[i] : reductions[i - COUNT(updates)];
        require_ok(strchr(text, '{') ? plait_compile(device.ctx, text, NULL, &kernels[0][i])
                                     : plait_find_kernel(text, &kernels[0][i]));
        require_ok(
            plait_compile(device.ctx, plait_kernel_formula(kernels[0][i]), NULL, &kernels[1][i]));
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        give_up("usage: test_sequences DEVICE COUNT [FIRST_SEED]");
    const int count = atoi(argv[2]), first = argc > 3 ? atoi(argv[3]) : 0;
    device_open(argv[1]);
    find_kernels();
    for (int seed = first; seed < first + count; seed++)
        try_seed(seed);
    plait_deferral deferral;
    require_ok(plait_get_deferral(device.ctx, &deferral));
    printf("%lld calls ran joined, in %lld passes\n", (long long)deferral.joined_calls,
           (long long)deferral.joined_passes);
    CHECK(deferral.joined_passes > count / 3);
    return device_finish();
}
