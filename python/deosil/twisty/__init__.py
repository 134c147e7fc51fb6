"""Rings, cubes and any permutation puzzle.

A puzzle is a built-in name, a file, the text of one, or a `Puzzle`. A state is a list or an array with a label for each
slot, or text as the command takes it. A sequence of moves is text, or a list. Every function also takes the keywords of
`PuzzleOptions`.
"""

from ._puzzle import Puzzle, PuzzleOptions
from ._results import (
    ApplyResult,
    Builtin,
    CensusResult,
    CheckResult,
    ConvertResult,
    Details,
    DrawResult,
    InfoResult,
    NamedGoal,
    Orbit,
    Phase,
    ScrambleResult,
    SolveResult,
)
from ._solve import SolveOptions, Solver, solutions, solve
from ._verbs import apply, census, check, convert, draw, info, scramble
from ._verbs import list_builtins as list

__all__ = [
    "ApplyResult",
    "Builtin",
    "CensusResult",
    "CheckResult",
    "ConvertResult",
    "Details",
    "DrawResult",
    "InfoResult",
    "NamedGoal",
    "Orbit",
    "Phase",
    "Puzzle",
    "PuzzleOptions",
    "ScrambleResult",
    "SolveOptions",
    "SolveResult",
    "Solver",
    "apply",
    "census",
    "check",
    "convert",
    "draw",
    "info",
    "list",
    "scramble",
    "solutions",
    "solve",
]
