"""Wordle, Mastermind, and Bulls and Cows. Every function also takes the keywords of `GameOptions`."""

from ._results import CheckResult, Class, PlayResult, Repair, ReviewedGuess, ReviewResult, SolveResult, StrategyResult
from ._verbs import GameOptions, check, play, review, solve, strategy

__all__ = [
    "CheckResult",
    "Class",
    "GameOptions",
    "PlayResult",
    "Repair",
    "ReviewResult",
    "ReviewedGuess",
    "SolveResult",
    "StrategyResult",
    "check",
    "play",
    "review",
    "solve",
    "strategy",
]
