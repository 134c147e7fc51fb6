"""The tables that are kept on disk between runs. The command uses the same ones."""

from __future__ import annotations

import builtins
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._result import Result
from ._run import Limits, run

if TYPE_CHECKING:
    from typing import Unpack

__all__ = ["CacheResult", "Table", "clear", "list"]


@dataclass(frozen=True, kw_only=True)
class Table:
    """A cached table. `used` is a time as in RFC 3339."""

    file: str
    title: str
    bytes: int
    used: str


@dataclass(frozen=True, repr=False, kw_only=True)
class CacheResult(Result):
    """The cache's tables, or those that were removed: their `count` and `bytes`, and the `limit` on those."""

    folder: str
    count: int
    bytes: int
    limit: int
    tables: builtins.list[Table] | None = None


def list(**limits: Unpack[Limits]) -> CacheResult:
    """The cached tables, the most recently used first."""
    return run(CacheResult, "cache list", limits)


def clear(**limits: Unpack[Limits]) -> CacheResult:
    """Removes every cached table."""
    return run(CacheResult, "cache clear", limits)
