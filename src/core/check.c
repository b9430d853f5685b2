/* Goes through a kernel's parameters, and finds the call's length, batch and signature. */
#include "core/check.h"
#include "core/aliases.h"
#include "core/shapes.h"
#include "core/sites.h"

/* The first operands to show the call's length, type and batch count. */
struct examples {
    struct pl_operand length, type, real_type, batch;
};

static plait_status check_list(const struct pl_job *job, int param)
{
    const plait_view *list = job->args[param];
    struct pl_operand operand = {list, &(struct pl_name){job->names[param].text, NULL}};
    if (!list)
        return pl_null(operand.name->text);
    if (list->layout != PLAIT_LIST)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "must be a list: see plait_list");
    if (list->count < 0 || list->count > PL_MAX_LIST)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "is a list of %lld", (long long)list->count);
    return list->count > 0 && !list->data ? pl_null(operand.name->text) : PLAIT_OK;
}

/* The first list of vectors of each shape gives its count; returns the parameter for [k]. */
static int count_lists(struct pl_job *job, int *row_param)
{
    int first[4] = {-1, -1, -1, -1};
    for (int i = job->kernel->param_count - 1; i >= 0; i--) {
        const plait_view *list = job->args[i];
        if (job->kernel->params[i].is_vector && list && list->layout == PLAIT_LIST &&
            list->count >= 0 && list->count <= PL_MAX_LIST)
            first[job->kernel->params[i].list] = i;
    }
    job->width = first[PL_K] >= 0 ? job->args[first[PL_K]]->count : 0;
    *row_param = first[PL_J] >= 0 ? first[PL_J] : first[PL_J | PL_K];
    if (first[PL_J] >= 0)
        job->rows = job->args[first[PL_J]]->count;
    else if (*row_param >= 0 && job->width > 0)
        job->rows = job->args[*row_param]->count / job->width;
    return first[PL_K];
}

/* Sets the names, and the counts of the lists. */
static plait_status check_lists(struct pl_job *job)
{
    const struct pl_param *params = job->kernel->params;
    job->width = job->rows = 0;
    int row_param = -1,
        width_param = job->kernel->outline.lists ? count_lists(job, &row_param) : -1;
    for (int i = 0; i < job->kernel->param_count; i++) {
        job->names[i] = (struct pl_name){params[i].name, NULL};
        plait_status status = params[i].is_vector && params[i].list ? check_list(job, i)
                              : job->args[i]                        ? PLAIT_OK
                                                                    : pl_null(params[i].name);
        if (status != PLAIT_OK)
            return status;
    }
    for (int i = 0; i < job->kernel->param_count && width_param >= 0; i++) {
        if (!params[i].is_vector || !params[i].list)
            continue;
        struct pl_operand operand = {job->args[i], &job->names[i]};
        long long count = job->args[i]->count;
        int model = params[i].list == PL_J ? row_param : width_param;
        if (count != pl_entries_of(job, i) && params[i].list == (PL_J | PL_K))
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                             "is a list of %lld, not of %lld rows of %lld", count,
                             (long long)job->rows, (long long)job->width);
        if (count != pl_entries_of(job, i))
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "is a list of %lld, but '%s' of %lld",
                             count, params[model].name, (long long)job->args[model]->count);
        job->names[i].list = job->args[i]->data;
    }
    return PLAIT_OK;
}

static plait_status match_vector(struct pl_job *job, struct examples *seen, int param,
                                 struct pl_operand operand)
{
    const plait_view *view = operand.view;
    if (plait_shape_of(view))
        job->grid.axes = 1; /* until pl_check_extents has counted them */
    job->has_sites |= view->reserved32 != 0;
    bool has_own_length = job->has_sites || job->kernel->params[param].via || job->grid.axes;
    if (!seen->length.view && !has_own_length) {
        seen->length = operand;
        job->n = view->length;
    }
    if (view->length != job->n && !has_own_length)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "has length %lld, but %s has length %lld",
                         (long long)view->length, pl_label(seen->length).s, (long long)job->n);

    const struct pl_param *p = &job->kernel->params[param];
    struct pl_operand *own = p->real_only ? &seen->real_type : &seen->type;
    if (!own->view && !p->any_type)
        *own = operand;
    struct pl_operand model = p->any_type ? pl_operand(job, param, 0) : *own;
    bool fits = view->type == model.view->type;
    if (fits && !p->any_type && seen->type.view && seen->real_type.view) {
        model = p->real_only ? seen->type : seen->real_type;
        fits = pl_part_type(view->type) == pl_part_type(model.view->type);
    }
    if (!fits)
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, but %s has type %s",
                         pl_type_name(view->type), pl_label(model).s,
                         pl_type_name(model.view->type));
    job->signature.types[param] = view->type;
    return PLAIT_OK;
}

