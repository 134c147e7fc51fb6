"""Loops of calls to the Python package, where no process has to start."""

import random
import time
from importlib.util import find_spec

from dice import beside_cp_sat
from measure import Lacking, Row, Rows, Run, agree, duration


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

    def by_package(words: list[str]) -> Run:
        began = time.perf_counter()
        answer = deosil.dice.solve(words, threads=1)
        return Run(time.perf_counter() - began, " ".join(sorted(answer.solutions[0])))

    return beside_cp_sat(by_package, rng)


def rows() -> Rows:
    yield "In Python: 2,000 locks with one `Solver`", locks
    yield "In Python: four dice of six faces", dice
