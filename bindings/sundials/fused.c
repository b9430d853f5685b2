/* SUNDIALS' operations on several vectors. They give 0, or -1 after a failure. */
#include "nvector.plait.h"
#include "vector.h"

/* Fails the family unless there is at least one vector. */
static bool is_count(struct family *f, int count)
{
    if (count < 1)
        note(f, refuse(PLAIT_ERR_ARGUMENT, "N_Vector: an operation was given %d vectors", count));
    return count >= 1;
}

/* Room for two lists, or NULL. */
static plait_view *room_for(struct family *f, int count)
{
    return is_count(f, count) ? reserve_views(f, 2 * (size_t)count) : NULL;
}

static plait_view list_of(struct family *f, plait_view *views, const N_Vector *vectors, int count)
{
    for (int i = 0; i < count; i++)
        views[i] = operand(f, vectors[i]);
    return plait_list(views, count);
}

static plait_view column_of(struct family *f, plait_view *views, N_Vector *const *rows, int count,
                            int column)
{
    for (int i = 0; i < count; i++)
        views[i] = operand(f, rows[i][column]);
    return plait_list(views, count);
}

/* ---- Linear combinations ---- */

/* Sets z to a combination of the terms. As with the serial vector, z may be the first, or either of
 * two. */
static plait_status combine(struct family *f, const double *c, plait_view terms, N_Vector z)
{
    const plait_view *x = terms.data;
    if (terms.count == 1)
        return plait_scal_copy(f->ctx, plait_val(c[0]), x[0], operand(f, z));
    if (terms.count == 2)
        return linear_sum(f, c[0], x[0], c[1], x[1], operand(f, z));
    return plait_user_linear_combination(f->ctx, plait_val(c[0]), x[0],
                                         plait_f64(c + 1, terms.count - 1),
                                         plait_list(x + 1, terms.count - 1), operand(f, z));
}

static int linear_combination(int count, sunrealtype *c, N_Vector *x, N_Vector z)
{
    struct family *f = start_on(z);
    plait_view *views = room_for(f, count);
    return views ? finish(f, combine(f, c, list_of(f, views, x, count), z)) : -1;
}

static int linear_combination_each(int count, int terms, sunrealtype *c, N_Vector **x, N_Vector *z)
{
    struct family *f = start_on(z[0]);
    plait_view *views = is_count(f, count) ? room_for(f, terms) : NULL;
    for (int i = 0; views && i < count; i++)
        note(f, combine(f, c, column_of(f, views, x, terms, i), z[i]));
    return finish(f, PLAIT_OK);
}

/* With one term, the serial vector lets z be x. */
static plait_status add_to_all(struct family *f, const double *a, N_Vector x, plait_view y,
                               plait_view z)
{
    if (y.count == 1)
        return linear_sum(f, a[0], operand(f, x), 1, *(plait_view *)y.data, *(plait_view *)z.data);
    return plait_user_scale_add_multi(f->ctx, plait_f64(a, y.count), operand(f, x), y, z);
}

static int scale_add_multi(int count, sunrealtype *a, N_Vector x, N_Vector *y, N_Vector *z)
{
    struct family *f = start_on(x);
    plait_view *views = room_for(f, count);
    if (!views)
        return -1;
    return finish(
        f, add_to_all(f, a, x, list_of(f, views, y, count), list_of(f, views + count, z, count)));
}

static int scale_add_multi_each(int count, int terms, sunrealtype *a, N_Vector *x, N_Vector **y,
                                N_Vector **z)
{
    struct family *f = start_on(x[0]);
    plait_view *views = is_count(f, count) ? room_for(f, terms) : NULL;
    for (int i = 0; views && i < count; i++)
        note(f, add_to_all(f, a, x[i], column_of(f, views, y, terms, i),
                           column_of(f, views + terms, z, terms, i)));
    return finish(f, PLAIT_OK);
}

/* ---- One operation on each of several vectors. Deferral joins the calls. ---- */

static int linear_sum_each(int count, sunrealtype a, N_Vector *x, sunrealtype b, N_Vector *y,
                           N_Vector *z)
{
    struct family *f = start_on(z[0]);
    for (int i = 0; is_count(f, count) && i < count; i++)
        note(f, linear_sum(f, a, operand(f, x[i]), b, operand(f, y[i]), operand(f, z[i])));
    return finish(f, PLAIT_OK);
}

static int scale_each(int count, sunrealtype *c, N_Vector *x, N_Vector *z)
{
    struct family *f = start_on(z[0]);
    for (int i = 0; is_count(f, count) && i < count; i++)
        note(f, plait_scal_copy(f->ctx, plait_val(c[i]), operand(f, x[i]), operand(f, z[i])));
    return finish(f, PLAIT_OK);
}

static int fill_each(int count, sunrealtype c, N_Vector *z)
{
    struct family *f = start_on(z[0]);
    for (int i = 0; is_count(f, count) && i < count; i++)
        note(f, plait_fill(f->ctx, plait_val(c), operand(f, z[i])));
    return finish(f, PLAIT_OK);
}

/* ---- Reductions, each with one exchange ---- */

static int dot_multi(int count, N_Vector x, N_Vector *y, sunrealtype *dots)
{
    struct family *f = start_on(x);
    plait_view *views = room_for(f, count);
    if (!views)
        return -1;
    return finish(
        f, plait_mdot(f->ctx, list_of(f, views, y, count), operand(f, x), plait_f64(dots, count)));
}

static int local_dot_multi(int count, N_Vector x, N_Vector *y, sunrealtype *dots)
{
    go_local(x, true);
    const int outcome = dot_multi(count, x, y, dots);
    go_local(x, false);
    return outcome;
}

static int all_reduce(int count, N_Vector x, sunrealtype *sums)
{
    struct family *f = start_on(x);
    return is_count(f, count) ? finish(f, sum_over_ranks(f->ctx, sums, count)) : -1;
}

static int wrms_each(int count, N_Vector *x, N_Vector *w, sunrealtype *norms)
{
    struct family *f = start_on(x[0]);
    plait_view *views = room_for(f, count);
    if (!views)
        return -1;
    return finish(f, plait_user_wrms_each(f->ctx, list_of(f, views, x, count),
                                          list_of(f, views + count, w, count),
                                          plait_f64(norms, count)));
}

static int wrms_each_masked(int count, N_Vector *x, N_Vector *w, N_Vector id, sunrealtype *norms)
{
    struct family *f = start_on(id);
    plait_view *views = room_for(f, count);
    if (!views)
        return -1;
    return finish(f, plait_user_wrms_each_masked(f->ctx, list_of(f, views, x, count),
                                                 list_of(f, views + count, w, count),
                                                 operand(f, id), plait_f64(norms, count)));
}

void set_fused_operations(N_Vector_Ops ops)
{
    ops->nvlinearcombination = linear_combination;
    ops->nvscaleaddmulti = scale_add_multi;
    ops->nvdotprodmulti = dot_multi;

    ops->nvlinearsumvectorarray = linear_sum_each;
    ops->nvscalevectorarray = scale_each;
    ops->nvconstvectorarray = fill_each;
    ops->nvwrmsnormvectorarray = wrms_each;
    ops->nvwrmsnormmaskvectorarray = wrms_each_masked;
    ops->nvscaleaddmultivectorarray = scale_add_multi_each;
    ops->nvlinearcombinationvectorarray = linear_combination_each;

    ops->nvdotprodmultilocal = local_dot_multi;
    ops->nvdotprodmultiallreduce = all_reduce;
}
