"""Building tables."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import _arguments, _core, _jobs
from ._arguments import PathLike
from .errors import InvalidInputError
from .ruled import DrawRules
from .variant import Variant, VariantLike, as_variant


class Progress(NamedTuple):
    """How far a build has come."""

    table: str  #: the latest to have advanced, such as ``"KKvKM.wdl"``
    positions: int  #: done so far, each metric counted apart
    total: int
    seconds: float  #: since the start
    positions_per_second: float
    seconds_left: float
    waiting: bool  #: another process is building ``table`` in the same folder

    @property
    def fraction(self) -> float:
        """From 0 to 1."""
        return self.positions / self.total if self.total else 1.0


class Plan(NamedTuple):
    """The tables that a request was lacking, and an estimate of what building them takes. Sizes are in bytes."""

    tables: list[str]
    compactions: list[str]  #: the tables to make compact
    positions: int
    seconds: float
    disk: int
    memory: int
    least_memory: int


def material_names(
    variant: Variant, materials: str | Iterable[str], pieces: int | None, per_side: int | None = None
) -> list[str]:
    names = _arguments.texts(materials)
    if pieces is not None:
        most = _arguments.whole_number("pieces", pieces, 2, 9999)
        each = most if per_side is None else _arguments.whole_number("per_side", per_side, 1, 9999)
        names += variant._game.materials_up_to(most, each)
    elif per_side is not None:
        raise InvalidInputError("per_side goes with pieces")
    return names


def _print_progress(progress: Progress) -> None:
    done = progress.positions == progress.total
    state = f"done in {progress.seconds:.1f} s" if done else f"{progress.seconds_left:.0f} s left  {progress.table}"
    print(f"\r{progress.fraction:6.1%}  {state:40}", end="\n" if done else "", file=sys.stderr, flush=True)


def generate(
    path: PathLike | None = None,
    materials: str | Iterable[str] = (),
    *,
    pieces: int | None = None,
    per_side: int | None = None,
    variant: VariantLike = "english",
    dtw: bool = False,
    dtc: bool = False,
    compact: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool | Callable[[Progress], object] = False,
    dry_run: bool = False,
    draw_rules: DrawRules = "none",
) -> Plan:
    """Builds tables and all that they depend on, skipping finished ones, and returns what there was to do.

    Ctrl-C, or an exception in ``progress``, stops the build within moments. Finished work is kept, and the same call
    carries on from there.

    :param path: The folder; by default ``$CROWNHEAD_DIR``, else the XDG data folder.
    :param materials: Endings such as ``"KKMvKM"``.
    :param pieces: Every ending with up to so many pieces.
    :param per_side: With ``pieces``: only endings with at most so many pieces a side.
    :param dtw: Also the distances to the end of the game.
    :param dtc: Also the distances to the next capture or advance of a man.
    :param compact: ``True`` writes, or converts to, the smallest wdl files; ``False`` converts them back. By default
        new tables are standard, and those that are there stay as they are.
    :param threads: By default every core.
    :param memory: The most for the whole process, in bytes or as ``"8G"``; by default a safe share of the machine's.
    :param progress: ``True`` for a line on standard error, or a function to call with a `Progress`. It is called on
        the caller's thread, ten times a second and once at the end.
    :param dry_run: Build nothing.
    :param draw_rules: Also the tables under these rules; with ``dtc``, their values at every count.
    :raises LimitExceededError: At the start, if the build does not fit the memory or the disk.
    """
    rules = as_variant(variant)
    names = material_names(rules, materials, pieces, per_side)
    if not names:
        raise InvalidInputError("generate needs pieces=N, or a material such as 'KKvK'")
    thread_count = _arguments.thread_count(threads)
    memory_bytes = 0 if memory is None else _arguments.byte_count("memory", memory)
    plain = _core.Plan(os.fsencode(_arguments.folder(path)), rules._game, names, dtw, dtc, compact)
    work = plain if draw_rules == "none" else _core.RuledPlan(plain, draw_rules)
    plan = Plan(*work.describe(thread_count))
    if dry_run or not (plan.tables or plan.compactions):
        return plan

    show = progress if callable(progress) else _print_progress if progress else lambda _: None

    def build(control: _core.Control) -> tuple[str, int, int, float, float, float, bool] | None:
        work.run(thread_count, memory_bytes, control)
        return control.progress()

    def report(control: _core.Control) -> None:
        if (latest := control.progress()) is not None and (state := Progress(*latest)).positions < state.total:
            show(state)

    if (last := _jobs.run(build, report)) is not None:
        end = Progress(*last)
        show(end._replace(positions=end.total, seconds_left=0.0, waiting=False))
    return plan
