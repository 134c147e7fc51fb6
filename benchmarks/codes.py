"""Strategies for Mastermind, Bulls and Cows, and Wordle."""

import random
import re
from functools import partial

from measure import Row, Rows, Run, agree, data, deosil, duration, median_run, peer, race

TEN_OPENERS = "raise,salet,raile,roate,slate,reast,crate,trace,soare,orate"


def proved(*words: object) -> tuple[Run, int]:
    run = median_run(lambda: deosil("codes", "strategy", *words, "--memory=512MiB"))
    agree("status", run.answers[0]["status"], "exact")
    return run, run.answers[0]["total"]


def beside(mine: Run, total: int, name: str, other: Run | None) -> Row:
    if other:
        agree(f"{name} prints the total {total}", bool(re.search(rf"\b{total}\b", other.output)), True)
    return race(mine, name, other, f"{total:,}")


def mastermind(_: random.Random) -> Row:
    mine, total = proved("mastermind", "--pegs=4", "--colours=7")
    return beside(mine, total, "mastermind-strategy", peer("MMSTRAT", "-S", "-q", "-r", "p4c7r", "-s", "optimal"))


def wordle(ours: list[str], theirs: list[str] | None, _: random.Random) -> Row:
    answers, guesses = data("WORDLE_ANSWERS"), data("WORDLE_GUESSES")
    mine, total = proved("words", "--answers", answers, "--guesses", guesses, *ours)
    other = peer("SELBY", "-a", guesses, "-h", answers, *theirs) if theirs else None
    return beside(mine, total, "alex1770/wordle", other)


def alone(game: list[str], _: random.Random) -> Row:
    run, total = proved(*game)
    return Row(f"{total:,}, in {duration(run.seconds)}")


def proofs() -> Rows:
    six, salet = "--max-guesses=6", "--first=salet"
    yield "Least total: Mastermind 4x7", mastermind
    yield "Least total: Mastermind 5x6", partial(alone, ["mastermind", "--pegs=5", "--colours=6"])
    yield "Least total: Bulls and Cows", partial(alone, ["bulls"])
    yield "Least total: Wordle from `salet`", partial(wordle, [six, salet], ["-w", "salet"])
    yield "Least total: the same in hard mode", partial(wordle, [six, salet, "--hard"], ["-H", "-w", "salet"])
    yield "Least total: Wordle over ten openers", partial(wordle, [six, f"--first={TEN_OPENERS}"], ["-N10"])
    yield "Least total: Wordle over all openers, with no cap on a game", partial(wordle, [], None)


def planned(game: str, pegs: int, colours: int, _: random.Random) -> Row:
    rules = [game, f"--pegs={pegs}", f"--colours={colours}"]
    (answer,) = deosil("codes", "strategy", *rules, "--time=60", "--memory=8GiB").answers
    return Row(f"{answer['total']:,}, and none is below {answer['lower_bound']:,}")


def large_games() -> Rows:
    for pegs, colours in [(5, 8), (4, 10), (6, 5)]:
        yield f"Total after a minute: Mastermind {pegs}x{colours}", partial(planned, "mastermind", pegs, colours)
    yield "Total after a minute: Bulls and Cows with five digits", partial(planned, "bulls", 5, 10)
