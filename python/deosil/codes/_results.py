from dataclasses import dataclass
from typing import Any

from .._result import Result


@dataclass(frozen=True, kw_only=True)
class Class:
    """How many listed answers, and how many rarer words, give one `reply`."""

    reply: str
    size: int
    unlisted_size: int = 0


@dataclass(frozen=True, kw_only=True)
class Repair:
    """Another `reply` for a `clue`, from 1, and the `count` of the secrets that would then fit."""

    clue: int
    reply: str
    count: int


@dataclass(frozen=True, repr=False, kw_only=True)
class SolveResult(Result):
    """What fits the clues and the `next` guess, or else which clue may be wrong."""

    count: int
    """The listed answers that fit."""
    candidates: list[str]
    """The likeliest 20 of them, or with `all=True` all."""
    unlisted: list[str] | None = None
    """The other known words that fit."""
    next: str | None = None
    rule: str | None = None
    """How that was chosen: `total` is proved best."""
    sampled: bool | None = None
    expected: float | None = None
    """The guesses to go on average, with the next one."""
    worst: int | None = None
    win_chance: float | None = None
    basis: str | None = None
    """What the advice assumes of the secret."""
    classes: list[Class] | None = None
    reason: str | None = None
    conflict: list[int] | None = None
    """Clues that cannot all hold, from 1."""
    suspects: list[int] | None = None
    """The clues that could be the only mistake."""
    repairs: list[Repair] | None = None


@dataclass(frozen=True, kw_only=True)
class ReviewedGuess:
    """A `guess`, what it `left`, and the `best` one there. `expected` are the guesses to go on average, with it."""

    guess: str
    reply: str
    left: int
    unlisted_left: int
    expected: float | None = None
    win_chance: float | None = None
    best: str
    best_expected: float | None = None
    best_win_chance: float | None = None
    proved: bool


@dataclass(frozen=True, repr=False, kw_only=True)
class ReviewResult(Result):
    """A row of the `review` for each guess."""

    secret: str
    basis: str | None = None
    review: list[ReviewedGuess]


@dataclass(frozen=True, repr=False, kw_only=True)
class PlayResult(Result):
    """How a game went."""

    won: bool
    clues: list[str]
    secret: str | None = None
    review: list[ReviewedGuess]


@dataclass(frozen=True, repr=False, kw_only=True)
class _TreeResult(Result):
    total: int | None = None
    """The guesses over all secrets."""
    worst: int | None = None
    """Those of the longest game."""
    first: str | None = None
    distribution: list[int] | None = None
    """How many secrets take one guess, two guesses, and so on."""
    weighted_total: float | None = None
    weighted_average: float | None = None
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class StrategyResult(_TreeResult):
    """A strategy's `total`, its `worst` game and its `first` guess. It draws its `distribution`."""

    rule: str
    openers: list[str] | None = None
    lower_bound: int | None = None
    """No strategy has a lesser total, or by the rule `worst` a shorter longest game."""
    weighted_lower_bound: float | None = None
    weight_decimals: int | None = None
    tree: str | None = None
    """A line for each secret, with its guesses. `solve`, `play` and `check` take it."""
    shard: dict[str, Any] | None = None
    missing: list[int] | None = None
    unfinished: list[int] | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class CheckResult(_TreeResult):
    """Whether a tree is `valid`, with its figures, or else the `reason` and the `line`."""

    valid: bool
    line: int | None = None
    excerpt: str | None = None
    span: list[int] | None = None
    """Where the fault begins and ends in `excerpt`, which is that line."""
