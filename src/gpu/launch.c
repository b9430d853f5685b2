/* The launch planner: the grid of a call, and its arguments as codegen/gpu/abi.h lays them out. */
#include "base/error.h"
#include "base/number.h"
#include "gpu/backend.h"

enum { MOST_ROWS = 65535 };

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* The groups that keep the device busy for a whole call. */
static int64_t enough_groups(const struct gpu *gpu, const struct gpu_plan *plan)
{
    int64_t units = gpu->device->info.units;
    if (gpu->target.cpu_shape)
        return 4 * units;
    /* Each group of a reduction leaves a state for the last to merge, so those are fewer. */
    return units * (plan->schedule.two_phases ? 12 : 1 << 14);
}

static struct pl_gpu_header plan_grid(const struct gpu *gpu, const struct gpu_plan *plan,
                                      const struct pl_call *call, struct gpu_launch *launch)
{
    static const int16_t steps[] = {[PL_WHOLE] = PL_GPU_PASS,
                                    [PL_LOCAL] = PL_GPU_PASS | PL_GPU_EXPORT,
                                    [PL_FINISH] = PL_GPU_IMPORT};
    const struct pl_gpu_schedule *schedule = &plan->schedule;
    struct pl_gpu_header header = {
        .n = call->n, .batch = call->batch, .origin = *call->origin, .steps = steps[call->stage]};
    int group = schedule->group;
    while (group > plan->program->max_group && group > 1)
        group /= 2;

    /* A work-item is worth its start for one iteration on a GPU; on a CPU, for about 256 KiB, which
     * also pays for the second launch of a reduction. */
    int64_t share = gpu->target.cpu_shape ? (256 << 10) / (plan->facts.bytes + 1) + 1
                                          : (int64_t)schedule->width * schedule->unroll;
    bool alone = schedule->serial || call->stage == PL_FINISH;
    int64_t workers = alone ? 1 : pl_divide_up(call->n, share), groups = enough_groups(gpu, plan);
    while ((1 << header.shift) < group && (1 << header.shift) < workers)
        header.shift++;
    int64_t parts =
        clamp(pl_divide_up(workers, group), 1, clamp(groups / call->batch, 1, INT32_MAX / group));
    if (schedule->two_phases) {
        int64_t room = PL_GPU_STATE_BYTES / schedule->state.bytes / call->batch;
        parts = call->batch > PL_GPU_COUNTER_BYTES / 4 ? 1 : clamp(parts, 1, room > 0 ? room : 1);
    }
    header.parts = (int32_t)parts;

    int64_t teams = group >> header.shift;
    int64_t rows = clamp(pl_divide_up(call->batch, teams), 1,
                         gpu->target.cpu_shape ? clamp(groups, 1, MOST_ROWS) : MOST_ROWS);
    header.span = pl_divide_up(call->batch, rows * teams) * teams;
    launch->groups[0] = parts;
    launch->groups[1] = pl_divide_up(call->batch, header.span);
    launch->group_size = group;
    return header;
}

struct arguments {
    struct gpu_argument pointers[GPU_MAX_ARGUMENTS];
    int count;
    size_t slot_bytes;
    struct {
        struct pl_gpu_header header;
        char slots[PL_GPU_SLOT_BYTES];
    } params;
};

static void add_slot(struct arguments *args, const void *slot, size_t size)
{
    memcpy(args->params.slots + args->slot_bytes, slot, size);
    args->slot_bytes += size;
}

/* Two pointers, null until they are set. */
static struct gpu_argument *add_pair(const struct gpu *gpu, struct arguments *args)
{
    struct gpu_argument *pair = &args->pointers[args->count];
    pair[0] = pair[1] = (struct gpu_argument){{NULL, gpu->device->info.memory}, 0};
    args->count += 2;
    return pair;
}

