/* Calls can share a pass if element i of each depends only on element i of those before it. So any
 * two of their vectors must be the very same view, or apart, or both only read. */
#include "core/sequence.h"
#include "base/number.h"

enum {
    MOST_WORK = 96, /* beyond it a pass is bound by arithmetic, and runs out of registers */
    MOST_PASSES = 4 /* over a list; more gain as much from cache blocking */
};

bool pl_has_links(const struct pl_job *job)
{
    bool has =
        job->passes.count <= MOST_PASSES && !job->rounds && !job->grid.axes && !job->has_sites;
    for (int i = 0; i < job->kernel->param_count && has; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        /* Results of several passes are summed in the order of cache blocking. */
        has = p->is_vector || !p->writes || job->passes.count == 1;
        for (int64_t k = 0; p->is_vector && k < pl_views_of(job, i) && has; k++) {
            const plait_view *view = pl_operand(job, i, k).view;
            has = !view->reserved32 && !view->reserved[0] && !view->reserved[1];
        }
    }
    return has;
}

/* Tables and indices hide which memory a call uses. A value for each member cannot be copied. */
bool pl_is_link(const struct pl_facts *facts, const struct pl_call *call)
{
    bool is = call->n > 0 && facts->vector_count > 0 && facts->vector_count <= PL_MOST_VECTORS &&
              !facts->has_rows;
    for (int x = 0; x < facts->vector_count && is; x++)
        is = pl_is_float(facts->vectors[x].type) && !facts->vectors[x].shift &&
             !pl_has_table(call->vectors[x]);
    for (int s = 0; s < facts->scalar_count && is; s++) {
        const plait_view *view = &call->scalars[s];
        is = !pl_has_table(view) && !facts->scalars[s].measure &&
             (facts->scalars[s].writes ? !facts->can_skip
                                       : view->memory != PLAIT_HOST || !pl_is_batch(view));
        /* A device may refuse this one, and that error has to be the call's own. */
        is = is && (view->memory == PLAIT_HOST || facts->wide == PLAIT_F64 ||
                    pl_part_type(view->type) != PLAIT_F64);
    }
    return is;
}

static bool meet(struct pl_range a, struct pl_range b)
{
    return a.low < b.end && b.low < a.end;
}

/* Whether a view overlaps one of the vectors in a set. */
static bool meets_vectors(const struct pl_sequence *s, uint32_t set, const plait_view *view)
{
    const struct pl_range range = pl_range_of(view);
    for (int x = 0; x < s->vector_count; x++)
        if (set >> x & 1 && meet(range, s->ranges[x]) &&
            pl_overlap(view, &s->views[x]) != PL_DISJOINT)
            return true;
    return false;
}

static bool meets_scalars(const struct pl_sequence *s, const plait_view *view)
{
    for (uint32_t set = s->in_memory; set; set &= set - 1)
        if (pl_overlap(view, &s->call.scalars[__builtin_ctz(set)]) != PL_DISJOINT)
            return true;
    return false;
}

bool pl_holds_scalars(const struct pl_sequence *s, const struct pl_facts *facts,
                      const struct pl_call *call)
{
    for (int i = 0; i < facts->scalar_count && s->count > 0; i++)
        if (facts->scalars[i].reads && call->scalars[i].layout != PLAIT_VALUE &&
            meets_vectors(s, s->written, &call->scalars[i]))
            return true;
    return false;
}

/* The slot of a view, which may be a new one; or -1. */
static int find_slot(struct pl_sequence *s, const plait_view *view)
{
    for (int x = 0; x < s->vector_count; x++) {
        const plait_view *old = &s->views[x];
        if (old->data == view->data && old->offset == view->offset && old->inc == view->inc &&
            old->stride == view->stride && pl_kind_of(old) == pl_kind_of(view))
            return x;
    }
    const struct pl_range range = pl_range_of(view);
    uint32_t overlapped = 0;
    for (int x = 0; x < s->vector_count; x++) {
        const enum pl_overlap overlap =
            meet(range, s->ranges[x]) ? pl_overlap(view, &s->views[x]) : PL_DISJOINT;
        if (overlap == PL_SAME && pl_kind_of(view) == pl_kind_of(&s->views[x]))
            return x;
        overlapped |= (uint32_t)(overlap != PL_DISJOINT) << x;
    }
    const int x = s->vector_count;
    if (x == PL_MOST_VECTORS || overlapped & s->written)
        return -1;
    s->tangled |= overlapped ? overlapped | 1U << x : 0;
    s->views[x] = *view;
    s->ranges[x] = range;
    s->call.vectors[x] = &s->views[x];
    return s->vector_count++;
}

