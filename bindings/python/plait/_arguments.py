"""A call's arguments beside their parameters, and the checks that need no other argument."""

from typing import Any, NamedTuple, NoReturn

from ._arrays import ABSENT, ARRAY, DEVICES, LIBRARIES, NUMBER, NUMPY, REFUSED, Library, Operand
from ._formula import Parameter


class Argument(NamedTuple):
    kernel: str
    parameter: Parameter
    operands: list[Operand]
    first: int  # the number of its first operand in the call
    is_sequence: bool  # a Python list of vectors, with an operand for each
    rows: int  # of a list of such lists; -1 if their lengths differ, or else 0

    @property
    def is_absent(self) -> bool:
        return not self.is_sequence and self.operands[0].kind == ABSENT

    @property
    def arrays(self) -> list[Operand]:
        return [operand for operand in self.operands if operand.kind == ARRAY]

    def label(self, member: int | None = None) -> str:
        return f"'{self.parameter.name}" + (
            f"[{member}]'" if self.is_sequence and member is not None else "'"
        )

    def refuse(self, kind: type[Exception], cause: str, member: int | None = None) -> NoReturn:
        raise kind(f"{self.kernel}: argument {self.label(member)} {cause}")


def check_argument(argument: Argument) -> None:
    p = argument.parameter
    if argument.is_absent and (p.reads or p.indexed_by >= 0):
        argument.refuse(TypeError, "is missing")
    if argument.rows < 0:
        argument.refuse(ValueError, "has rows of different lengths")
    for member, operand in enumerate([] if argument.is_absent else argument.operands):
        problem = _find_problem(p, operand, argument.is_sequence)
        if problem:
            argument.refuse(*problem, member)


def _find_problem(p: Parameter, operand: Operand, is_member: bool) -> tuple[Any, str] | None:
    kind = type(operand.value).__name__
    if operand.kind == REFUSED:
        return operand.value.args[0], operand.value.args[1]
    if operand.kind == ABSENT:
        return TypeError, "is None"
    if operand.kind == NUMBER:
        if p.writes and (p.is_vector or not p.reads):
            return TypeError, f"is an output, so it must be an array and not a {kind}"
        if p.indexed_by >= 0 or (not is_member and (p.extent or p.indices)):
            return TypeError, f"must hold several values, and is a {kind}"
        return None
    if not operand.type:
        return TypeError, f"has the dtype {getattr(operand.value, 'dtype', '')}, which Plait lacks"
    if operand.place[0] not in DEVICES:
        return ValueError, f"is on {operand.device}, which is no CPU, CUDA or HIP device"
    if p.writes and operand.is_read_only:
        if not LIBRARIES[operand.library].is_mutable:
            return (
                TypeError,
                f"is an output, but {LIBRARIES[operand.library].name} arrays never change",
            )
        if not hasattr(operand.value, "__dlpack__") and kind not in ("bytes", "memoryview"):
            return TypeError, f"is an output, so it must be an array and not a {kind}"
        return ValueError, "is an output, but is read-only"
    return None


class Home(NamedTuple):
    """Where a call runs, and who makes its new arrays."""

    device: str
    library: Library
    like: int  # the number of an operand of that library on that device


def find_home(arguments: list[Argument]) -> Home:
    arrays = [
        (argument, member, operand)
        for argument in arguments
        for member, operand in enumerate(argument.operands)
        if operand.kind == ARRAY
    ]
    leaders = [array for array in arrays if array[0].parameter.is_vector] or arrays
    if not leaders:
        return Home("cpu", NUMPY, 0)
    model, number, like = max(leaders, key=lambda a: (a[2].device != "cpu", a[2].library != 0))
    for argument, member, operand in arrays:
        if operand.device != like.device and (
            argument.parameter.is_vector or operand.device != "cpu"
        ):
            cause = f"is on {operand.device}, but {model.label(number)} is on {like.device}"
            argument.refuse(ValueError, cause, member)
    return Home(like.device, LIBRARIES[like.library], model.first + number)
