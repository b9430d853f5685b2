/* Deferred mode. Plait's queue holds only addresses, so the device keeps their arrays alive. */
#include "native.h"

#include <plait/deferred.h>

/* Calls whose arrays are kept before the queue is made to run. It holds no more itself. */
enum { MOST_HELD = 32 };

bool hold_call(struct device *device, PyObject *plan, const struct call *call)
{
    PyObject *held = list_objects(call);
    bool ok = held && PyList_Append(held, plan) == 0;
    for (Py_ssize_t k = 0; ok && k < call->count; k++)
        ok = !call->operands[k].export || PyList_Append(held, call->operands[k].export) == 0;
    ok = ok && PyList_Append(device->held, held) == 0;
    Py_XDECREF(held);
    return ok;
}

bool may_stay_queued(const struct device *device)
{
    return device->deferrer == PyThread_get_thread_ident() && PyList_Size(device->held) < MOST_HELD;
}

void unlock_after_call(struct device *device)
{
    plait_deferral state;
    PyObject *done = NULL;
    if (PyList_Size(device->held) > 0 && plait_get_deferral(device->ctx, &state) == PLAIT_OK &&
        state.queued == 0 && (done = PyList_New(0))) {
        PyObject *held = device->held;
        device->held = done;
        done = held;
    }
    unlock_device(device);
    Py_XDECREF(done); /* an array's destructor may call Plait */
}

/* Device.defer(on). Either way the queue runs. */
PyObject *set_deferred(PyObject *self, PyObject *on)
{
    struct device *device = (struct device *)self;
    lock_device(device);
    device->deferrer = on == Py_True ? PyThread_get_thread_ident() : 0;
    PyThreadState *thread = PyEval_SaveThread();
    const plait_status flushed = plait_flush(device->ctx);
    const plait_status set = plait_set_deferred(device->ctx, on == Py_True);
    PyEval_RestoreThread(thread);
    PyObject *result = flushed || set ? raise_status(flushed ? flushed : set) : Py_NewRef(Py_None);
    unlock_after_call(device);
    return result;
}
