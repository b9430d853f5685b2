/* Making vectors, and reaching their data. */
#include "vector.h"

#include <plait/deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <sundials/sundials_version.h>

_Static_assert(sizeof(sunrealtype) == sizeof(double), "SUNDIALS must be in double precision");

#define VERSION (100 * SUNDIALS_VERSION_MAJOR + SUNDIALS_VERSION_MINOR)

static void destroy(N_Vector v)
{
    struct vector *self = (struct vector *)v;
    note(self->family, plait_free(self->family->ctx, &self->allocation));
    leave_family(self->family);
    N_VFreeEmpty(v);
}

/* NULL if it is none of Plait's. */
static struct vector *own(N_Vector v)
{
    return v && v->ops->nvdestroy == destroy ? (struct vector *)v : NULL;
}

/* ---- Data ---- */

/* NV_DATA_S may be assigned to. */
static plait_view view_of(const struct vector *self)
{
    return self->generic.content ? plait_f64(self->serial.data, self->view.length) : self->view;
}

static void escape(struct vector *self)
{
    if (!self->escaped)
        note(self->family, plait_flush(self->family->ctx));
    self->escaped = true;
}

static sunrealtype *get_pointer(N_Vector v)
{
    escape((struct vector *)v);
    const plait_view view = view_of((struct vector *)v);
    return view.data ? (sunrealtype *)view.data + view.offset : NULL;
}

static void set_pointer(sunrealtype *data, N_Vector v)
{
    struct vector *self = (struct vector *)v;
    escape(self);
    self->view.data = self->serial.data = data;
    self->view.offset = 0;
}

static sunindextype get_local_length(N_Vector v)
{
    return (sunindextype)((struct vector *)v)->view.length;
}

plait_view operand(struct family *family, N_Vector v)
{
    const struct vector *self = own(v);
    if (self && self->family == family) {
        family->uses_escaped |= self->escaped;
        return view_of(self);
    }
    family->uses_escaped = true;
    const N_Vector_ID id = v && !self ? N_VGetVectorID(v) : SUNDIALS_NVEC_CUSTOM;
    if (self && self->view.memory == PLAIT_HOST)
        return plait_f64(get_pointer(v), get_local_length(v));
    if (id == SUNDIALS_NVEC_SERIAL || id == SUNDIALS_NVEC_OPENMP || id == SUNDIALS_NVEC_PTHREADS)
        return plait_f64(N_VGetArrayPointer(v), N_VGetLength(v));
    note(family, refuse(PLAIT_ERR_ARGUMENT, "N_Vector: an operand %s",
                        !v     ? "is NULL"
                        : self ? "is on the device of another context"
                               : "is neither Plait's, nor a serial, OpenMP or Pthreads vector"));
    return plait_f64(NULL, -1);
}

static int get_buffer_size(N_Vector v, sunindextype *size)
{
    const int64_t bytes = ((struct vector *)v)->view.length * (int64_t)sizeof(double);
    *size = (sunindextype)bytes;
    return *size == bytes ? 0 : -1;
}

static int pack(N_Vector v, void *buffer)
{
    struct family *f = start_on(v);
    return finish(f, plait_transfer(f->ctx, operand(f, v), plait_f64(buffer, get_local_length(v))));
}

static int unpack(N_Vector v, void *buffer)
{
    struct family *f = start_on(v);
    return finish(f, plait_transfer(f->ctx, plait_f64(buffer, get_local_length(v)), operand(f, v)));
}

static void print_file(N_Vector v, FILE *file)
{
    enum { PIECE = 256 };
    double values[PIECE];
    struct family *f = start_on(v);
    const plait_view all = operand(f, v);
    for (int64_t first = 0; first < all.length; first += PIECE) {
        const int64_t n = all.length - first < PIECE ? all.length - first : PIECE;
        if (finish(f, plait_transfer(f->ctx, plait_slice(all, first, n, 1), plait_f64(values, n))))
            return;
        for (int64_t i = 0; i < n; i++)
            fprintf(file, "% .16e\n", values[i]);
    }
}

static void print(N_Vector v)
{
    print_file(v, stdout);
}

/* ---- Facts ---- */

static N_Vector_ID get_id(N_Vector v)
{
    return v->content ? SUNDIALS_NVEC_SERIAL : SUNDIALS_NVEC_CUSTOM;
}

static sunindextype get_length(N_Vector v)
{
    return ((struct vector *)v)->global_length;
}

static plait_sundials_comm get_communicator(N_Vector v)
{
    return ((struct vector *)v)->comm;
}

#if VERSION < 800
static void get_space(N_Vector v, sunindextype *reals, sunindextype *integers)
{
    *reals = get_length(v);
    *integers = 1;
}
#endif

