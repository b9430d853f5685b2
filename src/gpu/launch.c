/* The launch planner: the grid of a call, and its arguments as emit/abi.h lays them out. */
#include "core/error.h"
#include "core/number.h"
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
    return units * (plan->shape.two_phases ? 12 : 1 << 14);
}

static struct pl_gpu_header plan_grid(const struct gpu *gpu, const struct gpu_plan *plan,
                                      const struct pl_call *call, struct gpu_launch *launch)
{
    const struct pl_gpu_shape *shape = &plan->shape;
    struct pl_gpu_header header = {.n = call->n, .batch = call->batch};
    int group = shape->group;
    while (group > plan->program->max_group && group > 1)
        group /= 2;

    /* A work-item is worth its start for one iteration on a GPU; on a CPU, for about 256 KiB, which
     * also pays for the second launch of a reduction. */
    int64_t share = gpu->target.cpu_shape ? (256 << 10) / (plan->facts.bytes + 1) + 1
                                          : (int64_t)shape->width * shape->unroll;
    int64_t workers = pl_divide_up(call->n, share), groups = enough_groups(gpu, plan);
    while ((1 << header.shift) < group && (1 << header.shift) < workers)
        header.shift++;
    int64_t parts =
        clamp(pl_divide_up(workers, group), 1, clamp(groups / call->batch, 1, INT32_MAX));
    if (shape->two_phases) {
        int64_t room = PL_GPU_STATE_BYTES / shape->state_bytes / call->batch;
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
    size_t size;
    _Alignas(
        8) char params[sizeof(struct pl_gpu_header) + PL_MAX_SLOTS * sizeof(struct pl_gpu_vector)];
};

static void add_params(struct arguments *args, const void *params, size_t size)
{
    memcpy(args->params + args->size, params, size);
    args->size += size;
}

static void add_pointers(struct arguments *args, struct gpu_buffer data, const void *table,
                         int64_t followed)
{
    args->pointers[args->count++] = (struct gpu_argument){data, followed};
    args->pointers[args->count++] = (struct gpu_argument){{(void *)table, data.memory}, 0};
}

static void add_no_pointers(const struct gpu *gpu, struct arguments *args)
{
    add_pointers(args, (struct gpu_buffer){NULL, gpu->device->info.memory}, NULL, 0);
}

/* Adds the pointers of a view in device memory, and says how to find its members. */
static struct pl_gpu_vector add_view(struct arguments *args, const plait_view *view)
{
    int64_t size = (int64_t)plait_type_size(view->type);
    bool offsets = view->layout == PLAIT_OFFSETS;
    bool strided = view->layout == PLAIT_STRIDED && view->count > 1;
    add_pointers(args, (struct gpu_buffer){view->data, view->memory},
                 offsets ? view->offsets : NULL, view->layout == PLAIT_POINTERS ? view->count : 0);
    return (struct pl_gpu_vector){.offset = view->offset * size,
                                  .stride = size * (strided ? view->stride : offsets),
                                  .inc = view->length > 1 ? view->inc : 1,
                                  .layout = view->layout};
}

static int64_t bits_of(double value, int precision)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return precision == PLAIT_F64 ? bits : pl_bits_from_float((float)value);
}

static struct pl_gpu_scalar add_scalar(const struct gpu *gpu, struct arguments *args,
                                       const plait_view *view, int wide,
                                       const struct gpu_staging *staging, int64_t staged)
{
    if (staged >= 0) {
        add_pointers(args, staging->buffer, NULL, 0);
        return (struct pl_gpu_scalar){staged, (int64_t)plait_type_size(view->type), PLAIT_STRIDED,
                                      view->type};
    }
    if (view->layout != PLAIT_VALUE && view->memory != PLAIT_HOST) {
        struct pl_gpu_vector place = add_view(args, view);
        return (struct pl_gpu_scalar){place.offset, place.stride, view->layout, view->type};
    }
    double value[2] = {view->value[0], view->value[1]};
    if (view->layout != PLAIT_VALUE)
        pl_load_number(view->type, pl_member(pl_cursor(view), 0), value);
    add_no_pointers(gpu, args);
    return (struct pl_gpu_scalar){bits_of(value[0], wide), bits_of(value[1], wide), PLAIT_VALUE,
                                  view->type};
}

static plait_status pack(const struct gpu *gpu, const struct pl_facts *facts,
                         const struct pl_call *call, const struct gpu_staging *staging,
                         struct arguments *args)
{
    args->count = 0;
    args->size = sizeof(struct pl_gpu_header);
    for (int x = 0; x < facts->vector_count; x++) {
        struct pl_gpu_vector vector = {.layout = PLAIT_SINGLE};
        if (call->n > 0)
            vector = add_view(args, call->vectors[x]);
        else
            add_no_pointers(gpu, args);
        add_params(args, &vector, sizeof vector);
    }
    for (int s = 0; s < facts->scalar_count; s++) {
        struct pl_gpu_scalar scalar =
            add_scalar(gpu, args, &call->scalars[s], facts->wide, staging, staging->offsets[s]);
        if (scalar.layout != PLAIT_VALUE && pl_part_type(scalar.type) == PLAIT_F64 &&
            !gpu->target.has_f64)
            return pl_fail(PLAIT_ERR_UNSUPPORTED, "a scalar is f64, but the device '%s' has no f64",
                           gpu->device->info.name);
        add_params(args, &scalar, sizeof scalar);
    }
    args->pointers[args->count++] =
        (struct gpu_argument){{gpu->lane->scratch, gpu->device->info.memory}, 0};
    return PLAIT_OK;
}

plait_status pl_gpu_run(void *device, struct pl_plan *any_plan, const struct pl_call *call,
                        bool prepare_only)
{
    struct gpu *gpu = device;
    struct gpu_plan *plan = (struct gpu_plan *)any_plan;
    if (call->n == 0 && !plan->shape.two_phases)
        return PLAIT_OK;
    struct gpu_staging staging;
    struct arguments args;
    plait_status status = pl_plan_staging(gpu, &plan->facts, call, &staging);
    if (status == PLAIT_OK)
        status = pack(gpu, &plan->facts, call, &staging, &args);
    if (status != PLAIT_OK || (prepare_only && (gpu->target.is_cuda || plan->has_run)))
        return status;

    struct gpu_launch launch = {.arguments = args.pointers,
                                .argument_count = args.count,
                                .params = args.params,
                                .params_size = args.size};
    struct pl_gpu_header header = plan_grid(gpu, plan, call, &launch);
    header.batch = prepare_only ? 0 : header.batch;
    memcpy(args.params, &header, sizeof header);
    plan->has_run = true;
    if (prepare_only) {
        /* An OpenCL driver may finish compiling at the first launch, so one with no members. */
        status = gpu->driver->launch(gpu->device, plan->program, &launch);
        return status == PLAIT_OK ? gpu->driver->wait(gpu->device) : status;
    }
    status = pl_stage_in(gpu, &plan->facts, call, &staging);
    if (status == PLAIT_OK)
        status = gpu->driver->launch(gpu->device, plan->program, &launch);

    /* OpenCL's groups cannot wait for each other, so a second launch merges the parts. */
    if (status == PLAIT_OK && plan->shape.two_phases && header.parts > 1 && !gpu->target.is_cuda) {
        header.phase = 1;
        memcpy(args.params, &header, sizeof header);
        launch.groups[0] = 1;
        status = gpu->driver->launch(gpu->device, plan->program, &launch);
    }
    return status == PLAIT_OK ? pl_stage_out(gpu, &plan->facts, call, &staging) : status;
}
