"""Arrays to views: grids, batches along an axis, lists, and the layout of new arrays."""

import math
import operator
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ._arguments import Argument
from ._arrays import ARRAY, Shape
from ._formula import Formula
from ._pieces import (
    Ghosts,
    Piece,
    as_sites,
    broadcast,
    dense_strides,
    find_order,
    inner_axes,
    merge,
    piece_of,
    spread,
    unstack,
)
from ._types import SIZES

HOST, DEVICE_POINTER = 1, 2
SINGLE, STRIDED, OFFSETS, VALUE, LIST = 1, 2, 4, 5, 6
MOST_AXES = 4


class View(NamedTuple):
    """A plait_view, without its address."""

    operand: int  # of a list: the number of its first member's view
    type: int
    memory: int = HOST
    layout: int = SINGLE
    bytes: int = 0  # from the operand's first element
    length: int = 1
    inc: int = 1
    members: int = 1
    stride: int = 0
    offsets: int = 0
    first: int = 0  # these three are a grid's plait_shape
    extents: Shape = ()
    strides: Shape = ()
    stretches: bool = False
    components: int = 0  # of a site
    gap: int = 0


class NeedsCopy(Exception):
    """No view fits the input with this number and type."""


class NewArray(NamedTuple):
    shape: Shape
    order: Shape  # its axes, from the slowest


