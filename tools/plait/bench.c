/* plait bench: a kernel against the limit for its streams. That is the best streaming loop on the
 * CPU, and the bandwidth of a copy on a device. */
#include "cli.h"
#include "workload.h"

#include "ir/signature.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, KERNEL = -1, PADDING = 64 };

struct request {
    const char *type, *signature, *device, *sizes, *k;
};

/* One kernel at one size. */
struct trial {
    plait_context *ctx;
    struct workload workload;
    plait_view memory[MAX_STREAMS];
    plait_view copy[2]; /* on a device: they make as much traffic as the kernel */
    struct streams streams;
    int64_t n;
    bool on_host, beyond_cache;
};

static bool worked(const struct trial *t, bool result)
{
    if (!result)
        fprintf(stderr, "plait: %s\n", t->workload.message);
    return result;
}

static bool allocate(struct trial *t)
{
    struct workload *w = &t->workload;
    for (int v = 0; v < w->vector_count; v++) {
        /* The streaming loops finish their last cache line. */
        const int64_t length = t->n * w->operands[v].components;
        if (!reported(plait_alloc(t->ctx, w->views[v].type, length + PADDING, &t->memory[v])))
            return false;
        w->views[v] = plait_slice(t->memory[v], 0, length, 1);
    }
    for (int i = 0; i < 2 && !t->on_host; i++)
        if (!reported(plait_alloc(t->ctx, PLAIT_F16, t->n * w->traffic / 4 + 1, &t->copy[i])))
            return false;
    t->streams = (struct streams){0};
    if (t->on_host)
        find_streams(w, &t->streams);
    return true;
}

static void release(struct trial *t)
{
    end_workload(&t->workload);
    for (int v = 0; v < COUNT(t->memory) + 2; v++) {
        plait_view *view = v < 2 ? &t->copy[v] : &t->memory[v - 2];
        if (view->data)
            plait_free(t->ctx, view);
    }
}

/* Runs the kernel or a variant of the limit, and waits. */
static bool run(struct trial *t, int variant, int64_t calls)
{
    bool ok = true;
    if (variant == KERNEL)
        ok = worked(t, run_workload(&t->workload, calls));
    else if (t->on_host)
        run_streams(&t->streams, t->n, plait_get_info(t->ctx)->units, t->beyond_cache, variant,
                    calls);
    else
        while (calls-- && ok)
            ok = reported(plait_transfer(t->ctx, t->copy[0], t->copy[1]));
    return ok && reported(plait_wait(t->ctx));
}

/* Lowers *best to the seconds of a call, in a round of about a millisecond or of all the calls that
 * the data lasts for. */
static bool time_round(struct trial *t, int variant, double *best)
{
    int64_t most = variant == KERNEL ? t->workload.life : INT64_MAX;
    for (int64_t calls = 1;; calls = calls < most / 4 ? 4 * calls : most) {
        if (variant == KERNEL && !worked(t, refresh_workload(&t->workload, calls)))
            return false;
        double start = now();
        if (!run(t, variant, calls))
            return false;
        double seconds = now() - start;
        *best = fmin(*best, seconds / (double)calls);
        if (seconds > 5e-4 || calls == most)
            return true;
    }
}

static bool measure(struct trial *t, const char *size)
{
    struct workload *w = &t->workload;
    int variants = t->on_host ? stream_variants(&t->streams, t->n, plait_get_info(t->ctx)->units,
                                                t->beyond_cache)
                              : 1;
    double kernel = INFINITY, limit = INFINITY;
    bool normal = true;
    if (!worked(t, start_workload(w, t->ctx, t->on_host && !t->beyond_cache ? 4096 : 64)))
        return false;
    for (int round = 0; round < ROUNDS; round++) {
        if (!worked(t, fill_workload(w)) || !time_round(t, KERNEL, &kernel))
            return false;
        normal = normal && check_workload(w);
        for (int variant = 0; variant < variants; variant++)
            if (!time_round(t, variant, &limit))
                return false;
    }
    double gigabytes = (double)t->n * w->traffic * 1e-9;
    printf("  %-9s %11lld %13.1f %8.1f %8.1f %7.0f%%\n", size, (long long)t->n, kernel * 1e9,
           gigabytes / kernel, gigabytes / limit, 100 * limit / kernel);
    if (!normal)
        printf("  (this time may mislead: %s)\n", w->message);
    return true;
}

static bool bench_sizes(struct trial *t, const char *sizes)
{
    const plait_info *info = plait_get_info(t->ctx);
    t->on_host = info->memory == PLAIT_HOST;
    printf("  %-9s %11s %13s %8s %8s %8s\n", "size", "n", "ns a call", "GB/s", "limit", "of it");
    for (const char *at = sizes;; at++) {
        char size[32];
        size_t length = strcspn(at, ",");
        snprintf(size, sizeof size, "%.*s", (int)length, at);
        if (!(t->n = length_of_size(size, t->workload.footprint, info))) {
            fprintf(
                stderr,
                "plait: --size '%s' is neither a length nor a working set that holds an element, such as 64k, 8m, l1, l2 or mem\n",
                size);
            return false;
        }
        t->beyond_cache = t->n * t->workload.footprint > memory_bytes(info) / 2;
        bool ok = allocate(t) && measure(t, size);
        release(t);
        if (!ok || !*(at += length))
            return ok;
    }
}

