"""Permutation puzzles beside twsearch, and those that are too large for it."""

import random
import re
from functools import partial
from pathlib import Path
from statistics import mean

from measure import Row, Rows, agree, data, deosil, duration, median_run, new_file, new_folder, peer, race

TWSEARCH = ["-t", 2, "--nowrite"]


def definition(name: str) -> Path:
    """One of twsearch's samples, or a built-in puzzle in its format."""
    if name.endswith(".tws"):
        return data("TWSEARCH_SAMPLES") / name
    path = new_folder() / f"{name}.tws"
    deosil("twisty", "convert", name, "--output", path)
    return path


def sequence(moves: str, powers: list[str], length: int, rng: random.Random) -> str:
    names: list[str] = []
    while len(names) < length:
        names.append(rng.choice([name for name in moves if names[-1:] != [name]]))
    return " ".join(name + rng.choice(powers) for name in names)


def as_states(puzzle: str | Path, sequences: list[str]) -> Path:
    """deosil gets states, since it would make use of a scramble's inverse."""
    states = (deosil("twisty", "apply", puzzle, moves).answers[0]["state"] for moves in sequences)
    return new_file("states.txt", "\n".join(states))


def random_states(puzzle: str | Path, count: int, rng: random.Random, field: str = "state") -> Path:
    """Each reachable state is as likely as any other."""
    drawn = deosil("twisty", "scramble", puzzle, "--count", count, "--seed", rng.getrandbits(32)).answers
    return new_file("states.txt", "".join(f"{answer[field]}\n" for answer in drawn))


def census(name: str, ours: list[str], theirs: list[object], _: random.Random) -> Row:
    path = definition(name)
    mine = median_run(lambda: deosil("twisty", "census", path, "--memory=512MiB", *ours))
    return race(
        mine, "twsearch", peer("TWSEARCH", *TWSEARCH, "-g", *theirs, path), positions(mine.answers[0]["states"])
    )


def positions(count: str) -> str:
    return f"{int(count):,} positions"


def shortest(name: str, moves: str, length: int, count: int, theirs: list[object], rng: random.Random) -> Row:
    path, chosen = definition(name), ["--moves", ",".join(moves)] if len(moves) == 3 else []
    powers = ["", "'", "2", "2'"] if "megaminx" in name else ["", "'", "2"]
    sequences = [sequence(moves, powers, length, rng) for _ in range(count)]
    states = as_states(path, sequences)
    mine = median_run(lambda: deosil("twisty", "solve", path, states, "--optimal", "--memory=512MiB", *chosen))
    scrambles = new_file("positions.scr", "".join(f"ScrambleAlg s\n{moves}\nEnd\n" for moves in sequences))
    other = peer("TWSEARCH", *TWSEARCH, *theirs, *chosen, path, scrambles)
    if other:
        lengths = [int(length) for length in re.findall(r"Found \d+ solutions? max depth (\d+)", other.output)]
        agree("lengths", [answer["length"] for answer in mine.answers], lengths)
    return race(mine, "twsearch", other)


def general() -> Rows:
    cube, deep = "symm/3x3x3.tws", ["-M", 512, "--startprunedepth", 8]
    two_faces = ["--moves", "R,U"]
    yield "Census of the lock", partial(census, "rings", [], ["-M", 512])
    yield "Census of the skewb", partial(census, "main/skewb.tws", [], ["-M", 512])
    yield (
        "Census of the 3x3x3 with R and U",
        partial(census, "main/3x3x3.tws", two_faces, ["-M", 3072, "-F", *two_faces]),
    )
    yield "Shortest: 20 numbered locks", partial(shortest, "rings-numbered", "LR", 200, 20, ["-M", 64])
    yield "Shortest: three cubes of 14 moves", partial(shortest, cube, "URFDLB", 14, 3, deep)
    yield "Shortest: three cubes of 18 moves with U, R and F", partial(shortest, cube, "URF", 18, 3, ["-M", 512])
    yield (
        "Shortest: three megaminxes of 13 moves with U, R and F",
        partial(shortest, "symm/megaminx.tws", "URF", 13, 3, ["-M", 512]),
    )


def short(name: str, count: int, seconds: int, rng: random.Random) -> Row:
    puzzle = definition(name) if name.endswith(".tws") else name
    answers = deosil("twisty", "solve", puzzle, random_states(puzzle, count, rng), "--time", seconds).answers
    return Row(f"{mean(answer['length'] for answer in answers):.1f} turns")


def bounded(name: str, count: int, flags: list[str], rng: random.Random) -> Row:
    puzzle = definition(name) if name.endswith(".tws") else name
    states = random_states(puzzle, count, rng)
    run = deosil("twisty", "solve", puzzle, states, "--optimal", "--memory=2560MiB", *flags, exits=(0, 3))
    lengths = (
        f"{answer['length']}" if answer["status"] == "exact" else f"at least {answer['lower_bound']}"
        for answer in run.answers
    )
    return Row(f"{', '.join(lengths)}, in {duration(run.seconds)}")


def huge() -> Rows:
    for title, name, count, seconds in [
        ("3x3x3", "3x3x3", 20, 1),
        ("Hungarian Rings", "hungarian-rings", 4, 5),
        ("Top Spin", "topspin", 4, 5),
        ("4x4x4, by face and slice turns", "4x4x4", 3, 10),
        ("megaminx", "megaminx", 3, 10),
    ]:
        yield f"Mean of {count}, {seconds} s each: {title}", partial(short, name, count, seconds)
    yield "Shortest: two random cubes by step", partial(bounded, "3x3x3", 2, ["--metric=step", "--time=120"])
    yield "Shortest: random Hungarian Rings", partial(bounded, "hungarian-rings", 1, ["--time=30"])
    yield "Shortest: a random kilominx", partial(bounded, "symm/kilominx.tws", 1, ["--time=30"])
    yield "Shortest: a random FTO", partial(bounded, "main/FTO.tws", 1, ["--time=60"])
