/* The types Plan, which turns operands into views and runs a kernel on them, and Bound. */
#include "native.h"

#include <plait/deferred.h>

/* Elements from which a call gives up the GIL. To get it back can take milliseconds. */
enum { LONG_CALL = 1 << 17 };

/* ---- Making a plan ---- */

static bool read_axes(PyObject *tuple, int64_t *values)
{
    return PyArg_ParseTuple(tuple, "|LLLL", &values[0], &values[1], &values[2], &values[3]);
}

/* From a _layout.View. */
static bool read_source(PyObject *fields, struct source *source)
{
    plait_view *view = &source->view;
    PyObject *extents, *strides;
    unsigned long long offsets;
    int stretches, components;
    long long gap;
    if (!PyArg_ParseTuple(fields, "nbbbLLLLLKLO!O!piL", &source->operand, &view->type,
                          &view->memory, &view->layout, &source->bytes, &view->length, &view->inc,
                          &view->count, &view->stride, &offsets, &source->shape.first,
                          &PyTuple_Type, &extents, &PyTuple_Type, &strides, &stretches, &components,
                          &gap) ||
        !read_axes(extents, source->shape.extent) || !read_axes(strides, source->shape.stride))
        return false;
    view->offsets = (const void *)(uintptr_t)offsets; /* NOLINT(performance-no-int-to-ptr) */
    source->stretches = stretches;
    source->shape.axes = PyTuple_Size(extents);
    if (source->shape.axes)
        *view = plait_grid(*view, &source->shape);
    if (components)
        *view = plait_sites(*view, components, gap);
    return true;
}

static void free_plan(struct plan *plan)
{
    PyMem_Free(plan->sources);
    Py_XDECREF(plan->fields);
    free_object(plan);
}

/* Plan(code, views, makes, returns, stream, finish, unbindable, tables, waits, work) */
static PyObject *new_plan(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    struct plan *plan = new_object(type);
    PyObject *views, *tables;
    if (!plan)
        return NULL;
    plan->fields = Py_NewRef(args);
    bool ok = PyArg_ParseTuple(args, "O!O!O!O!OOOOpL", package.code_type, &plan->code,
                               &PyTuple_Type, &views, &PyTuple_Type, &plan->makes, &PyTuple_Type,
                               &plan->returns, &plan->stream, &plan->finish, &plan->unbindable,
                               &tables, &plan->waits, &plan->work);
    if (ok) {
        plan->count = PyTuple_Size(views);
        plan->sources = PyMem_Calloc((size_t)plan->count, sizeof *plan->sources);
        ok = plan->sources != NULL;
        if (!ok)
            PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; ok && i < plan->count; i++)
        ok = read_source(PyTuple_GetItem(views, i), &plan->sources[i]);
    if (ok)
        return &plan->base;
    Py_DECREF(&plan->base);
    return NULL;
}

PyType_Spec plan_spec = {"plait._native.Plan", sizeof(struct plan), 0, Py_TPFLAGS_DEFAULT,
                         (PyType_Slot[]){{Py_tp_new, new_plan}, {Py_tp_dealloc, free_plan}, {0}}};

/* ---- Before a run ---- */

static long integer_at(PyObject *tuple, Py_ssize_t i)
{
    return PyLong_AsLong(PyTuple_GetItem(tuple, i));
}

/* `shape`, with a last extent of `length` unless that is 0. */
static PyObject *stretch(PyObject *shape, int64_t length)
{
    const Py_ssize_t last = PyTuple_Size(shape) - 1;
    if (length == 0 || integer_at(shape, last) == length)
        return Py_NewRef(shape);
    PyObject *stretched = PyTuple_New(last + 1);
    for (Py_ssize_t d = 0; stretched && d <= last; d++) {
        PyObject *extent =
            d < last ? Py_NewRef(PyTuple_GetItem(shape, d)) : PyLong_FromLongLong(length);
        if (!extent || PyTuple_SetItem(stretched, d, extent) < 0)
            Py_CLEAR(stretched);
    }
    return stretched;
}

