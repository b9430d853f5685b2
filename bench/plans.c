/* The list of all cells. */
#include "cell.h"
#include "workload.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A plan stands for a cell for each of its operations, types and sizes. */
struct plan {
    enum backend backend;
    enum group group;
    const char *ops; /* NULL for every built-in that has vectors */
    const char *types, *sizes;
    int inc;
    bool pointers;
};

#define PAIRS "copy,swap,axpy,axpby,dot,rot"
#define SINGLES "scal,nrm2,asum,iamax"
#define FUSIONS \
    "axpy_zpbx,cg_update,mdot4,field_neg,field_mul,field_mul_scale,field_add_scaled,field_add_mul"
#define BATCHED "scal,axpy,dot,nrm2"
#define HALVES "scal,axpy,dot,nrm2,axpy_zpbx"
#define MULTI "mdot16,maxpy16"
#define SOLVERS_CALLS "cg_calls,bicgstab_calls,direction_calls,stage_calls"
#define REAL "f32,f64"
#define ALL "f32,f64,c32,c64"
#define CPU_SIZES "16,100,l1,l2,8m,mem"
#define FROM_512 "512,l1,l2,8m,mem"
#define MEMBERS "8,13,16,32,50,64"

static const struct plan plans[] = {
    {CPU, LEVEL1, PAIRS "," SINGLES, ALL, CPU_SIZES, 1, false},
    {CPU, LEVEL1, "rotm", REAL, CPU_SIZES, 1, false},
    {CPU, VIEWS, PAIRS "," SINGLES, ALL, "16,100", 1, false},
    {CPU, VIEWS, "rotm", REAL, "16,100", 1, false},
    {CPU, NORM, "nrm2", ALL, "16,100,l1,l2,8m", 1, false},
    {CPU, INCREMENT, PAIRS "," SINGLES, REAL, "100,l2,8m", 2, false},
    {CPU, INCREMENT, PAIRS "," SINGLES, REAL, "100,l2,8m", 3, false},
    /* BLAS makes most routines of one vector return at once for a negative increment. */
    {CPU, INCREMENT, PAIRS, REAL, "100,l2,8m", -1, false},
    {CPU, BATCH, BATCHED, REAL, MEMBERS, 1, false},
    {CPU, BATCH, BATCHED, REAL, MEMBERS, 1, true},
    {CPU, BATCHED_AXPY, "axpy", REAL, MEMBERS, 1, false},
    {CPU, BATCHED_AXPY, "axpy", REAL, MEMBERS, 1, true},
    {CPU, FUSED, FUSIONS, REAL, CPU_SIZES, 1, false},
    {CPU, BOUND_FUSED, FUSIONS, REAL, CPU_SIZES, 1, false},
    {CPU, OPENMP, "own_loop", "f64", "128k,256k,512k,1m,2m,8m,mem", 1, false},
    {CPU, GRID, "stencil,axpy,cg_update", "f64", "32^3,256^3", 1, false},
    {CPU, CATALOG, NULL, REAL ",c64", "mem", 1, false},
    {CPU, INDEXED, INDEXED_KERNELS, REAL, "mem", 1, false},
    {CPU, RUNTIME, PAIRS "," SINGLES "," FUSIONS, REAL, FROM_512, 1, false},
    {CPU, RUNTIME, BATCHED ",axpy_zpbx", "c64", FROM_512, 1, false},
    {CPU, INTERPRETER, PAIRS "," SINGLES "," FUSIONS ",step", REAL, CPU_SIZES, 1, false},
    {CPU, INTERPRETER, BATCHED ",axpy_zpbx", "c64", CPU_SIZES, 1, false},
    {CPU, TUTORIAL, "step", REAL, FROM_512, 1, false},
    {CPU, BOUND, "axpy_zpbx,cg_update", REAL, "16,100", 1, false},
    {CPU, DEFERRED, SOLVERS_CALLS, REAL, "l2,8m,mem", 1, false},
    {CPU, SEQUENCES, SOLVERS_CALLS ",norm_calls,unrelated_calls,axpy", "f64",
     "16,100,l1,128k,l2,1m,8m,mem", 1, false},
    {CPU, COMPILE, NULL, "f64", "512", 1, false},
    {CPU, REPRODUCIBLE, "dot", ALL, FROM_512, 1, false},
    {CPU, HALF, HALVES, "f16,bf16", "mem", 1, false},
    {CPU, SITES, "xyz", REAL, "l1,l2,8m,mem", 1, false},
    {CPU, SITES, "heavy_quark", "c32,c64", "l1,l2,8m,mem", 1, false},
    {CPU, FIXED, "axpy_zpbx", "q16", "mem", 1, false},
    {CPU, LISTS, MULTI, REAL, "l2,8m,mem", 1, false},
    {CPU, GEMV, MULTI, REAL, "l2,8m,mem", 1, false},
    {CPU, LISTS, MULTI, "f64", "long", 1, false},
    {CPU, GEMV, MULTI, "f64", "long", 1, false},
    {CPU, LINEAR, "axpy,dot,nrm2", "f64", "100000000", 1, false},
    {CPU, SWEEP, "copy,scal,axpy,dot,nrm2,iamax,axpy_zpbx,cg_update,mdot16", "f64",
     "1k,2k,4k,8k,16k,32k,64k,128k,256k,512k,1m,2m,4m,8m,16m,32m,64m,128m,256m,512m", 1, false},

    /* All the Level 1 that CLBlast implements. */
    {OPENCL, LEVEL1, "copy,swap,axpy,dot," SINGLES, ALL, "4096,8m,mem", 1, false},

    {GPU, LEVEL1, PAIRS "," SINGLES ",iamin", ALL, "4096,l2,mem", 1, false},
    {GPU, LEVEL1, "rotm", REAL, "4096,l2,mem", 1, false},
    {GPU, BATCH, BATCHED, REAL, "256", 1, false},
    {GPU, SOLVER, "cg_step,cg_step_host", REAL, "4096,262144,2097152,16777216,mem", 1, false},
    {GPU, FUSED, FUSIONS, REAL, "mem", 1, false},
    {GPU, HALF, HALVES, "f16,bf16", "mem", 1, false},
};

