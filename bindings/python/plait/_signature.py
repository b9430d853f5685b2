"""The types of a call: which inputs have to be converted, and what the new outputs are."""

import re
from functools import cache, lru_cache

import numpy as np

from ._arguments import Argument
from ._arrays import ARRAY, NUMBER, Library, Operand
from ._context import Context
from ._formula import Formula, Parameter
from ._kernel import Kernel
from ._types import (
    BOOLEAN,
    F32,
    F64,
    I32,
    I64,
    NAMES,
    SIZES,
    complex_of,
    is_complex,
    is_floating,
    promote,
    real_of,
)


def _vector_types(arguments: list[Argument]) -> list[int]:
    vectors = [a for a in arguments if a.parameter.is_vector and not a.parameter.is_index]
    return [operand.type for argument in vectors for operand in argument.arrays]


def _is_addressable(operand: Operand) -> bool:
    """Whether Plait can count its strides in elements."""
    size = SIZES[operand.type]
    axes = zip(operand.shape, operand.strides, strict=False)
    whole = all(stride % size == 0 for extent, stride in axes if extent > 1)
    return 0 in operand.shape or (operand.is_aligned and whole)


def _needed_type(argument: Argument, member: int, common: int) -> int:
    p, operand = argument.parameter, argument.operands[member]
    if p.is_integer:
        is_wrong = is_floating(operand.type) or (p.is_index and operand.type == BOOLEAN)
        if is_wrong and 0 not in operand.shape:  # NumPy takes [] for floats
            had = (
                "is a number" if operand.kind == NUMBER else f"has the dtype {NAMES[operand.type]}"
            )
            argument.refuse(TypeError, f"{had}, but must be an array of integers", member)
        narrow = all(other.type == I32 for other in argument.operands)
        return I32 if narrow else I64
    if p.is_position:
        return operand.type if operand.type in (I32, I64) else I64
    if p.is_real and is_complex(operand.type):
        argument.refuse(TypeError, "is complex, but must be real", member)
    if not p.is_vector:
        return promote([operand.type])
    # A number takes the precision of the arrays, as in NumPy.
    own = promote(array.type for array in argument.arrays) if argument.arrays else real_of(common)
    return complex_of(own) if any(is_complex(o.type) for o in argument.operands) else own


def find_conversions(arguments: list[Argument]) -> dict[int, int]:
    """The type of the copy that each of these operands needs, by its number."""
    common = promote(_vector_types(arguments))
    conversions = {}
    for argument in arguments:
        p, needed = argument.parameter, 0
        for member, operand in enumerate(argument.operands):
            if argument.is_absent:
                continue
            # All members of a list need the same type, so only the checks are repeated.
            if not needed or p.is_integer or p.is_real:
                needed = _needed_type(argument, member, common)
            if operand.kind == NUMBER and not p.is_vector:
                continue
            if operand.kind == ARRAY and operand.type == needed and _is_addressable(operand):
                continue
            if p.writes and operand.type == needed:
                argument.refuse(ValueError, "is an output, but is not aligned", member)
            if p.writes:
                cause = f"is an output of {NAMES[operand.type]}, where {NAMES[needed]} is needed"
                argument.refuse(TypeError, cause, member)
            conversions[argument.first + member] = needed
    return conversions


_TOO_REAL = re.compile(
    r"cannot store a complex value in '(\w+)'|argument '(\w+)' has type \w+, but the result is comp"
)


@cache
def _rehearsals() -> Context:
    return Context()


def _stand_in(p: Parameter, axes: int, is_complex: bool) -> object:
    dtype = np.int64 if p.is_integer or p.is_position else np.complex128 if is_complex else float
    own = [1 + p.before[d] + p.after[d] for d in range(max(axes, 1) if p.is_along else p.is_vector)]
    return np.zeros((1,) * len(p.indices) + (*own, *p.own_axes), dtype)


@lru_cache(256)
def _find_complex(formula: Formula, given: frozenset[str], free: frozenset[str]) -> frozenset[str]:
    """Those of the free outputs that are complex when the given arguments are. Only Plait's types
    can tell, so this binds tiny arrays until it finds no output too real."""
    kernel, found = Kernel(formula.loosened), frozenset[str]()
    while True:
        try:
            with _rehearsals():
                complex_ones = given | found
                kernel.bind(
                    *(
                        _stand_in(p, formula.axes, p.name in complex_ones)
                        for p in formula.parameters
                    )
                )
            return found
        except TypeError as error:
            match = _TOO_REAL.search(str(error))
            if not match or (name := match[1] or match[2]) not in free - found:
                return found  # the call itself will say what is wrong
            found |= {name}


def choose_types(formula: Formula, arguments: list[Argument], library: Library) -> list[int]:
    """The type of each argument, once none needs a conversion."""
    vectors = _vector_types(arguments)
    common = promote(vectors or [o.type for argument in arguments for o in argument.arrays])
    shared = [o.type for a in arguments if a.parameter.shares_type for o in a.arrays]
    # A count in f32 would be wrong past 2^24.
    precision = F64 if real_of(common) == F64 or "count" in formula.words else F32

    types, free = {}, set()
    for argument in arguments:
        p = argument.parameter
        if argument.operands and not argument.is_absent:
            types[p.name] = argument.operands[0].type
        elif p.is_integer or p.is_position:
            types[p.name] = library.storable(I64)
        elif p.shares_type and not p.is_real and any(map(is_complex, shared)):
            types[p.name] = complex_of(common)
        else:
            types[p.name] = library.storable(real_of(common) if p.is_vector else precision)
        if p.writes and not argument.arrays and not (p.is_real or p.is_integer or p.is_position):
            free.add(p.name)

    given = frozenset(name for name, type in types.items() if is_complex(type))
    if free and (given or "complex" in formula.words):
        for name in _find_complex(formula, given, frozenset(free)):
            types[name] = complex_of(types[name])
    return [types[argument.parameter.name] for argument in arguments]


def fit_formula(formula: Formula, arguments: list[Argument], types: list[int]) -> Formula:
    """The formula, loosened if the vectors that should share a type do not."""
    shared = [
        (a.parameter, t) for a, t in zip(arguments, types, strict=True) if a.parameter.shares_type
    ]
    parts = {real_of(type) for _, type in shared}
    wholes = {type for p, type in shared if not p.is_real}
    return formula if len(parts) <= 1 and len(wholes) <= 1 else formula.loosened
