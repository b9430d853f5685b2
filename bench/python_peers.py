#!/usr/bin/env python3
"""Times the Python package beside NumPy, numexpr and numba, in f64 with equal threads.

A cell is the median of interleaved rounds, after its result was checked against NumPy's. Plait runs
in a second process too, which has no C compiler and times the same peers.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numexpr
import numpy as np
import plait
import threadpoolctl

Step = Callable[..., Any]
prange: Any = numba.prange
ROUNDS, ROUND_SECONDS = 9, 0.02
B1, B2, EPSILON = 0.9, 0.999, 1e-8

# Each form of a work takes its scalars, its vectors and then two spare vectors, which only those
# use that need temporaries. None allocates.


def cg_numpy(a: float, p: Any, q: Any, x: Any, r: Any, t: Any, _: Any) -> Any:
    x += np.multiply(p, a, out=t)
    r -= np.multiply(q, a, out=t)
    return r @ r


def cg_numexpr(a: float, p: Any, q: Any, x: Any, r: Any, *_: Any) -> Any:
    numexpr.evaluate("x + a * p", {"x": x, "a": a, "p": p}, out=x)
    numexpr.evaluate("r - a * q", {"r": r, "a": a, "q": q}, out=r)
    return r @ r


def cg_loop(a: float, p: Any, q: Any, x: Any, r: Any) -> Any:
    rr = 0.0
    for i in prange(len(x)):
        x[i] += a * p[i]
        r[i] -= a * q[i]
        rr += r[i] * r[i]
    return rr


def adam_numpy(rate: float, g: Any, m: Any, v: Any, w: Any, t: Any, _: Any) -> Any:
    m *= B1
    m += np.multiply(g, 1 - B1, out=t)
    v *= B2
    np.multiply(g, g, out=t)
    t *= 1 - B2
    v += t
    np.sqrt(v, out=t)
    t += EPSILON
    np.divide(m, t, out=t)
    t *= rate
    w -= t


def adam_numexpr(rate: float, g: Any, m: Any, v: Any, w: Any, *_: Any) -> Any:
    numexpr.evaluate("0.9 * m + 0.1 * g", {"m": m, "g": g}, out=m)
    numexpr.evaluate("0.999 * v + 0.001 * g * g", {"v": v, "g": g}, out=v)
    values = {"w": w, "rate": rate, "m": m, "v": v}
    numexpr.evaluate("w - rate * m / (sqrt(v) + 1e-8)", values, out=w)


def adam_loop(rate: float, g: Any, m: Any, v: Any, w: Any) -> Any:
    for i in prange(len(w)):
        m[i] = B1 * m[i] + (1 - B1) * g[i]
        v[i] = B2 * v[i] + (1 - B2) * g[i] * g[i]
        w[i] -= rate * m[i] / (math.sqrt(v[i]) + EPSILON)


def stage_numpy(h: float, k1: Any, k2: Any, k3: Any, y: Any, z: Any, t: Any, u: Any) -> Any:
    np.multiply(k1, 0.2 * h, out=z)
    z += np.multiply(k2, 0.3 * h, out=t)
    z += np.multiply(k3, 0.5 * h, out=t)
    z += y
    np.maximum(np.abs(y, out=t), np.abs(z, out=u), out=u)
    u *= 1e-3
    u += 1e-6
    np.subtract(k1, k3, out=t)
    t *= 0.1 * h
    t /= u
    return math.sqrt(t @ t / len(t))


def stage_numexpr(h: float, k1: Any, k2: Any, k3: Any, y: Any, z: Any, t: Any, _: Any) -> Any:
    values = {"h": h, "k1": k1, "k2": k2, "k3": k3, "y": y, "z": z}
    numexpr.evaluate("y + h * (0.2 * k1 + 0.3 * k2 + 0.5 * k3)", values, out=z)
    error = "0.1 * h * (k1 - k3) / (1e-6 + 1e-3 * maximum(abs(y), abs(z)))"
    numexpr.evaluate(error, values, out=t)
    return math.sqrt(t @ t / len(t))


def stage_loop(h: float, k1: Any, k2: Any, k3: Any, y: Any, z: Any) -> Any:
    squares = 0.0
    for i in prange(len(y)):
        z[i] = y[i] + h * (0.2 * k1[i] + 0.3 * k2[i] + 0.5 * k3[i])
        error = 0.1 * h * (k1[i] - k3[i]) / (1e-6 + 1e-3 * max(abs(y[i]), abs(z[i])))
        squares += error * error
    return math.sqrt(squares / len(y))


def wave_numpy(a: float, x: Any, y: Any, z: Any, t: Any, _: Any) -> Any:
    np.exp(np.negative(x, out=z), out=z)
    z *= a
    z += np.sin(y, out=t)


def wave_numexpr(a: float, x: Any, y: Any, z: Any, *_: Any) -> Any:
    numexpr.evaluate("a * exp(-x) + sin(y)", {"a": a, "x": x, "y": y}, out=z)


def wave_loop(a: float, x: Any, y: Any, z: Any) -> Any:
    for i in prange(len(z)):
        z[i] = a * math.exp(-x[i]) + math.sin(y[i])


class Work(NamedTuple):
    name: str
    parameters: str  # a scalar, and then the vectors
    statements: str
    result: str
    numpy: Step
    numexpr: Step
    loop: Step

    @property
    def names(self) -> list[str]:
        return [parameter.split()[1] for parameter in self.parameters.split(",")]

    def kernel(self) -> Any:
        result = f"-> (result) {{ {self.statements}; result = {self.result} }}"
        body = result if self.result else f"{{ {self.statements} }}"
        return plait.kernel(f"kernel work({self.parameters}) {body}")


WORKS = [
    Work(
        "CG update",
        "scalar a, in p, in q, inout x, inout r",
        "x += a * p; r -= a * q",
        "sum(abs2(r))",
        *(cg_numpy, cg_numexpr, cg_loop),
    ),
    Work(
        "Adam step",
        "scalar rate, in g, inout m, inout v, inout w",
        "m = 0.9 * m + 0.1 * g; v = 0.999 * v + 0.001 * g * g; w -= rate * m / (sqrt(v) + 1e-8)",
        "",
        *(adam_numpy, adam_numexpr, adam_loop),
    ),
    Work(
        "Runge-Kutta stage",
        "scalar h, in k1, in k2, in k3, in y, out z",
        "z = y + h * (0.2 * k1 + 0.3 * k2 + 0.5 * k3)",
        "sqrt(sum(abs2(0.1 * h * (k1 - k3) / (1e-6 + 1e-3 * max(abs(y), abs(z))))) / n)",
        *(stage_numpy, stage_numexpr, stage_loop),
    ),
    Work(
        "exp and sin",
        "scalar a, in x, in y, out z",
        "z = a * exp(-x) + sin(y)",
        "",
        *(wave_numpy, wave_numexpr, wave_loop),
    ),
]


def make_arguments(work: Work, n: int) -> list[Any]:
    random = np.random.default_rng(1)
    return [1e-3, *(random.uniform(0.5, 2, n) for _ in work.names[1:])]


def make_calls(work: Work, arguments: list[Any], loops: list[Step]) -> dict[str, Callable[[], Any]]:
    spare = [*arguments, np.empty_like(arguments[1]), np.empty_like(arguments[1])]
    kernel, text = work.kernel(), f"{work.statements}; {work.result}"
    values = dict(zip(work.names, arguments, strict=True))
    kernel.prepare(*arguments)
    calls = {
        "NumPy": lambda: work.numpy(*spare),
        "numexpr": lambda: work.numexpr(*spare),
        "kernel": lambda: kernel(*arguments),
        "evaluate": lambda: plait.evaluate(text, **values),
    }
    for name, loop in zip(("numba", "parallel numba"), loops, strict=False):
        calls[name] = lambda loop=loop: loop(*arguments)  # type: ignore[misc]
    return calls


def check(calls: dict[str, Callable[[], Any]], arguments: list[Any]) -> None:
    before = [vector.copy() for vector in arguments[1:]]
    wanted: list[Any] = []
    for name, call in calls.items():
        for vector, values in zip(arguments[1:], before, strict=True):
            vector[:] = values
        found = [call() or 0, *(vector.copy() for vector in arguments[1:])]
        wanted = wanted or found
        if not all(
            np.allclose(a, b, rtol=1e-9, atol=0) for a, b in zip(found, wanted, strict=True)
        ):
            sys.exit(f"{name} gave a wrong result")


def time_calls(call: Callable[[], Any], count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    return (time.perf_counter() - start) / count


def measure(calls: dict[str, Callable[[], Any]], threads: int) -> dict[str, float]:
    counts = {name: math.ceil(ROUND_SECONDS / time_calls(call, 3)) for name, call in calls.items()}
    rounds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            call()
            rounds[name].append(time_calls(call, counts[name]))
            # Its threads stop spinning. Those of OpenBLAS, under np.dot, take a tenth of a second.
            time.sleep((0.2 if name in ("NumPy", "numexpr") else 0.02) * (threads > 1))
    times = {name: statistics.median(seconds) for name, seconds in rounds.items()}
    if "parallel numba" in times:
        times["numba"] = min(times["numba"], times.pop("parallel numba"))
    return times


def compare(sizes: list[int], threads: int) -> None:
    interprets = os.environ.get("PLAIT_CC") == "none"
    peers = ["NumPy", "numexpr"] + ["numba"] * (not interprets)
    print(f"\n## {'Without a C compiler' if interprets else 'Compiled'}; threads: {threads}\n")
    print(f"| Work | n | kernel, us | evaluate, us | {' | '.join(f'x {peer}' for peer in peers)} |")
    print("|---" * (4 + len(peers)) + "|")
    ratios: dict[str, list[float]] = {peer: [] for peer in peers}
    short = []
    for work in WORKS:
        # Reassociation lets numba vectorise a sum, as Plait does. The faster of its forms counts.
        options = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
        forms = [] if interprets else [False, True][: 1 + (threads > 1)]
        loops = [numba.njit(parallel=form, **options)(work.loop) for form in forms]
        for n in sizes:
            arguments = make_arguments(work, n)
            calls = make_calls(work, arguments, loops)
            check(calls, arguments)
            times = measure(calls, threads)
            row = [f"{times[form] * 1e6:.1f}" for form in ("kernel", "evaluate")]
            row += [f"{times[peer] / times['kernel']:.2f}" for peer in peers]
            print(f"| {work.name} | {n} | {' | '.join(row)} |", flush=True)
            if n < 10**4:
                short.append(times["NumPy"] / max(times["kernel"], times["evaluate"]))
            for peer in peers if n >= 10**4 else ():
                ratios[peer].append(times[peer] / times["kernel"])
    print()
    for peer, found in ratios.items():
        if found:
            mean = statistics.geometric_mean(found)
            print(f"From n = 10^4: mean {mean:.2f}x {peer}, least {min(found):.2f}x.")
    if short:
        print(f"Below that, the slower of kernel and evaluate: least {min(short):.2f}x NumPy.")


def first_runs(n: int) -> None:
    print(f"\n## A first run with an empty cache, n = {n}\n")
    print(
        "| Work | Plait's first result, ms | its loop is compiled, ms | numba's first result, ms |"
    )
    print("|---|---|---|---|")
    for work in WORKS:
        arguments = make_arguments(work, n)
        start = time.perf_counter()
        kernel = work.kernel()
        kernel(*arguments)
        first = time.perf_counter()
        kernel.prepare(*arguments)
        compiled = time.perf_counter()
        engine = kernel.bind(*arguments).engine
        numba.njit(work.loop)(*arguments)
        peer = time.perf_counter() - compiled
        ready = f"{(compiled - start) * 1e3:.0f}" if engine.startswith("compiled") else engine
        print(f"| {work.name} | {(first - start) * 1e3:.1f} | {ready} | {peer * 1e3:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=plait.get_threads())
    parser.add_argument("--sizes", type=int, nargs="+", default=[16, 10**4, 10**5, 10**6, 10**7])
    parser.add_argument("--part", choices=["first", "compare"], help="one part, in this process")
    options = parser.parse_args()
    if options.part is None:
        with tempfile.TemporaryDirectory() as cache:
            for part, settings in ("first", {}), ("compare", {}), ("compare", {"PLAIT_CC": "none"}):
                environment = os.environ | settings | {"XDG_CACHE_HOME": cache}
                subprocess.run(
                    [sys.executable, *sys.argv, "--part", part], env=environment, check=True
                )
        return
    for library in (plait.set_threads, numexpr.set_num_threads, numba.set_num_threads):
        library(options.threads)
    threadpoolctl.threadpool_limits(options.threads, user_api="blas")
    if options.part == "first":
        first_runs(10**5)
    else:
        compare(options.sizes, options.threads)


if __name__ == "__main__":
    main()
