"""What the tables answer. Distances are in plies, and are ``None`` for a draw and without their table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from ._arguments import RuleSet
from .position import Position
from .variant import Variant

#: The result under best play. Endless play is a draw.
Wdl: TypeAlias = Literal["win", "draw", "loss"]
Metric: TypeAlias = Literal["wdl", "dtw", "dtc"]
#: What makes a result differ from that without draw rules; "draw rules" where the tables do not tell which.
Rule: TypeAlias = Literal["quiet count", "ending count", "king limit", "draw rules"]

_Result = TypeVar("_Result", bound=Wdl | None)


@dataclass(slots=True)
class _Rating(Generic[_Result]):
    fen: str  #: with the counts that have been used
    wdl: _Result
    #: Plies to the end of the game. Under draw rules it is known only where no count can come in between.
    dtw: int | None
    dtc: int | None  #: plies up to and including the next capture or advance of a man
    draw_rules: RuleSet  #: in force
    wdl_without_rules: Wdl | None = field(repr=False)  #: ``None`` where a search has not settled that too
    dtw_without_rules: int | None = field(repr=False)
    #: How many more plies of each running count could be gone with the result the same. It needs the dtc table.
    plies_to_spare: int | None = field(repr=False)
    rule: Rule | None = field(repr=False)
    variant: Variant = field(repr=False)

    @property
    def position(self) -> Position:
        """The position of ``fen``, with its counts and under the same draw rules."""
        return Position(self.fen, self.variant, self.draw_rules)


@dataclass(slots=True)
class Probe(_Rating[Wdl]):
    """A position with its value for the side to move. It draws itself in Jupyter."""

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

    def __str__(self) -> str:
        """The verdict in words, such as "White to move wins in 61 plies, without draw rules"."""
        verb = {"win": "wins", "draw": "draws", "loss": "loses"}[self.wdl]
        length = "" if self.dtw is None else f" in {self.dtw} {'ply' if self.dtw == 1 else 'plies'}"
        rules = "without draw rules" if self.draw_rules == "none" else f"under the {self.draw_rules} draw rules"
        return f"{self.position.turn.capitalize()} to move {verb}{length}, {rules}"

    def _repr_svg_(self) -> str:
        return self.position.svg(caption=str(self))


@dataclass(slots=True)
class Reason:
    """A fact that tells a player why a move is good, or what a mistake allows."""

    kind: str  #: such as "shot" or "opposition"
    text: str  #: with the move as its subject, such as "takes the long diagonal"


def reasons_of(reasons: list[dict[str, str]]) -> list[Reason]:
    """From the JSON of ``crownhead probe --why``."""
    return [Reason(**reason) for reason in reasons]


@dataclass(slots=True)
class RatedMove(_Rating[Wdl | None]):
    """A move with its value for the player who makes it, that move included. ``fen`` is the position after it.

    Where a search has decided the position, it need not have decided every move. Then ``wdl`` is ``None``.
    """

    move: str
    only_move: bool  #: there is a choice, and every other move gives a worse result
    at_least: Wdl = field(repr=False)
    at_most: Wdl = field(repr=False)
    reasons: list[Reason] | None = field(default=None, repr=False)  #: if they were asked for, the most telling first

    def __str__(self) -> str:
        return self.move


@dataclass(slots=True)
class Line:
    """Best play to the end of the game, as a sequence of moves. A draw has no end, and so no moves."""

    wdl: Wdl
    moves: list[str]
    #: For a line without draw rules: the ply, from 1, at which one of the official counts would draw the game.
    drawn_by_rule_at: int | None
    fen: str  #: where it ends
    draw_rules: RuleSet
    variant: Variant = field(repr=False)

    @property
    def position(self) -> Position:
        """The position where it ends, with its counts."""
        return Position(self.fen, self.variant, self.draw_rules)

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

    fen: str
    move: str | None  #: ``None`` only when the game is over, by a count too
    score: int  #: in hundredths of a man; a guess unless ``wdl`` is set
    wdl: Wdl | None  #: ``None`` unless proved
    at_least: Wdl
    at_most: Wdl
    line: list[str]  #: the play that the search expects
    ends_within: int | None  #: the winner can end the game within so many plies
    depth: int  #: of the last complete iteration; 0 if the tables answered alone
    nodes: int
    table_hits: int
    seconds: float
    draw_rules: RuleSet
    # These are set only under draw rules, and mean what they do in a `Probe`.
    wdl_without_rules: Wdl | None = None
    plies_to_spare: int | None = None
    rule: Rule | None = None


class Counters(NamedTuple):
    """What a tablebase has done since it was opened."""

    probes: int  #: positions asked about
    hits: int  #: those of them that were answered without reading a file
    reads: int  #: reads of values from the files, preloading included
    bytes_held: int  #: in the cache now


class _Results(NamedTuple):
    wins: int
    draws: int
    losses: int


class Counts(_Results):
    """Positions by their result for the side to move. It unpacks to the three numbers."""

    draw_rules: RuleSet = "none"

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
    draw_rules: RuleSet  #: the counts are of positions that have used none of theirs
    longest_win: int | None = None
    longest_loss: int | None = None
    longest_win_position: Position | None = None
    longest_loss_position: Position | None = None
    histogram: list[HistogramBar] = field(default_factory=list, repr=False)
    #: Under draw rules: the figures without them, which alone have lengths by dtw.
    without_rules: "Stats | None" = field(default=None, repr=False)


def stats_of(figures: dict[str, Any], metric: Metric, variant: Variant) -> Stats:
    """From the JSON of ``crownhead stats``."""
    stats = Stats(*(figures[key] for key in ("material", "wins", "draws", "losses", "bytes", "compact", "draw_rules")))
    if lengths := figures if metric == "dtw" else figures["dtc"]:
        stats.longest_win, stats.longest_loss = lengths["longest_win"], lengths["longest_loss"]
        stats.longest_win_position, stats.longest_loss_position = (
            fen and Position(fen, variant, stats.draw_rules)
            for fen in (lengths["longest_win_fen"], lengths["longest_loss_fen"])
        )
        stats.histogram = [HistogramBar(**bar) for bar in lengths["histogram"] or ()]
    if plain := figures.pop("without_rules", None):
        stats.without_rules = stats_of({**figures, **plain, "dtc": None, "draw_rules": "none"}, metric, variant)
    return stats
