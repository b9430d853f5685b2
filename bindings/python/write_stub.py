"""Writes the built-ins' type stub. It loads only the native module, and so needs no NumPy.

Usage: write_stub.py NATIVE_MODULE STUB
"""

import importlib.util
import keyword
import os
import sys
from pathlib import Path
from typing import Any

START = """# Generated from the formulas of the built-ins.
from typing import Any

from numpy.typing import ArrayLike

from ._kernel import Kernel

_Axis = int | tuple[int, ...] | None
"""


def declare(name: str, formula: str, parameters: list[tuple[Any, ...]]) -> str:
    listed: list[str] = []
    default = " = None"
    returns = "None"
    for own, is_vector, reads, writes, *_ in reversed(parameters):
        default = "" if reads else default
        if writes and not (is_vector and reads):
            returns = "Any"
        hint = "Any" if is_vector or writes else "ArrayLike"
        listed.insert(0, f"{own}{'_' * keyword.iskeyword(own)}: {hint}{default}")
    return (
        f"\nclass _{name}(Kernel):\n"
        f"    def __call__(self, {', '.join(listed)}, *, axis: _Axis = None) -> {returns}:\n"
        f"        {formula.strip()!r}\n\n"
        f"{name}: _{name}\n"
    )


def main(module_path: str, stub_path: str) -> None:
    for name in [name for name in os.environ if name.startswith("PLAIT_")]:
        del os.environ[name]  # the user's settings are for runs, and may not suit this machine
    spec = importlib.util.spec_from_file_location("plait._native", module_path)
    assert spec is not None
    native = importlib.util.module_from_spec(spec)
    device = native.Device("cpu", None, 0, None)
    kernels = [declare(*device.find(name).describe()[:3]) for name in native.builtins()]
    Path(stub_path).write_text(START + "".join(kernels), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
