"""Whole cubes beside the solvers that know only one cube."""

import random
import re
from functools import partial
from pathlib import Path
from statistics import mean

from measure import Row, Rows, Run, agree, deosil, duration, middle, new_folder, peer, race
from twisty import as_states, definition, random_states, sequence

BATCH = 2000
DEEP = ["--optimal", "--memory=2560MiB"]


def shortest(rng: random.Random) -> Row:
    scrambles = [sequence("URFDLB", ["", "'", "2"], 80, rng) for _ in range(12)]
    states, cache = as_states("3x3x3", scrambles), new_folder()
    # Other cubes fill the cache. Only a search of 18 moves is sure to be worth the largest table.
    deosil("twisty", "solve", "3x3x3", random_states("3x3x3", 12, rng), *DEEP, cache=cache)
    mine = deosil("twisty", "solve", "3x3x3", states, *DEEP, cache=cache)
    other = peer("VCUBE", "-c", 112, "-w", 2, "-O", text="".join(f"{moves}\n" for moves in scrambles))
    if other:
        lengths = [int(line.split()[2]) for line in other.output.splitlines()]
        agree("lengths", [answer["length"] for answer in mine.answers], lengths)
    return race(mine, "vcube", other)


def within_twenty(cubes: Path, memory: str, rng: random.Random) -> Run:
    """Other cubes fill the cache."""
    flags = ["--enough=20", f"--memory={memory}"]
    solve = partial(deosil, "twisty", "solve", "3x3x3", *flags, threads=1, cache=new_folder())
    solve(random_states("3x3x3", BATCH, rng))
    run = solve(cubes)
    agree("solutions of over 20 turns", sum(answer["length"] > 20 for answer in run.answers), 0)
    return run


def beside_min2phase(rng: random.Random) -> Row:
    stickers = random_states("3x3x3", BATCH, rng, "stickers")
    return race(within_twenty(stickers, "512MiB", rng), "min2phase", peer("MIN2PHASE", text=stickers.read_text()))


def beside_twophase(rng: random.Random) -> Row:
    scrambles = [sequence("URFDLB", ["", "'", "2"], 80, rng) for _ in range(BATCH)]
    mine = within_twenty(as_states("3x3x3", scrambles), "1GiB", rng)
    # twophase wants a power after every face.
    text = "".join(re.sub(r"([A-Z])(?= |$)", r"\g<1>1", moves) + "\n" for moves in scrambles)
    other = peer("TWOPHASE", "-s", 20, "-t", 1, text=text)
    if other:
        agree("solutions by twophase", len(re.findall(r"^Solution", other.output, re.MULTILINE)), BATCH)
    return race(mine, "twophase", other)


def first_answer(rng: random.Random) -> Row:
    files = [random_states("3x3x3", 1, rng, "stickers") for _ in range(5)]
    mine = [deosil("twisty", "solve", "3x3x3", file, "--enough=22") for file in files]
    others = [run for file in files if (run := peer("MIN2PHASE", text=file.read_text()))]
    return race(middle(mine), "min2phase", middle(others) if others else None)


def four_by_four(rng: random.Random) -> Row:
    """Both count outer block turns. Each solves random cubes of its own notation."""
    path = definition("main/4x4x4obtm.tws")
    states = random_states(path, 3, rng)
    lengths = {
        seconds: mean(answer["length"] for answer in deosil("twisty", "solve", path, states, "--time", seconds).answers)
        for seconds in (1, 10)
    }
    mine = ", ".join(f"{length:.1f} turns in {seconds} s" for seconds, length in lengths.items())
    one, more = (peer("TPR", text=random_states("4x4x4", count, rng, "stickers").read_text()) for count in (1, 21))
    if not one or not more:
        return Row(mine, "TPR: not run")
    turns = mean(sum(move[0] not in "xyz" for move in line.split()) for line in more.output.splitlines())
    each = (more.seconds - one.seconds) / 20
    return Row(mine, f"TPR: {turns:.1f} turns in {duration(each)}, after {duration(one.seconds - each)} to start")


def rows() -> Rows:
    yield "Shortest: 12 random cubes, with tables built", shortest
    yield f"{BATCH:,} random cubes within 20 turns, on one thread, with tables built", beside_min2phase
    yield "The same in 1 GiB", beside_twophase
    yield "One random cube within 22 turns", first_answer
    yield "A random 4x4x4, by outer block turns", four_by_four
