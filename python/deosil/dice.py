"""Letter dice. `words` are a list, a file, or text with a line break. By default they are common English words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, overload

from ._result import Result
from ._run import Limits, run, run_all
from ._values import Path, Words, by_commas, items, joined, lines

if TYPE_CHECKING:
    from typing import Unpack

__all__ = [
    "DesignResult",
    "GenerateResult",
    "SolveResult",
    "SpellResult",
    "Step",
    "design",
    "generate",
    "solve",
    "spell",
]

_Difficulty = Literal["easy", "medium", "hard"]


@dataclass(frozen=True, kw_only=True)
class Step:
    """A step of an explanation, under `depth` suppositions, and the `words` that force it."""

    depth: int
    text: str
    words: list[str]
    dice: list[str] | None = None
    """If it reaches a solution, the dice in the order that the steps number them."""


@dataclass(frozen=True, repr=False, kw_only=True)
class SolveResult(Result):
    """The `count` of the solutions, and some or all of them. Each die is a string of faces, with `?` for a blank."""

    count: int
    solutions: list[list[str]]
    settled: list[str] | None = None
    """The groups of letters that share a die in every solution."""
    spellings: dict[str, list[int]]
    """For each word, the die of the first solution that gives each of its letters, from 0."""
    conflict: list[str] | None = None
    """If there is no solution, words that cannot all be spelled."""
    reason: str | None = None
    hint: str | None = None
    explanation: list[Step] | None = None
    explained: bool | None = None
    """Whether the explanation goes on to the end."""
    difficulty: _Difficulty | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class GenerateResult(Result):
    """A puzzle's `words`, the `dice` that are its only solution, and the `seed` that sets it again."""

    words: list[str]
    dice: list[str]
    difficulty: _Difficulty | None = None
    seed: int
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class DesignResult(Result):
    """The `dice`, and how many words they have `spelled` of those that are short enough to be `eligible`."""

    dice: list[str]
    spelled: int
    eligible: int
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class SpellResult(Result):
    """The `words` that the dice can spell, and their `count`."""

    count: int
    words: list[str]


def solve(
    words: Path | Iterable[str],
    *,
    dice: int | None = None,
    faces: int | Literal["any"] = 6,
    letters: Words | None = None,
    same: Words | None = None,
    shared: bool = False,
    all: bool = False,
    explain: bool = False,
    **limits: Unpack[Limits],
) -> SolveResult:
    """Finds the letters on each die from the words that the dice spell.

    `letters` is the whole alphabet to place. `same` has groups of letters that one face serves as: ["69", "DP"].
    `shared` lets a letter stand on several dice, `all` lists every solution, and `explain` deduces them step by step.
    """
    keywords = {
        "words": lines("words", words),
        "dice": dice,
        "faces": None if faces == "any" else faces,
        "letters": joined("letters", letters, "", has_order=False),
        "same": by_commas("same", same),
    }
    return run(SolveResult, "dice solve", {**keywords, "shared": shared, "all": all, "explain": explain, **limits})


@overload
def generate(
    words: Path | Iterable[str] | None = ...,
    *,
    dice: int = ...,
    faces: int = ...,
    include: Words | None = ...,
    difficulty: _Difficulty | None = ...,
    output: Path | None = ...,
    key: Path | None = ...,
    title: str | None = ...,
    **limits: Unpack[Limits],
) -> GenerateResult: ...
@overload
def generate(
    words: Path | Iterable[str] | None = ...,
    *,
    count: int,
    dice: int = ...,
    faces: int = ...,
    include: Words | None = ...,
    difficulty: _Difficulty | None = ...,
    output: Path | None = ...,
    key: Path | None = ...,
    title: str | None = ...,
    **limits: Unpack[Limits],
) -> list[GenerateResult]: ...
def generate(
    words: Path | Iterable[str] | None = None,
    *,
    count: int | None = None,
    dice: int = 4,
    faces: int = 6,
    include: Words | None = None,
    difficulty: _Difficulty | None = None,
    output: Path | None = None,
    key: Path | None = None,
    title: str | None = None,
    **limits: Unpack[Limits],
) -> GenerateResult | list[GenerateResult]:
    """Sets a puzzle that has exactly one solution, with the words of `include` among its own.

    `count` gives a list of puzzles that share no word. `output` is an HTML page to print, and `key` one with the
    explanations.
    """
    kind = {"words": lines("words", words), "dice": dice, "faces": faces, "difficulty": difficulty}
    pages = {"count": count, "output": output, "key": key, "title": title}
    keywords = {**kind, **pages, "include": by_commas("include", include), **limits}
    results = run_all(GenerateResult, "dice generate", keywords)
    return results[0] if count is None else results


def design(
    words: Path | Iterable[str] | None = None,
    *,
    dice: int = 4,
    faces: int = 6,
    include: Words | None = None,
    same: Words | None = None,
    **limits: Unpack[Limits],
) -> DesignResult:
    """Finds dice that spell the most words, with those of `include` among them."""
    keywords = {
        "words": lines("words", words),
        "dice": dice,
        "faces": faces,
        "include": by_commas("include", include),
    }
    return run(DesignResult, "dice design", {**keywords, "same": by_commas("same", same), **limits})


def spell(
    dice: Iterable[Words],
    *,
    words: Path | Iterable[str] | None = None,
    same: Words | None = None,
    **limits: Unpack[Limits],
) -> SpellResult:
    """Lists the words that these dice can spell. Each die is its faces, with `?` for a blank."""
    keywords = {"dice": [joined("a die", die, "") for die in items("dice", dice)], "words": lines("words", words)}
    return run(SpellResult, "dice spell", {**keywords, "same": by_commas("same", same), **limits})
