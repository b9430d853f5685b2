/* Plait through its views, on any device; and a device's own copy, as its limit. */
#include "job.h"

#include <stdio.h>

static struct call {
    const plait_kernel *kernel;
    plait_view arguments[8];
    int count;
} calls[MAX_CALLS];
static int call_count;
static plait_view operands[MAX_VECTORS];

static plait_view operand(const struct job *job, int v)
{
    const struct cell *cell = &job->cell;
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
    case 'V': return plait_list(operands, MDOT_COUNT);
    case 'R': return two_sums ? plait_at(job->results, 0) : job->results;
    case 'S': return plait_at(job->results, 1);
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

static int bind_native(struct job *job)
{
    const struct op *op = &ops[job->cell.op];
    for (int v = 0; v < vector_count(&job->cell); v++)
        operands[v] = operand(job, v);
    for (call_count = 0; call_count < MAX_CALLS && op->calls[call_count].kernel; call_count++) {
        struct call *call = &calls[call_count];
        if (plait_find_kernel(op->calls[call_count].kernel, &call->kernel) != PLAIT_OK)
            return 0;
        call->count = 0;
        for (const char *letter = op->calls[call_count].arguments; *letter; letter++)
            call->arguments[call->count++] = argument(job, *letter);
    }
    return 1;
}

static bool run_native(struct job *job, int variant, int64_t repeats)
{
    (void)variant;
    while (repeats--)
        for (const struct call *call = calls; call < calls + call_count; call++) {
            plait_status status = plait_run(job->ctx, call->kernel, call->arguments, call->count);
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
    return beyond_cache(&job->cell);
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
