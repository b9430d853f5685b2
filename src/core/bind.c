#include "core/bind.h"
#include "base/error.h"

/* The first operands to show the call's length, type and batch count. */
struct examples {
    struct pl_operand length, type, real_type, batch;
};

/* Where all operands are contiguous on the host, their spans settle the question of overlap. */
struct spans {
    bool complete;
    struct pl_spans of;
    struct pl_span room[PL_MAX_SLOTS];
};

static void add_span(struct spans *spans, const plait_view *view, bool writes)
{
    if (spans->complete)
        pl_add_span(&spans->of, writes, pl_start(view, view->type),
                    (size_t)view->length * plait_type_size(view->type));
}

static int64_t views_of(const struct pl_binding *b, int param)
{
    return b->kernel->params[param].is_vector ? pl_entries_of(b, param) : 1;
}

static plait_status check_list(const struct pl_binding *b, int param)
{
    const plait_view *list = b->args[param];
    struct pl_operand operand = {list, &(struct pl_name){b->names[param].text, NULL}};
    if (!list)
        return pl_null(operand.name->text);
    if (list->layout != PLAIT_LIST)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "must be a list: see plait_list");
    if (list->count < 0 || list->count > PL_MAX_LIST)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "is a list of %lld", (long long)list->count);
    return list->count > 0 && !list->data ? pl_null(operand.name->text) : PLAIT_OK;
}

/* The first list of vectors of each shape gives its count; returns the parameter for [k]. */
static int count_lists(struct pl_binding *b, int *row_param)
{
    int first[4] = {-1, -1, -1, -1};
    for (int i = b->kernel->param_count - 1; i >= 0; i--) {
        const plait_view *list = b->args[i];
        if (b->kernel->params[i].is_vector && list && list->layout == PLAIT_LIST &&
            list->count >= 0 && list->count <= PL_MAX_LIST)
            first[b->kernel->params[i].list] = i;
    }
    b->width = first[PL_K] >= 0 ? b->args[first[PL_K]]->count : 0;
    *row_param = first[PL_J] >= 0 ? first[PL_J] : first[PL_J | PL_K];
    if (first[PL_J] >= 0)
        b->rows = b->args[first[PL_J]]->count;
    else if (*row_param >= 0 && b->width > 0)
        b->rows = b->args[*row_param]->count / b->width;
    return first[PL_K];
}

plait_status pl_bind_lists(struct pl_binding *b)
{
    const struct pl_param *params = b->kernel->params;
    b->width = b->rows = 0;
    int row_param = -1, width_param = b->kernel->outline.lists ? count_lists(b, &row_param) : -1;
    for (int i = 0; i < b->kernel->param_count; i++) {
        b->names[i] = (struct pl_name){params[i].name, NULL};
        plait_status status = params[i].is_vector && params[i].list ? check_list(b, i)
                              : b->args[i]                          ? PLAIT_OK
                                                                    : pl_null(params[i].name);
        if (status != PLAIT_OK)
            return status;
    }
    for (int i = 0; i < b->kernel->param_count && width_param >= 0; i++) {
        if (!params[i].is_vector || !params[i].list)
            continue;
        struct pl_operand operand = {b->args[i], &b->names[i]};
        long long count = b->args[i]->count;
        int model = params[i].list == PL_J ? row_param : width_param;
        if (count != pl_entries_of(b, i) && params[i].list == (PL_J | PL_K))
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                             "is a list of %lld, not of %lld rows of %lld", count,
                             (long long)b->rows, (long long)b->width);
        if (count != pl_entries_of(b, i))
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "is a list of %lld, but '%s' of %lld",
                             count, params[model].name, (long long)b->args[model]->count);
        b->names[i].list = b->args[i]->data;
    }
    return PLAIT_OK;
}

static plait_status match_vector(struct pl_binding *b, struct examples *seen, int param,
                                 struct pl_operand operand)
{
    const plait_view *view = operand.view;
    bool has_own_length = b->kernel->params[param].via;
    if (!seen->length.view && !has_own_length) {
        seen->length = operand;
        b->n = view->length;
    }
    if (view->length != b->n && !has_own_length)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "has length %lld, but %s has length %lld",
                         (long long)view->length, pl_label(seen->length).s, (long long)b->n);

    const struct pl_param *p = &b->kernel->params[param];
    struct pl_operand *own = p->real_only ? &seen->real_type : &seen->type;
    if (!own->view && !p->any_type)
        *own = operand;
    struct pl_operand model = p->any_type ? pl_operand(b, param, 0) : *own;
    bool fits = view->type == model.view->type;
    if (fits && !p->any_type && seen->type.view && seen->real_type.view) {
        model = p->real_only ? seen->type : seen->real_type;
        fits = pl_part_type(view->type) == pl_part_type(model.view->type);
    }
    if (!fits)
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, but %s has type %s",
                         pl_type_name(view->type), pl_label(model).s,
                         pl_type_name(model.view->type));
    b->signature.types[param] = view->type;
    return PLAIT_OK;
}

