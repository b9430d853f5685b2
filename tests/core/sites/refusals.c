/* Formulas and calls with sites that are refused, and what their messages say. */
#include "sites.h"

static void check_formulas(void)
{
    static const char *const cases[][2] = {
        {"kernel f(out x[65]) { x = 0 }", "a site has 1 to 64 components"},
        {"kernel f(out x[0]) { x = 0 }", "declared as 'x', with no length"},
        {"kernel f(inout x[3]) { x[3] = 0 }", "write x[0] to x[2] for one"},
        {"kernel f(in x[3], out y) { y = x[c] }", "or x alone for each in turn"},
        {"kernel f(in x[3], out y) { y = x }",
         "this value has 3 components, but is assigned to one"},
        {"kernel f(inout x[3]) { x[0] = x }", "this value has 3 components"},
        {"kernel f(in x[3], out y[6]) { y = x }",
         "'x' has 3 components, but others in this statement have 6"},
        {"kernel f(in x[3], out y[6]) { let t = x; y = t }", "'t' has 3 components"},
        {"kernel f(out x[3]) { x[0] = 1; x[2] = 1 }", "component 1 of the output 'x' is never set"},
        {"kernel f(out x[3]) { x[0] = 1; x = x[1] }",
         "component 1 of the output 'x' is read before"},
        {"kernel f(in x[3]) -> (r) { r = total(x) }", "differs for each element; reduce it"},
        {"kernel f(in x[3], inout m) { m = total(m) }", "folds the components of a site"},
        {"kernel f(in x[3], out m) { m = total(x * sum(x)) }", "a reduction stands outside it"},
        {"kernel f(in x[3], out v[k]) { v[k] = x[0] }", "both lists and sites"},
        {"kernel f(in x[3], out m) { x[0] = 1; m = 0 }", "cannot write to 'x'"}};
    for (int i = 0; i < COUNT(cases); i++) {
        const plait_kernel *kernel = NULL;
        CHECKF(plait_compile(device.ctx, cases[i][0], NULL, &kernel) != PLAIT_OK &&
                   strstr(plait_last_error(), cases[i][1]),
               "%s: not \"%s\", but: %s", cases[i][0], cases[i][1], plait_last_error());
    }
}

#define REFUSES(status, words, kernel, ...)                                 \
    CHECKF(plait_run(device.ctx, kernel, VIEWS(__VA_ARGS__)) == (status) && \
               strstr(plait_last_error(), words),                           \
           "not %s with \"%s\"; the last error is: %s", #status, words, plait_last_error())

static void check_sites(plait_view x, plait_view y)
{
    const plait_kernel *scale = compile("kernel f(in m, in x[3], out y[3]) { y = m * x }");
    const plait_view m = put_filled(PLAIT_F32, 8, 2);
    const plait_status wrong = PLAIT_ERR_ARGUMENT, overlap = PLAIT_ERR_OVERLAP;
    REFUSES(wrong, "'x' has 23 elements, which are no whole number of sites of 3 components", scale,
            m, plait_slice(x, 0, 23, 1), y);
    REFUSES(wrong, "'y' has 23 elements, which are no whole number of sites of 3", scale, m, x,
            plait_apart(plait_slice(y, 0, 23, 1), 3));
    REFUSES(wrong, "'y' has 7 sites of 3 components, but 'm' has 8 elements", scale, m, x,
            plait_slice(y, 0, 21, 1));
    REFUSES(wrong, "'x' has sites of 4 components, but is declared as x[3]", scale, m,
            plait_apart(x, 4), y);
    REFUSES(wrong, "'m' has sites of 3 components, but is declared with one value", scale,
            plait_apart(x, 3), x, y);
    REFUSES(wrong, "'x' has 65 components, but a site has 1 to 64", scale, m, plait_sites(m, 65, 1),
            y);
    REFUSES(wrong, "'x' has no components", scale, m, plait_interleaved(x, 0), y);
    REFUSES(wrong, "is too large", scale, m, plait_sites(m, 3, INT64_MAX), y);
    REFUSES(wrong, "'y' has sites of 4 components, but 'x' has sites of 3", builtin("copy"),
            plait_apart(x, 3), plait_apart(y, 4));
    REFUSES(wrong, "has sites, where a plain view is needed", builtin("sum"), x,
            plait_apart(y, 24));
    REFUSES(overlap, "'y' is an output whose components overlap", scale, m, x,
            plait_sites(plait_slice(y, 0, 8, 1), 3, 7));
    REFUSES(overlap, "'y' is an output that overlaps 'x'", scale, m, y, plait_apart(y, 3));
    REFUSES(overlap, "'y' is an output that overlaps 'm'", scale, plait_slice(y, 16, 8, 1), x,
            plait_apart(y, 3));
    REFUSES(overlap, "members overlap", scale, m, x, plait_batch(plait_interleaved(y, 3), 2, 0));
    REFUSES(PLAIT_ERR_UNSUPPORTED, "'y' has sites, which a kernel with 'position' takes only",
            compile("kernel f(out y) { y = position }"), plait_apart(y, 3));
}

static void check_fixed_point(plait_view x, plait_view y)
{
    const plait_kernel *convert = builtin("convert");
    const plait_view integers = put_bytes(PLAIT_Q16, 24, (int16_t[24]){0});
    const plait_view scales = put_filled(PLAIT_F32, 4, 1), fixed = plait_fixed(integers, scales, 6);
    const plait_view half = plait_slice(y, 0, 12, 1);
    const plait_status wrong = PLAIT_ERR_ARGUMENT;
    REFUSES(PLAIT_ERR_TYPE, "'x' has type q16, which is only for views from plait_fixed", convert,
            integers, y);
    REFUSES(PLAIT_ERR_TYPE, "has type q16, which is only for vectors", builtin("sum"), x,
            plait_at(integers, 0));
    REFUSES(PLAIT_ERR_TYPE, "is from plait_fixed, but has type f32", convert,
            plait_fixed(x, scales, 6), y);
    REFUSES(wrong, "'x' has sites 0 to 7 of 3 components, but only 4 scales", convert,
            plait_fixed(integers, scales, 3), y);
    REFUSES(wrong, "needs scales that are one contiguous f32 vector", convert,
            plait_fixed(integers, new_vector(PLAIT_F64, 4), 6), y);
    REFUSES(wrong, "'x' has 24 elements, which are no whole number of sites of 7", convert,
            plait_fixed(integers, scales, 7), y);
    REFUSES(wrong, "starts inside a site of 6", convert, plait_slice(fixed, 1, 12, 1), half);
    REFUSES(wrong, "so it must be contiguous", convert, plait_slice(fixed, 0, 12, 2), half);
    REFUSES(wrong, "'y' has 2 sites of 6 components, but 'x' has 4 sites of 6", convert, fixed,
            half);
    REFUSES(PLAIT_ERR_OVERLAP, "'y' is an output that overlaps 'x'", convert,
            plait_fixed(integers, plait_slice(y, 20, 4, 1), 6), y);
    CHECK(plait_transfer(device.ctx, fixed, integers) == wrong &&
          strstr(plait_last_error(), "has sites and scales"));
}

void check_refusals(void)
{
    const plait_view x = put_filled(PLAIT_F32, 24, 1), y = put_filled(PLAIT_F32, 24, 5);
    check_formulas();
    check_sites(x, y);
    check_fixed_point(x, y);
    for (int i = 0; i < 24; i++)
        CHECK(get_number(y, i).re == 5);
}
