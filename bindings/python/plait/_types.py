"""Element types, numbered as plait_type is, and how they combine."""

from collections.abc import Iterable

F16, BF16, F32, F64, C16, CBF16, C32, C64, I32, I64 = range(1, 11)
OTHER_INTEGER, BOOLEAN = 100, 101  # arrays of these are converted

# As the array libraries spell them.
NAMES = {
    F16: "float16",
    BF16: "bfloat16",
    F32: "float32",
    F64: "float64",
    C16: "complex32",
    C32: "complex64",
    C64: "complex128",
    I32: "int32",
    I64: "int64",
    OTHER_INTEGER: "an integer type",
    BOOLEAN: "bool",
}
SIZES = {F16: 2, BF16: 2, F32: 4, F64: 8, C16: 4, C32: 8, C64: 16, I32: 4, I64: 8}


def is_floating(type: int) -> bool:
    return type < I32


def is_complex(type: int) -> bool:
    return C16 <= type <= C64


def real_of(type: int) -> int:
    """The type of a part. Integers compute in f64."""
    return type - (C16 - F16) if is_complex(type) else type if is_floating(type) else F64


def complex_of(type: int) -> int:
    """Few libraries have pairs of halves, so they come only from those that were given."""
    return type if is_complex(type) else C64 if real_of(type) == F64 else C32


def promote(types: Iterable[int]) -> int:
    """The least floating type that holds them all; f64 if there are none."""
    kinds = {type if is_floating(type) else F64 for type in types} or {F64}
    if len(kinds) == 1:
        return kinds.pop()
    real = max(F32, *map(real_of, kinds))
    return complex_of(real) if any(map(is_complex, kinds)) else real
