"""Deferred mode. The arrays are long, since short calls are not worth deferring."""

import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import plait
import pytest
from numpy.testing import assert_array_equal

N = 100_000


def test_calls_wait_and_keep_their_arrays() -> None:
    x, y = np.ones(N), np.zeros(N)
    twice, kept = plait.scal.bind(2, y), weakref.ref(x)
    with plait.Context(), plait.deferred():  # its device is opened inside the block
        plait.axpy(1, x, y)
        del x
        assert y[0] == 0 and kept() is not None
    assert y[0] == 1 and kept() is None
    with plait.deferred():
        twice()
        plait.evaluate("y += 1", y=y)
        assert y[0] == 1
        plait.flush()
        assert y[0] == 3
        twice()
    assert_array_equal(y, 6)
    twice()
    assert_array_equal(y, 12)


def test_what_runs_the_queue() -> None:
    y = np.zeros(N, "float32")
    increment = plait.add_scalar.bind(1, y, y)
    with plait.deferred(), ThreadPoolExecutor(1) as pool:
        increment()
        assert plait.sum(y) == N
        increment()
        assert plait.copy(y)[-1] == 2
        increment()
        assert list(plait.mdot([y, np.ones(N)], 1)) == [3 * N, N]  # this copies y
        increment()
        with plait.reproducible():
            assert plait.sum(y) == 4 * N
        pool.submit(increment).result()
        assert y[-1] == 5


def test_temporary_arrays_do_not_pile_up() -> None:
    y, temporaries = np.zeros(N), []
    with plait.deferred():
        for _ in range(100):
            x = np.ones(N)
            temporaries.append(weakref.ref(x))
            plait.axpy(1, x, y)
            assert sum(kept() is not None for kept in temporaries) <= 32
    assert_array_equal(y, 100)


def test_a_mistake_leaves_earlier_calls_to_run() -> None:
    y = np.zeros(N)
    with pytest.raises(ValueError, match="overlaps"), plait.deferred():
        plait.fill(1, y)
        plait.copy(y[1:], y[:-1])
    assert_array_equal(y, 1)
