/* Placing and filling the operands. Thousands of calls update them in place, so the constants are
 * chosen to keep each vector at its size, or to let it grow linearly or settle away from zero:
 * nothing overflows or becomes subnormal. */
#include "job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, MALLOC_OFFSET = 16 };

bool fail(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->message, sizeof job->message, format, arguments);
    va_end(arguments);
    return false;
}

bool succeeded(struct job *job, plait_status status)
{
    return status == PLAIT_OK || fail(job, "%s", plait_last_error());
}

bool worked(struct job *job, bool result)
{
    return result || fail(job, "%s", job->workload.message);
}

bool move(struct job *job, plait_view from, plait_view to)
{
    return succeeded(job, copy_view(job->ctx, from, to));
}

const char *blas_name(enum op_id op, plait_type type)
{
    static char name[24];
    const char *stem = ops[op].name;
    char letter = blas_letter(type), real = "sd"[is_double(type)];
    if (op == IAMAX || op == IAMIN)
        snprintf(name, sizeof name, "i%c%s", letter, stem + 1);
    else if (is_complex(type) && (op == NRM2 || op == ASUM))
        snprintf(name, sizeof name, "%c%c%s", real, letter, stem);
    else if (is_complex(type) && op == ROT)
        snprintf(name, sizeof name, "%c%c%s", letter, real, stem);
    else
        snprintf(name, sizeof name, "%c%s%s", letter, stem,
                 is_complex(type) && op == DOT ? "c" : "");
    return name;
}

double complex scalar_value(plait_type type, enum scalar which)
{
    static const double real[SCALAR_COUNT] = {0.75, 0.5, -1, 1, 1.5, -1.5, 2.0 / 3, 0.6, 0.8};
    static const double complex full[] = {0.75 + 0.25 * I, 0.5 - 0.25 * I, 0.6 + 0.8 * I};
    return is_complex(type) && which <= UNIT ? full[which] : real[which];
}

double weight(int k)
{
    return (k + 1) / 32.0;
}

double complex filled_value(const struct cell *cell, int vector, int64_t position)
{
    uint32_t seed = 2 * (uint32_t)(vector * PERIOD + position % PERIOD);
    double re = random_part(seed);
    if (ops[cell->op].access[vector] == 'c')
        return copysign(1, re);
    return is_complex(cell->type) ? re + random_part(seed + 1) * I : re;
}

int64_t extreme_index(const struct cell *cell)
{
    return cell->n * 2 / 3;
}

static plait_type result_type(const struct cell *cell)
{
    if (cell->op == IAMAX || cell->op == IAMIN)
        return PLAIT_I32;
    return cell->op == DOT || cell->op == DOT_SELF ? scalar_type(cell->type)
                                                   : real_scalar_type(cell->type);
}

plait_view resident_scalar(const struct job *job, enum scalar which)
{
    return plait_at(job->resident,
                    which * sizeof(union constant) / plait_type_size(job->resident.type));
}

/* Makes `view` from `store`, which grows to fit. */
static bool reserve(struct job *job, plait_view *store, plait_type type, int64_t length,
                    plait_view *view)
{
    int64_t words = length * (int64_t)plait_type_size(type) / 4 + 16;
    if (store->length < words && !((!store->data || succeeded(job, plait_free(job->ctx, store))) &&
                                   succeeded(job, plait_alloc(job->ctx, PLAIT_I32, words, store))))
        return false;
    *view = plait_vector(store->memory, type, store->data, length);
    return true;
}

/* Host vectors come from the C library, not from Plait, as a BLAS user's do. They have their types
 * already, and come to lie at equal distances, like the columns of a matrix. */
static bool place_on_host(struct job *job, plait_view *vectors, int count)
{
    static char *arena;
    static size_t capacity;
    const struct cell *cell = &job->cell;
    size_t bytes = cell_span(cell) * plait_type_size(cell->type) + 128;
    /* Long vectors start at one place in a page, as malloc's do. An odd count of pages between
     * them keeps them from sharing all their cache sets. Far from a power of two, it also
     * keeps AMD's way predictor from confusing them, which it would in some processes only. */
    size_t pages = bytes / PAGE + (bytes > 256 * PAGE ? 44 : 1);
    size_t pitch = bytes < PAGE ? bytes / 64 * 64 : (pages | 1) * PAGE;
    if (capacity < pitch * count) {
        size_t wanted = (pitch * count / PAGE + 2048) * PAGE;
        free(arena);
        arena = aligned_alloc(PAGE, wanted);
        capacity = arena ? wanted : 0;
        if (!arena)
            return fail(job, "out of memory for %zu bytes", wanted);
        /* The limit fills nothing, and untouched pages would all be one page of zeros. */
        memset(arena, '?', wanted);
    }
    for (int v = 0; v < count; v++)
        vectors[v] =
            plait_host(vectors[v].type, arena + v * pitch + (cell->aligned ? 0 : MALLOC_OFFSET),
                       cell_span(cell));
    return true;
}

