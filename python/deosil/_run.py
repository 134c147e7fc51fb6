"""Runs a request beside the interpreter, and passes on what it has to say."""

import datetime
import inspect
import warnings
from collections.abc import Callable, Generator, Mapping
from typing import Any, TypedDict

from . import _native
from ._result import InputError, Note, ResultT, result_of


class Limits(TypedDict, total=False):
    """The keywords that every function takes. None leaves one at its default."""

    time: float | str | datetime.timedelta | None
    """The limit for each problem: seconds, or text such as "5min"."""
    memory: int | str | None
    """The cap on tables: bytes, or text such as "512MiB". By default it is half of the free memory."""
    threads: int | None
    """By default, all cores."""
    seed: int | None
    """Makes random choices repeat."""
    cache_size: int | str | None
    """The cap on the tables that are kept on disk, in the command's own cache. 0 turns that off."""
    progress: Callable[[str], object] | None
    """Is called on the caller's thread with a short line whenever long work enters a new stage."""


def take_limits(keywords: dict[str, Any]) -> _native.Limits:
    """Takes the limits out of `keywords`, and reads them as the command's flags."""
    flags = []
    for name in ("time", "memory", "threads", "seed", "cache_size"):
        value = keywords.pop(name, None)
        if isinstance(value, datetime.timedelta):
            value = value.total_seconds()
        if name in ("memory", "cache_size") and isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is not None:
            flags.append(f"--{name.replace('_', '-')}={value}")
    return _native.Limits(flags)


def note(text: str) -> None:
    """Warns at the user's own line."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("deosil."):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Note, stacklevel=level)


def events(
    verb: str, keywords: Mapping[str, object], has_notes: bool = True
) -> Generator[tuple[str, Any], str | None, None]:
    """Each event that is the caller's to handle. An exception, or closing the generator, cancels the work."""
    given: dict[str, Any] = dict(keywords)
    progress = given.pop("progress", None)
    if progress is not None and not callable(progress):
        raise InputError("progress is a function that takes a line of text, such as print")
    limits = given.pop("_limits", None) or take_limits(given)
    job = _native.start(verb, given, limits, progress is not None)
    kind = "pause"
    try:
        while True:
            kind, content = job.next()
            if kind == "end":
                return
            if kind == "error":
                raise content
            if kind == "note":
                if has_notes:
                    note(content)
            elif kind == "progress":
                progress(content)
            elif kind == "ask":
                job.answer((yield kind, content))
            elif kind != "pause":
                yield kind, content
    finally:
        if kind not in ("end", "error"):
            job.cancel()


Rewrite = Callable[[dict[str, Any]], None] | None
"""What changes the fields of a report before they become a result."""


def run_all(kind: type[ResultT], verb: str, keywords: Mapping[str, object], rewrite: Rewrite = None) -> list[ResultT]:
    results: list[ResultT] = []
    try:
        for _, report in events(verb, keywords):
            fields = report.fields()
            if rewrite:
                rewrite(fields)
            results.append(result_of(kind, report, fields))
    except InputError as error:
        error.result = results[-1] if results else None
        raise
    return results


def run(kind: type[ResultT], verb: str, keywords: Mapping[str, object], rewrite: Rewrite = None) -> ResultT:
    [result] = run_all(kind, verb, keywords, rewrite)
    return result