class Layout:
    """The views of a call: `views`, one for each argument and then the members of lists.

    `upload` gives the address of a table of offsets on the call's device. `numbers` says whether a
    single result is returned as a Python number, and `permutes` whether a new array may lie in any
    order."""

    def __init__(
        self,
        formula: Formula,
        arguments: list[Argument],
        types: list[int],
        axis: Any,
        device: str,
        upload: Callable[[Any], int],
        numbers: bool,
        permutes: bool,
    ) -> None:
        self.kernel, self.device, self.upload = arguments[0].kernel, device, upload
        self.new: dict[int, NewArray] = {}  # by operand
        self.has_tables = False
        typed = list(zip(arguments, types, strict=True))
        self.counts = self._count_lists(arguments)
        vectors = {a.parameter.name: self._pieces(a, t) for a, t in typed if a.parameter.is_vector}
        models = [m for a, t in typed if a.parameter.is_along for m in self._model(a, t, vectors)]
        count = max((len(piece.shape) for piece in models), default=0)
        inner = inner_axes(self.kernel, axis, count)
        if formula.names_axes:
            if models and len(inner) < formula.axes:
                models[0].refuse(f"has too few axes: the formula names {formula.axes}")
            interior = Ghosts(formula, models, inner, count).interior
            models = list(map(interior, models))
            vectors = {name: list(map(interior, pieces)) for name, pieces in vectors.items()}
        self.shape = broadcast(models)
        self.order = find_order(models, self.shape)
        self.outer = [axis for axis in range(len(self.shape)) if axis not in inner]
        self.batch = tuple(self.shape[axis] for axis in self.outer)
        if not vectors:
            scalars = [piece_of(a, 0, t) for a, t in typed if a.arrays]
            self.batch = broadcast([self._leading(piece) for piece in scalars])

        for argument, type in typed:
            if argument.parameter.is_vector and argument.is_absent:
                if not models:
                    argument.refuse(TypeError, "is missing, and no other vector gives its shape")
                vectors[argument.parameter.name] = self._new_vectors(argument, type, permutes)
        along = [p for pieces in vectors.values() for p in pieces if p.parameter.is_along]
        inner = inner if formula.is_ordered else [axis for axis in self.order if axis in inner]
        if formula.names_axes:
            self.axes = [(self.shape[axis], axis) for axis in inner]
        else:
            self.axes = merge(self.shape, inner, [spread(piece, self.shape) for piece in along])
        if len(self.axes) > MOST_AXES:
            raise ValueError(
                f"{self.kernel}: the arrays have {len(self.axes)} axes that are not contiguous in"
                f" all of them, and Plait takes {MOST_AXES}; make some of them contiguous"
            )
        self.work = math.prod(self.shape) * len(along)

        self.views: list[View] = []
        members: list[View] = []
        for argument, type in typed:
            p = argument.parameter
            if not p.is_vector:
                self.views.append(self._scalar_view(argument, type, numbers))
                continue
            view_of = self._vector_view if p.is_along else self._indexed_view
            views = [view_of(piece) for piece in vectors[p.name]]
            if p.indices:
                first = len(arguments) + len(members)
                members += views
                views = [View(first, type, layout=LIST, length=0, members=len(views))]
            self.views += views
        self.views += members
        if self.has_tables:
            _check_overlap(arguments)

    # ---- Lists ----

    def _count_lists(self, arguments: list[Argument]) -> dict[str, int]:
        """The numbers of values of j and of k, from the first arguments to show them."""
        counts: dict[str, int] = {}
        lists = [a for a in arguments if a.parameter.indices and not a.is_absent]
        for argument in sorted(lists, key=lambda a: not a.parameter.is_vector):
            p, members, rows = argument.parameter, len(argument.operands), argument.rows
            if argument.is_sequence:
                shape: Shape = (rows, members // rows) if rows else (members,)
            else:
                shape = argument.operands[0].shape
                if p.is_vector and len(shape) < len(p.indices):
                    argument.refuse(TypeError, "must be a list of arrays, or an array of them")
            if len(shape) < len(p.indices):
                continue  # it is flat, row after row
            own = shape[: len(p.indices)] if p.is_vector else shape[-len(p.indices) :]
            known = tuple(map(counts.setdefault, p.indices, own))
            if p.is_vector and own != known:
                had, needed = (" x ".join(map(str, sizes)) for sizes in (own, known))
                argument.refuse(ValueError, f"is a list of {had}, but the others need {needed}")
        return counts

    def _entries(self, argument: Argument) -> Shape:
        """The axes that a list or a fixed array adds."""
        p = argument.parameter
        if any(index not in self.counts for index in p.indices):
            argument.refuse(TypeError, "is a list whose length no other argument gives")
        fixed = (p.extent,) if p.extent and not p.is_vector else ()
        return tuple(self.counts[index] for index in p.indices) + fixed

    # ---- Vectors ----

    def _pieces(self, argument: Argument, type: int) -> list[Piece]:
        if argument.is_absent:
            return []
        pieces = [piece_of(argument, member, type) for member in range(len(argument.operands))]
        stacked = 0 if argument.is_sequence else len(argument.parameter.indices)
        return list(map(as_sites, unstack(pieces[0], stacked) if stacked else pieces))

    def _model(self, argument: Argument, type: int, vectors: dict[str, list[Piece]]) -> list[Piece]:
        """What shows an argument's shape. A stack of no vectors has one too."""
        pieces = vectors[argument.parameter.name]
        if pieces or argument.is_absent or argument.is_sequence:
            return pieces
        return [as_sites(piece_of(argument, 0, type).axes(len(argument.parameter.indices)))]

    def _new_array(
        self, argument: Argument, type: int, shape: Shape, order: Sequence[int]
    ) -> Piece:
        self.new[argument.first] = NewArray(shape, tuple(order))
        return Piece(argument, 0, type, shape, dense_strides(shape, order))

    def _new_vectors(self, argument: Argument, type: int, permutes: bool) -> list[Piece]:
        entries = self._entries(argument)
        own = self.order if permutes else range(len(self.shape))
        shape = entries + self.shape + argument.parameter.own_axes
        order = [*range(len(entries)), *(len(entries) + axis for axis in own)]
        order += range(len(order), len(shape))
        return list(
            map(as_sites, unstack(self._new_array(argument, type, shape, order), len(entries)))
        )

    def _view(self, piece: Piece, strides: Shape, length: int, inc: int) -> View:
        """A view whose members have these strides along the axes of the batch."""
        operand = piece.argument.operands[piece.member]
        device = operand.device if operand.kind == ARRAY else self.device
        memory = HOST if device == "cpu" else DEVICE_POINTER
        start = piece.start * SIZES[piece.type]
        number = piece.argument.first + piece.member
        view = View(number, piece.type, memory, SINGLE, start, length, inc if length > 1 else 1)
        if piece.parameter.is_vector and piece.parameter.extent:
            view = view._replace(components=piece.parameter.extent, gap=piece.gap)
        axes = merge(self.batch, range(len(self.batch)), [strides])
        if not axes or not (piece.parameter.writes or any(strides)):
            return view
        view = view._replace(members=math.prod(self.batch))
        if len(axes) == 1:
            return view._replace(layout=STRIDED, stride=strides[axes[0][1]])
        if device != self.device:
            raise NeedsCopy(number, piece.type)
        self.has_tables = True
        steps = np.ix_(
            *(np.arange(extent, dtype=np.int64) * strides[axis] for extent, axis in axes)
        )
        return view._replace(layout=OFFSETS, offsets=self.upload(np.ravel(sum(steps))))

    def _vector_view(self, piece: Piece) -> View:
        p = piece.parameter
        steps = piece.strides if p.has_ghosts else spread(piece, self.shape)
        members = tuple(steps[axis] for axis in self.outer)
        strides = tuple(steps[axis] for _, axis in self.axes)
        extents = tuple(n + p.before[d] + p.after[d] for d, (n, _) in enumerate(self.axes))
        start = piece.start - sum(map(operator.mul, p.before, strides))
        if len(self.axes) <= 1:
            length, inc = math.prod(extents), sum(strides)
            return self._view(piece._replace(start=start), members, length, inc)._replace(
                stretches=True
            )
        # A grid counts its axes from the fastest, and lies in a vector that spans it.
        reaches = [
            max(extent - 1, 0) * stride for extent, stride in zip(extents, strides, strict=True)
        ]
        first = -sum(reach for reach in reaches if reach < 0)
        length = 1 + sum(map(abs, reaches)) if all(extents) else 0
        view = self._view(piece._replace(start=start - first), members, length, 1)
        return view._replace(first=first, extents=extents[::-1], strides=strides[::-1])

    def _indexed_view(self, piece: Piece) -> View:
        """Indices run along its last axis. Any others belong to the batch."""
        if not 1 <= len(piece.shape) <= 1 + len(self.batch):
            piece.refuse(f"is reached through an index, so it needs 1 axis, not {len(piece.shape)}")
        return self._view(
            piece, self._across_batch(piece.axes(0, -1)), piece.shape[-1], piece.strides[-1]
        )

    # ---- Scalars and results ----

    def _leading(self, piece: Piece) -> Piece:
        """A scalar argument without the axes of its entries."""
        entries = self._entries(piece.argument)
        if piece.shape == (math.prod(entries),) and len(entries) > 1:
            return piece.axes(0, 0)
        axes = len(piece.shape) - len(entries)
        if axes < 0 or piece.shape[axes:] != entries:
            piece.refuse(f"has the shape {piece.shape}, which must end in {entries}")
        return piece.axes(0, axes)

    def _across_batch(self, piece: Piece) -> Shape:
        if math.prod(piece.shape) == math.prod(self.batch) == 1:
            return (0,) * len(self.batch)
        pairs = zip(reversed(piece.shape), reversed(self.batch), strict=False)
        fits = len(piece.shape) <= len(self.batch) and all(own in (1, n) for own, n in pairs)
        if not fits or (piece.parameter.writes and piece.shape != self.batch):
            wanted = f"the batch has the shape {self.batch}"
            piece.refuse(
                f"has the shape {piece.shape}, but "
                + (wanted if self.batch else "is a scalar; for a batch, give 'axis'")
            )
        return spread(piece, self.batch)

    def _scalar_view(self, argument: Argument, type: int, numbers: bool) -> View:
        p, entries = argument.parameter, self._entries(argument)
        if argument.arrays:
            piece = piece_of(argument, 0, type)
        elif not p.writes:
            return View(argument.first, type, layout=VALUE)
        elif not self.batch + entries and (numbers or p.reads):
            return View(argument.first, type)
        elif p.reads:
            argument.refuse(
                TypeError, f"is an output, so it must be an array of shape {self.batch}"
            )
        else:
            shape = self.batch + entries
            piece = self._new_array(argument, type, shape, range(len(shape)))
        leading = self._leading(piece)
        axes = merge(piece.shape, range(len(leading.shape), len(piece.shape)), [piece.strides])
        if len(axes) > 1:
            if p.writes:
                piece.refuse("is an output whose entries are not evenly spaced")
            raise NeedsCopy(argument.first, type)
        inc = piece.strides[axes[0][1]] if axes else 1
        return self._view(piece, self._across_batch(leading), math.prod(entries), inc)


def _check_overlap(arguments: list[Argument]) -> None:
    """Plait does not look inside tables of offsets. NumPy needs only the addresses to do so."""
    arrays = []
    for argument in arguments:
        for member, o in enumerate(argument.operands):
            if o.kind == ARRAY and 0 not in o.shape:
                facts = {"data": (o.address, True), "shape": o.shape, "strides": o.strides or None}
                facts |= {"typestr": f"|V{SIZES[o.type]}", "version": 3}  # type: ignore[dict-item]
                array = np.asarray(SimpleNamespace(__array_interface__=facts))
                arrays.append((argument, member, facts, array))
    for output, member, facts, array in arrays:
        for other, number, other_facts, other_array in arrays if output.parameter.writes else ():
            is_input = not other.parameter.writes
            if array is other_array or (is_input and facts == other_facts):
                continue
            if np.shares_memory(array, other_array):
                output.refuse(
                    ValueError, f"is an output that overlaps {other.label(number)}", member
                )
