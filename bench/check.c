/* The check of one call, against plain loops in double precision. */
#include "job.h"

#include <math.h>
#include <stdlib.h>

enum { WINDOW = 64, WINDOWS = 8, MAX_RESULTS = LONG_LIST };

/* Does the operation to the elements `v`, and gives their terms of its sums. */
static void apply(const struct cell *cell, double complex *v, double complex *terms)
{
    double complex a = scalar_value(cell->type, A), b = scalar_value(cell->type, B);
    double complex c = scalar_value(cell->type, COSINE), s = scalar_value(cell->type, SINE);
    double complex x = v[0], y = v[1];
    switch (cell->op) {
    case COPY: v[1] = x; return;
    case SWAP: v[0] = y, v[1] = x; return;
    case SCAL: v[0] *= scalar_value(cell->type, UNIT); return;
    case AXPY: v[1] += a * x; return;
    case AXPBY: v[1] = a * x + b * y; return;
    case DOT: terms[0] = conj(x) * y; return;
    case DOT_SELF:
    case NRM2: terms[0] = conj(x) * x; return;
    case ASUM: terms[0] = fabs(creal(x)) + fabs(cimag(x)); return;
    case ROT:
    case ROTM: v[0] = c * x + s * y, v[1] = c * y - s * x; return;
    case AXPY_ZPBX: v[1] += a * x, v[0] = v[2] + b * x; return;
    case STEP:
    case STEP_UNSCALED: v[1] = x + c * y, v[2] += v[1], terms[0] = v[1] * v[1]; return;
    case CG_STEP:
    case CG_STEP_HOST:
        *terms++ = x * y;
        v[0] = v[3] - a / b * y + b / a * x;
        __attribute__((fallthrough));
    case CG_UPDATE: v[2] += a / b * x, v[3] -= a / b * y, terms[0] = v[3] * v[3]; return;
    case OWN_LOOP:
        v[1] = c * v[2], v[2] += a / b * x, v[3] -= a / b * v[1];
        terms[0] = x * v[1], terms[1] = v[3] * v[3];
        return;
    case CG_CALLS: v[2] += a * x, v[3] += b * y, terms[0] = v[3] * v[3]; return;
    case BICGSTAB_CALLS: v[4] += a * x + b * y, v[5] = y + s * v[2], terms[0] = v[3] * v[5]; return;
    case DIRECTION_CALLS: v[2] = c * (v[2] + a * x) + b * y; return;
    case STAGE_CALLS: v[4] = x + a * y + b * v[2] + s * v[3]; return;
    case NORM_CALLS: v[1] = a * x + c * y, v[2] += b * v[1], terms[0] = v[1] * v[1]; return;
    case UNRELATED_CALLS:
        for (int k = 0; k < vector_count(cell); k += 2)
            v[k + 1] += a * v[k];
        return;
    case MDOT:
    case MDOT16:
        for (int k = 0, count = ops[cell->op].results; k < count; k++)
            terms[k] = v[k] * v[count];
        return;
    case MAXPY16:
        for (int k = 0; k < LONG_LIST; k++)
            v[LONG_LIST] += weight(k) * v[k];
        return;
    default: break;
    }
    for (int k = 0; k < FIELD; k++)
        switch (cell->op) {
        case FIELD_NEG: v[k] = -v[k]; break;
        case FIELD_MUL: v[k] *= v[FIELD]; break;
        case FIELD_MUL_SCALE: v[k] = a * v[FIELD + k] * v[2 * FIELD]; break;
        case FIELD_ADD_SCALED: v[k] += a * v[FIELD + k]; break;
        case FIELD_ADD_MUL: v[k] += v[FIELD + k] * v[2 * FIELD]; break;
        default: break;
        }
}

static void expect_in_grid(const struct cell *cell, int64_t position, double complex *v,
                           double complex *terms)
{
    const int64_t row = cell->side + 2;
    double complex around = 0;
    for (int64_t step = 1; step <= row * row; step *= row) {
        if (position / step % row == 0 || position / step % row == row - 1)
            return;
        if (cell->op == STENCIL && position >= step)
            around +=
                filled_value(cell, 0, position - step) + filled_value(cell, 0, position + step);
    }
    if (cell->op == STENCIL)
        v[1] = 6 * v[0] - around, terms[0] = v[0] * v[1];
    else
        apply(cell, v, terms);
}

