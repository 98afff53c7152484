#!/usr/bin/env python3
"""Checks that builds stay within --memory, at the least limit that --dry-run offers and at twice that.

For each game it builds the two hardest endings of those that are priced at a few seconds.
"""

import argparse
import sys
from functools import cache
from pathlib import Path

from builds import Program, Table, rule_files

MIB = 2**20


def hardest_endings(tables: list[Table], seconds: float) -> list[str]:
    """Of the pairs that can be built in that time, the one that must hold most and the one that has most to evict."""
    by_material = {table.material: table for table in tables}

    @cache
    def with_needs(material: str) -> frozenset[str]:
        table = by_material[material]
        return frozenset({table.pair}).union(*map(with_needs, table.needs))

    def cost(pair: str) -> float:
        return sum(table.cpu_seconds for table in tables if table.pair in with_needs(pair))

    affordable = [table for table in tables if cost(table.pair) <= seconds]
    holds_most = max(affordable, key=lambda table: table.least_memory)
    evicts_most = max(affordable, key=lambda table: cost(table.pair) / table.least_memory)
    return list(dict.fromkeys([holds_most.pair, evicts_most.pair]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the crownhead program")
    parser.add_argument("games", nargs="*", help="variants or rule files (every one, and its losing game)")
    parser.add_argument("--seconds", type=float, default=3, help="the estimated CPU time of one build (3)")
    parser.add_argument("--threads", default="8", help="the threads to ask for (8)")
    parser.add_argument("--distance", choices=["dtw", "dtc"], help="build these tables too")
    options = parser.parse_args()
    program = Program(options.program.resolve())
    distance = [f"--{options.distance}"] if options.distance else []

    print(f"{'game':28}{'ending':10}{'least MiB':>10}{'peak':>7}{'at twice':>10}  (as shares of the limit)")
    highest = 0.0
    for game in options.games or program.games() + rule_files():
        for ending in hardest_endings(program.plan(game, ["--pieces", "7", *distance]), options.seconds):
            request = [ending, *distance, "--threads", options.threads]
            least = max(table.least_memory for table in program.plan(game, request))
            shares = [
                program.build(game, [*request, "--memory", str(limit)]).peak_memory / limit
                for limit in (least, 2 * least)
            ]
            print(f"{Path(game).stem:28}{ending:10}{least / MIB:10.0f}{shares[0]:7.0%}{shares[1]:10.0%}", flush=True)
            highest = max(highest, *shares)
    print(f"The highest peak is {highest:.0%} of its limit.")
    return 0 if highest <= 1 else 1


if __name__ == "__main__":
    sys.exit(main())