static bool place_workload(struct job *job)
{
    struct workload *w = &job->workload;
    const plait_kernel *kernel;
    end_workload(w);
    return succeeded(job, plait_find_kernel(job->cell.name, &kernel)) &&
           worked(job, describe_workload(w, kernel, job->cell.type, SHORT_LIST)) &&
           place_on_host(job, w->views, w->vector_count);
}

static bool place_vectors(struct job *job)
{
    static plait_view stores[MAX_VECTORS];
    const struct cell *cell = &job->cell;
    if (plait_get_info(job->ctx)->memory != PLAIT_HOST) {
        /* The device's own copy needs a second vector in every cell. */
        for (int v = 0; v < vector_count(cell) || v < 2; v++)
            if (!reserve(job, &stores[v], cell->type, cell_span(cell), &job->vectors[v]))
                return false;
        return true;
    }
    for (int v = 0; v < MAX_VECTORS; v++)
        job->vectors[v].type = cell->type;
    if (!place_on_host(job, job->vectors, vector_count(cell)))
        return false;
    for (int v = 0; v < vector_count(cell) && v < COUNT(job->pointers); v++)
        for (int64_t m = 0; m < cell->members; m++)
            job->pointers[v][m] = address(plait_at(job->vectors[v], m * cell->stride));
    return true;
}

bool place_operands(struct job *job)
{
    static plait_view results, constants;
    const struct cell *cell = &job->cell;
    if (cell->op == BUILTIN)
        return place_workload(job);
    if (!place_vectors(job) || (cell->type == PLAIT_Q16 && !place_scales(job)))
        return false;

    plait_type type = scalar_type(cell->type);
    memset(job->constants, 0, sizeof job->constants);
    for (int i = 0; i < SCALAR_COUNT; i++)
        store(type, &job->constants[i], 0, scalar_value(type, i));
    double c = creal(scalar_value(type, COSINE)), s = creal(scalar_value(type, SINE));
    const double h[] = {-1, c, -s, s, c};
    for (int i = 0; i < COUNT(h); i++)
        store(real_scalar_type(type), &job->rotation, i, h[i]);
    for (int k = 0; k < LONG_LIST; k++)
        store(real_scalar_type(type), job->weights, k, weight(k));

    plait_view host =
        plait_host(type, job->constants, sizeof job->constants / plait_type_size(type));
    return reserve(job, &results, result_type(cell), cell->members * ops[cell->op].results,
                   &job->results) &&
           reserve(job, &constants, type, host.length, &job->resident) &&
           move(job, host, job->resident);
}

static bool fill_vector(struct job *job, int v)
{
    static _Alignas(16) char period[PERIOD * 16];
    plait_view whole = job->vectors[v];
    if (whole.type == PLAIT_Q16) {
        fill_fixed(job, v);
        return true;
    }
    for (int64_t i = 0; i < whole.length && i < PERIOD; i++)
        store(whole.type, period, i, filled_value(&job->cell, v, i));
    return succeeded(job, fill_with_period(job->ctx, period, whole));
}

bool fill_operands(struct job *job)
{
    static _Alignas(16) const char zeros[BATCH_COUNT * 16];
    const struct cell *cell = &job->cell;
    if (cell->op == BUILTIN)
        return worked(job, start_workload(&job->workload, job->ctx, 64));
    for (int v = 0; v < vector_count(cell); v++)
        if (!fill_vector(job, v))
            return false;
    if (cell->op == IAMAX || cell->op == IAMIN) {
        _Alignas(16) char extreme[16];
        store(cell->type, extreme, 0, cell->op == IAMAX ? 8 : 0.125);
        if (!move(job, plait_host(cell->type, extreme, 1),
                  plait_at(job->vectors[0], extreme_index(cell) * cell->inc)))
            return false;
    }
    /* The last library's results must not pass for this one's. */
    return job->results.length == 0 ||
           move(job, plait_host(job->results.type, zeros, job->results.length), job->results);
}
