/* Reads an argument: a Python number, a NumPy array through its buffer, or what _arrays.export has
 * made of any other object, which is one of those or a DLPack capsule. */
#include "native.h"

#include <string.h>

enum { DL_CPU = 1 };
enum { DL_INT, DL_UINT, DL_FLOAT, DL_BFLOAT = 4, DL_COMPLEX, DL_BOOL };
enum { DL_READ_ONLY = 1, DL_COPIED = 2 };

/* DLPack's DLTensor, with which its DLManagedTensor starts. */
struct dl_tensor {
    char *data;
    int32_t device_type, device_number, axes;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
};

/* DLManagedTensorVersioned. */
struct dl_versioned {
    uint32_t major, minor;
    void *manager, *deleter;
    uint64_t flags;
    struct dl_tensor tensor;
};

/* 0 for one that Plait can neither use nor convert. */
static uint8_t find_type(int code, int64_t bits)
{
    switch (code) {
    case DL_INT: return bits == 32 ? PLAIT_I32 : bits == 64 ? PLAIT_I64 : OTHER_INTEGER;
    case DL_UINT: return OTHER_INTEGER;
    case DL_FLOAT:
        return bits == 16 ? PLAIT_F16 : bits == 32 ? PLAIT_F32 : bits == 64 ? PLAIT_F64 : 0;
    case DL_BFLOAT: return bits == 16 ? PLAIT_BF16 : 0;
    case DL_COMPLEX:
        return bits == 32 ? PLAIT_C16 : bits == 64 ? PLAIT_C32 : bits == 128 ? PLAIT_C64 : 0;
    default: return code == DL_BOOL ? BOOLEAN : 0;
    }
}

/* DLPack's code for a buffer's format, or -1. */
static int find_code(const char *format)
{
    format += *format == '=' || *format == '^' || *format == '@';
    if (format[0] == 'Z')
        return format[1] == 'f' || format[1] == 'd' ? DL_COMPLEX : -1;
    if (!format[0] || format[1])
        return -1;
    if (*format == 'd' || *format == 'f' || *format == 'e')
        return DL_FLOAT;
    return strchr("bhilq", *format)   ? DL_INT
           : strchr("BHILQ", *format) ? DL_UINT
           : *format == '?'           ? DL_BOOL
                                      : -1;
}

static bool is_aligned(const char *data, int code, int64_t size)
{
    return ((uintptr_t)data & (uintptr_t)((code == DL_COMPLEX ? size / 2 : size) - 1)) == 0;
}

static bool read_buffer(struct operand *operand, PyObject *array)
{
    const Py_buffer *buffer = &operand->buffer;
    if (PyObject_GetBuffer(array, &operand->buffer, PyBUF_RECORDS_RO) < 0)
        return false;
    const int code = find_code(buffer->format);
    operand->facts = (struct facts){.kind = ARRAY,
                                    .type = find_type(code, 8 * buffer->itemsize),
                                    .is_read_only = buffer->readonly != 0,
                                    .is_aligned = is_aligned(buffer->buf, code, buffer->itemsize),
                                    .device_type = DL_CPU,
                                    .has_strides = buffer->strides != NULL,
                                    .axes = (uint16_t)buffer->ndim};
    operand->data = buffer->buf;
    operand->shape = buffer->shape;
    operand->strides = buffer->strides;
    operand->unit = 1;
    return true;
}

/* The capsule keeps its name, and so its destructor calls the producer's deleter. */
static bool read_capsule(struct operand *operand, PyObject *capsule)
{
    const struct dl_versioned *versioned = PyCapsule_IsValid(capsule, "dltensor_versioned")
                                               ? PyCapsule_GetPointer(capsule, "dltensor_versioned")
                                               : NULL;
    if (versioned && versioned->major != 1) {
        PyErr_Format(PyExc_BufferError, "an array came in DLPack %u, and Plait reads version 1",
                     versioned->major);
        return false;
    }
    const struct dl_tensor *tensor =
        versioned ? &versioned->tensor : PyCapsule_GetPointer(capsule, "dltensor");
    if (!tensor)
        return false;
    operand->data = tensor->data ? tensor->data + tensor->byte_offset : NULL;
    operand->shape = tensor->shape;
    operand->strides = tensor->strides;
    operand->unit = tensor->bits / 8;
    operand->facts =
        (struct facts){.kind = ARRAY,
                       .type = tensor->lanes == 1 ? find_type(tensor->code, tensor->bits) : 0,
                       .is_read_only = versioned && versioned->flags & (DL_READ_ONLY | DL_COPIED),
                       .is_aligned = is_aligned(operand->data, tensor->code, operand->unit),
                       .device_type = (uint8_t)tensor->device_type,
                       .has_strides = tensor->strides != NULL,
                       .axes = (uint16_t)tensor->axes,
                       .device_number = tensor->device_number};
    return true;
}

