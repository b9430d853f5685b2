/* Memory stays flat over many calls, and over many formulas that are compiled, run and freed.
 * Usage: test_endurance DEVICE CALLS FORMULAS */
#include "device.h"
#include "text.h"
#include "usage.h"

enum { N = 64, ENTRIES = 5 };

static plait_view x, y, on_device, list[ENTRIES];
static const plait_kernel *own;
static plait_readback *readback;

/* y alternates between 0 and x, which holds ones. */
static bool call(long turn)
{
    plait_context *ctx = device.ctx;
    double got[ENTRIES] = {0};
    switch (turn % 8) {
    case 0: return !plait_axpy(ctx, plait_val(1), x, y);
    case 1: return !plait_dot(ctx, x, y, on_device);
    case 2:
        return !plait_readback_start(readback, on_device) && !plait_readback_wait(readback, got) &&
               got[0] == N;
    case 3:
        return !plait_mdot(ctx, plait_list(list, ENTRIES), y, plait_f64(got, ENTRIES)) &&
               got[ENTRIES - 1] == N;
    case 4: return !plait_run(ctx, own, (plait_view[]){x, y}, 2);
    case 5: return !plait_dot(ctx, plait_split(x, 2), plait_split(y, 2), plait_f64(got, 2));
    case 6: return plait_axpy(ctx, plait_val(1), x, on_device) == PLAIT_ERR_ARGUMENT;
    default: {
        plait_view z;
        return !plait_alloc(ctx, PLAIT_F64, N, &z) && !plait_free(ctx, &z);
    }
    }
}

/* On the CPU each formula is new. Elsewhere it repeats, and so comes from a cache. */
static bool compile_and_free(long turn)
{
    long factor = device.is_cpu ? turn : 2;
    double got = -1;
    const plait_kernel *kernel = NULL, *malformed = NULL;
    struct text text = {0};
    append(&text, "kernel f(in x) -> (r) { r = sum(x * %ld) }", factor);
    bool right = !plait_compile(device.ctx, text.chars, NULL, &kernel) &&
                 !plait_run(device.ctx, kernel, (plait_view[]){x, plait_f64(&got, 1)}, 2);
    text.chars[turn % (long)text.size] = '$';
    right &= plait_compile(device.ctx, text.chars, NULL, &malformed) == PLAIT_ERR_FORMULA;
    plait_kernel_free(kernel);
    free(text.chars);
    return right && got == (double)(N * factor);
}

/* The smallest block that is lost in one of eight turns would show. */
static void check_flat(const char *what, bool (*step)(long), long count, long allowance)
{
    long heap = 0, resident = 0, wrong = 0;
    for (long turn = 0; turn < count + count / 10; turn++) {
        if (turn == count / 10)
            heap = heap_bytes(), resident = resident_bytes();
        wrong += !step(turn);
    }
    require_ok(plait_wait(device.ctx));
    heap = heap_bytes() - heap;
    resident = resident_bytes() - resident;
    printf("%ld %s: the heap grew by %ld bytes, and the process by %ld\n", count, what, heap,
           resident);
    CHECKF(wrong == 0, "%ld went wrong: %s", wrong, plait_last_error());
    CHECK(heap < (device.is_cpu ? 4096 : 65536) + allowance * count && resident < 4 << 20);
}

int main(int argc, char **argv)
{
    if (!CHECK(argc == 4))
        return check_summary();
    device_open(argv[1]);
    long before = heap_bytes();
    void *volatile block = require_memory(100000);
    bool counted = heap_bytes() >= before + 100000;
    free(block);
    if (!counted || !device.info->has_f64)
        check_skip_all("this needs glibc's own allocator, and a device with f64");

    x = put_filled(PLAIT_F64, N, 1);
    y = put_filled(PLAIT_F64, N, 0);
    on_device = new_vector(PLAIT_F64, 1);
    for (int k = 0; k < ENTRIES; k++)
        list[k] = x;
    require_ok(plait_compile(device.ctx, "kernel f(in x, inout y) { y -= x }", NULL, &own));
    require_ok(plait_readback_create(device.ctx, PLAIT_F64, 1, &readback));
    check_flat("calls", call, strtol(argv[2], NULL, 10), 0);
    /* PoCL keeps about 2 KB of each program; tests/core/faults shows that Plait keeps nothing. */
    check_flat("formulas", compile_and_free, strtol(argv[3], NULL, 10), device.is_cpu ? 0 : 4096);
    return device_finish();
}
