"""What the tables answer. Distances are in plies, and are ``None`` for a draw and without their table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from .position import Position
from .variant import Variant

#: The result under best play. Endless play is a draw, and move-count rules are ignored.
Wdl: TypeAlias = Literal["win", "draw", "loss"]
Metric: TypeAlias = Literal["wdl", "dtw", "dtc"]


@dataclass(slots=True)
class Probe:
    """A position with its value for the side to move. It draws itself in Jupyter."""

    fen: str
    wdl: Wdl
    dtw: int | None  #: plies to the end of the game
    dtc: int | None  #: plies up to and including the next capture or advance of a man
    variant: Variant = field(repr=False)
    #: Both are certain, but a search gives no distances.
    source: Literal["table", "search"] = field(default="table", repr=False)

    @property
    def at_least(self) -> Wdl:
        """The same as ``wdl``. A position that nothing decides raises an error, which has its bounds by these names."""
        return self.wdl

    @property
    def at_most(self) -> Wdl:
        """The same as ``wdl``."""
        return self.wdl

    @property
    def position(self) -> Position:
        """The position that was probed."""
        return Position(self.fen, self.variant)

    def __str__(self) -> str:
        """The verdict in words, such as "White to move wins in 61 plies"."""
        verb = {"win": "wins", "draw": "draws", "loss": "loses"}[self.wdl]
        length = "" if self.dtw is None else f" in {self.dtw} {'ply' if self.dtw == 1 else 'plies'}"
        return f"{self.position.turn.capitalize()} to move {verb}{length}"

    def _repr_svg_(self) -> str:
        return self.position.svg(caption=str(self))


@dataclass(slots=True)
class RatedMove:
    """A move with its value for the player who makes it, that move included."""

    move: str
    only_move: bool  #: there is a choice, and every other move gives a worse result
    fen: str  #: after the move
    wdl: Wdl
    dtw: int | None
    dtc: int | None
    variant: Variant = field(repr=False)

    @property
    def position(self) -> Position:
        """The position after the move."""
        return Position(self.fen, self.variant)

    def __str__(self) -> str:
        return self.move


@dataclass(slots=True)
class Line:
    """Best play to the end of the game, as a sequence of moves. A draw has no end, and so no moves."""

    wdl: Wdl
    moves: list[str]
    #: The ply, from 1, at which the variant's official count of moves without progress would draw the game.
    drawn_by_rule_at: int | None

    def __iter__(self) -> Iterator[str]:
        return iter(self.moves)

    def __len__(self) -> int:
        return len(self.moves)

    def __getitem__(self, ply: int) -> str:
        return self.moves[ply]

    def __str__(self) -> str:
        return " ".join(self.moves)


@dataclass(slots=True)
class SearchResult:
    """What a search found, for the side to move."""

    move: str | None  #: ``None`` only when the game is over
    score: int  #: in hundredths of a man; a guess unless ``wdl`` is set
    wdl: Wdl | None  #: ``None`` unless proved
    line: list[str]  #: the play that the search expects
    ends_within: int | None  #: the winner can end the game within so many plies
    depth: int  #: of the last complete iteration; 0 if the tables answered alone
    nodes: int
    table_hits: int
    seconds: float


class Counters(NamedTuple):
    """What a tablebase has done since it was opened."""

    probes: int  #: positions asked about
    hits: int  #: those of them that were answered without reading a file
    reads: int  #: reads of values from the files, preloading included
    bytes_held: int  #: in the cache now


class Counts(NamedTuple):
    """Positions by their result for the side to move."""

    wins: int
    draws: int
    losses: int

    @property
    def total(self) -> int:
        """All of them."""
        return self.wins + self.draws + self.losses


class HistogramBar(NamedTuple):
    """How many positions are won, or lost, in so many plies."""

    plies: int
    wdl: Wdl
    positions: int


@dataclass(slots=True)
class Stats:
    """What the generator counted in one material. Lengths are ``None``, or empty, without the distance table."""

    material: str
    wins: int
    draws: int
    losses: int
    bytes: int  #: of all its files
    compact: bool  #: whether its wdl table is in the compact form
    longest_win: int | None = None
    longest_loss: int | None = None
    longest_win_position: Position | None = None
    longest_loss_position: Position | None = None
    histogram: list[HistogramBar] = field(default_factory=list, repr=False)
