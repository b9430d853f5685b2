/* Flat entries that run as calls on views: the built-ins' when they are traced or reproducible, and
 * users' always. Each thread has a CPU context for them, which it alone sees. */
#include "base/settings.h"
#include "cpu/catalog.h"

#include <pthread.h>
#include <stdatomic.h>

int pl_flat_route;

/* After the ISA and the settings are known. A wrong setting is met when the context opens. */
__attribute__((constructor(102))) static void choose_route(void)
{
    pl_flat_route = pl_detour || pl_check_settings() != PLAIT_OK ? PL_ISA_COUNT : (int)pl_isa;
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
    if (status == PLAIT_OK && has_closer && pthread_setspecific(closer, hidden) != 0) {
        close_hidden(hidden);
        return pl_out_of_memory();
    }
    return status;
}

plait_status pl_run_flat(const plait_kernel *kernel, const char *entry, int64_t n,
                         const plait_flat_operand *operands)
{
    struct pl_flat_argument arguments[PL_MAX_PARAMS];
    plait_view views[PL_MAX_PARAMS];
    const plait_view *args[PL_MAX_PARAMS];
    for (int i = 0; i < kernel->param_count; i++) {
        const struct pl_param *param = &kernel->params[i];
        const plait_flat_operand *operand = &operands[i];
        int size = param->is_vector ? (int)plait_type_size(operand->type) : 0;
        arguments[i] = (struct pl_flat_argument){param->name, operand->data, operand->inc, size,
                                                 param->writes};
        int64_t length = param->is_vector ? n : param->extent ? param->extent : 1;
        views[i] = plait_host(operand->type, operand->data, length);
        if (param->is_vector && n > 1)
            views[i].inc = operand->inc;
        args[i] = &views[i];
    }
    if (!pl_check_flat(entry, n, arguments, kernel->param_count))
        return PLAIT_ERR_ARGUMENT;
    plait_status status = pl_return(open_hidden(), entry);
    return status == PLAIT_OK ? pl_run(hidden, kernel, args, PL_UNCHECKED_OVERLAP) : status;
}

plait_status plait_generated_flat(const plait_generated *generated, int64_t n,
                                  const plait_flat_operand *operands)
{
    const plait_kernel *kernel = NULL;
    plait_status status = operands ? open_hidden() : pl_null("operands");
    if (status != PLAIT_OK)
        return pl_blame(status, "generated_flat");
    status = plait_generated_kernel(hidden, generated, &kernel);
    return status == PLAIT_OK ? pl_run_flat(kernel, kernel->name, n, operands) : status;
}
