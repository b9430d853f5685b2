"""Shapes, strides, types, broadcasting and batches, against NumPy."""

import tracemalloc
from typing import Any

import numpy as np
import plait
import pytest
from hypothesis import given
from hypothesis import strategies as st
from layouts import CONVERTED, FLOATING, REAL, choose_axis, make_array, make_input, shapes, wide
from numpy.testing import assert_array_equal


@given(st.data(), shapes)
def test_update_changes_only_its_elements(data: st.DataObject, shape: tuple[int, ...]) -> None:
    y = make_array(data, shape, FLOATING)
    x = make_input(data, shape, (FLOATING if np.iscomplexobj(y) else REAL) + CONVERTED)
    before, wanted = y.copy(), wide(y) + 3 * wide(x)
    whole = y.base.copy()
    assert plait.axpy(3, x, y) is None
    assert_array_equal(y, wanted)
    y[...] = before
    assert_array_equal(y.base, whole)


@given(st.data(), shapes)
def test_new_arrays_have_the_promoted_type(data: st.DataObject, shape: tuple[int, ...]) -> None:
    x, y = (make_input(data, shape, FLOATING + CONVERTED) for _ in "xy")
    z = plait.multiply(x, y)
    floating = [a.dtype if a.dtype.kind in "fc" else np.dtype(float) for a in (x, y)]
    assert z.dtype == np.result_type(*floating)
    assert z.shape == np.broadcast_shapes(x.shape, y.shape)
    assert_array_equal(z, wide(x) * wide(y))


@given(st.data(), shapes)
def test_reductions_along_any_axes(data: st.DataObject, shape: tuple[int, ...]) -> None:
    x, y = make_array(data, shape, FLOATING), make_input(data, shape, FLOATING + CONVERTED)
    axis = choose_axis(data, len(shape))
    wanted = np.sum(np.conj(wide(x)) * wide(y), axis=axis)
    found = plait.dot(x, y, axis=axis)
    assert np.shape(found) == wanted.shape
    assert np.iscomplexobj(found) == np.iscomplexobj(wanted)
    assert_array_equal(found, wanted)


@given(st.data(), shapes)
def test_a_scalar_for_each_member(data: st.DataObject, shape: tuple[int, ...]) -> None:
    shape = (*shape, 3)
    axis = data.draw(st.integers(0, len(shape) - 1))
    x, y = make_input(data, shape, ["float64"]), make_array(data, shape, ["float64"])
    batch = shape[:axis] + shape[axis + 1 :]
    a = make_input(data, batch, REAL + CONVERTED)
    wanted = y + np.expand_dims(np.broadcast_to(wide(a), batch), axis) * x
    result = make_array(data, batch, ["float64"])
    assert plait.axpy_dot(a, x, y, x, result, axis=axis) is None
    assert_array_equal(y, wanted)
    assert_array_equal(result, np.sum(wanted * x, axis=axis))


@given(st.data(), shapes.filter(lambda shape: shape and 0 not in shape))
def test_positions_count_as_in_numpy(data: st.DataObject, shape: tuple[int, ...]) -> None:
    x = make_array(data, shape, REAL)
    axis = data.draw(st.none() | st.integers(0, len(shape) - 1))
    position, value = plait.argmax(x, axis=axis)
    assert_array_equal(position, np.argmax(x, axis=axis))
    assert_array_equal(value, np.max(x, axis=axis))
    assert_array_equal(plait.evaluate("x + position", x=x), x + np.arange(x.size).reshape(shape))


@given(st.data(), shapes, st.integers(0, 6), st.booleans())
def test_lists(data: st.DataObject, shape: tuple[int, ...], count: int, stacked: bool) -> None:
    shape = shape[:3]
    x = make_array(data, shape, ["float64"])
    v = make_array(data, (count, *shape), ["float32", "float64", "int32"])
    members = v if stacked else [v[k, ...] for k in range(count)]
    assert_array_equal(plait.mdot(members, x), [np.sum(wide(member) * x) for member in v])
    a = list(range(count))
    wanted = x + sum(k * wide(v[k]) for k in a)
    plait.maxpy(a, members, x)
    assert_array_equal(x, wanted)


