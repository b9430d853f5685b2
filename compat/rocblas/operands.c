#include "operands.h"

#include <string.h>

char letter_of(rocblas_datatype type)
{
    switch (type) {
    case rocblas_datatype_f16_r: return 'H';
    case rocblas_datatype_bf16_r: return 'B';
    case rocblas_datatype_f32_r: return 'S';
    case rocblas_datatype_f64_r: return 'D';
    case rocblas_datatype_f32_c: return 'C';
    case rocblas_datatype_f64_c: return 'Z';
    default: return '?';
    }
}

static plait_type type_of(struct operand operand)
{
    static const uint8_t types['Z' + 1] = {
        ['H'] = PLAIT_F16, ['B'] = PLAIT_BF16, ['S'] = PLAIT_F32, ['D'] = PLAIT_F64,
        ['C'] = PLAIT_C32, ['Z'] = PLAIT_C64,  ['I'] = PLAIT_I32, ['L'] = PLAIT_I64};
    return types[(unsigned char)operand.type];
}

bool in_host_mode(const struct call *call)
{
    return call->handle->pointer_mode == rocblas_pointer_mode_host;
}

bool types_fit(const struct call *call, const char *table, struct operand first,
               struct operand second)
{
    return !call->ex || strstr(table, (char[]){first.type, second.type, call->execution, 0});
}

bool scalar_is(struct operand scalar, double value)
{
    const float *s = scalar.data;
    const double *d = scalar.data;
    const uint16_t *bits = scalar.data;
    switch (scalar.type) {
    case 'S': return s[0] == value;
    case 'D': return d[0] == value;
    case 'C': return s[0] == value && s[1] == 0;
    case 'Z': return d[0] == value && d[1] == 0;
    default: /* a half type, which is only ever compared with 0 and 1 */
        return value == 0 ? (*bits & 0x7fff) == 0 : *bits == (scalar.type == 'H' ? 0x3c00 : 0x3f80);
    }
}

static plait_memory scalar_memory(const struct call *call)
{
    return in_host_mode(call) ? PLAIT_HOST : call->handle->device.memory;
}

static plait_view batch_view(const struct call *call, plait_memory memory, struct operand operand,
                             int64_t length)
{
    if (call->layout == PLAIT_POINTERS)
        return plait_pointers(memory, type_of(operand), operand.data, length, call->batch_count);
    plait_view first = plait_vector(memory, type_of(operand), operand.data, length);
    return call->layout == PLAIT_STRIDED ? plait_batch(first, call->batch_count, operand.stride)
                                         : first;
}

plait_view vector_view(const struct call *call, struct operand vector)
{
    plait_view view = batch_view(call, call->handle->device.memory, vector, call->n);
    view.inc = vector.inc;
    /* rocBLAS points at the lowest address, and Plait at element 0. */
    if (vector.inc < 0 && __builtin_mul_overflow(1 - call->n, vector.inc, &view.offset))
        view.length = -1;
    return view;
}

plait_view scalar_view(const struct call *call, struct operand scalar)
{
    return plait_vector(scalar_memory(call), type_of(scalar), scalar.data, 1);
}

plait_view member_view(const struct call *call, struct operand member, int64_t length)
{
    return batch_view(call, scalar_memory(call), member, length);
}

plait_view result_view(const struct call *call, struct operand result)
{
    return plait_vector(scalar_memory(call), type_of(result), result.data, call->batch_count);
}

rocblas_status zero_results(const struct call *call, struct operand result)
{
    size_t size = plait_type_size(type_of(result));
    if (call->batch_count <= 0)
        return rocblas_status_success;
    if (size == 0)
        return rocblas_status_not_implemented;
    if (__builtin_mul_overflow(size, call->batch_count, &size))
        return rocblas_status_invalid_pointer;
    rocblas_handle handle = call->handle;
    const struct engine *engine = in_host_mode(call) ? &handle->host : &handle->device;
    return rb_status(plait_raw_fill(engine->ctx, handle->stream, (void *)result.data, 0, size));
}

const plait_kernel *builtin(kernel_slot *slot, const char *name)
{
    const plait_kernel *kernel = *slot;
    if (!kernel && plait_find_kernel(name, &kernel) == PLAIT_OK)
        *slot = kernel;
    return kernel;
}

/* rocBLAS lets an output repeat an element (increment 0) or a member (a short stride), and the
 * writes race. Plait refuses both, so such a call is run piece by piece, in order. */
static plait_status run_in_pieces(const struct call *call, const plait_kernel *kernel,
                                  const plait_view *views, int count, unsigned vectors,
                                  bool by_element)
{
    int64_t members = call->layout == PLAIT_STRIDED ? call->batch_count : 1;
    int64_t elements = by_element ? call->n : 1;
    plait_status status = PLAIT_OK;
    for (int64_t m = 0; m < members && status == PLAIT_OK; m++) {
        for (int64_t i = 0; i < elements && status == PLAIT_OK; i++) {
            plait_view piece[4];
            for (int v = 0; v < count; v++) {
                piece[v] = by_element && vectors >> v & 1 ? plait_at(views[v], i) : views[v];
                if (piece[v].layout == PLAIT_STRIDED) {
                    piece[v].offset += m * piece[v].stride;
                    piece[v].count = 1;
                }
            }
            status = plait_run(call->handle->device.ctx, kernel, piece, count);
        }
    }
    return status;
}

rocblas_status update(const struct call *call, const plait_kernel *kernel, const plait_view *views,
                      int count, unsigned vectors)
{
    plait_status status = plait_run(call->handle->device.ctx, kernel, views, count);
    bool repeats = false;
    for (int v = 0; status == PLAIT_ERR_ARGUMENT && v < count; v++)
        repeats |= vectors >> v & 1 && views[v].inc == 0;
    if (repeats || (status == PLAIT_ERR_OVERLAP && call->layout == PLAIT_STRIDED))
        status = run_in_pieces(call, kernel, views, count, vectors, repeats);
    return rb_status(status);
}

plait_status run_formula(struct engine *engine, enum formula formula, const plait_view *views,
                         int count)
{
    static const char *const texts[FORMULA_COUNT] = {
        [AMAX] = "kernel rocblas_amax(in x) -> (result) { result = argmax(abs1(x)) + 1 }",
        [AMIN] = "kernel rocblas_amin(in x) -> (result) { result = argmin(abs1(x)) + 1 }",
        /* Follows the built-in rotg. Where a complex a was 0, rocBLAS just exchanges a and b. */
        [ROTG_OF_ZERO] = "kernel rocblas_rotg(inout scalar a, scalar b, inout scalar real c,\n"
                         "                    inout scalar s) {\n"
                         "    let was_zero = c == 0 or a == 0\n"
                         "    a = was_zero ? b : a\n"
                         "    c = was_zero ? 0 : c\n"
                         "    s = was_zero ? 1 : s\n"
                         "}",
    };
    const plait_kernel **kernel = &engine->formulas[formula];
    plait_status status =
        *kernel ? PLAIT_OK : plait_compile(engine->ctx, texts[formula], NULL, kernel);
    return status == PLAIT_OK ? plait_run(engine->ctx, *kernel, views, count) : status;
}
