/* Fortran's array descriptors as views, with no copy. What no view can describe becomes a view that
 * every call refuses, so that the status and the message come from the library. */
#include <ISO_Fortran_binding.h>
#include <plait/generated.h>

#include <stdbool.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 32, SMALL_LISTS = 32 };

static const plait_view no_view;

/* 0, the unknown type, for any other. */
static plait_type type_of(const CFI_cdesc_t *array)
{
    static const struct {
        CFI_type_t fortran;
        plait_type plait;
    } types[] = {{CFI_type_double, PLAIT_F64},         {CFI_type_float, PLAIT_F32},
                 {CFI_type_double_Complex, PLAIT_C64}, {CFI_type_float_Complex, PLAIT_C32},
                 {CFI_type_int32_t, PLAIT_I32},        {CFI_type_int64_t, PLAIT_I64}};
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++)
        if (types[i].fortran == array->type)
            return types[i].plait;
    return 0;
}

static bool holds_views(const CFI_cdesc_t *array)
{
    return array->type == CFI_type_struct && array->elem_len == sizeof(plait_view);
}

/* gfortran gives an empty section such as x(9:1) a negative extent. A last extent of -1 is also the
 * mark of an assumed size, so that one is left to be refused rather than taken for no elements. */
static int64_t extent_of(const CFI_cdesc_t *array, int dim)
{
    int64_t extent = array->dim[dim].extent;
    return extent >= 0 || (extent == -1 && dim == array->rank - 1) ? extent : 0;
}

/* The first `rank` dimensions as one vector, if their elements are evenly spaced. */
static plait_view vector_of(const CFI_cdesc_t *array, int rank)
{
    plait_view view = plait_host(type_of(array), array->base_addr, 1);
    if (!view.type)
        return view;
    int64_t size = (int64_t)array->elem_len, step = size;
    bool even = true;
    for (int dim = 0; dim < rank; dim++) {
        int64_t extent = extent_of(array, dim);
        if (extent > 1 && view.length == 1)
            step = array->dim[dim].sm;
        else if (extent > 1)
            even = even && array->dim[dim].sm == step * view.length;
        view.length *= extent;
    }
    view.inc = step / size;
    return (even && step % size == 0) || view.length == 0 ? view : no_view;
}

/* Of more dimensions than `most`, the last counts the members of a batch. */
static plait_view batch_of(const CFI_cdesc_t *array, int rank, int most)
{
    if (rank <= most || !type_of(array))
        return vector_of(array, rank);
    plait_view first = vector_of(array, rank - 1);
    const CFI_dim_t *last = &array->dim[rank - 1];
    int64_t size = (int64_t)array->elem_len;
    if (!first.layout || (last->extent > 1 && last->sm % size != 0))
        return no_view;
    return plait_batch(first, extent_of(array, rank - 1), last->sm / size);
}

PLAIT_API plait_view plait_fortran_view(const CFI_cdesc_t *array)
{
    if (!holds_views(array))
        return batch_of(array, array->rank, 1);
    return array->rank == 0 ? *(const plait_view *)array->base_addr : no_view;
}

PLAIT_API plait_view plait_fortran_whole(const CFI_cdesc_t *array)
{
    return holds_views(array) ? plait_fortran_view(array) : vector_of(array, array->rank);
}

PLAIT_API plait_status plait_fortran_transfer(plait_context *ctx, const CFI_cdesc_t *from,
                                              const CFI_cdesc_t *to)
{
    return plait_transfer(ctx, plait_fortran_whole(from), plait_fortran_whole(to));
}

/* The views of one call. Only long lists reach the heap. */
struct call {
    plait_view args[MOST_ARGUMENTS], members[SMALL_LISTS], *allocated[MOST_ARGUMENTS];
    int count, member_count, allocated_count;
};

static plait_view *room_for_list(struct call *call, int64_t count)
{
    if (count > 0 && count > SMALL_LISTS - call->member_count)
        return call->allocated[call->allocated_count++] = calloc(count, sizeof(plait_view));
    plait_view *members = call->members + call->member_count;
    call->member_count += count > 0 ? (int)count : 0;
    return members;
}

/* The last one or two dimensions count the members. Fortran's order of (k, j) is that of [j, k]. */
static plait_view list_of(struct call *call, const CFI_cdesc_t *array, int dims)
{
    int first = array->rank - dims;
    int64_t width = extent_of(array, first), rows = dims == 2 ? extent_of(array, first + 1) : 1;
    int64_t count = rows < 0 ? rows : width * rows;
    plait_view *members = room_for_list(call, count);
    for (int64_t m = 0; members && m < count; m++) {
        char *start = (char *)array->base_addr + m % width * array->dim[first].sm;
        start += dims == 2 ? m / width * array->dim[first + 1].sm : 0;
        members[m] = holds_views(array) ? *(const plait_view *)start : batch_of(array, first, 1);
        if (!holds_views(array))
            members[m].data = start;
    }
    return plait_list(members, count);
}

static plait_view argument_of(struct call *call, const CFI_cdesc_t *array,
                              const plait_kernel *kernel)
{
    int rank = (unsigned char)array->rank;
    if (holds_views(array))
        return rank == 1 || rank == 2 ? list_of(call, array, rank) : plait_fortran_view(array);
    if (rank == 0 || (rank == 1 && type_of(array) != PLAIT_I32 && type_of(array) != PLAIT_I64))
        return vector_of(array, rank);

    /* The rest goes by the parameter. If there is none, the call says so. */
    plait_parameter p = {0};
    plait_kernel_parameter(kernel, call->count, &p);
    int dims = p.has_k + p.has_j;
    if (p.is_vector && dims > 0 && rank > dims)
        return list_of(call, array, dims);
    plait_view view = batch_of(array, rank, dims == 2 ? 2 : 1);
    return p.is_index ? plait_from_one(view) : view;
}

/* NULL is an optional argument that is absent. */
static void begin_call(struct call *call, const plait_kernel *kernel, int count,
                       const void *const *arrays)
{
    call->count = call->member_count = call->allocated_count = 0;
    for (; call->count < count && arrays[call->count]; call->count++)
        call->args[call->count] = argument_of(call, arrays[call->count], kernel);
}

static plait_status end_call(struct call *call, plait_status status)
{
    while (call->allocated_count > 0)
        free(call->allocated[--call->allocated_count]);
    return status;
}

/* plait_run or plait_prepare on descriptors. */
__attribute__((noinline)) static plait_status call_with(__typeof__(plait_run) *function,
                                                        plait_context *ctx,
                                                        const plait_kernel *kernel, int count,
                                                        const void *const *arrays)
{
    struct call call;
    begin_call(&call, kernel, count, arrays);
    return end_call(&call, function(ctx, kernel, call.args, call.count));
}

static plait_status bind_with(plait_context *ctx, const plait_kernel *kernel, plait_bound **bound,
                              int count, const void *const *arrays)
{
    struct call call;
    begin_call(&call, kernel, count, arrays);
    return end_call(&call, plait_bind(ctx, kernel, call.args, call.count, bound));
}

/* For the functions that plaitc writes for a user's kernels. */
PLAIT_API plait_status plait_fortran_generated(plait_context *ctx, const plait_generated *generated,
                                               int count, const void *const *arrays)
{
    const plait_kernel *kernel;
    plait_status status = plait_generated_kernel(ctx, generated, &kernel);
    return status == PLAIT_OK ? call_with(plait_run, ctx, kernel, count, arrays) : status;
}

#include "fortran/entries.inc"
