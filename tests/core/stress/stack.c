/* Any warm call runs in 64 KiB of stack. The calls run on a larger stack that is filled with a
 * pattern, which shows how far each has gone. Usage: test_stack */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
    LIMIT = 64 << 10,
    STACK = 1 << 20,
    PATTERN = 0xA5,
    LIST = 9,
    MOST_VIEWS = 400,
    LONGEST = 20000
};

static unsigned char stack[STACK];
static const plait_kernel *kernel;
static plait_view args[32], members[MOST_VIEWS];
static plait_status status;
static size_t most_used;

static void call(void)
{
    status = plait_run(device.ctx, kernel, args, plait_kernel_parameter_count(kernel));
}

static size_t stack_of_call(void)
{
    static ucontext_t caller, callee;
    memset(stack + STACK - 2 * (size_t)LIMIT, PATTERN, 2 * (size_t)LIMIT);
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
    callee.uc_link = &caller;
    makecontext(&callee, call, 0);
    swapcontext(&caller, &callee);
    size_t untouched = 0;
    while (untouched < STACK && stack[untouched] == PATTERN)
        untouched++;
    return STACK - untouched;
}

static void make_arguments(plait_type type, int64_t n, int64_t inc, int64_t batch)
{
    plait_view *member = members;
    for (int i = 0; i < plait_kernel_parameter_count(kernel); i++) {
        plait_parameter p;
        require_ok(plait_kernel_parameter(kernel, i, &p));
        plait_type own = p.is_integer || p.is_position ? PLAIT_I64 : p.is_real ? PLAIT_F64 : type;
        int entries = p.extent ? p.extent : (p.has_k ? LIST : 1) * (p.has_j ? LIST : 1);
        if (!p.is_vector) {
            args[i] = put_filled(own, entries * batch, 1);
            args[i] = entries > 1 ? plait_split(args[i], batch) : args[i];
            continue;
        }
        for (int k = 0; k < entries; k++) {
            const int64_t length = p.components ? n - n % p.components : n;
            plait_view whole = put_filled(own, n * inc * batch, p.is_index ? 0 : 1);
            member[k] = plait_batch(plait_slice(whole, 0, length, inc), batch, n * inc);
        }
        args[i] = entries > 1 ? plait_list(member, entries) : *member;
        member += entries;
    }
}

/* Gives the number of calls that the kernel took. */
static int check_kernel(bool every_shape)
{
    static const struct {
        plait_type type;
        int64_t n, inc, batch;
    } shapes[] = {{PLAIT_F64, LONGEST, 1, 1},
                  {PLAIT_F64, LONGEST, 2, 1},
                  {PLAIT_F32, 30, 1, 20},
                  {PLAIT_C64, LONGEST, 2, 1},
                  {PLAIT_F16, LONGEST, 1, 1}};
    int calls = 0;
    for (int s = 0; s < (every_shape ? COUNT(shapes) : 2); s++) {
        make_arguments(shapes[s].type, shapes[s].n, shapes[s].inc, shapes[s].batch);
        for (int mode = 0; mode <= every_shape; mode++) {
            require_ok(plait_set_reproducible(device.ctx, mode));
            if (plait_prepare(device.ctx, kernel, args, plait_kernel_parameter_count(kernel)))
                continue;
            const size_t used = stack_of_call();
            CHECKF(status == PLAIT_OK && used <= LIMIT, "%s, shape %d, mode %d: %zu bytes of stack",
                   plait_kernel_name(kernel), s, mode, used);
            most_used = used > most_used ? used : most_used;
            calls++;
        }
        free_vectors();
    }
    return calls;
}

/* Each of `count` values is live until all have been made. */
static void check_live_values(int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    fputs("kernel wide(in x, out y) -> (r) {\nlet v0 = x\n", file);
    for (int i = 1; i < count; i++)
        fprintf(file, "let v%d = v%d * x\n", i, i - 1);
    fputs("y = x\n", file);
    for (int i = count; i-- > 0;)
        fprintf(file, "y += v%d\n", i);
    fputs("r = norm(y) }", file);
    fclose(file);
    require_ok(plait_compile(device.ctx, text, NULL, &kernel));
    CHECK(check_kernel(false) == 2);
    free(text);
}

int main(void)
{
    device_open("cpu");
    require_ok(plait_set_threads(1));
    memset(stack, PATTERN, sizeof stack);
    const char *compiler = getenv("PLAIT_CC");
    const bool compiles = !compiler || strcmp(compiler, "none") != 0;
    for (int i = 0; !compiles && (kernel = plait_builtin(i)); i++)
        CHECKF(check_kernel(true) > 0, "%s: %s", plait_kernel_name(kernel), plait_last_error());
    require_ok(plait_find_kernel("wnrm2", &kernel));
    CHECK(check_kernel(false) == 2);
    check_live_values(505);
    check_live_values(700);
    printf("the deepest call took %zu bytes\n", most_used);
    return device_finish();
}
