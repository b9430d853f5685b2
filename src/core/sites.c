/* Checks vectors of sites, and takes them apart into plain views. */
#include "core/sites.h"
#include "core/overlap.h"

_Static_assert((int)PLAIT_MAX_COMPONENTS == (int)PL_MAX_COMPONENTS, "one limit");

#define REFUSE(...) pl_refuse(PLAIT_ERR_ARGUMENT, operand, __VA_ARGS__)

/* Of a length, a gap or an offset: a site's worth of these cannot overflow. */
static const int64_t limit = (int64_t)1 << 53;

/* ---- The parts of a view ---- */

/* Whether its length counts sites. That of any other counts elements. */
static bool counts_sites(const plait_view *view)
{
    return view->reserved32 && !pl_is_fixed(view->type);
}

static plait_view plain(const plait_view *view)
{
    plait_view v = *view;
    v.reserved32 = 0;
    v.reserved[1] = 0;
    v.value[0] = v.value[1] = 0;
    return v;
}

static bool is_interleaved(const plait_view *view)
{
    if (!counts_sites(view))
        return view->inc == 1 || view->length <= 1;
    return (view->reserved[1] == 1 || view->reserved32 == 1) &&
           (view->inc == view->reserved32 || view->length <= 1);
}

/* All elements of interleaved sites. */
static plait_view elements_of(const plait_view *view)
{
    plait_view v = plain(view);
    v.length *= counts_sites(view) ? view->reserved32 : 1;
    v.inc = 1;
    return v;
}

static plait_view component_of(const plait_view *view, int components, int c)
{
    plait_view v = plain(view);
    if (pl_is_empty(view))
        return v;
    v.offset += c * (counts_sites(view) ? view->reserved[1] : view->inc);
    if (!counts_sites(view))
        v.length /= components, v.inc *= components;
    return v;
}

static plait_view scales_of(const plait_view *view)
{
    const int64_t components = view->reserved32;
    plait_view v = plain(view);
    v.type = PLAIT_F32;
    v.data = (void *)(intptr_t)view->reserved[1];
    v.offset = pl_is_empty(view) ? 0 : (view->offset + (int64_t)view->value[0]) / components;
    v.length /= components;
    v.stride /= components;
    v.inc = 1;
    return v;
}

/* ---- One view ---- */

static plait_status refuse_length(struct pl_operand operand, int64_t length, int components)
{
    return REFUSE("has %lld elements, which are no whole number of sites of %d components",
                  (long long)length, components);
}

static plait_status check_fixed(plait_context *ctx, struct pl_operand operand, int needs)
{
    const plait_view *view = operand.view;
    const int components = (int)view->reserved32;
    if (!(view->value[1] >= 0) || !(fabs(view->value[0]) < (double)limit))
        return REFUSE(
            "needs scales that are one contiguous f32 vector, in the same kind of memory");
    if (view->length % components != 0)
        return refuse_length(operand, view->length, components);
    if (pl_is_empty(view))
        return PLAIT_OK;
    if (pl_has_table(view) || !is_interleaved(view) || plait_shape_of(view))
        return REFUSE("is in fixed point, so it must be contiguous, and a batch of it strided");
    const int64_t members = pl_is_batch(view) ? view->count : 1;
    if ((view->offset + (int64_t)view->value[0]) % components != 0 ||
        (members > 1 && view->stride % components != 0))
        return REFUSE("is in fixed point, and starts inside a site of %d components", components);
    const plait_view scales = scales_of(view);
    const int64_t reach = (members - 1) * scales.stride;
    const int64_t low = scales.offset + (reach < 0 ? reach : 0);
    const int64_t high = scales.offset + (reach > 0 ? reach : 0) + scales.length;
    if (low < 0 || (double)high > view->value[1])
        return REFUSE("has sites %lld to %lld of %d components, but only %.0f scales",
                      (long long)low, (long long)high - 1, components, view->value[1]);
    const struct pl_word name = pl_word("scales of %s", operand.name->text);
    return pl_check_view(ctx, (struct pl_operand){&scales, &(struct pl_name){name.s, NULL}}, needs);
}

/* Checks a part of a view under the name of the whole. */
static plait_status check_part(plait_context *ctx, struct pl_operand whole, plait_view part,
                               int needs)
{
    const struct pl_name name = {whole.name->text, NULL};
    return pl_check_view(ctx, (struct pl_operand){&part, &name}, needs);
}

plait_status pl_check_sites(plait_context *ctx, struct pl_operand operand, int needs)
{
    const plait_view *view = operand.view;
    const int components = (int)view->reserved32;
    if (view->reserved32 > PL_MAX_COMPONENTS)
        return REFUSE("has %s components, but a site has 1 to %d",
                      components < 0 ? "no" : pl_word("%d", components).s, PL_MAX_COMPONENTS);
    if (counts_sites(view) && view->value[1] != 0 && view->layout != PLAIT_VALUE)
        return pl_refuse(PLAIT_ERR_TYPE, operand,
                         "is from plait_fixed, but has type %s and not q16, q8, cq16 or cq8",
                         pl_type_name(view->type));
    if (counts_sites(view) && view->length < 0 && view->length > -limit && !pl_is_batch(view))
        return refuse_length(operand, -view->length, components);
    const plait_status status = check_part(ctx, operand, plain(view), needs);
    if (status != PLAIT_OK)
        return status;
    if (!counts_sites(view))
        return check_fixed(ctx, operand, needs);
    if (view->length > limit || view->reserved[1] > limit || view->reserved[1] < -limit)
        return REFUSE("is too large: its size in bytes overflows");
    return check_part(ctx, operand,
                      is_interleaved(view) && !plait_shape_of(view)
                          ? elements_of(view)
                          : component_of(view, components, components - 1),
                      needs);
}

