#include "trial.h"
#include "oracle.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static struct trial trial;
static struct signature last_signature; /* a description can be wanted after the caller's is gone */

/* Ends a check with the trial's name and the cause; a trial counts as one check. */
#define FAIL_TRIAL(format, ...) CHECK_FAIL("%s: " format, trial_description(), __VA_ARGS__)

const char *trial_description(void)
{
    static const char *const layouts[] = {"", "single", "strided", "pointers", "offsets", "value"};
    static char text[1024];
    const struct shape *s = &trial.shape;
    if (!trial.sig)
        return "no trial";
    int at = snprintf(text, sizeof text,
                      "%s %s on %s, n %" PRId64 ", count %" PRId64 ", list %d, data %d (2^%d)%s;",
                      trial.sig->kernel->name, trial.sig->name, trial.target->name, s->n, s->count,
                      s->list, s->data, s->exponent, s->aliased ? ", aliased" : "");
    for (int p = 0; p < trial.sig->param_count; p++) {
        const struct operand *o = &trial.operands[p][0];
        if (o->block)
            at += snprintf(text + at, sizeof text - at,
                           " [%s%s %s inc %" PRId64 " pitch %" PRId64 " at %d]",
                           o->on_host ? "host " : "", plait_type_name(o->type), layouts[o->layout],
                           o->inc, o->pitch, (int)((uintptr_t)o->block->data % 64));
    }
    return text;
}

/* Spoils the scalars in host memory, or puts them back: the call must have read them by now. */
static void flip_host_scalars(const struct trial *t)
{
    for (int p = 0; p < t->sig->param_count; p++) {
        const struct operand *o = &t->operands[p][0];
        if (o->on_host && t->sig->kernel->params[p] & IN)
            for (size_t i = 0; i < o->block->bytes; i++)
                o->block->data[i] ^= 0x55;
    }
}

static bool run(const struct device *target, const struct signature *sig, struct shape shape)
{
    plait_view args[MAX_PARAMS], lists[MAX_PARAMS][MAX_LIST];
    shape.list = sig->list == ANY_LIST ? shape.list : sig->list ? sig->list : 1;
    if (shape.list == 0)
        shape.layout = PLAIT_SINGLE; /* no member is there to give a count */
    if (shape.layout == PLAIT_SINGLE)
        shape.count = 1;
    last_signature = *sig;
    trial = (struct trial){.target = target, .sig = &last_signature, .shape = shape};
    trial_lay_out(&trial);
    for (int p = 0; p < sig->param_count; p++) {
        for (int k = 0; k < operand_count(&trial, p); k++)
            lists[p][k] = operand_view(&trial.operands[p][k]);
        bool is_list = (sig->kernel->params[p] & (LIST | SCALAR)) == LIST;
        args[p] = is_list ? plait_list(lists[p], shape.list) : lists[p][0];
    }
    arena_upload();
    plait_status status = plait_run(target->ctx, builtin_of(sig), args, sig->param_count);
    if (status != PLAIT_OK)
        FAIL_TRIAL("%s", plait_last_error());
    flip_host_scalars(&trial);
    arena_download();
    flip_host_scalars(&trial);
    free_vectors();
    return status == PLAIT_OK;
}

static const struct operand *operand_of(int p, int k)
{
    return &trial.operands[p][operand_count(&trial, p) > 1 ? k : 0];
}

/* Reads an output, and marks its bytes as ones that were meant to change. */
static struct number take_output(const struct operand *o, int64_t index)
{
    size_t size = plait_type_size(o->type);
    memcpy(o->block->before + index * size, o->block->data + index * size, size);
    return load_number(o->type, o->block->data, index);
}

static bool near(struct number got, exact want, long double tolerance)
{
    return near_real(got.re, creall(want), tolerance) && near_real(got.im, cimagl(want), tolerance);
}

static bool judge_element(int p, const struct operand *o, int64_t index, struct number by_rule,
                          exact by_definition)
{
    struct number got = take_output(o, index), want = round_number(o->type, by_rule);
    const struct format *stored = type_format(o->type);
    /* No value on the way exceeds 32, and none takes more than a few roundings. */
    double tolerance = 128 * type_format(element_precision(trial.sig))->epsilon +
                       stored->epsilon * (fabs(got.re) + fabs(got.im)) + stored->least;
    if (trial.shape.data == PLAIN && !near(got, by_definition, tolerance))
        return FAIL_TRIAL("parameter %d holds (%a, %a) at %" PRId64 "; by definition (%La, %La)", p,
                          got.re, got.im, index, creall(by_definition), cimagl(by_definition));
    return same_number(got, want) ||
           FAIL_TRIAL("parameter %d holds (%a, %a) at %" PRId64 "; by the rounding rules (%a, %a)",
                      p, got.re, got.im, index, want.re, want.im);
}

