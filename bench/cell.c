#include "cell.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB ((int64_t)1 << 20)
#define CG_CALLS                                  \
    {                                             \
        {"dot", "01R"}, {"cg_update", "xy0123S"}, \
        {                                         \
            "cg_direction", "yx30"                \
        }                                         \
    }

const struct op ops[OP_COUNT] = {
    [COPY] = {"copy", "rw", 0, {{"copy", "01"}}},
    [SWAP] = {"swap", "uu", 0, {{"swap", "01"}}},
    [SCAL] = {"scal", "u", 0, {{"scal", "u0"}}},
    [AXPY] = {"axpy", "ru", 0, {{"axpy", "a01"}}},
    [AXPBY] = {"axpby", "ru", 0, {{"axpby", "a0b1"}}},
    [DOT] = {"dot", "rr", 1, {{"dot", "01R"}}},
    [NRM2] = {"nrm2", "r", 1, {{"nrm2", "0R"}}},
    [ASUM] = {"asum", "r", 1, {{"asum", "0R"}}},
    [IAMAX] = {"iamax", "r", 1, {{"iamax", "0R"}}},
    [IAMIN] = {"iamin", "r", 1, {{"iamin", "0R"}}},
    [ROT] = {"rot", "uu", 0, {{"rot", "01cs"}}},
    [ROTM] = {"rotm", "uu", 0, {{"rotm", "01h"}}},
    [AXPY_ZPBX] = {"axpy_zpbx", "uur", 0, {{"axpy_zpbx", "a012b"}}},
    [CG_UPDATE] = {"cg_update", "rruu", 1, {{"cg_update", "ab0123R"}}},
    [MDOT] = {"mdot", "rrrrr", MDOT_COUNT, {{"mdot", "V4R"}}},
    [FIELD_NEG] = {"field_neg", "uuu", 0, {{"field_neg", "F"}}},
    [FIELD_MUL] = {"field_mul", "uuuc", 0, {{"field_mul", "F3"}}},
    [FIELD_MUL_SCALE] = {"field_mul_scale", "wwwrrrc", 0, {{"field_mul_scale", "FG6a"}}},
    [FIELD_ADD_SCALED] = {"field_add_scaled", "uuurrr", 0, {{"field_add_scaled", "FGa"}}},
    [FIELD_ADD_MUL] = {"field_add_mul", "uuurrrc", 0, {{"field_add_mul", "FG6"}}},
    [CG_STEP] = {"cg_step", "uruu", 2, CG_CALLS},
    [CG_STEP_HOST] = {"cg_step_host", "uruu", 2, CG_CALLS},
};

const char *const group_names[GROUP_COUNT] = {"level1", "fused", "batch", "inc", "half", "cg"};

/* A plan stands for a cell for each of its operations, types and sizes. */
struct plan {
    enum backend backend;
    enum group group;
    const char *ops, *types, *sizes;
    int inc;
    bool pointers;
};

#define PAIRS "copy,swap,axpy,axpby,dot,rot"
#define SINGLES "scal,nrm2,asum,iamax"
#define FUSIONS \
    "axpy_zpbx,cg_update,mdot,field_neg,field_mul,field_mul_scale,field_add_scaled,field_add_mul"
#define BATCHED "scal,axpy,dot,nrm2"
#define HALVES "scal,axpy,dot,nrm2,axpy_zpbx"
#define REAL "f32,f64"
#define ALL "f32,f64,c32,c64"
#define CPU_SIZES "16,100,l1,l2,8m,mem"

static const struct plan plans[] = {
    {CPU, LEVEL1, PAIRS "," SINGLES, ALL, CPU_SIZES, 1, false},
    {CPU, LEVEL1, "rotm", REAL, CPU_SIZES, 1, false},
    {CPU, FUSED, FUSIONS, REAL, CPU_SIZES, 1, false},
    {CPU, BATCH, BATCHED, REAL, "32", 1, false},
    {CPU, BATCH, BATCHED, REAL, "32", 1, true},
    {CPU, INCREMENT, PAIRS "," SINGLES, REAL, "100,l2,8m", 2, false},
    {CPU, INCREMENT, PAIRS "," SINGLES, REAL, "100,l2,8m", 3, false},
    /* BLAS makes most routines of one vector return at once for a negative increment. */
    {CPU, INCREMENT, PAIRS, REAL, "100,l2,8m", -1, false},
    {CPU, HALF, HALVES, "f16,bf16", "mem", 1, false},

    /* All the Level 1 that CLBlast implements. */
    {OPENCL, LEVEL1, "copy,swap,axpy,dot," SINGLES, ALL, "4096,8m,mem", 1, false},

    {CUDA, LEVEL1, PAIRS "," SINGLES ",iamin", ALL, "4096,l2,mem", 1, false},
    {CUDA, LEVEL1, "rotm", REAL, "4096,l2,mem", 1, false},
    {CUDA, BATCH, BATCHED, REAL, "256", 1, false},
    {CUDA, SOLVER, "cg_step,cg_step_host", REAL, "4096,262144,2097152,16777216,mem", 1, false},
    {CUDA, FUSED, FUSIONS, REAL, "mem", 1, false},
    {CUDA, HALF, HALVES, "f16,bf16", "mem", 1, false},
};

