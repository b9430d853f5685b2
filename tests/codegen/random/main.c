/* Random formulas against the oracle, and back ends against each other.
 * Usage: test_random DEVICE|ahead|jit SEED COUNT, where `ahead` takes the kernels that write.c
 * wrote, and `jit` waits for the run-time compiler. Both are held to the interpreter's bits. */
#include "device.h"
#include "oracle.h"
#include "random.plait.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS = 3, MOST_K = 11, MOST_J = 10 };

static const char *compiler; /* for `jit`, or NULL */

struct trial {
    struct tree tree;
    struct text text;
    struct shape shape;
    bool reproducible, compiles;
    operands before;
};

static int64_t size_of(const struct trial *t, int symbol)
{
    return place(&t->shape, &t->tree.symbols[symbol], t->shape.batch, 0, 0);
}

/* Half of the calls have ties and zeros, and a quarter have infinities and NaNs too. */
static double draw(uint64_t *state, int roughness)
{
    static const double specials[] = {0, -0.0, 1, -1, 0.5, INFINITY, -INFINITY, NAN};
    if (roughness < 2 || random_below(state, 4))
        return random_real(state);
    return specials[random_below(state, roughness == 2 || random_below(state, 8) ? 5 : 8)];
}

/* A compiler is started for each width of a list, and a wide one takes long. So with one, a formula
 * keeps its first lists, and few have long ones. */
static void draw_operands(struct trial *t, int call, uint64_t *state)
{
    static const int longest[CALLS] = {300, 20, 5000};
    struct shape *shape = &t->shape;
    shape->n = random_below(state, longest[call] / (t->tree.lists ? 3 : 1));
    shape->batch = random_below(state, 3) ? 1 : 3;
    shape->step = random_below(state, 4) ? 1 : 2;
    shape->reach = 1 + random_below(state, 50);
    if (call == 0 || (device.is_cpu && !t->compiles)) {
        bool wide = (device.is_cpu && !t->compiles) || t->tree.seed % 16 == 0;
        shape->k = wide ? random_below(state, MOST_K + 1) : 2;
        shape->k += shape->k == 0 && t->tree.folds; /* a fold of no members is real */
        shape->j = wide ? random_below(state, MOST_J + 1) : 2;
    }
    int roughness = (int)random_below(state, 4);
    for (int x = 0; x < t->tree.symbol_count; x++) {
        const struct symbol *s = &t->tree.symbols[x];
        t->before[x] = require_memory(size_of(t, x) * sizeof(struct number));
        for (int64_t i = 0; s->role != LET && i < size_of(t, x); i++) {
            struct number z = {draw(state, roughness), 0};
            z.im = draw(state, roughness);
            if (s->type >= PLAIT_I32)
                z.re = (double)(random_below(state, shape->reach) - (s->role == INDEX ? 0 : 9));
            t->before[x][i] = round_number(storage_type(&t->tree, s), z);
        }
    }
}

static plait_view argument(const struct shape *shape, const struct symbol *s, plait_view whole,
                           plait_view *members)
{
    if (!is_vector(s))
        return whole;
    for (int64_t entry = 0; entry < entry_count(shape, s); entry++) {
        members[entry] =
            plait_slice(whole, place(shape, s, 0, entry, 0), length_of(shape, s), shape->step);
        if (shape->batch > 1)
            members[entry] = plait_batch(members[entry], shape->batch, place(shape, s, 1, 0, 0));
    }
    return s->list ? plait_list(members, entry_count(shape, s)) : members[0];
}

/* The library reads PLAIT_CC when it first meets a signature. */
static void compile_loops(const plait_kernel *kernel, const plait_view *args, int count)
{
    plait_bound *bound = NULL;
    setenv("PLAIT_CC", compiler, 1);
    require_ok(plait_prepare(device.ctx, kernel, args, count));
    setenv("PLAIT_CC", "none", 1);
    require_ok(plait_bind(device.ctx, kernel, args, count, &bound));
    const char *engine = plait_bound_engine(bound);
    CHECKF(!strcmp(engine, "compiled at run time") || !strcmp(engine, "none"), "%s", engine);
    plait_bound_free(bound);
}

/* Runs `kernel` on `device`, and fills `got`. */
static bool call(const struct trial *t, const plait_kernel *kernel, bool compiles, operands got)
{
    static plait_view members[MOST_SYMBOLS][MOST_K];
    plait_view whole[MOST_SYMBOLS], args[MOST_SYMBOLS];
    int count = 0;
    for (int results = 0; results < 2; results++) {
        for (int x = 0; x < t->tree.symbol_count; x++) {
            const struct symbol *s = &t->tree.symbols[x];
            if (results ? s->role != RESULT : s->role >= RESULT)
                continue;
            whole[x] = put_numbers(storage_type(&t->tree, s), size_of(t, x), t->before[x]);
            args[count++] = argument(&t->shape, s, whole[x], members[x]);
        }
    }
    require_ok(plait_set_reproducible(device.ctx, t->reproducible));
    if (compiles)
        compile_loops(kernel, args, count);
    bool ran = CHECKF(plait_run(device.ctx, kernel, args, count) == PLAIT_OK, "%s\n%s",
                      plait_last_error(), t->text.chars);
    for (int x = 0; x < t->tree.symbol_count; x++) {
        got[x] = require_memory(size_of(t, x) * sizeof(struct number));
        if (t->tree.symbols[x].role != LET)
            get_numbers(whole[x], got[x]);
    }
    free_vectors();
    return ran;
}

