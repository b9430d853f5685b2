/* The passes over a list in one sweep through memory: each piece of the vectors goes through many
 * passes while it is in cache. */
#include "base/error.h"
#include "cpu/machine.h"
#include "cpu/plan.h"

#include <stdlib.h>

enum { MOST_PASSES = 64, MOST_STATES = 512 };

struct pl_sweep {
    struct pl_piece members[MOST_PASSES];
    double scalars[MOST_PASSES][2 * PL_MAX_SLOTS];
    struct pl_state states[MOST_STATES], room[PL_ROOM_STATES];
};

/* Runs as many passes from `first` as there is room for, on member m. Returns the next. */
static int64_t sweep_member(struct pl_sweep *sweep, const struct pl_passes *passes, int64_t first,
                            int64_t m)
{
    struct pl_call call;
    int count = 0, states = 0, bytes = 0;
    bool skipped = false; /* in one pass, and so in all */
    for (; count < MOST_PASSES && first + count < passes->count; count++) {
        const struct pl_plan *plan = passes->get(passes, first + count, &call);
        states += pl_state_count(plan->facts);
        if (states > MOST_STATES)
            break;
        bytes += plan->facts->bytes;
        skipped = !pl_begin_member(pl_choose_program(plan, &call), &call, m, sweep->scalars[count],
                                   &sweep->members[count]);
    }
    if (skipped)
        return first + count;
    for (int i = 0; i < count && !passes->revisits; i++)
        sweep->members[i].beyond_cache =
            (double)call.n * bytes > (double)pl_machine()->cached_bytes;
    pl_run_pieces(sweep->members, count, sweep->states, sweep->room);

    /* An epilogue may read what the one before it has stored, so the scalars are loaded again. */
    states = 0;
    for (int i = 0; i < count; i++) {
        struct pl_piece *member = &sweep->members[i];
        if (pl_writes_scalars(member->program->facts)) {
            passes->get(passes, first + i, &call);
            pl_begin_member(member->program, &call, m, sweep->scalars[i], member);
            pl_end_member(&call, m, member, sweep->states + states);
        }
        states += pl_state_count(member->program->facts);
    }
    return first + count;
}

plait_status pl_sweep(void *device, const struct pl_passes *passes, bool prepare_only)
{
    struct cpu_device *cpu = device;
    cpu->sweep = cpu->sweep ? cpu->sweep : malloc(sizeof *cpu->sweep);
    if (!cpu->sweep)
        return pl_out_of_memory();
    struct pl_call call;
    passes->get(passes, 0, &call);
    for (int64_t m = 0; m < call.batch && !prepare_only; m++)
        for (int64_t first = 0; first < passes->count;)
            first = sweep_member(cpu->sweep, passes, first, m);
    return PLAIT_OK;
}