bool listed(const char *list, const char *name)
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

static int64_t length_of(const struct listing *list, enum backend backend, const struct cell *cell)
{
    int64_t element = plait_type_size(cell->type);
    bool mem = strcmp(cell->size, "mem") == 0;
    if (strcmp(cell->size, "long") == 0)
        return memory_bytes(list->cpu) / 2 / element;
    if (mem && backend == GPU)
        return (1 << 30) / element;
    int64_t n = length_of_size(cell->size, cell->footprint * llabs(cell->inc),
                               mem ? list->cpu : list->device);
    /* CLBlast's fastest kernels need whole work-groups. */
    return backend == CPU || n < 4096 ? n : n / 4096 * 4096;
}

static void add_sizes(struct listing *list, const struct plan *plan, struct cell cell)
{
    bool both = plan->backend == CPU && (plan->group == LEVEL1 || plan->group == FUSED);
    int used = 0;
    for (const char *at = plan->sizes; sscanf(at, "%11[^,]%n", cell.size, &used) == 1;
         at += used + (at[used] == ',')) {
        cell.side = plan->group == GRID ? strtoll(cell.size, NULL, 10) : 0;
        cell.n =
            cell.side ? cell.side * cell.side * cell.side : length_of(list, plan->backend, &cell);
        cell.n -= cell.group == SITES || cell.group == FIXED ? cell.n % SPINOR : 0;
        cell.stride = cell.members == 1 ? 0 : cell.n + 8;
        cell.beyond_cache =
            strcmp(cell.size, "mem") == 0 ||
            (plan->backend == CPU && cell.n * cell.footprint > memory_bytes(list->cpu) / 2);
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

/* Sets the cell's bytes. Returns false for a built-in without vectors, with sites, or that refuses
 * the type. */
static bool count_bytes(struct cell *cell, const plait_kernel *kernel)
{
    static struct workload workload;
    int element = (int)plait_type_size(cell->type);
    if (kernel && (!describe_workload(&workload, kernel, cell->type, SHORT_LIST) ||
                   workload.operands->components > 1))
        return false;
    cell->footprint = kernel ? workload.footprint : element * vector_count(cell);
    cell->traffic = kernel ? workload.traffic : element * stream_count(cell);
    return cell->footprint > 0;
}

static void add_types(struct listing *list, const struct plan *plan, struct cell cell,
                      const plait_kernel *kernel)
{
    const char *name = kernel ? plait_kernel_name(kernel) : ops[cell.op].name;
    if (!listed(plan->ops, name) || !listed(list->filters->op, name))
        return;
    snprintf(cell.name, sizeof cell.name, "%s", name);
    for (cell.type = 1; plait_type_size(cell.type) > 0; cell.type++) {
        const char *type = plait_type_name(cell.type);
        if (listed(plan->types, type) && listed(list->filters->type, type) &&
            (list->device->has_f64 || !is_double(cell.type)) && count_bytes(&cell, kernel))
            add_sizes(list, plan, cell);
    }
}

static void add_plan(struct listing *list, const struct plan *plan, int threads)
{
    bool batch = plan->group == BATCH || plan->group == BATCHED_AXPY;
    struct cell cell = {.group = plan->group,
                        .op = BUILTIN,
                        .inc = plan->inc,
                        .pointers = plan->pointers,
                        .members = batch ? BATCH_COUNT : 1,
                        .threads = threads};
    const bool of_builtins = !plan->ops || plan->group == INDEXED;
    for (int i = 0; of_builtins && plait_builtin(i); i++)
        add_types(list, plan, cell, plait_builtin(i));
    for (cell.op = 0; !of_builtins && cell.op < BUILTIN; cell.op++)
        add_types(list, plan, cell, NULL);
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
        for (const struct plan *plan = plans; plan < plans + COUNT(plans) && wanted; plan++)
            if (plan->backend == backend && listed(filters->group, groups[plan->group].name) &&
                (plan->group != SWEEP || filters->group))
                add_plan(&list, plan, backend == CPU ? threads : 0);
    }
    *cells = list.cells;
    return list.count;
}