/* Puts a new array in the place of an argument that was left out. `make` is a _plan.Make. */
static bool make_array(PyObject *make, struct call *call)
{
    struct operand *operand = &call->operands[integer_at(make, 0)];
    PyObject *shape = stretch(PyTuple_GetItem(make, 2), integer_at(make, 5) ? call->length : 0);
    PyObject *array = shape ? PyObject_CallFunctionObjArgs(PyTuple_GetItem(make, 1), shape,
                                                           PyTuple_GetItem(make, 3), NULL)
                            : NULL;
    Py_XDECREF(shape);
    if (!array)
        return false;
    release_operand(operand);
    bool ok = read_operand(operand, array);
    if (ok && (operand->facts.kind != ARRAY || operand->facts.type != integer_at(make, 4))) {
        PyErr_Format(PyExc_TypeError, "the array library did not make an array of %R",
                     PyTuple_GetItem(make, 3));
        ok = false;
    }
    Py_DECREF(array);
    return ok;
}

static void fill_views(const struct plan *plan, const struct call *call, plait_view *views)
{
    for (Py_ssize_t i = 0; i < plan->count; i++) {
        const struct source *source = &plan->sources[i];
        plait_view *view = &views[i];
        *view = source->view;
        if (view->layout == PLAIT_LIST) {
            view->data = &views[source->operand];
            continue;
        }
        const struct operand *operand = &call->operands[source->operand];
        if (view->layout == PLAIT_VALUE) {
            view->value[0] = operand->cell.f64[0];
            view->value[1] = operand->cell.f64[1];
        } else if (operand->data) {
            view->data = operand->data + source->bytes;
        }
        if (source->stretches && call->length)
            view->length = call->length;
    }
}

/* ---- The run ---- */

/* What to ask of Plait. */
struct request {
    enum intent intent;
    const plait_view *views;
    plait_bound *bound; /* is run if there are no views, and is set by BIND */
};

static plait_status ask(const struct plan *plan, struct request *request, void *stream,
                        bool flushes)
{
    plait_context *ctx = plan->code->device->ctx;
    const plait_kernel *kernel = plan->code->kernel;
    const int count = plait_kernel_parameter_count(kernel);
    plait_status status = PLAIT_OK;
    if (plan->stream != Py_None && stream != plait_get_info(ctx)->native_queue)
        status = plait_set_queue(ctx, stream);
    if (status != PLAIT_OK)
        return status;
    if (request->intent == PREPARE)
        return plait_prepare(ctx, kernel, request->views, count);
    if (request->intent == BIND)
        return plait_bind(ctx, kernel, request->views, count, &request->bound);
    status = request->views ? plait_run(ctx, kernel, request->views, count)
                            : plait_bound_run(request->bound);
    if (status != PLAIT_OK)
        return status;
    return plan->waits ? plait_wait(ctx) : flushes ? plait_flush(ctx) : PLAIT_OK;
}

static bool carry_out(struct plan *plan, const struct call *call, struct request *request)
{
    struct device *device = plan->code->device;
    void *stream = NULL;
    if (plan->stream != Py_None) {
        PyObject *number = PyObject_CallNoArgs(plan->stream);
        stream = number ? PyLong_AsVoidPtr(number) : NULL;
        Py_XDECREF(number);
        if (PyErr_Occurred())
            return false;
    }
    const bool is_long = (call->length ? call->length * plan->count : plan->work) >= LONG_CALL ||
                         request->intent == PREPARE || plan->stream != Py_None ||
                         device->all_reduce != Py_None;
    lock_device(device);
    const bool defers = device->deferrer != 0;
    if (defers && !hold_call(device, &plan->base, call)) {
        unlock_device(device);
        return false;
    }
    /* What a call returns can be read at once. */
    const bool flushes = defers && (PyTuple_Size(plan->returns) > 0 || !may_stay_queued(device));
    PyThreadState *thread = is_long || defers ? PyEval_SaveThread() : NULL;
    const plait_status status = ask(plan, request, stream, flushes);
    if (thread)
        PyEval_RestoreThread(thread);
    if (status != PLAIT_OK)
        raise_status(status);
    (defers ? unlock_after_call : unlock_device)(device);
    return status == PLAIT_OK;
}

/* ---- After it ---- */

static PyObject *value_of(PyObject *entry, const struct call *call)
{
    const struct operand *operand = &call->operands[integer_at(entry, 0)];
    switch (integer_at(entry, 1)) {
    case PLAIT_F32: return PyFloat_FromDouble(operand->cell.f32[0]);
    case PLAIT_F64: return PyFloat_FromDouble(operand->cell.f64[0]);
    case PLAIT_C32: return PyComplex_FromDoubles(operand->cell.f32[0], operand->cell.f32[1]);
    case PLAIT_C64: return PyComplex_FromDoubles(operand->cell.f64[0], operand->cell.f64[1]);
    case PLAIT_I64: return PyLong_FromLongLong(operand->cell.i64);
    default: return Py_NewRef(operand->object);
    }
}

