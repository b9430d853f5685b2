/* Gather and scatter. */
#include "formula.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REACH = 41, BATCH = 3 };

/* With more than REACH elements, indices repeat. */
static int index_at(int64_t i)
{
    return (int)(i * 17 % REACH);
}

static plait_view put_indices(plait_type type, int64_t length, int base)
{
    struct number *values = require_memory(length * sizeof *values);
    for (int64_t i = 0; i < length; i++)
        values[i].re = index_at(i) + base;
    plait_view indices = put_numbers(type, length, values);
    free(values);
    return base ? plait_from_one(indices) : indices;
}

static const plait_kernel *gather, *add;

static void check_gather(plait_type type, int base, int n)
{
    plait_view indices = put_indices(type, BATCH * n, base), first = plait_slice(indices, 0, n, 1);
    plait_view x = put_pattern(PLAIT_F64, BATCH * REACH, 0, 1), one = plait_slice(x, 0, REACH, 1);
    plait_view y = put_filled(PLAIT_F64, BATCH * n, 77), start = plait_slice(y, 0, n, 1);
    double sums[BATCH], want = 0;
    CALL(gather, first, one, start, plait_f64(sums, 1));
    CHECK_ALL(y, i < n ? pattern(0, index_at(i)) : 77);
    for (int i = 0; i < n; i++)
        want += pattern(0, index_at(i)) + n;
    CHECK(sums[0] == want);

    CALL(gather, plait_slice(indices, 0, n, 2), plait_reverse(plait_slice(x, 1, REACH, 3)), start,
         plait_f64(sums, 1));
    CHECK_ALL(start, pattern(0, 1 + 3 * (REACH - 1 - index_at(2 * i))));

    /* A batch that shares the indices, and one that shares the source. */
    CALL(gather, first, plait_split(x, BATCH), plait_split(y, BATCH), plait_f64(sums, BATCH));
    CHECK_ALL(y, pattern(0, i / n * REACH + index_at(i % n)));
    CALL(gather, plait_split(indices, BATCH), one, plait_split(y, BATCH), plait_f64(sums, BATCH));
    CHECK_ALL(y, pattern(0, index_at(i)));
    free_vectors();
}

static void check_add(plait_type type, int base, int n, int batch)
{
    double want[BATCH * 2 * REACH];
    for (int i = 0; i < COUNT(want); i++)
        want[i] = pattern(1, i);
    for (int i = 0; i < batch * n; i++)
        want[2 * (i / n * REACH + index_at(i))] += 2 * pattern(0, i) - 1;
    plait_view y = put_pattern(PLAIT_F64, COUNT(want), 1, 1);
    CALL(add, plait_split(put_indices(type, batch * n, base), batch),
         plait_split(put_pattern(PLAIT_F64, batch * n, 0, 1), batch),
         plait_split(plait_slice(y, 0, batch * REACH, 2), batch));
    CHECK_ALL(y, want[i]);
    free_vectors();
}

/* Terms that round show the order of the additions. */
static void check_order(bool reproducible)
{
    int n = device.is_cpu ? 400000 : 3000;
    float want[REACH] = {0};
    for (int i = 0; i < n; i++)
        want[index_at(i)] -= (float)(0.1 * pattern(0, i));
    plait_view y = put_filled(PLAIT_C32, REACH, 0);
    require_ok(plait_set_threads(3));
    require_ok(plait_set_reproducible(device.ctx, reproducible));
    RUN("kernel f(index i, in real x, inout y[i]) { y[i] -= complex(x, 1) }",
        put_indices(PLAIT_I32, n, 0), put_pattern(PLAIT_F32, n, 0, 0.1), y);
    require_ok(plait_set_reproducible(device.ctx, false));
    require_ok(plait_set_threads(0));
    CHECK_ALL(y, want[i]);
    CHECK(get_number(y, 0).im == -ceil((double)n / REACH));
}

/* Two index vectors, and half types. Elements that no index names keep their value. */
static void check_assignment(void)
{
    enum { N = 2 * REACH };
    plait_view y = put_filled(PLAIT_F16, REACH + 5, 77), z = put_pattern(PLAIT_F16, N, 1, 1);
    int32_t backwards[N];
    for (int i = 0; i < N; i++)
        backwards[i] = N - i;
    RUN("kernel f(index to, index from, in x, out y[to], inout z[from]) {\n"
        "    y[to] = x; z[from] = 2 * z[from] + x\n"
        "}",
        put_indices(PLAIT_I64, N, 0), plait_from_one(put_bytes(PLAIT_I32, N, backwards)),
        put_pattern(PLAIT_F16, N, 0, 1), y, z);
    CHECK_ALL(z, 2 * pattern(1, i) + pattern(0, N - 1 - i));
    const struct number *got = elements_of(y);
    for (int i = 0; i < REACH; i++)
        CHECK(got[index_at(i)].re == pattern(0, i) || got[index_at(i)].re == pattern(0, i + REACH));
    CHECK(got[REACH].re == 77 && got[REACH + 4].re == 77);
}

