#!/usr/bin/env python3
"""Times each real function of the language against NumPy's, in cache on one thread.

Usage: bench/functions.py LIBPLAIT [FUNCTION...]
"""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.special

LENGTH = 16384
ROUNDS = 15
EACH_TARGET, MEAN_TARGET = 0.7, 1.0
# Each with its plait_type.
TYPES: dict[str, tuple[Any, int]] = {"f32": (np.float32, 3), "f64": (np.float64, 4)}

# The arguments lie in (0.1, 0.9), or in these ranges.
RANGES = {"acosh": (1.1, 9.0)} | dict.fromkeys(
    "exp sin cos tan atan sinh cosh tanh asinh expm1 cbrt atan2 hypot fmod modulo abs sign"
    " copysign floor ceil trunc round min max ldexp erf erfc".split(),
    (-4.0, 4.0),
)

# NumPy has no erf or erfc, so those are SciPy's. Its rint rounds halves another way.
PEERS = {
    name: getattr(np, name)
    for name in "exp log sin cos tan sinh cosh tanh log2 log10 log1p expm1 sqrt cbrt hypot fmod abs"
    " sign copysign floor ceil trunc ldexp".split()
} | {
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
    "atan2": np.arctan2,
    "pow": np.power,
    "modulo": np.remainder,
    "round": np.rint,
    "min": np.minimum,
    "max": np.maximum,
    "erf": scipy.special.erf,
    "erfc": scipy.special.erfc,
}


class View(ctypes.Structure):
    """plait_view, as far as one vector in host memory needs it."""

    _fields_ = [
        ("data", ctypes.c_void_p),
        ("offset", ctypes.c_int64),
        ("length", ctypes.c_int64),
        ("inc", ctypes.c_int64),
        ("count", ctypes.c_int64),
        ("batch_and_value", ctypes.c_int64 * 4),
        ("type", ctypes.c_uint8),
        ("memory", ctypes.c_uint8),
        ("layout", ctypes.c_uint8),
        ("rest", ctypes.c_uint8 * 21),
    ]


class Plait:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.plait_last_error.restype = ctypes.c_char_p
        self.context = ctypes.c_void_p()
        self.check(self.library.plait_open(b"cpu", ctypes.byref(self.context)))
        self.check(self.library.plait_set_threads(1))

    def check(self, status: int) -> None:
        if status != 0:
            sys.exit(self.library.plait_last_error().decode())

    def bind(self, expression: str, arrays: list[Any], code: int) -> Callable[[], object]:
        """The call that sets z, with its final engine."""
        views = (View * 3)(
            *(View(a.ctypes.data, 0, a.size, 1, 1, type=code, memory=1, layout=1) for a in arrays)
        )
        kernel, bound = ctypes.c_void_p(), ctypes.c_void_p()
        text = f"kernel f(in x, in y, out z) {{ z = {expression} }}".encode()
        self.check(self.library.plait_compile(self.context, text, None, ctypes.byref(kernel)))
        self.check(self.library.plait_prepare(self.context, kernel, views, 3))
        self.check(self.library.plait_bind(self.context, kernel, views, 3, ctypes.byref(bound)))
        run = self.library.plait_bound_run
        return lambda: run(bound)


def race(*calls: Callable[[], object]) -> list[float]:
    """Each call's best round, in nanoseconds for an element. They take turns."""
    best = [float("inf")] * len(calls)
    for _ in range(ROUNDS):
        for i, call in enumerate(calls):
            start = time.perf_counter()
            for _ in range(20):
                call()
            best[i] = min(best[i], (time.perf_counter() - start) / 20 / LENGTH * 1e9)
    return best


def operands(name: str, dtype: Any) -> list[Any]:
    random = np.random.default_rng(1)
    x, y = (random.uniform(*RANGES.get(name, (0.1, 0.9)), LENGTH).astype(dtype) for _ in "xy")
    return [x, np.trunc(y) if name == "ldexp" else y, np.zeros_like(x)]


def time_function(plait: Plait, name: str, type_name: str) -> float:
    dtype, code = TYPES[type_name]
    peer = PEERS[name]
    x, y, z = arrays = operands(name, dtype)
    inputs = [x, y.astype(np.int32) if name == "ldexp" else y][: peer.nin]
    ours = plait.bind(f"{name}({', '.join('xy'[: peer.nin])})", arrays, code)
    ours()
    if not np.allclose(z, peer(*inputs), rtol=32 * np.finfo(dtype).eps, atol=0):
        sys.exit(f"{name} in {type_name} differs from NumPy's")
    own, other = race(ours, lambda: peer(*inputs, out=z))
    print(f"{name:9}{type_name:5}{own:8.2f}{other:8.2f}{other / own:8.2f}")
    return other / own


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PEERS):
        sys.exit(f"{__doc__}Functions: {' '.join(PEERS)}")
    plait = Plait(sys.argv[1])
    print(f"NumPy {np.__version__}; ns for each of {LENGTH} elements")
    print(f"{'':14}{'Plait':>8}{'NumPy':>8}{'ratio':>8}")
    ratios = {
        f"{name} {type_name}": time_function(plait, name, type_name)
        for name in sys.argv[2:] or PEERS
        for type_name in TYPES
    }
    worst = min(ratios, key=ratios.__getitem__)
    print(f"mean {statistics.geometric_mean(ratios.values()):.2f}, target {MEAN_TARGET}")
    print(f"worst {ratios[worst]:.2f} ({worst}), target {EACH_TARGET}")
    for type_name, (dtype, code) in TYPES.items():
        arrays = operands("pow", dtype)
        power, product = race(*(plait.bind(e, arrays, code) for e in ("x**2", "x * x")))
        print(f"x**2 in {type_name}: {product / power:.2f} of the speed of x * x")


if __name__ == "__main__":
    main()
