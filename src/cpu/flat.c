/* Flat entries off their quick path. Their arguments become views, for the checker's rules of one
 * view. A built-in's then goes to its loops, unless it is traced or reproducible. Those calls, and
 * all of users' entries, run on a CPU context that each thread has for them. */
#include "cpu/flat.h"
#include "base/settings.h"
#include "core/run.h"
#include "cpu/engine.h"
#include "cpu/machine.h"
#include "cpu/pass.h"

#include <pthread.h>
#include <stdatomic.h>

int pl_flat_route;

/* After the ISA and the settings are known. A wrong setting is met when the context opens. */
__attribute__((constructor(102))) static void choose_route(void)
{
    pl_flat_route = pl_starts_reproducible || pl_tracing || pl_check_settings() != PLAIT_OK
                        ? PL_ISA_COUNT
                        : (int)pl_isa;
}

plait_status plait_use_defaults(void)
{
    plait_status status = pl_check_settings();
    if (status != PLAIT_OK) {
        pl_forget_complaints();
        choose_route();
    }
    return status;
}

static _Thread_local plait_context *hidden;
static pthread_key_t closer;
static atomic_bool has_closer;

static void close_hidden(void *ctx)
{
    hidden = NULL; /* a later destructor may call BLAS again */
    plait_close(ctx);
}

static void create_closer(void)
{
    has_closer = pthread_key_create(&closer, close_hidden) == 0;
}

/* libplait.a may be part of a library that is unloaded, and no thread may then call into it. */
__attribute__((destructor(102))) static void delete_closer(void)
{
    if (atomic_exchange(&has_closer, false))
        pthread_key_delete(closer);
    close_hidden(hidden);
}

static plait_status open_hidden(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (hidden)
        return PLAIT_OK;
    pthread_once(&once, create_closer);
    plait_status status = plait_open("cpu", &hidden);
    if (status == PLAIT_OK)
        ((struct pl_cpu_device *)hidden->device)->may_compile = false;
    if (status == PLAIT_OK && has_closer && pthread_setspecific(closer, hidden) != 0) {
        close_hidden(hidden);
        return pl_out_of_memory();
    }
    return status;
}

static plait_status make_views(const plait_kernel *kernel, int64_t n,
                               const plait_flat_operand *operands, plait_view *views)
{
    plait_status status =
        n >= 0 ? PLAIT_OK
               : pl_fail(PLAIT_ERR_ARGUMENT, "argument 'n' is negative: %lld", (long long)n);
    for (int i = 0; i < kernel->param_count && status == PLAIT_OK; i++) {
        const struct pl_param *p = &kernel->params[i];
        views[i] =
            plait_host(operands[i].type, operands[i].data, p->is_vector ? n : pl_entries(p, 0, 0));
        views[i].inc = p->is_vector && n > 1 ? operands[i].inc : 1;
        status =
            pl_check_view(NULL, (struct pl_operand){&views[i], &(struct pl_name){p->name, NULL}},
                          PL_HOST_TOO | PL_ANY_ALIGNMENT | (p->writes ? PL_WRITTEN : 0));
    }
    return status;
}

PL_APART plait_status run_hidden(const plait_kernel *kernel, const plait_view *views)
{
    const plait_view *args[PL_MAX_PARAMS];
    plait_status status = pl_point_to(kernel, views, kernel->param_count, args);
    return status == PLAIT_OK ? pl_run(hidden, kernel, args, PL_UNCHECKED_OVERLAP) : status;
}

PL_APART plait_status drive(const struct pl_flat_entry *entry, struct pl_operands *o,
                            struct pl_state *room)
{
    const struct pl_program program = {pl_runtime(), entry->facts, entry->loops[pl_isa], room,
                                       NULL};
    o->runtime = &program.runtime;
    pl_run_member(o, pl_face_forwards(o, o->n));
    o->runtime = NULL;
    return PLAIT_OK;
}

PL_APART plait_status drive_with_room(const struct pl_flat_entry *entry, struct pl_operands *o)
{
    struct pl_state room[PL_PASS_STATES];
    return drive(entry, o, room);
}

plait_status pl_drive_flat(const struct pl_flat_entry *entry, struct pl_operands *o)
{
    const bool has_spans =
        entry->facts->reduction_count > 0 && o->n > entry->loops[pl_isa]->piece_length;
    return has_spans ? drive_with_room(entry, o) : drive(entry, o, NULL);
}

plait_status pl_run_flat(const struct pl_flat_entry *entry, int64_t n,
                         const plait_flat_operand *operands)
{
    const plait_kernel *kernel = &pl_builtins[entry->builtin];
    const struct pl_facts *facts = entry->facts;
    plait_view views[PL_MAX_PARAMS];
    plait_status status = pl_return(make_views(kernel, n, operands, views), entry->name);
    if (status != PLAIT_OK)
        return status;
    /* Without memory the call goes straight after all, as a BLAS caller would never learn of it. */
    if (pl_flat_route == PL_ISA_COUNT) {
        status = pl_return(open_hidden(), entry->name);
        status = status == PLAIT_OK ? run_hidden(kernel, views) : status;
        if (status != PLAIT_ERR_MEMORY)
            return status;
    }
    struct pl_operands o;
    o.n = n;
    for (int i = 0; i < facts->vector_count + facts->scalar_count; i++) {
        const struct pl_slot *slot =
            i < facts->vector_count ? &facts->vectors[i] : &facts->scalars[i - facts->vector_count];
        const plait_view *view = &views[slot->param];
        o.data[i] =
            slot->entry ? (char *)view->data + slot->entry * pl_size(view->type) : view->data;
        o.inc[i] = view->inc;
        o.narrow[i] = pl_precision(view->type) == PLAIT_F32;
    }
    return pl_drive_flat(entry, &o);
}

plait_status plait_generated_flat(const plait_generated *generated, int64_t n,
                                  const plait_flat_operand *operands)
{
    const plait_kernel *kernel = NULL;
    plait_view views[PL_MAX_PARAMS];
    plait_status status = operands ? open_hidden() : pl_null("operands");
    if (status != PLAIT_OK)
        return pl_blame(status, "generated_flat");
    status = plait_generated_kernel(hidden, generated, &kernel);
    if (status == PLAIT_OK)
        status = pl_return(make_views(kernel, n, operands, views), kernel->name);
    return status == PLAIT_OK ? run_hidden(kernel, views) : status;
}