/* Sets the pointers of a view in device memory, and says how to find its members. */
static struct pl_gpu_vector place_view(struct gpu_argument pair[2], const plait_view *view,
                                       bool indexed)
{
    int64_t size = (int64_t)plait_type_size(view->type);
    bool offsets = view->layout == PLAIT_OFFSETS;
    bool strided = view->layout == PLAIT_STRIDED && view->count > 1;
    pair[0] = (struct gpu_argument){{view->data, view->memory},
                                    view->layout == PLAIT_POINTERS ? view->count : 0};
    pair[1].buffer = (struct gpu_buffer){offsets ? (void *)view->offsets : NULL, view->memory};
    return (struct pl_gpu_vector){.offset = view->offset * size,
                                  .stride = size * (strided ? view->stride : offsets),
                                  .inc = view->length > 1 || indexed ? view->inc : 1,
                                  .layout = view->layout};
}

static int64_t bits_of(double value, int precision)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return precision == PLAIT_F64 ? bits : pl_bits_from_float((float)value);
}

static struct pl_gpu_scalar place_scalar(struct gpu_argument pair[2], const plait_view *view,
                                         int wide, const struct gpu_staging *staging,
                                         int64_t staged)
{
    if (staged >= 0) {
        pair[0].buffer = staging->buffer;
        return (struct pl_gpu_scalar){staged, (int64_t)plait_type_size(view->type), PLAIT_STRIDED,
                                      view->type};
    }
    if (view->layout != PLAIT_VALUE && view->memory != PLAIT_HOST) {
        struct pl_gpu_vector place = place_view(pair, view, false);
        return (struct pl_gpu_scalar){place.offset, place.stride, view->layout, view->type};
    }
    double value[2] = {view->value[0], view->value[1]};
    if (view->layout != PLAIT_VALUE)
        pl_load_number(view->type, pl_member(pl_cursor(view), 0), value);
    return (struct pl_gpu_scalar){bits_of(value[0], wide), bits_of(value[1], wide), PLAIT_VALUE,
                                  view->type};
}

/* Axes that the planner could put in another order may have merged after all. */
static void add_rows(const struct pl_facts *facts, const struct pl_call *call,
                     struct arguments *args)
{
    add_slot(args, call->rows.length ? &call->rows.length : &call->n, sizeof call->n);
    add_slot(args, call->rows.count, sizeof call->rows.count);
    for (int x = 0; x < facts->vector_count; x++)
        for (int d = 0; d < PL_ROW_AXES; d++)
            add_slot(args, &(int64_t){call->rows.pitch[x][d] * pl_size(facts->vectors[x].type)}, 8);
}

static plait_status pack(const struct gpu *gpu, const struct pl_facts *facts,
                         const struct pl_call *call, const struct gpu_staging *staging,
                         struct arguments *args)
{
    args->count = 0;
    args->slot_bytes = 0;
    for (int x = 0; x < facts->vector_count; x++) {
        struct gpu_argument *pair = add_pair(gpu, args);
        struct pl_gpu_vector vector = {.layout = PLAIT_SINGLE};
        if (call->n > 0 && call->stage != PL_FINISH)
            vector = place_view(pair, call->vectors[x], facts->vectors[x].via);
        add_slot(args, &vector, sizeof vector);
    }
    struct gpu_argument *pairs[PL_MAX_PARAMS] = {NULL};
    for (int s = 0; s < facts->scalar_count; s++) {
        struct gpu_argument **pair = &pairs[facts->scalars[s].param];
        *pair = *pair ? *pair : add_pair(gpu, args);
        struct pl_gpu_scalar scalar =
            place_scalar(*pair, &call->scalars[s], facts->wide, staging, staging->offsets[s]);
        if (scalar.layout != PLAIT_VALUE && pl_part_type(scalar.type) == PLAIT_F64 &&
            !gpu->target.has_f64)
            return pl_fail(PLAIT_ERR_UNSUPPORTED, "a scalar is f64, but the device '%s' has no f64",
                           gpu->device->info.name);
        add_slot(args, &scalar, sizeof scalar);
    }
    if (facts->has_rows)
        add_rows(facts, call, args);
    struct gpu_argument *memory = add_pair(gpu, args);
    memory[0].buffer.handle = gpu->workspaces->scratch;
    memory[1].buffer = staging->buffer;
    return PLAIT_OK;
}

