/* Vectors of sites in each layout, with addresses worked out apart from Plait's. */
#include "sites.h"

#include <stdlib.h>

static const struct number guard = {77, -77};

struct sizes random_sizes(int trial, uint64_t *seed)
{
    static const int usual[] = {3, 12, 5, 24, 6, 2, 64, 1};
    const int components = trial < COUNT(usual) ? usual[trial] : 1 + (int)random_below(seed, 30);
    const int64_t sites = trial % 50 == 49  ? 0
                          : trial % 25 == 0 ? 9000 / components + 4100
                                            : 1 + random_below(seed, 150);
    return (struct sizes){components, sites, trial % 3 == 1 ? 3 : 1};
}

static int64_t count_of(struct sizes s)
{
    return s.batch * s.sites * s.components;
}

static int64_t place_of(const struct field *f, int64_t e)
{
    const int64_t site = e / f->sizes.components;
    return f->first + site / f->sizes.sites * f->stride + site % f->sizes.sites * f->inc +
           e % f->sizes.components * f->gap;
}

/* All of its memory. */
static struct number *lay_out(const struct field *f, plait_type type, int64_t length)
{
    struct number *all = require_memory(length * sizeof *all);
    for (int64_t i = 0; i < length; i++)
        all[i] = round_number(type, guard);
    for (int64_t e = 0; e < count_of(f->sizes); e++)
        all[place_of(f, e)] = round_number(type, f->values[e]);
    return all;
}

static plait_view view_of(const struct field *f, enum layout layout)
{
    const int components = f->sizes.components;
    const int64_t elements = f->sizes.sites * components;
    const plait_view plain = plait_slice(f->memory, 1, elements, layout == EVERY_OTHER ? 2 : 1);
    switch (layout) {
    case INTERLEAVED: return plait_interleaved(plain, components);
    case APART: return plait_apart(plain, components);
    case PADDED:
        return plait_sites(plait_slice(f->memory, 1, f->sizes.sites, f->inc), components, 1);
    case BACKWARDS: return plait_reverse(plait_interleaved(plain, components));
    default: return plain;
    }
}

static double random_part(double unit, uint64_t *seed)
{
    return unit == 0 ? random_real(seed) : unit * (double)(random_below(seed, 7) - 3);
}

struct field new_field(plait_type type, struct sizes sizes, enum layout layout, double unit,
                       uint64_t *seed)
{
    const int64_t c = sizes.components, n = sizes.sites;
    const int64_t incs[] = {c, c, 1, c + 1, -c, 2 * c}, gaps[] = {1, 1, n, 1, 1, 2};
    struct field f = {sizes,
                      .first = 1 + (layout == BACKWARDS ? (n - 1) * c : 0),
                      .inc = incs[layout],
                      .gap = gaps[layout],
                      .stride = 2 * n * c + 3,
                      .values = require_memory((count_of(sizes) + 1) * sizeof *f.values)};
    for (int64_t e = 0; e < count_of(sizes); e++) {
        const double re = random_part(unit, seed), im = random_part(unit, seed);
        f.values[e] = round_number(type, (struct number){re, im});
    }
    struct number *all = lay_out(&f, type, sizes.batch * f.stride);
    f.memory = put_numbers(type, sizes.batch * f.stride, all);
    free(all);
    f.view = view_of(&f, layout);
    if (sizes.batch > 1)
        f.view = plait_batch(f.view, sizes.batch, f.stride);
    return f;
}

void check_field(struct field *f, const char *name, int trial)
{
    const int64_t length = f->memory.length;
    struct number *want = lay_out(f, f->memory.type, length);
    struct number *got = require_memory(length * sizeof *got);
    get_numbers(f->memory, got);
    int64_t at = 0;
    while (at < length && got[at].re == want[at].re && got[at].im == want[at].im)
        at++;
    CHECKF(at == length,
           "trial %d, %lld sites of %d in %s: element %lld of %s is (%g, %g), not (%g, %g)", trial,
           (long long)f->sizes.sites, f->sizes.components, plait_type_name(f->memory.type),
           (long long)at, name, got[at].re, got[at].im, want[at].re, want[at].im);
    free(want);
    free(got);
    free(f->values);
}
