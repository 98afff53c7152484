"""Asking the tables."""

from __future__ import annotations

import functools
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np

from . import _arguments, _core, _jobs, ruled
from ._arguments import PathLike
from .arrays import Batch, Positions, to_bitboards
from .conditions import Conditions, completed
from .errors import ClosedError, InvalidInputError, LimitExceededError, MissingTableError, StorageError
from .generation import material_names
from .position import Position, PositionLike, fen_of
from .results import Counters, Counts, HistogramBar, Line, Metric, Probe, RatedMove, SearchResult, Stats, Wdl
from .solution import Solution, solution_line
from .variant import Variant, VariantLike, as_variant

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

T = TypeVar("T")

_ROWS_A_CALL = 1 << 15  # Ctrl-C is seen between calls


class Tablebase:
    """One variant's tables in a folder. Files are opened when first needed. Many threads may use it at once.

    A position is a FEN in any common form, a `Position`, or a board of pydraughts or py-draughts. Any legal one may be
    asked about, pending captures included, and values are for the side to move.

    :param path: The folder; by default ``$CROWNHEAD_DIR``, else the XDG data folder.
    :param variant: A name from `variants`, a common alias, or the path of a ``.toml`` rule file.
    :param cache: The most memory for the tables, in bytes or as ``"1G"``. It is taken only as it is used.
    :param auto_generate: Build a missing table if that takes seconds, as the ``crownhead`` program does.
    :param draw_rules: The counts that end a real game. Under any, `probe`, `get`, `moves`, `best_move`, `line`,
        `stats`, `materials`, `find`, `count` and `search` answer within them, and the other questions are refused.
    :raises IllegalPositionError: From a method, for a position that is written wrongly or cannot stand on the board.
    :raises MissingTableError: From a method that needs a table that is not there.
    :raises CorruptTableError: From a method that meets a damaged file.
    """

    def __init__(
        self,
        path: PathLike | None = None,
        variant: VariantLike = "english",
        *,
        cache: int | str = "256M",
        auto_generate: bool = False,
        draw_rules: ruled.DrawRules = "none",
    ) -> None:
        self._path = _arguments.folder(path)
        self._variant = as_variant(variant)
        self._cache = _arguments.byte_count("cache", cache)
        self._auto_generate = auto_generate
        self._told_of_blanks = False
        if self._path.exists() and not self._path.is_dir():
            raise StorageError(f"{self._path} is not a folder")
        self._tables: _core.Tables | None = _core.Tables(os.fsencode(self._path), self._variant._game, self._cache)
        self._draw_rules = draw_rules
        self._ruled = None if draw_rules == "none" else _core.RuledTables(self._tables, draw_rules, auto_generate)

    @property
    def path(self) -> Path:
        """The folder."""
        return self._path

    @property
    def variant(self) -> Variant:
        """The game."""
        return self._variant

    def close(self) -> None:
        """Frees the files and the cache, as soon as the calls that other threads are in have ended."""
        self._tables = self._ruled = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[..., Tablebase], tuple[Path, Variant]]:
        """A pickled tablebase opens the same folder again, so it can go to the workers of a process pool."""
        reopen = functools.partial(
            type(self), cache=self._cache, auto_generate=self._auto_generate, draw_rules=self._draw_rules
        )
        return reopen, (self._path, self._variant)

    def __repr__(self) -> str:
        rules = "" if self._draw_rules == "none" else f", draw_rules={self._draw_rules!r}"
        return f"Tablebase({str(self._path)!r}, {self._variant._source!r}{rules})"

    def probe(self, position: PositionLike, *, prove: float | None = None, threads: int | None = None) -> Probe:
        """The result: from its table, with those distances that the folder has, or else proved by search.

        If nothing decides it, the error has ``at_least`` and ``at_most``: the bounds that were proved.

        :param prove: The most seconds for a search; 0 for none. By default a brief one, and none without
            ``auto_generate``.
        :param threads: For a search with ``prove``; every core by default.
        """
        fen = fen_of(position, self._variant)
        if (under_rules := self._ruled) is not None:
            return ruled.probe(under_rules, fen, self._variant)
        try:
            return Probe(*self._ask(lambda tables: tables.probe(fen)), self._variant)
        except (MissingTableError, LimitExceededError) as refusal:
            if (proved := self._prove(fen, prove, threads, refusal)) is None:
                raise
            return proved

    def get(self, position: PositionLike, *, prove: float | None = None, threads: int | None = None) -> Probe | None:
        """As `probe`, but ``None`` when neither a table nor a search decides the position."""
        fen = fen_of(position, self._variant)
        try:
            if (under_rules := self._ruled) is not None:
                return ruled.probe(under_rules, fen, self._variant)
            return Probe(*self._ask(lambda tables: tables.probe(fen), priced=False), self._variant)
        except (MissingTableError, LimitExceededError) as refusal:
            return self._prove(fen, prove, threads, refusal)

    def cached_wdl(self, position: PositionLike) -> Wdl | None:
        """The result if memory alone tells it. It never touches the disk."""
        return self._open_tables().cached_wdl(fen_of(position, self._variant))

    def preload(self, pieces: int) -> None:
        """Reads the wdl tables of up to so many pieces into the cache for good, so that `cached_wdl` answers for them.

        :raises LimitExceededError: If the cache is too small. The message has the size that it takes.
        """
        self._open_tables().preload(_arguments.whole_number("pieces", pieces, 0, 1000))

    def counters(self) -> Counters:
        """What this tablebase has done since it was opened."""
        return Counters(*self._open_tables().counters())

    def moves(self, position: PositionLike) -> list[RatedMove]:
        """All legal moves, best first: by result, then by dtw, then by dtc."""
        fen = fen_of(position, self._variant)
        if (under_rules := self._ruled) is not None:
            return ruled.moves(under_rules, fen, self._variant)
        rated = self._ask(lambda tables: tables.moves(fen))
        return [RatedMove(move, only, *after, self._variant) for move, only, after in rated]

    def best_move(self, position: PositionLike) -> RatedMove | None:
        """The first of `moves`; ``None`` if the game is over. Without distance tables it need not make progress."""
        return next(iter(self.moves(position)), None)

    def line(self, position: PositionLike) -> Line:
        """Best play to the end of the game. Needs the dtw tables."""
        fen = fen_of(position, self._variant)
        if (under_rules := self._ruled) is not None:
            return ruled.line(under_rules, fen)
        return Line(*self._ask(lambda tables: tables.line(fen), line_from=fen))

    def solution(self, position: PositionLike) -> Solution:
        """The solution as a book gives it. A win is at its best with the dtw tables, but does without them."""
        fen = fen_of(position, self._variant)
        try:
            line, *texts = self._ask(lambda tables: _core.solution(tables, fen, True), priced=False)
        except MissingTableError:
            line, *texts = self._ask(lambda tables: _core.solution(tables, fen, False))
        return Solution(solution_line(line), *texts)

    def probe_batch(self, positions: Positions, *, distances: bool = False, missing_ok: bool = False) -> Batch:
        """Probes many positions at native speed, without holding the GIL. A refusal names its row.

        :param positions: An array of bitboards, as `to_bitboards` makes, or any number of FENs or boards.
        :param distances: Also fill in dtw and dtc. The first batch that lacks their tables warns, with the command.
        :param missing_ok: Give `UNKNOWN` for a position that has no table, rather than raise or build it.
        """
        rows = to_bitboards(positions, self._variant)
        wdl = np.empty(len(rows), np.int8)
        dtw, dtc = np.empty((2, len(rows) if distances else 0), np.int16)

        def probe_part(part: slice, tables: _core.Tables) -> None:
            tables.probe_rows(self._variant._game, rows[part], wdl[part], dtw[part], dtc[part], missing_ok, part.start)

        self._open_tables().refresh()
        for start in range(0, len(rows), _ROWS_A_CALL):
            self._ask(functools.partial(probe_part, slice(start, start + _ROWS_A_CALL)))
        if distances and not self._told_of_blanks:
            blanks = self._open_tables().describe_blanks(self._variant._game, rows, wdl, dtw, dtc)
            if blanks:
                self._told_of_blanks = True
                warnings.warn(blanks.decode(errors="replace"), stacklevel=2)
        return Batch(rows, wdl, dtw if distances else None, dtc if distances else None)

    def sample(
        self,
        count: int,
        materials: str | Iterable[str] = (),
        *,
        pieces: int | None = None,
        no_captures: bool = False,
        distances: bool = False,
        seed: int | np.random.Generator | None = None,
    ) -> Batch:
        """Random positions with their values, for training. They are drawn with replacement, for either colour to move.

        A material gets its share by its number of positions, and within it each position is as likely as any other.

        :param materials: Endings such as ``"KKvKM"``; without these and ``pieces``, all that the folder has.
        :param pieces: Every ending with up to so many pieces.
        :param no_captures: Only positions in which neither side could capture.
        :param seed: The same seed gives the same positions.
        """
        count = _arguments.whole_number("count", count, 0, 2**32)
        names = material_names(self._variant, materials, pieces) or self.materials()
        if not names:
            raise InvalidInputError(f"no {self._variant} tables in {self._path} to sample; generate some first")
        game = self._variant._game
        random = np.random.default_rng(seed)
        sizes = np.array([float(game.position_count(name)) for name in names])
        rows = np.empty((count, game.row_width()), np.uint64)
        ends = np.cumsum(random.multinomial(count, sizes / sizes.sum()))
        for name, share in zip(names, np.split(rows, ends[:-1]), strict=True):
            for start in range(0, len(share), 16 * _ROWS_A_CALL):
                game.sample(name, no_captures, int(random.integers(2**63)), share[start : start + 16 * _ROWS_A_CALL])
        # Probed a material at a time, which the cache likes, and shuffled afterwards.
        found, order = self.probe_batch(rows, distances=distances), random.permutation(count)
        dtw, dtc = (None if plies is None else plies[order] for plies in (found.dtw, found.dtc))
        return Batch(rows[order], found.wdl[order], dtw, dtc)

    def find(
        self,
        material: str | Iterable[str],
        *,
        order: Literal["table", "longest", "shortest"] = "table",
        limit: int | None = None,
        sample: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        **conditions: Unpack[Conditions],
    ) -> Iterator[Probe]:
        """The positions of one material or several that meet the `Conditions`, as they are found, in bounded memory.

        :param order: ``"longest"`` and ``"shortest"`` sort by the length of the win or loss, and need its table.
        :param limit: The most positions to give.
        :param sample: Only so many, at random and none twice. The same ``seed`` gives the same as the program does.
        """
        wanted, thread_count = completed(conditions), _arguments.thread_count(threads)
        most = None if limit is None else _arguments.whole_number("limit", limit, 0, 2**63)
        size = None if sample is None else _arguments.whole_number("sample", sample, 0, 2**63)
        choice = (order, most, size, _arguments.whole_number("seed", seed, 0, 2**63))
        names = list(_arguments.texts(material))

        def start(tables: _core.Tables) -> Iterator[list[_core._Probed]]:
            job = functools.partial(_core.find, tables, self._ruled, names, wanted, *choice, thread_count)
            lists = _jobs.stream(job)
            # A refusal comes before the first match, and should be raised by this call, not by a loop far from it.
            return itertools.chain([next(lists)], lists)

        return (Probe(*match, self._variant) for matches in self._ask(start, any_rules=True) for match in matches)

    def count(self, material: str, *, threads: int | None = None, **conditions: Unpack[Conditions]) -> Counts:
        """How many positions `find` would give, by their result."""
        wanted, thread_count = completed(conditions), _arguments.thread_count(threads)

        def count_in(tables: _core.Tables) -> Counts:
            job = functools.partial(_core.count, tables, self._ruled, material, wanted, thread_count)
            return Counts(*_jobs.run(job))

        return self._ask(count_in, any_rules=True)

    def search(
        self,
        position: PositionLike,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        history: Iterable[PositionLike] = (),
    ) -> SearchResult:
        """Searches a position of any size, using whatever tables there are. It stops at the first limit that it meets.

        :param depth: In plies, up to 100.
        :param time: In seconds; 1 if no limit is given.
        :param history: The game's earlier positions, oldest first, so that the winning side does not repeat them.
        """
        fen = fen_of(position, self._variant)
        earlier = [fen_of(past, self._variant) for past in history]
        depth = None if depth is None else _arguments.whole_number("depth", depth, 1, 100)
        nodes = None if nodes is None else _arguments.whole_number("nodes", nodes, 1, 2**63)
        seconds = 1.0 if depth is None and time is None and nodes is None else time
        tables = self._open_tables(any_rules=True)
        tables.refresh()
        job = functools.partial(_core.search, tables, self._ruled, fen, depth, seconds, nodes, earlier)
        return SearchResult(*_jobs.run(job))

    def materials(self, metric: Metric = "wdl") -> list[str]:
        """The materials that have a table of this metric, fewest pieces first."""
        if (under_rules := self._ruled) is not None:
            return [] if metric == "dtw" else under_rules.materials(metric == "dtc")
        return self._open_tables().materials(metric)

    def stats(self, material: str, metric: Literal["dtw", "dtc"] = "dtw") -> Stats:
        """A material's counts, and with the table of ``metric`` its longest wins and a histogram. No scan is needed."""
        if metric not in ("dtw", "dtc"):
            raise InvalidInputError(f"a length is dtw or dtc, not {metric!r}")
        if (under_rules := self._ruled) is not None:
            return Stats(*under_rules.counts(material))
        stats = Stats(*self._ask(lambda tables: tables.summary(material, "wdl"))[:6])
        tables = self._open_tables()
        tables.refresh()
        for distance in ("dtw", "dtc"):
            try:
                *_, size, _, win, loss, bars = tables.summary(material, distance)
            except MissingTableError:
                continue
            stats.bytes += size
            if distance != metric:
                continue
            stats.histogram = [HistogramBar(*bar) for bar in bars]
            if win is not None:
                stats.longest_win, stats.longest_win_position = win[0], Position(win[1], self._variant)
            if loss is not None:
                stats.longest_loss, stats.longest_loss_position = loss[0], Position(loss[1], self._variant)
        return stats

    def refresh(self) -> None:
        """Looks again for tables that were missing. `probe` needs this only to see distance tables built since."""
        self._open_tables(any_rules=True).refresh()

    def _open_tables(self, *, any_rules: bool = False) -> _core.Tables:
        if (tables := self._tables) is None:
            raise ClosedError("the tablebase is closed")
        if self._ruled is not None and not any_rules:
            raise InvalidInputError("this cannot be asked under draw rules; open a Tablebase without draw_rules")
        return tables

    def _prove(
        self, fen: str, seconds: float | None, threads: int | None, refusal: MissingTableError | LimitExceededError
    ) -> Probe | None:
        """A proof in place of the tables' refusal, which gets the bounds if there is none."""
        if self._ruled is not None or seconds == 0 or (seconds is None and not self._auto_generate):
            return None
        terms = (seconds, _arguments.thread_count(threads), self._auto_generate)
        fen, at_least, at_most = _jobs.run(functools.partial(_core.prove, self._open_tables(), fen, *terms))
        refusal.at_least, refusal.at_most = at_least, at_most
        return Probe(fen, at_least, None, None, self._variant, "search") if at_least == at_most else None

    def _ask(
        self,
        question: Callable[[_core.Tables], T],
        *,
        line_from: str | None = None,
        priced: bool = True,
        any_rules: bool = False,
    ) -> T:
        """Asks again after a missing table, which may have been built since, or may be built now.

        Pricing a build takes far longer than a probe, so a caller that drops the error does without.
        """
        tables = self._open_tables(any_rules=any_rules)
        if self._ruled is not None:
            return question(tables)  # it builds and prices what it lacks by itself
        lacking = None
        while True:
            try:
                return question(tables)
            except MissingTableError as missing:
                if lacking == (missing.material, missing.metric):
                    if priced:
                        text = _core.describe_missing(tables, missing.material, missing.metric, line_from)
                        missing.args = (text.decode(errors="replace"),)
                    raise
                lacking = (missing.material, missing.metric)
            if self._auto_generate:
                _jobs.run(functools.partial(_core.build_if_small, tables, *lacking, line_from))
            tables.refresh()