static PyObject *finish_run(const struct plan *plan, const struct call *call)
{
    if (plan->finish != Py_None) {
        PyObject *done = PyObject_CallFunction(plan->finish, "N", list_objects(call));
        if (!done)
            return NULL;
        Py_DECREF(done);
    }
    const Py_ssize_t count = PyTuple_Size(plan->returns);
    if (count < 2)
        return count ? value_of(PyTuple_GetItem(plan->returns, 0), call) : Py_NewRef(Py_None);
    PyObject *values = PyTuple_New(count);
    for (Py_ssize_t i = 0; values && i < count; i++) {
        PyObject *value = value_of(PyTuple_GetItem(plan->returns, i), call);
        if (!value || PyTuple_SetItem(values, i, value) < 0)
            Py_CLEAR(values);
    }
    return values;
}

/* ---- Bound calls ---- */

struct bound {
    PyObject base;
    struct plan *plan;
    struct call call;
    plait_bound *bound;
};

static PyObject *new_bound(struct plan *plan, struct call *call, plait_bound *native)
{
    struct bound *bound = new_object(package.bound_type);
    if (!bound) {
        discard(plan->code->device, NULL, native);
        return NULL;
    }
    bound->plan = (struct plan *)Py_NewRef(&plan->base);
    bound->bound = native;
    bound->call = *call;
    *call = (struct call){0};
    return &bound->base;
}

static void free_bound(struct bound *bound)
{
    discard(bound->plan->code->device, NULL, bound->bound);
    release_call(&bound->call);
    Py_DECREF(&bound->plan->base);
    free_object(bound);
}

static PyObject *run_bound(struct bound *bound, PyObject *args, PyObject *keywords)
{
    if (PyTuple_Size(args) > 0 || (keywords && PyDict_Size(keywords) > 0))
        return PyErr_Format(PyExc_TypeError, "a bound call takes no arguments");
    struct request request = {RUN, NULL, bound->bound};
    return carry_out(bound->plan, &bound->call, &request) ? finish_run(bound->plan, &bound->call)
                                                          : NULL;
}

static PyObject *get_engine(PyObject *self, void *Py_UNUSED(closure))
{
    const struct bound *bound = (struct bound *)self;
    lock_device(bound->plan->code->device);
    PyObject *engine = Py_BuildValue("z", plait_bound_engine(bound->bound));
    unlock_device(bound->plan->code->device);
    return engine;
}

static PyGetSetDef bound_attributes[] = {
    {"engine", get_engine, NULL, "What would run it now, such as 'compiled ahead'.", NULL}, {0}};

PyType_Spec bound_spec = {
    "plait.Bound", sizeof(struct bound), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    (PyType_Slot[]){{Py_tp_doc, "A call from Kernel.bind. Call it, with no arguments, to run it."},
                    {Py_tp_dealloc, free_bound},
                    {Py_tp_call, run_bound},
                    {Py_tp_getset, bound_attributes},
                    {0}}};

/* ---- The whole ---- */

PyObject *follow_plan(struct plan *plan, struct call *call, enum intent intent)
{
    if (intent == BIND && plan->unbindable != Py_None)
        return PyErr_Format(PyExc_TypeError, "%S", plan->unbindable);
    for (Py_ssize_t i = 0; i < PyTuple_Size(plan->makes); i++)
        if (!make_array(PyTuple_GetItem(plan->makes, i), call))
            return NULL;
    plait_view few[MOST_PARAMETERS];
    plait_view *views =
        plan->count <= MOST_PARAMETERS ? few : PyMem_Malloc((size_t)plan->count * sizeof *views);
    if (!views)
        return PyErr_NoMemory();
    fill_views(plan, call, views);
    struct request request = {intent, views, NULL};
    const bool ok = carry_out(plan, call, &request);
    if (views != few)
        PyMem_Free(views);
    if (!ok)
        return NULL;
    return intent == RUN    ? finish_run(plan, call)
           : intent == BIND ? new_bound(plan, call, request.bound)
                            : Py_NewRef(Py_None);
}