static bool judge_result(int64_t m, int k, const struct tally *tally)
{
    const struct operand *o = operand_of(trial.sig->param_count - 1, 0);
    struct number got = take_output(o, operand_index(o, m, k));
    enum reduction reduction = trial.sig->kernel->reduction;
    exact want = tally->count ? tally->position : -1;
    long double tolerance = 0, n = tally->count;
    if (reduction != POSITION) {
        plait_type precision = scalar_precision(trial.sig);
        long double bound = precision == PLAIT_F64 ? (n + 8) * 0x1p-52L : 0x1p-16L;
        long double underflow = type_format(precision)->least * (reduction == SUM ? 2 * n : 1);
        want = reduction == NORM ? sqrtl(creall(tally->sum)) : tally->sum;
        tolerance = bound * (reduction == NORM ? creall(want) : tally->size) + underflow;
        if (real_type(o->type) != precision)
            tolerance += type_format(o->type)->epsilon * cabsl(want) + type_format(o->type)->least;
        if (!isfinite(tolerance) || tally->size == 0)
            tolerance = 0;
    }
    return near(got, want, tolerance) ||
           FAIL_TRIAL("result %d of member %" PRId64 " is (%.17g, %.17g), not (%.17Lg, %.17Lg)", k,
                      m, got.re, got.im, creall(want), cimagl(want));
}

static struct rounded value_before(const struct operand *o, int64_t index)
{
    return (struct rounded){load_number(o->type, o->block->before, index),
                            type_is_complex(o->type)};
}

static void load_coefficients(int64_t m, struct rounded *v)
{
    plait_type precision = complex_type(scalar_precision(trial.sig));
    for (int p = 0; p < trial.sig->param_count; p++) {
        int flags = trial.sig->kernel->params[p];
        const struct operand *o = operand_of(p, 0);
        if ((flags & COEFFICIENT) != COEFFICIENT)
            continue;
        for (int j = 0; j < (flags & FIVE ? 5 : 1); j++) {
            v[p + j] = value_before(o, operand_index(o, m, j));
            v[p + j].z = round_number(precision, v[p + j].z);
        }
    }
}

/* Judges member m of the batch, and member k of the lists. */
static bool judge_member(int64_t m, int k)
{
    const struct signature *sig = trial.sig;
    const unsigned char *params = sig->kernel->params;
    struct arithmetic how = {element_precision(sig) == PLAIT_F64,
                             scalar_precision(sig) == PLAIT_F64, trial.target->fused};
    struct rounded v[MAX_PARAMS] = {0};
    exact x[MAX_PARAMS];
    struct tally tally = {0};
    const struct operand *vectors[MAX_PARAMS] = {0};
    int64_t first[MAX_PARAMS] = {0};
    load_coefficients(m, v);
    for (int p = 0; p < MAX_PARAMS; p++) {
        x[p] = to_exact(v[p].z);
        if (params[p] && !(params[p] & SCALAR)) {
            vectors[p] = operand_of(p, k);
            first[p] = operand_index(vectors[p], m, 0);
        }
    }
    for (int64_t i = 0; i < trial.shape.n; i++) {
        for (int p = 0; params[p]; p++) {
            if (vectors[p]) {
                v[p] = value_before(vectors[p], first[p] + i * vectors[p]->inc);
                x[p] = to_exact(v[p].z);
            }
        }
        if (trial.shape.data == PLAIN)
            apply_definition(sig->id, x);
        apply_rules(sig->id, how, v);
        for (int p = 0; params[p]; p++)
            if (vectors[p] && params[p] & OUT &&
                !judge_element(p, vectors[p], first[p] + i * vectors[p]->inc, v[p].z, x[p]))
                return false;
        if (sig->kernel->reduction)
            tally_element(sig->id, how, v, &tally);
    }
    return !sig->kernel->reduction || judge_result(m, k, &tally);
}

static bool judge(void)
{
    for (int64_t m = 0; m < trial.shape.count; m++)
        for (int k = 0; k < trial.shape.list; k++)
            if (!judge_member(m, k))
                return false;
    ptrdiff_t offset;
    const struct block *changed = arena_find_change(&offset);
    return changed ? FAIL_TRIAL("byte %td of an operand of %zu bytes changed, and is in no output",
                                offset, changed->bytes)
                   : check_pass();
}

static void hash_real(uint64_t *hash, double value)
{
    uint64_t bits = 1;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    *hash ^= bits;
    *hash = random_bits(hash);
}

static void hash_operand(uint64_t *hash, const struct operand *o)
{
    for (int64_t m = 0; m < o->count; m++) {
        int64_t first = operand_index(o, m, 0);
        for (int64_t i = 0; i < o->length; i++) {
            struct number z = load_number(o->type, o->block->data, first + i * o->inc);
            hash_real(hash, z.re);
            hash_real(hash, z.im);
        }
    }
}

static struct digest digest(void)
{
    struct digest d = {0, 0};
    for (int p = 0; p < trial.sig->param_count; p++) {
        int flags = trial.sig->kernel->params[p];
        for (int k = 0; flags & OUT && k < operand_count(&trial, p); k++)
            hash_operand(flags & SCALAR ? &d.results : &d.elements, &trial.operands[p][k]);
    }
    return d;
}

struct digest trial_digest(const struct device *target, const struct signature *sig,
                           struct shape shape)
{
    run(target, sig, shape);
    return digest();
}

void trial_check(const struct signature *sig, struct shape shape)
{
    bool writes_elements = !sig->kernel->reduction || sig->id == CG_UPDATE;
    if (!run(&device, sig, shape) || !judge() || !writes_elements || !device_matches_cpu())
        return;
    uint64_t there = digest().elements;
    CHECKF(trial_digest(&cpu, sig, shape).elements == there, "%s: the bits differ from those of %s",
           trial_description(), device.name);
}
