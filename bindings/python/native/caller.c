/* The type Caller, from which kernels derive: it sorts a call's arguments by parameter, and finds
 * the plan for their layout. */
#include "native.h"

#include <string.h>

/* What a parameter is, as bits; see _kernel.py. A list has one level for each of j and k. */
enum { STRETCHES = 1, LIST_LEVEL = 2 };

enum { FEW_OPERANDS = 16 }; /* these lie on the stack, unless a bound call is to keep them */

struct caller {
    PyObject base;
    PyObject *name, *numbers; /* of the parameters, by keyword */
    int64_t serial;
    int count;
    uint8_t roles[MOST_PARAMETERS];
};

/* Caller(name, numbers, roles) */
static int init_caller(struct caller *caller, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    static int64_t last_serial;
    PyObject *name, *numbers;
    const char *roles;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(args, "UO!y#", &name, &PyDict_Type, &numbers, &roles, &count))
        return -1;
    if (count > MOST_PARAMETERS) {
        PyErr_Format(PyExc_ValueError, "%U: there are more than %d operands", name,
                     MOST_PARAMETERS);
        return -1;
    }
    caller->name = Py_NewRef(name);
    caller->numbers = Py_NewRef(numbers);
    caller->serial = ++last_serial;
    caller->count = (int)count;
    memcpy(caller->roles, roles, (size_t)count);
    return 0;
}

static void free_caller(struct caller *caller)
{
    Py_XDECREF(caller->name);
    Py_XDECREF(caller->numbers);
    free_object(caller);
}

/* ---- Arguments to operands ---- */

/* Borrowed, one for each parameter. One that was left out is None. */
struct arguments {
    PyObject *values[MOST_PARAMETERS], *axis;
    struct list {
        Py_ssize_t members; /* of a Python list of vectors, or else -1 */
        Py_ssize_t rows;    /* of a list of such lists; -1 if their lengths differ, or else 0 */
    } lists[MOST_PARAMETERS];
};

static bool refuse_keyword(const struct caller *caller, const char *cause, PyObject *keyword)
{
    PyErr_Format(PyExc_TypeError, "%U: argument %R %s", caller->name, keyword, cause);
    return false;
}

static bool sort_arguments(const struct caller *caller, PyObject *args, PyObject *keywords,
                           struct arguments *sorted)
{
    const Py_ssize_t given = PyTuple_Size(args);
    if (given > caller->count) {
        PyErr_Format(PyExc_TypeError, "%U: takes at most %d arguments, but got %zd", caller->name,
                     caller->count, given);
        return false;
    }
    for (int i = 0; i < caller->count; i++)
        sorted->values[i] = i < given ? PyTuple_GetItem(args, i) : Py_None;
    PyObject *keyword, *value;
    for (Py_ssize_t place = 0; keywords && PyDict_Next(keywords, &place, &keyword, &value);) {
        PyObject *number = PyDict_GetItem(caller->numbers, keyword);
        if (!number)
            return refuse_keyword(caller, "is unknown", keyword);
        const long i = PyLong_AsLong(number); /* -1 for the axis */
        if (i >= 0 && i < given)
            return refuse_keyword(caller, "is given twice", keyword);
        *(i < 0 ? &sorted->axis : &sorted->values[i]) = value;
    }
    return true;
}

static bool is_sequence(PyObject *object)
{
    return PyList_Check(object) || PyTuple_Check(object);
}

/* Adds the operands of `object`, of which up to `levels` levels of sequences are lists. */
static bool add_operands(struct call *call, Py_ssize_t *room, PyObject *object, int levels)
{
    if (levels > 0 && is_sequence(object)) {
        PyObject *members = PySequence_Tuple(object);
        bool ok = members != NULL;
        for (Py_ssize_t i = 0; ok && i < PyTuple_Size(members); i++)
            ok = add_operands(call, room, PyTuple_GetItem(members, i), levels - 1);
        Py_XDECREF(members);
        return ok;
    }
    if (call->count == *room) {
        PyErr_SetString(PyExc_RuntimeError, "a list of vectors grew during the call");
        return false;
    }
    return read_operand(&call->operands[call->count++], object);
}

static Py_ssize_t count_operands(PyObject *object, int levels)
{
    if (levels == 0 || !is_sequence(object))
        return 1;
    const bool is_list = PyList_Check(object);
    Py_ssize_t count = 0;
    for (Py_ssize_t i = (is_list ? PyList_Size : PyTuple_Size)(object); i-- > 0;)
        count +=
            count_operands((is_list ? PyList_GetItem : PyTuple_GetItem)(object, i), levels - 1);
    return count;
}

