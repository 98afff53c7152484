#!/usr/bin/env python3
"""Builds the same sets with two crownhead programs at the same time, on a thread each, and compares their CPU time."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import Program

SETS = ["english --pieces 7", "international --pieces 5", "english --pieces 6 --dtw"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the crownhead program")
    parser.add_argument("other", type=Path, help="that of another version")
    parser.add_argument("sets", nargs="*", default=SETS, help=f"each a variant and options, such as '{SETS[0]}'")
    options = parser.parse_args()
    programs = [Program(path.resolve()) for path in (options.program, options.other)]

    with ThreadPoolExecutor() as pool:
        for name in options.sets:
            game, *request = name.split()
            builds = [pool.submit(program.build, game, [*request, "--threads", "1"]) for program in programs]
            own, other = (build.result().cpu_seconds for build in builds)
            print(f"{name:32}{own:8.1f} s against {other:.1f} s: {own / other:.2f}", flush=True)


if __name__ == "__main__":
    main()
