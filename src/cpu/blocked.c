/* Sets up as many passes as there is room for, and runs them together. */
#include "cpu/blocked.h"
#include "base/error.h"
#include "cpu/batch.h"
#include "cpu/engine.h"
#include "cpu/pass.h"

#include <stdlib.h>

enum { MOST_PASSES = 64, MOST_STATES = 512 };

struct pl_blocking {
    struct pl_pass passes[MOST_PASSES];
    struct pl_member members[MOST_PASSES];
    struct pl_state states[MOST_STATES], room[PL_BLOCKED_STATES];
};

/* Runs passes from `first` on member m. Returns the next. */
static int64_t run_member(struct pl_blocking *b, const struct pl_passes *passes, int64_t first,
                          int64_t m)
{
    struct pl_call call;
    int count = 0, states = 0;
    bool skipped = false; /* in one pass, and so in all */
    for (; count < MOST_PASSES && first + count < passes->count; count++) {
        struct pl_plan *plan = passes->get(passes, first + count, &call);
        states += pl_state_count(plan->facts);
        if (states > MOST_STATES)
            break;
        call.batch = 1; /* as the work that counts towards compiling */
        struct pl_member *member = &b->members[count];
        skipped = !pl_begin_member(pl_choose_program(plan, &call, PL_RUN), &call, m, member);
        b->passes[count] = (struct pl_pass){&member->operands, .is_distinct = call.is_distinct};
    }
    if (skipped)
        return first + count;
    for (struct pl_pass *pass = b->passes; pass < b->passes + count; pass++)
        pass->loop = pl_loop_for(pass->operands); /* only now, as an engine may have changed */
    pl_run_together(b->passes, count, passes->revisits, b->states, b->room);

    /* An epilogue may read what the one before it has stored, so the scalars are loaded again. */
    states = 0;
    for (int i = 0; i < count; i++) {
        const struct pl_program *program = pl_program_of(&b->members[i].operands);
        if (pl_writes_scalars(program->facts)) {
            passes->get(passes, first + i, &call);
            pl_begin_member(program, &call, m, &b->members[i]);
            pl_end_member(&call, m, &b->members[i], b->states + states);
        }
        states += pl_state_count(program->facts);
    }
    return first + count;
}

/* Apart, so that its call is not on the stack while the passes run. */
PL_APART int64_t count_members(const struct pl_passes *passes)
{
    struct pl_call call;
    passes->get(passes, 0, &call);
    return call.batch;
}

plait_status pl_run_blocked(void *device, const struct pl_passes *passes, enum pl_intent intent)
{
    struct pl_cpu_device *cpu = device;
    cpu->blocking = cpu->blocking ? cpu->blocking : malloc(sizeof *cpu->blocking);
    if (!cpu->blocking)
        return pl_out_of_memory();
    const int64_t batch = count_members(passes);
    for (int64_t m = 0; m < batch && intent == PL_RUN; m++)
        for (int64_t first = 0; first < passes->count;)
            first = run_member(cpu->blocking, passes, first, m);
    return PLAIT_OK;
}
