#!/usr/bin/env python3
"""Times whole solves of the heat equation on Plait's vector and on SUNDIALS' serial one.

Usage: bench/sundials.py PLAIT-BENCH-HEAT [ROUNDS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from typing import NamedTuple

# The points on a side, the solves that one process times, and the forms of the right-hand side.
LARGE, SMALL = 700, 32
REPEATS = {LARGE: 1, SMALL: 100}
FORMS = {LARGE: ["plait", "grid"], SMALL: ["plait", "grid", "slices"]}
TARGETS = {
    ("cvode", "plait"): 1.4,
    ("erk", "plait"): 1.3,
    ("cvode", "grid"): 1.8,
    ("erk", "grid"): 1.6,
}
SMALL_TARGET = 0.9
LARGEST_ERROR = 1e-4


class Solve(NamedTuple):
    seconds: float
    steps: int
    evaluations: int
    error: float
    version: str


def solve(case: list[str], cache: str) -> Solve:
    """Runs one process, on one thread."""
    environment = os.environ | {"PLAIT_THREADS": "1", "XDG_CACHE_HOME": cache}
    words = subprocess.check_output(case, env=environment, text=True).split()
    done = Solve(float(words[0]), int(words[1]), int(words[2]), float(words[3]), words[4])
    if not done.error < LARGEST_ERROR:
        sys.exit(f"{' '.join(case)}: the error is {done.error}")
    return done


def median(solves: list[Solve]) -> float:
    return statistics.median(each.seconds for each in solves)


def measure(program: str, solver: str, side: int, rounds: int, folder: str) -> None:
    """Prints the rows of one solver and size."""
    cases = {
        form: [program, solver, form, str(side), str(REPEATS[side])]
        for form in ["serial", *FORMS[side]]
    }
    for form in FORMS[side]:
        solve([*cases[form], "prepare"], folder)
    runs = [{form: solve(case, folder) for form, case in cases.items()} for _ in range(rounds)]
    serial = median([run["serial"] for run in runs])
    for form, case in cases.items():
        own = [run[form] for run in runs]
        row = f"| {solver} | {side * side} | {form} | {own[0].steps} | {own[0].evaluations} "
        row += f"| {own[0].error:.0e} | {1000 * median(own):.4g} "
        if form == "serial":
            print(row + f"| SUNDIALS {own[0].version} | | | |", flush=True)
            continue
        target = TARGETS[solver, form] if side == LARGE else SMALL_TARGET
        cold = solve(case, tempfile.mkdtemp(dir=folder)).seconds
        verdict = "" if serial / median(own) >= target else ", missed"
        row += f"| {serial / median(own):.2f} | {target}{verdict} "
        print(row + f"| {1000 * cold:.4g} | {serial / cold:.2f} |", flush=True)


def main() -> None:
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    print(
        "| Solver | Unknowns | Vector | Steps | Right-hand sides | Error | ms | Speed-up ", end=""
    )
    print("| Target | ms, empty cache | Speed-up |\n" + "|---" * 11 + "|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for side in (LARGE, SMALL):
            for solver in ("cvode", "erk"):
                measure(sys.argv[1], solver, side, rounds, folder)


if __name__ == "__main__":
    main()
