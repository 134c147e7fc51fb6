from dataclasses import dataclass
from typing import Any

from .._result import Result


@dataclass(frozen=True, kw_only=True)
class Part:
    """A part's `cells`, its `weight`, and its `deviation` as a share of its ideal. Several weights come as lists."""

    cells: int
    weight: float
    deviation: float
    weights: list[float] | None = None
    deviations: list[float] | None = None


@dataclass(frozen=True, kw_only=True)
class Fault:
    """What is wrong with a division, and in which `part` if it is one."""

    part: int | None
    reason: str


@dataclass(frozen=True, repr=False, kw_only=True)
class _Division(Result):
    cut: int | None = None
    """The edges between parts."""
    cut_weight: int | None = None
    parts: list[Part] | None = None
    balanced_by: list[str] | None = None
    tolerance: float | None = None
    links: list[list[str]] | None = None
    """The edges that were added to join islands."""
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class SolveResult(_Division):
    """A division, with its `cut` and its `parts`. It draws the map."""

    assignment: Any = None
    """The part of each cell, from 0: a dict by node for a graph, and otherwise a list in the map's order. With `from_`,
    parts go by the plan's own names."""
    lower_bound: int | None = None
    """With `compact`, no division cuts less."""
    names: list[Any] | None = None
    """With `from_`, what the plan calls each of `parts`."""
    moved: int | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class CountResult(Result):
    """The `count` of the divisions."""

    count: int | None = None
    reason: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class CheckResult(_Division):
    """Whether a division is `valid`, and all its `faults`."""

    valid: bool
    faults: list[Fault]


@dataclass(frozen=True, kw_only=True)
class Field:
    """A field's `name`, its value in the first cell as an `example`, and whether that is a `number`."""

    name: str
    example: str
    number: bool


@dataclass(frozen=True, repr=False, kw_only=True)
class InfoResult(Result):
    """A map's `cells`, its `edges`, the `pieces` that no edge joins, and the `fields` of its file."""

    cells: int
    edges: int
    pieces: int
    polygons: bool
    fields: list[Field]
