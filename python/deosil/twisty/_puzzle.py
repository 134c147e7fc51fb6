"""Puzzles, states and positions, as the library takes them."""

from __future__ import annotations

import itertools
import operator
import os
import string
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .. import _native, _values
from .._result import InputError
from .._run import Limits
from .._values import Path, Words, by_commas, file_or_text, items, joined


class PuzzleOptions(Limits, total=False):
    """The keywords that change a puzzle, with those of `deosil.Limits`."""

    moves: Words | None
    """The moves to use, such as ["U", "R", "F2"]."""
    goal: Words | Path | None
    """Another goal: a name such as "cross:U", a state in which "?" leaves a slot open, or a file of states."""
    fixed: bool
    """A built-in puzzle counts as solved only in its home orientation."""
    any_way_up: bool | Words | None
    """A file's puzzle counts as solved however it is held, by its own rotations or by these."""
    adjust: Words | None
    """Turns of these moves are free before and after a solution."""
    type: str | None
    """The type of puzzle in a Santa file, such as "cube_2/2/2"."""


class Puzzle:
    """A puzzle that is built in Python, by `Puzzle.from_permutations`."""

    __module__ = "deosil.twisty"

    def __init__(self, parts: tuple[str, list[tuple[str, list[int]]], list[str]]) -> None:
        self._parts = parts
        self._built = _native.Puzzle(*parts)

    @classmethod
    def from_permutations(
        cls,
        moves: Mapping[str, Iterable[int]] | Iterable[Iterable[int]],
        *,
        goal: Iterable[object] | None = None,
        name: str = "puzzle",
    ) -> Puzzle:
        """A puzzle in which a move `p` makes `new[i] = old[p[i]]`, counted from 0, as in CayleyPy and Santa 2023.

        Moves without names are called A, B, C and so on. `goal` has a label for each slot, and pieces with one label
        are alike. By default it is 0, 1, 2 and so on.
        """
        named = moves.items() if isinstance(moves, Mapping) else zip(_letters(), items("moves", moves), strict=False)
        permutations = [(str(move), _permutation(str(move), sources)) for move, sources in named]
        slots = len(permutations[0][1]) if permutations else 0
        labels = range(slots) if goal is None else items("goal", goal)
        return cls((name, permutations, [_values.label(own) for own in labels]))

    def __repr__(self) -> str:
        name, moves, goal = self._parts
        return f"<Puzzle {name!r} of {len(goal)} slots and {len(moves)} moves>"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._parts,)


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_uppercase, repeat=length))


def _permutation(move: str, sources: Iterable[int]) -> list[int]:
    try:
        slots = [operator.index(source) for source in items(f"the move `{move}`", sources)]
    except TypeError as error:
        raise InputError(f"the move `{move}` is no list of whole numbers") from error
    for slot in slots:
        if not 0 <= slot < len(slots):
            raise InputError(f"the move `{move}` has {slot}, but its slots count from 0 to {len(slots) - 1}")
    return slots


def definition(puzzle: Puzzle | Path, options: Mapping[str, Any]) -> dict[str, object]:
    keywords = _values.with_joined(options, "moves", "adjust")
    goal, rotations = options.get("goal"), options.get("any_way_up")
    keywords["goal"] = os.path.abspath(goal) if isinstance(goal, os.PathLike) else joined("goal", goal)
    keywords["any_way_up"] = rotations if isinstance(rotations, bool) else by_commas("any_way_up", rotations)
    keywords["puzzle"] = puzzle._built if isinstance(puzzle, Puzzle) else file_or_text("puzzle", puzzle)
    return keywords


def positions_of(positions: Any, alg: Words | None, state: Words | None) -> dict[str, Any]:
    keywords = {"alg": joined("alg", alg), "state": joined("state", state)}
    if positions is None or _values.is_path_or_text(positions):
        return {**keywords, "positions": file_or_text("positions", positions)}
    rows = items("positions", positions)
    if not any(isinstance(row, str) for row in rows):
        if not all(isinstance(row, Iterable) for row in rows):
            raise InputError("positions is a list of states; give one state as `state`")
        return {**keywords, "labels": [[_values.label(own) for own in items("a state", row)] for row in rows]}
    for number, row in enumerate(rows, 1):
        # A file would skip or split such a row, and the results would not line up with the list.
        text = (joined(f"position {number}", row) or "").strip()
        if not text or "\n" in text or text.startswith("#"):
            raise InputError(f"position {number} is not one line with a state or moves")
    return {**keywords, "positions": _values.lines("positions", rows)}
