"""Contexts: the settings of calls, with a plait_context for each device. Each thread has one."""

import operator
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from . import _native
from ._formula import Formula, reader
from ._mpi import AllReduce

MOST_CACHED = 512  # plans, and kernels


def remember(cache: dict[Any, Any], key: object, value: object) -> None:
    if len(cache) >= MOST_CACHED:
        for old in list(cache)[: MOST_CACHED // 2]:
            cache.pop(old, None)
    cache[key] = value


class Context:
    """Settings for the calls that this thread makes inside `with`, on any device.

    reproducible: a reduction's bits depend on the values alone. None follows $PLAIT_REPRODUCIBLE.
    comm: an mpi4py communicator, over whose ranks reductions then go. Making and closing the
        context are collective.
    position_offset: what a formula's `position` is at the first element.

    A context keeps its compiled kernels, so make it once and enter it as often as needed. Threads
    may share one, and then take turns.
    """

    def __init__(
        self, *, reproducible: bool | None = None, comm: Any = None, position_offset: int = 0
    ) -> None:
        self._reproducible = None if reproducible is None else bool(reproducible)
        self._position_offset = operator.index(position_offset)
        self._all_reduce = None if comm is None else AllReduce(comm)
        self._devices: dict[str, _native.Device] = {}
        self._codes: dict[tuple[str, str], _native.Code] = {}
        self._plans: dict[object, object] = {}
        self._reproducing: Context | None = None
        self._defers = False

    def __enter__(self) -> Self:
        flush()
        thread.outer.append(thread.context)
        thread.use(self)
        return self

    def __exit__(self, *exception: object) -> None:
        thread.use(thread.outer.pop())

    def close(self) -> None:
        """Frees what it has kept, and its duplicate of the communicator."""
        if self._reproducing:
            self._reproducing.close()
        for cache in (self._plans, self._codes, self._devices):
            cache.clear()
        if self._all_reduce:
            self._all_reduce.close()

    def _defer(self, on: bool) -> None:
        self._defers = on
        for device in list(self._devices.values()):
            device.defer(on)

    def _code(self, formula: Formula, device: str) -> _native.Code:
        code = self._codes.get((device, formula.text))
        if code is None:
            if device not in self._devices:
                settings = self._reproducible, self._position_offset, self._all_reduce
                self._devices[device] = _native.Device(device, *settings)
                self._devices[device].defer(self._defers)
            code = formula.load(self._devices[device])
            remember(self._codes, (device, formula.text), code)
        return code


class _Thread(threading.local):
    def __init__(self) -> None:
        self.outer: list[Context] = []
        self.use(Context())

    def use(self, context: Context) -> None:
        self.context = context
        self.plans = context._plans  # _native looks here


thread = _Thread()


def reproducible() -> Context:
    """The present context in reproducible mode: `with plait.reproducible(): ...`."""
    context = thread.context
    if context._reproducible:
        return context
    if context._reproducing is None:
        context._reproducing = Context(reproducible=True, position_offset=context._position_offset)
        context._reproducing._all_reduce = context._all_reduce
    return context._reproducing


@contextmanager
def deferred() -> Iterator[None]:
    """Inside `with plait.deferred():`, calls may wait in a queue, and neighbours run as one pass.

    Until the block ends, a call returns a value, or `flush` is called, only Plait's calls on the
    present context may read or write the arrays that they were given.
    """
    context = thread.context
    before = context._defers
    context._defer(True)
    try:
        yield
    finally:
        context._defer(before)


def flush() -> None:
    """Runs the calls that have been deferred."""
    if thread.context._defers:
        thread.context._defer(True)


def set_threads(threads: int) -> None:
    """Sets the most CPU threads that a call uses, for the whole process. 0 restores the default."""
    _native.set_threads(threads)


def get_threads() -> int:
    """The most CPU threads that a call uses."""
    return reader().units()
