/* Every tuning choice in a GPU kernel. The printers only print what is chosen here. */
#include "codegen/gpu/gpu.h"

static struct pl_gpu_state lay_out_state(const struct pl_ir *ir, struct pl_gpu_target target)
{
    struct pl_gpu_state state = {0};
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        int kind = ir->facts.reductions[r].kind, lanes = pl_term_lanes(ir, r), bins = 0, values = 0;
        if (!pl_adds(kind))
            values = 1 + (ir->terms[r][1] != PL_NONE);
        else if (ir->facts.reproducible)
            bins = kind == PL_NORM ? 1 : lanes;
        else
            values = kind == PL_NORM ? 3 : lanes;
        state.shares[r] =
            (struct pl_gpu_share){(uint8_t)state.bins, (uint8_t)bins, (uint8_t)state.positions,
                                  (uint8_t)state.values, (uint8_t)values};
        state.bins += bins;
        state.positions += kind == PL_ARGMAX;
        state.values += values;
    }
    int bytes = state.bins * PL_GPU_BINS_BYTES + 8 * state.positions +
                (target.has_f64 ? 8 : 4) * state.values;
    /* C has no empty struct, and pads one to the size of its integers. */
    state.bytes = bytes == 0 ? 8 : state.positions ? (bytes + 7) / 8 * 8 : bytes;
    return state;
}

static void lay_out_arguments(const struct pl_facts *facts, int limit,
                              struct pl_gpu_schedule *schedule)
{
    int pairs = facts->vector_count + 1;
    for (int s = 0; s < facts->scalar_count; s++)
        pairs += pl_gpu_opens_param(facts, s);
    int fixed = 16 * pairs + (int)sizeof(struct pl_gpu_header);
    int slots = facts->vector_count * (int)sizeof(struct pl_gpu_vector) +
                facts->scalar_count * (int)sizeof(struct pl_gpu_scalar) + pl_gpu_rows_bytes(facts);
    schedule->slots_in_scratch = limit > 0 && fixed + slots > limit;
    schedule->argument_bytes = fixed + (schedule->slots_in_scratch ? 0 : slots);
}

/* Each is a long piece of code that needs many registers. */
static int count_functions(const struct pl_ir *ir)
{
    int count = 0;
    for (int i = 0; i < ir->node_count; i++)
        count += ir->nodes[i].op == PL_MATH && ir->nodes[i].phase == PL_PASS;
    return count;
}

/* The groups that CUDA should fit on a multiprocessor: 4 allows 64 registers to a thread, and each
 * one fewer allows more. Left to itself the compiler spills a few to reach the next step. */
static int resident_groups(const struct pl_ir *ir, const struct pl_gpu_schedule *schedule)
{
    const struct pl_facts *facts = &ir->facts;
    bool halves = schedule->width * facts->lanes > 4;
    int demand = facts->vector_count + schedule->state.bytes / 32 + halves +
                 facts->scalar_count / 3 + 2 * count_functions(ir) + facts->components;
    return demand <= 2 && !halves ? 4 : demand <= 4 ? 3 : demand <= 10 ? 2 : 1;
}

struct pl_gpu_schedule pl_gpu_schedule(const struct pl_ir *ir, struct pl_gpu_target target)
{
    const struct pl_facts *facts = &ir->facts;
    struct pl_gpu_schedule schedule = {
        .state = lay_out_state(ir, target),
        .two_phases = pl_writes_scalars(facts),
        .serial = pl_gpu_is_serial(facts, facts->reproducible, target.cpu_shape)};
    int largest = 2;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        if (pl_size(slot->type) > largest)
            largest = pl_size(slot->type);
        schedule.swaps_64 |=
            slot->adds && !schedule.serial && pl_part_type(slot->type) == PLAIT_F64;
    }
    lay_out_arguments(facts, target.argument_bytes, &schedule);
    /* A GPU wants 16-byte accesses, and about 64 bytes of loads in flight for each work-item. */
    schedule.width = target.cpu_shape ? 16 / facts->lanes : facts->components ? 1 : 16 / largest;
    /* A block of sums leaves registers for few elements of each vector. */
    if (!target.cpu_shape && facts->reduction_count > PL_MAX_REDUCTIONS && schedule.width > 2)
        schedule.width = 2;
    bool is_long = count_functions(ir) > 2 || facts->components;
    schedule.unroll = target.cpu_shape || is_long || facts->reads > 2 ? 1
                      : facts->reads == 2                             ? 2
                                                                      : 4;
    /* Each warp leaves a state in local memory, of which 32 KiB are sure to be there. */
    schedule.group = target.cpu_shape ? 1 : PL_GPU_GROUP;
    while (schedule.group / target.dialect->warp * schedule.state.bytes > 16384)
        schedule.group /= 2;
    schedule.resident = resident_groups(ir, &schedule);
    return schedule;
}

void pl_print_gpu_schedule(struct pl_text *text, const struct pl_gpu_schedule *schedule)
{
    pl_put(text, "elements in a step: %d\nsteps in flight: %d\nwork-items in a group: %d\n",
           schedule->width, schedule->unroll, schedule->group);
    pl_put(text, "resident groups: %d\nbytes of state: %d\none work-item to a member: %s\n",
           schedule->resident, schedule->state.bytes, schedule->serial ? "yes" : "no");
}
