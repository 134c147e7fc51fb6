"""Five classic judge problems in their exact formats. Here a string is always the text, and only a `Path` is a file."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ._result import Result
from ._run import Limits, run
from ._values import Input, Path

if TYPE_CHECKING:
    from typing import Unpack

__all__ = [
    "CheckResult",
    "GenerateResult",
    "Sample",
    "SolveResult",
    "StatementResult",
    "check",
    "generate",
    "solve",
    "statement",
]

_Problem = Literal["rings", "ship", "settlers", "bulls", "island"]


@dataclass(frozen=True, repr=False, kw_only=True)
class SolveResult(Result):
    """The judge's `output`, byte for byte."""

    output: str


@dataclass(frozen=True, repr=False, kw_only=True)
class CheckResult(Result):
    """Whether an output is `valid`, and otherwise the `reason` and the `line`, from 1."""

    valid: bool
    reason: str | None = None
    line: int | None = None
    excerpt: str | None = None
    span: list[int] | None = None
    """Where the fault begins and ends in `excerpt`, which is that line."""


@dataclass(frozen=True, repr=False, kw_only=True)
class GenerateResult(Result):
    """The `count` of the cases that were written, and the `seed` that makes them again."""

    count: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class Sample:
    """An `input`, and a right `output` for it."""

    input: str
    output: str


@dataclass(frozen=True, repr=False, kw_only=True)
class StatementResult(Result):
    """A problem's `title`, `source`, `statement` and `samples`. `print` gives the whole handout."""

    title: str
    source: str
    statement: str
    samples: list[Sample]


def statement(problem: _Problem, **limits: Unpack[Limits]) -> StatementResult:
    """The problem as a handout."""
    return run(StatementResult, "contest statement", {"problem": problem, **limits})


def _text(name: str, value: Path) -> Input:
    return (name, value) if isinstance(value, str) else value


def solve(problem: _Problem, input: Path, **limits: Unpack[Limits]) -> SolveResult:
    """The judge's exact output for this input."""
    return run(SolveResult, "contest solve", {"problem": problem, "input": _text("input", input), **limits})


def check(problem: _Problem, input: Path, output: Path, **limits: Unpack[Limits]) -> CheckResult:
    """Judges someone's output."""
    texts = {"input": _text("input", input), "output": _text("output", output)}
    return run(CheckResult, "contest check", {"problem": problem, **texts, **limits})


def generate(
    problem: _Problem, output: Path, *, count: int = 10, force: bool = False, **limits: Unpack[Limits]
) -> GenerateResult:
    """Writes test cases as NN.in and NN.out into the folder `output`. `force` replaces those that are there."""
    keywords = {"problem": problem, "output": output, "count": count, "force": force}
    return run(GenerateResult, "contest generate", {**keywords, **limits})