/* ---- Making vectors ---- */

/* A vector with no operations but `destroy`. The caller has joined the family for it. */
static struct vector *new_shell(struct family *family, SUNContext sunctx)
{
    N_Vector generic = N_VNewEmpty(sunctx);
    struct vector *self = generic ? realloc(generic, sizeof *self) : NULL;
    if (!self) {
        N_VFreeEmpty(generic);
        leave_family(family);
        refuse(PLAIT_ERR_MEMORY, "N_Vector: out of memory");
        return NULL;
    }
    *self = (struct vector){.generic = self->generic, .family = family};
    self->generic.ops->nvdestroy = destroy;
    return self;
}

/* Destroys the vector if there is no memory for it. */
static N_Vector with_memory(N_Vector v)
{
    struct vector *self = (struct vector *)v;
    if (!v)
        return NULL;
    if (plait_alloc(self->family->ctx, PLAIT_F64, self->view.length, &self->allocation)) {
        destroy(v);
        return NULL;
    }
    self->view = self->allocation;
    self->serial.data = v->content ? self->view.data : NULL;
    return v;
}

static N_Vector clone_empty(N_Vector v)
{
    const struct vector *model = (struct vector *)v;
    struct vector *self = new_shell(join_family(model->family->ctx, NULL), v->sunctx);
    if (!self)
        return NULL;
    *self->generic.ops = *v->ops;
    self->view = plait_vector(model->view.memory, PLAIT_F64, NULL, model->view.length);
    self->global_length = self->serial.length = model->global_length;
    self->comm = model->comm;
    self->generic.content = v->content ? &self->serial : NULL;
    self->escaped = v->content != NULL;
    return &self->generic;
}

static N_Vector clone_vector(N_Vector v)
{
    return with_memory(clone_empty(v));
}

/* SUNDIALS' packages take an empty slot to mean that there is no such pointer. */
static void set_operations(N_Vector_Ops ops, plait_memory memory)
{
    ops->nvgetvectorid = get_id;
    ops->nvclone = clone_vector;
    ops->nvcloneempty = clone_empty;
    ops->nvgetlength = get_length;
    ops->nvgetcommunicator = get_communicator;
    ops->nvgetarraypointer = memory == PLAIT_HOST ? get_pointer : NULL;
    ops->nvsetarraypointer = memory == PLAIT_HOST ? set_pointer : NULL;
    ops->nvgetdevicearraypointer = memory == PLAIT_DEVICE_POINTER ? get_pointer : NULL;
#if VERSION >= 604 && (VERSION > 604 || SUNDIALS_VERSION_PATCH > 0)
    ops->nvgetlocallength = get_local_length;
#endif
#if VERSION >= 709
    ops->nvsetdevicearraypointer = memory == PLAIT_DEVICE_POINTER ? set_pointer : NULL;
#endif
#if VERSION < 800
    ops->nvspace = get_space;
#endif
    ops->nvbufsize = get_buffer_size;
    ops->nvbufpack = pack;
    ops->nvbufunpack = unpack;
    ops->nvprint = print;
    ops->nvprintfile = print_file;
    set_standard_operations(ops);
    set_fused_operations(ops);
}

/* The slots of the table move between minor versions. */
static plait_status check_version(const char *function)
{
    int major = 0, minor = 0, patch = 0;
    char label[64];
    SUNDIALSGetVersionNumber(&major, &minor, &patch, label, sizeof label);
    if (100 * major + minor == VERSION)
        return PLAIT_OK;
    return refuse(PLAIT_ERR_UNSUPPORTED,
                  "%s: libplait_sundials was built for SUNDIALS %s, but the program has %d.%d.%d",
                  function, SUNDIALS_VERSION, major, minor, patch);
}

/* `flaw` is what this rank has found wrong, or NULL. It joins the sum all the same, so that the
 * other ranks fail with it, and none hangs. */
static plait_status find_global_length(const char *function, plait_context *ctx, int64_t length,
                                       const char *flaw, sunindextype *global_length)
{
    double sums[] = {(double)length, flaw != NULL};
    const plait_status status = sum_over_ranks(ctx, sums, 2);
    if (flaw)
        return refuse(PLAIT_ERR_ARGUMENT, "%s: %s", function, flaw);
    if (status != PLAIT_OK)
        return status;
    if (sums[1] > 0)
        return refuse(PLAIT_ERR_EXCHANGE, "%s: it failed on %.0f of the ranks", function, sums[1]);
    if (sums[0] > (sizeof(sunindextype) == 4 ? INT32_MAX : 0x1p53))
        return refuse(PLAIT_ERR_ARGUMENT, "%s: the length %.0f is too large", function, sums[0]);
    *global_length = (sunindextype)sums[0];
    return PLAIT_OK;
}

