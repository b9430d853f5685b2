/* Arguments that a kernel must refuse. */
#include "api.h"

#include <string.h>

static plait_context *ctx;
static plait_view x, y, z, two, result;

/* The same memory, read as another type. */
static plait_view as(plait_type type, plait_view v)
{
    v.offset = v.offset * 8 / (int64_t)plait_type_size(type);
    v.type = (uint8_t)type;
    return v;
}

static plait_view first(plait_view v, int64_t length)
{
    return plait_slice(v, 0, length, 1);
}

static void check_nulls(void)
{
    const plait_kernel *axpy = NULL;
    plait_view args[] = {two, x, y, z}, null = plait_vector(x.memory, PLAIT_F64, NULL, x.length);
    require_ok(plait_find_kernel("axpy", &axpy));
    REFUSED(PLAIT_ERR_ARGUMENT, "'ctx'", plait_axpy(NULL, two, x, y));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_axpy(ctx, two, null, y));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy(ctx, two, x, null));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_axpy(ctx, plait_f64(NULL, 1), x, y));
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'", plait_dot(ctx, x, y, plait_f64(NULL, 1)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, plait_offsets(x, NULL, 2)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_field_neg(ctx, plait_list(NULL, 2)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'ctx'", plait_run(NULL, axpy, args, 3));
    REFUSED(PLAIT_ERR_ARGUMENT, "'kernel'", plait_run(ctx, NULL, args, 3));
    REFUSED(PLAIT_ERR_ARGUMENT, "'args'", plait_run(ctx, axpy, NULL, 3));
    REFUSED(PLAIT_ERR_ARGUMENT, "'count'", plait_run(ctx, axpy, args, 2));
    REFUSED(PLAIT_ERR_ARGUMENT, "'count'", plait_prepare(ctx, axpy, args, 4));
    CHECK(plait_call_axpy(ctx, &two, NULL, &y) == PLAIT_ERR_ARGUMENT);
    if (device.is_cpu) {
        double *members[] = {watched_host, NULL};
        REFUSED(PLAIT_ERR_ARGUMENT, "'x'",
                plait_scal(ctx, two, plait_pointers(PLAIT_HOST, PLAIT_F64, members, 4, 2)));
    }

    null.length = 0;
    CHECK_OK(plait_axpy(ctx, two, null, null));
    CHECK_OK(plait_field_neg(ctx, plait_list(NULL, 0)));
}

