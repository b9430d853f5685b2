/* The short way for any kernel, when a call is plainly right: one pass over single, contiguous host
 * vectors that are apart, with scalars of the plan's own types. */
#include "core/views.h"
#include "cpu/plan.h"

static void add_param(struct cpu_plan *plan, const struct pl_param *p, const struct pl_slot *slot,
                      int first, int type, int count)
{
    bool takes_immediate = !p->is_vector && !p->writes && count == 1;
    plan->plain[plan->params++] =
        (struct plain_param){.kind = pl_plain_kind(type),
                             .param = slot->param,
                             .count = (uint8_t)count,
                             .slot = (uint8_t)first,
                             .size = (uint8_t)plait_type_size(type),
                             .misaligned = (uint8_t)(plait_type_size(pl_part_type(type)) - 1),
                             .immediate = takes_immediate ? slot->type : 0,
                             .is_list = p->is_vector && p->list,
                             .reads = p->reads,
                             .writes = p->writes,
                             .is_position = type == PLAIT_I64,
                             .parts = (uint8_t)(1 + pl_is_complex(type))};
}

void pl_plan_plain_calls(struct cpu_plan *plan, const plait_kernel *kernel,
                         const struct pl_signature *signature)
{
    const struct pl_facts *facts = plan->plan.facts;
    plan->has_results = pl_writes_scalars(facts);
    bool can = pl_can_be_plain(kernel->params, kernel->param_count, signature, facts);
    for (int is_vector = 1; is_vector >= 0 && can; is_vector--) {
        const struct pl_slot *slots = is_vector ? facts->vectors : facts->scalars;
        plan->vector_params = plan->params;
        for (int i = 0; i < (is_vector ? facts->vector_count : facts->scalar_count);) {
            const struct pl_param *p = &kernel->params[slots[i].param];
            int count = (int)pl_entries(p, signature->width, signature->rows);
            add_param(plan, p, &slots[i], i, is_vector ? slots[i].type : pl_own_type(facts, i),
                      count);
            i += count;
        }
    }
}

PL_INLINE char *start_of(const struct plain_param *p, const plait_view *view, int64_t length)
{
    return pl_plain_start_of_kind(view, p->kind, p->size, p->misaligned, length);
}

PL_INLINE bool take_vectors(const struct cpu_plan *plan, const plait_view *const *args,
                            struct pl_piece *piece, struct pl_spans *spans)
{
    int64_t n = 0;
    for (const struct plain_param *next = plan->plain, *end = next + plan->vector_params;
         next < end; next++) {
        const struct plain_param p = *next; /* or every store would load its bytes again */
        const plait_view *view = args[p.param];
        if (view && p.is_list)
            view = pl_is_list(view, p.count) ? view->data : NULL;
        if (!view)
            return false;
        n = p.slot == 0 ? view->length : n;
        for (size_t x = p.slot; x < (size_t)p.slot + p.count; x++, view++) {
            char *start = start_of(&p, view, n);
            if (!start)
                return false;
            piece->data[x] = start;
            piece->inc[x] = 1;
            pl_add_span(spans, p.writes, start, (size_t)n * p.size);
        }
    }
    piece->n = n;
    return pl_is_plain_length(n);
}

PL_INLINE bool take_scalars(const struct cpu_plan *plan, const plait_view *const *args, int64_t n,
                            double *scalars, struct pl_spans *spans)
{
    bool is_f64 = plan->plan.facts->wide == PLAIT_F64;
    for (const struct plain_param *p = plan->plain + plan->vector_params;
         p < plan->plain + plan->params; p++) {
        const plait_view *view = args[p->param];
        double *to = scalars + 2 * (size_t)p->slot;
        if (view && p->immediate && pl_is_plain_immediate(view, p->immediate)) {
            to[0] = view->value[0];
            to[1] = view->value[1];
            continue;
        }
        if (!view)
            return false;
        bool narrow = p->is_position && pl_position_type(view, n) == PLAIT_I32;
        const void *from =
            narrow ? pl_plain_start(view, PLAIT_I32, p->count) : start_of(p, view, p->count);
        if (!from)
            return false;
        pl_add_span(spans, p->writes, from, (size_t)p->count * p->size >> narrow);
        for (int i = 0; p->reads && i < p->count * p->parts; i++)
            to[p->parts == 2 ? i : 2 * i] =
                is_f64 ? ((const double *)from)[i] : ((const float *)from)[i];
    }
    return true;
}

PL_INLINE void store_results(const struct cpu_plan *plan, const plait_view *const *args,
                             const struct pl_piece *piece, const struct pl_state *states)
{
    double out[2 * PL_MAX_SLOTS];
    bool is_f64 = plan->plan.facts->wide == PLAIT_F64;
    piece->program->finish(piece, states, out);
    for (const struct plain_param *p = plan->plain + plan->vector_params;
         p < plan->plain + plan->params; p++) {
        for (int i = 0; p->writes && i < p->count * p->parts; i++) {
            const plait_view *view = args[p->param];
            void *to = pl_start(view, view->type);
            double value = out[2 * p->slot + (p->parts == 2 ? i : 2 * i)];
            if (p->is_position)
                pl_store_position(to, view->type, i, (int64_t)value);
            else if (is_f64)
                ((double *)to)[i] = value;
            else
                ((float *)to)[i] = (float)value;
        }
    }
}

bool pl_run_plainly(const struct pl_plan *plans, const plait_view *const *args, bool reproducible)
{
    const struct cpu_plan *plan = (const struct cpu_plan *)plans;
    struct pl_piece piece;
    struct pl_span room[PL_MAX_SLOTS];
    struct pl_spans spans;
    double scalars[2 * PL_MAX_SLOTS];
    for (; plan; plan = (const struct cpu_plan *)plan->plan.next) {
        spans = pl_no_spans(room, PL_MAX_SLOTS);
        if (plan->plan.signature.reproducible == reproducible &&
            take_vectors(plan, args, &piece, &spans) &&
            take_scalars(plan, args, piece.n, scalars, &spans))
            break;
    }
    if (!plan || !pl_are_all_apart(&spans))
        return false;

    const struct pl_program *program = plan->ahead ? plan->ahead : &plan->tiles->program;
    const struct pl_facts *facts = program->facts;
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES], plain[PL_MAX_REDUCTIONS];
    pl_whole_piece(&piece, program, scalars, piece.n);
    if (pl_run_whole(facts, &piece, states) && plan->has_results)
        store_results(plan, args, &piece,
                      reproducible ? pl_plain_states(facts, states, plain) : states);
    return true;
}