/* The bad index is in the last member, so every other would run first. */
static void check_out_of_range(plait_type type, int base, int64_t bad, int n, int batch)
{
    plait_view indices = put_indices(type, batch * n, base);
    int position = n - 1 - n / 4;
    int32_t narrow = (int32_t)bad;
    require_ok(plait_transfer(device.ctx,
                              type == PLAIT_I32 ? plait_i32(&narrow, 1) : plait_i64(&bad, 1),
                              plait_at(indices, (batch - 1) * n + position)));
    plait_view x = put_filled(PLAIT_F64, batch * n, 1),
               y = put_filled(PLAIT_F64, batch * REACH, 77);
    plait_view sums = put_filled(PLAIT_F64, batch, 77);
    char value[32], place[32];
    snprintf(value, sizeof value, " %.0f", (double)bad);
    snprintf(place, sizeof place, " %d", position);
    indices = plait_split(indices, batch);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, value, add, indices, plait_split(x, batch),
               plait_split(y, batch));
    CALL_FAILS(PLAIT_ERR_ARGUMENT, place, gather, indices, plait_split(y, batch),
               plait_split(x, batch), sums);
    CHECK_ALL(x, 1);
    CHECK_ALL(y, 77);
    CHECK_ALL(sums, 77);
    free_vectors();
}

static void check_bad_operands(void)
{
    enum { N = REACH };
    plait_view indices = put_indices(PLAIT_I32, N, 0), x = put_filled(PLAIT_F64, 2 * N, 1);
    plait_view low = plait_slice(x, 0, N, 1), high = plait_slice(x, N, N, 1), sum = plait_at(x, N);
    CALL_FAILS(PLAIT_ERR_TYPE, "'i'", add, low, low, high);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "length", add, plait_slice(indices, 0, N - 1, 1), low, high);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'i'", add, indices, low, plait_slice(high, 0, 0, 1));
    CALL_FAILS(PLAIT_ERR_TYPE, "'y'", add, indices, put_filled(PLAIT_F16, N, 0),
               put_filled(PLAIT_F16, N, 0));
    /* In place, an element would be read after another position had written it. */
    CALL_FAILS(PLAIT_ERR_OVERLAP, "'y'", gather, indices, low, low, sum);
    CALL_FAILS(PLAIT_ERR_OVERLAP, "'y'", add, indices, low, low);
    CALL_FAILS(PLAIT_ERR_OVERLAP, "'y'", add, plait_slice(indices, 0, 2, 1),
               plait_slice(x, N - 1, 2, 1), low);
    CHECK_ALL(x, 1);
}

void check_indices(void)
{
    static const int lengths[] = {0, 1, 7, 64, 1003};
    gather = compile("kernel f(index i, in x[i], out y) -> (r) { y = x[i]; r = sum(x[i] + n) }");
    add = compile("kernel f(index i, in x, inout y[i]) { y[i] += 2 * x; y[i] -= 1 }");
    for (plait_type type = PLAIT_I32; type <= PLAIT_I64; type++) {
        for (int base = 0; base < 2; base++) {
            for (int i = 0; i < COUNT(lengths); i++) {
                check_gather(type, base, lengths[i]);
                check_add(type, base, lengths[i], i % 2 ? BATCH : 1);
            }
            check_out_of_range(type, base, base - 1, 9, 1);
            check_out_of_range(type, base, base + REACH, 5003, BATCH);
            check_out_of_range(type, base, type == PLAIT_I32 ? INT32_MIN : INT64_MIN, 1, 1);
            check_out_of_range(type, base, type == PLAIT_I32 ? INT32_MAX : INT64_MAX, 70, 1);
        }
    }
    check_out_of_range(PLAIT_I64, 0, (INT64_C(1) << 32) + 1, 9, 1);
    check_bad_operands();
    check_assignment();
    check_order(true);
    if (device.is_cpu)
        check_order(false);
}