static plait_status launch_all(struct gpu *gpu, const struct gpu_plan *plan,
                               struct gpu_launch *launch, struct arguments *args)
{
    const struct gpu_driver *driver = gpu->driver;
    struct gpu_workspace *workspace = gpu->workspaces;
    struct pl_gpu_header *header = &args->params.header;
    bool merges = plan->schedule.two_phases && header->parts > 1;
    if (merges && !workspace->in_graph && gpu->device->can_capture)
        workspace->in_graph = driver->capturing(gpu->device);

    plait_status status = PLAIT_OK;
    if (plan->schedule.slots_in_scratch)
        status = driver->upload(gpu->device,
                                (struct gpu_buffer){workspace->scratch, gpu->device->info.memory},
                                PL_GPU_COUNTER_BYTES, args->params.slots, args->slot_bytes);
    if (status == PLAIT_OK)
        status = driver->launch(gpu->device, plan->program, launch);
    if (status != PLAIT_OK || !merges || gpu->target.dialect->has_fences)
        return status;

    /* These groups cannot see each other's parts, so a second launch merges them. */
    header->steps ^= PL_GPU_PASS | PL_GPU_MERGE;
    launch->groups[0] = 1;
    return driver->launch(gpu->device, plan->program, launch);
}

static plait_status run(struct gpu *gpu, struct gpu_plan *plan, const struct pl_call *call,
                        enum pl_intent intent)
{
    const bool prepare_only = intent != PL_RUN;
    struct gpu_staging staging;
    struct arguments args;
    plait_status status = pl_plan_staging(gpu, plan, call, intent, &staging);
    if (status == PLAIT_OK)
        status = pack(gpu, &plan->facts, call, &staging, &args);
    if (status != PLAIT_OK || (prepare_only && (!gpu->device->may_compile_late || plan->has_run)))
        return status;

    struct gpu_launch launch = {.arguments = args.pointers,
                                .argument_count = args.count,
                                .params = &args.params,
                                .params_size =
                                    sizeof args.params.header +
                                    (plan->schedule.slots_in_scratch ? 0 : args.slot_bytes)};
    args.params.header = plan_grid(gpu, plan->model ? plan->model : plan, call, &launch);
    plan->has_run = true;
    if (prepare_only) {
        /* A launch with no members lets the driver finish compiling. */
        args.params.header.batch = 0;
        status = gpu->driver->launch(gpu->device, plan->program, &launch);
        return status == PLAIT_OK ? gpu->driver->wait(gpu->device) : status;
    }
    status = pl_stage_in(gpu, plan, call, &staging);
    if (status == PLAIT_OK)
        status = launch_all(gpu, plan, &launch, &args);
    return status == PLAIT_OK ? pl_stage_out(gpu, plan, call, &staging) : status;
}

plait_status pl_gpu_run(void *device, struct pl_plan *any_plan, const struct pl_call *call,
                        enum pl_intent intent)
{
    struct gpu *gpu = device;
    struct gpu_plan *plan = (struct gpu_plan *)any_plan;
    const struct gpu_driver *driver = gpu->driver;
    if ((call->n == 0 || call->stage == PL_FINISH) && !plan->schedule.two_phases)
        return PLAIT_OK;
    if (driver->hold)
        driver->hold(gpu->device);
    plait_status status = gpu->device->queue_follows_thread
                              ? pl_use_queue(gpu, gpu->device->info.native_queue)
                              : PLAIT_OK;
    if (status == PLAIT_OK)
        status = run(gpu, plan, call, intent);
    if (driver->let_go)
        driver->let_go(gpu->device);
    return status;
}

/* A sum's order goes by the width of a step and by the grid, so joined calls take the last one's.
 */
bool pl_gpu_takes_over(struct pl_plan *joined, const struct pl_plan *const *parts, int count,
                       const struct pl_call *call)
{
    struct gpu_plan *plan = (struct gpu_plan *)joined;
    const struct gpu_plan *last = (const struct gpu_plan *)parts[count - 1];
    (void)call;
    if (!plan->schedule.two_phases)
        return true;
    plan->model = last;
    return plan->schedule.width == last->schedule.width &&
           plan->schedule.group == last->schedule.group &&
           (plan->program->max_group >= last->schedule.group ||
            plan->program->max_group >= last->program->max_group);
}
