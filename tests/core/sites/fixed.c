/* Block fixed point, bit for bit against the definition in docs/reference/sites.md. */
#include "sites.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A batch on the device between two spare sites, and the same in host memory. */
struct fixed {
    int parts, most; /* real numbers in a site, and the largest integer */
    int64_t sites;   /* of all members, and the spare ones */
    plait_view integers, scales, view;
    int *numbers;
    float *factors;
};

static void pack(struct fixed *f, int64_t site, const float *values)
{
    float largest = 0;
    bool is_finite = true;
    for (int p = 0; p < f->parts; p++) {
        largest = fmaxf(largest, fabsf(values[p]));
        is_finite &= isfinite(values[p]) != 0;
    }
    const float scale = largest / (float)f->most;
    const bool is_usable = is_finite && scale >= FLT_MIN;
    f->factors[site] = is_usable ? scale : is_finite ? 0 : NAN;
    for (int p = 0; p < f->parts; p++)
        f->numbers[site * f->parts + p] = is_usable ? (int)rintf(values[p] * (1 / scale)) : 0;
}

static float unpack(const struct fixed *f, int64_t site, int part)
{
    return (float)f->numbers[site * f->parts + part] * f->factors[site];
}

/* With `has_specials`, some sites are zero, tiny or huge, or have a NaN or an infinity. */
static void random_site(float *values, int parts, bool has_specials, uint64_t *seed)
{
    static const float sizes[] = {0, 0x1p-125F, 0x1p-112F, 0x1p126F};
    const int64_t kind = has_specials ? random_below(seed, 24) : 24;
    const float size = kind < 4 ? sizes[kind] : ldexpf(1, (int)random_below(seed, 9) - 4);
    for (int p = 0; p < parts; p++)
        values[p] = size * (float)random_real(seed);
    if (kind == 4 || kind == 5)
        values[random_below(seed, parts)] = kind == 4 ? NAN : -INFINITY;
}

static struct fixed new_fixed(plait_type type, struct sizes sizes, uint64_t *seed)
{
    const bool is_short = type == PLAIT_Q16 || type == PLAIT_CQ16;
    struct fixed f = {.parts = sizes.components * (type == PLAIT_CQ16 || type == PLAIT_CQ8 ? 2 : 1),
                      .most = is_short ? 32767 : 127,
                      .sites = sizes.sites * sizes.batch + 2};
    f.numbers = require_memory(f.sites * f.parts * sizeof *f.numbers);
    f.factors = require_memory(f.sites * sizeof *f.factors);
    int16_t *bytes = require_memory(f.sites * f.parts * sizeof *bytes);
    for (int64_t site = 0; site < f.sites; site++) {
        float values[2 * PLAIT_MAX_COMPONENTS];
        random_site(values, f.parts, false, seed);
        pack(&f, site, values);
    }
    for (int64_t i = 0; i < f.sites * f.parts; i++) {
        if (is_short)
            bytes[i] = (int16_t)f.numbers[i];
        else
            ((int8_t *)bytes)[i] = (int8_t)f.numbers[i];
    }
    f.integers = put_bytes(type, f.sites * sizes.components, bytes);
    f.scales = put_bytes(PLAIT_F32, f.sites, f.factors);
    free(bytes);
    f.view = plait_slice(plait_fixed(f.integers, f.scales, sizes.components), sizes.components,
                         (f.sites - 2) * sizes.components, 1);
    f.view = sizes.batch > 1 ? plait_split(f.view, sizes.batch) : f.view;
    return f;
}

static void check_bits(const struct fixed *f, const char *name, int trial)
{
    int16_t *bytes = require_memory(f->sites * f->parts * sizeof *bytes);
    float *factors = require_memory(f->sites * sizeof *factors);
    require_ok(plait_transfer(device.ctx, f->integers,
                              plait_host(f->integers.type, bytes, f->integers.length)));
    require_ok(plait_transfer(device.ctx, f->scales, plait_f32(factors, f->sites)));
    int64_t at = 0;
    while (at < f->sites * f->parts &&
           (f->most > 127 ? bytes[at] : ((int8_t *)bytes)[at]) == f->numbers[at] &&
           same_real(factors[at / f->parts], f->factors[at / f->parts]))
        at++;
    CHECKF(at == f->sites * f->parts,
           "trial %d, %s with %d parts: part %lld of %s is not %d x %a; its scale is %a", trial,
           plait_type_name(f->integers.type), f->parts, (long long)at, name, f->numbers[at],
           (double)f->factors[at / f->parts], (double)factors[at / f->parts]);
    free(bytes);
    free(factors);
}

static void free_fixed(struct fixed *f)
{
    free(f->numbers);
    free(f->factors);
}

/* convert packs, and unpacks. */
static void check_convert(struct fixed *x, struct sizes sizes, plait_type type, int trial,
                          uint64_t *seed)
{
    const int64_t count = (x->sites - 2) * x->parts, length = (x->sites - 2) * sizes.components;
    const int step = x->parts / sizes.components;
    float *values = require_memory((count + 2) * sizeof *values);
    struct number *numbers = require_memory((length + 1) * sizeof *numbers);
    for (int64_t site = 1; site < x->sites - 1; site++) {
        random_site(values + (site - 1) * x->parts, x->parts, true, seed);
        pack(x, site, values + (site - 1) * x->parts);
    }
    for (int64_t e = 0; e < length; e++)
        numbers[e] = (struct number){values[e * step], step == 2 ? values[e * step + 1] : 0};
    const plait_view plain = put_numbers(type, length, numbers);
    const plait_view members = sizes.batch > 1 ? plait_split(plain, sizes.batch) : plain;
    CALL(builtin("convert"), members, x->view);
    check_bits(x, "the packed vector", trial);
    CALL(builtin("convert"), x->view, members);
    get_numbers(plain, numbers);
    int64_t wrong = 0;
    for (int64_t i = 0; i < count; i++)
        wrong += !same_real(i % step ? numbers[i / step].im : numbers[i / step].re,
                            unpack(x, 1 + i / x->parts, (int)(i % x->parts)));
    CHECKF(wrong == 0, "trial %d: %lld parts are unpacked wrongly", trial, (long long)wrong);
    free(values);
    free(numbers);
}

