#!/usr/bin/env python3
"""Builds sets of tables, makes them compact, and gives the sizes and the CPU time of each step."""

import argparse
import tempfile
from pathlib import Path

from builds import Program

SETS = ["english --pieces 6", "english --pieces 7", "international --pieces 6", "english --pieces 6 --dtw"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the crownhead program")
    parser.add_argument("sets", nargs="*", default=SETS, help=f"each a variant and options, such as '{SETS[0]}'")
    parser.add_argument("--builder", type=Path, help="another version's program, to build the standard tables")
    parser.add_argument("--digests", action="store_true", help="also hold the compact tables against their digests")
    options = parser.parse_args()
    packer = Program(options.program.resolve())
    builder = Program(options.builder.resolve()) if options.builder else packer

    for name in options.sets:
        game, *request = name.split()
        with tempfile.TemporaryDirectory() as folder:
            standard = builder.build_in(folder, game, request)
            compact = packer.build_in(folder, game, [*request, "--compact"])
            before, after = (sum(built.file_sizes.values()) / 1e6 for built in (standard, compact))
            print(
                f"{name}: {before:.1f} MB in {standard.cpu_seconds:.0f} s; compact, {after:.1f} MB in "
                f"{compact.cpu_seconds:.0f} s more, {compact.cpu_seconds / standard.cpu_seconds:.1f} times as long",
                flush=True,
            )
            if options.digests:
                packer.lines("verify", "--digests", "--variant", game, "--dir", folder)


if __name__ == "__main__":
    main()
