"""plait.evaluate."""

import operator
from pathlib import Path
from typing import Any

import numpy as np
import plait
import pytest
from hypothesis import given
from hypothesis import strategies as st
from layouts import CONVERTED, choose_axis, make_array, make_input, shapes, wide
from numpy.testing import assert_allclose, assert_array_equal

OPERATIONS: dict[str, Any] = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "(conj({}) * abs2({}))": lambda a, b: np.conj(a) * (np.real(b) ** 2 + np.imag(b) ** 2),
    "max(re({}), im({}))": lambda a, b: np.maximum(np.real(a), np.imag(b)),
    "complex(re({}), re({}))": lambda a, b: np.real(a) + 1j * np.real(b),
}
trees = st.recursive(
    st.sampled_from("axy"),
    lambda tree: st.tuples(st.sampled_from(list(OPERATIONS)), tree, tree),
    max_leaves=5,
)


def spell(tree: Any) -> str:
    return tree if isinstance(tree, str) else str(tree[0].format(*map(spell, tree[1:])))


def work_out(tree: Any, values: dict[str, Any]) -> Any:
    if isinstance(tree, str):
        return wide(values[tree])
    return OPERATIONS[tree[0]](work_out(tree[1], values), work_out(tree[2], values))


@given(st.data(), shapes, trees)
def test_expressions(data: st.DataObject, shape: tuple[int, ...], tree: Any) -> None:
    shape = (*shape[:3], 2)
    values = {
        "a": data.draw(st.sampled_from([2, -1.5, 1j, True])),
        "x": make_array(data, shape, ["float64", "complex128"]),
        "y": make_input(data, shape, ["float32", "complex64", *CONVERTED]),
    }
    axis = choose_axis(data, len(shape))
    text = f"t = {spell(tree)} + 0 * abs2(a * x * y); t, sum(t)"
    found, total = plait.evaluate(text, axis=axis, **values)
    wanted = np.broadcast_to(work_out(tree, values), shape)
    assert found.dtype == wanted.dtype
    assert_array_equal(found, wanted)
    assert_array_equal(total, wanted.sum(axis=axis))


def test_functions() -> None:
    x = np.linspace(-2, 2, 101)
    found = plait.evaluate("a * exp(-x**2) + sin(y)", a=2.0, x=x, y=x[::-1])
    assert_allclose(found, 2 * np.exp(-(x**2)) + np.sin(x[::-1]), atol=1e-15)


def test_statements_work_in_place() -> None:
    q, r, z = np.ones(3), np.arange(3.0), np.empty(3, "float32")
    assert plait.evaluate("r -= a * q; sum(abs2(r))", a=0.5, q=q, r=r) == 2.75
    assert plait.evaluate("z = 2 * r", z=z, r=r) is None
    assert_array_equal(z, [-1, 1, 3])


def test_new_names_are_returned_unless_an_expression_follows() -> None:
    x = np.arange(3.0)
    np.testing.assert_equal(plait.evaluate("s = sum(x); y = x; y *= 2", x=x), (3, 2 * x))
    assert plait.evaluate("let u = x + 1; y = u * u; sum(y)", x=x) == 14
    assert plait.evaluate("a + 1", a=2) == 3
    assert plait.evaluate("argmin(x), any(x > 1), count(x < 2)", x=x) == (0, 1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "\n    y = 2 * x   # a comment; with, marks }\n    y + 1e-0\n",
        "y = 2 * x\r\ny + 1.\r\n",
        "\ufeff2 *\n x + \\\n 1;",
        "(2 * x\n + 1)",
        "max(2 * x + 1,\n 0)",
    ],
)
def test_text_as_it_is_typed(text: str) -> None:
    assert_array_equal(plait.evaluate(text, x=[0, 1]), [1, 3])


@pytest.mark.parametrize(
    "name", ["n", "inf", "out", "index", "result", "text", "sum", "lambda", "e"]
)
def test_any_name_may_be_given(name: str) -> None:
    values: dict[str, Any] = {name: np.array([1.0, 2])}
    assert plait.evaluate(f"sum({name} * 1e+1)", **values) == 30


def test_arrays_serve_as_conditions() -> None:
    x = np.arange(4.0)
    assert_array_equal(
        plait.evaluate("where(m and not k, x, -m)", m=x > 0, k=x > 2, x=x), [0, 1, 2, -1]
    )


def test_a_count_of_f32_elements_is_exact() -> None:
    n = (1 << 24) + 1
    assert plait.evaluate("count(x > 0)", x=np.broadcast_to(np.float32(1), n)) == n


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("a * x + alpah", "1:9", "unknown name 'alpah'"),
        ("t = a\n\tt, x ** n +* 2", "2:13", "expected an expression"),
        ("a * x +", "1:8", "found the end of the text"),
        ("np.exp(x)", "1:", "exp"),
        ("x } kernel other(out y) { y = 1", "1:3", "plait.kernel"),
        ("x,", "1:2", "expected a value"),
        ("x > a", "1:3", "? 1 : 0"),
    ],
)
def test_a_caret_points_into_the_given_text(text: str, place: str, cause: str) -> None:
    with pytest.raises(plait.FormulaError) as raised:
        plait.evaluate(text, a=1, x=[1.0], n=2)
    first, line, caret = str(raised.value).split("\n")
    row, column = map(int, first.split(":")[1:3])
    assert first.startswith(f"<evaluate>:{place}") and cause in first
    assert line == text.split("\n")[row - 1] and caret.index("^") == column - 1


def test_a_formula_is_never_python(tmp_path: Path) -> None:
    with pytest.raises(plait.FormulaError):
        plait.evaluate(f"open('{tmp_path}/made', 'w')")
    with pytest.raises(TypeError, match="not in the text"):
        plait.evaluate("x", x=1, **{"y) { y = 1 } #": None})
    assert not list(tmp_path.iterdir())


@given(st.text(" \n\r\t;,#\\()[]{}=+-*?:.1exyn\0µ", max_size=12))
def test_any_text_gives_a_value_or_an_error(text: str) -> None:
    x = np.ones(2)
    try:
        plait.evaluate(text, x=x)
    except (TypeError, ValueError):
        assert_array_equal(x, 1)
