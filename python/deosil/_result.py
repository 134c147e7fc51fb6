"""What all results have in common, and how a report's fields become one."""

import base64
import dataclasses
import decimal
import functools
import html
import reprlib
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal, Protocol, TypeVar

Status = Literal["exact", "found", "impossible", "unknown"]
State = Annotated[list[Any], "state"]
"""A label for each slot: whole numbers if all are, and otherwise strings."""

T = TypeVar("T")


class InputError(ValueError):
    """Input that cannot be used, with the message of the command line.

    If the work was done and only a file could not be written, `result` has its result.
    """

    __module__ = "deosil"
    result: "Result | None" = None


class Note(UserWarning):
    """A remark that is no part of the result, such as what was left out of a file."""

    __module__ = "deosil"


class Report(Protocol):
    def text(self) -> str: ...
    def json(self) -> str: ...
    def svg(self) -> str | None: ...


class _PickledReport:
    """A report's words, without what it would need to draw itself."""

    def __init__(self, report: Report) -> None:
        self._text, self._json = report.text(), report.json()

    def text(self) -> str:
        return self._text

    def json(self) -> str:
        return self._json

    def svg(self) -> None:
        return None


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist, self.maxdict, self.maxstring, self.maxother = 24, 6, 100, 120

    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print the thousands of digits that a large puzzle's counts have.
        return repr(x) if x.bit_length() < 256 else f"{decimal.Decimal(x):.6e}"


@dataclasses.dataclass(frozen=True, repr=False, kw_only=True)
class Result:
    """The answer to one problem. An attribute that does not apply is None.

    `print` shows what the command would, and a notebook adds the picture.
    """

    __module__ = "deosil"
    status: Status
    """`exact` is proved, `found` is valid but not proved best, `impossible` is proved to have no answer, and `unknown`
    means that a limit came first."""

    if typing.TYPE_CHECKING:
        _report: Report = dataclasses.field(init=False)
        _draw: Callable[[], str | None] = dataclasses.field(init=False)

    def json(self) -> str:
        """The line that the command prints with `--json`."""
        return self._report.json()

    def svg(self) -> str | None:
        """A picture of the result, if it has one."""
        draw = getattr(self, "_draw", self._report.svg)
        return draw()

    def __bool__(self) -> bool:
        """False for a check that failed, and where there is no answer."""
        return bool(getattr(self, "valid", self.status in ("exact", "found")))

    def __str__(self) -> str:
        return self._report.text().rstrip("\n")

    def __repr__(self) -> str:
        values = ((field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        shown = (f"{name}={_Brief().repr(value)}" for name, value in values if value is not None)
        return f"{type(self).__name__}({', '.join(shown)})"

    def __getstate__(self) -> dict[str, object]:
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return {**fields, "_report": _PickledReport(self._report)}

    def _repr_svg_(self) -> str | None:
        return self.svg()

    def _repr_html_(self) -> str:
        # A notebook shows one form only, and a picture alone would not say what was proved.
        svg, text = self.svg(), str(self)
        words = "" if svg and text.startswith("<svg") else f"<pre>{html.escape(text)}</pre>"
        if svg is None:
            return words
        # In an image, the styles of one picture cannot reach another.
        return f'{words}<img alt="" src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'


ResultT = TypeVar("ResultT", bound=Result)


def drawn_by(result: ResultT, draw: Callable[[], str | None]) -> ResultT:
    object.__setattr__(result, "_draw", draw)
    return result


def result_of(kind: type[ResultT], report: Report, fields: dict[str, Any]) -> ResultT:
    result = record_of(kind, fields)
    object.__setattr__(result, "_report", report)
    return result


def record_of(kind: type[T], fields: dict[str, Any]) -> T:
    readers = _readers(typing.cast(typing.Hashable, kind))
    return kind(**{name: None if value is None else readers[name](value) for name, value in fields.items()})


@functools.cache
def _readers(kind: type) -> dict[str, Callable[[Any], object]]:
    return {name: _reader(hint) for name, hint in typing.get_type_hints(kind, include_extras=True).items()}


def _reader(hint: Any) -> Callable[[Any], object]:
    """What turns a value of the JSON into one of this type."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union) and type(None) in arguments and len(arguments) == 2:
        return _reader(arguments[0])
    if origin is list:
        item = _reader(arguments[0])
        return lambda values: [item(value) for value in values]
    if hint == State:
        return _state
    if hint is int:
        # Counts come as text, and may have more digits than `int` agrees to read.
        return lambda value: int(decimal.Decimal(value)) if isinstance(value, str) else value
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return functools.partial(record_of, hint)
    return lambda value: value


def _state(text: str) -> list[int] | list[str]:
    labels = text.split()
    are_numbers = all(label.isdecimal() and str(int(label)) == label for label in labels)
    return [int(label) for label in labels] if are_numbers else labels