/* ---- The vectors of a call ---- */

/* The first vector to bring sites to a kernel that declares none. */
static struct pl_operand find_model(const struct pl_job *job)
{
    for (int i = 0; i < job->kernel->param_count && !job->kernel->outline.has_sites; i++)
        for (int64_t k = 0; job->kernel->params[i].is_vector && k < pl_views_of(job, i); k++)
            if (pl_operand(job, i, k).view->reserved32)
                return pl_operand(job, i, k);
    return (struct pl_operand){0};
}

static plait_status check_components(const struct pl_job *job, int param, struct pl_operand operand,
                                     struct pl_operand model)
{
    const struct pl_param *p = &job->kernel->params[param];
    const int own = (int)operand.view->reserved32, components = pl_components_of(job, param);
    if (model.view && (p->via || job->kernel->outline.has_position))
        return pl_refuse(PLAIT_ERR_UNSUPPORTED, model,
                         "has sites, which a kernel with %s takes only where it declares them",
                         p->via ? "an index vector" : "'position'");
    if (own && own != components)
        return REFUSE("has sites of %d components, but %s", own,
                      model.view   ? pl_word("%s has sites of %d", pl_label(model).s, components).s
                      : components ? pl_word("is declared as %s[%d]", p->name, components).s
                                   : "is declared with one value for each site");
    if (components && job->grid.axes && !counts_sites(operand.view))
        return REFUSE("needs a view from plait_sites, plait_interleaved or plait_apart, as the "
                      "points of the call's grids are sites of %d components",
                      components);
    if (components && !counts_sites(operand.view) && operand.view->length % components != 0)
        return refuse_length(operand, operand.view->length, components);
    return PLAIT_OK;
}

static struct pl_word spell(int64_t sites, int components)
{
    return pl_word(components ? "%lld sites of %d components" : "%lld elements", (long long)sites,
                   components);
}

plait_status pl_match_sites(struct pl_job *job)
{
    const struct pl_operand model = find_model(job);
    struct pl_operand first = {0};
    int first_components = 0;
    job->signature.components = (uint8_t)(model.view ? model.view->reserved32 : 0);
    for (int i = 0; i < job->kernel->param_count; i++) {
        const int components = pl_components_of(job, i);
        for (int64_t k = 0; job->kernel->params[i].is_vector && k < pl_views_of(job, i); k++) {
            const struct pl_operand operand = pl_operand(job, i, k);
            const plait_view *view = operand.view;
            const plait_status status = check_components(job, i, operand, model);
            if (status != PLAIT_OK)
                return status;
            job->signature.apart[i] |=
                components && !pl_is_fixed(view->type) && (job->grid.axes || !is_interleaved(view));
            if (job->kernel->params[i].via || job->grid.axes)
                continue;
            const int64_t sites =
                view->length / (components && !counts_sites(view) ? components : 1);
            if (!first.view)
                first = operand, first_components = components, job->n = sites;
            if (sites != job->n)
                return REFUSE("has %s, but %s has %s", spell(sites, components).s,
                              pl_label(first).s, spell(job->n, first_components).s);
        }
    }
    return PLAIT_OK;
}

const plait_view *pl_piece(const struct pl_job *job, int param, int64_t number, plait_view *room)
{
    const int pieces = pl_pieces_of(job, param), piece = (int)(number % pieces);
    const plait_view *view = pl_operand(job, param, number / pieces).view;
    const int components = pl_components_of(job, param);
    if (!components)
        return view;
    *room = job->signature.apart[param] ? component_of(view, components, piece)
            : piece                     ? scales_of(view)
                                        : elements_of(view);
    return room;
}

/* ---- Passes ---- */

/* A vector takes up to two slots, and about ten operations for each component to be packed. */
static bool fits(const struct pl_job *job, int width, int rows)
{
    int64_t counts[2] = {0};
    for (int i = 0; i < job->kernel->param_count; i++)
        counts[job->kernel->params[i].is_vector] +=
            pl_entries(&job->kernel->params[i], width, rows);
    return counts[0] + 2 * counts[1] <= PL_MAX_SLOTS &&
           16 * counts[1] * job->signature.components <= PL_MAX_NODES;
}

void pl_fit_sites(const struct pl_job *job, int *width, int *rows)
{
    while (!fits(job, *width, *rows) && (*width > 1 || *rows > 1))
        --*(*rows > *width ? rows : width);
}

/* The views lie in the scalar slots that the vectors leave free. */
void pl_take_sites(const struct pl_facts *facts, struct pl_call *call)
{
    plait_view *views = &call->scalars[facts->scalar_count];
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        const plait_view *view = call->vectors[x];
        if (!slot->components)
            continue;
        views[x] = component_of(view, slot->components, 0);
        views[x].inc = pl_is_interleaved(slot) ? slot->components : views[x].inc;
        call->vectors[x] = &views[x];
        if (!slot->companion)
            continue;
        views[slot->companion] = pl_is_fixed(slot->type)
                                     ? scales_of(view)
                                     : component_of(view, slot->components, slot->components > 1);
        call->vectors[slot->companion] = &views[slot->companion];
    }
}
