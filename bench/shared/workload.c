#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLE = 256, WIDEST = 16 };

/* No one choice of data suits every formula: x *= c needs c = ±1, sqrt needs positive values, and a
 * `skip if` may compare two scalars either way round. */
static const struct recipe {
    bool has_signs;
    bool unit_inputs; /* vectors that are only read have the size 1, and scalars are real */
    double first_scalar, step;
} recipes[] = {
    {false, false, 0.75, -1 / 32.0}, {true, true, -1, 0},
    {false, false, 0.25, 1 / 32.0},  {false, true, 1 / 64.0, -1 / 2048.0},
    {true, false, 1.5, -1 / 8.0},
};

static bool fail(struct workload *w, const char *message)
{
    snprintf(w->message, MESSAGE, "%s", message);
    return false;
}

static bool succeeded(struct workload *w, plait_status status)
{
    return status == PLAIT_OK || fail(w, plait_last_error());
}

static bool is_integer(plait_type type)
{
    return type == PLAIT_I32 || type == PLAIT_I64;
}

static plait_type type_of(const plait_parameter *p, plait_type type)
{
    if (p->is_position)
        return PLAIT_I64;
    if (p->is_integer)
        return PLAIT_I32;
    if (!p->is_vector)
        return p->is_real ? real_scalar_type(type) : scalar_type(type);
    return p->is_real ? part_type(type) : type;
}

static bool add_parameter(struct workload *w, int index, const plait_parameter *p, plait_type type,
                          int k, int j)
{
    int count = (p->has_k ? k : 1) * (p->has_j ? j : 1) * (p->extent ? p->extent : 1);
    if (p->is_vector && w->vector_count + count > MAX_STREAMS)
        return fail(w, "with this k the kernel has more than the 256 vectors that can be timed");
    if (type >= PLAIT_Q16)
        return fail(w, "vectors in fixed point cannot be timed here");
    const int components = p->components ? (int)p->components : 1;
    w->parameters[index] =
        (struct parameter){p->is_vector && (p->has_k || p->has_j), w->operand_count, count};
    for (int i = 0; i < (p->is_vector ? count : 1); i++) {
        w->operands[w->operand_count] =
            (struct operand){p->reads, p->writes, p->is_index, components};
        w->views[w->operand_count++] = plait_host(type, NULL, p->is_vector ? 0 : count);
    }
    if (p->is_vector) {
        w->vector_count += count;
        w->footprint += count * components * (int)plait_type_size(type);
        w->traffic += count * components * (int)plait_type_size(type) * (p->reads + p->writes);
    }
    return true;
}

bool describe_mixed_workload(struct workload *w, const plait_kernel *kernel,
                             const plait_type *types, int k, int j)
{
    *w = (struct workload){.kernel = kernel,
                           .parameter_count = plait_kernel_parameter_count(kernel)};
    bool ok = true;
    for (int vectors = 1; vectors >= 0; vectors--)
        for (int i = 0; i < w->parameter_count && ok; i++) {
            plait_parameter p;
            ok = succeeded(w, plait_kernel_parameter(kernel, i, &p)) &&
                 (p.is_vector != vectors || add_parameter(w, i, &p, types[i], k, j));
        }
    return ok;
}

bool describe_workload(struct workload *w, const plait_kernel *kernel, plait_type type, int k)
{
    plait_cost cost;
    plait_type types[MAX_PARAMETERS] = {0};
    if (!succeeded(w, plait_kernel_cost(kernel, type, k, &cost)))
        return false;
    for (int i = 0; i < plait_kernel_parameter_count(kernel); i++) {
        plait_parameter p;
        if (!succeeded(w, plait_kernel_parameter(kernel, i, &p)))
            return false;
        if (p.is_vector && p.is_real && !p.is_any && !p.is_integer && is_complex(type))
            return fail(w, "the kernel takes real vectors only");
        types[i] = type_of(&p, type);
    }
    return describe_mixed_workload(w, kernel, types, k, k);
}

static bool is_immediate(const struct workload *w, int operand)
{
    return operand >= w->vector_count && !w->operands[operand].writes &&
           w->views[operand].length == 1;
}

