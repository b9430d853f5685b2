"""Ordinary mistakes name their argument, and change nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np
import plait
import pytest
from numpy.lib.stride_tricks import as_strided

Call = Callable[[Any, Any], object]


def read_only(array: Any) -> Any:
    view = array.view()
    view.flags.writeable = False
    return view


def shifted_rows(y: Any) -> object:
    """A batch whose members are not evenly spaced."""
    cube = y.reshape(2, 3, 2)
    return plait.axpy(1, cube[:, 1:], cube[:, :-1], axis=1)


MISTAKES: list[tuple[type[Exception], str, Call]] = [
    (ValueError, "'y' is an output, but is read-only", lambda x, y: plait.swap(x, read_only(y))),
    (TypeError, "'y' is an output.*not a list", lambda x, y: plait.swap(x, list(y))),
    (TypeError, "'y' is an output.*not a float", lambda x, y: plait.swap(x, 1.0)),
    (TypeError, "'result' is an output.*not a float", lambda x, y: plait.dot(x, y, 0.0)),
    (TypeError, "'y' is an output of int64", lambda x, y: plait.swap(x, np.arange(12))),
    (ValueError, r"'y' has the shape \(5,\).*\(12,\) of 'x'", lambda x, y: plait.swap(x, y[:5])),
    (ValueError, r"'y' is an output of shape \(1,\)", lambda x, y: plait.axpy(1, x, y[:1])),
    (ValueError, "'y' is an output, but some",
     lambda x, y: plait.copy(x, as_strided(y, strides=(0,)))),
    (TypeError, "'x' is a masked array", lambda x, y: plait.axpy(1, x.view(np.ma.MaskedArray), y)),
    (ValueError, "'x' is byte-swapped", lambda x, y: plait.axpy(1, x.astype(">f8"), y)),
    (TypeError, "'x' has the dtype object", lambda x, y: plait.axpy(1, x.astype(object), y)),
    (TypeError, "'x' has the dtype float128", lambda x, y: plait.axpy(1, x.astype("g"), y)),
    (TypeError, "'x' has the dtype datetime64", lambda x, y: plait.axpy(1, x.view("M8[s]"), y)),
    (TypeError, "'x' cannot be read", lambda x, y: plait.axpy(1, [[1.0], [1, 2]], y)),
    (TypeError, "'a' is a str", lambda x, y: plait.axpy("2", x, y)),
    (ValueError, "'a' is too large", lambda x, y: plait.axpy(10**400, x, y)),
    (ValueError, "'a' has the shape.*give 'axis'", lambda x, y: plait.axpy(x, x, y)),
    (TypeError, "complex value in 'y'", lambda x, y: plait.axpy(1j, x, y)),
    (TypeError, "'c' is complex, but must be real", lambda x, y: plait.rot(x, y, 1j, 0)),
    (ValueError, "'y' is an output that overlaps 'x'", lambda x, y: plait.copy(y[1:], y[:-1])),
    (ValueError, "'y' is an output that overlaps 'x'", lambda x, y: shifted_rows(y)),
    (ValueError, "'x' is an output, but is not aligned",
     lambda x, y: plait.scal(2, y.view("u1")[1:-7].view(float))),
    (TypeError, "'x' is missing", lambda x, y: plait.axpy(1, y=y)),
    (TypeError, "'x' is missing, and no other vector", lambda x, y: plait.fill(1)),
    (TypeError, "'y' is missing", lambda x, y: plait.scatter([0], [1.0])),
    (TypeError, "'z' is unknown", lambda x, y: plait.axpy(1, x, y, z=1)),
    (TypeError, "'x' is given twice", lambda x, y: plait.axpy(1, x, y, x=x)),
    (TypeError, "at most 3 arguments", lambda x, y: plait.axpy(1, x, y, y)),
    (ValueError, "'axis' is 1", lambda x, y: plait.scal(2, y, axis=1)),
    (ValueError, "'axis'.*repeats", lambda x, y: plait.scal(2, y, axis=(0, -1))),
    (TypeError, "'axis' must be an integer", lambda x, y: plait.scal(2, y, axis=[0])),
    (ValueError, "'i'.*12", lambda x, y: plait.scatter([0, 12], x[:2], y)),
    (TypeError, "'i' has the dtype float64", lambda x, y: plait.scatter(x, x, y)),
    (TypeError, "'i' has the dtype bool", lambda x, y: plait.scatter(x > 1, x, y)),
    (ValueError, r"'a' has the shape \(1,\).*\(2,\)", lambda x, y: plait.maxpy([1], [x, x], y)),
    (TypeError, "'a' must hold several", lambda x, y: plait.maxpy(1, [x], y)),
    (TypeError, r"'x\[1\]' is None", lambda x, y: plait.maxpy([1, 1], [x, None], y)),
    (ValueError, r"'x\[1\]' has the shape", lambda x, y: plait.maxpy([1, 1], [x, x[:2]], y)),
    (ValueError, "'b' is a list of 2", lambda x, y: plait.field_add_scaled([y], [x, x], 1)),
    (TypeError, "'x' would be copied", lambda x, y: plait.axpy.bind(1, np.arange(12), y)),
    (ValueError, "'y' is an output, but is read-only",
     lambda x, y: plait.evaluate("x += 1; y += 1", x=x, y=read_only(y))),
    (TypeError, "'out' is not in the text", lambda x, y: plait.evaluate("x += 1", x=x, out=y)),
    (TypeError, "'y' is missing", lambda x, y: plait.evaluate("x += y", x=x, y=None)),
    (TypeError, "not a str", lambda x, y: plait.kernel(x)),
    (TypeError, "takes a str", lambda x, y: plait.evaluate(x)),
    (ValueError, "more than 32", lambda x, y: plait.evaluate("1", **{f"x{i}": x for i in range(40)})),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "message", "call"), MISTAKES, ids=[m[1] for m in MISTAKES])
def test_mistake(kind: type[Exception], message: str, call: Call) -> None:
    x, y = np.arange(12.0), np.arange(12.0) + 1
    plait.swap(x, y), plait.swap(x, y)  # a plan for good arguments must not serve bad ones
    for _ in range(2):
        with pytest.raises(kind, match=message):
            call(x, y)
    assert list(x) == list(y - 1) == list(range(12))


def test_a_bad_kernel_has_a_caret() -> None:
    with pytest.raises(plait.FormulaError) as raised:
        plait.kernel("kernel f(scalar alpha, inout x) {\n  x *= alpah }", "f.plait")
    assert str(raised.value).splitlines() == [
        "f.plait:2:8: unknown name 'alpah'; did you mean 'alpha'?",
        "  x *= alpah }",
        "       ^",
    ]
