from __future__ import annotations

import functools
from collections.abc import Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, overload

from .. import _native, _values
from .._result import InputError, drawn_by
from .._run import Limits, events, note, run_all, take_limits
from .._values import Path, Words, joined
from ._puzzle import Puzzle, PuzzleOptions, definition, positions_of
from ._results import Metric, SolveResult
from ._verbs import picture

if TYPE_CHECKING:
    from typing import Unpack


class SolveOptions(PuzzleOptions, total=False):
    """The keywords that say which solutions are wanted, with those of `PuzzleOptions`."""

    metric: Metric
    """By "turn", the default, any power of a move counts as one. By "step" only a move or its inverse does."""
    optimal: bool
    """Looks only for a shortest solution, without the default time limit of 10 s."""
    enough: int | None
    """Stops at the first solution of at most so many moves."""
    max_length: int | None
    """Gives up beyond this length."""
    all: bool
    """Lists every shortest solution."""
    slack: int | None
    """Lists every solution up to so many moves longer than the shortest."""
    up_to: int | None
    """Lists every solution of at most so many moves."""


def _animated(results: list[SolveResult], puzzle: Mapping[str, object], positions: Mapping[str, Any]) -> None:
    """Lets each result draw its solution, unless its position is in a file."""
    if positions.get("positions") is not None:
        return
    starts = [{"state": " ".join(labels)} for labels in positions.get("labels", [])]
    starts = starts or [{"state": positions["state"], "alg": positions["alg"]}]
    # A shard has only some of the positions.
    if len(starts) == len(results):
        for result, start in zip(results, starts, strict=True):
            moves = [*(result.before or []), *(result.moves or []), *(result.after or [])]
            drawn_by(result, functools.partial(picture, puzzle, solution=" ".join(moves), **start))


@overload
def solve(
    puzzle: Puzzle | Path,
    *,
    alg: Words | None = ...,
    state: Words | None = ...,
    known: Words | None = ...,
    shard: tuple[int, int] | str | None = ...,
    checkpoint: Path | None = ...,
    output: Path | None = ...,
    **options: Unpack[SolveOptions],
) -> SolveResult: ...
@overload
def solve(
    puzzle: Puzzle | Path,
    positions: Path | Iterable[Words],
    *,
    shard: tuple[int, int] | str | None = ...,
    checkpoint: Path | None = ...,
    output: Path | None = ...,
    **options: Unpack[SolveOptions],
) -> list[SolveResult]: ...
def solve(
    puzzle: Puzzle | Path,
    positions: Path | Iterable[Words] | None = None,
    *,
    alg: Words | None = None,
    state: Words | None = None,
    known: Words | None = None,
    shard: tuple[int, int] | str | None = None,
    checkpoint: Path | None = None,
    output: Path | None = None,
    **options: Unpack[SolveOptions],
) -> SolveResult | list[SolveResult]:
    """Finds a short solution, and proves it shortest if `time` allows: by default 10 s for each position.

    The position is a `state`, or that which `alg` makes. `positions` is a file, or a list of states or of scrambles as
    text, and gives a list of results. `known` is a solution to beat. `shard=(2, 8)` does one part of the work, for
    `deosil.merge`. `output` writes the solutions, or Santa's submission. It also takes the keywords of `SolveOptions`.
    """
    given, starts = definition(puzzle, options), positions_of(positions, alg, state)
    keywords = {
        "known": joined("known", known),
        "shard": _values.shard(shard),
        "checkpoint": checkpoint,
        "output": output,
    }
    results = run_all(SolveResult, "twisty solve", {**given, **starts, **keywords})
    _animated(results, given, starts)
    return _one(results) if positions is None else results


def _one(results: list[SolveResult]) -> SolveResult:
    if not results:
        raise InputError("this shard has nothing to do, since a list of solutions is not divided")
    return results[0]


def solutions(
    puzzle: Puzzle | Path, *, alg: Words | None = None, state: Words | None = None, **options: Unpack[SolveOptions]
) -> Generator[list[str], None, None]:
    """Yields each solution as it is found, shorter ones first: all shortest ones, or those of `slack` or `up_to`.

    The search runs a little ahead of the loop, and ends when the generator is closed or dropped. It has no time limit
    unless it is given one. If a limit cuts the list short, a `deosil.Note` says so.
    """
    keywords = {**definition(puzzle, options), **positions_of(None, alg, state), "all": True, "optimal": True}
    for kind, content in events("twisty solutions", keywords):
        if kind == "solution":
            yield content
        elif (fields := content.fields())["status"] not in ("exact", "impossible"):
            note(f"the list of solutions is not whole: {fields.get('reason', 'a limit was reached')}")


class Solver:
    """Solves positions of one puzzle as they come, and keeps its tables between them.

    It takes the keywords of `SolveOptions`. Calls from several threads take turns.
    """

    __module__ = "deosil.twisty"

    def __init__(self, puzzle: Puzzle | Path, **options: Unpack[SolveOptions]) -> None:
        self._definition = definition(puzzle, options)
        self._limits = {name: value for name, value in options.items() if name in Limits.__optional_keys__}
        # Reading the limits again for each call would take longer than an easy position does.
        self._usual_limits = {"_limits": take_limits(dict(self._limits)), "progress": options.get("progress")}
        self._kept = _native.Solver()
        run_all(SolveResult, "twisty solver", {**self._definition, "solver": self._kept})

    @overload
    def solve(self, *, alg: Words | None = ..., state: Words | None = ..., **limits: Unpack[Limits]) -> SolveResult: ...
    @overload
    def solve(self, positions: Path | Iterable[Words], **limits: Unpack[Limits]) -> list[SolveResult]: ...
    def solve(
        self,
        positions: Path | Iterable[Words] | None = None,
        *,
        alg: Words | None = None,
        state: Words | None = None,
        **limits: Unpack[Limits],
    ) -> SolveResult | list[SolveResult]:
        """As `deosil.twisty.solve`. Limits hold for this call in place of the solver's, whose memory stays as it is."""
        starts = positions_of(positions, alg, state)
        own_limits = {**self._limits, **limits} if limits else self._usual_limits
        results = run_all(SolveResult, "twisty solve again", {**own_limits, **starts, "solver": self._kept})
        _animated(results, self._definition, starts)
        return results[0] if positions is None else results
