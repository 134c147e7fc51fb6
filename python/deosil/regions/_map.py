"""Graphs and shapes as the library reads them, and the way back from its cells to the user's nodes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from .. import _values
from .._result import InputError
from .._run import Limits
from .._values import Input, Path, Words, as_json, file_or_text, is_missing, label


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
        self.keywords: dict[str, Any] = {**options, "weight": _values.joined("weight", options.get("weight"), ",")}
        self.keywords["nodes"] = file_or_text("nodes", options.get("nodes"))
        self._given = given
        self._is_graph = hasattr(given, "nodes") and hasattr(given, "edges")
        # For a graph's nodes or a frame's index, in order: what the library calls each.
        self._names: dict[Hashable, str] | None = None
        if _values.is_path_or_text(given):
            self.keywords["map"] = file_or_text("map", given)
        elif self._is_graph:
            self.keywords["map"] = "the graph", as_json(self._graph(given, self.keywords.pop("id", None)))
        else:
            self.keywords["map"] = "the shapes", as_json(_shapes(given))
            if hasattr(given, "to_crs") and given.index.is_unique:
                column = options.get("id") or "id"
                names = given[column] if column in getattr(given, "columns", []) else given.index
                self._names = dict(zip(given.index, map(_values.label, names), strict=True))

    def _graph(self, graph: Any, id: str | None) -> dict[str, object]:
        # GerryChain's graph has its attributes behind a method.
        data_of = graph.node_data if hasattr(graph, "node_data") else graph.nodes.__getitem__
        data = {node: _plain(data_of(node)) for node in graph.nodes}
        if not data:
            raise InputError("the graph has no nodes")
        weights = self.keywords["weight"] if self.keywords["nodes"] is None else None
        for field in filter(None, [id, *(weights or "").split(",")]):
            for node in data:
                if field not in data[node]:
                    raise InputError(f"the node {node!r} has no `{field}`; its attributes are {list(data[node])[:20]}")
        self._names = names = {node: str(node if id is None else data[node][id]) for node in data}
        if id is None and len(set(names.values())) < len(names):
            names.update({node: repr(node) for node in names})
        nodes = [{**attributes, "id": names[node]} for node, attributes in data.items()]
        edges = [{"source": names[edge[0]], "target": names[edge[1]]} for edge in graph.edges]
        is_directed = hasattr(graph, "is_directed") and graph.is_directed()
        return {"directed": is_directed, "nodes": nodes, "edges": edges}

    def cell(self, key: Any) -> str:
        """What the library calls a node, a row of a frame, an (x, y) of a grid, or a cell's name."""
        if self._names is not None and key in self._names:
            return self._names[key]
        if self._is_graph:
            raise InputError(f"the graph has no node {key!r}")
        return str(_values.joined("a cell", key, ",") if isinstance(key, tuple) else key)

    def plan(self, name: str, parts: Any) -> tuple[Input | None, dict[str, Any]]:
        """A division as the library reads it, and each part's own label by its text."""
        if parts is None or _values.is_path_or_text(parts):
            return file_or_text(name, parts), {}
        if type(parts).__module__.startswith("gerrychain."):
            parts = self._of_gerrychain(name, parts)
        # Without an index of the map's own, only one that counts the rows says nothing.
        elif _values.is_series(parts) and (self._names is not None or list(parts.index) != list(range(len(parts)))):
            if not parts.index.is_unique:
                raise InputError(f"the index of {name} repeats a label; give a list in the map's order")
            parts = parts.to_dict()
        if isinstance(parts, Mapping):
            labels = list(parts.values())
            text = as_json({self.cell(key): label(part) for key, part in parts.items() if not is_missing(part)})
        else:
            labels = _values.items(name, parts, has_gaps=True)
            text = as_json([None if is_missing(part) else label(part) for part in labels])
        return (name, text), {label(own): own for own in labels}

    def _of_gerrychain(self, name: str, parts: Any) -> Mapping[Any, Any]:
        """A partition numbers the nodes anew, so its assignment fits only its own graph."""
        assignment: Mapping[Any, Any] = getattr(parts, "assignment", parts)
        if type(self._given).__name__ == "FrozenGraph":
            return assignment
        if assignment is parts:
            raise InputError(f"give the partition itself as {name}: its assignment has GerryChain's own node numbers")
        return {parts.graph.original_nx_node_id_for_internal_node_id(node): part for node, part in assignment.items()}

    def assignment(self, parts: list[Any]) -> list[Any] | dict[Hashable, Any]:
        return dict(zip(self._names or (), parts, strict=True)) if self._is_graph else parts


def _plain(attributes: Mapping[Any, Any]) -> dict[str, object]:
    """Without the shapes and the gaps in the data, which JSON cannot hold."""
    return {
        str(key): value
        for key, value in attributes.items()
        if not (is_missing(value) or isinstance(value, Mapping) or hasattr(value, "__geo_interface__"))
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
