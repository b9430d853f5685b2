/* Finds a signature's loops, and moves it from the interpreter to compiled code. */
#include "cpu/engine.h"
#include "core/kernel.h"
#include "cpu/batch.h"
#include "cpu/interp/interpreter.h"
#include "cpu/jit/jit.h"
#include "cpu/machine.h"
#include "cpu/pass.h"
#include "cpu/routines.h"
#include "ir/join.h"

#include <stddef.h>

struct plan {
    struct pl_plan plan;
    struct pl_ir *ir;
    struct pl_program ahead;   /* with no loops if there are none */
    struct pl_program general; /* for what `ahead` cannot do; with no loops if that is nothing */
    struct pl_interpreter *interpreter;
    struct pl_jit jit;
    double credit; /* the work that the interpreter does before the next look at the compiler */
};

static struct plan *plan_of(const struct pl_runtime *general)
{
    return (struct plan *)((char *)general - offsetof(struct plan, general));
}

/* Sends the calls that fit the pattern to a program. */
static void enter_by(struct plan *plan, const struct pl_program *program)
{
    const struct pl_loops *loops = program->loops;
    plan->plan.caller.runtime = &program->runtime;
    plan->plan.entry = loops->whole ? loops->whole : program->runtime.drive;
    plan->plan.on_array = loops->on_array;
    plan->plan.on_views = loops->on_views;
}

/* Takes the run-time compiler's next step, and its loops if it has them. */
PL_APART void advance(struct plan *plan, bool waits)
{
    const bool is_first = !plan->jit.has_looked;
    pl_jit_advance(&plan->jit, plan->ir, waits ? PL_WAIT : is_first ? PL_LOOK : PL_START);
    plan->credit = plan->jit.is_final ? INFINITY : is_first ? PL_WORK_TO_COMPILE : PL_WORK_TO_POLL;
    if (plan->jit.loops)
        plan->general.loops = plan->jit.loops;
    if (plan->jit.is_final && !plan->ahead.loops)
        enter_by(plan, &plan->general);
}

/* No clock is read: the work of a call is reckoned from its length. */
PL_INLINE void count_work(struct plan *plan, double n, double members)
{
    plan->credit -= members * (PL_WORK_OF_A_CALL + n * (double)plan->general.loops->cost);
    if (PL_RARELY(plan->credit < 0))
        advance(plan, false);
}

/* A plan's entry point until its engine is final. */
static int count_and_run(const struct pl_operands *o)
{
    count_work(plan_of(o->runtime), (double)o->n, 1);
    return o->runtime->drive(o);
}

static bool runs_ahead(const struct plan *plan, const struct pl_call *call)
{
    bool does = plan->ahead.loops;
    for (int x = 0; does && plan->general.loops && x < plan->plan.facts->vector_count; x++)
        does = pl_increment(plan->plan.facts, call, x) == 1;
    return does;
}

const struct pl_program *pl_choose_program(struct pl_plan *any_plan, const struct pl_call *call,
                                           enum pl_intent intent)
{
    struct plan *plan = (struct plan *)any_plan;
    plan->ahead.runtime.origin = plan->general.runtime.origin = call->origin;
    if (runs_ahead(plan, call))
        return &plan->ahead;
    if (intent == PL_RUN)
        count_work(plan, call->stage == PL_FINISH ? 0 : (double)call->n, (double)call->batch);
    else if (intent == PL_PREPARE || !plan->jit.has_looked)
        advance(plan, intent == PL_PREPARE);
    return &plan->general;
}

plait_status pl_run_cpu_plan(void *device, struct pl_plan *plan, const struct pl_call *call,
                             enum pl_intent intent)
{
    (void)device;
    const struct pl_program *program = pl_choose_program(plan, call, intent);
    if (intent == PL_RUN)
        pl_run_call(program, call);
    return PLAIT_OK;
}

const char *pl_cpu_engine(struct pl_plan *any_plan, const struct pl_call *call)
{
    struct plan *plan = (struct plan *)any_plan;
    if (pl_choose_program(any_plan, call, PL_RESERVE) == &plan->ahead)
        return "compiled ahead";
    return plan->jit.engine.s;
}

