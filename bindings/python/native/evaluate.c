/* plait.evaluate: finds the Expression of _evaluate.py for a text and its keywords, and calls it.
 */
#include "native.h"

static PyObject *find_expression(PyObject *text, PyObject *keywords)
{
    PyObject *key = keywords ? PyTuple_Pack(2, text, keywords) : PyTuple_Pack(1, text);
    PyObject *expression = key ? Py_XNewRef(PyDict_GetItem(package.expressions, key)) : NULL;
    if (key && !expression)
        expression = PyObject_Call(package.read_expression, key, NULL);
    Py_XDECREF(key);
    return expression;
}

/* Makes the present exception speak of the text, and not of the kernel around it. */
static void reword(PyObject *expression)
{
    PyObject *type, *error, *trace;
    PyErr_Fetch(&type, &error, &trace);
    PyErr_NormalizeException(&type, &error, &trace);
    Py_XDECREF(PyObject_CallMethod(expression, "reword", "O", error));
    PyErr_Restore(type, error, trace);
}

static PyObject *evaluate(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t positional,
                          PyObject *keywords)
{
    if (positional != 1 || !PyUnicode_Check(args[0]))
        return PyErr_Format(PyExc_TypeError, "evaluate: takes a str, and then values by keyword");
    PyObject *expression = find_expression(args[0], keywords);
    if (!expression)
        return NULL;
    PyObject *values[MOST_PARAMETERS], *axis = Py_None;
    int count = 0; /* the expression has refused more */
    for (Py_ssize_t i = 0, given = keywords ? PyTuple_Size(keywords) : 0; i < given; i++) {
        const bool is_axis =
            PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, i), "axis") == 0;
        *(is_axis ? &axis : &values[count++]) = args[1 + i];
    }
    PyObject *result = call_in_order(expression, values, count, axis);
    if (!result)
        reword(expression);
    Py_DECREF(expression);
    return result;
}

PyMethodDef evaluate_functions[] = {
    {"evaluate", (PyCFunction)(void (*)(void))evaluate, METH_FASTCALL | METH_KEYWORDS,
     "evaluate(text, /, *, axis=None, **values)\n--\n\n"
     "Runs statements of the formula language in one pass over the arrays, which broadcast.\n\n"
     "An assignment to a given array changes it in place. If the text ends in an expression, or\n"
     "in several with commas between them, those are returned: a new array for each that differs\n"
     "from element to element, and else a number. Reductions go along `axis`, or over all.\n\n"
     "    z = plait.evaluate('a * x + sin(y)', a=2.0, x=x, y=y)\n"
     "    rr = plait.evaluate('r -= a * q; sum(abs2(r))', a=0.5, q=q, r=r)"},
    {0}};
