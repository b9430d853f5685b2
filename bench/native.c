/* Plait through its views, on any device; and a device's own copy, as its limit. */
#include "job.h"
#include "loops.h"

#include <dlfcn.h>
#include <plait/deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct call {
    const plait_kernel *kernel;
    plait_view arguments[10];
    int count;
} calls[MAX_CALLS];
static int call_count;
static plait_bound *bound;
static plait_view operands[MAX_VECTORS];
static plait_shape whole, interior;

static plait_view operand(const struct job *job, int v)
{
    const struct cell *cell = &job->cell;
    if (cell->side) {
        whole = plait_dense(3, (int64_t[]){cell->side + 2, cell->side + 2, cell->side + 2});
        interior = plait_interior(whole, 1);
        return plait_grid(job->vectors[v], &interior);
    }
    if (cell->type == PLAIT_Q16)
        return fixed_operand(job, v);
    if (cell->pointers)
        return plait_pointers(PLAIT_HOST, cell->type, job->pointers[v], cell->n, cell->members);
    plait_view first = plait_slice(job->vectors[v], 0, cell->n, 1);
    return cell->members > 1 ? plait_batch(first, cell->members, cell->stride) : first;
}

static plait_view immediate(plait_type type, enum scalar which)
{
    double complex value = scalar_value(type, which);
    return cimag(value) != 0 ? plait_cval(creal(value), cimag(value)) : plait_val(creal(value));
}

static plait_view argument(const struct job *job, char letter)
{
    plait_type type = job->cell.type;
    bool two_sums = job->cell.group == SOLVER;
    int last = vector_count(&job->cell) - 1;
    switch (letter) {
    case 'a': return immediate(type, A);
    case 'b': return immediate(type, B);
    case 'u': return immediate(type, UNIT);
    case 'c': return immediate(type, COSINE);
    case 's': return immediate(type, SINE);
    case 'h': return plait_host(type, &job->rotation, 5);
    case 'x': return resident_scalar(job, A);
    case 'y': return resident_scalar(job, B);
    case 'F': return plait_list(operands, FIELD);
    case 'G': return plait_list(operands + FIELD, FIELD);
    case 'V': return plait_list(operands, last);
    case 'H': return plait_grid(operands[0], &whole);
    case 'L': return operands[last];
    case 'W': return plait_host(type, job->weights, LONG_LIST);
    case 'R': return two_sums ? plait_at(job->results, 0) : job->results;
    case 'Q': return plait_at(job->results, 0);
    case 'S': return plait_at(job->results, 1);
    case 'T': return plait_at(job->results, 2);
    default: return operands[letter - '0'];
    }
}

static bool open_native(struct job *job, const char *name, const char *folder)
{
    (void)name, (void)folder;
    const plait_info *info = plait_get_info(job->ctx);
    snprintf(job->message, MESSAGE, "Plait %s on %s, %s", PLAIT_VERSION, info->name, info->isa);
    return true;
}

static bool compile(struct job *job, const char *formula, const plait_kernel **kernel)
{
    return succeeded(job, plait_compile(job->ctx, formula, NULL, kernel));
}

static bool find_kernel(struct job *job, const char *name, const plait_kernel **kernel)
{
    if (strchr(name, '{'))
        return compile(job, name, kernel);
    return succeeded(job, plait_find_kernel(name, kernel)) &&
           ((job->cell.group != RUNTIME && job->cell.group != INTERPRETER) ||
            compile(job, plait_kernel_formula(*kernel), kernel));
}

/* The library reads PLAIT_CC when it first meets a signature. */
static bool prepare(struct job *job, const struct call *call)
{
    const bool interprets = job->cell.group == INTERPRETER;
    const char *setting = getenv("PLAIT_CC");
    char *users = strdup(setting ? setting : "");
    if (interprets)
        setenv("PLAIT_CC", "none", 1);
    plait_status status = plait_prepare(job->ctx, call->kernel, call->arguments, call->count);
    if (interprets)
        setenv("PLAIT_CC", users, 1);
    free(users);
    return succeeded(job, status);
}

