"""Runs deosil and its peers, and words the result."""

import atexit
import json
import os
import random
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LIMIT_SECONDS = 3600
SCRATCH = tempfile.TemporaryDirectory(prefix="deosil-benchmarks-")
atexit.register(SCRATCH.cleanup)


class Failure(Exception):
    """A program failed, or the two sides disagree."""


class Lacking(Exception):
    """A row needs a file that the environment does not name."""


@dataclass
class Row:
    ours: str
    theirs: str = ""
    ratio: str = ""


Rows = Iterator[tuple[str, Callable[[random.Random], Row]]]


@dataclass
class Run:
    seconds: float
    output: str

    @property
    def answers(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def new_file(name: str, text: str) -> Path:
    path = new_folder() / name
    path.write_text(text)
    return path


def data(variable: str) -> Path:
    if variable not in os.environ:
        raise Lacking(f"left out, since {variable} is not set")
    return Path(os.environ[variable])


def _run(words: list[object], text: str, cache: Path | None, exits: tuple[int, ...]) -> Run:
    command = [str(word) for word in words]
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache or new_folder())}
    began = time.perf_counter()
    try:
        ended = subprocess.run(
            command, input=text, capture_output=True, text=True, env=environment, timeout=LIMIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as cause:
        raise Failure(cause) from cause
    if ended.returncode not in exits:
        raise Failure(f"{command[0]} ended with {ended.returncode}: {ended.stderr.strip()[:300]}")
    return Run(time.perf_counter() - began, ended.stdout)


def deosil(*words: object, threads: int = 2, cache: Path | None = None, exits: tuple[int, ...] = (0,)) -> Run:
    """The cache is empty, unless it is that of an earlier run."""
    binary = os.environ.get("DEOSIL", "target/release/deosil")
    return _run([binary, *words, "--json", f"--threads={threads}"], "", cache, exits)


def peer(variable: str, *words: object, text: str = "") -> Run | None:
    """Runs the command that the variable names, if it is set."""
    if variable not in os.environ:
        return None
    return _run([*shlex.split(os.environ[variable]), *words], text, None, (0,))


def middle(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def median_run(work: Callable[[], Run]) -> Run:
    """Work of under two seconds is run three times."""
    first = work()
    return first if first.seconds > 2 else middle([first, work(), work()])


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Failure(f"{what}: {ours}, but {theirs} was expected")


def rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 0.1 else f"{rounded(1000 * seconds)} ms"


def race(ours: Run, name: str, theirs: Run | None, result: str = "") -> Row:
    mine = f"{result}, in {duration(ours.seconds)}" if result else duration(ours.seconds)
    if theirs is None:
        return Row(mine, f"{name}: not run")
    return Row(mine, f"{name}: {duration(theirs.seconds)}", rounded(theirs.seconds / ours.seconds))
