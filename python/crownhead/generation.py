"""Building tables."""

import functools
import os
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from . import _arguments, _core, _jobs
from ._arguments import DrawRules, PathLike
from .errors import InvalidInputError
from .variant import Variant, VariantLike, as_variant

T = TypeVar("T")


class Progress(NamedTuple):
    """How far a build or a verification has come."""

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


def run_with_progress(
    work: Callable[[_core.Control], T], control: _core.Control, progress: bool | Callable[[Progress], object]
) -> T:
    show = progress if callable(progress) else _print_progress if progress else lambda _: None

    def report() -> None:
        if (latest := control.progress()) is not None and (state := Progress(*latest)).positions < state.total:
            show(state)

    result = _jobs.run(work, control, report)
    if (last := control.progress()) is not None:
        end = Progress(*last)
        show(end._replace(positions=end.total, seconds_left=0.0, waiting=False))
    return result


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
    draw_rules: DrawRules = "auto",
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
    :param compact: ``True`` writes, or converts to, the smallest files; ``False`` converts them back. By default
        new tables are standard, and those that are there stay as they are.
    :param threads: By default every core.
    :param memory: The most for the whole process, in bytes or as ``"8G"``; by default a safe share of the machine's.
    :param progress: ``True`` for a line on standard error, or a function to call with a `Progress`. It is called on
        the caller's thread, ten times a second and once at the end.
    :param dry_run: Build nothing.
    :param draw_rules: Also the tables under these rules; with ``dtc`` or ``dtw``, their values at every count.
        ``"auto"`` means the official ones in Frisian, and none elsewhere.
    :raises LimitExceededError: At the start, if the build does not fit the memory or the disk.
    """
    rules = as_variant(variant)
    names = material_names(rules, materials, pieces, per_side)
    if not names:
        raise InvalidInputError("generate needs pieces=N, or a material such as 'KKvK'")
    memory_bytes = 0 if memory is None else _arguments.byte_count("memory", memory)
    work = _core.Plan(os.fsencode(_arguments.folder(path)), rules._game, names, dtw, dtc, compact, draw_rules)
    plan = Plan(*work.describe(_arguments.thread_count(threads)))
    if not dry_run and (plan.tables or plan.compactions):
        run_with_progress(functools.partial(work.run, memory_bytes), _jobs.budget(threads=threads), progress)
    return plan
