"""Measures deosil beside its peers, and prints the tables of docs/figures.md, which says how to set it up."""

import argparse
import random
import sys

import codes
import cubes
import dice
import package
import regions
import santa
import twisty
from measure import Failure, Lacking

GROUPS = {
    "general": twisty.general,
    "cube": cubes.rows,
    "huge": twisty.huge,
    "santa": santa.rows,
    "strategies": codes.proofs,
    "large-games": codes.large_games,
    "dice": dice.rows,
    "regions": regions.rows,
    "states": regions.states,
    "python": package.rows,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 benchmarks", description=__doc__)
    parser.add_argument("--group", choices=GROUPS, action="append", help="run only this group; may be repeated")
    parser.add_argument("--only", default="", help="run only the rows whose name holds this text")
    parser.add_argument("--seed", type=int, default=1, help="seed of the positions (default: 1)")
    options = parser.parse_args()
    has_failed = False
    for group in options.group or GROUPS:
        print("\n| Work | deosil | Peer | Ratio |\n|---|---|---|---|")
        for name, work in GROUPS[group]():
            if options.only not in name:
                continue
            try:
                row = work(random.Random(f"{options.seed} {name}"))
                print(f"| {name} | {row.ours} | {row.theirs} | {row.ratio} |", flush=True)
            except (Failure, Lacking) as cause:
                print(f"{name}: {cause}", file=sys.stderr)
                has_failed |= isinstance(cause, Failure)
    return int(has_failed)


sys.exit(main())
