/* Fortran's array descriptors as views, with no copy. What no view can describe becomes a view that
 * every call refuses, so that the status and the message come from the library. */
#include <ISO_Fortran_binding.h>
#include <plait/generated.h>

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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
static plait_view typed_vector_of(const CFI_cdesc_t *array, int rank, plait_type type)
{
    plait_view view = plait_host(type, array->base_addr, 1);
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

static plait_view vector_of(const CFI_cdesc_t *array, int rank)
{
    return typed_vector_of(array, rank, type_of(array));
}

/* The last of `rank` dimensions counts the members of a batch. */
static plait_view members_of(const CFI_cdesc_t *array, int rank, plait_view first)
{
    const CFI_dim_t *last = &array->dim[rank - 1];
    int64_t size = (int64_t)array->elem_len;
    if (!first.layout || (last->extent > 1 && last->sm % size != 0))
        return no_view;
    return plait_batch(first, extent_of(array, rank - 1), last->sm / size);
}

/* A batch, if it has more dimensions than `most`. */
static plait_view batch_of(const CFI_cdesc_t *array, int rank, int most)
{
    if (rank <= most || !type_of(array))
        return vector_of(array, rank);
    return members_of(array, rank, vector_of(array, rank - 1));
}

/* The first `rank` dimensions as a grid, in the shortest vector that holds them. */
static plait_view grid_of(const CFI_cdesc_t *array, int rank, plait_shape *shape)
{
    const int64_t size = (int64_t)array->elem_len;
    if (rank < 2 || rank > PLAIT_MAX_AXES || !type_of(array) || extent_of(array, rank - 1) < 0)
        return vector_of(array, rank);
    plait_view view = plait_host(type_of(array), array->base_addr, 1);
    *shape = (plait_shape){.axes = rank};
    for (int dim = 0; dim < rank; dim++) {
        const int64_t extent = shape->extent[dim] = extent_of(array, dim);
        if (extent > 1 && array->dim[dim].sm % size != 0)
            return no_view;
        shape->stride[dim] = extent > 1 ? array->dim[dim].sm / size : 0;
        const int64_t reach = (extent - 1) * shape->stride[dim];
        shape->first -= reach < 0 ? reach : 0;
        view.length += llabs(reach);
    }
    view.offset = -shape->first;
    return plait_grid(view, shape);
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

/* Fortran has no complex integers, so an array of them has twice the elements. */
PLAIT_API plait_view plait_fortran_fixed(const CFI_cdesc_t *integers, const CFI_cdesc_t *scales,
                                         int components, int pairs)
{
    const bool is_short = integers->type == CFI_type_int16_t;
    plait_view view = plait_fortran_whole(integers);
    if (is_short || integers->type == CFI_type_int8_t) {
        view = typed_vector_of(integers, integers->rank, is_short ? PLAIT_Q16 : PLAIT_Q8);
        if (pairs && (view.inc != 1 || view.length % 2 != 0))
            return no_view;
        view.type = !pairs ? view.type : is_short ? PLAIT_CQ16 : PLAIT_CQ8;
        view.length /= 1 + pairs;
    }
    return plait_fixed(view, plait_fortran_whole(scales), components);
}

PLAIT_API plait_view plait_fortran_interleaved(const plait_view *v, int components)
{
    return plait_interleaved(*v, components);
}

PLAIT_API plait_view plait_fortran_apart(const plait_view *v, int components)
{
    return plait_apart(*v, components);
}

PLAIT_API plait_status plait_fortran_transfer(plait_context *ctx, const CFI_cdesc_t *from,
                                              const CFI_cdesc_t *to)
{
    return plait_transfer(ctx, plait_fortran_whole(from), plait_fortran_whole(to));
}

/* The views of one call. Only long lists reach the heap. */
struct call {
    plait_view args[MOST_ARGUMENTS], members[SMALL_LISTS], *allocated[MOST_ARGUMENTS];
    plait_shape shapes[MOST_ARGUMENTS];
    int count, member_count, allocated_count;
    bool is_whole; /* an array of rank 2 or more is one grid, and not a batch */
    int64_t batch; /* the members of the last array that was taken as a batch, or -1 */
    bool has_gaps; /* within a member of such an array */
};

/* The first `rank` dimensions, for a parameter that is a vector or a list of them. */
static plait_view elements_of(struct call *call, const CFI_cdesc_t *array, int rank,
                              const plait_parameter *p)
{
    plait_shape *shape = &call->shapes[call->count];
    const bool may_be_grid = !p->is_index && p->indexed_by < 0;
    if (rank < 2 || !type_of(array))
        return vector_of(array, rank);
    if (call->is_whole)
        return may_be_grid ? grid_of(array, rank, shape) : vector_of(array, rank);
    plait_view first = vector_of(array, rank - 1);
    if (!first.layout && may_be_grid) {
        first = grid_of(array, rank - 1, shape);
        call->has_gaps = true;
    }
    call->batch = extent_of(array, rank - 1);
    return members_of(array, rank, first);
}

static plait_view *room_for_list(struct call *call, int64_t count)
{
    if (count > 0 && count > SMALL_LISTS - call->member_count)
        return call->allocated[call->allocated_count++] = calloc(count, sizeof(plait_view));
    plait_view *members = call->members + call->member_count;
    call->member_count += count > 0 ? (int)count : 0;
    return members;
}

/* The last one or two dimensions count the members. Fortran's order of (k, j) is that of [j, k]. */
static plait_view list_of(struct call *call, const CFI_cdesc_t *array, int dims,
                          const plait_parameter *p)
{
    int first = array->rank - dims;
    int64_t width = extent_of(array, first), rows = dims == 2 ? extent_of(array, first + 1) : 1;
    int64_t count = rows < 0 ? rows : width * rows;
    plait_view *members = room_for_list(call, count);
    for (int64_t m = 0; members && m < count; m++) {
        char *start = (char *)array->base_addr + m % width * array->dim[first].sm;
        start += dims == 2 ? m / width * array->dim[first + 1].sm : 0;
        members[m] =
            holds_views(array) ? *(const plait_view *)start : elements_of(call, array, first, p);
        if (!holds_views(array))
            members[m].data = start;
    }
    return plait_list(members, count);
}

/* The components are the first dimension, as in x(3, n), or else the last, as in x(n, 3). The rest
 * is an array of sites. */
static plait_view sites_of(struct call *call, const CFI_cdesc_t *array, const plait_parameter *p)
{
    const int64_t components = p->components;
    const int last = array->rank - 1;
    const int dim =
        extent_of(array, 0) != components && extent_of(array, last) == components ? last : 0;
    const int64_t size = (int64_t)array->elem_len, extent = extent_of(array, dim);
    CFI_CDESC_T(CFI_MAX_RANK) room;
    CFI_cdesc_t *sites = memcpy(&room, array, offsetof(CFI_cdesc_t, dim));
    sites->rank = (CFI_rank_t)last;
    memcpy(room.dim, array->dim + (dim == 0), (size_t)last * sizeof *array->dim);
    if (array->dim[dim].sm % size != 0)
        return no_view;
    return plait_sites(elements_of(call, sites, last, p), extent < INT_MAX ? (int)extent : INT_MAX,
                       array->dim[dim].sm / size);
}

static plait_view argument_of(struct call *call, const CFI_cdesc_t *array,
                              const plait_kernel *kernel)
{
    int rank = (unsigned char)array->rank;
    if (holds_views(array))
        return rank == 1 || rank == 2 ? list_of(call, array, rank, NULL)
                                      : plait_fortran_view(array);
    if (rank == 0 || (rank == 1 && type_of(array) != PLAIT_I32 && type_of(array) != PLAIT_I64))
        return vector_of(array, rank);

    /* The rest goes by the parameter. If there is none, the call says so. */
    plait_parameter p = {0};
    plait_kernel_parameter(kernel, call->count, &p);
    if (p.components && rank > 1 && type_of(array))
        return sites_of(call, array, &p);
    int dims = p.has_k + p.has_j;
    if (p.is_vector && dims > 0 && rank > dims)
        return list_of(call, array, dims, &p);
    plait_view view =
        p.is_vector ? elements_of(call, array, rank, &p) : batch_of(array, rank, dims == 2 ? 2 : 1);
    return p.is_index ? plait_from_one(view) : view;
}

/* NULL is an optional argument that is absent. */
static void take_arguments(struct call *call, const plait_kernel *kernel, int count,
                           const void *const *arrays, bool is_whole)
{
    call->count = call->member_count = call->allocated_count = 0;
    call->is_whole = is_whole;
    call->batch = -1;
    call->has_gaps = false;
    for (; call->count < count && arrays[call->count]; call->count++)
        call->args[call->count] = argument_of(call, arrays[call->count], kernel);
}

static plait_status end_call(struct call *call, plait_status status)
{
    while (call->allocated_count > 0)
        free(call->allocated[--call->allocated_count]);
    return status;
}

/* The scalars that a parameter has for one member. The first list of vectors gives each count. */
static int64_t entries_of(const struct call *call, const plait_kernel *kernel,
                          const plait_parameter *p)
{
    int64_t counts[4] = {1, -1, -1, -1}; /* of [k], [j] and [j, k] */
    for (int i = call->count - 1; i >= 0; i--) {
        plait_parameter list = {0};
        plait_kernel_parameter(kernel, i, &list);
        if (list.is_vector && (list.has_k || list.has_j) && call->args[i].layout == PLAIT_LIST)
            counts[list.has_k + 2 * list.has_j] = call->args[i].count;
    }
    if (counts[2] < 0 && counts[1] > 0)
        counts[2] = counts[3] / counts[1];
    return p->extent ? p->extent : (p->has_k ? counts[1] : 1) * (p->has_j ? counts[2] : 1);
}

/* Whether arrays that have been taken as batches are meant as grids. They are if the formula has
 * axes, or a result has room for one member only. Sections with gaps are too if nothing tells
 * their members apart, as one grid is quicker. */
static bool means_grids(const struct call *call, const plait_kernel *kernel,
                        const void *const *arrays)
{
    bool is_alike = call->has_gaps;
    for (int i = 0; i < call->count; i++) {
        const plait_view *view = &call->args[i];
        plait_parameter p = {0};
        plait_kernel_parameter(kernel, i, &p);
        if (p.is_vector) {
            const plait_view *first =
                view->layout == PLAIT_LIST && view->count > 0 ? view->data : view;
            const plait_shape *shape = first ? plait_shape_of(first) : NULL;
            is_alike = is_alike && first && first->layout == PLAIT_STRIDED && !p.is_index &&
                       p.indexed_by < 0 && (!shape || shape->axes < PLAIT_MAX_AXES) &&
                       !holds_views(arrays[i]);
            continue;
        }
        const bool is_for_one =
            view->layout == PLAIT_SINGLE && view->length == entries_of(call, kernel, &p);
        if (p.writes && is_for_one && view->length > 0 && call->batch != 1)
            return true;
        is_alike = is_alike && is_for_one;
    }
    return is_alike || plait_kernel_axes(kernel) > 0;
}

static void begin_call(struct call *call, const plait_kernel *kernel, int count,
                       const void *const *arrays)
{
    take_arguments(call, kernel, count, arrays, false);
    if (call->batch >= 0 && means_grids(call, kernel, arrays)) {
        end_call(call, PLAIT_OK);
        take_arguments(call, kernel, count, arrays, true);
    }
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

PLAIT_API plait_shape plait_fortran_dense(int axes, const int64_t *extents)
{
    return plait_dense(axes, extents);
}

PLAIT_API plait_shape plait_fortran_subgrid(const plait_shape *shape, int axis, int64_t first,
                                            int64_t extent, int64_t step)
{
    return plait_subgrid(*shape, axis, first, extent, step);
}

PLAIT_API plait_shape plait_fortran_interior(plait_shape shape, int ghosts)
{
    return plait_interior(shape, ghosts);
}

PLAIT_API plait_view plait_fortran_grid(plait_view v, const plait_shape *shape)
{
    return plait_grid(v, shape);
}

#include "fortran/entries.inc"
