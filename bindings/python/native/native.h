/* plait._native, the part of the Python package that runs on every call. It reads the arguments,
 * looks up the plan that the Python part has made for their layout, and runs it. The rules for
 * types, shapes and devices are all in the Python part. */
#ifndef PLAIT_PYTHON_NATIVE_H
#define PLAIT_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <plait/plait.h>
#include <stdbool.h>

enum { MOST_PARAMETERS = 32 };

/* ---- module.c ---- */

/* What the Python part has given to _native.connect, and the module's types. */
extern struct package {
    PyObject *ndarray, *export, *make_plan, *thread, *expressions, *read_expression;
    PyObject *error, *formula_error;
    PyObject *plans; /* the name of the thread's dictionary of plans */
    PyTypeObject *device_type, *code_type, *plan_type, *caller_type, *bound_type;
} package;

/* Raises the exception that stands for a status, with Plait's last message. Returns NULL. */
PyObject *raise_status(plait_status status);

/* A zeroed object, and the last step of a destructor. */
void *new_object(PyTypeObject *type);
void free_object(void *object);

/* ---- device.c ---- */

/* A plait_context, for any thread. */
struct device {
    PyObject base;
    plait_context *ctx;
    PyThread_type_lock lock;
    struct garbage *garbage;
    PyObject *all_reduce;
    char cause[512];        /* of its last failure */
    unsigned long deferrer; /* the thread whose calls are deferred, or 0 */
    PyObject *held;         /* a list of the objects of each call that may be in the queue */
};

/* A plait_kernel. */
struct code {
    PyObject base;
    struct device *device;
    const plait_kernel *kernel;
};

/* Both need the GIL, which the first gives up while it waits. */
void lock_device(struct device *device);
void unlock_device(struct device *device);

/* Frees a kernel or a bound call as soon as the device is not in use, and never waits. */
void discard(struct device *device, const plait_kernel *kernel, plait_bound *bound);

extern PyType_Spec device_spec, code_spec;

/* ---- operand.c ---- */

/* As in _arrays.py and _types.py. */
enum kind { ABSENT, NUMBER, ARRAY, REFUSED };
enum { OTHER_INTEGER = 100, BOOLEAN };

/* All that a plan may depend on, besides an array's shape and strides. */
struct facts {
    uint8_t kind, type, is_read_only, is_aligned;
    uint8_t device_type, has_strides;
    uint16_t axes;
    int32_t device_number, library;
};

/* An argument, or a member of a list. Its memory stays until it is released. */
struct operand {
    PyObject *object;
    PyObject *export; /* what the Python part made of it, or NULL */
    Py_buffer buffer;
    struct facts facts;
    char *data;
    const int64_t *shape, *strides;
    int64_t unit; /* of the strides, in bytes */
    union {
        double f64[2];
        float f32[2];
        int64_t i64;
    } cell; /* a number, which is passed or returned */
};

/* False with an exception. In either case it has to be released. */
bool read_operand(struct operand *operand, PyObject *object);
void release_operand(struct operand *operand);

/* The fields of _arrays.Operand. */
PyObject *describe_operand(const struct operand *operand);

/* A call's operands. */
struct call {
    struct operand *operands;
    Py_ssize_t count;
    bool is_on_heap;
    /* If all vectors have one axis and this length, else 0. One plan then serves all lengths. */
    int64_t length;
};

void release_call(struct call *call);

/* The operands' objects, as a list. */
PyObject *list_objects(const struct call *call);

/* ---- plan.c ---- */

/* Where one view comes from. */
struct source {
    plait_view view; /* complete, but for its address */
    plait_shape shape;
    Py_ssize_t operand; /* of a list: the number of its first member's view */
    int64_t bytes;      /* from the operand's first element to the view's */
    bool stretches;     /* see call.length */
};

/* How to run a kernel on arguments of one layout. It never changes. */
struct plan {
    PyObject base;
    PyObject *fields; /* owns the objects below, and the views' tables of offsets */
    struct code *code;
    PyObject *makes;      /* a _plan.Make for each new array */
    PyObject *returns;    /* (operand, its type if it is a number, or else 0) for each value */
    PyObject *stream;     /* gives the GPU's current stream; None on the CPU */
    PyObject *finish;     /* None, or a function that takes the operands' objects after a run */
    PyObject *unbindable; /* None, or why it cannot be bound */
    int waits;            /* for the device, before the call returns */
    long long work;       /* elements, counting each vector */
    Py_ssize_t count;
    struct source *sources; /* the parameters, and then the members of their lists */
};

enum intent { RUN, PREPARE, BIND };

/* Gives what the call returns, or for BIND a bound call, which takes the operands over. */
PyObject *follow_plan(struct plan *plan, struct call *call, enum intent intent);

extern PyType_Spec plan_spec, bound_spec;

/* ---- caller.c ---- */

/* Runs a Caller on its first `count` arguments. */
PyObject *call_in_order(PyObject *self, PyObject *const *values, int count, PyObject *axis);

extern PyType_Spec caller_spec;

/* ---- evaluate.c ---- */

extern PyMethodDef evaluate_functions[];

/* ---- deferred.c. All but the last need the device's lock. ---- */

/* Keeps a call's objects until the queue has run. False with an exception. */
bool hold_call(struct device *device, PyObject *plan, const struct call *call);

bool may_stay_queued(const struct device *device);

/* Unlocks the device, and lets go of what it holds if the queue has run. */
void unlock_after_call(struct device *device);

PyObject *set_deferred(PyObject *self, PyObject *on);

#endif
