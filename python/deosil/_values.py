"""Python's own values, as the library takes them."""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias

from ._result import InputError

Path: TypeAlias = str | os.PathLike[str]
Words: TypeAlias = str | Iterable[object]
"""Text as the command takes it, or its words one by one."""
Input: TypeAlias = Path | tuple[str, str]
"""A file, or a name for messages and a text."""


def is_path_or_text(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_missing(value: object) -> bool:
    """Whether it is None, NaN or one of pandas' gaps."""
    return (
        value is None or (isinstance(value, Real) and value != value) or type(value).__name__ in ("NAType", "NaTType")
    )


def is_series(value: object) -> bool:
    return hasattr(value, "index") and hasattr(value, "to_dict") and not hasattr(value, "columns")


def items(name: str, values: Any, *, has_order: bool = True, has_gaps: bool = False) -> list[Any]:
    """Refuses what Python would gladly iterate in another sense: by its letters, its keys or its columns."""
    is_unfit = isinstance(values, str | bytes | Mapping) or hasattr(values, "columns")
    if is_unfit or not isinstance(values, Iterable) or (has_order and isinstance(values, set | frozenset)):
        raise InputError(f"{name} cannot be a {type(values).__name__}: give a list or an array")
    listed = list(values)
    for at, value in enumerate(listed):
        if is_missing(value) and not has_gaps:
            raise InputError(f"{name} has no value at index {at}")
    return listed


def label(value: object) -> str:
    """A whole number is the same label as a float, which it becomes in a column with a gap."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def joined(name: str, words: Words | None, between: str = " ", *, has_order: bool = True) -> str | None:
    if words is None or isinstance(words, str):
        return words
    return between.join(label(word) for word in items(name, words, has_order=has_order))


def by_commas(name: str, words: Words | None) -> str | None:
    """A list in which the order does not matter, as the command takes it."""
    return joined(name, words, ",", has_order=False)


def file_or_text(name: str, value: Any) -> Input | None:
    """A string is the name of a file, unless it has a line break."""
    if isinstance(value, str) and "\n" in value:
        return name, value
    if value is None or isinstance(value, str | os.PathLike):
        return value
    raise InputError(f"{name} cannot be {value!r:.60}: give a path, or the text of a file")


def lines(name: str, rows: Any, *, has_order: bool = False) -> Input | None:
    """The same, or a line for each of `rows`."""
    if rows is None or is_path_or_text(rows):
        return file_or_text(name, rows)
    texts = (joined(name, row) if isinstance(row, Iterable) else row for row in items(name, rows, has_order=has_order))
    return name, "".join(f"{text}\n" for text in texts)


def as_json(value: object) -> str:
    def plain(other: Any) -> object:
        """A number or an array of numpy's, and otherwise text."""
        return other.tolist() if hasattr(other, "tolist") else str(other)

    return json.dumps(value, default=plain, ensure_ascii=False)


def shard(value: tuple[int, int] | str | None) -> str | None:
    return joined("shard", value, "/")


def with_joined(keywords: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """`keywords`, in which each of these may be a list that the command would join by commas."""
    return {**keywords, **{name: by_commas(name, keywords[name]) for name in names if name in keywords}}