/* A result is complex beside any complex vector. Scalars have the precision of the signature. */
static plait_type type_in(const struct pl_signature *signature, const struct pl_formula *formula,
                          const plait_kernel *kernel, int index)
{
    plait_parameter p = {0};
    plait_kernel_parameter(kernel, index, &p);
    if (p.is_vector || p.is_position)
        return p.is_vector ? signature->types[index] : PLAIT_I64;
    bool is_complex_scalar = pl_is_complex(signature->types[index]);
    for (int i = 0; i < formula->param_count && !signature->types[index] && !p.is_real; i++)
        is_complex_scalar |= pl_is_complex(signature->types[i]);
    return !is_complex_scalar             ? signature->wide
           : signature->wide == PLAIT_F64 ? PLAIT_C64
                                          : PLAIT_C32;
}

/* A count in the spelling is the length of those lists, in place of `k`. */
static bool describe_signature(struct trial *t, const struct pl_formula *formula,
                               const plait_kernel *kernel, const char *spelling, int k)
{
    struct pl_signature signature;
    if (!pl_parse_signature(formula, spelling, &signature)) {
        fprintf(stderr, "plait: '%s' is not a signature of %s, such as f32, c64_r or f32_f64\n",
                spelling, formula->name);
        return false;
    }
    if (signature.components) {
        fprintf(stderr, "plait: '%s' brings sites to %s, which cannot be timed here\n", spelling,
                formula->name);
        return false;
    }
    plait_type types[MAX_PARAMETERS] = {0};
    for (int i = 0; i < formula->param_count; i++)
        types[i] = type_in(&signature, formula, kernel, i);
    int j = strstr(spelling, "_j") ? signature.rows : k;
    k = strstr(spelling, "_k") ? signature.width : k;
    if (!worked(t, describe_mixed_workload(&t->workload, kernel, types, k, j)))
        return false;
    printf("%s, %s", formula->name, spelling);
    if (formula->outline.lists)
        printf(", k = %d", k);
    if (formula->outline.lists & PL_J)
        printf(", j = %d", j);
    printf(": %d bytes per element\n", t->workload.traffic);
    return true;
}

static bool describe_type(struct trial *t, const struct pl_formula *formula,
                          const plait_kernel *kernel, plait_type type, int k)
{
    type = type ? type : usual_type(kernel);
    return print_cost(formula, kernel, type, k) &&
           worked(t, describe_workload(&t->workload, kernel, type, k));
}

static bool bench_kernel(plait_context *ctx, const struct pl_formula *formula,
                         const plait_kernel *kernel, const struct request *request, plait_type type,
                         int k)
{
    static struct trial trial;
    trial.ctx = ctx;
    if (!(request->signature ? describe_signature(&trial, formula, kernel, request->signature, k)
                             : describe_type(&trial, formula, kernel, type, k)))
        return false;
    if (trial.workload.vector_count > 0)
        return bench_sizes(&trial, request->sizes);
    printf("  it has no vectors, so there is nothing to time\n");
    return true;
}

/* The type is 0 if none was asked for. */
static bool read_request(const struct request *request, plait_type *type, int *k)
{
    *type = 0;
    if (request->signature && (request->type || (request->k && strstr(request->signature, "_k")))) {
        fprintf(stderr, "plait: --signature '%s' and %s say the same thing; give one\n",
                request->signature, request->type ? "--type" : "--k");
        return false;
    }
    for (int t = 0; request->type && t < PL_TYPE_COUNT; t++)
        if (pl_is_float(t) && !pl_is_fixed(t) && strcmp(pl_type_name(t), request->type) == 0)
            *type = (plait_type)t;
    char *end = "";
    long count = request->k ? strtol(request->k, &end, 10) : USUAL_K;
    *k = count < 1 || count > MAX_STREAMS || *end ? 0 : (int)count;
    if (request->type && !*type)
        fprintf(stderr, "plait: --type '%s' is not a floating type, such as f32 or c64\n",
                request->type);
    else if (!*k)
        fprintf(stderr, "plait: --k '%s' is not a number from 1 to %d\n", request->k, MAX_STREAMS);
    return *k && (*type || !request->type);
}

int bench_command(char **args)
{
    struct request request = {.sizes = "l1,l2,8m,mem"};
    const char *name;
    const struct option options[] = {
        {"--type", &request.type, NULL},     {"--signature", &request.signature, NULL},
        {"--device", &request.device, NULL}, {"--size", &request.sizes, NULL},
        {"--k", &request.k, NULL},           {0}};
    if (!read_options(args, options, &name))
        return BAD_USAGE;
    plait_type type;
    int k;
    struct subject subject = {0};
    plait_context *ctx = NULL;
    bool ok = read_request(&request, &type, &k) && open_subject(name, &subject) &&
              reported(plait_open(request.device, &ctx));
    const plait_info *info = plait_get_info(ctx);
    if (ok && info->memory == PLAIT_HOST)
        printf("%s, %s, threads: %d. The limit is the best plain loop with the same streams.\n",
               info->name, info->isa, info->units);
    else if (ok)
        printf("%s, %s. The limit is the bandwidth of a copy.\n", info->name, info->isa);
    for (const struct pl_formula *formula = subject.formulas; formula && ok;
         formula = formula->next) {
        const plait_kernel *kernel = subject.builtin;
        ok = (kernel || compile_formula(ctx, formula, &kernel)) &&
             bench_kernel(ctx, formula, kernel, &request, type, k);
        plait_kernel_free(kernel);
    }
    plait_close(ctx);
    close_subject(&subject);
    return !ok;
}