/* Another build of Plait, which stands before this one, may lack a function. */
static bool has_function(const char *name)
{
    Dl_info runs, other;
    return dladdr(dlsym(RTLD_DEFAULT, "plait_run"), &runs) &&
           dladdr(dlsym(RTLD_DEFAULT, name), &other) && runs.dli_fbase == other.dli_fbase;
}

static bool defers(const struct job *job)
{
    return job->cell.group == DEFERRED || job->cell.group == SEQUENCES;
}

static plait_status run_calls(const struct job *job)
{
    plait_status status = PLAIT_OK;
    for (const struct call *call = calls; call < calls + call_count && status == PLAIT_OK; call++)
        status = plait_run(job->ctx, call->kernel, call->arguments, call->count);
    return status;
}

/* The context has to meet a sequence before it can compile it. */
static bool defer_calls(struct job *job)
{
    return has_function("plait_set_deferred") && succeeded(job, plait_set_deferred(job->ctx, 1)) &&
           fill_operands(job) && succeeded(job, run_calls(job)) &&
           succeeded(job, plait_prepare_deferred(job->ctx));
}

static bool bind_call(struct job *job)
{
    /* A workload has its arguments once it is filled. */
    if (!has_function("plait_bind") || (job->cell.op == BUILTIN && !fill_operands(job)))
        return false;
    plait_bound_free(bound);
    bound = NULL;
    const struct workload *w = &job->workload;
    return succeeded(
        job, job->cell.op == BUILTIN
                 ? plait_bind(job->ctx, w->kernel, w->arguments, w->parameter_count, &bound)
                 : plait_bind(job->ctx, calls->kernel, calls->arguments, calls->count, &bound));
}

static int bind_native(struct job *job)
{
    static bool reproducible;
    const struct op *op = &ops[job->cell.op];
    const struct op_call *wanted = job->cell.group == BY_HAND ? op->by_hand : op->calls;
    if (has_function("plait_set_deferred") && !succeeded(job, plait_set_deferred(job->ctx, 0)))
        return 0;
    if (reproducible != (job->cell.group == REPRODUCIBLE) &&
        !succeeded(job, plait_set_reproducible(job->ctx, reproducible ^= true)))
        return 0;
    for (int v = 0; v < vector_count(&job->cell); v++)
        operands[v] = operand(job, v);
    for (call_count = 0; call_count < MAX_CALLS && wanted[call_count].kernel; call_count++) {
        struct call *call = &calls[call_count];
        plait_kernel_free(call->kernel);
        call->kernel = NULL;
        if (!find_kernel(job, wanted[call_count].kernel, &call->kernel))
            return 0;
        call->count = 0;
        for (const char *letter = wanted[call_count].arguments; *letter; letter++)
            call->arguments[call->count++] = argument(job, *letter);
        if (job->cell.threads && !prepare(job, call))
            return 0;
    }
    return defers(job) ? defer_calls(job) : !groups[job->cell.group].binds || bind_call(job);
}

/* From the text of a formula to its first result. */
static bool compile_and_run(struct job *job)
{
    struct workload *w = &job->workload;
    const plait_kernel *builtin = w->kernel;
    bool ok =
        compile(job, plait_kernel_formula(builtin), &w->kernel) && worked(job, run_workload(w, 1));
    plait_kernel_free(w->kernel);
    w->kernel = builtin;
    return ok;
}

#define REPEAT(call)                        \
    while (repeats-- && status == PLAIT_OK) \
        status = call;                      \
    break