static bool find_slots(struct pl_sequence *s, const struct pl_facts *facts,
                       const struct pl_call *call, struct pl_link *link)
{
    const int known = s->vector_count;
    uint32_t written = s->written;
    bool shares = false;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        const int own = find_slot(s, call->vectors[x]);
        if (own < 0 || (slot->writes && meets_scalars(s, call->vectors[x])))
            return false;
        /* Only a store rounds to 16 bits. */
        if (pl_is_half(slot->type) && s->written >> own & 1 && (slot->reads || facts->can_skip))
            return false;
        link->vectors[x] = (uint8_t)own;
        shares |= own < known;
        written |= (uint32_t)slot->writes << own;
    }
    /* A call that saves no stream would only crowd the others'. */
    const int most = shares ? s->most_vectors : s->most_vectors / 2;
    if (written & s->tangled || (s->count > 0 && most && s->vector_count > most))
        return false;
    s->written = written;
    return true;
}

/* The calls of a sequence take the same number of elements in a step, on any device, which keeps
 * the order of a reduction. And no call may lose its contiguous loop. This number says it all. */
static int shape_of(const struct pl_facts *facts, const struct pl_call *call)
{
    int largest = 0, is_strided = 0;
    for (int x = 0; x < facts->vector_count; x++) {
        const int size = pl_size(facts->vectors[x].type);
        largest = size > largest ? size : largest;
        is_strided |= call->vectors[x]->inc != 1;
    }
    return facts->wide << 24 | facts->precision << 16 | largest << 8 | facts->lanes << 1 |
           is_strided;
}

static bool has_room(const struct pl_sequence *s, const struct pl_facts *facts,
                     const struct pl_call *call)
{
    bool has = s->count < PL_MOST_CALLS && s->work + facts->work <= MOST_WORK &&
               s->scalar_count + facts->scalar_count <= PL_MOST_SCALARS;
    for (int i = 0; i < facts->scalar_count && has; i++)
        has = !facts->scalars[i].writes || (!meets_vectors(s, UINT32_MAX, &call->scalars[i]) &&
                                            !meets_scalars(s, &call->scalars[i]));
    return has;
}

static void take_scalars(struct pl_sequence *s, const struct pl_facts *facts,
                         const struct pl_call *call)
{
    for (int i = 0; i < facts->scalar_count; i++, s->scalar_count++) {
        plait_view *view = &s->call.scalars[s->scalar_count];
        *view = call->scalars[i];
        if (view->layout == PLAIT_VALUE)
            continue;
        if (view->memory != PLAIT_HOST || facts->scalars[i].writes) {
            s->in_memory |= 1U << s->scalar_count;
            continue;
        }
        double value[2] = {0};
        if (facts->scalars[i].reads)
            pl_load_number(view->type, pl_start(view), value);
        /* A device without f64 takes an immediate of any type. */
        *view = pl_is_complex(view->type) ? plait_cval(value[0], value[1]) : plait_val(value[0]);
    }
}

bool pl_append(struct pl_sequence *s, const plait_kernel *kernel, struct pl_plan *plan,
               const struct pl_call *call)
{
    const struct pl_facts *facts = plan->facts;
    const int shape = shape_of(facts, call);
    if (s->count > 0 && (shape != s->shape || call->n != s->call.n || call->batch != s->call.batch))
        return false;
    if (!has_room(s, facts, call))
        return false;
    s->shape = shape;
    struct pl_link *link = &s->links[s->count];
    const int vector_count = s->vector_count;
    *link = (struct pl_link){kernel, plan, {0}};
    if (!find_slots(s, facts, call, link)) {
        s->vector_count = vector_count;
        return false;
    }
    take_scalars(s, facts, call);
    s->hash = (s->hash ^ (uintptr_t)plan) * 0x9E3779B97F4A7C15U;
    for (int x = 0; x < facts->vector_count; x++)
        s->hash = s->hash * 33 + link->vectors[x];
    s->work += facts->work;
    s->bytes += facts->bytes;
    s->call.n = call->n;
    s->call.batch = call->batch;
    s->call.origin = call->origin;
    s->call.stage = call->stage;
    s->call.states = call->states;
    s->count++;
    return true;
}

void pl_get_link(const struct pl_sequence *s, int number, struct pl_call *call)
{
    const struct pl_link *link = &s->links[number];
    const struct pl_facts *facts = link->plan->facts;
    int first_scalar = 0;
    for (int i = 0; i < number; i++)
        first_scalar += s->links[i].plan->facts->scalar_count;
    pl_start_call(call, s->call.n, s->call.batch, s->call.origin);
    if (number == s->count - 1) {
        call->stage = s->call.stage;
        call->states = s->call.states;
    }
    for (int x = 0; x < facts->vector_count; x++)
        call->vectors[x] = &s->views[link->vectors[x]];
    for (int i = 0; i < facts->scalar_count; i++)
        call->scalars[i] = s->call.scalars[first_scalar + i];
}
