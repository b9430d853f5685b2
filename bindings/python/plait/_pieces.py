"""Shapes and strides: broadcasting, joining axes, sites and ghost cells."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ._arguments import Argument
from ._arrays import Shape
from ._formula import Formula, Parameter
from ._types import SIZES


class Piece(NamedTuple):
    """What becomes one view: an array, or a member of one that holds a list."""

    argument: Argument
    member: int  # of the argument's operands
    type: int
    shape: Shape
    strides: Shape  # in elements, as are the next two
    start: int = 0
    gap: int = 0  # between the components of a site

    @property
    def parameter(self) -> Parameter:
        return self.argument.parameter

    @property
    def label(self) -> str:
        return self.argument.label(self.member)

    def refuse(self, cause: str) -> NoReturn:
        self.argument.refuse(ValueError, cause, self.member)

    def axes(self, start: int, stop: int | None = None) -> "Piece":
        """With only these of its axes."""
        return self._replace(shape=self.shape[start:stop], strides=self.strides[start:stop])


def dense_strides(shape: Shape, order: Sequence[int]) -> Shape:
    """`order` has the axes from the slowest."""
    strides, stride = [0] * len(shape), 1
    for axis in reversed(order):
        strides[axis] = stride
        stride *= shape[axis]
    return tuple(strides)


def piece_of(argument: Argument, member: int, type: int) -> Piece:
    operand = argument.operands[member]
    strides = tuple(stride // SIZES[type] for stride in operand.strides)
    strides = strides or dense_strides(operand.shape, range(len(operand.shape)))
    return Piece(argument, member, type, operand.shape, strides)


def unstack(piece: Piece, axes: int) -> list[Piece]:
    """The members of a list that is held in the first axes of one array."""
    member, places = piece.axes(axes), np.ndindex(*piece.shape[:axes])
    return [member._replace(start=sum(map(operator.mul, at, piece.strides))) for at in places]


def as_sites(piece: Piece) -> Piece:
    """Without the axis of the components, if its parameter has any."""
    components = piece.parameter.extent
    if not components:
        return piece
    if piece.shape[-1:] == (components,):
        return piece.axes(0, -1)._replace(gap=piece.strides[-1])
    if len(piece.shape) != 1 or piece.shape[0] % components:
        piece.refuse(
            f"has the shape {piece.shape}, but sites of {components} components need a last axis"
            f" of {components}, or one axis that is a multiple of it"
        )
    (length,), (gap,) = piece.shape, piece.strides
    return piece._replace(shape=(length // components,), strides=(gap * components,), gap=gap)


def broadcast(pieces: list[Piece]) -> Shape:
    extents: dict[int, tuple[int, Piece]] = {}  # by axis, from the last
    for piece in pieces:
        for axis, extent in enumerate(reversed(piece.shape)):
            known, model = extents.get(axis, (1, piece))
            if known == 1:
                extents[axis] = extent, piece
            elif extent not in (1, known):
                piece.refuse(
                    f"has the shape {piece.shape}, which does not broadcast with"
                    f" {model.shape} of {model.label}"
                )
    return tuple(extents[axis][0] for axis in reversed(range(len(extents))))


def spread(piece: Piece, shape: Shape) -> Shape:
    """Its strides in a shape to which it broadcasts."""
    own = (stride if n > 1 else 0 for n, stride in zip(piece.shape, piece.strides, strict=True))
    strides = (0,) * (len(shape) - len(piece.shape)) + tuple(own)
    if piece.parameter.writes:
        if piece.shape != shape:
            piece.refuse(f"is an output of shape {piece.shape}, but the call has the shape {shape}")
        if 0 not in shape and any(n > 1 and not s for n, s in zip(shape, strides, strict=True)):
            piece.refuse("is an output, but some of its elements share their memory")
    return strides


def find_order(pieces: list[Piece], shape: Shape) -> list[int]:
    """The axes from the slowest, in an output or else in the first array that is not repeated."""
    axes = range(len(shape))
    for piece in sorted(pieces, key=lambda piece: not piece.parameter.writes):
        if piece.shape == shape:
            steps = {axis: abs(piece.strides[axis]) for axis in axes if shape[axis] > 1}
            if all(steps.values()):
                long = iter(sorted(steps, key=steps.__getitem__, reverse=True))
                return [next(long) if axis in steps else axis for axis in axes]
    return list(axes)


def merge(shape: Shape, axes: Sequence[int], strides: list[Shape]) -> list[tuple[int, int]]:
    """Joins neighbours among these axes that are contiguous in all arrays. Gives the extent of each
    that remains, and the axis whose stride it has."""
    merged: list[tuple[int, int]] = []
    for axis in axes:
        extent = shape[axis]
        if extent == 0:
            return [(0, axis)]
        if extent == 1:
            continue
        if merged and all(s[merged[-1][1]] == s[axis] * extent for s in strides):
            extent *= merged.pop()[0]
        merged.append((extent, axis))
    return merged


def inner_axes(kernel: str, axis: Any, count: int) -> list[int]:
    """Those that the argument `axis` names."""
    if axis is None:
        return list(range(count))
    axes = []
    for given in axis if isinstance(axis, tuple) else (axis,):
        if isinstance(given, bool) or not hasattr(given, "__index__"):
            raise TypeError(f"{kernel}: argument 'axis' must be an integer or a tuple of integers")
        if not -count <= given < count:
            raise ValueError(
                f"{kernel}: argument 'axis' is {axis}, but the arrays have {count} axes"
            )
        axes.append(given % count)
    if len(set(axes)) < len(axes):
        raise ValueError(f"{kernel}: argument 'axis' is {axis}, which repeats an axis")
    return sorted(axes)


class Ghosts:
    """Finds the interior of each shifted input. It has the ghost cells that its own neighbours
    need, or else on both sides those of the formula's furthest. `inner` are the formula's axes."""

    def __init__(self, formula: Formula, pieces: list[Piece], inner: list[int], count: int) -> None:
        self.inner, self.count = inner, count
        reaches = [reach for p in formula.parameters for reach in (p.before, p.after)]
        self.widest = self._by_axis([max(along) for along in zip(*reaches, strict=True)])
        extents: dict[int, list[int]] = {axis: [] for axis in inner}
        for piece in pieces:
            p, missing = piece.parameter, count - len(piece.shape)
            if p.has_ghosts and missing:
                piece.refuse(f"is shifted, so it needs all {count} axes of the call")
            before, after = self._by_axis(p.before), self._by_axis(p.after)
            for axis, extent in enumerate(piece.shape, missing):
                if axis in extents and (p.has_ghosts or p.writes or extent != 1):
                    extents[axis].append(max(extent - before[axis] - after[axis], 0))
        self.extents = {axis: min(found) for axis, found in extents.items() if found}

    def _by_axis(self, counts: Sequence[int]) -> list[int]:
        known = dict(zip(self.inner, counts, strict=False))
        return [known.get(axis, 0) for axis in range(self.count)]

    def interior(self, piece: Piece) -> Piece:
        p = piece.parameter
        if not p.has_ghosts:
            return piece
        shape = tuple(self.extents.get(axis, extent) for axis, extent in enumerate(piece.shape))
        own = self._by_axis(p.before), self._by_axis(p.after)
        for before, after in (self.widest, self.widest), own:
            needed = tuple(map(sum, zip(shape, before, after, strict=True)))
            if piece.shape == needed:
                start = piece.start + sum(map(operator.mul, before, piece.strides))
                return piece._replace(shape=shape, start=start)
        piece.refuse(
            f"has the shape {piece.shape}, but needs {needed}: {shape} and its ghost cells"
        )