bool pl_cpu_skips(const struct pl_plan *any_plan, const struct pl_call *call)
{
    const struct plan *plan = (const struct plan *)any_plan;
    struct pl_member member;
    return !pl_begin_member(plan->ahead.loops ? &plan->ahead : &plan->general, call, 0, &member);
}

/* The interpreter is no match for compiled calls, so until then theirs is the work that counts. */
bool pl_cpu_takes_over(struct pl_plan *joined, const struct pl_plan *const *parts, int count,
                       const struct pl_call *call)
{
    struct plan *plan = (struct plan *)joined;
    if (!call || !plan->jit.has_looked)
        advance(plan, !call);
    if (!call || plan->jit.loops)
        return plan->jit.loops;
    bool interprets = !pl_sums_from_stores(joined->facts);
    for (int i = 0; i < count && interprets; i++) {
        const struct plan *part = (const struct plan *)parts[i];
        interprets = !part->ahead.loops && !part->jit.loops;
    }
    if (!interprets)
        count_work(plan, (double)call->n, (double)call->batch);
    return interprets;
}

/* Loops go by their IR, so those of an older lowering are not found. */
static const struct pl_loops *find_ahead(const plait_kernel *kernel, uint64_t fingerprint)
{
    for (const struct pl_ahead *ahead = kernel->ahead; ahead && ahead->fingerprint; ahead++)
        if (ahead->fingerprint == fingerprint)
            return ahead->loops[pl_isa];
    return NULL;
}

static plait_status set_up(struct plan *plan, struct pl_cpu_device *cpu, const plait_kernel *kernel)
{
    uint64_t fingerprint = 0;
    if (kernel->ahead && !pl_fingerprint(plan->ir, &fingerprint))
        return pl_out_of_memory();
    plan->ahead = plan->general =
        (struct pl_program){pl_runtime(), &plan->ir->facts, NULL, cpu->room, NULL};
    if (pl_borrows(plan->ir))
        plan->ahead.runtime.routines = plan->general.runtime.routines = pl_routines();
    const struct pl_loops *ahead = plan->ahead.loops = find_ahead(kernel, fingerprint);
    if (!ahead || (ahead->contiguous && !ahead->strided)) {
        if (!(plan->interpreter = pl_interpreter_create(plan->ir)))
            return pl_out_of_memory();
        plan->general.interpreter = plan->interpreter;
        plan->general.loops = pl_interpreter_loops(plan->interpreter);
    }
    if (!cpu->may_compile)
        pl_jit_give_up(&plan->jit, "flat entries start no compiler");
    plan->plan.facts = &plan->ir->facts;
    plan->plan.pattern = plan->ir->pattern.count > 0 ? &plan->ir->pattern : NULL;
    enter_by(plan, ahead ? &plan->ahead : &plan->general);
    if (!ahead)
        plan->plan.entry = count_and_run;
    return PLAIT_OK;
}

plait_status pl_make_cpu_plan(void *device, const plait_kernel *kernel,
                              const struct pl_signature *signature, struct pl_plan **out)
{
    struct plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return pl_out_of_memory();
    /* Reproducible mode changes nothing but reductions, on a CPU that has a multiply-add. */
    struct pl_signature own = *signature;
    own.reproducible &= pl_isa == PL_BASELINE || pl_reduces(&kernel->outline);
    plait_status status = pl_kernel_ir(kernel, &own, &plan->ir);
    if (status == PLAIT_OK)
        status = set_up(plan, device, kernel);
    if (status == PLAIT_OK)
        *out = &plan->plan;
    else
        pl_drop_cpu_plan(device, &plan->plan);
    return status;
}

void pl_drop_cpu_plan(void *device, struct pl_plan *any_plan)
{
    struct plan *plan = (struct plan *)any_plan;
    (void)device;
    pl_jit_close(&plan->jit);
    pl_interpreter_free(plan->interpreter);
    free(plan->ir);
    free(plan);
}
