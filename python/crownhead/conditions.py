"""What `Tablebase.find` and `Tablebase.count` can ask of a position."""

from collections.abc import Iterable
from typing import Any, Literal, TypedDict

from . import _arguments
from .position import Colour
from .results import Wdl


class Conditions(TypedDict, total=False):
    """Keyword arguments. A position passes if it meets them all.

    A placement is W or B, K or M, a colon and squares, each part but the squares optional: ``"BK:1,5"``, ``"W:9-12"``,
    ``"M:c3"`` or ``"14,15"``. A region may stand for squares, as in ``"BK:long-diagonal"``.
    """

    to_move: Colour  #: the colour of the material's first side; White by default
    wdl: Wdl | None  #: for the side to move
    metric: Literal["dtw", "dtc"]  #: what a length is; dtw by default
    min_plies: int | None  #: with either bound, no draw passes
    max_plies: int | None
    on: str | Iterable[str]  #: for each placement, at least one such piece stands on one of its squares
    off: str | Iterable[str]  #: for each placement, no such piece stands on any of its squares
    within: str | Iterable[str]  #: for each placement, every such piece stands on one of its squares
    no_captures: bool  #: neither side could capture if it were its turn
    opposition: bool | None  #: whether the side to move has it
    only_move: bool  #: there is a choice, and exactly one move keeps the win or the draw
    zugzwang: bool  #: whichever side is to move would get a better result by passing
    full_point_zugzwang: bool  #: whichever side is to move loses
    forces_capture: str | None  #: a side can force a capture of its own within so many plies, as in ``"black:3"``
    unique_solution: int | None  #: an only move, and no second way within so many plies, whatever the defence
    sacrifice: bool  #: neither side could capture, and only giving up a piece keeps the win or the draw
    distinct: bool  #: one position for each set of mirror images


def completed(conditions: Conditions) -> dict[str, object]:
    """The conditions with their names and numbers checked, and their placements as lists."""
    if unknown := sorted(set(conditions) - Conditions.__optional_keys__):
        raise TypeError(f"unknown condition {unknown[0]!r}; there are {', '.join(Conditions.__annotations__)}")
    checked: dict[str, Any] = dict(conditions)
    for name in ("min_plies", "max_plies", "unique_solution"):
        if checked.get(name) is not None:
            checked[name] = _arguments.whole_number(name, checked[name], 0, 2**16 - 1)
    for name in ("on", "off", "within"):
        checked[name] = list(map(str, _arguments.texts(checked.get(name, ()))))
    return checked
