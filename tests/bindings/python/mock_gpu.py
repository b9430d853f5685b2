"""GPU arrays on the mock CUDA driver, whose queued work runs only when something waits for it.
They belong to a stand-in for CuPy, or to an unknown library with the array API."""

import atexit
import contextlib
import ctypes as c
import sys
from types import SimpleNamespace
from typing import Any

import numpy as np
import plait
import pytest
from numpy.testing import assert_array_equal

driver = c.CDLL("libcuda.so.1")
new_capsule = c.pythonapi.PyCapsule_New
new_capsule.restype, new_capsule.argtypes = c.py_object, [c.c_void_p, c.c_char_p, c.c_void_p]
CAPSULE_NAME = b"dltensor_versioned"


def cuda(function: str, *arguments: object) -> None:
    assert getattr(driver, function)(*arguments) == 0, function


def make(function: str, *arguments: object) -> c.c_void_p:
    handle = c.c_void_p()
    cuda(function, c.byref(handle), *arguments)
    return handle


cuda("cuInit", 0)
cuda("cuCtxPushCurrent_v2", make("cuDevicePrimaryCtxRetain", 0))
atexit.register(make, "cuCtxPopCurrent_v2")
NON_BLOCKING = 1
stream = make("cuStreamCreate", NON_BLOCKING)


class Tensor(c.Structure):
    """DLManagedTensorVersioned."""

    _fields_ = (
        ("version", c.c_uint32 * 2),
        ("unused", c.c_uint64 * 3),
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("axes", c.c_int32),
        ("dtype", c.c_uint8 * 4),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.c_void_p),
        ("byte_offset", c.c_uint64),
    )


class Dense:
    """Its memory starts 16 bytes into an allocation, which is never freed."""

    device = SimpleNamespace(id=0)
    stream = c.c_void_p()

    def __init__(self, values: Any, dtype: Any = None, **_: object) -> None:
        host = np.array(values.get() if isinstance(values, Dense) else values, dtype, order="C")
        self.shape, self.dtype = host.shape, host.dtype
        start = make("cuMemAlloc_v2", c.c_size_t(16 + host.nbytes))
        self.data = c.c_void_p((start.value or 0) + 16)
        self.copy("cuMemcpyHtoDAsync_v2", self.data, c.c_void_p(host.ctypes.data), host.nbytes)
        kind = ("iuf  c".index(host.dtype.kind), 8 * host.itemsize, 1, 0)
        extents = (c.c_int64 * host.ndim)(*host.shape)
        self.tensor = Tensor((1, 0), (0, 0, 0), start, (2, 0), host.ndim, kind, extents, None, 16)

    def copy(self, function: str, to: c.c_void_p, source: c.c_void_p, size: int) -> None:
        cuda(function, to, source, c.c_size_t(size), self.stream)
        cuda("cuStreamSynchronize", self.stream)

    def get(self) -> Any:
        host = np.empty(self.shape, self.dtype)
        self.copy("cuMemcpyDtoHAsync_v2", c.c_void_p(host.ctypes.data), self.data, host.nbytes)
        return host

    def __dlpack__(self, **_: object) -> object:
        return new_capsule(c.addressof(self.tensor), CAPSULE_NAME, None)

    def __array_namespace__(self) -> object:
        return SimpleNamespace(
            float64=np.float64, empty=lambda shape, dtype, device: Dense(np.ones(shape, dtype))
        )


class CuPyArray(Dense):
    stream = stream


sys.modules["cupy"] = SimpleNamespace(  # type: ignore[assignment]
    ndarray=CuPyArray,
    array=CuPyArray,
    empty=lambda shape, dtype: CuPyArray(np.ones(shape, dtype)),
    cuda=SimpleNamespace(
        Device=contextlib.nullcontext,
        get_current_stream=lambda device: SimpleNamespace(ptr=stream.value),
    ),
)
control = (c.c_long * 8).in_dll(driver, "mock_gpu")
WAITS = 6  # in struct mock_control


def test_calls_are_queued_on_the_current_stream() -> None:
    host = np.arange(24.0).reshape(2, 3, 4)
    x, y = CuPyArray(host), CuPyArray(np.ones(host.shape))
    total = plait.axpy_dot(2, x, y, x)
    assert isinstance(total, CuPyArray) and total.shape == ()
    assert total.get() == np.sum(host * (1 + 2 * host))

    again = plait.axpy_dot.bind(CuPyArray(-2.0), x, y, x)
    waits = control[WAITS]
    total = again()
    assert control[WAITS] == waits and again.engine == "cuda"
    assert total.get() == host.sum()
    assert_array_equal(y.get(), 1)


def test_conversions_and_tables_are_made_on_the_device() -> None:
    host = np.arange(24).reshape(2, 3, 4)
    assert_array_equal(plait.dot(CuPyArray(host), 2, axis=1).get(), 2 * host.sum(axis=1))


def test_a_call_waits_for_a_library_that_names_no_stream() -> None:
    x = Dense([1.0, 2, 3])
    plait.dot(x, x)
    waits = control[WAITS]
    result = Dense(0.0)
    made = control[WAITS] - waits
    plait.dot(x, x, result)
    assert control[WAITS] > waits + made and result.get() == 14


def test_mixtures_are_refused() -> None:
    x = CuPyArray([1.0, 2])
    with pytest.raises(ValueError, match="'x' is on cpu, but 'y' is on cuda:0"):
        plait.axpy(1, np.ones(2), x)
    with pytest.raises(ValueError, match="'a' is on cuda:0, but 'x' is on cpu"):
        plait.scal(CuPyArray(2.0), np.ones(2))
    with pytest.raises(ValueError, match="different streams"):
        plait.dot(Dense([1.0, 2]), x)
    assert_array_equal(x.get(), [1, 2])
