"""Loops of calls to the Python package, where no process has to start."""

import random
import time
from importlib.util import find_spec

from dice import cp_sat, generated
from measure import Lacking, Row, Rows, Run, agree, duration, middle, race


def need_package() -> None:
    if not find_spec("deosil"):
        raise Lacking("left out, since the package is not installed")


def locks(rng: random.Random) -> Row:
    need_package()
    import deosil

    states = [drawn.state for drawn in deosil.twisty.scramble("rings", count=2000, seed=rng.getrandbits(32))]
    began = time.perf_counter()
    solver = deosil.twisty.Solver("rings", optimal=True, threads=2)
    agree("statuses", {solver.solve(state=state).status for state in states}, {"exact"})
    return Row(duration(time.perf_counter() - began))


def dice(rng: random.Random) -> Row:
    need_package()
    import deosil

    mine, others = [], []
    for words in [run.answers[0]["words"] for run in generated(rng)]:
        began = time.perf_counter()
        answer = deosil.dice.solve(words, threads=1)
        mine.append(Run(time.perf_counter() - began, " ".join(sorted(answer.solutions[0]))))
        if find_spec("ortools"):
            others.append(cp_sat(words))
            agree("dice", mine[-1].output, others[-1].output)
    return race(middle(mine), "CP-SAT", middle(others) if others else None)


def rows() -> Rows:
    yield "In Python: 2,000 locks with one `Solver`", locks
    yield "In Python: four dice of six faces", dice
