"""Runs the Python examples of the manual. A comment after a print is what it prints."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
OTHERS = {"torch": "import torch", "mpi4py": "from mpi4py"}


def examples(page: str) -> list[str]:
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run(code: str, capsys: pytest.CaptureFixture[str]) -> None:
    wanted = re.findall(r"print\(.*\) +# (.*)", code)
    exec(code, {})
    assert wanted and capsys.readouterr().out.splitlines() == wanted


@pytest.mark.parametrize("page", ["README.md", "docs/guide/python.md"])
def test_examples(page: str, capsys: pytest.CaptureFixture[str]) -> None:
    blocks = [code for code in examples(page) if not any(s in code for s in OTHERS.values())]
    run("".join(blocks), capsys)


def test_example_with_pytorch(capsys: pytest.CaptureFixture[str]) -> None:
    pytest.importorskip("torch")
    run("".join(c for c in examples("docs/guide/python.md") if OTHERS["torch"] in c), capsys)
