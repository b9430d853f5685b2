"""Passes PyTorch's tensors, streams and graphs to Plait. Usage: torch_tensors.py LIBPLAIT"""

import ctypes
import importlib
import importlib.util
import sys
from typing import Any

SKIPPED = 77
HOST, DEVICE_POINTER = 1, 2
SINGLE, STRIDED = 1, 2
TYPES = {"torch.float16": 1, "torch.bfloat16": 2, "torch.float32": 3, "torch.float64": 4}


class View(ctypes.Structure):
    """plait_view."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("offset", ctypes.c_int64),
        ("length", ctypes.c_int64),
        ("inc", ctypes.c_int64),
        ("count", ctypes.c_int64),
        ("stride", ctypes.c_int64),
        ("offsets", ctypes.c_void_p),
        ("value", ctypes.c_double * 2),
        ("type", ctypes.c_uint8),
        ("memory", ctypes.c_uint8),
        ("layout", ctypes.c_uint8),
        ("base", ctypes.c_uint8),
        ("reserved32", ctypes.c_uint32),
        ("reserved", ctypes.c_int64 * 2),
    )


def view(tensor: Any) -> View:
    """A vector, or the rows of a matrix as a batch."""
    batched = tensor.dim() == 2
    return View(
        data=tensor.data_ptr(),
        length=tensor.size(-1),
        inc=tensor.stride(-1),
        count=tensor.size(0) if batched else 1,
        stride=tensor.stride(0) if batched else 0,
        type=TYPES[str(tensor.dtype)],
        memory=DEVICE_POINTER if tensor.is_cuda else HOST,
        layout=STRIDED if batched else SINGLE,
    )


class Plait:
    """A context on cuda:0."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.plait_last_error.restype = ctypes.c_char_p
        self.context = ctypes.c_void_p()
        self.check(self.library.plait_open(b"cuda:0", ctypes.byref(self.context)))

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.plait_last_error().decode())

    def use(self, stream: Any) -> None:
        self.check(self.library.plait_set_queue(self.context, ctypes.c_void_p(stream.cuda_stream)))

    def call(self, name: str, *tensors: Any) -> None:
        views = [ctypes.byref(view(tensor)) for tensor in tensors]
        self.check(getattr(self.library, f"plait_call_{name}")(self.context, *views))


def expect(condition: bool, what: str) -> None:
    print("passed:" if condition else "FAILED:", what)
    if not condition:
        sys.exit(1)


def check_tensors(torch: Any, plait: Plait, dtype: Any) -> None:
    """The values are small integers, so every result is exact."""
    x, y = torch.randint(-4, 5, (2, 37, 1001), device="cuda").to(dtype)
    a = torch.tensor([2], device="cuda", dtype=torch.float32)
    wanted = y.clone()
    wanted[:, 1::2] += 2 * x[:, :500]
    plait.call("axpy", a, x[:, :500], y[:, 1::2])
    expect(torch.equal(y, wanted), f"axpy on strided rows of {dtype}")
    for device in ("cuda", "cpu"):
        dots = torch.zeros(37, device=device, dtype=torch.float32)
        plait.call("dot", x, y, dots)
        exact = (x.double() * y.double()).sum(dim=1).float().to(device)
        expect(torch.equal(dots, exact), f"dot of {dtype} to {device}")


def check_graph(torch: Any, plait: Plait, stream: Any) -> None:
    x = torch.ones(100_000, device="cuda", dtype=torch.float64)
    total = torch.zeros(1, device="cuda", dtype=torch.float64)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        x += 1
        plait.call("dot", x, x, total)
    for _ in range(3):
        graph.replay()
    expect(total.item() == 16 * 100_000, "a replayed graph")


def main() -> int:
    if importlib.util.find_spec("torch") is None:
        print("skipped: PyTorch is not installed")
        return SKIPPED
    torch = importlib.import_module("torch")
    if not torch.cuda.is_available():
        print("skipped: PyTorch finds no GPU")
        return SKIPPED
    torch.manual_seed(1)
    plait = Plait(sys.argv[1])
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        plait.use(stream)
        for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
            check_tensors(torch, plait, dtype)
        check_graph(torch, plait, stream)
    plait.library.plait_close(plait.context)
    return 0


if __name__ == "__main__":
    sys.exit(main())