static plait_status check_type(const struct pl_param *p, struct pl_operand operand)
{
    int type = operand.view->type;
    bool needs_float = !p->is_integer && (p->is_vector || p->reads || p->gathers);
    if (pl_is_float(type) ? p->is_integer : needs_float)
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, where %s is needed",
                         pl_type_name(type), needs_float ? "a floating type" : "i32 or i64");
    if (pl_is_fixed(type) && (!p->is_vector || !operand.view->reserved32))
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, which is only for %s",
                         pl_type_name(type), p->is_vector ? "views from plait_fixed" : "vectors");
    if (p->real_only && pl_is_complex(type))
        return pl_refuse(PLAIT_ERR_TYPE, operand, "is complex, but must be real");
    if (operand.view->base && !p->is_index)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                         "is from plait_from_one, but is no index vector");
    return PLAIT_OK;
}

static plait_status check_operand(struct pl_job *job, struct examples *seen, int param,
                                  struct pl_operand operand)
{
    const struct pl_param *p = &job->kernel->params[param];
    const plait_view *view = operand.view;
    bool immediate = view->layout == PLAIT_VALUE && !p->is_vector && !p->writes;
    int needs = (p->writes ? PL_WRITTEN : 0) | (p->is_vector ? 0 : PL_HOST_TOO);
    needs |= p->is_vector && !p->via && !p->is_index ? PL_GRID_TOO : 0;
    plait_status status = immediate ? PLAIT_OK
                          : p->is_vector && view->reserved32
                              ? pl_check_sites(job->ctx, operand, needs)
                              : pl_check_view(job->ctx, operand, needs);
    if (status == PLAIT_OK)
        status = check_type(p, operand);
    if (status != PLAIT_OK)
        return status;
    bool sets_precision = p->is_vector ? !p->is_index : p->writes && pl_is_float(view->type);
    if (sets_precision && pl_precision(view->type) == PLAIT_F64)
        job->signature.wide = PLAIT_F64;

    if (pl_is_batch(view)) {
        if (seen->batch.view && view->count != job->batch)
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                             "has the batch count %lld, but %s has %lld", (long long)view->count,
                             pl_label(seen->batch).s, (long long)job->batch);
        seen->batch = operand;
        job->batch = view->count;
    }
    if (p->is_vector)
        return match_vector(job, seen, param, operand);
    if (p->reads || p->gathers)
        job->signature.types[param] = pl_is_complex(view->type) ? PLAIT_C64 : PLAIT_F64;
    return PLAIT_OK;
}

/* Checks an operand's length and batch against the call's, which are known by now. */
static plait_status check_count(const struct pl_job *job, int param, struct pl_operand operand)
{
    const struct pl_param *p = &job->kernel->params[param];
    const plait_view *view = operand.view;
    if (p->is_vector) {
        if (p->writes && job->batch > 1 && !pl_is_batch(view))
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                             "is an unbatched output in a batch of %lld", (long long)job->batch);
        return PLAIT_OK;
    }
    int64_t entries = pl_entries_of(job, param), all;
    int64_t length = view->layout == PLAIT_VALUE ? 1 : view->length;
    bool one_each = !pl_is_batch(view) && !__builtin_mul_overflow(entries, job->batch, &all) &&
                    length == all && view->layout != PLAIT_VALUE;
    if (one_each || (length == entries && (pl_is_batch(view) || !p->writes || job->batch <= 1)))
        return PLAIT_OK;
    if (job->batch == 1 || pl_is_batch(view))
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "has length %lld, but needs length %lld",
                         (long long)length, (long long)entries);
    return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                     "has length %lld, but needs %lld for each member of a batch of %lld%s",
                     (long long)length, (long long)entries, (long long)job->batch,
                     p->writes ? "" : ", or for all");
}

