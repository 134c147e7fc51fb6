from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, overload

from .. import _values
from .._result import Result, drawn_by, record_of
from .._run import events, run, run_all
from .._values import Path, Words, joined
from ._puzzle import Puzzle, PuzzleOptions, definition, positions_of
from ._results import (
    ApplyResult,
    Builtin,
    CensusResult,
    CheckResult,
    ConvertResult,
    DrawResult,
    InfoResult,
    Metric,
    ScrambleResult,
    SolveResult,
)

if TYPE_CHECKING:
    from typing import Unpack


def picture(puzzle: Mapping[str, object], **frames: object) -> str | None:
    """A drawing of the puzzle of an earlier call. That call has given its notes."""
    keywords = {name: puzzle.get(name) for name in ("puzzle", "type")}
    reports = [report for _, report in events("twisty draw", {**keywords, **frames}, has_notes=False)]
    svg: str | None = reports[0].svg()
    return svg


def apply(
    puzzle: Puzzle | Path, alg: Words, *, state: Words | None = None, **options: Unpack[PuzzleOptions]
) -> ApplyResult:
    """Makes the moves of `alg`, from `state` or else from the goal."""
    given = definition(puzzle, options)
    result = run(ApplyResult, "twisty apply", {**given, "alg": joined("alg", alg), "state": joined("state", state)})
    return drawn_by(result, functools.partial(picture, given, state=joined("state", result.state)))


def census(
    puzzle: Puzzle | Path,
    *,
    metric: Metric = "turn",
    max_depth: int | None = None,
    farthest: int | None = None,
    chart: Path | None = None,
    checkpoint: Path | None = None,
    **options: Unpack[PuzzleOptions],
) -> CensusResult:
    """Counts the positions at each distance from the goal, up to `max_depth`, and lists so many of the `farthest`.

    By "turn" any power of a move counts as one, and by "step" only a move or its inverse does.
    """
    keywords = {
        "metric": metric,
        "max_depth": max_depth,
        "farthest": farthest,
        "chart": chart,
        "checkpoint": checkpoint,
    }
    return run(CensusResult, "twisty census", {**definition(puzzle, options), **keywords})


def info(puzzle: Puzzle | Path, **options: Unpack[PuzzleOptions]) -> InfoResult:
    """The group's order, the number of states, the orbits and the laws."""
    return run(InfoResult, "twisty info", definition(puzzle, options))


@overload
def scramble(
    puzzle: Puzzle | Path, *, metric: Metric = ..., as_moves: bool = ..., **options: Unpack[PuzzleOptions]
) -> ScrambleResult: ...
@overload
def scramble(
    puzzle: Puzzle | Path, *, count: int, metric: Metric = ..., as_moves: bool = ..., **options: Unpack[PuzzleOptions]
) -> list[ScrambleResult]: ...
def scramble(
    puzzle: Puzzle | Path,
    *,
    count: int | None = None,
    metric: Metric = "turn",
    as_moves: bool = False,
    **options: Unpack[PuzzleOptions],
) -> ScrambleResult | list[ScrambleResult]:
    """Draws a state, each reachable one as likely as any other, or with `count` a list of them.

    `as_moves` also finds a short sequence that makes each.
    """
    given = definition(puzzle, options)
    keywords = {"count": 1 if count is None else count, "metric": metric, "as_moves": as_moves}
    results = run_all(ScrambleResult, "twisty scramble", {**given, **keywords})
    for result in results:
        if result.state is not None:
            drawn_by(result, functools.partial(picture, given, state=joined("state", result.state)))
    return results[0] if count is None else results


@overload
def check(
    puzzle: Puzzle | Path,
    *,
    alg: Words | None = ...,
    state: Words | None = ...,
    solution: Words,
    metric: Metric = ...,
    **options: Unpack[PuzzleOptions],
) -> CheckResult: ...
@overload
def check(
    puzzle: Puzzle | Path,
    positions: Path | Iterable[Words],
    *,
    solution: Words | None = ...,
    solutions: Path | Iterable[Words | SolveResult] | None = ...,
    metric: Metric = ...,
    **options: Unpack[PuzzleOptions],
) -> list[CheckResult]: ...
def check(
    puzzle: Puzzle | Path,
    positions: Path | Iterable[Words] | None = None,
    *,
    alg: Words | None = None,
    state: Words | None = None,
    solution: Words | None = None,
    solutions: Path | Iterable[Words | SolveResult] | None = None,
    metric: Metric = "turn",
    **options: Unpack[PuzzleOptions],
) -> CheckResult | list[CheckResult]:
    """Replays a solution, without any of the solver's code.

    For `positions` it gives a list. `solutions` then has the moves or the result for each, or is a file of them.
    """
    keywords = {"solution": joined("solution", solution), "solutions": _solutions(solutions), "metric": metric}
    given = {**definition(puzzle, options), **positions_of(positions, alg, state), **keywords}
    results = run_all(CheckResult, "twisty check", given)
    return results[0] if positions is None else results


def _solutions(solutions: Path | Iterable[Words | SolveResult] | None) -> _values.Input | None:
    if solutions is None or _values.is_path_or_text(solutions):
        return _values.file_or_text("solutions", solutions)
    rows = _values.items("solutions", solutions)
    # As JSON, a solution of no moves is still a line.
    lines = [row.json() if isinstance(row, Result) else joined("a solution", row) or '{"moves":[]}' for row in rows]
    return _values.lines("solutions", lines)


def convert(
    puzzle: Puzzle | Path,
    *,
    to: Literal["toml", "tws", "kpuzzle"] | None = None,
    output: Path | None = None,
    **options: Unpack[PuzzleOptions],
) -> ConvertResult:
    """Writes a puzzle in another format. By default that goes by the ending of `output`, or is TOML."""
    return run(ConvertResult, "twisty convert", {**definition(puzzle, options), "to": to, "output": output})


def draw(
    puzzle: Puzzle | Path,
    *,
    state: Words | None = None,
    alg: Words | None = None,
    solution: Words | None = None,
    solve: bool = False,
    metric: Metric = "turn",
    output: Path | None = None,
    **options: Unpack[PuzzleOptions],
) -> DrawResult:
    """Draws `state`, or the goal, after the moves of `alg`. It animates `solution`, or with `solve` its own."""
    frames = {"state": joined("state", state), "alg": joined("alg", alg), "solution": joined("solution", solution)}
    keywords = {"solve": solve, "metric": metric, "output": output}
    return run(DrawResult, "twisty draw", {**definition(puzzle, options), **frames, **keywords})


def list_builtins() -> list[Builtin]:
    """The built-in puzzles."""
    return [record_of(Builtin, report.fields()) for _, report in events("twisty list", {})]
