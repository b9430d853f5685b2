"""The array libraries: how each one shows its memory, makes arrays and names its stream."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ._types import BF16, C32, C64, F32, F64, I32, I64, NAMES

ABSENT, NUMBER, ARRAY, REFUSED = range(4)

# Plait's names for DLPack's devices. Pinned memory is the host's, and managed memory the GPU's.
DEVICES = {0: "cpu", 1: "cpu", 3: "cpu", 11: "cpu", 2: "cuda", 13: "cuda", 10: "hip"}

Shape = tuple[int, ...]
Maker = Callable[[Shape, Any], Any]


class Refusal(Exception):
    """Why an object cannot be used: the type to raise, and what follows the argument's name."""


class Operand(NamedTuple):
    """An argument, or a member of a list, as _native has read it."""

    value: Any  # or its Refusal
    kind: int
    type: int
    is_read_only: bool
    is_aligned: bool
    place: tuple[int, int]  # DLPack's type and number of the device
    library: int
    address: int
    shape: Shape
    strides: Shape  # in bytes; none if the array is dense

    @property
    def device(self) -> str:
        name = DEVICES.get(self.place[0], f"DLPack's device {self.place[0]}")
        return f"{name}:{self.place[1]}" if name in ("cuda", "hip") else name


class Library:
    """NumPy, and what the other libraries have in common with it. `like` is one of its arrays, on
    the device that is meant."""

    name = "NumPy"
    is_mutable = True
    has_streams = True
    permutes = True  # it can make an array whose axes lie in any order

    def export(self, array: Any) -> tuple[Any, int, bool]:
        """A number, a buffer or a capsule; its type, if that hides it; and if it is read-only."""
        if isinstance(array, np.generic) and array.dtype.kind in "biufc":
            return (complex if array.dtype.kind == "c" else float)(array), 0, False
        if isinstance(array, int):
            raise Refusal(ValueError, "is too large for a float")
        masks = sys.modules.get("numpy.ma")
        if masks and isinstance(array, masks.MaskedArray):
            raise Refusal(
                TypeError, "is a masked array, whose mask would be ignored; pass its filled()"
            )
        is_copy = not isinstance(array, np.ndarray) and not _has_buffer(array)
        plain = np.asarray(array)
        if plain.dtype.name == "bfloat16":
            return plain.view(np.uint16), BF16, is_copy
        if plain.dtype.char not in "?bBhHiIlLqQefdFD":
            if is_copy and plain.ndim == 0:
                raise Refusal(TypeError, f"is a {type(array).__name__}, not an array or a number")
            raise Refusal(TypeError, f"has the dtype {plain.dtype}, which Plait lacks")
        if not plain.dtype.isnative:
            raise Refusal(ValueError, "is byte-swapped; pass a.astype(a.dtype.newbyteorder())")
        return plain, 0, is_copy

    def storable(self, type: int) -> int:
        return type

    def dtype(self, type: int, like: Any) -> Any:
        return np.dtype(NAMES[type])

    def maker(self, like: Any, function: str) -> Maker:
        """The library's `empty` or `zeros`."""
        maker: Maker = getattr(np, function)
        return maker

    def permute(self, array: Any, axes: Shape) -> Any:
        return array.transpose(axes)

    def convert(self, value: Any, type: int, like: Any) -> Any:
        """A dense copy of one of its arrays, of a NumPy array or of a number."""
        return np.array(value, self.dtype(type, like), order="C")

    def stream(self, device: int) -> int:
        return 0

    note_write: Callable[[Any], None] | None = None


def _has_buffer(value: Any) -> bool:
    try:
        memoryview(value).release()
    except TypeError:
        return False
    return True


class Torch(Library):
    name = "PyTorch"

    def __init__(self) -> None:
        self.torch = sys.modules["torch"]
        self.note_write = self.count_version

    def export(self, array: Any) -> tuple[Any, int, bool]:
        if array.requires_grad:
            if self.torch.is_grad_enabled():
                raise Refusal(
                    ValueError, "needs gradients; pass its detach(), or use torch.no_grad()"
                )
            array = array.detach()
        if array.is_conj() or array.is_neg():
            raise Refusal(
                ValueError, "is conjugated or negated lazily; pass resolve_conj().resolve_neg()"
            )
        # Unlike __dlpack__, this orders no streams, and takes any device.
        return self.torch.utils.dlpack.to_dlpack(array), 0, False

    def dtype(self, type: int, like: Any) -> Any:
        return getattr(self.torch, NAMES[type])

    def maker(self, like: Any, function: str) -> Maker:
        make, device = getattr(self.torch, function), like.device
        return lambda shape, dtype: make(shape, dtype=dtype, device=device)

    def permute(self, array: Any, axes: Shape) -> Any:
        return array.permute(axes)

    def convert(self, value: Any, type: int, like: Any) -> Any:
        array = self.torch.as_tensor(value, dtype=self.dtype(type, like), device=like.device)
        return array.contiguous() if array is not value else value.contiguous().clone()

    def stream(self, device: int) -> int:
        return int(self.torch.cuda.current_stream(device).cuda_stream)

    def count_version(self, array: Any) -> None:
        """Autograd then refuses to use values that it saved before the write."""
        if not array.is_inference():
            self.torch.autograd.graph.increment_version(array)