static plait_status check_type(const struct pl_param *p, struct pl_operand operand)
{
    int type = operand.view->type;
    bool needs_float = !p->is_integer && (p->is_vector || p->reads || p->gathers);
    if (pl_is_float(type) ? p->is_integer : needs_float)
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has type %s, where %s is needed",
                         pl_type_name(type), needs_float ? "a floating type" : "i32 or i64");
    if (p->real_only && pl_is_complex(type))
        return pl_refuse(PLAIT_ERR_TYPE, operand, "is complex, but must be real");
    if (operand.view->base && !p->is_index)
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                         "is from plait_from_one, but is no index vector");
    return PLAIT_OK;
}

static plait_status bind_operand(struct pl_binding *b, struct examples *seen, struct spans *spans,
                                 int param, struct pl_operand operand)
{
    const struct pl_param *p = &b->kernel->params[param];
    const plait_view *view = operand.view;
    bool immediate = view->layout == PLAIT_VALUE && !p->is_vector && !p->writes;
    bool plain = (!p->is_vector || b->ctx->backend == &pl_cpu_backend) &&
                 plait_type_size(view->type) > 0 && pl_is_plain_length(view->length) &&
                 pl_plain_start(view, view->type, view->length);
    if (plain) {
        add_span(spans, view, p->writes);
    } else if (!immediate) {
        spans->complete = false;
        plait_status status = pl_check_view(b->ctx, operand, p->writes, !p->is_vector);
        if (status != PLAIT_OK)
            return status;
    }
    plait_status status = check_type(p, operand);
    if (status != PLAIT_OK)
        return status;
    bool sets_precision = p->is_vector ? !p->is_index : p->writes && pl_is_float(view->type);
    if (sets_precision && pl_precision(view->type) == PLAIT_F64)
        b->signature.wide = PLAIT_F64;

    if (pl_is_batch(view)) {
        if (seen->batch.view && view->count != b->batch)
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                             "has the batch count %lld, but %s has %lld", (long long)view->count,
                             pl_label(seen->batch).s, (long long)b->batch);
        seen->batch = operand;
        b->batch = view->count;
    }
    if (p->is_vector)
        return match_vector(b, seen, param, operand);
    if (p->reads || p->gathers)
        b->signature.types[param] = pl_is_complex(view->type) ? PLAIT_C64 : PLAIT_F64;
    return PLAIT_OK;
}

/* Checks an operand's length and batch against the call's, which are known by now. */
static plait_status check_count(const struct pl_binding *b, int param, struct pl_operand operand)
{
    const struct pl_param *p = &b->kernel->params[param];
    const plait_view *view = operand.view;
    if (p->is_vector) {
        if (p->writes && b->batch > 1 && !pl_is_batch(view))
            return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                             "is an unbatched output in a batch of %lld", (long long)b->batch);
        return PLAIT_OK;
    }
    int64_t entries = pl_entries_of(b, param), all;
    int64_t length = view->layout == PLAIT_VALUE ? 1 : view->length;
    bool one_each = !pl_is_batch(view) && !__builtin_mul_overflow(entries, b->batch, &all) &&
                    length == all && view->layout != PLAIT_VALUE;
    if (one_each || (length == entries && (pl_is_batch(view) || !p->writes || b->batch <= 1)))
        return PLAIT_OK;
    if (b->batch == 1 || pl_is_batch(view))
        return pl_refuse(PLAIT_ERR_ARGUMENT, operand, "has length %lld, but needs length %lld",
                         (long long)length, (long long)entries);
    return pl_refuse(PLAIT_ERR_ARGUMENT, operand,
                     "has length %lld, but needs %lld for each member of a batch of %lld%s",
                     (long long)length, (long long)entries, (long long)b->batch,
                     p->writes ? "" : ", or for all");
}

