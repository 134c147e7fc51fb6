"""Python's own values, as the library takes them."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._result import InputError

Path: TypeAlias = str | os.PathLike[str]
Words: TypeAlias = str | Iterable[object]
"""Text as the command takes it, or its words one by one."""
Input: TypeAlias = Path | tuple[str, str]
"""A file, or a name for messages and a text."""


def is_path_or_text(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def items(name: str, values: Any) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} cannot be {values!r:.60}: give a list")
    return list(values)


def joined(name: str, words: Words | None, between: str = " ") -> str | None:
    if words is None or isinstance(words, str):
        return words
    return between.join(str(word) for word in items(name, words))


def file_or_text(name: str, value: Any) -> Input | None:
    """A string is the name of a file, unless it has a line break."""
    if isinstance(value, str) and "\n" in value:
        return name, value
    if value is None or isinstance(value, str | os.PathLike):
        return value
    raise InputError(f"{name} cannot be {value!r:.60}: give a path, or the text of a file")


def lines(name: str, rows: Any) -> Input | None:
    """The same, or a line for each of `rows`."""
    if rows is None or is_path_or_text(rows):
        return file_or_text(name, rows)
    return name, "".join(
        f"{joined(name, row if isinstance(row, Iterable) else str(row))}\n" for row in items(name, rows)
    )


def as_json(value: object) -> str:
    def plain(other: Any) -> object:
        """A number or an array of numpy's, and otherwise text."""
        return other.tolist() if hasattr(other, "tolist") else str(other)

    return json.dumps(value, default=plain, ensure_ascii=False)


def shard(value: tuple[int, int] | str | None) -> str | None:
    return joined("shard", value, "/")


def with_joined(keywords: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """`keywords`, in which each of these may be a list that the command would join by commas."""
    return {**keywords, **{name: joined(name, keywords[name], ",") for name in names if name in keywords}}