static double complex scalar_value(const struct workload *w, int operand, int64_t i)
{
    const struct recipe *recipe = &recipes[w->recipe];
    double value =
        recipe->first_scalar + recipe->step * (double)((operand - w->vector_count + i) % 11);
    return is_complex(w->views[operand].type) && !recipe->unit_inputs ? value + value / 4 * I
                                                                      : value;
}

static double complex element_value(const struct workload *w, int operand, int64_t i)
{
    const struct recipe *recipe = &recipes[w->recipe];
    uint32_t seed = 2 * (uint32_t)(operand * PERIOD + i);
    double re = recipe->has_signs ? random_part(seed) : fabs(random_part(seed));
    if (is_integer(w->views[operand].type))
        return trunc(2 * re);
    if (recipe->unit_inputs && !w->operands[operand].writes)
        return copysign(1, re);
    return re + random_part(seed + 1) * I;
}

/* Gives the vectors this length, and makes the arguments of a call. */
static void bind(struct workload *w, int64_t n)
{
    for (int v = 0; v < w->vector_count; v++)
        w->views[v].length = n * w->operands[v].components;
    for (int i = 0; i < w->parameter_count; i++) {
        const struct parameter *p = &w->parameters[i];
        plait_view *argument = &w->arguments[i];
        *argument = p->is_list ? plait_list(&w->views[p->first], p->count) : w->views[p->first];
        if (is_immediate(w, p->first)) {
            double complex value = scalar_value(w, p->first, 0);
            *argument = is_complex(argument->type) ? plait_cval(creal(value), cimag(value))
                                                   : plait_val(creal(value));
        }
    }
}

/* An index vector counts up, so a gather or a scatter has a streaming loop to be compared to. */
static bool fill_indices(struct workload *w, plait_view view)
{
    int32_t part[16 * SAMPLE];
    bool ok = true;
    for (int64_t at = 0; at < view.length && ok; at += COUNT(part)) {
        int64_t n = view.length - at < COUNT(part) ? view.length - at : COUNT(part);
        for (int64_t i = 0; i < n; i++)
            part[i] = (int32_t)(at + i);
        ok = succeeded(w, copy_view(w->ctx, plait_i32(part, n), plait_slice(view, at, n, 1)));
    }
    return ok;
}

static bool fill_operand(struct workload *w, int operand)
{
    _Alignas(WIDEST) char period[PERIOD * WIDEST];
    plait_view view = w->views[operand];
    if (w->operands[operand].is_index)
        return fill_indices(w, view);
    for (int64_t i = 0; i < view.length && i < PERIOD; i++)
        store(view.type, period, i,
              !w->operands[operand].reads ? (is_integer(view.type) ? -7 : NAN)
              : operand < w->vector_count ? element_value(w, operand, i)
                                          : scalar_value(w, operand, i));
    return succeeded(w, fill_with_period(w->ctx, period, view));
}

bool fill_workload(struct workload *w)
{
    w->age = 0;
    for (int i = 0; i < w->operand_count; i++)
        if (!is_immediate(w, i) && !fill_operand(w, i))
            return false;
    return succeeded(w, plait_wait(w->ctx));
}

bool refresh_workload(struct workload *w, int64_t calls)
{
    return w->age + calls <= w->life || fill_workload(w);
}

bool run_workload(struct workload *w, int64_t calls)
{
    plait_status status = PLAIT_OK;
    w->age += calls;
    while (calls-- && status == PLAIT_OK)
        status = plait_run(w->ctx, w->kernel, w->arguments, w->parameter_count);
    return succeeded(w, status);
}

/* What the outputs hold at their two ends. */
struct inspection {
    uint64_t hash;
    /* The largest exponent, of either sign, as a share of the range of normal numbers. */
    double reach;
};

static double reach_of(plait_type type, double part)
{
    int range = is_double(type) ? 1022 : type == PLAIT_F16 || type == PLAIT_C16 ? 14 : 126;
    return !isfinite(part) ? INFINITY : part == 0 ? 0 : fabs(logb(part)) / range;
}

