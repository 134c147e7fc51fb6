"""Combining the results of shards."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _values
from ._result import Result, result_of
from ._run import Limits, events
from .codes import StrategyResult
from .twisty import SolveResult

if TYPE_CHECKING:
    from typing import Unpack


def merge(
    shards: Iterable[Result | list[SolveResult] | _values.Path],
    *,
    output: _values.Path | None = None,
    **limits: Unpack[Limits],
) -> list[SolveResult | StrategyResult]:
    """Combines the results of a call's shards, or files of their JSON, into one result for each problem."""
    each = [own for shard in _values.items("shards", shards) for own in (shard if isinstance(shard, list) else [shard])]
    inputs = [
        (f"result {number}", shard.json()) if isinstance(shard, Result) else _values.file_or_text("a shard", shard)
        for number, shard in enumerate(each, 1)
    ]
    results: list[SolveResult | StrategyResult] = []
    for _, report in events("merge", {"shards": inputs, "output": output, **limits}):
        fields = report.fields()
        is_strategy = "rule" in fields
        results.append(
            result_of(StrategyResult, report, fields) if is_strategy else result_of(SolveResult, report, fields)
        )
    return results
