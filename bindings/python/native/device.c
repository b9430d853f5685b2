/* The types Device, a plait_context behind a lock, and Code, one of its kernels. */
#include "native.h"

#include <stdio.h>

struct garbage {
    struct garbage *next;
    const plait_kernel *kernel;
    plait_bound *bound;
};

void lock_device(struct device *device)
{
    if (PyThread_acquire_lock(device->lock, NOWAIT_LOCK))
        return;
    PyThreadState *thread = PyEval_SaveThread();
    PyThread_acquire_lock(device->lock, WAIT_LOCK);
    PyEval_RestoreThread(thread);
}

void unlock_device(struct device *device)
{
    while (device->garbage) {
        struct garbage *first = device->garbage;
        device->garbage = first->next;
        plait_bound_free(first->bound);
        plait_kernel_free(first->kernel);
        PyMem_Free(first);
    }
    PyThread_release_lock(device->lock);
}

/* The collector may run a destructor inside an all-reduce, on the thread that has the lock. */
void discard(struct device *device, const plait_kernel *kernel, plait_bound *bound)
{
    struct garbage *garbage = PyMem_Malloc(sizeof *garbage);
    if (!garbage)
        return; /* plait_close will free it */
    *garbage = (struct garbage){device->garbage, kernel, bound};
    device->garbage = garbage;
    if (PyThread_acquire_lock(device->lock, NOWAIT_LOCK))
        unlock_device(device);
}

/* ---- Code ---- */

/* Takes the kernel over, even if it fails. */
static PyObject *new_code(struct device *device, const plait_kernel *kernel)
{
    struct code *code = new_object(package.code_type);
    if (!code) {
        discard(device, kernel, NULL);
        return NULL;
    }
    code->device = (struct device *)Py_NewRef(&device->base);
    code->kernel = kernel;
    return &code->base;
}

static void free_code(struct code *code)
{
    discard(code->device, code->kernel, NULL);
    Py_DECREF(&code->device->base);
    free_object(code);
}

static PyObject *describe_parameter(const plait_kernel *kernel, int index)
{
    plait_parameter p;
    int64_t before[PLAIT_MAX_AXES], after[PLAIT_MAX_AXES];
    plait_status status = plait_kernel_parameter(kernel, index, &p);
    if (status == PLAIT_OK)
        status = plait_kernel_ghosts(kernel, index, before, after);
    if (status != PLAIT_OK)
        return raise_status(status);
    return Py_BuildValue("(siiiiiiiiiiii(LLLL)(LLLL))", p.name, p.is_vector, p.reads, p.writes,
                         p.is_real, p.is_any, p.is_integer, p.is_index, p.is_position, p.has_k,
                         p.has_j, p.is_vector ? (int)p.components : p.extent, p.indexed_by,
                         before[0], before[1], before[2], before[3], after[0], after[1], after[2],
                         after[3]);
}

static PyObject *describe_code(PyObject *self, PyObject *Py_UNUSED(args))
{
    const plait_kernel *kernel = ((struct code *)self)->kernel;
    const char *formula = plait_kernel_formula(kernel);
    const int count = plait_kernel_parameter_count(kernel);
    PyObject *parameters = formula ? PyList_New(count) : PyErr_NoMemory();
    for (int i = 0; parameters && i < count; i++) {
        PyObject *parameter = describe_parameter(kernel, i);
        if (!parameter || PyList_SetItem(parameters, i, parameter) < 0)
            Py_CLEAR(parameters);
    }
    return Py_BuildValue("(ssNi)", plait_kernel_name(kernel), formula, parameters,
                         plait_kernel_axes(kernel));
}

/* A rank that cannot make a call still has to meet the others in its all-reduce. Plait sees to that
 * when it refuses an argument. */
static PyObject *fail_on_all_ranks(PyObject *self, PyObject *Py_UNUSED(args))
{
    static const plait_view invalid[MOST_PARAMETERS];
    struct code *code = (struct code *)self;
    lock_device(code->device);
    plait_run(code->device->ctx, code->kernel, invalid, plait_kernel_parameter_count(code->kernel));
    unlock_device(code->device);
    Py_RETURN_NONE;
}

static PyMethodDef code_methods[] = {{"describe", describe_code, METH_NOARGS, NULL},
                                     {"fail_on_all_ranks", fail_on_all_ranks, METH_NOARGS, NULL},
                                     {0}};

PyType_Spec code_spec = {
    "plait._native.Code", sizeof(struct code), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    (PyType_Slot[]){{Py_tp_dealloc, free_code}, {Py_tp_methods, code_methods}, {0}}};

