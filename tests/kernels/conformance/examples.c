/* Cases with known answers, each from a fault that some BLAS has had. */
#include "suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Bars divide the arguments, and "re,im" is a complex number. `inputs` has the parameters that are
 * read; "=" is the very same view as the one before. `outputs` has those that are written, and they
 * are exact unless a "~" leads. */
static const struct example {
    enum kernel_id id;
    const char *signatures; /* names, or "real", "complex" and "complex_r" */
    const char *inputs, *outputs;
} examples[] = {
    {SCAL, "real", "0 | nan inf 2", "nan nan 0"},
    {SCAL, "real", "nan | 0 inf 2", "nan nan nan"},
    {SCAL, "complex", "0 | nan,0 inf,1 2,3", "nan,nan nan,nan 0"},
    {SCAL, "complex", "0,1 | nan,0 inf,0", "nan,nan nan,inf"},
    {SCAL, "complex", "2 | inf,1", "inf,nan"},
    {SCAL, "complex complex_r", "1 | inf,1 2,nan", "inf,1 2,nan"},
    {SCAL, "complex_r", "2 | inf,1", "inf,2"},
    {SCAL, "f64", "0.5 | 0x1p-1060", "0x1p-1061"},
    {SCAL, "f32", "0.5 | 0x1p-140", "0x1p-141"},
    {SCAL, "f16", "0.5 | 0x1p-24 0x3p-24 0x5p-24", "0 0x2p-24 0x2p-24"},
    {SCAL, "f16", "1.5 | 43648 43680 1025 1027", "65472 inf 1538 1540"},
    {SCAL, "bf16", "1.5 | 129 131 0x1.8p127", "194 196 inf"},
    {AXPY, "real complex complex_r", "0 | nan inf | 1 2", "1 2"},
    {AXPY, "complex", "0,1 | 1,2 | =", "-1,3"},
    {AXPBY, "real complex", "0 | nan inf | 2 | 1 2", "2 4"},
    {AXPBY, "real complex", "2 | 1 2 | 0 | nan inf", "2 4"},
    {AXPBY, "real complex", "0 | nan 1 | 0 | 1 inf", "0 0"},
    {CONVERT, "f16_any_f32", "65519 65520 0x1.002p0 0x1.006p0 0x1.8p-25 nan",
     "65504 inf 1 0x1.008p0 0x1p-24 nan"},

    {NRM2, "bf16 f32", "2e20", "~2e20"},
    {NRM2, "bf16 f32", "2e-28", "~2e-28"},
    {NRM2, "f32_f64", "0x3p125 0x3p125 0x3p125 0x3p125 0x3p125 0x3p125 0x3p125 0x3p125 0x3p125",
     "0x9p125"},
    {NRM2, "f32", "3e38 3e38", "inf"},
    {NRM2, "f64", "3e-310 4e-310", "~5e-310"},
    {NRM2, "c64", "3e300,4e300 1e-300", "~5e300"},
    {NRM2, "real complex", "0 -inf", "inf"},
    {NRM2, "real complex", "inf 1 -inf", "inf"},
    {NRM2, "real complex", "inf nan 1", "nan"},
    {NRM2, "complex", "inf,nan", "nan"},
    {NRM2, "f16", "256 256 256 256 256", "572.5"},
    {ASUM, "complex", "3,-4", "7"},
    {DOT, "real", "nan nan nan nan nan | nan nan nan nan nan", "nan"},
    {DOT, "real", "1 0 | 1 0", "1"}, /* no NaN lingers from the call before */
    {DOT, "f32_f64", "4097 | 4097", "16785409"},
    {DOT, "f16", "256 1 -256 | 256 1 256", "1"},
    {DOT, "complex", "1,1 1,1 1,1 | =", "6"},
    {DOTU, "complex", "1,1 1,1 1,1 | =", "0,6"},

    {IAMAX, "real complex", "1 -5 5", "1"},
    {IAMAX, "real complex", "0 0 0", "0"},
    {IAMAX, "real complex", "", "-1"},
    {IAMAX, "complex", "5,0 3,3", "1"},
    {IAMAX, "real complex", "5 nan inf 8", "2"},
    {IAMAX, "real complex", "nan 7", "0"},
    {IAMAX, "real complex", "0 nan nan", "0"},
    {IAMIN, "real complex", "3 -1 1", "1"},
    {IAMIN, "real complex", "inf inf", "0"},
    {IAMIN, "real complex", "5 nan 0 8", "2"},
    {IAMIN, "real complex", "nan 7", "0"},

    {CG_UPDATE, "real complex complex_r", "3 | 0 | 1 1 | 1 1 | 5 6 | 3 4", "5 6 | 3 4 | 25"},
    {CG_DIRECTION, "real complex complex_r", "3 | 0 | 1 2 | 5 6", "1 2"},

    {ROTG, "real", "0 | 0", "0 | 0 | 1 | 0"},
    {ROTG, "real", "0 | -2", "-2 | 1 | 0 | 1"},
    {ROTG, "real", "-2 | 0", "-2 | 0 | 1 | 0"},
    {ROTG, "real", "-4 | 3", "~-5 | -0.6 | 0.8 | -0.6"},
    {ROTG, "real", "1 | -1",
     "~-1.4142135623730951 | -1.4142135623730951 | -0.7071067811865476 | 0.7071067811865476"},
    {ROTG, "f64", "3e300 | 4e300", "~5e300 | 1.6666666666666667 | 0.6 | 0.8"},
    {ROTG, "f64", "1e300 | 1e-300", "~1e300 | 0 | 1 | 0"},
    {ROTG, "f32", "0x3p-149 | 0x4p-149", "~0x5p-149 | 1.6666666666666667 | 0.6 | 0.8"},
    {ROTG, "complex", "1,2 | 0", "1,2 | 0 | 1 | 0"},
    {ROTG, "complex", "0 | 3,4", "~5 | 3,4 | 0 | 0.6,-0.8"},
    {ROTG, "complex", "0,3 | 4", "~0,5 | 4 | 0.6 | 0,0.8"},
    {ROTG, "c64", "0,3e300 | 4e300", "~0,5e300 | 4e300 | 0.6 | 0,0.8"},

    {ROTMG, "real", "1.6e9 | 8e8 | 8 | 7 | 9 9 9 9 9",
     "~68.96627824858757 | 34.483139124293785 | 45312 | -1 4096 -3584 1792 4096"},
    {ROTMG, "real", "4 | 1 | 1 | 1 | 9 9 9 9 9", "~3.2 | 0.8 | 1.25 | 0 9 -1 0.25 9"},
    {ROTMG, "real", "1 | 4 | 1 | 1 | 9 9 9 9 9", "~3.2 | 0.8 | 1.25 | 1 0.25 9 9 1"},
    {ROTMG, "real", "-1 | 2 | 3 | 4 | 9 9 9 9 9", "0 | 0 | 0 | -1 0 0 0 0"},
    {ROTMG, "real", "1 | -2 | 1 | 4 | 9 9 9 9 9", "0 | 0 | 0 | -1 0 0 0 0"},
    {ROTMG, "real", "1 | 2 | 3 | 0 | 9 9 9 9 9", "1 | 2 | 3 | -2 9 9 9 9"},
    {ROTMG, "real", "1 | 0 | 3 | 4 | 9 9 9 9 9", "1 | 0 | 3 | -2 9 9 9 9"},
    {ROTMG, "real", "inf | 1 | 1 | 1 | 9 9 9 9 9", "inf | 1 | 1 | 0 9 -1 0 9"},
    {ROTMG, "real", "1 | inf | 1 | 1 | 9 9 9 9 9", "inf | 1 | 1 | 1 0 9 9 1"},
};