bool is_complex(plait_type type)
{
    return type == PLAIT_C32 || type == PLAIT_C64;
}

bool is_double(plait_type type)
{
    return type == PLAIT_F64 || type == PLAIT_C64;
}

int vector_count(const struct cell *cell)
{
    return (int)strlen(ops[cell->op].access);
}

int stream_count(const struct cell *cell)
{
    if (cell->group == SOLVER)
        return 2 + 6 + 3; /* three passes: dot, cg_update, cg_direction */
    int streams = 0;
    for (const char *access = ops[cell->op].access; *access; access++)
        streams += *access == 'u' ? 2 : 1;
    return streams;
}

bool beyond_cache(const struct cell *cell)
{
    return strcmp(cell->size, "mem") == 0;
}

int64_t cell_span(const struct cell *cell)
{
    return (cell->members - 1) * cell->stride + (cell->n - 1) * llabs(cell->inc) + 1;
}

double cell_traffic(const struct cell *cell)
{
    return (double)(cell->n * cell->members) * plait_type_size(cell->type) * stream_count(cell);
}

/* Whether `name` is in the list. A NULL list holds everything. */
static bool listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0'))
            return true;
    return !list;
}

struct listing {
    const plait_info *device, *cpu;
    const struct filters *filters;
    struct cell *cells;
    int count;
};

static int64_t cache_bytes(const plait_info *info, int level)
{
    static const int64_t if_unknown[] = {32 << 10, MIB, 32 * MIB};
    return info->cache_bytes[level - 1] ? info->cache_bytes[level - 1] : if_unknown[level - 1];
}

/* A size is a length, or the name of a working set that all the vectors share. */
static int64_t length_of(const struct listing *list, enum backend backend, const struct cell *cell)
{
    int64_t bytes, element = (int64_t)plait_type_size(cell->type) * llabs(cell->inc);
    if (strcmp(cell->size, "8m") == 0)
        bytes = 8 * MIB;
    else if (cell->size[0] == 'l')
        bytes = cache_bytes(list->device, cell->size[1] - '0') / 2;
    else if (!beyond_cache(cell))
        return atoll(cell->size);
    else if (backend == CUDA)
        return 1024 * MIB / element;
    else
        bytes = 4 * (cache_bytes(list->cpu, 3) > 32 * MIB ? cache_bytes(list->cpu, 3) : 32 * MIB);
    int64_t n = bytes / element / vector_count(cell);
    /* CLBlast's fastest kernels need whole work-groups. */
    return backend == CPU || n < 4096 ? n : n / 4096 * 4096;
}

static void add_sizes(struct listing *list, const struct plan *plan, struct cell cell)
{
    bool both = plan->backend == CPU && (plan->group == LEVEL1 || plan->group == FUSED);
    int used = 0;
    for (const char *at = plan->sizes; sscanf(at, "%11[^,]%n", cell.size, &used) == 1;
         at += used + (at[used] == ',')) {
        cell.n = length_of(list, plan->backend, &cell);
        cell.stride = cell.members == 1 ? 0 : cell.n + 8;
        for (int i = 0; i <= both; i++) {
            cell.aligned = i == 1 || plan->backend != CPU;
            if (!listed(list->filters->size, cell.size) ||
                !listed(list->filters->align, cell.aligned ? "64" : "malloc"))
                continue;
            list->cells = reallocarray(list->cells, list->count + 1, sizeof cell);
            if (!list->cells)
                err(1, "the list of cells");
            list->cells[list->count++] = cell;
        }
    }
}

static void add_plan(struct listing *list, const struct plan *plan, int threads)
{
    struct cell cell = {.group = plan->group,
                        .inc = plan->inc,
                        .pointers = plan->pointers,
                        .members = plan->group == BATCH ? BATCH_COUNT : 1,
                        .threads = threads};
    for (cell.op = 0; cell.op < OP_COUNT; cell.op++)
        for (cell.type = PLAIT_F16; cell.type <= PLAIT_C64; cell.type++) {
            const char *op = ops[cell.op].name, *type = plait_type_name(cell.type);
            if (listed(plan->ops, op) && listed(list->filters->op, op) &&
                listed(plan->types, type) && listed(list->filters->type, type) &&
                (list->device->has_f64 || !is_double(cell.type)))
                add_sizes(list, plan, cell);
        }
}

int list_cells(enum backend backend, const plait_info *device, const plait_info *cpu,
               const struct filters *filters, struct cell **cells)
{
    struct listing list = {device, cpu, filters, NULL, 0};
    int most = backend == CPU ? cpu->units : 1;
    for (int threads = 1; threads <= most; threads++) {
        char name[16];
        snprintf(name, sizeof name, "%d", threads);
        bool wanted = !filters->threads ? threads == 1 || threads == most
                                        : listed(filters->threads, name) ||
                                              (threads == most && listed(filters->threads, "all"));
        for (int i = 0; i < COUNT(plans) && wanted; i++)
            if (plans[i].backend == backend && listed(filters->group, group_names[plans[i].group]))
                add_plan(&list, &plans[i], backend == CPU ? threads : 0);
    }
    *cells = list.cells;
    return list.count;
}
