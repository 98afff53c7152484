"""Answers under draw rules."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from . import _core
from .position import Position
from .results import Line, Probe, RatedMove, Wdl
from .variant import Variant

DrawRules: TypeAlias = Literal["none", "official", "lidraughts"]


def _position_of(fen: str, variant: Variant) -> Position:
    return Position(":".join(fen.split(":")[:3]), variant)


@dataclass(slots=True, kw_only=True)
class RuledProbe(Probe):
    """A value under draw rules. ``fen`` has the counts, and ``dtw`` is always ``None``."""

    wdl_without_rules: Wdl
    rule: str | None  #: what makes the difference, such as ``"quiet count"``
    plies_to_spare: int | None

    @property
    def position(self) -> Position:
        """The position that was probed, without its counts."""
        return _position_of(self.fen, self.variant)


@dataclass(slots=True, kw_only=True)
class RuledMove(RatedMove):
    """A move's value under draw rules. Probe its ``fen`` to go on with the counts."""

    wdl_without_rules: Wdl
    plies_to_spare: int | None

    @property
    def position(self) -> Position:
        """The position after the move, without its counts."""
        return _position_of(self.fen, self.variant)


def probe(tables: _core.RuledTables, asked: str, variant: Variant) -> RuledProbe:
    (fen, wdl, dtc, plain, spare), rule, _, _ = tables.answer(asked, False, False)
    return RuledProbe(fen, wdl, None, dtc, variant, wdl_without_rules=plain, rule=rule, plies_to_spare=spare)


def moves(tables: _core.RuledTables, asked: str, variant: Variant) -> list[RatedMove]:
    return [
        RuledMove(move, only, fen, wdl, None, dtc, variant, wdl_without_rules=plain, plies_to_spare=spare)
        for move, only, (fen, wdl, dtc, plain, spare) in tables.answer(asked, True, False)[2]
    ]


def line(tables: _core.RuledTables, asked: str) -> Line:
    value, _, _, played = tables.answer(asked, False, True)
    return Line(value[1], played, None)