enum { MAX_NUMBERS = 16 };

/* Reads one argument, moves past its bar, and gives its length. */
static int parse(const char **text, struct number *values)
{
    int count = 0;
    for (char *end;; *text = end) {
        struct number z = {strtod(*text, &end), 0};
        if (end == *text)
            break;
        if (*end == ',')
            z.im = strtod(end + 1, &end);
        values[count++] = z;
    }
    *text += strcspn(*text, "|");
    *text += strspn(*text, "| ");
    return count;
}

/* Results are stored as the vectors are, so that half types round. */
static plait_type stored_type(const struct signature *sig, int p)
{
    plait_type type = param_type(sig, p);
    if (sig->kernel->params[p] & IN || !(sig->kernel->params[p] & SCALAR) || type == PLAIT_I64 ||
        sig->wide)
        return type;
    return type_is_complex(type) ? sig->type : real_type(sig->type);
}

static void check_outputs(const struct signature *sig, const struct example *e,
                          const plait_view *args)
{
    bool inexact = e->outputs[0] == '~';
    const char *text = e->outputs + inexact;
    for (int p = 0; p < sig->param_count; p++) {
        struct number wants[MAX_NUMBERS];
        int count = sig->kernel->params[p] & OUT ? parse(&text, wants) : 0;
        for (int i = 0; i < count; i++) {
            struct number got = get_number(args[p], i), want = wants[i];
            double tolerance = 0;
            if (inexact)
                tolerance = 4 * type_format(sig->type)->epsilon * hypot(want.re, want.im) +
                            type_format(sig->type)->least;
            CHECKF(near_real(got.re, want.re, tolerance) && near_real(got.im, want.im, tolerance),
                   "%s %s (%s): element %d of parameter %d is (%.17g, %.17g), not (%.17g, %.17g)",
                   sig->kernel->name, sig->name, e->inputs, i, p, got.re, got.im, want.re, want.im);
        }
    }
}

static void check_example(const struct signature *sig, const struct example *e)
{
    plait_view args[MAX_PARAMS] = {0};
    const char *text = e->inputs;
    for (int p = 0; p < sig->param_count; p++) {
        int flags = sig->kernel->params[p];
        struct number values[MAX_NUMBERS];
        if (!(flags & IN)) {
            args[p] = put_filled(stored_type(sig, p), flags & SCALAR ? 1 : args[0].length, 77);
            continue;
        }
        bool aliased = *text == '=' && p > 0;
        int count = parse(&text, values);
        args[p] = aliased ? args[p - 1] : put_numbers(stored_type(sig, p), count, values);
    }
    if (CHECK_OK(plait_run(device.ctx, builtin_of(sig), args, sig->param_count)))
        check_outputs(sig, e, args);
    free_vectors();
}

void check_examples(const struct signature *sig)
{
    const char *kind = sig->real_scalars ? "complex_r" : "complex";
    if (!type_is_complex(sig->type))
        kind = "real";
    for (const struct example *e = examples; e < examples + COUNT(examples); e++)
        if (e->id == sig->id &&
            (has_word(e->signatures, sig->name) || has_word(e->signatures, kind)))
            check_example(sig, e);
}
