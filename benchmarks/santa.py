"""Puzzles of Kaggle's Santa 2023, with each solution replayed here by the competition's rules."""

import ast
import csv
import random
from functools import partial
from pathlib import Path

from measure import Row, Rows, agree, data, deosil, new_file

# The type, the seconds for each puzzle, and for each id the least length that any of five top teams published.
CHOSEN = [
    ("wreath_21/21", 20, {329: 29, 330: 38, 331: 35, 332: 37, 333: 37}),
    ("wreath_33/33", 30, {334: 76, 335: 74, 336: 35}),
    ("wreath_100/100", 120, {337: 351}),
    ("globe_3/4", 10, {358: 28, 361: 26, 364: 30, 367: 27, 370: 34}),
    ("cube_3/3/3", 5, dict(zip(range(30, 150, 10), [20, 19, 22, 19, 21, 20, 21, 21, 19, 21, 22, 19], strict=True))),
    ("cube_4/4/4", 20, {150: 66, 170: 66, 190: 64}),
]


def table(path: Path) -> list[list[str]]:
    csv.field_size_limit(10**8)
    return list(csv.reader(path.read_text().splitlines()))


def solve(kind: str, seconds: int, published: dict[int, int], _: random.Random) -> Row:
    info = data("SANTA") / "puzzle_info.csv"
    heading, *puzzles = table(data("SANTA") / "puzzles.csv")
    puzzles = [puzzle for puzzle in puzzles if int(puzzle[0]) in published]
    agree("puzzles", len(puzzles), len(published))
    chosen = new_file("puzzles.csv", "".join(",".join(row) + "\n" for row in [heading, *puzzles]))
    submission = chosen.with_name("submission.csv")
    deosil("twisty", "solve", info, chosen, "--time", seconds, "--output", submission)

    moves = ast.literal_eval(next(row[1] for row in table(info) if row[0] == kind))
    moves |= {f"-{name}": sorted(range(len(move)), key=move.__getitem__) for name, move in moves.items()}
    solutions = {number: steps.split(".") for number, steps in table(submission)[1:]}
    for number, _kind, goal, start, wildcards in puzzles:
        state = start.split(";")
        for step in solutions[number]:
            state = [state[slot] for slot in moves[step]]
        wrong = sum(own != wanted for own, wanted in zip(state, goal.split(";"), strict=True))
        agree(f"puzzle {number} is solved", wrong <= int(wildcards), True)
    return Row(f"{sum(map(len, solutions.values()))}", f"Best published: {sum(published.values())}")


def rows() -> Rows:
    for kind, seconds, published in CHOSEN:
        yield f"`{kind}`: {len(published)} in {seconds} s each", partial(solve, kind, seconds, published)
