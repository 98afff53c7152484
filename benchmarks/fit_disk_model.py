#!/usr/bin/env python3
"""Builds every game's small tables, and writes their sizes to generator/plan/disk_figures.inl.

Run it when the file format or the list of variants changes, and then compile again.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from builds import ROOT, Program

FIGURES = ROOT / "generator/plan/disk_figures.inl"
HEADING = """\
// Written by benchmarks/fit_disk_model.py. The rows are those of MeasuredSplit in disk_model.cpp.
// clang-format off
"""
# These are measured without the duty to capture too, to stand for the rule files that lift it.
OPTIONAL_CAPTURE = ["english", "english-losing", "russian", "russian-losing"]


def measure(program: Program, game: str, metrics: list[str], budget: float, kept: Path) -> dict[str, list[int]]:
    """The positions and bytes of each file, in the largest set of at most so many positions."""
    tables = program.plan(game, ["--pieces", "7"])
    sizes = [(len(table.material) - 1, table.positions) for table in tables]
    pieces = max(n for n in range(2, 8) if sum(positions for size, positions in sizes if size <= n) <= budget)
    record = kept / f"{Path(game).stem}.{pieces}.{'.'.join(metrics)}.json"
    if not record.exists():
        request = ["--pieces", str(pieces), *(f"--{metric}" for metric in metrics if metric != "wdl")]
        print(Path(game).stem, *request, flush=True)
        written = program.build(game, request).file_sizes
        wanted = [table for table in program.plan(game, request) if table.metric in metrics]
        record.write_text(json.dumps({t.file_name: [t.positions, written[t.file_name]] for t in wanted}))
    files: dict[str, list[int]] = json.loads(record.read_text())
    return files


def rows(files: dict[str, list[int]]) -> Iterator[str]:
    """For each metric and split of the pieces: the bytes of a thousand positions, by the number of men."""
    positions: Counter[tuple[str, int, int, int]] = Counter()
    sizes: Counter[tuple[str, int, int, int]] = Counter()
    for name, (count, size) in files.items():
        material, metric = name.split(".")
        fewer, more = sorted(map(len, material.split("v")))
        positions[metric, more, fewer, material.count("M")] += count
        sizes[metric, more, fewer, material.count("M")] += size
    for metric, more, fewer in sorted({key[:3] for key in sizes}):
        keys = sorted(key for key in sizes if key[:3] == (metric, more, fewer))
        figures = ", ".join(f"{float(f'{1000 * sizes[key] / positions[key]:.2g}'):g}" for key in keys)
        yield f"  {{Metric::{metric}, {more}, {fewer}, {{{figures}}}}},\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the crownhead program")
    parser.add_argument("--wdl", type=float, default=6e9, help="the most positions of a game's wdl tables (6e9)")
    parser.add_argument("--distances", type=float, default=2.5e8, help="the same for dtw and dtc (2.5e8)")
    parser.add_argument("--keep", type=Path, help="a folder for the measurements, so that a stopped run carries on")
    options = parser.parse_args()
    program = Program(options.program.resolve())

    text = HEADING
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        games = [(name, "false", name) for name in program.games()]
        for name in OPTIONAL_CAPTURE:
            rule_file = Path(scratch) / f"{name}-optional-capture.toml"
            rule_file.write_text(f'base = "{name}"\ncompulsory_capture = false\n')
            games.append((name, "true", str(rule_file)))
        for name, optional, game in games:
            files = measure(program, game, ["wdl"], options.wdl, kept)
            files |= measure(program, game, ["dtw", "dtc"], options.distances, kept)
            text += f'{{"{name}", {optional}, {{\n{"".join(rows(files))}}}}},\n'
    FIGURES.write_text(text + "// clang-format on\n")


if __name__ == "__main__":
    main()
