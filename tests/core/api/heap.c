/* A warm call takes nothing from the heap. This program replaces glibc's allocator to count. */
#include "device.h"

#include <dlfcn.h>
#include <errno.h>
#include <plait/deferred.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool counting;
static atomic_int count;
static void *callers[1 << 18];

#if defined(__GLIBC__) && !defined(SANITIZED)
#define EXPORTED __attribute__((visibility("default")))

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t),
    *__libc_memalign(size_t, size_t);

static void *note(void *caller, void *memory)
{
    if (counting)
        callers[count++ % COUNT(callers)] = caller;
    return memory;
}

EXPORTED void *malloc(size_t size)
{
    return note(__builtin_return_address(0), __libc_malloc(size));
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    return note(__builtin_return_address(0), __libc_calloc(nmemb, size));
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    return note(__builtin_return_address(0), __libc_realloc(ptr, size));
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return note(__builtin_return_address(0), __libc_memalign(alignment, size));
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = note(__builtin_return_address(0), __libc_memalign(alignment, size));
    return *memptr ? 0 : ENOMEM;
}

static const bool can_count = true;
#else
static const bool can_count = false;
#endif

/* On the CPU everything counts. A driver allocates as it likes, so there only libplait does. */
static int allocations_in(void (*work)(void))
{
    count = 0;
    counting = true;
    work();
    counting = false;
    int found = 0;
    for (int i = 0; i < count && i < COUNT(callers); i++) {
        Dl_info place;
        found +=
            device.is_cpu || (dladdr(callers[i], &place) && strstr(place.dli_fname, "libplait"));
    }
    return found;
}

static plait_view x, y, on_device, list[5];
static const plait_kernel *own;
static plait_bound *bound;
static plait_readback *readback;
static double host[1000];

static void compile_own(void)
{
    require_ok(plait_compile(device.ctx, "kernel f(in x, inout y) -> (r) { y -= x; r = norm(y) }",
                             NULL, &own));
}

static void run_own(void)
{
    CHECK_OK(plait_run(device.ctx, own, (plait_view[]){x, y, plait_f64(host, 1)}, 3));
}

static void run_bound(void)
{
    CHECK_OK(plait_bound_run(bound));
}

static void run_sequence(void)
{
    CHECK_OK(plait_axpy(device.ctx, plait_val(2), x, y));
    run_own();
}

static void run_builtins(void)
{
    plait_context *ctx = device.ctx;
    plait_view xs = plait_split(x, 100), ys = plait_split(y, 100);
    CHECK_OK(plait_axpy(ctx, plait_val(2), x, y));
    CHECK_OK(plait_axpy(ctx, plait_f64(host, 100), xs, ys));
    CHECK_OK(plait_dot(ctx, x, plait_reverse(y), on_device));
    CHECK_OK(plait_dot(ctx, xs, ys, plait_f64(host, 100)));
    CHECK_OK(plait_mdot(ctx, plait_list(list, COUNT(list)), x, plait_f64(host, COUNT(list))));
    CHECK_OK(plait_readback_start(readback, on_device));
    CHECK_OK(plait_readback_wait(readback, host));
    if (device.is_cpu)
        CHECK_OK(plait_nrm2_f64(x.length, x.data, 1, host));
}

int main(int argc, char **argv)
{
    if (!can_count)
        check_skip_all("allocations are counted only with glibc's allocator, and no sanitizer's");
    device_open_from(argc, argv);
    CHECKF(allocations_in(compile_own) > 0, "the counter misses the library's allocations");
    require_ok(plait_readback_create(device.ctx, PLAIT_F64, 1, &readback));
    for (int64_t n = 100; n <= (device.is_cpu ? 1000000 : 10000); n *= 100) {
        x = put_filled(PLAIT_F64, n, 1);
        y = put_filled(PLAIT_F64, n, 2);
        on_device = new_vector(PLAIT_F64, 1);
        for (int k = 0; k < COUNT(list); k++)
            list[k] = y;
        run_builtins();
        int found = allocations_in(run_builtins);
        CHECKF(found == 0, "%d allocations in warm calls of length %d", found, (int)n);

        CHECK_OK(plait_prepare(device.ctx, own, (plait_view[]){x, y, plait_f64(host, 1)}, 3));
        found = allocations_in(run_own);
        CHECKF(found == 0, "%d allocations in a prepared call of length %d", found, (int)n);

        CHECK_OK(plait_bind(device.ctx, own, (plait_view[]){x, y, on_device}, 3, &bound));
        found = allocations_in(run_bound);
        CHECKF(found == 0, "%d allocations in a bound call of length %d", found, (int)n);

        CHECK_OK(plait_set_deferred(device.ctx, 1));
        run_sequence();
        CHECK_OK(plait_prepare_deferred(device.ctx));
        run_sequence(); /* OpenCL may finish compiling at the first launch */
        found = allocations_in(run_sequence);
        CHECKF(found == 0, "%d allocations in a known sequence of length %d", found, (int)n);
        CHECK_OK(plait_set_deferred(device.ctx, 0));
    }
    return device_finish();
}
