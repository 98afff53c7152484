#!/usr/bin/env python3
"""Proves random positions with more pieces than some tables have, and holds the proofs against larger tables.

It can also race an earlier program's prover, which gets five times as long, and two threads against one.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

RANK = {"loss": -1, "draw": 0, "win": 1}
HANDICAP = 5
ROUNDS = 3


@dataclass(frozen=True)
class Run:
    lines: list[Any]
    seconds: float
    cpu_seconds: float

    @property
    def decided(self) -> int:
        return sum(1 for line in self.lines if line.get("wdl"))


def run(commands: Sequence[Sequence[str]], fens: Sequence[str] = ()) -> Run:
    """The JSON lines of the commands. A position that is not decided is a line too, whatever the exit status."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu_start = time.perf_counter(), cpu_seconds()
    lines: list[Any] = []
    for command in commands:
        done = subprocess.run([*command, "--json"], input="\n".join(fens), capture_output=True, text=True, check=False)
        if not done.stdout:
            raise SystemExit(done.stderr.strip() or "there is no position to run")
        lines += map(json.loads, done.stdout.splitlines())
    return Run(lines, time.perf_counter() - start, cpu_seconds() - cpu_start)


def scattered(squares: int, pieces: int, dice: random.Random) -> str:
    """Kings and men alike, and mostly even forces, where the result is in doubt. It need not be legal."""
    placed = [dice.choice(["K", ""]) + str(square) for square in dice.sample(range(1, squares + 1), pieces)]
    white = (pieces + 1) // 2 + (dice.random() < 0.2)
    return f"{dice.choice('WB')}:W{','.join(placed[:white])}:B{','.join(placed[white:])}"


def contradict(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether no outcome lies within the bounds of both answers."""
    answers = (one, other)
    least = max(RANK[line.get("wdl") or line.get("at_least") or "loss"] for line in answers)
    return least > min(RANK[line.get("wdl") or line.get("at_most") or "win"] for line in answers)


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.game = ["--variant", options.variant]
        self.probe = ["probe", "-", "--no-generate", *self.game, "--draw-rules", options.draw_rules]

    def positions(self) -> dict[str, Any]:
        """What the larger tables say of each FEN, which may be nothing."""
        options = self.options
        (variant,) = [line for line in run([[options.program, "variants"]]).lines if line["name"] == options.variant]
        dice = random.Random(options.seed)
        fens = [scattered(variant["squares"], dice.choice(options.pieces), dice) for _ in range(8 * options.positions)]
        answers = run([[options.program, *self.probe, "--dir", options.larger]], fens).lines
        return dict([(line["fen"], line) for line in answers if "fen" in line][: options.positions])

    def prove(self, fens: Sequence[str], seconds: float, threads: int, earlier: bool = False) -> Run:
        program, folder = self.options.earlier if earlier else (self.options.program, self.options.smaller)
        return run([[program, *self.probe, "--dir", folder, "--prove", str(seconds), "--threads", str(threads)]], fens)

    def race_earlier(self, fens: Sequence[str], ours: Run) -> list[str]:
        """Returns the positions on which the two programs contradict each other."""
        disputed = set()
        for share in (1, HANDICAP):
            seconds = share * self.options.seconds
            theirs = self.prove(fens, seconds, self.options.threads, earlier=True)
            print(f"the earlier program, {seconds:g} s each: {theirs.decided} decided, in {theirs.seconds:.1f} s")
            answers = zip(fens, ours.lines, theirs.lines, strict=True)
            disputed |= {fen for fen, one, other in answers if contradict(one, other)}
        print(f"the programs disagree on {len(disputed)}", *disputed, sep="\n")
        return list(disputed)

    def race_threads(self, fens: Sequence[str]) -> None:
        """On the time to decide those that one thread can, since nothing else shows what the second thread adds."""
        tried = self.prove(fens, self.options.patience, 1)
        hard = [fen for fen, line in zip(fens, tried.lines, strict=True) if line.get("wdl")]
        if not hard:
            raise SystemExit("no hard position was decided; give more --positions or --patience")
        print(f"one thread decides {len(hard)} of the {len(fens)} that are left")
        for _ in range(ROUNDS):
            one, two = (self.prove(hard, self.options.patience, threads) for threads in (1, 2))
            print(
                f"two threads are {one.seconds / two.seconds:.2f} times as fast ({two.seconds:.1f} s), "
                f"at {two.cpu_seconds / one.cpu_seconds:.2f} times the CPU time, and decide {two.decided}"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the crownhead program")
    parser.add_argument("smaller", help="the folder of tables to prove with")
    parser.add_argument("larger", help="the folder of tables to hold the proofs against")
    parser.add_argument("--variant", default="english")
    parser.add_argument("--draw-rules", default="none")
    parser.add_argument("--pieces", type=int, nargs="+", default=[7, 8], help="of the positions (7 8)")
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=0.02, help="for each position (0.02)")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--earlier", nargs=2, metavar=("PROGRAM", "FOLDER"), help="race this program, with its tables")
    parser.add_argument("--patience", type=float, help="race the threads on what is left, for so many seconds each")
    options = parser.parse_args()
    benchmark = Benchmark(options)

    truth = benchmark.positions()
    proved = benchmark.prove(list(truth), options.seconds, options.threads)
    lines = list(zip(truth.items(), proved.lines, strict=True))
    wrong = [fen for (fen, known), line in lines if contradict(known, line)]
    left = [fen for (fen, _), line in lines if not line.get("wdl")]
    held = sum(1 for known in truth.values() if known.get("wdl"))
    print(
        f"{len(truth)} positions: {proved.decided} decided; the larger tables have {held}, and {len(wrong)} are wrong"
    )
    print(f"{proved.seconds:.1f} s, and {proved.cpu_seconds:.1f} s of CPU time", *wrong, sep="\n")
    if options.earlier:
        wrong += benchmark.race_earlier(list(truth), proved)
    if options.patience:
        benchmark.race_threads(left)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
