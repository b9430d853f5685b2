"""Built-ins and users' kernels as Python callables, and bound calls."""

import array
import ast
import gc
import inspect
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import plait
import pytest
from numpy.testing import assert_array_equal

BUILT_INS = [name for name in dir(plait) if isinstance(getattr(plait, name), plait.Kernel)]
STEP = """
    # One step.
    kernel step(scalar a, in p, in q, inout x, inout r) -> (rr) {
        x += a * p;  r -= a * q;  rr = sum(abs2(r)) }"""


@pytest.mark.parametrize("name", BUILT_INS)
def test_every_built_in_is_its_formula(name: str) -> None:
    """Also with f32 inputs beside f64 outputs, where small integers give the same bits."""
    built_in = getattr(plait, name)
    assert f"kernel {name}(" in built_in.__doc__
    assert not built_in.__doc__.strip().startswith("kernel")

    def call(kernel: plait.Kernel, dtype: str, narrow: bool) -> list[object]:
        random, arguments = np.random.default_rng(1), {}
        for p in built_in._formula.parameters:
            shape = (2,) * len(p.indices) + (5,) * p.is_vector + p.own_axes
            own = "int64" if p.is_integer else "float64" if p.is_real else dtype
            own = "float32" if narrow and not p.writes and own == "float64" else own
            if p.reads or p.indexed_by >= 0 or (name == "fill" and p.writes):
                arguments[p.name] = np.array(random.integers(1, 5, shape), own)
        return [kernel(**arguments), *arguments.values()]

    wanted = call(built_in, "float64", False)
    np.testing.assert_equal(call(plait.kernel(built_in.formula), "float64", False), wanted)
    if any(p.is_vector and p.reads and p.writes for p in built_in._formula.parameters):
        np.testing.assert_equal(call(built_in, "float64", True), wanted)
    call(built_in, "complex128", False)


def test_the_stub_declares_every_built_in() -> None:
    stub = ast.parse(Path(plait.__file__).with_name("_builtins.pyi").read_text())
    declared = {ast.unparse(n.target) for n in stub.body if isinstance(n, ast.AnnAssign)}
    assert declared == set(BUILT_INS) and len(declared) > 100
    with pytest.raises(AttributeError, match="axpi"):
        plait.axpi  # noqa: B018


def test_arguments_by_position_or_keyword() -> None:
    x, y = np.arange(3.0), np.ones(3)
    plait.axpy(2, y=y, x=x)
    assert_array_equal(y, [1, 3, 5])
    assert str(inspect.signature(plait.axpbyz)) == "(a, x, b, y, z=None, *, axis=None)"
    z = np.empty(3)
    assert plait.axpbyz(1, x, 1, y, z) is None
    assert_array_equal(z, x + y)
    assert_array_equal(plait.field_mul_scale(None, [x], y, 2), [2 * x * y])
    odd = plait.kernel("kernel odd(scalar lambda, in axis, out y) { y = lambda * axis }")
    assert_array_equal(odd(lambda_=2, axis=x), 2 * x)


def test_results_are_python_numbers_of_the_right_kind() -> None:
    z = np.array([3 + 4j, 1j])
    found = plait.dot_sumsq(z, 2 * z)
    assert found == (52, 26, 104) and [type(value) for value in found] == [complex, float, float]
    assert type(plait.iamax(z)) is int
    assert plait.abs(z).dtype == "float64" and plait.conj(z).dtype == "complex128"
    assert plait.nrm2([3, 4]) == 5 and plait.nrm2(array.array("f", [3, 4])) == 5
    assert plait.nrm2(np.empty(0)) == 0 and plait.iamax([]) == -1


def test_scalars_that_are_read_and_written() -> None:
    assert plait.rotg(3, 4) == pytest.approx((5, 1 / 0.6, 0.6, 0.8))
    assert plait.rotg(3, 4j) == pytest.approx((5, 4j, 0.6, -0.8j))
    a, b = np.array([3.0, 5]), np.array([4.0, 12])
    c, s = plait.rotg(a, b)
    assert [*a, *c, *s] == pytest.approx([5, 13, 3 / 5, 5 / 13, 4 / 5, 12 / 13])


