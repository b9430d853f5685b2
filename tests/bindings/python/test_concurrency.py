"""Threads, the GIL, other processes and pickles."""

import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import plait
import pytest

TEXT = "const two = 2\nkernel scaled(in x) -> (s) { s = two * sum(x) }\n"


def test_threads_share_kernels_contexts_and_bound_calls() -> None:
    scaled, shared = plait.kernel(TEXT), plait.Context()
    counter = np.zeros(70_000)
    increment = plait.add_scalar.bind(1, counter, counter)

    def work(number: int) -> None:
        x = np.full(70_000 + number, float(number))
        for turn in range(30):
            assert scaled(x) == 2 * number * x.size
            with shared:
                assert plait.evaluate(f"sum(x) + {turn}", x=x) == number * x.size + turn
                plait.sum.bind(x)
            increment()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    assert set(counter) == {8 * 30}


def test_a_context_is_entered_by_one_thread_only() -> None:
    def first_position() -> float:
        return float(plait.evaluate("x + position", x=[0.0])[0])

    with plait.Context(position_offset=5), ThreadPoolExecutor(1) as pool:
        assert (first_position(), pool.submit(first_position).result()) == (5, 0)


def test_a_long_call_gives_up_the_gil() -> None:
    """No thread is made to give it up here, so the other can run only during a call."""
    x, has_run, go = np.ones(1 << 20), threading.Event(), threading.Event()
    plait.sum(x)

    def run() -> None:
        go.wait()
        has_run.set()

    other = threading.Thread(target=run)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        calls = 0
        while calls < 5000 and not has_run.is_set():
            calls += plait.sum(x) == x.size
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_pickles() -> None:
    assert pickle.loads(pickle.dumps(plait.axpy)) is plait.axpy
    second = plait.kernels(TEXT + "kernel other(in x, out y) { y = two * x }")["other"]
    assert list(pickle.loads(pickle.dumps(second))([1, 2])) == [2, 4]
    error = pickle.loads(pickle.dumps(plait.FormulaError("cause")))
    assert isinstance(error, plait.FormulaError)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_multiprocessing(method: str) -> None:
    scaled, x = plait.kernel(TEXT), np.ones(1 << 19)
    assert scaled(x) == 2 * x.size  # long enough to start threads, which a fork lacks
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.map_async(scaled, [x, 2 * x]).get(120) == [2 * x.size, 4 * x.size]