/* A built-in's own function, as a program calls it. */
static bool run_function(struct job *job, int64_t repeats)
{
    plait_context *ctx = job->ctx;
    const plait_view *a = calls->arguments;
    plait_status status = PLAIT_OK;
    switch (job->cell.op) {
    case COPY: REPEAT(plait_copy(ctx, a[0], a[1]));
    case SWAP: REPEAT(plait_swap(ctx, a[0], a[1]));
    case SCAL: REPEAT(plait_scal(ctx, a[0], a[1]));
    case AXPY: REPEAT(plait_axpy(ctx, a[0], a[1], a[2]));
    case AXPBY: REPEAT(plait_axpby(ctx, a[0], a[1], a[2], a[3]));
    case DOT: REPEAT(plait_dot(ctx, a[0], a[1], a[2]));
    case NRM2: REPEAT(plait_nrm2(ctx, a[0], a[1]));
    case ASUM: REPEAT(plait_asum(ctx, a[0], a[1]));
    case IAMAX: REPEAT(plait_iamax(ctx, a[0], a[1]));
    case ROT: REPEAT(plait_rot(ctx, a[0], a[1], a[2], a[3]));
    case ROTM: REPEAT(plait_rotm(ctx, a[0], a[1], a[2]));
    default: return fail(job, "the benchmark does not call this function");
    }
    return succeeded(job, status);
}

/* The flat entries that bound calls are compared to. */
static bool run_flat(struct job *job, int64_t repeats)
{
    const int64_t n = job->cell.n;
    const double a = creal(scalar_value(job->cell.type, A)),
                 b = creal(scalar_value(job->cell.type, B));
    const float narrow_a = (float)a, narrow_b = (float)b;
    void *v[4], *result = address(job->results);
    for (int i = 0; i < 4; i++)
        v[i] = address(operands[i]);
    plait_status status = PLAIT_OK;
    switch (2 * (job->cell.op == CG_UPDATE) + is_double(job->cell.type)) {
    case 0: REPEAT(plait_axpy_zpbx_f32(n, narrow_a, v[0], 1, v[1], 1, v[2], 1, narrow_b));
    case 1: REPEAT(plait_axpy_zpbx_f64(n, a, v[0], 1, v[1], 1, v[2], 1, b));
    case 2:
        REPEAT(
            plait_cg_update_f32(n, narrow_a, narrow_b, v[0], 1, v[1], 1, v[2], 1, v[3], 1, result));
    default: REPEAT(plait_cg_update_f64(n, a, b, v[0], 1, v[1], 1, v[2], 1, v[3], 1, result));
    }
    return succeeded(job, status);
}

static bool run_bound(struct job *job, int64_t repeats)
{
    plait_status status = PLAIT_OK;
    job->workload.age += repeats;
    while (repeats-- && status == PLAIT_OK)
        status = plait_bound_run(bound);
    return succeeded(job, status);
}

static bool run_native(struct job *job, int variant, int64_t repeats)
{
    (void)variant;
    if (job->cell.group == VIEWS)
        return run_function(job, repeats);
    if (groups[job->cell.group].binds || job->cell.group == FLAT)
        return (job->cell.group == FLAT ? run_flat : run_bound)(job, repeats);
    if (job->cell.op == BUILTIN && job->cell.group != COMPILE)
        return worked(job, run_workload(&job->workload, repeats));
    const bool flushes = defers(job) && !ops[job->cell.op].results;
    while (repeats--) {
        if (job->cell.group == COMPILE && !compile_and_run(job))
            return false;
        if (job->cell.op == OWN_LOOP)
            own_loop(job);
        plait_status status = run_calls(job);
        /* The solver's own code comes next. */
        if (flushes && status == PLAIT_OK)
            status = plait_flush(job->ctx);
        if (status != PLAIT_OK)
            return succeeded(job, status);
    }
    return true;
}

const struct library native_library = {"native", open_native, bind_native, run_native, 0};

static bool open_copy(struct job *job, const char *name, const char *folder)
{
    (void)name, (void)folder;
    snprintf(job->message, MESSAGE, "the driver's device-to-device copy of one vector");
    return true;
}

static int bind_copy(struct job *job)
{
    return job->cell.beyond_cache;
}

static bool run_copy(struct job *job, int variant, int64_t repeats)
{
    (void)variant;
    while (repeats--)
        if (!move(job, job->vectors[0], job->vectors[1]))
            return false;
    return true;
}

const struct library copy_library = {"copy", open_copy, bind_copy, run_copy, 0};
