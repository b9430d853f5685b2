"""Kernels as Python callables: the built-ins, and those from text."""

import inspect
import textwrap
from collections.abc import Sequence
from functools import cache, lru_cache
from keyword import iskeyword
from typing import Any

from . import _native
from ._arrays import Operand
from ._formula import Formula, compile_all, reader

BUILTINS = frozenset(_native.builtins())

STRETCHES, LIST_LEVEL = 1, 2  # the roles of native/caller.c


class Caller(_native.Caller):
    """What a plan is made for."""

    def __init__(self, name: str, names: Sequence[str], roles: Sequence[int]) -> None:
        numbers = {"axis": -1} | {name + "_": i for i, name in enumerate(names) if iskeyword(name)}
        super().__init__(name, numbers | {name: i for i, name in enumerate(names)}, bytes(roles))
        self.__name__ = name
        self._names = names

    def _formula_for(self, operands: list[Operand]) -> Formula:
        """Its parameters are `_names`, in any order."""
        raise NotImplementedError


class Kernel(Caller):
    """A formula that can be called, with its parameters and results by position or by keyword.

    It returns the outputs that were left out: nothing, one value or a tuple. With `axis`, it works
    along those axes only, and the others make a batch.
    """

    def __init__(self, formula: Formula) -> None:
        parameters = formula.parameters
        is_plain = not formula.names_axes and not any(p.is_vector and p.extent for p in parameters)
        roles = [
            STRETCHES * (is_plain and p.is_along) + LIST_LEVEL * p.is_vector * len(p.indices)
            for p in parameters
        ]
        super().__init__(formula.name, [p.name for p in parameters], roles)
        self._formula = formula
        self.__doc__ = _document(formula)

    def _formula_for(self, operands: list[Operand]) -> Formula:
        return self._formula

    @property
    def formula(self) -> str:
        """Its text."""
        return self._formula.text

    @property
    def __signature__(self) -> inspect.Signature:
        listed: list[inspect.Parameter] = []
        default: Any = None
        for p in reversed(self._formula.parameters):
            default = inspect.Parameter.empty if p.reads else default
            name = p.name + "_" * iskeyword(p.name)
            kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
            listed.insert(0, inspect.Parameter(name, kind, default=default))
        if "axis" not in self._names:
            listed.append(inspect.Parameter("axis", inspect.Parameter.KEYWORD_ONLY, default=None))
        return inspect.Signature(listed)

    def __repr__(self) -> str:
        return f"<plait kernel {self.__name__}{self.__signature__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        file = self._formula.file
        return (kernel, (self.formula, file)) if file else (builtin, (self.__name__,))


def _document(formula: Formula) -> str:
    """The comment above the kernel, and then its text."""
    start = next(token.start for token in formula.tokens if token.text == "kernel")
    above = formula.text[:start].splitlines(keepends=True)
    indent = above.pop() if above and not above[-1].endswith(("\r", "\n")) else ""
    comment: list[str] = []
    while above and above[-1].lstrip().startswith("#"):
        comment.insert(0, above.pop().lstrip()[1:].strip())
    text = textwrap.dedent("".join(above) + indent + formula.text[start:])
    return "\n".join([*comment, "", textwrap.indent(text.strip(), "    ")])


@cache
def builtin(name: str) -> Kernel:
    return Kernel(Formula(reader().find(name), None))


@lru_cache(256)
def _read(text: str, file: str) -> list[Kernel]:
    return [Kernel(formula) for formula in compile_all(text, file or "<formula>")]


def kernels(text: str, file: str = "<formula>") -> dict[str, Kernel]:
    """The kernels of a text, by name. `file` names the text in messages."""
    if not isinstance(text, str):
        raise TypeError(f"argument 'text' is a {type(text).__name__}, not a str")
    return {kernel.__name__: kernel for kernel in _read(text.removeprefix("\ufeff"), str(file))}


def kernel(text: str, file: str = "<formula>") -> Kernel:
    """The one kernel of a text, with any functions and constants. `file` names it in messages."""
    found = kernels(text, file)
    if len(found) != 1:
        raise _native.FormulaError(f"{file} has {len(found)} kernels; read it with plait.kernels")
    return found.popitem()[1]
