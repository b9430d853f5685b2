/* Whatever only moves elements keeps all their bits, those of signalling NaNs too. */
#include "formula.h"

enum { N = 77, MOST_BYTES = 2 * N * 16 };

/* Each 16 bits are a signalling NaN of some type, or the top of one, or part of a large integer. */
static plait_view put_nans(plait_type type, int inc, int which, char *bytes)
{
    static const uint16_t halves[] = {0x7c01, 0x7f81, 0x7ff1, 0xfc55, 0xff90, 0xfff3, 0x0001};
    for (int i = 0; i < MOST_BYTES / 2; i++)
        memcpy(bytes + 2 * (size_t)i, &halves[(i + which) % COUNT(halves)], 2);
    plait_view view = put_bytes(type, (int64_t)N * inc, bytes);
    view.length = N;
    view.inc = inc;
    return view;
}

static void check_holds(const char *name, plait_view view, const char *bytes)
{
    _Alignas(16) char got[MOST_BYTES];
    const size_t size = plait_type_size(view.type), step = size * (size_t)view.inc;
    view.length *= view.inc;
    view.inc = 1;
    require_ok(plait_transfer(device.ctx, view, plait_host(view.type, got, view.length)));
    int wrong = 0;
    for (size_t i = 0; i < N; i++)
        wrong += memcmp(got + i * step, bytes + i * step, size) != 0;
    CHECKF(wrong == 0, "%s changes %d elements of %s", name, wrong, plait_type_name(view.type));
}

void check_copies(void)
{
    static const plait_type types[] = {PLAIT_F32, PLAIT_C64,  PLAIT_F16,
                                       PLAIT_C16, PLAIT_BF16, PLAIT_CBF16};
    _Alignas(16) char a[MOST_BYTES], b[MOST_BYTES], c[MOST_BYTES];
    for (int inc = 1; inc <= 2; inc++) {
        for (int t = 0; t < COUNT(types); t++) {
            plait_view x = put_nans(types[t], inc, 0, a), y = put_nans(types[t], inc, 1, b);
            plait_view z = put_nans(types[t], inc, 2, c);
            CHECK_OK(plait_swap(device.ctx, x, y));
            check_holds("swap", x, b);
            check_holds("swap", y, a);
            CHECK_OK(plait_copy(device.ctx, x, z));
            check_holds("copy", z, b);
        }
        plait_view m = put_nans(PLAIT_I64, inc, 0, a), copy = put_nans(PLAIT_I64, inc, 1, b);
        RUN("kernel f(in integer m, out integer copy) { copy = m }", m, copy);
        check_holds("a formula", copy, a);
    }
    /* A converted copy is of the old value too. */
    const plait_view x = put_filled(PLAIT_F32, N, 3), half = new_vector(PLAIT_F16, N);
    RUN("kernel f(inout x, out any old) { old = x; x = 2 * x }", x, half);
    CHECK(get_number(half, 0).re == 3 && get_number(x, 0).re == 6);
}
