"""What Python adds to a probe, as ratios of CPU times that are taken in turns in one run.

PYTHONPATH=build/test/python python3 benchmarks/python_benchmark.py --build build/test
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import crownhead


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of this process and of those that the work waits for."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    work()
    return now() - start


def show(name: str, seconds: float, count: int) -> None:
    print(f"{name:44}{1e9 * seconds / count:8.1f} ns a position")


def compare_batch(tablebase: crownhead.Tablebase, batch: crownhead.Batch, fens: Path, build: Path, rounds: int) -> None:
    native, numpy = [], []
    command = [build / "batch_benchmark", tablebase.path, fens]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as program:
        assert program.stdin is not None and program.stdout is not None
        for _ in range(3 * rounds):
            print(file=program.stdin)
            seconds, outcomes = program.stdout.readline().split()
            if int(outcomes) != batch.wdl.sum(dtype=int):
                raise SystemExit("C++ and NumPy disagree")
            native.append(float(seconds))
            numpy.append(cpu_seconds(lambda: tablebase.probe_batch(batch.positions, threads=1)))
    show("C++: Tablebase::wdl", min(native), len(batch))
    show("Python: probe_batch on bitboards", min(numpy), len(batch))
    print(f"A batch costs {min(numpy) / min(native):.2f} times its probes (target: at most 1.5)\n")


def compare_moves(tablebase: crownhead.Tablebase, batch: crownhead.Batch) -> None:
    """By the clock, since a batch takes every core. The loop is timed on a tenth of the positions."""
    fens = crownhead.to_fens(batch.positions[::10])
    start = time.perf_counter()
    tablebase.probe_batch(batch.positions, moves=True)
    batched = time.perf_counter() - start
    for fen in fens:
        tablebase.moves(fen)
    looped = time.perf_counter() - start - batched
    show("Python: probe_batch with moves", batched, len(batch))
    show("Python: a loop over moves", looped, len(fens))
    print(
        f"The batch takes {batched / len(batch) / (looped / len(fens)):.3f} of the loop's time (target: at most 0.1)\n"
    )


def compare_pipeline(folder: Path, fens: Path, count: int, build: Path, rounds: int) -> None:
    """Each starts with an empty cache and reads the same file."""

    def program() -> None:
        with fens.open() as lines:
            command = [str(build / "crownhead"), "probe", "-", "--json", "--dir", str(folder)]
            subprocess.run(command, stdin=lines, stdout=subprocess.DEVNULL, check=True)

    def loop() -> None:
        with crownhead.Tablebase(folder) as tablebase, fens.open() as lines:
            for line in lines:
                tablebase.probe(line)

    def printing_loop() -> None:
        with crownhead.Tablebase(folder) as tablebase, fens.open() as lines, open(os.devnull, "w") as output:
            for line in lines:
                found = tablebase.probe(line)
                print(found.fen, found.wdl, found.dtw, found.dtc, file=output)

    times = [[cpu_seconds(work) for work in (program, loop, printing_loop)] for _ in range(rounds)]
    piped, looped, printed = map(min, zip(*times, strict=True))
    show("crownhead probe - --json", piped, count)
    show("Python: a loop over probe", looped, count)
    show("Python: the loop, printing its answers", printed, count)
    print(f"probe - is {looped / piped:.1f} times as fast as the loop (target: at least 5)")
    print(f"probe - is {printed / piped:.1f} times as fast as the loop that prints")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path("build/test"), help="has crownhead and batch_benchmark")
    parser.add_argument("--dir", type=Path, help="the folder of tables; missing ones are built (a temporary one)")
    parser.add_argument("--pieces", type=int, default=5)
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3, help="the quickest round counts")
    parser.add_argument("--no-captures", action="store_true", help="only quiet positions, the cheapest to probe")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder, fens = options.dir or Path(scratch), Path(scratch, "fens.txt")
        crownhead.generate(folder, pieces=options.pieces)
        with crownhead.Tablebase(folder) as tablebase:
            batch = tablebase.sample(options.positions, pieces=options.pieces, no_captures=options.no_captures, seed=1)
            fens.write_text("\n".join(crownhead.to_fens(batch.positions)) + "\n")
            compare_batch(tablebase, batch, fens, options.build, options.rounds)
            compare_moves(tablebase, batch)
        compare_pipeline(folder, fens, len(batch), options.build, options.rounds)


if __name__ == "__main__":
    main()
