"""Graphs and shapes as the library reads them, and the way back from its cells to the user's nodes."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from .. import _values
from .._result import InputError
from .._run import Limits
from .._values import Input, Path, Words, as_json, file_or_text


class MapOptions(Limits, total=False):
    """The keywords that say how a map is read, with those of `deosil.Limits`."""

    weight: Words | None
    """The attribute that is a cell's weight, or a list of several to balance at once. By default cells are counted."""
    id: str | None
    """The attribute that names the cells in messages, pictures and tables."""
    nodes: Path | None
    """A CSV table of attributes, whose first column names the node."""
    join_islands: bool
    """Joins each island to the nearest land."""


class Map:
    def __init__(self, given: Any, options: Mapping[str, Any]) -> None:
        self.keywords = _values.with_joined(options, "weight")
        self.keywords["nodes"] = file_or_text("nodes", options.get("nodes"))
        # For a graph, what each node is called in the text.
        self._names: dict[Hashable, str] | None = None
        if _values.is_path_or_text(given):
            self.keywords["map"] = file_or_text("map", given)
        elif hasattr(given, "nodes") and hasattr(given, "edges"):
            self.keywords["map"] = "the graph", as_json(self._graph(given, self.keywords.pop("id", None)))
        else:
            self.keywords["map"] = "the shapes", as_json(_shapes(given))

    def _graph(self, graph: Any, id: str | None) -> dict[str, object]:
        # GerryChain's graph has its attributes behind a method.
        data_of = graph.node_data if hasattr(graph, "node_data") else graph.nodes.__getitem__
        data = {node: data_of(node) for node in graph.nodes}
        if id is not None and any(id not in attributes for attributes in data.values()):
            raise InputError(f"some node of the graph has no attribute `{id}`")
        self._names = names = {node: str(node if id is None else data[node][id]) for node in data}
        if id is None and len(set(names.values())) < len(names):
            names.update({node: repr(node) for node in names})
        nodes = [{**_plain(attributes), "id": names[node]} for node, attributes in data.items()]
        edges = [{"source": names[edge[0]], "target": names[edge[1]]} for edge in graph.edges]
        is_directed = hasattr(graph, "is_directed") and graph.is_directed()
        return {"directed": is_directed, "nodes": nodes, "edges": edges}

    def cell(self, key: Any) -> str:
        """What the library calls a node, an (x, y) of a grid, or a cell's name."""
        if self._names is None:
            return str(_values.joined("a cell", key, ",") if isinstance(key, tuple) else key)
        if key not in self._names:
            raise InputError(f"the graph has no node {key!r}")
        return self._names[key]

    def plan(self, name: str, parts: Any) -> tuple[Input | None, dict[str, Any]]:
        """A division as the library reads it, and each part's own label by its text."""
        if parts is None or _values.is_path_or_text(parts):
            return file_or_text(name, parts), {}
        if isinstance(parts, Mapping):
            labels = list(parts.values())
            text = as_json({self.cell(key): str(part) for key, part in parts.items() if not _is_missing(part)})
        else:
            labels = _values.items(name, parts)
            text = as_json([None if _is_missing(part) else str(part) for part in labels])
        return (name, text), {str(label): label for label in labels}

    def assignment(self, parts: list[Any]) -> list[Any] | dict[Hashable, Any]:
        return parts if self._names is None else dict(zip(self._names, parts, strict=True))


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def _plain(attributes: Mapping[Any, Any]) -> dict[str, object]:
    """Without the shapes and the gaps in the data, which JSON cannot hold."""
    return {
        str(key): value
        for key, value in attributes.items()
        if not (_is_missing(value) or isinstance(value, Mapping) or hasattr(value, "__geo_interface__"))
    }


def _shapes(given: Any) -> Mapping[str, Any]:
    """GeoJSON, with a feature for each cell."""
    shapes = getattr(given, "__geo_interface__", given)
    if isinstance(shapes, Mapping) and shapes.get("type") != "GeometryCollection":
        return {key: value for key, value in shapes.items() if key != "bbox"}
    if isinstance(shapes, Mapping):
        shapes = shapes["geometries"]
    if isinstance(shapes, Iterable):
        each: list[Any] = [getattr(shape, "__geo_interface__", shape) for shape in shapes]
        if all(isinstance(shape, Mapping) for shape in each):
            return {"type": "FeatureCollection", "features": [_feature(shape) for shape in each]}
    raise InputError(f"the map is a {type(given).__name__}, and not a graph, shapes, a size or a file")


def _feature(shape: Mapping[str, Any]) -> Mapping[str, Any]:
    return shape if shape.get("type") == "Feature" else {"type": "Feature", "properties": {}, "geometry": shape}