def test_lists_of_rows_and_columns() -> None:
    x, y = np.arange(8.0).reshape(2, 4), np.arange(12.0).reshape(3, 4)
    assert_array_equal(plait.block_dot(x, list(y)), x @ y.T)
    a = np.arange(6.0).reshape(3, 2).T
    for matrix in (a, a.copy(), a.tolist(), a.ravel()):
        assert_array_equal(plait.block_axpyz(matrix, x, y), y + a.T @ x)
    corner = plait.kernel("kernel corner(in v[j, k], out y[k]) { y[k] = 0; y[k] += v[j, k] }")
    v = np.arange(24.0).reshape(2, 3, 4)
    with pytest.raises(TypeError, match="'y' is a list whose length"):
        corner(list(v.reshape(6, 4)))
    with pytest.raises(ValueError, match="'v' has rows of different lengths"):
        corner([list(y[:1]), list(y)])
    with pytest.raises(ValueError, match="'y' is a list of 2, but the others need 3"):
        corner(v, x)
    assert_array_equal(corner(v), v.sum(axis=0))
    assert_array_equal(corner([list(row) for row in v]), v.sum(axis=0))
    corner(list(2 * v.reshape(6, 4)), y)
    assert_array_equal(y, 2 * v.sum(axis=0))


def test_members_of_different_types() -> None:
    members = [np.ones(3, "float32"), np.arange(3), 2.0]
    assert_array_equal(plait.mdot(members, np.array([1.0, 2, 3])), [6, 8, 12])


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
def test_gather_and_scatter(dtype: str) -> None:
    i, x = np.array([3, 0, 3], dtype), np.arange(10.0)[::-2]
    assert_array_equal(plait.gather(i, x), x[i])
    assert plait.gather([], x).shape == (0,)
    rows = np.arange(10.0).reshape(2, 5)
    assert_array_equal(plait.gather(np.stack([i, i + 1]), rows, axis=1), [[3, 0, 3], [9, 6, 9]])
    y = np.zeros(4)
    plait.scatter_add(i, [1.0, 2, 4], y)
    assert_array_equal(y, [2, 0, 0, 5])


def test_one_plan_serves_many_lengths() -> None:
    x = np.arange(40.0)
    for n in (5, 9, 2, 1, 0, 40, 3):
        assert_array_equal(plait.axpbyz(2, x[:n], 1, 7), 2 * x[:n] + 7)
        assert_array_equal(plait.field_mul_scale(b=[x[:n], x[:n]], c=x[:n], d=1), [x[:n] ** 2] * 2)
        assert plait.sum(x[:n]) == x[:n].sum()
    with pytest.raises(ValueError, match="does not broadcast"):
        plait.dot(x[:5], x[:9])


def test_new_arrays_keep_the_order_of_their_inputs() -> None:
    x = np.asfortranarray(np.arange(24.0).reshape(2, 3, 4))
    assert plait.copy(x).flags.f_contiguous
    assert plait.copy(np.ascontiguousarray(x)).flags.c_contiguous


def test_dense_arrays_may_have_many_axes() -> None:
    x = np.arange(2.0**7).reshape((2,) * 7)
    assert plait.sum(x) == plait.sum(x.T) == x.sum()
    with pytest.raises(ValueError, match="5 axes that are not contiguous"):
        plait.sum(np.ones((3,) * 5)[:2, :2, :2, :2, :2])


def test_inputs_that_are_not_aligned_are_copied() -> None:
    records = np.zeros(5, [("flag", "u1"), ("x", "f8")])
    records["x"] = range(5)
    assert plait.sum(records["x"]) == 10
    records = np.ones(3, [("z", "c16"), ("w", "f8")])
    assert plait.sum(records["z"]) == 3


@pytest.mark.parametrize(
    "two", [2, 2.0, 2 + 0j, np.float32(2), np.int8(2), np.array(2), np.array(2.0)]
)
def test_kinds_of_scalars(two: Any) -> None:
    x = np.arange(3, dtype="float32")
    for found in (plait.scal_copy(two, x), plait.evaluate("a * x", a=two, x=x)):
        assert found.dtype == ("complex64" if isinstance(two, complex) else "float32")
        assert_array_equal(found, 2 * x)
    assert_array_equal(plait.multiply(x, two), 2 * x)


def test_nothing_is_copied() -> None:
    x, y = np.ones((600, 600), "float32"), np.ones((1200, 600))[::2].T
    tracemalloc.start()
    plait.axpy(2, x, y)
    plait.evaluate("y += x * w; sum(y)", x=x, y=y, w=x[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4
    assert_array_equal(y, 4)
