"""Neighbours, coordinates and sites, against NumPy's slices."""

from typing import Any

import numpy as np
import plait
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layouts import make_array, make_input, shapes, wide
from numpy.testing import assert_array_equal

FEWER = settings(max_examples=60)


@FEWER
@given(st.data(), shapes.filter(bool))
def test_neighbours_and_coordinates(data: st.DataObject, shape: tuple[int, ...]) -> None:
    axes = data.draw(
        st.lists(st.sampled_from(range(len(shape))), min_size=1, unique=True).map(sorted)
    )
    offsets = data.draw(st.lists(st.integers(-2, 2), min_size=1, max_size=len(axes)))
    by = dict(zip(axes, offsets, strict=False))
    d = data.draw(st.integers(0, len(axes) - 1))
    whole = [n + abs(by.get(axis, 0)) for axis, n in enumerate(shape)]
    u, w = make_array(data, whole, ["float32", "complex128"]), make_array(data, shape, ["float64"])

    def part(sign: int) -> Any:
        starts = [max(sign * by.get(axis, 0), 0) for axis in range(len(shape))]
        return wide(u)[tuple(slice(s, s + n) for s, n in zip(starts, shape, strict=True))]

    text = f"t = w * shift(u, {', '.join(map(str, offsets))}) - u + position({d}); t, sum(t)"
    wanted = w * part(1) - part(-1) + np.indices(shape)[axes[d]]
    found, total = plait.evaluate(text, u=u, w=w, axis=tuple(axes))
    assert_array_equal(found, wanted)
    assert_array_equal(total, wanted.sum(axis=tuple(axes)))


def test_a_stencil_on_an_interior() -> None:
    kernel = plait.kernel("""
        function at(d) = position(d)
        kernel flux(in u, in c, out v) -> (top) {
            v = c * (shift(u, -1, 0) + shift(u, 1,  # down
                                             0)) + shift(c, 0, 1) + 100 * at(1)
            top = argmax(v)
        }""")
    u, c = np.arange(30.0).reshape(2, 3, 5).repeat(2, axis=1) % 7
    wanted = c[1:-1, 1:-1] * (u[:-2, 1:-1] + u[2:, 1:-1]) + c[1:-1, 2:] + 100 * np.arange(3)
    v = np.zeros_like(u)
    assert kernel(u, c, v[1:-1, 1:-1]) == wanted.argmax()
    assert_array_equal(v, np.pad(wanted, 1))
    assert_array_equal(kernel(u[:, 1:-1], c[1:-1, 1:])[0], wanted)
    with pytest.raises(ValueError, match=r"'c' has the shape \(6, 4\), but needs \(4, 4\)"):
        kernel(u, c[:, 1:], v[1:-1, 1:-1])
    with pytest.raises(ValueError, match="'u' has too few axes"):
        kernel(u[0], c[0])
    assert_array_equal(v, np.pad(wanted, 1))


def test_a_line_of_any_length() -> None:
    for n in (5, 3, 2):
        x = np.arange(n) ** 2
        assert_array_equal(plait.evaluate("shift(x, 1) - x", x=x), np.diff(x))


MOVE = """kernel move(scalar h, in m, in v[3], inout x[3], out p[3]) -> (energy) {
    x += h * v;  p = m * v;  energy = sum(m * total(abs2(v))) + sum(x[2]) }"""


@FEWER
@given(st.data(), shapes)
def test_sites(data: st.DataObject, shape: tuple[int, ...]) -> None:
    shape = shape[:3]
    x, v = (make_array(data, (*shape, 3), ["float32", "float64"]) for _ in "xv")
    m = make_input(data, shape, ["float64"])
    axis = data.draw(st.sampled_from([None, *range(len(shape))]))
    wanted = x + 2 * v
    p, energy = plait.kernel(MOVE)(2, m, v, x, axis=axis)
    assert_array_equal(x, wanted)
    assert_array_equal(p, m[..., None] * v)
    assert_array_equal(energy, np.sum(m * np.sum(v * v, axis=-1) + x[..., 2], axis=axis))


def test_flat_sites() -> None:
    move, x = plait.kernel(MOVE), np.zeros(6)
    assert move(1, [1, 2], np.arange(6.0), x)[1] == 5 + 2 * 50 + 7
    with pytest.raises(ValueError, match=r"'v' has the shape \(5,\), but sites of 3"):
        move(1, 1, np.ones(5), x)
    assert_array_equal(x, range(6))
