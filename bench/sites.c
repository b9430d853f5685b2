/* The cells with sites: their views in fixed point, and their check against plain loops. A cell's
 * length counts elements, and its vectors are interleaved. */
#include "job.h"

#include <math.h>
#include <stdlib.h>

enum { CHECKED_SITES = 4 }; /* at each end */

static float *scales[MAX_VECTORS];

bool place_scales(struct job *job)
{
    for (int v = 0; v < vector_count(&job->cell); v++) {
        free(scales[v]);
        if (!(scales[v] = malloc((size_t)job->cell.n / SPINOR * sizeof **scales)))
            return fail(job, "out of memory for the scales");
    }
    return true;
}

void fill_fixed(const struct job *job, int vector)
{
    int16_t *integers = job->vectors[vector].data;
    for (int64_t i = 0; i < job->cell.n; i++)
        integers[i] = (int16_t)(i < PERIOD ? creal(filled_value(&job->cell, vector, i)) * 0x1p14
                                           : integers[i - PERIOD]);
    for (int64_t site = 0; site < job->cell.n / SPINOR; site++)
        scales[vector][site] = 0x1p-14F;
}

plait_view fixed_operand(const struct job *job, int vector)
{
    return plait_fixed(job->vectors[vector], plait_f32(scales[vector], job->cell.n / SPINOR),
                       SPINOR);
}

/* What the first two vectors should hold at element i. */
static void update(const struct cell *cell, int64_t i, double after[2])
{
    const double a = creal(scalar_value(cell->type, A)), b = creal(scalar_value(cell->type, B));
    const double x = creal(filled_value(cell, 0, i)), y = creal(filled_value(cell, 1, i));
    const double z = creal(filled_value(cell, 2, i));
    after[1] = cell->op == XYZ ? y + a * z - (i % 3 == 2 ? a : 0) : y + a * x;
    after[0] = cell->op == XYZ ? x + a * after[1] : z + b * x;
}

static bool check_element(struct job *job, int64_t i)
{
    double want[2];
    update(&job->cell, i, want);
    for (int v = 0; v < 2; v++) {
        const void *data = job->vectors[v].data;
        const bool is_fixed = job->cell.type == PLAIT_Q16;
        const double got = is_fixed ? ((const int16_t *)data)[i] * (double)scales[v][i / SPINOR]
                                    : creal(load(job->cell.type, data, i));
        if (!(fabs(got - want[v]) <= (is_fixed ? 0x1p-13 : 0)))
            return fail(job, "vector %d at %lld is %.9g, not %.9g", v, (long long)i, got, want[v]);
    }
    return true;
}

static void add_site(const struct cell *cell, int64_t site, double weight, double sums[3])
{
    const int components = cell->op == XYZ ? 3 : SPINOR / 2;
    double squares[2] = {0};
    for (int64_t i = site * components; i < (site + 1) * components; i++) {
        double after[2];
        if (cell->op == XYZ)
            update(cell, i, after);
        for (int v = 0; v < 2; v++)
            squares[v] += pow(cell->op == XYZ ? after[1] : cabs(filled_value(cell, v, i)), 2);
    }
    sums[0] += weight * squares[0] / (cell->op == XYZ ? 2 : 1);
    sums[1] += weight * squares[1];
    sums[2] += weight * squares[1] / squares[0] * components / (double)cell->n;
}

bool check_sites(struct job *job, bool strict)
{
    const struct cell *cell = &job->cell;
    bool ok = true;
    for (int64_t i = 0; i < CHECKED_SITES * SPINOR && cell->op != HEAVY_QUARK && ok; i++)
        ok = check_element(job, i) && check_element(job, cell->n - 1 - i);
    const int64_t sites = cell->n / (cell->op == XYZ ? 3 : SPINOR / 2);
    double sums[3] = {0};
    for (int64_t site = 0; site < sites && site < PERIOD && ops[cell->op].results; site++) {
        const int64_t repeats = (sites - site + PERIOD - 1) / PERIOD;
        add_site(cell, site, (double)repeats, sums);
    }
    /* A plain loop sums millions of terms in f32. */
    const double bound = is_double(cell->type) ? 0x1p-30 : strict ? 0x1p-15 : 0.25;
    for (int k = 0; k < ops[cell->op].results && ok; k++) {
        const double got = creal(load(job->results.type, job->results.data, k));
        ok = fabs(got - sums[k]) <= bound * sums[k] ||
             fail(job, "result %d is %.9g, not %.9g", k, got, sums[k]);
    }
    return ok;
}
