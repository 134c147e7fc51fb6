"""Divides a map into connected parts.

A map is a networkx or GerryChain graph, anything with `__geo_interface__` such as a GeoDataFrame, a list of shapes, a
size such as "8x8", a file, or the text of one. Every function also takes the keywords of `MapOptions`.
"""

from ._map import MapOptions
from ._results import CheckResult, CountResult, Fault, Field, InfoResult, Part, SolveResult
from ._verbs import check, count, info, solve

__all__ = [
    "CheckResult",
    "CountResult",
    "Fault",
    "Field",
    "InfoResult",
    "MapOptions",
    "Part",
    "SolveResult",
    "check",
    "count",
    "info",
    "solve",
]