static plait_status check_overlap(const struct pl_binding *b, int param, int64_t member)
{
    struct pl_operand output = pl_operand(b, param, member);
    for (int i = 0; i < b->kernel->param_count; i++) {
        bool writes = b->kernel->params[i].writes;
        bool may_be_same = pl_may_be_same(&b->kernel->params[param], &b->kernel->params[i]);
        /* Two outputs are compared once, when the later one's turn comes. */
        int64_t count = i == param ? member : writes && i > param ? 0 : views_of(b, i);
        for (int64_t k = 0; k < count; k++) {
            struct pl_operand other = pl_operand(b, i, k);
            enum pl_overlap overlap = pl_overlap(output.view, other.view);
            if (overlap == PL_DISJOINT || (overlap == PL_SAME && member == k && may_be_same))
                continue;
            return pl_refuse(PLAIT_ERR_OVERLAP, output, "is an output that overlaps %s%s",
                             pl_label(other).s, writes ? ", another output" : "");
        }
    }
    return PLAIT_OK;
}

/* A call with no vectors, or only empty lists of them, has as many members as its first output has
 * room for. */
static void count_scalar_batch(struct pl_binding *b)
{
    for (int i = 0; i < b->kernel->param_count; i++) {
        int64_t length = b->args[i]->length, entries = pl_entries_of(b, i);
        if (b->kernel->params[i].writes && entries > 0) {
            b->batch = length % entries == 0 ? length / entries : 1;
            return;
        }
    }
}

/* Gives a type to a list with no members. Integers compute in f64 even then. */
static void bind_empty_list(struct pl_binding *b, const struct examples *seen, int param)
{
    const struct pl_param *p = &b->kernel->params[param];
    const plait_view *model = seen->type.view ? seen->type.view : seen->real_type.view;
    int type = p->is_integer ? PLAIT_I32 : model && !p->any_type ? model->type : PLAIT_F32;
    b->signature.types[param] = (uint8_t)(p->real_only ? pl_part_type(type) : type);
    if (p->is_integer)
        b->signature.wide = PLAIT_F64;
}

static plait_status make_spans(const struct pl_binding *b, struct spans *spans)
{
    size_t count = 0;
    for (int i = 0; i < b->kernel->param_count; i++)
        count += (size_t)views_of(b, i);
    bool fits = count <= PL_MAX_SLOTS;
    plait_status status = fits ? PLAIT_OK : pl_reserve(&b->ctx->spans, count * sizeof *spans->room);
    spans->complete = true;
    if (status == PLAIT_OK)
        spans->of = pl_no_spans(fits ? spans->room : b->ctx->spans.data, count);
    return status;
}

plait_status pl_bind_call(struct pl_binding *b)
{
    const plait_kernel *kernel = b->kernel;
    struct examples seen = {0};
    struct spans spans;
    b->n = 0;
    b->batch = 1;
    b->signature = (struct pl_signature){.wide = PLAIT_F32};

    plait_status status = pl_bind_lists(b);
    if (status == PLAIT_OK)
        status = make_spans(b, &spans);
    if (status != PLAIT_OK)
        return status;
    for (int i = 0; i < kernel->param_count; i++)
        for (int64_t k = 0, count = views_of(b, i); status == PLAIT_OK && k < count; k++)
            status = bind_operand(b, &seen, &spans, i, pl_operand(b, i, k));
    if (status == PLAIT_OK && !seen.length.view && !seen.batch.view)
        count_scalar_batch(b);
    for (int i = 0; i < kernel->param_count && kernel->outline.lists; i++)
        if (kernel->params[i].is_vector && views_of(b, i) == 0)
            bind_empty_list(b, &seen, i);
    for (int i = 0; i < kernel->param_count; i++)
        if (!kernel->params[i].is_vector || b->batch > 1)
            for (int64_t k = 0; status == PLAIT_OK && k < views_of(b, i); k++)
                status = check_count(b, i, pl_operand(b, i, k));
    if (status != PLAIT_OK || b->options & PL_UNCHECKED_OVERLAP ||
        (spans.complete && pl_are_all_apart(&spans.of)))
        return status;
    for (int i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].writes)
            for (int64_t k = 0; status == PLAIT_OK && k < views_of(b, i); k++)
                status = check_overlap(b, i, k);
    return status;
}

plait_status pl_check_results(const struct pl_binding *b, const struct pl_facts *facts)
{
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        struct pl_operand operand = pl_operand(b, slot->param, 0);
        int type = operand.view->type;
        const char *need = NULL;
        if (!slot->writes)
            continue;
        if (slot->kind == PL_INDEX &&
            (pl_is_float(type) || (type == PLAIT_I32 && b->n > INT32_MAX)))
            need = b->n > INT32_MAX ? "a position in this many elements needs i64"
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
