/* `position`, in every way that a pass can be cut. */
#include "formula.h"

enum { OFFSET = 1000 };

static void check_lengths(plait_type type)
{
    const plait_kernel *kernel = compile("function next() = position + 1\n"
                                         "kernel f(inout x) -> (total) {\n"
                                         "x += position; total = sum(next()) }");
    const plait_kernel *fill = compile("kernel f(out x) { x = position }");
    const int lengths[] = {1, 2, 3, 7, 8, 9, 31, 100, 1027, device.is_cpu ? 3000001 : 70001};
    for (int l = 0; l < COUNT(lengths); l++) {
        const int n = lengths[l];
        double total = 0;
        plait_view whole = put_filled(type, n + 1, 0), x = plait_slice(whole, 1, n, 1);
        CHECK_OK(plait_prepare(device.ctx, fill, VIEWS(whole)));
        CHECK_OK(plait_prepare(device.ctx, kernel, VIEWS(x, plait_f64(&total, 1))));
        CALL(fill, whole);
        CALL(kernel, x, plait_f64(&total, 1));
        CHECK_ALL(whole, i > 0 ? 2 * i - 1 : 0);
        CHECK(total == 0.5 * n * (n + 1));
        CALL(fill, plait_slice(whole, n, n + 1, -1));
        CHECK_ALL(whole, n - i);
        free_vectors();
    }
}

/* Each member of a batch and of a list starts again, in each pass. */
static void check_members(void)
{
    enum { N = 20011, MEMBERS = 11 };
    plait_view x = put_filled(PLAIT_F32, (int64_t)N * MEMBERS, 0), list[MEMBERS];
    const plait_kernel *kernel = compile("kernel f(out x) { x = position }");
    const plait_view short_members = plait_batch(plait_slice(x, 0, MEMBERS, 1), N, MEMBERS);
    CHECK_OK(plait_prepare(device.ctx, kernel, VIEWS(short_members)));
    CALL(kernel, short_members);
    CHECK_ALL(x, i % MEMBERS);
    CALL(kernel, plait_batch(plait_slice(x, 0, N, 1), MEMBERS, N));
    CHECK_ALL(x, i % N);
    for (int k = 0; k < MEMBERS; k++)
        list[k] = plait_slice(x, (int64_t)k * N, N, 1);
    RUN("kernel f(inout v[k]) { v[k] += total(v[k] + position) - position }",
        plait_list(list, MEMBERS));
    CHECK_ALL(x, 2 * MEMBERS * (i % N));
    RUN("kernel f(out v[k]) { v[k] = -position }", plait_list(list, MEMBERS));
    CHECK_ALL(x, -(i % N));
}

static void check_offset(void)
{
    const plait_kernel *kernel = compile("kernel f(out x) { x = position - 16777216 }");
    plait_view x = put_filled(PLAIT_F32, 21, 0);
    plait_bound *bound;
    require_ok(plait_bind(device.ctx, kernel, VIEWS(x), &bound));
    CALL(kernel, x);
    CHECK_OK(plait_set_position_offset(device.ctx, 16777216 + OFFSET));
    CALL(kernel, x);
    CHECK_ALL(x, OFFSET + i); /* which f32 could not tell apart */
    CHECK_OK(plait_set_position_offset(device.ctx, 16777216 - OFFSET));
    CHECK(plait_set_position_offset(device.ctx, INT64_MAX) == PLAIT_ERR_ARGUMENT);
    CHECK_OK(plait_bound_run(bound));
    CHECK_ALL(x, i - OFFSET);
    CHECK_OK(plait_set_position_offset(device.ctx, 0));
    plait_bound_free(bound);
}

void check_position(void)
{
    check_lengths(PLAIT_F32);
    check_lengths(PLAIT_C64);
    check_members();
    check_offset();

    /* A name of the user's hides it, and the kernel stays in f32. */
    plait_view x = put_filled(PLAIT_F32, 5, 16777216);
    RUN("kernel f(scalar position, inout x) { let y = x + position; x = y - x }", plait_val(1), x);
    CHECK_ALL(x, 0);
    const plait_kernel *kernel;
    CHECK(plait_compile(device.ctx, "kernel f(scalar a) -> (r) { r = sum(position) }", NULL,
                        &kernel) == PLAIT_ERR_FORMULA &&
          strstr(plait_last_error(), "has none"));
}
