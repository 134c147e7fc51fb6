from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from .. import _values
from .._result import InputError
from .._run import run
from .._values import Path
from ._map import Map, MapOptions
from ._results import CheckResult, CountResult, InfoResult, SolveResult

if TYPE_CHECKING:
    from typing import Unpack

Plan: TypeAlias = Any
"""A dict or a Series by cell, a list in the map's order, a GerryChain partition, or a file."""


def _wanted(
    map: Map, parts: int | None, sizes: Iterable[float] | None, tolerance: float | str | None, pins: Any
) -> dict[str, object]:
    keywords: dict[str, object] = {"parts": parts}
    if sizes is not None:
        keywords["sizes"] = [str(size) for size in _values.items("sizes", sizes)]
    if tolerance is not None:
        keywords["tolerance"] = tolerance if isinstance(tolerance, str) else _share(tolerance)
    if pins is None or _values.is_path_or_text(pins):
        keywords["pins"] = _values.file_or_text("pins", pins)
    elif isinstance(pins, Mapping) or _values.is_series(pins):
        keywords["pin"] = [f"{map.cell(cell)}={_values.label(part)}" for cell, part in pins.items()]
    else:
        raise InputError("pins is a dict of cells and their parts, or a file")
    return keywords


def _share(tolerance: float) -> str:
    """The library counts in billionths."""
    try:
        return f"{float(tolerance):.9f}".rstrip("0").rstrip(".")
    except (TypeError, ValueError) as error:
        raise InputError("tolerance is a share, such as 0.005 for half a percent") from error


def solve(
    map: Any,
    *,
    parts: int | None = None,
    sizes: Iterable[float] | None = None,
    tolerance: float | str | None = None,
    pins: Mapping[Any, Any] | Path | None = None,
    compact: bool = False,
    from_: Plan | None = None,
    output: Path | Iterable[Path] | None = None,
    **options: Unpack[MapOptions],
) -> SolveResult:
    """Divides a map into so many equal `parts`, or parts of these `sizes`, or proves that it cannot be done.

    `tolerance` is the share by which a part may miss its ideal. `pins` keep cells in parts: {node: 0}, or on a grid
    {(x, y): 0}. `compact` cuts as few edges as it can, and `from_` mends a division by moving as few cells as it can,
    each until that is proved or `time` ends, by default after 10 s. `output` writes .svg, .png, .geojson or .csv files.
    """
    cells = Map(map, options)
    plan, labels = cells.plan("from_", from_)
    files = [output] if _values.is_path_or_text(output) else output and _values.items("output", output)
    keywords = {**_wanted(cells, parts, sizes, tolerance, pins), "compact": compact, "from_": plan, "output": files}

    def in_users_terms(fields: dict[str, Any]) -> None:
        if "names" in fields:
            fields["names"] = [labels.get(name, name) for name in fields["names"]]
        if "assignment" in fields:
            names = fields.get("names")
            fields["assignment"] = cells.assignment([names[part] if names else part for part in fields["assignment"]])

    return run(SolveResult, "regions solve", {**cells.keywords, **keywords}, in_users_terms)


def count(map: Any, *, parts: int, **options: Unpack[MapOptions]) -> CountResult:
    """Counts the divisions into so many connected parts of equal size."""
    return run(CountResult, "regions count", {**Map(map, options).keywords, "parts": parts})


def check(
    map: Any,
    assignment: Plan,
    *,
    parts: int | None = None,
    sizes: Iterable[float] | None = None,
    tolerance: float | str | None = None,
    pins: Mapping[Any, Any] | Path | None = None,
    **options: Unpack[MapOptions],
) -> CheckResult:
    """Verifies anyone's division: a dict or a Series by cell, a list in the map's order, a partition, or a file."""
    cells = Map(map, options)
    keywords = {**_wanted(cells, parts, sizes, tolerance, pins), "assignment": cells.plan("assignment", assignment)[0]}
    return run(CheckResult, "regions check", {**cells.keywords, **keywords})


def info(map: Any, *, output: Path | None = None, **options: Unpack[MapOptions]) -> InfoResult:
    """Describes a map. `output` draws it in an SVG file."""
    return run(InfoResult, "regions info", {**Map(map, options).keywords, "output": output})
