/* Lengths and offsets beyond what 32 bits, or one f32 accumulator, can hold. */
#include "sparse.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int64_t giga = INT64_C(1) << 30;

static void check_far_offsets(enum kernel_id id)
{
    int64_t inc = giga + 1, table[] = {2 * inc, 0, inc};
    size_t bytes = (2 * inc + 1) * sizeof(float);
    float *far = map_sparse(bytes), near[] = {1, 10, 100}, sums[3] = {0};
    if (!far)
        return;
    for (int i = 0; i < 3; i++)
        far[i * inc] = (float)i + 1;
    plait_view x = plait_slice(plait_f32(far, 1), 0, 3, inc), y = plait_f32(near, 3);
    if (id == DOT) {
        CHECK_OK(plait_dot(cpu.ctx, x, y, plait_f32(sums, 1)));
        CHECK_OK(plait_dot(cpu.ctx, plait_reverse(x), y, plait_f32(sums + 1, 1)));
        CHECK_OK(plait_dot_f32(3, far + 2 * inc, -inc, near, 1, sums + 2));
        CHECK(sums[0] == 321 && sums[1] == 123 && sums[2] == 123);
    } else {
        plait_view one = plait_val(1), first = plait_f32(far, 1);
        CHECK_OK(plait_axpy(cpu.ctx, one, y, x));
        CHECK_OK(plait_axpy(cpu.ctx, one, plait_split(y, 3), plait_batch(first, 3, inc)));
        CHECK_OK(plait_axpy(cpu.ctx, one, plait_split(y, 3), plait_offsets(first, table, 3)));
        CHECK(far[0] == 13 && far[inc] == 122 && far[2 * inc] == 204);
    }
    munmap(far, bytes);
}

static void check_far_position(void)
{
    int64_t n = 2 * giga + 77, position = 0;
    plait_view x;
    if (device.is_cpu) {
        x = plait_f16(map_sparse(2 * n), n);
        if (!x.data)
            return;
        madvise(x.data, 2 * n, MADV_HUGEPAGE); /* far fewer faults, where the system allows it */
    } else if (plait_alloc(device.ctx, PLAIT_F16, n, &x) == PLAIT_OK) {
        CHECK_OK(plait_copy(device.ctx, plait_slice(put_filled(PLAIT_F16, 1, 0), 0, n, 0), x));
    } else {
        check_skip("%s", plait_last_error());
        return;
    }
    require_ok(plait_transfer(device.ctx, put_filled(PLAIT_F16, 1, 3), plait_at(x, n - 5)));
    CHECK_OK(plait_iamax(device.ctx, x, plait_i64(&position, 1)));
    CHECK(position == n - 5);
    if (device.is_cpu)
        munmap(x.data, 2 * n);
    else
        require_ok(plait_free(device.ctx, &x));
}

/* One element repeated: a plain f32 sum would stall at 2^24 terms. */
static void check_long_sum(enum kernel_id id, int64_t n)
{
    double term = id == DOT ? 1 : 0.1f, want = id == NRM2 ? sqrt((double)n) * term : n * term;
    plait_view x = plait_slice(put_filled(PLAIT_F32, 1, term), 0, n, 0);
    float got = 0;
    plait_view result = plait_f32(&got, 1);
    CHECK_OK(id == DOT    ? plait_dot(device.ctx, x, x, result)
             : id == ASUM ? plait_asum(device.ctx, x, result)
                          : plait_nrm2(device.ctx, x, result));
    CHECKF(near_real(got, want, id == DOT ? 0 : 0x1p-16 * want),
           "%s of %lld terms is %.9g, not %.9g", catalog[id].name, (long long)n, got, want);
}

/* Beyond the caches, and beyond one launch of one element an item; the factor is on the device. */
static void check_long_update(enum kernel_id id, int64_t n)
{
    float *host = require_memory((n + 2) * sizeof *host);
    for (int64_t i = 0; i < n + 2; i++)
        host[i] = (float)(i % 1000003);
    plait_view whole = put_bytes(PLAIT_F32, n + 2, host), y = plait_slice(whole, 1, n, 1);
    if (id == SCAL)
        CHECK_OK(plait_scal(device.ctx, put_filled(PLAIT_F32, 1, 2), y));
    else
        CHECK_OK(plait_copy(device.ctx, put_bytes(PLAIT_F32, n, host + 2), y));
    require_ok(plait_transfer(device.ctx, whole, plait_f32(host, n + 2)));
    int64_t wrong = 0;
    for (int64_t i = 0; i < n + 2; i++) {
        bool inside = i > 0 && i <= n;
        int64_t want = inside && id == COPY ? (i + 1) % 1000003 : i % 1000003;
        wrong += host[i] != (float)(inside && id == SCAL ? 2 * want : want);
    }
    CHECKF(wrong == 0, "%s of %lld elements: %lld are wrong", catalog[id].name, (long long)n,
           (long long)wrong);
    free(host);
}

void check_huge(const struct signature *sig)
{
    enum kernel_id id = sig->id;
    bool f32 = !strcmp(sig->name, "f32"), gpu = device.info->memory == PLAIT_DEVICE_POINTER;
    if (f32 && device.is_cpu && (id == DOT || id == AXPY))
        check_far_offsets(id);
    if (quick)
        return;
    /* An OpenCL device may be a slow one, so it gets lengths that only just show each fault. */
    bool fast = device.is_cpu || gpu;
    if (f32 && (id == DOT || id == ASUM || id == NRM2))
        check_long_sum(id, gpu || (fast && id == DOT) ? giga : giga / 32);
    if (f32 && (id == SCAL || id == COPY))
        check_long_update(id, (gpu ? giga / 4 : giga / 64) + 1);
    if (fast && id == IAMAX && sig->type == PLAIT_F16)
        check_far_position();
    free_vectors();
}
