"""plait.evaluate: wraps statements in a kernel, whose parameters are the values that were given."""

import re
from itertools import pairwise

from ._arrays import Operand
from ._context import remember
from ._formula import Edit, Formula, Token, compile_all, edited, find_axis_calls, tokenize
from ._kernel import STRETCHES, Caller
from ._native import FormulaError

FILE = "<evaluate>"
ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "**=", "^="}
OPERATORS = {"and", "or", "not"}
# Words of the language that mean nothing else in a statement, or that a value may hide.
RESERVED = {"n", "inf", "kernel", "in", "out", "inout", "scalar", "index", "real", "any", "integer"}

_PLACE = re.compile(rf"{FILE}:(\d+):(\d+): (.*)")
_LINE_END = re.compile(r"\r\n?|\n")
_PER_ELEMENT = re.compile(r"'(\w+)' is a scalar, but this value differs for each element")
_NO_CONDITION = re.compile(r"expected a condition")


def _split(tokens: list[Token], separator: str) -> list[list[Token]]:
    """At each separator outside brackets. A line end that could end a statement is a `;`."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        last = parts[-1][-1].text if parts[-1] else "+"
        can_end = last in (")", "]") or (re.match(r"\w|\.\d", last) and last not in OPERATORS)
        if depth <= 0 and (token.text == separator or (token.ends_line and can_end)):
            parts.append([])
        elif not token.ends_line:
            parts[-1].append(token)
    return parts


def _is_expression(statement: list[Token]) -> bool:
    words = [token.text for token in statement]
    is_skip = words[:2] == ["skip", "if"]
    return words[0] != "let" and not is_skip and ASSIGNMENTS.isdisjoint(words)


class Expression(Caller):
    """Its parameters are the given values, and then the new outputs."""

    def __init__(self, text: str, given: tuple[str, ...]) -> None:
        self.text = text
        tokens = tokenize(text)
        self.taken = {token.text for token in tokens} | {*given}
        statements = [statement for statement in _split(tokens, ";") if statement]
        if not statements:
            raise FormulaError("evaluate: the text is empty")
        for token in tokens:
            if token.text in ("{", "}"):
                cause = "evaluate takes statements; a whole kernel goes to plait.kernel"
                raise FormulaError(self._point(token.start, cause))

        calls = {a for a, b in pairwise(tokens) if b.text == "("}
        self.uses = [t for t in tokens if t.text in given and t not in calls]
        self.spelling = {name: self._fresh(name) if name in RESERVED else name for name in given}
        self.conditions: set[Token] = set()
        self.edits: list[Edit] = []
        self.written = {s[0].text for s in statements if s[1:] and s[1].text in ASSIGNMENTS}
        self.outputs = self._name_outputs(statements)
        self.unused = [name for name in given if all(use.text != name for use in self.uses)]
        for name in self.unused:
            self.spelling[name] = self._fresh("unused")
        names = [*self.spelling.values(), *self.outputs]
        super().__init__(
            "evaluate", names, [0 if find_axis_calls(tokens) else STRETCHES] * len(names)
        )

    def _fresh(self, name: str) -> str:
        while name in self.taken or name in RESERVED:
            name += "_"
        self.taken.add(name)
        return name

    def _name_outputs(self, statements: list[list[Token]]) -> list[str]:
        """Those of a last expression, before which other new names are temporary; else those."""
        new: dict[str, Token] = {}
        for first, *rest in statements:
            if rest and rest[0].text == "=" and first.text.isidentifier():
                if first.text not in self.spelling:
                    new.setdefault(first.text, first)
        lets = {s[1].text for s in statements if s[0].text == "let" and s[1:]}
        new = {name: token for name, token in new.items() if name not in lets}
        if not _is_expression(statements[-1]):
            return list(new)
        self.edits += [Edit(token.start, token.start, "let ") for token in new.values()]
        outputs: list[str] = []
        start = end = statements[-1][0].start
        for part in _split(statements[-1], ","):
            if not part:
                raise FormulaError(self._point(end, "expected a value beside ','"))
            outputs.append(self._fresh("result"))
            self.edits.append(Edit(end, part[0].start, "; " * (end > start) + outputs[-1] + " = "))
            end = part[-1].end
        return outputs

    def _all_edits(self) -> list[Edit]:
        edits = list(self.edits)
        for use in self.uses:
            name = self.spelling[use.text]
            edits.append(
                Edit(use.start, use.end, f"({name} != 0)" if use in self.conditions else name)
            )
        return sorted(edits, key=lambda edit: edit[:2])

    def _formula_for(self, operands: list[Operand]) -> Formula:
        """Plait's messages tell which outputs are vectors, and which values serve as conditions."""
        parameters = []
        for (name, spelling), operand in zip(self.spelling.items(), operands, strict=False):
            if name in self.written:
                parameters.append(f"inout {'any' if operand.shape else 'scalar'} {spelling}")
            else:
                parameters.append(f"{'in any' if operand.shape else 'scalar'} {spelling}")
        vectors: list[str] = []
        while True:
            listed = ", ".join(parameters + [f"out any {name}" for name in vectors])
            results = ", ".join(name for name in self.outputs if name not in vectors)
            header = f"kernel evaluate({listed})" + f" -> ({results})" * bool(results)
            try:
                text = f"{header} {{\n{edited(self.text, self._all_edits())}\n}}"
                formula = compile_all(text, FILE)[0]
                break
            except FormulaError as error:
                per_element = _PER_ELEMENT.search(str(error))
                place = self._find_place(str(error))
                use = next((u for u in self.uses if u.start == place), None)
                if per_element and per_element[1] in set(self.outputs) - set(vectors):
                    vectors.append(per_element[1])
                elif _NO_CONDITION.search(str(error)) and use and use not in self.conditions:
                    self.conditions.add(use)
                else:
                    raise
        if self.unused:
            name = self.unused[0]
            advice = "; to write to an array z, assign it: 'z = ...'" * (name == "out")
            raise TypeError(f"evaluate: argument {name!r} is not in the text{advice}")
        return formula

    # ---- Messages, which point into the text as it was given ----

    def _find_place(self, message: str) -> int | None:
        match = _PLACE.search(message)
        if not match or match[1] == "1":  # the kernel's header
            return None
        edits = self._all_edits()
        body = edited(self.text, edits)
        starts = [0, *(end.end() for end in _LINE_END.finditer(body))]
        row = int(match[1]) - 2
        place = starts[row] + int(match[2]) - 1 if row < len(starts) else len(body)
        for edit in edits:
            if place < edit.start + len(edit.text):
                place = min(place, edit.start)
                break
            place -= len(edit.text) - (edit.end - edit.start)
        return min(place, len(self.text.rstrip()))

    def _point(self, place: int, cause: str) -> str:
        *above, before = _LINE_END.split(self.text[:place])
        after = _LINE_END.split(self.text[place:])[0]
        shown = before[-120:]
        indent = re.sub(r"[^\t]", " ", shown)
        return (
            f"{FILE}:{len(above) + 1}:{len(before) + 1}: {cause}\n{shown}{after[:120]}\n{indent}^"
        )

    def reword(self, error: BaseException) -> None:
        match = _PLACE.search(str(error))
        if match and isinstance(error, TypeError | FormulaError):
            cause = match[3].replace("'}'", "the end of the text")
            place = self._find_place(str(error))
            error.args = (f"evaluate: {cause}" if place is None else self._point(place, cause),)


expressions: dict[object, Expression] = {}  # _native looks here


def read_expression(text: str, keywords: tuple[str, ...] = ()) -> Expression:
    names = tuple(name for name in keywords if name != "axis")
    expression = Expression(text.removeprefix("\ufeff"), names)
    remember(expressions, (text, keywords) if keywords else (text,), expression)
    return expression