static bool inspect(struct workload *w, struct inspection *found)
{
    *found = (struct inspection){0};
    for (int i = 0; i < 2 * w->operand_count; i++) {
        _Alignas(WIDEST) unsigned char sample[SAMPLE * WIDEST];
        plait_view view = w->views[i / 2];
        int64_t n = view.length < SAMPLE ? view.length : SAMPLE, first = i % 2 * (view.length - n);
        if (!w->operands[i / 2].writes || (i % 2 && first == 0))
            continue;
        if (!succeeded(w, copy_view(w->ctx, plait_slice(view, first, n, 1),
                                    plait_host(view.type, sample, n))))
            return false;
        for (size_t byte = 0; byte < n * plait_type_size(view.type); byte++)
            found->hash = found->hash * 1000003 + sample[byte];
        for (int64_t e = 0; e < n; e++) {
            double complex value = load(view.type, sample, e);
            found->reach = fmax(found->reach, fmax(reach_of(view.type, creal(value)),
                                                   reach_of(view.type, cimag(value))));
        }
    }
    return true;
}

bool check_workload(struct workload *w)
{
    struct inspection found;
    return inspect(w, &found) &&
           (found.reach <= 1 || fail(w, "an output is unwritten, not finite or subnormal"));
}

/* Finds the calls that the recipe lasts for, by doubling: none if the first is skipped, and half of
 * one if it spoils the data. Values must keep to half of their range, so that none can decay
 * through the subnormals to zero between two inspections. */
static bool find_life(struct workload *w, int64_t most, double *life)
{
    /* A skipped call changes nothing. If no scalar changes, the first call speaks for all. */
    bool can_skip = strstr(plait_kernel_formula(w->kernel), "skip") != NULL, changing = false;
    for (int i = w->vector_count; i < w->operand_count; i++)
        changing |= w->operands[i].reads && w->operands[i].writes;
    *life = 0;
    if (!fill_workload(w))
        return false;
    for (int64_t calls = 1; calls <= most; calls *= 2) {
        struct inspection before, after;
        if (!run_workload(w, calls - 1 - w->age) || !inspect(w, &before) || !run_workload(w, 1) ||
            !inspect(w, &after))
            return false;
        if (can_skip && (calls == 1 || changing) && before.hash == after.hash)
            break;
        bool good = after.reach <= (calls == 1 ? 1 : 0.5);
        *life = good ? (double)calls : fmax(*life, 0.5);
        if (!good)
            break;
    }
    return true;
}

static bool place_scalars(struct workload *w)
{
    int64_t entries = 1;
    for (int i = w->vector_count; i < w->operand_count; i++)
        entries += w->views[i].length;
    if (!succeeded(w, plait_alloc(w->ctx, PLAIT_C32, 2 * entries, &w->scalars)))
        return false;
    entries = 0;
    for (plait_view *view = &w->views[w->vector_count]; view < &w->views[w->operand_count];
         view++) {
        *view = plait_vector(w->scalars.memory, view->type, w->scalars.data, view->length);
        view->offset = entries * WIDEST / (int64_t)plait_type_size(view->type);
        entries += view->length;
    }
    return true;
}

bool start_workload(struct workload *w, plait_context *ctx, int64_t calls)
{
    int64_t n = w->views[0].length / w->operands[0].components;
    double longest = 0, life;
    int best = 0;
    w->ctx = ctx;
    if (!place_scalars(w))
        return false;
    for (w->recipe = 0; w->recipe < COUNT(recipes) && longest < (double)calls; w->recipe++) {
        bind(w, n < SAMPLE ? n : SAMPLE);
        if (!find_life(w, calls, &life))
            return false;
        if (life > longest)
            longest = life, best = w->recipe;
    }
    w->recipe = best;
    w->life = (int64_t)ceil(longest);
    bind(w, n);
    return longest > 0
               ? fill_workload(w) &&
                     succeeded(w, plait_prepare(ctx, w->kernel, w->arguments, w->parameter_count))
               : fail(w, "the kernel skips, or changes nothing, on all the data that was tried");
}

void end_workload(struct workload *w)
{
    if (w->scalars.data)
        plait_free(w->ctx, &w->scalars);
    w->ctx = NULL;
}

void find_streams(const struct workload *w, struct streams *streams)
{
    for (int v = 0; v < w->vector_count; v++)
        add_stream(streams, address(w->views[v]),
                   plait_type_size(w->views[v].type) * w->operands[v].components,
                   w->operands[v].reads, w->operands[v].writes);
}