/* Its factors are powers of two, so it makes no difference whether a product is fused. */
static void check_update(struct fixed *x, struct fixed *y, const struct fixed *z, int trial)
{
    run_call(trial % 2 == 0, builtin("axpy_zpbx"),
             VIEWS(plait_val(0.5), x->view, y->view, z->view, plait_val(-1)));
    for (int64_t site = 1; site < x->sites - 1; site++) {
        float new_x[2 * PLAIT_MAX_COMPONENTS], new_y[2 * PLAIT_MAX_COMPONENTS];
        for (int p = 0; p < x->parts; p++) {
            new_y[p] = unpack(y, site, p) + unpack(x, site, p) / 2;
            new_x[p] = unpack(z, site, p) - unpack(x, site, p);
        }
        pack(x, site, new_x);
        pack(y, site, new_y);
    }
    check_bits(x, "x", trial);
    check_bits(y, "y", trial);
    check_bits(z, "z", trial);
}

void check_fixed(void)
{
    static const plait_type types[2][2] = {{PLAIT_Q16, PLAIT_Q8}, {PLAIT_CQ16, PLAIT_CQ8}};
    for (int trial = 0; trial < trials; trial++) {
        uint64_t seed = 2000 + (uint64_t)trial;
        const struct sizes sizes = random_sizes(trial, &seed);
        const plait_type *own = types[trial % 2];
        const plait_type type = own[trial % 5 == 2 || trial % 5 == 4];
        const plait_type plain = random_below(&seed, 2) ? PLAIT_F32 : PLAIT_F64;
        struct fixed x = new_fixed(type, sizes, &seed), z = new_fixed(type, sizes, &seed);
        struct fixed y = new_fixed(random_below(&seed, 2) ? type : own[0], sizes, &seed);
        check_convert(&x, sizes, trial % 2 ? complex_type(plain) : plain, trial, &seed);
        check_update(&x, &y, &z, trial);
        free_fixed(&x);
        free_fixed(&y);
        free_fixed(&z);
        free_vectors();
    }
}

/* ---- Other kernels ---- */

enum { SITES = 29, PARTS = 24, MEMBERS = 11 };

static void check_lists(struct fixed *v)
{
    plait_view members[MEMBERS];
    for (int k = 0; k < MEMBERS; k++)
        members[k] = v[k].view;
    const plait_view dots = new_vector(PLAIT_F64, MEMBERS);
    CALL(builtin("mdot"), plait_list(members, MEMBERS), v[1].view, dots);
    for (int k = 0; k < MEMBERS; k++) {
        double want = 0;
        for (int i = 0; i < SITES * PARTS; i++)
            want += (double)unpack(&v[k], 1 + i / PARTS, i % PARTS) *
                    unpack(&v[1], 1 + i / PARTS, i % PARTS);
        CHECKF(near_real(get_number(dots, k).re, want, 1e-9), "dot %d is %g, not %g", k,
               get_number(dots, k).re, want);
    }
}

static void check_position(const struct fixed *x)
{
    const plait_view at = new_vector(PLAIT_I32, 1);
    int best = 0;
    for (int i = 0; i < SITES * PARTS; i++)
        if (fabsf(unpack(x, 1 + i / PARTS, i % PARTS)) >
            fabsf(unpack(x, 1 + best / PARTS, best % PARTS)))
            best = i;
    CALL(builtin("iamax"), x->view, at);
    CHECKF(get_number(at, 0).re == best, "iamax is %g, not %d", get_number(at, 0).re, best);
}

/* The other components keep their values, as near as the new scale lets them. */
static void check_one_component(struct fixed *x)
{
    CALL(compile("kernel one(inout x[24]) { x[5] = 40 }"), x->view);
    for (int site = 1; site <= SITES; site++) {
        float values[PARTS];
        for (int p = 0; p < PARTS; p++)
            values[p] = p == 5 ? 40 : unpack(x, site, p);
        pack(x, site, values);
    }
    check_bits(x, "a vector with a new component", 0);
}

/* Even integers that packing would never give. */
static void check_copy(void)
{
    const plait_view from =
        plait_fixed(put_bytes(PLAIT_Q8, 2, (int8_t[]){-128, 3}), put_filled(PLAIT_F32, 1, 0.3), 2);
    const plait_view integers = new_vector(PLAIT_Q8, 2), scale = new_vector(PLAIT_F32, 1);
    int8_t got[2];
    CALL(builtin("copy"), from, plait_fixed(integers, scale, 2));
    require_ok(plait_transfer(device.ctx, integers, plait_host(PLAIT_Q8, got, 2)));
    CHECK(got[0] == -128 && got[1] == 3 && get_number(scale, 0).re == 0.3F);
}

void check_fixed_kernels(void)
{
    uint64_t seed = 3;
    struct fixed v[MEMBERS];
    for (int k = 0; k < MEMBERS; k++)
        v[k] = new_fixed(PLAIT_Q16, (struct sizes){PARTS, SITES, 1}, &seed);
    check_lists(v);
    check_position(&v[2]);
    check_one_component(&v[3]);
    check_copy();
    for (int k = 0; k < MEMBERS; k++)
        free_fixed(&v[k]);
}
