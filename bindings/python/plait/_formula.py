"""A kernel's text and parameters, apart from any device, and the forms that are made from it."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from . import _native

_TOKEN = re.compile(
    r"""[ \t]+ | \#[^\r\n]* | \\[ \t]*(?:\r\n?|\n)
    | (?P<token> \r\n? | \.?\d(?:[eEdD][+-]|[\w.])* | \w+ | (?:\*\*|[-+*/^=!<>])= | . )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class Token(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def ends_line(self) -> bool:
        return self.text[0] in "\r\n"


def tokenize(text: str) -> list[Token]:
    """Enough to find names and statements. Only Plait's parser judges a formula."""
    return [Token(m["token"], m.start()) for m in _TOKEN.finditer(text) if m["token"]]


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(pieces) + text[done:]


def find_axis_calls(tokens: list[Token]) -> list[int]:
    """The numbers of the tokens that start a `shift(...)` or a `position(...)`."""
    words = [token.text for token in tokens]
    own = {name for word, name in pairwise(words) if word == "function"}
    names = {"shift", "position"} - own
    return [i for i, (name, after) in enumerate(pairwise(words)) if name in names and after == "("]


class Parameter(NamedTuple):
    """A plait_parameter."""

    name: str
    is_vector: bool
    reads: bool
    writes: bool
    is_real: bool
    is_any: bool
    is_integer: bool
    is_index: bool
    is_position: bool
    has_k: bool
    has_j: bool
    extent: int  # of a vector: the components of a site
    indexed_by: int
    before: tuple[int, ...]  # its ghost cells along each axis of the formula
    after: tuple[int, ...]

    @property
    def has_ghosts(self) -> bool:
        return any(self.before + self.after)

    @property
    def indices(self) -> str:
        """Those of a list."""
        return "j" * self.has_j + "k" * self.has_k

    @property
    def own_axes(self) -> tuple[int, ...]:
        """The last axis of an array: a site's components, or the entries of a fixed array."""
        return (self.extent,) if self.extent else ()

    @property
    def is_along(self) -> bool:
        """Whether it is a vector with the call's shape."""
        return self.is_vector and self.indexed_by < 0

    @property
    def shares_type(self) -> bool:
        return self.is_vector and not self.is_any and not self.is_integer


class Formula:
    def __init__(self, code: _native.Code, file: str | None) -> None:
        """A built-in has no file."""
        self.name, self.text, fields, self.axes = code.describe()
        self.file = file
        self.parameters = [Parameter(*parameter) for parameter in fields]

    def load(self, device: _native.Device) -> _native.Code:
        return device.compile(self.text, self.file)[0] if self.file else device.find(self.name)

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for token in tokenize(self.text) if not token.ends_line]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens)

    @cached_property
    def is_ordered(self) -> bool:
        """Whether it can tell in which order the elements come."""
        searches = {"position", "argmax", "argmin", "atmax", "atmin", "index"}
        return not searches.isdisjoint(self.words)

    @cached_property
    def names_axes(self) -> bool:
        return self.axes > 0 and bool(find_axis_calls(self.tokens))

    @cached_property
    def loosened(self) -> "Formula":
        """The same, with a type of its own for each vector."""
        words = [token.text for token in self.tokens]
        start = words.index("kernel") + 2
        names = {p.name for p in self.parameters if p.shares_type}
        edits = [
            Edit(self.tokens[i].start, self.tokens[i].start, "any ")
            for i in range(start, words.index(")", start))
            if words[i] in names and words[i - 1] not in ("[", ",")
        ]
        return compile_all(edited(self.text, edits), self.file or "<built-in>")[0]


def _arguments_of(formula: Formula, call: int) -> tuple[list[str], Token]:
    """The text of each argument of the call at this token, and the closing parenthesis."""
    tokens, arguments, depth = formula.tokens, [], 0
    start = tokens[call + 2].start
    for last, token in pairwise(tokens[call:]):
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if depth == 0 or (depth == 1 and token.text == ","):
            arguments.append(formula.text[start : last.end])
            start = token.end
        if depth == 0:
            break
    return arguments, token


@lru_cache(256)
def reverse_axes(formula: Formula, count: int) -> Formula:
    """The same for a grid of `count` axes in the opposite order. NumPy numbers the axes from the
    slowest, and Plait from the fastest."""
    edits = []
    for call in find_axis_calls(formula.tokens):
        (first, *offsets), close = _arguments_of(formula, call)
        if formula.tokens[call].text == "shift":
            offsets += ["0"] * (count - len(offsets))
            text = f"shift({first}, {', '.join(reversed(offsets))})"
        elif first.isdigit():
            text = f"position({count - 1 - int(first)})"
        else:  # an axis has to be a plain number, but a choice between constants costs nothing
            choices = (f"({first}) == {d} ? position({count - 1 - d}) : " for d in range(count - 1))
            text = f"({''.join(choices)}position(0))"
        edits.append(Edit(formula.tokens[call].start, close.end, text))
    return compile_all(edited(formula.text, edits), formula.file or "<built-in>")[0]


@cache
def reader() -> _native.Device:
    """The context that reads formulas, and runs none."""
    return _native.Device("cpu", None, 0, None)


@lru_cache(256)
def compile_all(text: str, file: str) -> list[Formula]:
    formulas = [Formula(code, file) for code in reader().compile(text, file)]
    if len(formulas) == 1:
        formulas[0].text = text  # so that later messages count its lines
    return formulas
