from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from .. import _values
from .._result import InputError, result_of
from .._run import Limits, events, run
from .._values import Input, Path, Words, as_json, by_commas, file_or_text, items, joined
from ._results import CheckResult, PlayResult, ReviewResult, SolveResult, StrategyResult

if TYPE_CHECKING:
    from typing import Unpack

Game = Literal["words", "mastermind", "bulls"]


class GameOptions(Limits, total=False):
    """The keywords that describe a game, with those of `deosil.Limits`."""

    pegs: int | None
    """The length of a code, by default 4."""
    colours: int | None
    """By default 6 for mastermind, and 10 for bulls. `colors` is the same."""
    colors: int | None
    symbols: Words | None
    """The pegs' own signs or names: "RGBYOP", or ["red", "green", "blue"]."""
    no_leading_zero: bool
    answers: Path | Iterable[str] | Mapping[str, float] | None
    """The possible secrets: a list, a dict or a Series of their weights, or a file."""
    guesses: Path | Iterable[str] | None
    """Further words that may be guessed."""
    hard: bool
    """Greens stay in place, and revealed letters must be used."""
    ultra: bool
    """Every guess must fit all earlier clues."""
    fold_accents: bool
    """A letter with an accent matches the plain letter."""


def _code(code: Any) -> str:
    """A code may be given peg by peg."""
    return str(joined("a code", code, ",") if isinstance(code, Iterable) else _values.label(code))


def _list(name: str, codes: Any) -> Input | None:
    """As JSON, in which no word can be taken for a heading."""
    if codes is None or _values.is_path_or_text(codes):
        return file_or_text(name, codes)
    is_by_word = _values.is_series(codes) and all(isinstance(word, str) for word in codes.index)
    if not isinstance(codes, Mapping) and not is_by_word:
        return name, as_json([_code(code) for code in items(name, codes, has_order=False)])
    for code, weight in codes.items():
        if _values.is_missing(code) or _values.is_missing(weight):
            raise InputError(f"{name} lacks a word or a weight at {code!r}")
    try:
        # In this form no weight looks like a code of digits.
        rows = [f"{as_json(_code(code))}: {float(weight):.17e}" for code, weight in codes.items()]
    except (TypeError, ValueError) as error:
        raise InputError(f"the weights of {name} must be numbers") from error
    return name, "{" + ", ".join(rows) + "}"


def _game(game: Game, options: Mapping[str, Any]) -> dict[str, object]:
    lists = {name: _list(name, options.get(name)) for name in ("answers", "guesses")}
    return {**_values.with_joined(options, "symbols"), **lists, "game": game}


def _clue(clue: Any) -> str:
    if isinstance(clue, str):
        return clue
    pair = items("a clue", clue)
    if len(pair) != 2:
        raise InputError(f"a clue is a guess and its reply, and not {clue!r:.60}")
    return "=".join(_code(half) for half in pair)


def solve(
    game: Game,
    clues: Iterable[str | tuple[Words, Words]] | Mapping[str, Words] = (),
    *,
    max_guesses: int | None = None,
    all: bool = False,
    tree: Path | None = None,
    **options: Unpack[GameOptions],
) -> SolveResult:
    """Shows what fits the clues and the best next guess, or which clue is wrong.

    A clue is "crane=bybbg" or "1122=1,0", or a pair such as ("1122", (1, 0)). With `max_guesses` in the whole game,
    the advice first wins as often as it can. `all` lists every candidate, and `tree` gives a strategy to follow.
    """
    given = clues.items() if isinstance(clues, Mapping) else clues.split() if isinstance(clues, str) else clues
    keywords = {
        "clues": [_clue(clue) for clue in items("clues", given, has_order=False)],
        "tree": file_or_text("tree", tree),
    }
    return run(SolveResult, "codes solve", {**_game(game, options), **keywords, "max_guesses": max_guesses, "all": all})


def review(
    game: Game,
    played: Iterable[Words],
    *,
    secret: str | None = None,
    max_guesses: int | None = None,
    **options: Unpack[GameOptions],
) -> ReviewResult:
    """Says what each guess that was `played` left, and what was best. By default the last one is the secret."""
    keywords = {"played": [_code(guess) for guess in items("played", played)], "secret": secret}
    return run(ReviewResult, "codes review", {**_game(game, options), **keywords, "max_guesses": max_guesses})


def play(
    game: Game,
    *,
    as_: Literal["breaker", "maker"] = "breaker",
    secret: str | None = None,
    tree: Path | None = None,
    **options: Unpack[GameOptions],
) -> PlayResult:
    """Plays a game through `print` and `input`. The breaker guesses, and the maker replies."""
    keywords = {"as_": as_, "secret": secret, "tree": file_or_text("tree", tree)}
    talk = events("codes play", {**_game(game, options), **keywords})
    prompt, line = "", None
    try:
        while True:
            kind, content = talk.send(line)
            line = None
            if kind == "report":
                return result_of(PlayResult, content, content.fields())
            if kind == "say":
                said, line_break, prompt = (prompt + content).rpartition("\n")
                print(said, end=line_break)
            else:
                line, prompt = _typed(prompt), ""
    finally:
        talk.close()


def _typed(prompt: str) -> str | None:
    try:
        return input(prompt)
    except EOFError:
        return None


def strategy(
    game: Game,
    *,
    by: Literal["total", "worst", "lookahead", "knuth", "parts", "size", "entropy"] = "total",
    first: Words | None = None,
    max_guesses: int | None = None,
    upper_bound: int | None = None,
    shard: tuple[int, int] | str | None = None,
    checkpoint: Path | None = None,
    output: Path | None = None,
    chart: Path | None = None,
    **options: Unpack[GameOptions],
) -> StrategyResult:
    """Finds the best tree of guesses for all secrets. A large game goes on improving its tree until `time` ends.

    `total` and `worst` are proved, and the other rules are quick. `first` has the openers to try, and `max_guesses`
    caps every game. `shard=(2, 8)` does one part of the work, for `deosil.merge`. `output` and `chart` write files.
    """
    keywords = {
        "by": by,
        "first": by_commas("first", first),
        "max_guesses": max_guesses,
        "upper_bound": upper_bound,
        "shard": _values.shard(shard),
    }
    files = {"checkpoint": checkpoint, "output": output, "chart": chart}
    return run(StrategyResult, "codes strategy", {**_game(game, options), **keywords, **files})


def check(
    game: Game, tree: Path | Iterable[Words], *, max_guesses: int | None = None, **options: Unpack[GameOptions]
) -> CheckResult:
    """Replays a tree against every secret: a strategy's `tree`, a file, or for each secret the list of its guesses."""
    keywords = {"tree": _values.lines("tree", tree), "max_guesses": max_guesses}
    return run(CheckResult, "codes check", {**_game(game, options), **keywords})
