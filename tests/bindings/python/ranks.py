"""Reductions over an mpi4py communicator, and the manual's example of them. Run it on 3 ranks."""

import numpy as np
import plait
import pytest
from mpi4py import MPI
from test_manual import OTHERS, examples

comm = MPI.COMM_WORLD
whole = np.random.default_rng(3).standard_normal(1000)
whole[[400, 900]] = 7
start, end = [0, 0, 600, 1000][comm.rank : comm.rank + 2]
part = whole[start:end]
with plait.reproducible():
    exact = plait.dot(whole, whole)

ranks = plait.Context(comm=comm, position_offset=start)
with ranks:
    assert plait.nrm2(part) == pytest.approx(np.linalg.norm(whole))
    assert plait.argmax(part) == (400, 7)
    assert plait.evaluate("sum(x * position) / n", x=part) == pytest.approx(
        np.mean(whole * np.arange(1000))
    )
    assert list(plait.sum(np.ones((2, comm.rank)), axis=1)) == [3, 3]
    assert plait.mdot([part * 1j] * 70, part) == pytest.approx([-1j * exact] * 70)
    with plait.reproducible():
        assert plait.dot(part, part) == exact
    bound = plait.sum.bind(np.ones(5))

    # A mistake on one rank fails the call on all, and leaves none waiting.
    with pytest.raises(ValueError if comm.rank == 1 else plait.Error):
        plait.dot(np.ones(4), np.ones(3 if comm.rank == 1 else 4))
    assert plait.sum([1.0]) == 3

assert plait.sum([1.0]) == 1 and bound() == 15
ranks.close()
with pytest.raises(plait.Error, match="closed"):
    bound()
with pytest.raises(TypeError, match="'comm'"):
    plait.Context(comm=MPI.COMM_NULL)

names: dict[str, object] = {}
exec("".join(code for code in examples("docs/guide/python.md") if OTHERS["mpi4py"] in code), names)
assert names["total"] == 12
