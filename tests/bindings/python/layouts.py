"""Seeds Hypothesis, and draws arrays of small whole numbers, with which arithmetic is exact."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

REAL = ["float16", "float32", "float64"]
FLOATING = [*REAL, "complex64", "complex128"]
CONVERTED = ["bool", "int8", "uint16", "int32", "int64", "uint64"]

shapes = st.lists(st.sampled_from([0, 1, 1, 2, 2, 3, 3, 3, 5, 5]), max_size=4).map(tuple)


def make_array(data: st.DataObject, shape: Sequence[int], dtypes: Sequence[str]) -> Any:
    """A part of a larger array, its `base`, with axes in any order and steps of either sign."""
    dtype = np.dtype(data.draw(st.sampled_from(dtypes)))
    random = np.random.default_rng(data.draw(st.integers(0, 1 << 30)))
    order = data.draw(st.permutations(range(len(shape))))
    steps = [int(random.choice([1, 1, 1, 2, -1, -3])) for _ in shape]
    whole = [shape[axis] * abs(steps[axis]) for axis in order]
    values = random.integers(-2 if dtype.kind in "ifc" else 0, 3, whole)
    if dtype.kind == "c":
        values = values + 1j * random.integers(-2, 3, whole)
    array: Any = np.array(values, dtype).transpose(np.argsort(order).astype(int))
    return array[(*(slice(None, None, step) for step in steps), ...)]


def make_input(data: st.DataObject, shape: Sequence[int], dtypes: Sequence[str]) -> Any:
    """One that broadcasts to the shape."""
    first = data.draw(st.sampled_from([0, 0, 0, 1, len(shape)]))
    own = [data.draw(st.sampled_from([n, n, n, 1])) for n in shape[first:]]
    return make_array(data, own, dtypes)


def choose_axis(data: st.DataObject, count: int) -> Any:
    if count == 0:
        return None
    one = st.integers(-count, count - 1)
    several = st.lists(st.integers(0, count - 1), unique=True).map(tuple)
    return data.draw(st.none() | one | several)


def wide(array: Any) -> Any:
    return np.array(array, complex if np.iscomplexobj(array) else float)
