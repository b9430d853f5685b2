"""BLAS Level 1 and fused vector kernels on NumPy, PyTorch, CuPy and JAX arrays.

    plait.axpy(2.0, x, y)                                  # a built-in; dir(plait) lists them
    z = plait.evaluate("a * x + sin(y)", a=2.0, x=x, y=y)  # a formula, in one pass
    step = plait.kernel("kernel step(scalar a, in x, inout y) { y += a * x }")

docs/guide/python.md in Plait's source is the manual.
"""

from typing import TYPE_CHECKING

import numpy

from . import _arrays, _context, _evaluate, _kernel, _native, _plan
from ._context import Context, deferred, flush, get_threads, reproducible, set_threads
from ._kernel import Kernel, kernel, kernels
from ._native import Bound, Error, FormulaError, evaluate

if TYPE_CHECKING:
    from ._builtins import *  # noqa: F403 (a stub that the build writes)

# Without the built-ins, since some have the names of Python's own.
__all__ = [
    "Bound",
    "Context",
    "Error",
    "FormulaError",
    "Kernel",
    "deferred",
    "evaluate",
    "flush",
    "get_threads",
    "kernel",
    "kernels",
    "reproducible",
    "set_threads",
]
__version__ = _native.version

_native.connect(
    numpy.ndarray,
    _arrays.export,
    _plan.make_plan,
    _context.thread,
    _evaluate.expressions,
    _evaluate.read_expression,
)


def __getattr__(name: str) -> Kernel:
    if name not in _kernel.BUILTINS:
        raise AttributeError(f"module 'plait' has no attribute {name!r}")
    built_in = globals()[name] = _kernel.builtin(name)
    return built_in


def __dir__() -> list[str]:
    return sorted([*__all__, *_kernel.BUILTINS, "__version__"])
