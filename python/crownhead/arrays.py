"""Positions in NumPy arrays.

A position is a row of five ``uint64``: the bitboards of White's men, White's kings, Black's men and Black's kings, then
0 if White is to move and 1 if Black is. Square n is bit n - 1. On a board of more than 64 squares a bitboard takes two
columns, the low one first, and so a row has nine. A row has no room for the counts of draw rules.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .errors import InvalidInputError
from .position import PositionLike, fen_of
from .variant import VariantLike, as_variant

#: An array of bitboards, or any number of FENs or boards.
Positions: TypeAlias = NDArray[np.uint64] | Iterable[PositionLike]

_Entry = TypeVar("_Entry", bound=np.generic)

WIN: Final = 1
DRAW: Final = 0
LOSS: Final = -1
#: In `Batch.wdl`, with ``missing_ok``: the folder has no table for the position.
UNKNOWN: Final = -128
#: In `Batch.dtw` and `Batch.dtc`: a draw, or no table of that distance.
NO_DISTANCE: Final = -1
#: In `Moves.codes`, after a position's last move.
NO_MOVE: Final = -1


@dataclass(slots=True, eq=False)
class Moves:
    """The legal moves of a batch: a row for each position, as wide as the longest list, in no order of merit.

    A move's code is ``start * squares + end``, where both count from 0 in the order of `Variant.squares`. Two captures
    that start and end alike, but take other pieces, have one code and a column each.
    """

    codes: NDArray[np.int16]
    wdl: NDArray[np.int8]  #: for the player who makes the move; `UNKNOWN` where there is none
    dtw: NDArray[np.int16] | None  #: with the move itself; ``None`` unless distances were asked for
    legal: NDArray[np.bool_]  #: which entries are moves
    squares: int  #: on the board

    def __getitem__(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "Moves":
        """The moves of some of the positions."""
        dtw = None if self.dtw is None else self.dtw[rows]
        return Moves(self.codes[rows], self.wdl[rows], dtw, self.legal[rows], self.squares)

    def by_code(self) -> NDArray[np.int8]:
        """The values with a column for each code, and `UNKNOWN` where no move has it. Of two moves the better counts.

        A row takes ``squares ** 2`` bytes, so call it on a slice of a large batch.
        """
        values = np.full((len(self.codes), self.squares**2), UNKNOWN, np.int8)
        np.maximum.at(values, (np.nonzero(self.legal)[0], self.codes[self.legal]), self.wdl[self.legal])
        return values

    def mask(self) -> NDArray[np.bool_]:
        """Which codes are legal moves, in the shape of `by_code`."""
        mask = np.zeros((len(self.codes), self.squares**2), np.bool_)
        mask[np.nonzero(self.legal)[0], self.codes[self.legal]] = True
        return mask


def moves_of(parts: list[tuple[bytes, bytes, bytes, bytes]], distances: bool, squares: int) -> Moves:
    """From the counts, codes, values and distances that the core gives for each part of a batch."""

    def joined(column: int, dtype: type[_Entry]) -> NDArray[_Entry]:
        return np.frombuffer(b"".join(part[column] for part in parts), dtype)

    counts = joined(0, np.uint32)
    legal = np.arange(counts.max(initial=0), dtype=np.uint32) < counts[:, None]

    def padded(column: int, dtype: type[_Entry], blank: int) -> NDArray[_Entry]:
        entries = np.full(legal.shape, blank, dtype)
        entries[legal] = joined(column, dtype)
        return entries

    dtw = padded(3, np.int16, NO_DISTANCE) if distances else None
    return Moves(padded(1, np.int16, NO_MOVE), padded(2, np.int8, UNKNOWN), dtw, legal, squares)


@dataclass(slots=True, eq=False)
class Batch:
    """Positions with their values for the side to move, one entry a position."""

    positions: NDArray[np.uint64]  #: as bitboards
    wdl: NDArray[np.int8]  #: `WIN`, `DRAW` or `LOSS`
    dtw: NDArray[np.int16] | None  #: ``None`` unless distances were asked for
    dtc: NDArray[np.int16] | None
    draw_rules: NDArray[np.str_]  #: the set in force for each, such as ``"none"``
    moves: Moves | None = None  #: ``None`` unless they were asked for

    def __len__(self) -> int:
        return len(self.wdl)


def written_positions(positions: Positions) -> list[PositionLike] | None:
    """The FENs or boards; ``None`` for an array of numbers."""
    if isinstance(positions, str):
        raise TypeError("a batch is several positions; put a single FEN in a list")
    return None if isinstance(positions, np.ndarray) and positions.dtype.kind not in "OUT" else list(positions)


def to_bitboards(positions: Positions, variant: VariantLike = "english") -> NDArray[np.uint64]:
    """A row of bitboards for each position. An array that is already so is not copied.

    >>> to_bitboards(["B:WK1:B2,3"]).tolist()
    [[0, 1, 6, 0, 1]]
    """
    rules = as_variant(variant)
    width = rules._game.row_width()
    if (written := written_positions(positions)) is not None:
        fens = [fen_of(position, rules) for position in written]
        return np.frombuffer(rules._game.rows_of(fens), np.uint64).reshape(len(fens), width)
    rows = np.asarray(positions)
    if rows.dtype.kind not in "iu" or rows.shape[1:] != (width,):
        raise InvalidInputError(
            f"{rules} bitboards are integers of shape (n, {width}), not {rows.dtype} of {rows.shape}"
        )
    return np.require(rows, np.uint64, ["C_CONTIGUOUS", "ALIGNED"])


def to_fens(positions: Positions, variant: VariantLike = "english") -> list[str]:
    """The canonical FEN of each position, without counts.

    >>> to_fens(np.array([[0, 1, 6, 0, 1]]))
    ['B:WK1:B2,3']
    """
    rules = as_variant(variant)
    return rules._game.fens_of(to_bitboards(positions, rules))


def to_planes(positions: Positions, variant: VariantLike = "english") -> NDArray[np.uint8]:
    """Input for a network: zeros and ones of shape (n, 5, squares), in the order of `Variant.squares`.

    The planes are White's men, White's kings, Black's men and Black's kings, then all ones if Black is to move.

    >>> to_planes(["B:WK1:B2,3"])[0, :, :4].tolist()
    [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0], [1, 1, 1, 1]]
    """
    rules = as_variant(variant)
    rows = to_bitboards(positions, rules)
    squares = len(rules.squares)
    octets = np.ascontiguousarray(rows[:, :-1], "<u8").view(np.uint8).reshape(len(rows), 4, 2 * (rows.shape[1] - 1))
    planes = np.empty((len(rows), 5, squares), np.uint8)
    planes[:, :4] = np.unpackbits(octets, axis=2, count=squares, bitorder="little")
    planes[:, 4] = rows[:, -1:]
    return planes
