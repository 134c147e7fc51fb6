"""Dividing maps beside METIS and GerryChain, and counting divisions."""

import json
import random
import time
from collections import Counter
from functools import partial
from importlib.util import find_spec

from measure import Row, Rows, data, deosil, duration, new_file, peer, race

PARTS, TOLERANCE, SECONDS = 4, 0.005, 10
# The map, its districts, and what Validi and Buchanan published after at most an hour of Gurobi.
STATES = [
    ("OK-counties", 5, "40, proved"),
    ("IA-counties", 4, "33, proved"),
    ("AL-counties", 7, "55, proved"),
    ("LA-counties", 6, "49, proved"),
    ("NH-tracts", 2, "26, proved"),
    ("NM-tracts", 3, "43, proved"),
    ("UT-tracts", 4, "79, and none is below 66"),
    ("NV-tracts", 4, "75, and none is below 57"),
]


def tracts(rng: random.Random) -> tuple[list[int], list[tuple[int, int]]]:
    """The people and borders of a map like a state's: a grid of 26 by 26 with a diagonal in most squares."""
    side = 26
    edges = [(cell, cell + 1) for cell in range(side * side) if (cell + 1) % side]
    edges += [(cell, cell + side) for cell in range(side * (side - 1))]
    for cell in range(side * (side - 1)):
        if (cell + 1) % side and rng.random() < 0.7:
            edges.append(rng.choice([(cell, cell + side + 1), (cell + 1, cell + side)]))
    return [round(rng.lognormvariate(8.2, 0.45)) for _ in range(side * side)], edges


def short_bursts(people: list[int], edges: list[tuple[int, int]], seed: int) -> int:
    """GerryChain's least cut. Each burst of ten recombinations starts from the best division so far."""
    import networkx
    from gerrychain import Graph, Partition, updaters
    from gerrychain.proposals import recom

    graph = networkx.Graph()
    graph.add_nodes_from((cell, {"people": count}) for cell, count in enumerate(people))
    graph.add_edges_from(edges)
    rng, tally = random.Random(seed), {"population": updaters.Tally("people", alias="population")}
    best = Partition.from_random_assignment(
        graph=Graph.from_networkx(graph), n_parts=PARTS, epsilon=TOLERANCE, pop_col="people", updaters=tally, rng=rng
    )
    deadline = time.perf_counter() + SECONDS
    while time.perf_counter() < deadline:
        plan = best
        for _ in range(10):
            plan = recom(plan, pop_col="people", pop_target=sum(people) / PARTS, epsilon=TOLERANCE, rng=rng)
            best = min(plan, best, key=lambda own: len(own["cut_edges"]))
    return len(best["cut_edges"])


def least_cut(rng: random.Random) -> Row:
    people, edges = tracts(rng)
    nodes = [{"id": cell, "people": count} for cell, count in enumerate(people)]
    path = new_file("map.json", json.dumps({"nodes": nodes, "edges": [{"source": a, "target": b} for a, b in edges]}))
    flags = [f"--parts={PARTS}", "--weight=people", f"--tolerance={100 * TOLERANCE}%", f"--time={SECONDS}"]
    (answer,) = deosil("regions", "solve", path, "--compact", *flags, threads=1).answers
    theirs = f"{short_bursts(people, edges, rng.getrandbits(32))} edges" if find_spec("gerrychain") else "not run"
    return Row(f"{answer['cut']} edges, and none is below {answer['lower_bound']}", f"GerryChain: {theirs}")


def equal_parts(_: random.Random) -> Row:
    side, parts = 1000, 100
    lines = [f"{side * side} {2 * side * (side - 1)}"]
    for y in range(side):
        for x in range(side):
            around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            lines.append(" ".join(f"{b * side + a + 1}" for a, b in around if 0 <= a < side and 0 <= b < side))
    path = new_file("grid.graph", "\n".join(lines) + "\n")
    mine = deosil("regions", "solve", path, f"--parts={parts}")
    other = peer("GPMETIS", "-contig", "-ufactor=1", path, parts)
    row = race(mine, "METIS", other, f"A cut of {mine.answers[0]['cut']:,}")
    if other:
        table = path.with_name(f"{path.name}.part.{parts}")
        (checked,) = deosil("regions", "check", path, table).answers
        wrong = sum(size != side * side // parts for size in Counter(table.read_text().split()).values())
        row.theirs += f", with a cut of {checked['cut']:,} and {wrong} parts of the wrong size"
    return row


def count(grid: str, parts: int, _: random.Random) -> Row:
    run = deosil("regions", "count", grid, f"--parts={parts}")
    return Row(f"{int(run.answers[0]['count']):,}, in {duration(run.seconds)}")


def rows() -> Rows:
    yield f"Least cut of 676 tracts in {PARTS} parts, after {SECONDS} s on one thread", least_cut
    yield "A grid of 1000x1000 in 100 equal parts", equal_parts
    for grid, parts in [("7x7", 7), ("10x10", 2)]:
        yield f"Count the divisions of {grid} into {parts}", partial(count, grid, parts)


def state(name: str, parts: int, published: str, _: random.Random) -> Row:
    flags = [f"--parts={parts}", "--weight=TOTPOP", f"--tolerance={100 * TOLERANCE}%", "--time=60"]
    run = deosil("regions", "solve", data("MAPS") / f"{name}.json", "--compact", *flags)
    (answer,) = run.answers
    claim = "proved" if answer["status"] == "exact" else f"and none is below {answer['lower_bound']},"
    return Row(f"{answer['cut']}, {claim} in {duration(run.seconds)}", f"Gurobi: {published}")


def states() -> Rows:
    for name, parts, published in STATES:
        yield f"Least cut: `{name}` in {parts}", partial(state, name, parts, published)
