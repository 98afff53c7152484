"""Asking the tables."""

from __future__ import annotations

import functools
import itertools
import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import _arguments, _core, _jobs
from ._arguments import DrawRules, PathLike
from .arrays import Batch, Positions, moves_of, to_bitboards, written_positions
from .conditions import Conditions, completed
from .errors import ClosedError, InvalidInputError, LimitExceededError, MissingTableError
from .generation import material_names
from .position import PositionLike, fen_of, rules_of
from .results import Counters, Counts, Line, Metric, Probe, RatedMove, SearchResult, Stats, Wdl, reasons_of, stats_of
from .solution import Solution, solution_of
from .variant import Variant, VariantLike, as_variant

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

_ROWS_A_CALL = 1 << 15  # Ctrl-C is seen between calls


class Tablebase:
    """One variant's tables in a folder. Files are opened when first needed. Many threads may use it at once.

    A position is a FEN in any common form, a `Position`, or a board of pydraughts or py-draughts. Any legal one may be
    asked about, pending captures included, and values are for the side to move.

    :param path: The folder; by default ``$CROWNHEAD_DIR``, else the XDG data folder.
    :param variant: A name from `variants`, a common alias, or the path of a ``.toml`` rule file.
    :param cache: The most memory for the tables, in bytes or as ``"1G"``. It is taken only as it is used.
    :param auto_generate: Build a missing table if that takes seconds, as the ``crownhead`` program does.
    :param draw_rules: The counts that end a real game. A named set holds for every question. With ``"auto"``, the
        official rules hold in Frisian and for a FEN that has used some of a count, and none for other FENs; a
        `Position` or an earlier answer keeps the rules that it is under. Every answer names them in ``draw_rules``.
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
        draw_rules: DrawRules = "auto",
    ) -> None:
        self._path = _arguments.folder(path)
        self._variant = as_variant(variant)
        self._cache = _arguments.byte_count("cache", cache)
        self._auto_generate = auto_generate
        self._told_of_blanks = False
        self._draw_rules = draw_rules
        self._tables: _core.Tables | None = _core.Tables(
            os.fsencode(self._path), self._variant._game, self._cache, draw_rules
        )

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
        self._tables = None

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
        rules = "" if self._draw_rules == "auto" else f", draw_rules={self._draw_rules!r}"
        return f"Tablebase({str(self._path)!r}, {self._variant._source!r}{rules})"

    def probe(self, position: PositionLike, *, prove: float | None = None, threads: int | None = None) -> Probe:
        """The result: from its table, with those distances that the folder has, or else proved by search.

        If nothing decides it, the error has the bounds ``at_least`` and ``at_most``, and ``wdl_without_rules``.

        :param prove: The most seconds for a search; 0 for none. By default a brief one, and none without
            ``auto_generate``.
        :param threads: For a build, and for a search with ``prove``; every core by default.
        """
        value, source, _ = self._ask(position, False, False, prove, threads)
        return Probe(*value, self._variant, source)

    def get(self, position: PositionLike, *, prove: float | None = None, threads: int | None = None) -> Probe | None:
        """As `probe`, but ``None`` when neither a table nor a search decides the position."""
        try:
            value, source, _ = self._ask(position, False, False, prove, threads, priced=False)
        except (MissingTableError, LimitExceededError):
            return None
        return Probe(*value, self._variant, source)

    def cached_wdl(self, position: PositionLike) -> Wdl | None:
        """The result if memory alone tells it. It never touches the disk."""
        return self._open_tables().cached_wdl(*self._read(position))

    def preload(self, pieces: int) -> None:
        """Reads the wdl tables of up to so many pieces into the cache for good, so that `cached_wdl` answers for them.

        :raises LimitExceededError: If the cache is too small. The message has the size that it takes.
        """
        self._open_tables().preload(_arguments.whole_number("pieces", pieces, 0, 1000))

    def counters(self) -> Counters:
        """What this tablebase has done since it was opened."""
        return Counters(*self._open_tables().counters())

    def moves(
        self, position: PositionLike, *, why: bool = False, prove: float | None = None, threads: int | None = None
    ) -> list[RatedMove]:
        """All legal moves, best first: by result, then by dtw, then by dtc. It searches as `probe` does.

        :param why: Fill in each move's ``reasons``.
        """
        moves: list[_core._Move]
        if why:
            question = functools.partial(self._open_tables().ask_why, *self._read(position))
            moves = _jobs.ask(question, self._budget(prove, threads))[2]
        else:
            moves = self._ask(position, True, False, prove, threads)[2]
        return [
            RatedMove(*value, self._variant, move, only, least, most, reasons_of(json.loads(reasons)) if why else None)
            for value, move, only, least, most, reasons in moves
        ]

    def best_move(
        self, position: PositionLike, *, prove: float | None = None, threads: int | None = None
    ) -> RatedMove | None:
        """The first of `moves`; ``None`` if the game is over. Without distance tables it need not make progress."""
        return next(iter(self.moves(position, prove=prove, threads=threads)), None)

    def line(self, position: PositionLike) -> Line:
        """Best play to the end of the game. Needs the dtw tables, or under draw rules the dtc tables."""
        _, _, (wdl, moves, drawn_at, fen, rules) = self._ask(position, False, True, None, None)
        return Line(wdl, moves, drawn_at, fen, rules, self._variant)

    def solution(self, position: PositionLike, *, prove: float | None = None, threads: int | None = None) -> Solution:
        """The solution as a book gives it. A win is at its best with distance tables, but does without them."""
        question = functools.partial(self._open_tables().solve, *self._read(position))
        solution, pdn = _jobs.ask(question, self._budget(prove, threads))
        return solution_of(json.loads(solution), pdn)

    def probe_batch(
        self,
        positions: Positions,
        *,
        distances: bool = False,
        moves: bool = False,
        missing_ok: bool = False,
        threads: int | None = None,
    ) -> Batch:
        """Probes many positions on every core, or on ``threads``, without holding the GIL. A refusal names its row.

        :param positions: An array of bitboards, as `to_bitboards` makes, or any number of FENs or boards. The counts
            of a FEN hold as they do for `probe`, and a row of bitboards has used none.
        :param distances: Also fill in dtw and dtc. The first batch that lacks their tables warns, with the command.
        :param moves: Also give every legal move with its value, as `Moves`.
        :param missing_ok: Give `UNKNOWN` for a position that has no table, rather than raise or build it.
        """
        tables = self._open_tables()
        written = written_positions(positions)
        rows = to_bitboards(positions if written is None else written, self._variant)
        wdl = np.empty(len(rows), np.int8)
        dtw, dtc = np.empty((2, len(rows) if distances else 0), np.int16)
        rules_by_row: dict[int, str] = {}
        move_parts = []
        tables.refresh()
        for start in range(0, len(rows), _ROWS_A_CALL):
            part = slice(start, start + _ROWS_A_CALL)
            counted = [
                (row, *self._read(position))
                for row, position in enumerate(written[part] if written else ())
                if not isinstance(position, str) or position.count(":") > 2
            ]
            question = functools.partial(
                _core.probe_rows, tables, rows[part], wdl[part], dtw[part], dtc[part], missing_ok, moves, start, counted
            )
            in_force, move_part = _jobs.ask(question, self._budget(threads=threads))
            move_parts.append(move_part)
            rules_by_row.update((start + row, rules) for (row, _, _), rules in zip(counted, in_force, strict=True))
        if distances and not self._told_of_blanks and (blanks := _core.describe_blanks(tables, rows, wdl, dtw, dtc)):
            self._told_of_blanks = True
            warnings.warn(blanks.decode(errors="replace"), stacklevel=2)
        draw_rules = np.broadcast_to(np.array(tables.draw_rules(), "U10"), len(rows))
        if rules_by_row:
            draw_rules = draw_rules.copy()
            draw_rules[list(rules_by_row)] = list(rules_by_row.values())
        listed = moves_of(move_parts, distances, len(self._variant.squares)) if moves else None
        return Batch(rows, wdl, dtw if distances else None, dtc if distances else None, draw_rules, listed)

    def sample(
        self,
        count: int,
        materials: str | Iterable[str] = (),
        *,
        pieces: int | None = None,
        no_captures: bool = False,
        distances: bool = False,
        moves: bool = False,
        balance: bool = False,
        seed: int | np.random.Generator | None = None,
        threads: int | None = None,
    ) -> Batch:
        """Random positions with their values, for training, with either colour to move.

        Each position of the materials is as likely as any other, and none comes twice until all have come.

        :param materials: Endings such as ``"KKvKM"``; without these and ``pieces``, all that the folder has.
        :param pieces: Every ending with up to so many pieces.
        :param no_captures: Only positions in which neither side could capture.
        :param moves: Also give every legal move with its value, as `Moves`.
        :param balance: As many wins as draws and losses. The above then holds for each result by itself.
        :param seed: The same seed gives the same positions.
        """
        count = _arguments.whole_number("count", count, 0, 2**32)
        names = material_names(self._variant, materials, pieces) or self.materials()
        if not names:
            raise InvalidInputError(f"no {self._variant} tables in {self._path} to sample; generate some first")
        random = np.random.default_rng(seed)
        rows = np.empty((count, self._variant._game.row_width()), np.uint64)
        draw = functools.partial(
            _core.sample, self._open_tables(), names, no_captures, balance, int(random.integers(2**63)), rows
        )
        _jobs.run(draw, self._budget(threads=threads))
        # Probed a material at a time, which the cache likes, and shuffled afterwards.
        found, order = (
            self.probe_batch(rows, distances=distances, moves=moves, threads=threads),
            random.permutation(count),
        )
        dtw, dtc = (None if plies is None else plies[order] for plies in (found.dtw, found.dtc))
        return Batch(
            rows[order],
            found.wdl[order],
            dtw,
            dtc,
            found.draw_rules,
            None if found.moves is None else found.moves[order],
        )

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
        most = None if limit is None else _arguments.whole_number("limit", limit, 0, 2**63)
        size = None if sample is None else _arguments.whole_number("sample", sample, 0, 2**63)
        choice = (order, most, size, _arguments.whole_number("seed", seed, 0, 2**63))
        job = functools.partial(
            _core.find, self._open_tables(), _arguments.texts(material), completed(conditions), *choice
        )
        lists: Iterator[list[_core._Rated[Wdl]]] = _jobs.stream(job, self._budget(threads=threads))
        # A refusal comes before the first match, and should be raised by this call, not by a loop far from it.
        return (Probe(*match, self._variant) for matches in itertools.chain([next(lists)], lists) for match in matches)

    def count(self, material: str, *, threads: int | None = None, **conditions: Unpack[Conditions]) -> Counts:
        """How many positions `find` would give, by their result."""
        return self._count(material, None, threads, conditions)[""]

    def count_by(
        self, material: str, by: str, *, threads: int | None = None, **conditions: Unpack[Conditions]
    ) -> dict[str, Counts]:
        """As `count`, for each square of such pieces as ``"BM"``, or as "yes" and "no" for a condition.

        :param by: As the program's ``find --count --by`` takes it, such as ``"opposition"`` or ``"BK:long-diagonal"``.
        """
        return self._count(material, by, threads, conditions)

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
        earlier = [fen_of(past, self._variant) for past in history]
        depth = None if depth is None else _arguments.whole_number("depth", depth, 1, 100)
        nodes = None if nodes is None else _arguments.whole_number("nodes", nodes, 1, 2**63)
        seconds = 1.0 if depth is None and time is None and nodes is None else time
        job = functools.partial(self._open_tables().search, *self._read(position), depth, seconds, nodes, earlier)
        return SearchResult(**json.loads(_jobs.run(job, _jobs.budget())))

    def materials(self, metric: Metric = "wdl") -> list[str]:
        """The materials that have a table of this metric, under the rules of a bare position. Fewest pieces first."""
        return _core.materials(self._open_tables(), metric)

    def stats(self, material: str, metric: Literal["dtw", "dtc"] = "dtw") -> Stats:
        """A material's counts, and with the table of ``metric`` its longest wins and a histogram.

        They are read from the files' headers. Only lengths by dtc under draw rules take a pass through the table.
        """
        question = functools.partial(_core.stats, self._open_tables(), material, metric)
        return stats_of(json.loads(_jobs.ask(question, self._budget())), metric, self._variant)

    def refresh(self) -> None:
        """Looks again for tables that were missing. Without it, new distance tables are seen within a second."""
        self._open_tables().refresh()

    def _count(self, material: str, by: str | None, threads: int | None, conditions: Conditions) -> dict[str, Counts]:
        tables = self._open_tables()
        job = functools.partial(_core.count, tables, material, completed(conditions), by)
        rows = _jobs.run(job, self._budget(threads=threads))
        groups = {name: Counts(wins, draws, losses) for name, wins, draws, losses in rows}
        for counts in groups.values():
            counts.draw_rules = tables.draw_rules()
        return groups

    def _open_tables(self) -> _core.Tables:
        if (tables := self._tables) is None:
            raise ClosedError("the tablebase is closed")
        return tables

    def _read(self, position: PositionLike) -> tuple[str, str]:
        return fen_of(position, self._variant), rules_of(position)

    def _budget(self, prove: float | None = 0, threads: int | None = None, priced: bool = True) -> _core.Control:
        return _jobs.budget(self._auto_generate, prove, threads, priced=priced)

    def _ask(
        self,
        position: PositionLike,
        moves: bool,
        line: bool,
        prove: float | None,
        threads: int | None,
        priced: bool = True,
    ) -> _core._Answer:
        """The oracle's answer. Starting a job takes far longer than a probe, so the tables alone go first."""
        tables, fen, stated = self._open_tables(), fen_of(position, self._variant), rules_of(position)
        budget = None if prove is None and threads is None else self._budget(prove, threads, priced)
        return tables.ask_at_once(fen, stated, moves, line, self._auto_generate) or _jobs.ask(
            functools.partial(tables.ask, fen, stated, moves, line), budget or self._budget(None, None, priced)
        )