static const char *flaw_of(plait_context *ctx, plait_view data)
{
    if (data.length < 0)
        return "the length is negative";
    if (data.type != PLAIT_F64)
        return "argument 'data' is not of type f64";
    if (data.layout != PLAIT_SINGLE || data.inc != 1 || plait_shape_of(&data))
        return "argument 'data' is not a single contiguous vector";
    if (data.data && (data.memory == PLAIT_HOST) != (plait_get_info(ctx)->memory == PLAIT_HOST))
        return "argument 'data' is not in the memory of the context's device";
    return NULL;
}

/* A vector that does not own `data`, on `ctx` or else on the context of `sunctx`. */
static N_Vector make(const char *function, plait_context *ctx, plait_view data, SUNContext sunctx)
{
    if (!sunctx) {
        refuse(PLAIT_ERR_ARGUMENT, "%s: argument 'sunctx' is NULL", function);
        return NULL;
    }
    struct family *family = check_version(function) ? NULL : join_family(ctx, sunctx);
    if (!family)
        return NULL;
    sunindextype length = 0;
    ctx = start(family)->ctx;
    if (find_global_length(function, ctx, data.length, flaw_of(ctx, data), &length)) {
        leave_family(family);
        return NULL;
    }
    struct vector *self = new_shell(family, sunctx);
    if (!self)
        return NULL;
    self->view = data;
    if (!data.data)
        self->view.memory = (uint8_t)plait_get_info(ctx)->memory;
    self->global_length = length;
#if VERSION >= 700
    self->comm = SUN_COMM_NULL;
#endif
    if (data.data)
        escape(self);
    set_operations(self->generic.ops, self->view.memory);
    return &self->generic;
}

static N_Vector make_on(const char *function, plait_context *ctx, plait_view data,
                        SUNContext sunctx)
{
    if (!ctx)
        refuse(PLAIT_ERR_ARGUMENT, "%s: argument 'ctx' is NULL", function);
    return ctx ? make(function, ctx, data, sunctx) : NULL;
}

N_Vector N_VNew_Plait(sunindextype length, SUNContext sunctx)
{
    return with_memory(make(__func__, NULL, plait_f64(NULL, length), sunctx));
}

N_Vector N_VMake_Plait(sunindextype length, sunrealtype *data, SUNContext sunctx)
{
    return make(__func__, NULL, plait_f64(data, length), sunctx);
}

N_Vector N_VNewOn_Plait(plait_context *ctx, sunindextype length, SUNContext sunctx)
{
    return with_memory(make_on(__func__, ctx, plait_f64(NULL, length), sunctx));
}

N_Vector N_VMakeOn_Plait(plait_context *ctx, plait_view data, SUNContext sunctx)
{
    return make_on(__func__, ctx, data, sunctx);
}

/* ---- Plait's side of a vector ---- */

static plait_status not_own(const char *function)
{
    return refuse(PLAIT_ERR_ARGUMENT, "%s: the vector is not one of Plait's", function);
}

plait_context *N_VGetContext_Plait(N_Vector v)
{
    return own(v) ? own(v)->family->ctx : NULL;
}

/* Calls on a view do not pass through this library, so only the context's mode can keep an escaped
 * vector's memory up to date. CVODE's band Jacobian reads such memory straight after the call. */
plait_view N_VGetView_Plait(N_Vector v)
{
    const struct vector *self = own(v);
    if (!self)
        return plait_f64(NULL, -1);
    if (self->escaped)
        pause_deferral(self->family);
    return view_of(self);
}

plait_status N_VGetStatus_Plait(N_Vector v)
{
    if (!own(v))
        return not_own(__func__);
    const struct family *family = own(v)->family;
    return family->status ? plait_set_error(family->status, family->message) : PLAIT_OK;
}

plait_status N_VEnableSerial_Plait(N_Vector v)
{
    struct vector *self = own(v);
    if (!self)
        return not_own(__func__);
    if (self->view.memory != PLAIT_HOST || self->global_length != self->view.length)
        return refuse(PLAIT_ERR_UNSUPPORTED, "%s: the vector is %s", __func__,
                      self->view.memory != PLAIT_HOST ? "not on the CPU" : "spread over ranks");
    self->serial = (struct _N_VectorContent_Serial){get_length(v), SUNFALSE, get_pointer(v)};
    v->content = &self->serial;
    return PLAIT_OK;
}

plait_status N_VSetCommunicator_Plait(N_Vector v, plait_sundials_comm comm)
{
    if (!own(v))
        return not_own(__func__);
    own(v)->comm = comm;
    return PLAIT_OK;
}