/* ---- Device ---- */

static const char *call_all_reduce(void *user, const plait_packet *packet, int Py_UNUSED(wait))
{
    struct device *device = user;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *data = PyMemoryView_FromMemory(packet->data, (Py_ssize_t)packet->size, PyBUF_WRITE);
    PyObject *done = PyObject_CallFunction(device->all_reduce, "Ni", data, packet->is_sum);
    const bool failed = !done;
    Py_XDECREF(done);
    if (failed) {
        PyObject *type, *error, *trace;
        PyErr_Fetch(&type, &error, &trace);
        PyObject *text = PyObject_Str(error);
        const char *cause = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
        snprintf(device->cause, sizeof device->cause, "%s", cause ? cause : "it raised an error");
        Py_XDECREF(text);
        PyErr_Restore(type, error, trace);
        PyErr_Clear();
    }
    PyGILState_Release(state);
    return failed ? device->cause : NULL;
}

/* Device(name, reproducible, position_offset, all_reduce). The second and the last may be None. */
static PyObject *new_device(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    const char *name;
    long long offset;
    PyObject *reproducible, *all_reduce;
    if (!PyArg_ParseTuple(args, "sOLO", &name, &reproducible, &offset, &all_reduce))
        return NULL;
    struct device *device = new_object(type);
    if (!device)
        return NULL;
    device->all_reduce = Py_NewRef(all_reduce);
    device->held = PyList_New(0);
    device->lock = device->held ? PyThread_allocate_lock() : NULL;
    plait_status status = device->lock ? plait_open(name, &device->ctx)
                                       : plait_set_error(PLAIT_ERR_MEMORY, "out of memory");
    if (status == PLAIT_OK && reproducible != Py_None)
        status = plait_set_reproducible(device->ctx, reproducible == Py_True);
    if (status == PLAIT_OK)
        status = plait_set_position_offset(device->ctx, offset);
    const plait_exchange exchange = {sizeof exchange, device, call_all_reduce, NULL, NULL};
    if (status == PLAIT_OK && all_reduce != Py_None)
        status = plait_set_exchange(device->ctx, &exchange);
    if (status == PLAIT_OK)
        return &device->base;
    raise_status(status);
    Py_DECREF(&device->base);
    return NULL;
}

static void free_device(struct device *device)
{
    plait_close(device->ctx);
    if (device->lock)
        PyThread_free_lock(device->lock);
    Py_DECREF(device->all_reduce);
    Py_XDECREF(device->held);
    free_object(device);
}

static PyObject *find_builtin(PyObject *self, PyObject *args)
{
    const char *name;
    const plait_kernel *kernel;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    plait_status status = plait_find_kernel(name, &kernel);
    return status == PLAIT_OK ? new_code((struct device *)self, kernel) : raise_status(status);
}

static PyObject *compile_text(PyObject *self, PyObject *args)
{
    enum { MOST_KERNELS = 1024 };
    struct device *device = (struct device *)self;
    const char *text, *file;
    if (!PyArg_ParseTuple(args, "ss", &text, &file))
        return NULL;
    const plait_kernel *kernels[MOST_KERNELS];
    int count;
    lock_device(device);
    plait_status status = plait_compile_all(device->ctx, text, file, kernels, MOST_KERNELS, &count);
    if (status != PLAIT_OK)
        raise_status(status);
    unlock_device(device);
    PyObject *codes = status == PLAIT_OK ? PyList_New(count) : NULL;
    for (int i = 0; codes && i < count; i++) {
        PyObject *code = new_code(device, kernels[i]);
        if (!code || PyList_SetItem(codes, i, code) < 0)
            Py_CLEAR(codes);
    }
    return codes;
}

static PyObject *count_units(PyObject *self, PyObject *Py_UNUSED(args))
{
    struct device *device = (struct device *)self;
    lock_device(device);
    const int units = plait_get_info(device->ctx)->units;
    unlock_device(device);
    return PyLong_FromLong(units);
}

static PyMethodDef device_methods[] = {{"find", find_builtin, METH_VARARGS, NULL},
                                       {"compile", compile_text, METH_VARARGS, NULL},
                                       {"defer", set_deferred, METH_O, NULL},
                                       {"units", count_units, METH_NOARGS, NULL},
                                       {0}};

PyType_Spec device_spec = {"plait._native.Device", sizeof(struct device), 0, Py_TPFLAGS_DEFAULT,
                           (PyType_Slot[]){{Py_tp_new, new_device},
                                           {Py_tp_dealloc, free_device},
                                           {Py_tp_methods, device_methods},
                                           {0}}};