/* What the vectors should hold at a position of their span, where the gaps stay as they were. */
static void expect(const struct cell *cell, int64_t position, double complex v[MAX_VECTORS],
                   double complex terms[MAX_RESULTS])
{
    for (int i = 0, count = vector_count(cell); i < MAX_VECTORS; i++)
        v[i] = i < count ? filled_value(cell, i, position) : 0;
    int64_t within = cell->stride ? position % cell->stride : position;
    if (cell->side)
        expect_in_grid(cell, position, v, terms);
    else if (within % cell->inc == 0 && within / llabs(cell->inc) < cell->n)
        apply(cell, v, terms);
}

static bool compare(struct job *job, const char *what, int number, int64_t position,
                    double complex got, double complex expected, double tolerance)
{
    return cabs(got - expected) <= tolerance ||
           fail(job, "%s %d at %lld is (%.9g, %.9g), not (%.9g, %.9g)", what, number,
                (long long)position, creal(got), cimag(got), creal(expected), cimag(expected));
}

static bool check_window(struct job *job, int vector, int64_t first, int64_t length)
{
    plait_type type = job->cell.type;
    /* A few roundings of values below 8. */
    double tolerance = is_double(type) ? 0x1p-47 : plait_type_size(type) == 2 ? 0x1p-6 : 0x1p-18;
    _Alignas(16) char got[WINDOW * 16];
    bool ok = move(job, plait_slice(job->vectors[vector], first, length, 1),
                   plait_host(type, got, length));
    for (int64_t i = 0; i < length && ok; i++) {
        double complex v[MAX_VECTORS], terms[MAX_RESULTS];
        expect(&job->cell, first + i, v, terms);
        ok = compare(job, "vector", vector, first + i, load(type, got, i), v[vector], tolerance);
    }
    return ok;
}

static bool check_results(struct job *job, int64_t member, int first_index, bool strict)
{
    const struct cell *cell = &job->cell;
    int count = ops[cell->op].results;
    _Alignas(16) char got[MAX_RESULTS * 16];
    if (!move(job, plait_slice(job->results, member * count, count, 1),
              plait_host(job->results.type, got, count)))
        return false;
    if (job->results.type == PLAIT_I32)
        return compare(job, "result", 0, member, load(PLAIT_I32, got, 0),
                       (double)(extreme_index(cell) + first_index), 0);

    double complex sums[MAX_RESULTS] = {0};
    double sizes[MAX_RESULTS] = {0};
    const int64_t length = cell->side ? cell_span(cell) : cell->n;
    const int64_t period = cell->side ? length : PERIOD; /* ghost cells break it */
    for (int64_t i = 0; i < length && i < period; i++) {
        double complex v[MAX_VECTORS], terms[MAX_RESULTS] = {0};
        int64_t repeats = (length - i + period - 1) / period;
        expect(cell, member * cell->stride + i * llabs(cell->inc), v, terms);
        for (int k = 0; k < count; k++) {
            sums[k] += (double)repeats * terms[k];
            sizes[k] += (double)repeats * cabs(terms[k]);
        }
    }
    if (cell->op == NRM2 || cell->op == STEP || cell->op == STEP_UNSCALED || cell->op == NORM_CALLS)
        sums[0] = sizes[0] = sqrt(sizes[0]);
    /* Plait is held to its documented bounds. Peers promise none for long sums in f32. */
    double bound = is_double(cell->type) ? (double)(cell->n + 8) * 0x1p-52
                   : strict              ? 0x1p-16
                                         : 0x1p-9;
    bool ok = true;
    for (int k = 0; k < count && ok; k++)
        ok = compare(job, "result", k, member, load(job->results.type, got, k), sums[k],
                     bound * sizes[k]);
    return ok;
}

bool check_operands(struct job *job, int first_index, bool strict)
{
    const struct cell *cell = &job->cell;
    if (cell->op == BUILTIN)
        return worked(job, check_workload(&job->workload));
    if (cell->group == SITES || cell->type == PLAIT_Q16)
        return check_sites(job, strict);
    int64_t span = cell_span(cell), length = span < WINDOW ? span : WINDOW;
    bool ok = true;
    /* The windows are spread from the first element, or member, to the last. */
    for (int w = 0; w < WINDOWS && ok; w++) {
        for (int v = 0; v < vector_count(cell) && ok; v++)
            if (ops[cell->op].access[v] == 'u' || ops[cell->op].access[v] == 'w')
                ok = check_window(job, v, (span - length) * w / (WINDOWS - 1), length);
        if (ok && ops[cell->op].results && w < cell->members)
            ok = check_results(job, (cell->members - 1) * w / (WINDOWS - 1), first_index, strict);
    }
    return ok;
}