static Py_ssize_t count_rows(PyObject *object, Py_ssize_t members)
{
    const Py_ssize_t rows = count_operands(object, 1);
    Py_ssize_t even = 0, flat = 0;
    for (Py_ssize_t j = 0; j < rows; j++) {
        PyObject *row = (PyList_Check(object) ? PyList_GetItem : PyTuple_GetItem)(object, j);
        flat += !is_sequence(row);
        even += is_sequence(row) && count_operands(row, 1) * rows == members;
    }
    return flat == rows ? 0 : even == rows ? rows : -1;
}

/* Uses the call's room for `capacity` operands, if that is enough. */
static bool read_operands(const struct caller *caller, struct arguments *arguments,
                          struct call *call, Py_ssize_t capacity)
{
    Py_ssize_t room = 0;
    for (int i = 0; i < caller->count; i++)
        room += count_operands(arguments->values[i], caller->roles[i] / LIST_LEVEL);
    call->is_on_heap = room > capacity;
    if (call->is_on_heap)
        call->operands = PyMem_Malloc((size_t)room * sizeof *call->operands);
    if (!call->operands) {
        PyErr_NoMemory();
        return false;
    }
    for (int i = 0; i < caller->count; i++) {
        const Py_ssize_t first = call->count;
        const int levels = caller->roles[i] / LIST_LEVEL;
        if (!add_operands(call, &room, arguments->values[i], levels))
            return false;
        const bool is_list = levels && is_sequence(arguments->values[i]);
        arguments->lists[i].members = is_list ? call->count - first : -1;
        arguments->lists[i].rows =
            is_list && levels > 1 ? count_rows(arguments->values[i], call->count - first) : 0;
    }
    return true;
}

/* ---- The key of a plan ---- */

static Py_ssize_t operands_of(const struct arguments *arguments, int parameter)
{
    return arguments->lists[parameter].members < 0 ? 1 : arguments->lists[parameter].members;
}

/* See call.length. */
static int64_t common_length(const struct caller *caller, const struct arguments *arguments,
                             const struct operand *operand)
{
    int64_t length = 0;
    for (int i = 0; i < caller->count; i++) {
        const bool is_stacked = caller->roles[i] >= LIST_LEVEL && arguments->lists[i].members < 0;
        for (Py_ssize_t k = 0; k < operands_of(arguments, i); k++, operand++) {
            if (!(caller->roles[i] & STRETCHES) || (operand->facts.axes == 0 && !is_stacked))
                continue;
            if (is_stacked || operand->facts.axes > 1 || operand->shape[0] < 2 ||
                (length && operand->shape[0] != length))
                return 0;
            length = operand->shape[0];
        }
    }
    return length;
}

static char *put(char *to, const void *from, size_t size)
{
    return (char *)memcpy(to, from, size) + size;
}

static PyObject *make_key(const struct caller *caller, const struct arguments *arguments,
                          const struct call *call)
{
    static const int64_t any_length = -1;
    size_t size = sizeof caller->serial;
    for (int i = 0; i < caller->count; i++)
        size += caller->roles[i] >= LIST_LEVEL ? sizeof *arguments->lists : 0;
    for (Py_ssize_t k = 0; k < call->count; k++) {
        const struct facts *facts = &call->operands[k].facts;
        size += sizeof *facts + sizeof(int64_t) * facts->axes * (1 + facts->has_strides);
    }
    PyObject *key = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (!key)
        return NULL;
    char *to = put(PyBytes_AsString(key), &caller->serial, sizeof caller->serial);
    const struct operand *operand = call->operands;
    for (int i = 0; i < caller->count; i++) {
        const bool stretches = call->length && caller->roles[i] & STRETCHES;
        if (caller->roles[i] >= LIST_LEVEL)
            to = put(to, &arguments->lists[i], sizeof *arguments->lists);
        for (Py_ssize_t k = 0; k < operands_of(arguments, i); k++, operand++) {
            to = put(to, &operand->facts, sizeof operand->facts);
            for (int d = 0; d < operand->facts.axes; d++) {
                to = put(to, stretches ? &any_length : &operand->shape[d], sizeof(int64_t));
                if (operand->facts.has_strides)
                    to = put(to, &operand->strides[d], sizeof(int64_t));
            }
        }
    }
    return arguments->axis == Py_None ? key : Py_BuildValue("(NO)", key, arguments->axis);
}

/* ---- The call ---- */

static PyObject *ask_for_plan(struct caller *caller, const struct arguments *arguments,
                              const struct call *call, PyObject *key, enum intent intent)
{
    PyObject *operands = PyList_New(call->count);
    for (Py_ssize_t k = 0; operands && k < call->count; k++) {
        PyObject *operand = describe_operand(&call->operands[k]);
        if (!operand || PyList_SetItem(operands, k, operand) < 0)
            Py_CLEAR(operands);
    }
    return PyObject_CallFunction(package.make_plan, "ONy#OOi", caller, operands, arguments->lists,
                                 (Py_ssize_t)(caller->count * sizeof *arguments->lists),
                                 arguments->axis, key, intent == RUN);
}

