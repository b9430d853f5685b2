"""Plait's all-reduce, made by mpi4py. So it uses whichever MPI that was built for."""

import importlib
from functools import cache
from typing import Any

from . import _native


@cache
def _merge_operation(mpi: Any) -> Any:
    def merge(lower: Any, higher: Any, packet: Any) -> None:
        size = packet.Get_size()
        for at in range(0, len(higher), size):
            _native.merge_packets(lower[at : at + size], higher[at : at + size])

    return mpi.Op.Create(merge, commute=False)


class AllReduce:
    def __init__(self, comm: Any) -> None:
        self.mpi = importlib.import_module("mpi4py.MPI")
        if not isinstance(comm, self.mpi.Intracomm):
            raise TypeError("Context: argument 'comm' is not an mpi4py intracommunicator")
        self.comm = comm.Dup()

    def __call__(self, packet: memoryview, is_sum: bool) -> None:
        mpi = self.mpi
        if not self.comm or mpi.Is_finalized():
            raise RuntimeError("the context has been closed, or MPI finalized")
        if is_sum:
            self.comm.Allreduce(mpi.IN_PLACE, [packet, mpi.DOUBLE], mpi.SUM)
            return
        # The packet is one element, so that MPI cannot cut it up.
        whole = mpi.UINT64_T.Create_contiguous(len(packet) // 8).Commit()
        try:
            self.comm.Allreduce(mpi.IN_PLACE, [packet, 1, whole], _merge_operation(mpi))
        finally:
            whole.Free()

    def close(self) -> None:
        if self.comm and not self.mpi.Is_finalized():
            self.comm.Free()