class CuPy(Library):
    name = "CuPy"

    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def export(self, array: Any) -> tuple[Any, int, bool]:
        return array.__dlpack__(stream=-1), 0, False

    def maker(self, like: Any, function: str) -> Maker:
        return partial(self.make, getattr(self.cupy, function), like.device.id)

    def make(self, function: Maker, device: int, shape: Shape, dtype: Any) -> Any:
        with self.cupy.cuda.Device(device):
            return function(shape, dtype)

    def convert(self, value: Any, type: int, like: Any) -> Any:
        with self.cupy.cuda.Device(like.device.id):
            return self.cupy.array(value, self.dtype(type, like), order="C")

    def stream(self, device: int) -> int:
        return int(self.cupy.cuda.get_current_stream(device).ptr)


class Standard(Library):
    """Any other library with DLPack. It names no stream, so on a GPU it is asked to order its work
    before the default stream, and a call waits for that."""

    has_streams = permutes = False

    def __init__(self, name: str) -> None:
        self.name = name

    def export(self, array: Any) -> tuple[Any, int, bool]:
        try:
            return array.__dlpack__(max_version=(1, 0)), 0, not self.is_mutable
        except TypeError:  # an older capsule does not tell if it may be written
            return array.__dlpack__(), 0, True

    def dtype(self, type: int, like: Any) -> Any:
        return getattr(like.__array_namespace__(), NAMES[type])

    def maker(self, like: Any, function: str) -> Maker:
        make, device = getattr(like.__array_namespace__(), function), like.device
        return lambda shape, dtype: make(shape, dtype=dtype, device=device)

    def convert(self, value: Any, type: int, like: Any) -> Any:
        dtype = self.dtype(type, like)
        return like.__array_namespace__().asarray(value, dtype=dtype, device=like.device, copy=True)


class Foreign(Standard):
    """One that has no standard way to make an array. On the CPU, NumPy makes them."""

    def dtype(self, type: int, like: Any) -> Any:
        if DEVICES.get(like.__dlpack_device__()[0]) != "cpu":
            raise TypeError(
                f"{self.name} has no __array_namespace__, so Plait cannot make an array"
            )
        return np.dtype(NAMES[type])

    def maker(self, like: Any, function: str) -> Maker:
        return NUMPY.maker(like, function)

    def convert(self, value: Any, type: int, like: Any) -> Any:
        array = np.from_dlpack(value) if hasattr(value, "__dlpack__") else value
        return np.array(array, self.dtype(type, like), order="C")


class Jax(Standard):
    """Its arrays never change once they have been seen, so Plait writes only to new ones."""

    is_mutable = False

    def __init__(self, has_64_bits: bool) -> None:
        super().__init__("JAX")
        self.narrowed = {} if has_64_bits else {F64: F32, C64: C32, I64: I32}

    def storable(self, type: int) -> int:
        return self.narrowed.get(type, type)

    def maker(self, like: Any, function: str) -> Maker:
        zeros = super().maker(like, "zeros")
        # A scalar may be a constant that JAX shares.
        return lambda shape, dtype: zeros(shape, dtype) if shape else zeros((), dtype).copy()


NUMPY = Library()
LIBRARIES = [NUMPY]
_numbers: dict[object, int] = {}


def _number(key: object, make: Callable[[], Library]) -> int:
    if key not in _numbers:
        library = make()
        LIBRARIES.append(library)
        _numbers[key] = LIBRARIES.index(library)
    return _numbers[key]


def _is_of(value: Any, module: str, kind: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def _find_library(value: Any) -> int:
    if _is_of(value, "torch", "Tensor"):
        return _number("torch", Torch)
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack__"):
        return 0
    if _is_of(value, "cupy", "ndarray"):
        return _number("cupy", CuPy)
    if _is_of(value, "jax", "Array"):
        has_64_bits = sys.modules["jax"].config.jax_enable_x64
        return _number(("jax", has_64_bits), partial(Jax, has_64_bits))
    kind = Standard if hasattr(value, "__array_namespace__") else Foreign
    return _number(type(value), partial(kind, type(value).__name__))


def export(value: Any) -> tuple[Any, int, int, bool]:
    """Serves _native for all but Python's numbers and NumPy's usual arrays."""
    number = _find_library(value)
    try:
        contents, type, is_read_only = LIBRARIES[number].export(value)
    except Refusal as refusal:
        return refusal.with_traceback(None), number, 0, False
    except (TypeError, ValueError, BufferError, RuntimeError) as error:
        return Refusal(TypeError, f"cannot be read as an array: {error}"), number, 0, False
    return contents, number, type, is_read_only
