/* What a kernel tells of itself: its name, text, parameters and cost. */
#include "core/job.h"
#include "core/kernel.h"

#include <stdlib.h>

const char *plait_kernel_name(const plait_kernel *kernel)
{
    return kernel ? kernel->name : NULL;
}

/* A kernel from a file of several gets a text of its own only if that is asked for. */
const char *plait_kernel_formula(const plait_kernel *kernel)
{
    if (kernel && !kernel->text) {
        struct pl_text text = {0};
        pl_put_formula(&text, kernel->formula);
        if (text.failed)
            free(text.data);
        else
            ((plait_kernel *)kernel)->text = text.data;
    }
    return kernel ? kernel->text : NULL;
}

int plait_kernel_parameter_count(const plait_kernel *kernel)
{
    return kernel ? kernel->param_count : 0;
}

int plait_kernel_axes(const plait_kernel *kernel)
{
    const int count = kernel ? pl_axes_of(kernel)->count : 0;
    return count == 0 && kernel && kernel->outline.has_position ? 1 : count;
}

static plait_status describe(const plait_kernel *kernel, int index, plait_parameter *out)
{
    if (!kernel || !out)
        return pl_null(kernel ? "parameter" : "kernel");
    if (index < 0 || index >= kernel->param_count)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'index' is %d, but %s has %d parameters",
                       index, kernel->name, kernel->param_count);
    const struct pl_param *p = &kernel->params[index];
    *out = (plait_parameter){.name = p->name,
                             .is_vector = p->is_vector,
                             .reads = p->reads,
                             .writes = p->writes,
                             .is_real = p->real_only,
                             .is_any = p->any_type && !p->is_integer,
                             .is_integer = p->is_integer,
                             .is_index = p->is_index,
                             .is_position = p->is_position,
                             .has_k = (p->list & PL_K) != 0,
                             .has_j = (p->list & PL_J) != 0,
                             .extent = p->extent,
                             .indexed_by = p->via - 1,
                             .components = p->components};
    return PLAIT_OK;
}

plait_status plait_kernel_parameter(const plait_kernel *kernel, int index,
                                    plait_parameter *parameter)
{
    return pl_return(describe(kernel, index, parameter), "kernel_parameter");
}

plait_status plait_kernel_ghosts(const plait_kernel *kernel, int index,
                                 int64_t before[PLAIT_MAX_AXES], int64_t after[PLAIT_MAX_AXES])
{
    plait_parameter parameter;
    const plait_status status = before && after ? describe(kernel, index, &parameter)
                                                : pl_null(before ? "after" : "before");
    for (int d = 0; status == PLAIT_OK && d < PLAIT_MAX_AXES; d++) {
        before[d] = pl_axes_of(kernel)->reach[index].before[d];
        after[d] = pl_axes_of(kernel)->reach[index].after[d];
    }
    return pl_return(status, "kernel_ghosts");
}

/* Adds `times` the flops of a pass with these counts of k and j; and its streams, if each list of
 * that pass stands for `count` members. */
static bool add_cost(const struct pl_formula *formula, int type, int width, int rows, int64_t times,
                     int64_t count, plait_cost *cost, struct pl_diagnostic *error)
{
    struct pl_signature signature = pl_uniform_signature(formula, type);
    signature.width = (uint8_t)width;
    signature.rows = (uint8_t)rows;
    struct pl_ir *ir = pl_lower(formula, &signature, error);
    if (!ir)
        return false;
    cost->flops += times * ir->facts.flops;
    for (int x = 0; x < ir->facts.vector_count && count >= 0; x++) {
        const struct pl_slot *slot = &ir->facts.vectors[x];
        int64_t vectors = pl_entries(&formula->params[slot->param], count, count);
        cost->reads += vectors * (!slot->shift && (slot->reads || slot->adds));
        cost->writes += vectors * slot->writes;
    }
    free(ir);
    return true;
}

/* The flops are those of no members, plus what each k adds, plus what each (j, k) adds to that. */
static bool add_list_cost(const struct pl_formula *formula, int type, int64_t count,
                          plait_cost *cost, struct pl_diagnostic *error)
{
    /* With no members, what is worked out from a fold may be needed by nothing. */
    if (formula->outline.rounds && formula->outline.width[0] > 1 && count > 1)
        return add_cost(formula, type, 1, 0, 2 - count, count, cost, error) &&
               add_cost(formula, type, 2, 0, count - 1, -1, cost, error);
    int64_t pairs = formula->outline.lists & PL_J ? count * count : 0;
    return (count == 1 || add_cost(formula, type, 0, 0, 1 - count, count ? -1 : 0, cost, error)) &&
           (count == 0 ||
            add_cost(formula, type, 1, 0, count - pairs, pairs ? -1 : count, cost, error)) &&
           (pairs == 0 || add_cost(formula, type, 1, 1, pairs, count, cost, error));
}

static plait_status find_cost(const plait_kernel *kernel, int type, int64_t count, plait_cost *out)
{
    if (!kernel || !out)
        return pl_null(kernel ? "cost" : "kernel");
    if (!pl_is_float(type) || pl_is_fixed(type))
        return pl_fail(PLAIT_ERR_TYPE, "argument 'type' is not a floating type");
    if (kernel->outline.lists && (count < 0 || count > PL_MAX_LIST))
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'list_count' is %lld", (long long)count);
    plait_cost cost = {0};
    struct pl_diagnostic error;
    struct pl_formula *formula = pl_open_formula(kernel, &error);
    bool found =
        formula && (kernel->outline.lists ? add_list_cost(formula, type, count, &cost, &error)
                                          : add_cost(formula, type, 0, 0, 1, 0, &cost, &error));
    pl_close_formula(kernel, formula);
    if (found)
        *out = cost;
    return found ? PLAIT_OK : pl_report(&error, PLAIT_ERR_TYPE);
}

plait_status plait_kernel_cost(const plait_kernel *kernel, plait_type type, int64_t list_count,
                               plait_cost *cost)
{
    return pl_return(find_cost(kernel, (int)type, list_count, cost), "kernel_cost");
}