static void compare(const struct trial *t, operands got, operands want, const char *judge)
{
    const struct shape *s = &t->shape;
    for (int x = 0; x < t->tree.symbol_count; x++) {
        for (int64_t i = 0; t->tree.symbols[x].role != LET && i < size_of(t, x); i++) {
            if (same_number(got[x][i], want[x][i]))
                continue;
            CHECK_FAIL("operand %d has (%a, %a) at %d, and %s (%a, %a)\n%s, scalars in %s%s, n %d, "
                       "batch %d, step %d, k %d, j %d\n%s",
                       x, got[x][i].re, got[x][i].im, (int)i, judge, want[x][i].re, want[x][i].im,
                       plait_type_name(t->tree.type), plait_type_name(t->tree.wide),
                       t->reproducible ? ", reproducible" : "", (int)s->n, (int)s->batch,
                       (int)s->step, (int)s->k, (int)s->j, t->text.chars);
            return;
        }
    }
    check_pass();
}

/* Holds the oracle to `kernel`, and `kernel` to `interpreted` on the CPU unless that is NULL. */
static void check_call(struct trial *t, const plait_kernel *kernel, const plait_kernel *interpreted)
{
    operands got = {0}, other = {0};
    bool ran = call(t, kernel, t->compiles, got);
    if (ran && interpreted) {
        struct device tested = device;
        device = cpu;
        if (call(t, interpreted, false, other))
            compare(t, got, other, "the interpreter");
        device = tested;
    }
    if (ran) {
        evaluate(&t->tree, &t->shape, device.fused || t->reproducible, t->before, got);
        compare(t, got, t->before, "the oracle");
    }
    for (int x = 0; x < MOST_SYMBOLS; x++) {
        free(got[x]);
        free(other[x]);
        free(t->before[x]);
        t->before[x] = NULL;
    }
}

static const plait_kernel *compile(plait_context *ctx, const struct trial *t)
{
    const plait_kernel *kernel = NULL;
    CHECKF(plait_compile(ctx, t->text.chars, NULL, &kernel) == PLAIT_OK, "%s\n%s",
           plait_last_error(), t->text.chars);
    return kernel;
}

/* The loops that were compiled ahead, and nothing else, are built to call this. */
static atomic_bool compiled_loop_ran;

void __sanitizer_cov_trace_pc(void)
{
    atomic_store_explicit(&compiled_loop_ran, true, memory_order_relaxed);
}

static const plait_kernel *find_ahead(const struct trial *t)
{
    const plait_kernel *kernel = NULL;
    if (t->tree.seed >= AHEAD)
        give_up("no kernel was compiled ahead for this seed");
    require_ok(plait_generated_kernel(device.ctx, &plait_kernels_random[t->tree.seed], &kernel));
    compiled_loop_ran = false;
    return kernel;
}

static void check_formula(uint64_t seed, bool ahead)
{
    static struct trial t;
    generate(&t.tree, seed, ahead);
    t.text = (struct text){0};
    print_tree(&t.text, &t.tree);
    t.reproducible = !ahead && seed % 3 == 0;
    t.compiles = compiler;

    /* Sums have the same bits on one ISA, and in reproducible mode on all devices. */
    bool same_bits = ahead || compiler || (!t.tree.has_maths && t.reproducible && !device.is_cpu);
    const plait_kernel *kernel = ahead ? find_ahead(&t) : compile(device.ctx, &t);
    const plait_kernel *interpreted = same_bits ? compile(cpu.ctx, &t) : NULL;
    uint64_t state = ~seed;
    for (int i = 0; kernel && i < CALLS * (ahead || compiler ? 4 : 1); i++) {
        draw_operands(&t, i % CALLS, &state);
        check_call(&t, kernel, interpreted);
    }
    if (ahead)
        CHECKF(compiled_loop_ran, "no compiled loop ran for\n%s", t.text.chars);
    else
        plait_kernel_free(kernel);
    plait_kernel_free(interpreted);
    free(t.text.chars);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: %s DEVICE|ahead|jit SEED COUNT\n", argv[0]);
        return 2;
    }
    bool ahead = !strcmp(argv[1], "ahead");
    if (!strcmp(argv[1], "jit")) {
        const char *setting = getenv("PLAIT_CC");
        compiler = strdup(setting ? setting : "");
        setenv("PLAIT_CC", "none", 1);
    }
    device_open(ahead || compiler ? "cpu" : argv[1]);
    if (!device.info->has_f64)
        check_skip_all("the formulas use f64, which the device lacks");
    uint64_t first = strtoull(argv[2], NULL, 10), count = strtoull(argv[3], NULL, 10);
    for (uint64_t seed = first; seed - first < count; seed++)
        check_formula(seed, ahead);
    return device_finish();
}