/* A call with no vectors, or only empty lists of them, has as many members as its first output has
 * room for. */
static void count_scalar_batch(struct pl_job *job)
{
    for (int i = 0; i < job->kernel->param_count; i++) {
        int64_t length = job->args[i]->length, entries = pl_entries_of(job, i);
        if (job->kernel->params[i].writes && entries > 0) {
            job->batch = length % entries == 0 ? length / entries : 1;
            return;
        }
    }
}

/* Gives a type to a list with no members. Integers compute in f64 even then. */
static void type_empty_list(struct pl_job *job, const struct examples *seen, int param)
{
    const struct pl_param *p = &job->kernel->params[param];
    const plait_view *model = seen->type.view ? seen->type.view : seen->real_type.view;
    int type = p->is_integer ? PLAIT_I32 : model && !p->any_type ? model->type : PLAIT_F32;
    job->signature.types[param] = (uint8_t)(p->real_only ? pl_part_type(type) : type);
    if (p->is_integer)
        job->signature.wide = PLAIT_F64;
}

plait_status pl_check_job(struct pl_job *job)
{
    const plait_kernel *kernel = job->kernel;
    struct examples seen = {0};
    job->n = 0;
    job->batch = 1;
    job->has_sites = kernel->outline.has_sites;
    job->grid.axes = pl_axes_of(kernel)->count;
    job->signature =
        (struct pl_signature){.wide = kernel->outline.has_position ? PLAIT_F64 : PLAIT_F32};

    plait_status status = check_lists(job);
    if (status != PLAIT_OK)
        return status;
    for (int i = 0; i < kernel->param_count; i++)
        for (int64_t k = 0, count = pl_views_of(job, i); status == PLAIT_OK && k < count; k++)
            status = check_operand(job, &seen, i, pl_operand(job, i, k));
    if (status == PLAIT_OK && job->has_sites)
        status = pl_match_sites(job);
    if (status == PLAIT_OK && job->grid.axes)
        status = pl_check_extents(job);
    else if (status == PLAIT_OK && !seen.length.view && !seen.batch.view && !job->has_sites)
        count_scalar_batch(job);
    for (int i = 0; i < kernel->param_count && kernel->outline.lists; i++)
        if (kernel->params[i].is_vector && pl_views_of(job, i) == 0)
            type_empty_list(job, &seen, i);
    for (int i = 0; i < kernel->param_count; i++)
        if (!kernel->params[i].is_vector || job->batch > 1)
            for (int64_t k = 0; status == PLAIT_OK && k < pl_views_of(job, i); k++)
                status = check_count(job, i, pl_operand(job, i, k));
    return status != PLAIT_OK || job->options & PL_UNCHECKED_OVERLAP ? status
                                                                     : pl_check_aliases(job);
}

plait_status pl_check_results(const struct pl_job *job, const struct pl_facts *facts)
{
    const bool is_long = job->n > INT32_MAX / (facts->components ? facts->components : 1);
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        struct pl_operand operand = pl_operand(job, slot->param, 0);
        int type = operand.view->type;
        const char *need = NULL;
        if (!slot->writes)
            continue;
        if (slot->kind == PL_INDEX && (pl_is_float(type) || (type == PLAIT_I32 && is_long)))
            need = is_long ? "a position in this many elements needs i64"
                           : "a position needs i32 or i64";
        else if (slot->kind == PL_COMPLEX && !pl_is_complex(type))
            need = "the result is complex";
        else if (slot->kind == PL_REAL && !pl_is_float(type))
            need = "the result needs a floating type";
        if (need)
            return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, but %s", pl_type_name(type),
                             need);
    }
    return PLAIT_OK;
}
