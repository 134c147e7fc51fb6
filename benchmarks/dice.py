"""Letter dice beside a constraint solver."""

import random
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from statistics import median

from measure import Row, Rows, Run, agree, deosil, duration, middle, new_file, race

PUZZLES = 21


def generated(rng: random.Random) -> list[Run]:
    return [deosil("dice", "generate", "--seed", rng.getrandbits(32)) for _ in range(PUZZLES)]


def cp_sat(words: list[str]) -> Run:
    """Lists all solutions, with a Boolean for each letter and die. The first word numbers the dice."""
    from ortools.sat.python import cp_model

    began = time.perf_counter()
    model, letters, dice = cp_model.CpModel(), sorted(set("".join(words))), range(4)
    is_on = {(letter, die): model.new_bool_var("") for letter in letters for die in dice}
    for letter in letters:
        model.add_exactly_one(is_on[letter, die] for die in dice)
    for die in dice:
        model.add(is_on[words[0][die], die] == 1)
        model.add(sum(is_on[letter, die] for letter in letters) <= 6)
        for word in words:
            model.add_exactly_one(is_on[letter, die] for letter in word)
    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.solve(model)
    seconds = time.perf_counter() - began
    faces = ("".join(letter for letter in letters if solver.value(is_on[letter, die])) for die in dice)
    return Run(seconds, " ".join(sorted(faces)))


def beside_cp_sat(solve: Callable[[list[str]], Run], rng: random.Random) -> Row:
    """The output of `solve` is the dice in alphabetical order."""
    puzzles = [run.answers[0]["words"] for run in generated(rng)]
    mine = [solve(words) for words in puzzles]
    others = [cp_sat(words) for words in puzzles] if find_spec("ortools") else []
    for own, other in zip(mine, others, strict=False):
        agree("dice", own.output, other.output)
    return race(middle(mine), "CP-SAT", middle(others) if others else None)


def by_command(words: list[str]) -> Run:
    run = deosil("dice", "solve", new_file("words.txt", " ".join(words)), threads=1)
    return Run(run.seconds, " ".join(sorted(run.answers[0]["solutions"][0])))


def generate(rng: random.Random) -> Row:
    return Row(duration(median(run.seconds for run in generated(rng))))


def rows() -> Rows:
    yield "Solve four dice of six faces", partial(beside_cp_sat, by_command)
    yield "Set such a puzzle", generate