/* Whether it is a number that a double can hold. */
static bool read_number(struct operand *operand, PyObject *object)
{
    double *value = operand->cell.f64;
    operand->facts = (struct facts){.kind = NUMBER, .type = PLAIT_F64};
    if (PyFloat_Check(object)) {
        value[0] = PyFloat_AsDouble(object);
    } else if (PyLong_Check(object)) {
        value[0] = PyLong_AsDouble(object);
        if (PyErr_Occurred()) {
            PyErr_Clear();
            return false;
        }
    } else if (PyComplex_Check(object)) {
        operand->facts.type = PLAIT_C64;
        value[0] = PyComplex_RealAsDouble(object);
        value[1] = PyComplex_ImagAsDouble(object);
    } else {
        return false;
    }
    return true;
}

static bool read_export(struct operand *operand)
{
    PyObject *contents;
    int library, type, is_read_only;
    operand->export = PyObject_CallFunctionObjArgs(package.export, operand->object, NULL);
    if (!operand->export ||
        !PyArg_ParseTuple(operand->export, "Oiip", &contents, &library, &type, &is_read_only))
        return false;
    if (PyExceptionInstance_Check(contents))
        operand->facts = (struct facts){.kind = REFUSED};
    else if (!read_number(operand, contents) &&
             !(PyCapsule_CheckExact(contents) ? read_capsule : read_buffer)(operand, contents))
        return false;
    operand->facts.library = library;
    operand->facts.type = type ? (uint8_t)type : operand->facts.type;
    operand->facts.is_read_only |= is_read_only;
    return true;
}

bool read_operand(struct operand *operand, PyObject *object)
{
    operand->object = Py_NewRef(object);
    operand->export = operand->buffer.obj = NULL;
    operand->facts = (struct facts){.kind = ABSENT};
    operand->cell.f64[0] = operand->cell.f64[1] = 0;
    operand->data = (char *)&operand->cell;
    if ((PyObject *)Py_TYPE(object) != package.ndarray)
        return object == Py_None || read_number(operand, object) || read_export(operand);
    if (read_buffer(operand, object) && operand->facts.type)
        return true;
    PyErr_Clear();
    PyBuffer_Release(&operand->buffer);
    return read_export(operand);
}

void release_operand(struct operand *operand)
{
    PyBuffer_Release(&operand->buffer);
    Py_XDECREF(operand->export);
    Py_DECREF(operand->object);
}

static PyObject *make_tuple(const int64_t *values, int count, int64_t unit)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *value = PyLong_FromLongLong(values[i] * unit);
        if (!value || PyTuple_SetItem(tuple, i, value) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *describe_operand(const struct operand *operand)
{
    const struct facts *f = &operand->facts;
    PyObject *object = f->kind == REFUSED ? PyTuple_GetItem(operand->export, 0) : operand->object;
    return Py_BuildValue("(Oiiii(ii)iNNN)", object, f->kind, f->type, f->is_read_only,
                         f->is_aligned, f->device_type, f->device_number, f->library,
                         PyLong_FromVoidPtr(operand->data), make_tuple(operand->shape, f->axes, 1),
                         make_tuple(operand->strides, f->has_strides ? f->axes : 0, operand->unit));
}

void release_call(struct call *call)
{
    for (Py_ssize_t k = 0; k < call->count; k++)
        release_operand(&call->operands[k]);
    if (call->is_on_heap)
        PyMem_Free(call->operands);
}

PyObject *list_objects(const struct call *call)
{
    PyObject *objects = PyList_New(call->count);
    for (Py_ssize_t k = 0; objects && k < call->count; k++)
        PyList_SetItem(objects, k, Py_NewRef(call->operands[k].object));
    return objects;
}