def test_a_skipped_call_returns_zeros() -> None:
    maybe = plait.kernel("kernel maybe(scalar a, in x, out y) { skip if a == 0; y = x }")
    x = np.ones(5)
    maybe(1, x)  # NumPy reuses this one's memory
    assert_array_equal(maybe(0, x), 0)


def test_a_kernel_from_text() -> None:
    step = plait.kernel(STEP)
    p, q, x, r = np.arange(12.0).reshape(4, 3)
    assert step(0.5, p, q, x, r) == 7.5**2 + 8**2 + 8.5**2
    assert_array_equal(x, [6, 7.5, 9])
    assert step.__name__ == "step" and str(step.__doc__).startswith("One step.\n")


def test_a_file_of_kernels_as_an_editor_saves_it() -> None:
    text = (
        "\ufeff# µ (in x)\r\nconst c = 2\r\nkernel a(in x, # (y)\r\n out y) { y = c * x }\r\n"
        + STEP
    )
    found = plait.kernels(text, "mine.plait")
    assert list(found) == ["a", "step"]
    y = np.empty(2)
    found["a"](np.ones(2, "float32"), y)
    assert_array_equal(y, 2)
    with pytest.raises(plait.FormulaError, match="has 2 kernels"):
        plait.kernel(text)


def test_a_bound_call_sees_its_arrays_change_and_keeps_them() -> None:
    a, x, y = np.array(1.0), np.arange(3.0), np.zeros(3)
    update = plait.axpy_dot.bind(a, x, y, 1)
    assert_array_equal(y, 0)
    kept = weakref.ref(x)
    del x
    gc.collect()
    assert update() == 3
    a[()] = 2
    assert update() == 9
    assert update.engine.startswith(("compiled", "interpreter"))
    del update
    assert kept() is None


def test_a_bound_call_returns_the_same_new_array() -> None:
    x = np.ones((4, 6))[:, :3]
    norms = plait.sumsq.bind(x, axis=1)
    first = norms()
    x *= 2
    assert norms() is first
    assert_array_equal(first, 12)


def test_prepare_runs_nothing() -> None:
    y = np.ones(3)
    plait.scal.prepare(2, y)
    assert_array_equal(y, 1)


def test_reproducible_mode() -> None:
    x = np.random.default_rng(2).standard_normal(5000) * 10.0 ** np.linspace(-8, 8, 5000)
    orders = [np.random.default_rng(seed).permutation(x) for seed in range(8)]
    with plait.reproducible():
        assert len({plait.sum(y) for y in orders} | {plait.evaluate("sum(x)", x=x)}) == 1
        bound = [plait.sum.bind(y) for y in orders]
    assert len({plait.sum(y) for y in orders}) > 1
    assert len({call() for call in bound}) == 1


def test_position_offset() -> None:
    with plait.Context(position_offset=10):
        assert_array_equal(plait.evaluate("x + position", x=np.zeros(2)), [10, 11])


def test_the_thread_count() -> None:
    before = plait.get_threads()
    plait.set_threads(1)
    assert plait.get_threads() == 1
    plait.set_threads(0)
    assert plait.get_threads() == before
    with pytest.raises(ValueError, match="threads"):
        plait.set_threads(-1)


def test_calls_keep_no_references() -> None:
    x, i = np.arange(4.0), np.arange(4)
    counts = sys.getrefcount(x), sys.getrefcount(i)
    for _ in range(3):
        plait.mdot([x, i], x)
        plait.evaluate("x + i", x=x, i=i)
        plait.gather.bind(i, x)()
        with pytest.raises(ValueError):
            plait.axpy(1, x[1:], x[:-1])
    gc.collect()
    assert (sys.getrefcount(x), sys.getrefcount(i)) == counts


def test_more_layouts_and_kernels_than_are_kept() -> None:
    x = np.ones((2, 700))
    first = plait.kernel("kernel first(in x) -> (s) { s = sum(x) }").bind(x)
    for n in range(1, 600):
        assert plait.evaluate(f"sum(x) + {n}", x=x[:, :n]) == 3 * n
    assert first() == 1400


def test_the_command_line() -> None:
    command = [sys.executable, "-m", "plait", "explain"]
    done = subprocess.run([*command, "axpy"], capture_output=True, text=True, check=True)
    assert "y += a * x" in done.stdout
    assert subprocess.run([*command, "axpi"], capture_output=True, check=False).returncode != 0