static void check_lengths(void)
{
    plait_view h = plait_f64(watched_host, 4);
    REFUSED(PLAIT_ERR_ARGUMENT, "plait_axpy: argument 'y' has length 5, but 'x' has length 6",
            plait_axpy(ctx, two, first(x, 6), first(y, 5)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy(ctx, plait_val(0), x, first(y, 0)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, first(x, -1)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'z'", plait_axpy_zpbx(ctx, two, x, y, first(z, 7), two));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_scal(ctx, first(z, 2), x));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_scal(ctx, first(z, 0), x));
    REFUSED(PLAIT_ERR_ARGUMENT, "'h'", plait_rotm(ctx, x, y, h));
    REFUSED(PLAIT_ERR_ARGUMENT, "'h'", plait_rotm(ctx, x, y, two));
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'", plait_dot(ctx, x, y, h));
}

static void check_types(void)
{
    plait_view index = as(PLAIT_I64, result), cx = as(PLAIT_C32, x), cy = as(PLAIT_C32, y);
    REFUSED(PLAIT_ERR_TYPE, "'y'", plait_axpy(ctx, two, x, as(PLAIT_F32, y)));
    REFUSED(PLAIT_ERR_TYPE, "'y'", plait_copy(ctx, x, cy));
    REFUSED(PLAIT_ERR_TYPE, "'y'", plait_convert(ctx, cx, y));
    REFUSED(PLAIT_ERR_TYPE, "'x'", plait_scal(ctx, two, as(PLAIT_I64, x)));
    REFUSED(PLAIT_ERR_TYPE, "'a'", plait_scal(ctx, index, x));
    REFUSED(PLAIT_ERR_TYPE, "'a'", plait_scal(ctx, plait_cval(2, 0), x));
    REFUSED(PLAIT_ERR_TYPE, "'c'", plait_rot(ctx, cx, cy, plait_cval(1, 0), two));
    REFUSED(PLAIT_ERR_TYPE, "'x'", plait_rotm(ctx, cx, cy, plait_f64(watched_host, 5)));
    REFUSED(PLAIT_ERR_TYPE, "'result'", plait_dot(ctx, cx, cy, result));
    REFUSED(PLAIT_ERR_TYPE, "'result'", plait_dot(ctx, x, y, index));
    REFUSED(PLAIT_ERR_TYPE, "'result'", plait_iamax(ctx, x, result));
    REFUSED(PLAIT_ERR_TYPE, "'result'",
            plait_iamax(ctx, plait_slice(x, 0, INT64_C(1) << 32, 0), as(PLAIT_I32, result)));
    /* A later release's types are no integers, nor anything else. */
    for (int type = PLAIT_CQ8 + 1; type < 256; type += 61) {
        plait_view made, vector = x, scalar = result;
        vector.type = scalar.type = (uint8_t)type;
        REFUSED(PLAIT_ERR_TYPE, "'x'", plait_scal(ctx, two, vector));
        REFUSED(PLAIT_ERR_TYPE, "'a'", plait_scal(ctx, scalar, x));
        REFUSED(PLAIT_ERR_TYPE, "'result'", plait_iamax(ctx, x, scalar));
        REFUSED(PLAIT_ERR_TYPE, "'type'", plait_alloc(ctx, type, 1, &made));
        CHECK(plait_type_size(type) == 0 && !strcmp(plait_type_name(type), "unknown"));
    }
}

static void check_forms(void)
{
    plait_view bad[] = {x, x, x, x, {0}, two, plait_list(&x, 1)};
    bad[0].layout = 99;
    bad[1].memory = 99;
    bad[2].reserved[1] = 1;
    bad[3].reserved[0] = 1;
    bad[4].type = PLAIT_F64;
    for (int i = 0; i < COUNT(bad); i++)
        REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, bad[i]));
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'", plait_dot(ctx, x, y, two));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_scal(ctx, plait_list(&two, 1), x));
}

static void check_batches(void)
{
    plait_view xs = plait_split(x, 2), ys = plait_split(y, 2);
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy(ctx, two, xs, plait_batch(first(y, 4), 3, 4)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy(ctx, two, xs, first(y, 4)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_axpy(ctx, first(z, 3), xs, ys));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, plait_split(x, 3)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, plait_batch(x, -1, 8)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'", plait_dot(ctx, xs, ys, result));
}

/* A fault in a late member must stop the passes over the early ones too. */
static void check_lists(void)
{
    plait_view a[6], c = first(z, 2);
    for (int k = 0; k < COUNT(a); k++)
        a[k] = plait_slice(watched, 2 * k, 2, 1);
    plait_view last = a[5];
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_field_neg(ctx, x));
    REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_field_neg(ctx, plait_list(a, -1)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'b'",
            plait_field_add_mul(ctx, plait_list(a, 2), plait_list(a + 2, 3), c));
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'",
            plait_mdot(ctx, plait_list(a, 6), c, plait_f64(watched_host, 5)));
    a[5] = first(last, 1);
    REFUSED(PLAIT_ERR_ARGUMENT, "'a", plait_field_neg(ctx, plait_list(a, 6)));
    a[5] = as(PLAIT_F32, last);
    REFUSED(PLAIT_ERR_TYPE, "'a", plait_field_neg(ctx, plait_list(a, 6)));
    a[5] = plait_list(a, 1);
    REFUSED(PLAIT_ERR_ARGUMENT, "'a", plait_field_neg(ctx, plait_list(a, 6)));
}

static void check_overflow(void)
{
    int64_t big = INT64_C(1) << 61;
    plait_view far = x;
    far.offset = big;
    const plait_view bad[] = {first(x, big),
                              first(x, INT64_MAX),
                              far,
                              plait_slice(x, 0, 8, big),
                              plait_slice(x, 0, 2, INT64_MIN),
                              plait_slice(x, 0, INT64_C(1) << 32, INT64_C(1) << 32),
                              plait_batch(x, big, 8),
                              plait_batch(x, 2, big),
                              plait_batch(x, 3, INT64_MIN)};
    for (int i = 0; i < COUNT(bad); i++)
        REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, bad[i]));
}

static void check_memory(void)
{
    plait_view foreign = plait_f64(watched_host, 8), crooked = result;
    if (device.is_cpu) {
        foreign.memory = PLAIT_DEVICE_POINTER;
        REFUSED(PLAIT_ERR_ARGUMENT, "'a'", plait_scal(ctx, plait_at(foreign, 0), x));
    }
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_axpy(ctx, two, foreign, y));
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_axpy(ctx, two, x, foreign));
    crooked.data = (char *)crooked.data + 4;
    REFUSED(PLAIT_ERR_ARGUMENT, "'result'", plait_dot(ctx, x, y, crooked));
    if (x.memory == PLAIT_CL_MEM) { /* it knows its size */
        REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, first(x, 1 << 20)));
        return;
    }
    foreign.memory = PLAIT_CL_MEM;
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, foreign));
    crooked = x;
    crooked.data = (char *)crooked.data + 4;
    REFUSED(PLAIT_ERR_ARGUMENT, "'x'", plait_scal(ctx, two, crooked));
}

void check_bad_input(void)
{
    ctx = device.ctx;
    x = plait_slice(watched, 0, 8, 1);
    y = plait_slice(watched, 16, 8, 1);
    z = plait_slice(watched, 32, 8, 1);
    two = plait_val(2);
    result = plait_f64(watched_host, 1);
    check_nulls();
    check_lengths();
    check_types();
    check_forms();
    check_batches();
    check_lists();
    check_overflow();
    check_memory();
}
