/* Fortran's array descriptors as views, with no copy. What no view can describe becomes a view that
 * every call refuses, so that the status and the message come from the library. */
#include <ISO_Fortran_binding.h>
#include <plait/plait.h>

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

/* Of two or more dimensions, the last counts the members of a batch. */
static plait_view batch_of(const CFI_cdesc_t *array, int rank)
{
    if (rank < 2 || !type_of(array))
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
        return batch_of(array, array->rank);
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

static void begin(struct call *call)
{
    call->count = call->member_count = call->allocated_count = 0;
}

static plait_status end(struct call *call, plait_status status)
{
    while (call->allocated_count > 0)
        free(call->allocated[--call->allocated_count]);
    return status;
}

static plait_view *room_for_list(struct call *call, int64_t count)
{
    if (count > 0 && count > SMALL_LISTS - call->member_count)
        return call->allocated[call->allocated_count++] = calloc(count, sizeof(plait_view));
    plait_view *members = call->members + call->member_count;
    call->member_count += count > 0 ? (int)count : 0;
    return members;
}

/* The last dimension counts the members: views, or the columns of an array. */
static void add_list(struct call *call, const CFI_cdesc_t *array)
{
    bool of_views = holds_views(array);
    if (of_views ? array->rank != 1 : array->rank < 2) {
        call->args[call->count++] = plait_fortran_view(array);
        return;
    }
    int last = array->rank - 1;
    int64_t count = extent_of(array, last);
    plait_view *members = room_for_list(call, count);
    for (int64_t k = 0; members && k < count; k++) {
        void *start = (char *)array->base_addr + k * array->dim[last].sm;
        members[k] = of_views ? *(const plait_view *)start : batch_of(array, last);
        if (!of_views)
            members[k].data = start;
    }
    call->args[call->count++] = plait_list(members, count);
}

/* NULL is an optional argument that is absent. */
static void add_argument(struct call *call, const CFI_cdesc_t *array)
{
    if (array && holds_views(array))
        add_list(call, array);
    else if (array)
        call->args[call->count++] = batch_of(array, array->rank);
}

#include "fortran/entries.inc"
