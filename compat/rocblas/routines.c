/* rocBLAS's checks and quick returns, each in its own order, and then one call to Plait. */
#include "operands.h"

#define SUCCESS rocblas_status_success
#define BAD_POINTER rocblas_status_invalid_pointer
#define NOT_IMPLEMENTED rocblas_status_not_implemented

/* What the _ex routines accept. */
#define AXPY_TYPES "HHH HHS SHS BBS SBS SSS DDD CCC ZZZ" /* alpha, x, execution */
#define SCAL_TYPES AXPY_TYPES " SCC DZZ"
#define DOT_TYPES "HHH HHS BBS SSS SDD DDD CCC ZZZ" /* x, result, execution */
#define NRM2_TYPES "HHS BBS SSS DDD CSS ZDD"
#define ROT_TYPES "HHS BBS SSS DDD CCC CSC ZZZ ZDZ" /* x, c and s, execution */

static bool is_empty(const struct call *call)
{
    return call->n <= 0 || call->batch_count <= 0;
}

/* ---- Updates ---- */

rocblas_status rb_scal(const struct call *call, struct operand alpha, struct operand x)
{
    static kernel_slot kernel;
    if (is_empty(call) || x.inc <= 0)
        return SUCCESS;
    if (!types_fit(call, SCAL_TYPES, alpha, x))
        return NOT_IMPLEMENTED;
    if (!alpha.data || (!x.data && !call->ex))
        return BAD_POINTER;
    if (in_host_mode(call) && scalar_is(alpha, 1))
        return SUCCESS;
    if (!x.data)
        return BAD_POINTER;
    plait_view views[] = {scalar_view(call, alpha), vector_view(call, x)};
    return update(call, builtin(&kernel, "scal"), views, 2, 0x2);
}

static rocblas_status update_pair(const struct call *call, const plait_kernel *kernel,
                                  struct operand x, struct operand y)
{
    if (is_empty(call))
        return SUCCESS;
    if (!x.data || !y.data)
        return BAD_POINTER;
    if (x.data == y.data && x.inc == y.inc && x.stride == y.stride)
        return SUCCESS;
    return update(call, kernel, (plait_view[]){vector_view(call, x), vector_view(call, y)}, 2, 0x3);
}

rocblas_status rb_copy(const struct call *call, struct operand x, struct operand y)
{
    static kernel_slot kernel;
    return update_pair(call, builtin(&kernel, "copy"), x, y);
}

rocblas_status rb_swap(const struct call *call, struct operand x, struct operand y)
{
    static kernel_slot kernel;
    return update_pair(call, builtin(&kernel, "swap"), x, y);
}

/* Null vectors are harmless in rocBLAS if alpha is 0, even when only the device knows that. */
static bool is_zero_on_device(const struct call *call, struct operand alpha)
{
    double value[2] = {0, 0};
    plait_view from = scalar_view(call, alpha);
    alpha.data = value;
    return plait_transfer(call->handle->device.ctx, from, plait_host(from.type, value, 1)) ==
               PLAIT_OK &&
           scalar_is(alpha, 0);
}

rocblas_status rb_axpy(const struct call *call, struct operand alpha, struct operand x,
                       struct operand y)
{
    static kernel_slot kernel;
    if (is_empty(call))
        return SUCCESS;
    if (!alpha.data)
        return BAD_POINTER;
    if (x.type != y.type || !types_fit(call, AXPY_TYPES, alpha, x))
        return NOT_IMPLEMENTED;
    if (in_host_mode(call) && scalar_is(alpha, 0))
        return SUCCESS;
    if (!x.data || !y.data)
        return !in_host_mode(call) && is_zero_on_device(call, alpha) ? SUCCESS : BAD_POINTER;
    plait_view views[] = {scalar_view(call, alpha), vector_view(call, x), vector_view(call, y)};
    return update(call, builtin(&kernel, "axpy"), views, 3, 0x6);
}

/* ---- Reductions ---- */

static bool is_complex(struct operand operand)
{
    return operand.type == 'C' || operand.type == 'Z';
}

static rocblas_status dot(const struct call *call, bool conjugates, struct operand x,
                          struct operand y, struct operand result)
{
    if (call->batch_count <= 0)
        return SUCCESS;
    if (!result.data)
        return BAD_POINTER;
    if (call->n <= 0)
        return zero_results(call, result);
    if (!x.data || !y.data)
        return BAD_POINTER;
    if (x.type != y.type || !types_fit(call, DOT_TYPES, x, result))
        return NOT_IMPLEMENTED;
    /* On real data the two are one, and dot is built ahead for more types. */
    return rb_status((conjugates || !is_complex(x) ? plait_dot : plait_dotu)(
        call->handle->device.ctx, vector_view(call, x), vector_view(call, y),
        result_view(call, result)));
}

rocblas_status rb_dotu(const struct call *call, struct operand x, struct operand y,
                       struct operand result)
{
    return dot(call, false, x, y, result);
}

rocblas_status rb_dotc(const struct call *call, struct operand x, struct operand y,
                       struct operand result)
{
    return dot(call, true, x, y, result);
}

typedef plait_status measure(struct engine *engine, plait_view x, plait_view result);

