from dataclasses import dataclass
from typing import Any, Literal

from .._result import Result, State

Metric = Literal["turn", "step"]


@dataclass(frozen=True, kw_only=True)
class Phase:
    """A part of a solution that is only found, and the slots that are `solved` after it."""

    length: int
    purpose: str
    solved: int


@dataclass(frozen=True, kw_only=True)
class Details:
    """The free turns and the named goal of one solution of a list."""

    before: list[str] | None = None
    after: list[str] | None = None
    goal: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class SolveResult(Result):
    """A solution's `moves`, which are proved fewest if the status is `exact`. It draws itself as an animation."""

    name: str
    length: int | None = None
    moves: list[str] | None = None
    before: list[str] | None = None
    """With `adjust`, the free turns that come first."""
    after: list[str] | None = None
    goal: str | None = None
    """The named goal that is reached."""
    lower_bound: int | None = None
    """No solution is shorter."""
    phases: list[Phase] | None = None
    reason: str | None = None
    metric: Metric | None = None
    generators: list[str] | None = None
    count: int | None = None
    solutions: list[list[str]] | None = None
    """The list that `all`, `slack` or `up_to` asked for."""
    details: list[Details] | None = None
    max_length: int | None = None
    shard: dict[str, Any] | None = None
    missing: list[int] | None = None
    unfinished: list[int] | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class ApplyResult(Result):
    """The `state` after the moves, and for a built-in solid its `stickers`. It draws that state."""

    state: State
    stickers: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class ScrambleResult(Result):
    """A random `state`, and the `seed` that draws it again. It draws that state."""

    state: State | None = None
    stickers: str | None = None
    moves: list[str] | None = None
    seed: int | None = None
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class CensusResult(Result):
    """The `counts` of the positions at each distance from 0, which it draws as a chart."""

    counts: list[int]
    states: int
    complete: bool
    """Whether they are all, so that the last distance is God's number."""
    farthest: list[State] | None = None
    reason: str | None = None
    metric: Metric
    generators: list[str]


@dataclass(frozen=True, kw_only=True)
class Orbit:
    """The `slots` of a `set` that can trade pieces, from 1, and the `twists` that a piece can have in one."""

    set: str
    slots: list[int]
    twists: int


@dataclass(frozen=True, kw_only=True)
class NamedGoal:
    """A goal that `goal` takes by `name`, and the `sides` that may follow that and a colon."""

    name: str
    sides: list[str]


@dataclass(frozen=True, repr=False, kw_only=True)
class InfoResult(Result):
    """The `order` of the puzzle's group, the `states` that can be told apart, and the `laws` that no move changes."""

    name: str
    order: int | None = None
    states: int | None = None
    generators: list[str]
    orbits: list[Orbit]
    laws: list[str]
    goals: list[NamedGoal] | None = None
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class CheckResult(Result):
    """Whether the moves are a `valid` solution, and otherwise the `reason` and the `state` that they reach."""

    name: str
    valid: bool
    length: int | None = None
    before: list[str] | None = None
    after: list[str] | None = None
    goal: str | None = None
    reason: str | None = None
    state: State | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class ConvertResult(Result):
    """The definition's `text`, or the `file` that it went to."""

    text: str | None = None
    file: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class DrawResult(Result):
    """A picture, which `svg()` gives, and whether its last frame is `solved`."""

    name: str | None = None
    generators: list[str] | None = None
    solved: bool | None = None
    figure: dict[str, Any] | None = None
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Builtin:
    """A built-in puzzle, or a family of them."""

    name: str
    description: str
