"""Makes the plan for a call's arguments. _native keeps to it for all that are laid out alike."""

import struct
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from . import _native
from ._arguments import Argument, Home, check_argument, find_home
from ._arrays import ARRAY, LIBRARIES, NUMBER, Library, Maker, Operand, Shape
from ._context import flush, remember, thread
from ._formula import Formula, reverse_axes
from ._kernel import Caller
from ._layout import Layout, NeedsCopy, NewArray
from ._signature import choose_types, find_conversions, fit_formula
from ._types import I64, NAMES

MOST_CACHED_VIEWS = 512


class Make(NamedTuple):
    operand: int
    function: Maker
    shape: Shape
    dtype: Any
    type: int
    stretches: bool


def make_plan(
    caller: Caller, fields: list[Any], lists: bytes, axis: Any, key: object, runs: bool
) -> object:
    """`lists` has a `struct list` of native/caller.c for each argument."""
    operands = [Operand(*operand) for operand in fields]
    formula = caller._formula_for(operands)
    parameters = {p.name: p for p in formula.parameters}
    named, first = {}, 0
    for name, (count, rows) in zip(caller._names, struct.iter_unpack("nn", lists), strict=True):
        last = first + (1 if count < 0 else count)
        own = operands[first:last]
        named[name] = Argument(caller.__name__, parameters[name], own, first, count >= 0, rows)
        first = last
    context = thread.context
    try:
        plan, can_keep = _plan(formula, list(named.values()), operands, axis)
    except (TypeError, ValueError):
        if runs and context._all_reduce:
            context._code(formula, "cpu").fail_on_all_ranks()
        raise
    if can_keep:
        remember(context._plans, key, plan)
    return plan


def _plan(
    formula: Formula, given: list[Argument], operands: list[Operand], axis: Any
) -> tuple[object, bool]:
    named = {argument.parameter.name: argument for argument in given}
    arguments = [named[p.name] for p in formula.parameters]
    for argument in given:
        check_argument(argument)
    home = find_home(arguments)
    conversions = find_conversions(arguments)
    if conversions:
        return _Converter(given, operands, conversions, home), True

    types = choose_types(formula, arguments, home.library)
    like = operands[home.like].value
    tables = []

    def upload(offsets: Any) -> int:
        if home.device != "cpu" and home.library.storable(I64) != I64:
            raise ValueError(f"{given[0].kernel}: argument 'axis' needs 64-bit integers here")
        tables.append(offsets if home.device == "cpu" else home.library.convert(offsets, I64, like))
        return _native.address(tables[-1])

    numbers = home.library is LIBRARIES[0]
    try:
        layout = Layout(
            formula, arguments, types, axis, home.device, upload, numbers, home.library.permutes
        )
    except NeedsCopy as need:
        return _Converter(given, operands, dict([need.args]), home), True

    type_of = {a.parameter.name: type for a, type in zip(arguments, types, strict=True)}
    makes, returns = [], []
    for argument in given:
        p, type = argument.parameter, type_of[argument.parameter.name]
        if p.writes and not argument.is_sequence and not argument.arrays:
            new = layout.new.get(argument.first)
            if new:
                # A call that is skipped leaves its outputs alone.
                maker = home.library.maker(like, "zeros" if "skip" in formula.words else "empty")
                function, dtype = _order(maker, home.library, new), home.library.dtype(type, like)
                makes.append(Make(argument.first, function, new.shape, dtype, type, p.is_vector))
            returns.append((argument.first, 0 if new else type))

    on_gpu = [o for o in operands if o.kind == ARRAY and o.device != "cpu"]
    libraries = {LIBRARIES[operand.library] for operand in on_gpu}
    stream = partial(_find_stream, libraries, on_gpu[0].place[1]) if on_gpu else None
    unbindable = None
    if makes and not home.library.is_mutable:
        unbindable = f"{given[0].kernel}: each run would change the same {home.library.name} array"
    formula = fit_formula(formula, arguments, types)
    if formula.names_axes and len(layout.axes) > 1:
        formula = reverse_axes(formula, len(layout.axes))
    plan = _native.Plan(
        thread.context._code(formula, home.device),
        tuple(layout.views),
        tuple(makes),
        tuple(returns),
        stream,
        _note_writes(given),
        unbindable,
        tables,
        not all(library.has_streams for library in libraries),
        min(layout.work, 1 << 62),
    )
    return plan, not tables and len(layout.views) <= MOST_CACHED_VIEWS


def _order(make: Maker, library: Library, new: NewArray) -> Maker:
    if new.order == tuple(range(len(new.order))):
        return make
    back = tuple(map(new.order.index, range(len(new.order))))
    return lambda shape, dtype: library.permute(
        make(tuple(shape[a] for a in new.order), dtype), back
    )


def _find_stream(libraries: set[Library], device: int) -> int:
    streams = {library.stream(device) for library in libraries}
    if len(streams) > 1:
        names = " and ".join(sorted(library.name for library in libraries))
        raise ValueError(
            f"the arrays of {names} are on different streams; make one current in both"
        )
    return streams.pop()


def _note_writes(arguments: list[Argument]) -> Callable[[list[Any]], None] | None:
    notes = [
        (argument.first + member, note)
        for argument in arguments
        for member, operand in enumerate(argument.operands)
        if argument.parameter.writes and (note := LIBRARIES[operand.library].note_write)
    ]

    def note_all(values: list[Any]) -> None:
        for number, note in notes:
            note(values[number])

    return note_all if notes else None


class _Converter:
    """Stands for a plan: it gives the arguments with which the call starts again."""

    def __init__(
        self, given: list[Argument], operands: list[Operand], types: dict[int, int], home: Home
    ) -> None:
        self.groups = [(a.first, len(a.operands), a.is_sequence) for a in given]
        self.steps = []
        self.unbindable = ""
        for argument in given:
            for number, operand in enumerate(argument.operands, argument.first):
                if number not in types:
                    continue
                is_number = operand.kind == NUMBER
                library = home.library if is_number else LIBRARIES[operand.library]
                type = library.storable(types[number])
                self.steps.append((number, library, type, home.like if is_number else number))
                is_array = not is_number and hasattr(operand.value, "__dlpack__")
                if is_array and not argument.parameter.is_index:
                    self.unbindable = (
                        f"{argument.kernel}: argument {argument.label(number - argument.first)}"
                        f" would be copied, and later changes lost;"
                        f" pass a dense array of {NAMES[type]}"
                    )

    def __call__(self, values: list[Any], binds: bool) -> tuple[Any, ...]:
        if binds and self.unbindable:
            raise TypeError(self.unbindable)
        flush()
        converted = list(values)
        for number, library, type, like in self.steps:
            converted[number] = library.convert(values[number], type, values[like])
        return tuple(
            converted[first : first + count] if is_sequence else converted[first]
            for first, count, is_sequence in self.groups
        )