static rocblas_status reduce(const struct call *call, measure *run, struct operand x,
                             struct operand result)
{
    if (!result.data)
        return BAD_POINTER;
    if (is_empty(call) || x.inc <= 0)
        return zero_results(call, result);
    if (!x.data)
        return BAD_POINTER;
    if (!types_fit(call, NRM2_TYPES, x, result))
        return NOT_IMPLEMENTED;
    return rb_status(run(&call->handle->device, vector_view(call, x), result_view(call, result)));
}

static plait_status asum(struct engine *engine, plait_view x, plait_view result)
{
    return plait_asum(engine->ctx, x, result);
}

static plait_status nrm2(struct engine *engine, plait_view x, plait_view result)
{
    return plait_nrm2(engine->ctx, x, result);
}

/* Positions count from 1. On the CPU the built-ins are faster than a formula that says so. */
static plait_status position(struct engine *engine, enum formula formula, plait_view x,
                             plait_view result)
{
    if (engine->memory != PLAIT_HOST)
        return run_formula(engine, formula, (plait_view[]){x, result}, 2);
    plait_status status = (formula == AMAX ? plait_iamax : plait_iamin)(engine->ctx, x, result);
    for (int64_t m = 0; status == PLAIT_OK && m < result.length; m++) {
        if (result.type == PLAIT_I32)
            ((int32_t *)result.data)[m]++;
        else
            ((int64_t *)result.data)[m]++;
    }
    return status;
}

static plait_status amax(struct engine *engine, plait_view x, plait_view result)
{
    return position(engine, AMAX, x, result);
}

static plait_status amin(struct engine *engine, plait_view x, plait_view result)
{
    return position(engine, AMIN, x, result);
}

rocblas_status rb_asum(const struct call *call, struct operand x, struct operand result)
{
    return reduce(call, asum, x, result);
}

rocblas_status rb_nrm2(const struct call *call, struct operand x, struct operand result)
{
    return reduce(call, nrm2, x, result);
}

rocblas_status rb_amax(const struct call *call, struct operand x, struct operand result)
{
    return reduce(call, amax, x, result);
}

rocblas_status rb_amin(const struct call *call, struct operand x, struct operand result)
{
    return reduce(call, amin, x, result);
}

/* ---- Rotations ---- */

rocblas_status rb_rot(const struct call *call, struct operand x, struct operand y, struct operand c,
                      struct operand s)
{
    static kernel_slot kernel;
    if (is_empty(call))
        return SUCCESS;
    if (!x.data || !y.data || !c.data || !s.data)
        return BAD_POINTER;
    if (x.type != y.type || !types_fit(call, ROT_TYPES, x, s))
        return NOT_IMPLEMENTED;
    if (is_complex(c))
        c.type = c.type == 'C' ? 'S' : 'D'; /* its real part comes first */
    plait_view views[] = {vector_view(call, x), vector_view(call, y), scalar_view(call, c),
                          scalar_view(call, s)};
    return update(call, builtin(&kernel, "rot"), views, 4, 0x3);
}

rocblas_status rb_rotm(const struct call *call, struct operand x, struct operand y,
                       struct operand param)
{
    static kernel_slot kernel;
    if (is_empty(call))
        return SUCCESS;
    if (!param.data)
        return BAD_POINTER;
    bool shares_param = call->layout != PLAIT_POINTERS && param.stride == 0;
    if (in_host_mode(call) && shares_param && scalar_is(param, -2))
        return SUCCESS;
    if (!x.data || !y.data)
        return BAD_POINTER;
    if (in_host_mode(call) && call->layout != PLAIT_SINGLE)
        return NOT_IMPLEMENTED;
    plait_view views[] = {vector_view(call, x), vector_view(call, y), member_view(call, param, 5)};
    return update(call, builtin(&kernel, "rotm"), views, 3, 0x3);
}

static struct engine *scalar_engine(const struct call *call)
{
    return in_host_mode(call) ? &call->handle->host : &call->handle->device;
}

rocblas_status rb_rotg(const struct call *call, struct operand a, struct operand b,
                       struct operand c, struct operand s)
{
    if (call->batch_count <= 0)
        return SUCCESS;
    if (!a.data || !b.data || !c.data || !s.data)
        return BAD_POINTER;
    struct engine *engine = scalar_engine(call);
    plait_view v[] = {member_view(call, a, 1), member_view(call, b, 1), member_view(call, c, 1),
                      member_view(call, s, 1)};
    plait_status status = plait_rotg(engine->ctx, v[0], v[1], v[2], v[3]);
    if (status == PLAIT_OK && is_complex(a))
        status = run_formula(engine, ROTG_OF_ZERO, v, 4);
    return rb_status(status);
}

rocblas_status rb_rotmg(const struct call *call, struct operand d1, struct operand d2,
                        struct operand x1, struct operand y1, struct operand param)
{
    if (call->batch_count <= 0)
        return SUCCESS;
    if (!d1.data || !d2.data || !x1.data || !y1.data || !param.data)
        return BAD_POINTER;
    return rb_status(plait_rotmg(scalar_engine(call)->ctx, member_view(call, d1, 1),
                                 member_view(call, d2, 1), member_view(call, x1, 1),
                                 member_view(call, y1, 1), member_view(call, param, 5)));
}
