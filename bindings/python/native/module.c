/* The module itself: its types, its functions, and statuses as exceptions. */
#include "native.h"

#include <string.h>

struct package package;

PyObject *raise_status(plait_status status)
{
    PyObject *kind = package.error;
    if (status == PLAIT_ERR_ARGUMENT || status == PLAIT_ERR_OVERLAP)
        kind = PyExc_ValueError;
    else if (status == PLAIT_ERR_TYPE)
        kind = PyExc_TypeError;
    else if (status == PLAIT_ERR_FORMULA)
        kind = package.formula_error;
    else if (status == PLAIT_ERR_MEMORY)
        kind = PyExc_MemoryError;
    const char *message = plait_last_error();
    if (status != PLAIT_ERR_FORMULA && strncmp(message, "plait_", strlen("plait_")) == 0)
        message += strlen("plait_");
    return PyErr_Format(kind, "%s", message);
}

void *new_object(PyTypeObject *type)
{
    return PyType_GenericAlloc(type, 0);
}

void free_object(void *object)
{
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

static PyObject *connect_package(PyObject *Py_UNUSED(module), PyObject *args)
{
    if (!PyArg_ParseTuple(args, "OOOOOO", &package.ndarray, &package.export, &package.make_plan,
                          &package.thread, &package.expressions, &package.read_expression))
        return NULL;
    Py_INCREF(args); /* for as long as the process lasts */
    Py_RETURN_NONE;
}

static PyObject *list_builtins(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    int count = 0;
    while (plait_builtin(count))
        count++;
    PyObject *names = PyList_New(count);
    for (int i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(plait_kernel_name(plait_builtin(i)));
        if (!name || PyList_SetItem(names, i, name) < 0)
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *set_threads(PyObject *Py_UNUSED(module), PyObject *args)
{
    int threads;
    if (!PyArg_ParseTuple(args, "i:set_threads", &threads))
        return NULL;
    plait_status status = plait_set_threads(threads);
    return status == PLAIT_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *merge_packets(PyObject *Py_UNUSED(module), PyObject *args)
{
    Py_buffer lower, higher;
    if (!PyArg_ParseTuple(args, "y*w*", &lower, &higher))
        return NULL;
    const bool fits = lower.len == higher.len;
    if (fits)
        plait_merge_packets(lower.buf, higher.buf, (size_t)higher.len);
    PyBuffer_Release(&lower);
    PyBuffer_Release(&higher);
    return fits ? Py_NewRef(Py_None) : PyErr_Format(PyExc_ValueError, "the packets differ in size");
}

static PyObject *find_address(PyObject *Py_UNUSED(module), PyObject *array)
{
    struct operand operand;
    PyObject *address = read_operand(&operand, array) ? PyLong_FromVoidPtr(operand.data) : NULL;
    release_operand(&operand);
    return address;
}

static PyMethodDef functions[] = {{"address", find_address, METH_O, NULL},
                                  {"connect", connect_package, METH_VARARGS, NULL},
                                  {"builtins", list_builtins, METH_NOARGS, NULL},
                                  {"set_threads", set_threads, METH_VARARGS, NULL},
                                  {"merge_packets", merge_packets, METH_VARARGS, NULL},
                                  {0}};

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type)
{
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

static bool add_error(PyObject *module, const char *name, const char *doc, PyObject *base,
                      PyObject **error)
{
    *error = PyErr_NewExceptionWithDoc(name, doc, base, NULL);
    return *error && PyModule_AddType(module, (PyTypeObject *)*error) == 0;
}

PyMODINIT_FUNC PyInit__native(void) /* NOLINT(bugprone-reserved-identifier) */
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "plait._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    package.plans = module ? PyUnicode_InternFromString("plans") : NULL;
    if (package.plans && PyModule_AddFunctions(module, evaluate_functions) == 0 &&
        add_type(module, &device_spec, &package.device_type) &&
        add_type(module, &code_spec, &package.code_type) &&
        add_type(module, &plan_spec, &package.plan_type) &&
        add_type(module, &caller_spec, &package.caller_type) &&
        add_type(module, &bound_spec, &package.bound_type) &&
        add_error(module, "plait.Error", "A device or an all-reduce is missing, or has failed.",
                  PyExc_RuntimeError, &package.error) &&
        add_error(module, "plait.FormulaError", "A malformed formula. A caret shows the place.",
                  PyExc_ValueError, &package.formula_error) &&
        PyModule_AddStringConstant(module, "version", PLAIT_VERSION) == 0)
        return module;
    Py_XDECREF(module);
    return NULL;
}
