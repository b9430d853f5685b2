/* The formula compiler, from text to results. A text is refused with its place, or else is emitted
 * in every dialect and run on the interpreter for several types, with operands of exactly the
 * size that they need. The bits must not depend on the increment. */
#include "codegen/cpu/cpu.h"
#include "codegen/gpu/gpu.h"
#include "core/job.h"
#include "core/kernel.h"
#include "number.h"

#include <assert.h>
#include <stdlib.h>

enum { N = 18, K = PL_MAX_WIDTH + 1, J = 2, BATCH = 2 };

/* What the library has, and this program leaves out. */
const struct pl_backend pl_opencl_backend = {.name = "opencl"}, pl_cuda_backend = {.name = "cuda"},
                        pl_hip_backend = {.name = "hip"};
const plait_kernel pl_builtins[1];
const int pl_builtin_count = 0;

struct operand {
    plait_view whole, entries[J * K];
    plait_shape shape;
};

static plait_type type_of(const plait_parameter *p, plait_type type)
{
    if (p->is_integer || p->is_position)
        return type == PLAIT_F32 ? PLAIT_I32 : PLAIT_I64;
    if (!p->is_vector && !p->reads && !p->is_real)
        return complex_type(type);
    return p->is_real ? real_type(type) : p->is_any && type == PLAIT_F64 ? PLAIT_C16 : type;
}

/* N points, with the ghost cells that a parameter needs. Returns the number of all. */
static int find_shape(const struct pl_axes *axes, int param, plait_shape *shape)
{
    int64_t extents[] = {axes->count > 1 ? N / 2 : N, axes->count > 1 ? 2 : 1, 1, 1}, points = 1;
    for (int d = 0; d < PL_MAX_AXES; d++)
        points *= extents[d] += axes->reach[param].before[d] + axes->reach[param].after[d];
    *shape = plait_dense(axes->count, extents);
    return (int)points;
}

static plait_view make_operand(const plait_parameter *p, plait_type type, int inc, int n,
                               uint64_t *seed, struct operand *o)
{
    int entries = p->extent ? p->extent : (p->has_k ? K : 1) * (p->has_j ? J : 1);
    n *= p->components ? (int)p->components : 1;
    int length = BATCH * entries * (p->is_vector ? n : 1);
    void *data = malloc(((length - 1) * inc + 1) * plait_type_size(type));
    o->whole = plait_slice(plait_host(type, data, 0), 0, length, inc);
    for (int i = 0; i < length; i++) {
        double value = p->is_index ? i * 7 % N : (double)random_below(seed, 40) / 8 - 2;
        store_number(type, data, i * inc, (struct number){value, 1 - value});
    }
    if (!p->is_vector)
        return o->whole;
    for (int e = 0; e < entries; e++)
        o->entries[e] = plait_split(plait_slice(o->whole, e * BATCH * n, BATCH * n, 1), BATCH);
    if (p->components && (o->shape.axes || inc > 1))
        o->entries[0] = plait_interleaved(o->entries[0], (int)p->components);
    for (int e = 0; e < entries && o->shape.axes && !p->is_index && p->indexed_by < 0; e++)
        o->entries[e] = plait_grid(o->entries[e], &o->shape);
    return p->has_k || p->has_j ? plait_list(o->entries, entries) : o->entries[0];
}

static void run(plait_context *ctx, const plait_kernel *kernel, plait_type type)
{
    static struct operand operands[2][PL_MAX_PARAMS];
    int count = plait_kernel_parameter_count(kernel);
    const struct pl_axes *axes = pl_axes_of(kernel);
    plait_status status[2];
    for (int d = 0; d < PL_MAX_AXES; d++)
        if (axes->widest[d] > 3) /* the operands would be too large */
            return;
    for (int way = 0; way < 2; way++) {
        plait_view args[PL_MAX_PARAMS];
        uint64_t seed = type;
        for (int i = 0; i < count; i++) {
            plait_parameter p;
            plait_kernel_parameter(kernel, i, &p);
            const int n = find_shape(axes, i, &operands[way][i].shape);
            args[i] = make_operand(&p, type_of(&p, type), 1 + way, n, &seed, &operands[way][i]);
        }
        status[way] = plait_run(ctx, kernel, args, count);
    }
    assert(status[0] == status[1]);
    assert(status[0] == PLAIT_OK || status[0] == PLAIT_ERR_TYPE || status[0] == PLAIT_ERR_FORMULA ||
           strstr(plait_last_error(),
                  "but the formula has")); /* axes, and only indices to show them */
    for (int i = 0; i < count; i++) {
        const plait_view *a = &operands[0][i].whole, *b = &operands[1][i].whole;
        for (int64_t e = 0; e < a->length; e++)
            assert(same_number(load_number(a->type, a->data, e),
                               load_number(b->type, b->data, 2 * e)));
        free(a->data);
        free(b->data);
    }
}

static void emit(const plait_kernel *kernel, plait_type type, bool reproducible, int dialect)
{
    struct pl_signature signature = pl_uniform_signature(kernel->formula, type);
    struct pl_ir *ir = NULL;
    signature.reproducible = reproducible;
    signature.has_rows = dialect < 3 && kernel->formula->axes.count > 1;
    if (pl_kernel_ir(kernel, &signature, &ir) != PLAIT_OK)
        return;
    struct pl_text text = {0};
    if (dialect < 3)
        pl_emit_gpu(&text, kernel->name, ir,
                    (struct pl_gpu_target){dialect == 0 ? &pl_cuda_dialect : &pl_opencl_dialect,
                                           .cpu_shape = dialect == 1, .has_f64 = true});
    else
        pl_emit_loops(&text, ir, "f", PL_COMPLETE);

    /* Nothing that only a comment can hold comes through. */
    assert(!text.failed && (!text.data || !strpbrk(text.data, "\r\x80\xC3\xFF")));
    free(text.data);
    free(ir);
}

static void check_warning(const char *text)
{
    assert(!strncmp(text, "f:", 2) && strstr(text, ": warning: "));
}

/* plaitc embeds each kernel with only what it needs of its file. */
static void check_own_text(plait_context *ctx, const plait_kernel *kernel)
{
    struct pl_text text = {0};
    const plait_kernel *again = NULL;
    pl_put_formula(&text, kernel->formula);
    plait_status status = plait_compile(ctx, text.data, "f", &again);
    assert(status == PLAIT_OK);
    plait_kernel_free(again);
    free(text.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const plait_type types[] = {PLAIT_F32, PLAIT_F64, PLAIT_C32, PLAIT_C64, PLAIT_BF16};
    static plait_context *ctx;
    if (!ctx && plait_open("cpu", &ctx) != PLAIT_OK)
        abort();
    char *text = strndup((const char *)data, size);
    const plait_kernel *kernel = NULL;
    plait_status status = plait_compile(ctx, text, "f", &kernel);
    const char *message = plait_last_error();
    assert(status == PLAIT_OK || (status == PLAIT_ERR_FORMULA && !strncmp(message, "f:", 2) &&
                                  message[2] >= '1' && message[2] <= '9'));
    free(text);
    if (kernel) {
        pl_warn(kernel->formula, check_warning);
        check_own_text(ctx, kernel);
    }

    /* The size picks two of the types, a mode and dialects, which keeps a trial short. */
    for (size_t i = size; kernel && i < size + 2; i++) {
        plait_set_reproducible(ctx, i % 3 == 0);
        run(ctx, kernel, types[i % COUNT(types)]);
        emit(kernel, types[i % COUNT(types)], i % 3 == 0, (int)(i % 4));
    }
    plait_kernel_free(kernel);
    return 0;
}