/* A Plan; or, if some arguments have to be converted first, a function that does so. */
static PyObject *find_plan(struct caller *caller, const struct arguments *arguments,
                           const struct call *call, enum intent intent)
{
    PyObject *plans = PyObject_GetAttr(package.thread, package.plans);
    PyObject *key = plans ? make_key(caller, arguments, call) : NULL;
    PyObject *plan = key ? Py_XNewRef(PyDict_GetItemWithError(plans, key)) : NULL;
    if (!plan && !PyErr_Occurred())
        plan = ask_for_plan(caller, arguments, call, key, intent);
    Py_XDECREF(key);
    Py_XDECREF(plans);
    return plan;
}

static PyObject *call_sorted(struct caller *caller, struct arguments *arguments,
                             enum intent intent);

static PyObject *convert_and_call(struct caller *caller, PyObject *convert,
                                  struct arguments *arguments, const struct call *call,
                                  enum intent intent)
{
    PyObject *args = PyObject_CallFunction(convert, "Ni", list_objects(call), intent == BIND);
    if (!args || Py_EnterRecursiveCall(" while converting arguments")) {
        Py_XDECREF(args);
        return NULL;
    }
    PyObject *result = sort_arguments(caller, args, NULL, arguments)
                           ? call_sorted(caller, arguments, intent)
                           : NULL;
    Py_LeaveRecursiveCall();
    Py_DECREF(args);
    return result;
}

static PyObject *call_sorted(struct caller *caller, struct arguments *arguments, enum intent intent)
{
    PyObject *axis = arguments->axis, *plan = NULL, *result = NULL;
    struct operand few[FEW_OPERANDS];
    struct call call = {.operands = few};
    if (axis != Py_None && !PyIndex_Check(axis) && !PyTuple_Check(axis))
        return PyErr_Format(PyExc_TypeError,
                            "%U: argument 'axis' must be an integer or a tuple of integers",
                            caller->name);
    if (read_operands(caller, arguments, &call, intent == BIND ? 0 : FEW_OPERANDS)) {
        call.length = axis == Py_None ? common_length(caller, arguments, call.operands) : 0;
        plan = find_plan(caller, arguments, &call, intent);
    }
    if (plan && Py_TYPE(plan) == package.plan_type)
        result = follow_plan((struct plan *)plan, &call, intent);
    else if (plan)
        result = convert_and_call(caller, plan, arguments, &call, intent);
    Py_XDECREF(plan);
    release_call(&call);
    return result;
}

PyObject *call_in_order(PyObject *self, PyObject *const *values, int count, PyObject *axis)
{
    struct caller *caller = (struct caller *)self;
    struct arguments arguments;
    arguments.axis = axis;
    for (int i = 0; i < caller->count; i++)
        arguments.values[i] = i < count ? values[i] : Py_None;
    return call_sorted(caller, &arguments, RUN);
}

static PyObject *call_kernel(PyObject *self, PyObject *args, PyObject *keywords, enum intent intent)
{
    struct caller *caller = (struct caller *)self;
    struct arguments arguments;
    arguments.axis = Py_None;
    if (!caller->name)
        return PyErr_Format(PyExc_TypeError, "a kernel is made by plait.kernel");
    return sort_arguments(caller, args, keywords, &arguments)
               ? call_sorted(caller, &arguments, intent)
               : NULL;
}

static PyObject *run(PyObject *self, PyObject *args, PyObject *keywords)
{
    return call_kernel(self, args, keywords, RUN);
}

static PyObject *prepare(PyObject *self, PyObject *args, PyObject *keywords)
{
    return call_kernel(self, args, keywords, PREPARE);
}

static PyObject *bind_call(PyObject *self, PyObject *args, PyObject *keywords)
{
    return call_kernel(self, args, keywords, BIND);
}

static PyMethodDef methods[] = {
    {"prepare", (PyCFunction)(void (*)(void))prepare, METH_VARARGS | METH_KEYWORDS,
     "Takes the arguments of a call and runs nothing, but waits until its loop is compiled."},
    {"bind", (PyCFunction)(void (*)(void))bind_call, METH_VARARGS | METH_KEYWORDS,
     "Checks a call once, and returns a Bound that runs it on the same arrays."},
    {0}};

PyType_Spec caller_spec = {"plait._native.Caller", sizeof(struct caller), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                           (PyType_Slot[]){{Py_tp_init, init_caller},
                                           {Py_tp_dealloc, free_caller},
                                           {Py_tp_call, run},
                                           {Py_tp_methods, methods},
                                           {0}}};
