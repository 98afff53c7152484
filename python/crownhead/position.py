"""Positions, and the boards of other packages."""

from __future__ import annotations

from typing import Literal, Protocol, TypeAlias

from ._arguments import DrawRules, RuleSet, whole_number
from .errors import InvalidVariantError
from .variant import Variant, VariantLike, as_variant, is_rule_file

Colour: TypeAlias = Literal["white", "black"]


class Board(Protocol):
    """Anything that gives its position as ``fen``: a `Position`, a result, a board of pydraughts or py-draughts."""

    @property
    def fen(self) -> str: ...


PositionLike: TypeAlias = str | Board

# The names of pydraughts and py-draughts that are not crownhead's too.
_FOREIGN_NAMES = {
    "from position": "international",
    "standard (international) checkers": "international",
    "russian draughts": "russian",
    "brazilian draughts": "brazilian",
}


# That board of py-draughts has the squares of English draughts, but not its compulsory captures.
_OPTIONAL_CAPTURES = "american checkers"


def _variant_of(board: object, wanted: Variant | None = None) -> Variant | None:
    named = getattr(board, "VARIANT_NAME", None) or getattr(board, "variant", None)
    if isinstance(named, str) and named.lower() == _OPTIONAL_CAPTURES:
        if wanted is not None and is_rule_file(wanted._source):
            return as_variant("english")
        raise InvalidVariantError(
            "on py-draughts' American board a capture is optional, so it is not English draughts; give as the variant "
            'a rule file with base = "english" and compulsory_capture = false, or pass board.fen for the English rules'
        )
    if not isinstance(named, str):
        return named if isinstance(named, Variant) else None
    return as_variant(_FOREIGN_NAMES.get(named.lower(), named))


def fen_of(position: PositionLike, variant: Variant) -> str:
    """The position's text. A board of another game is refused, since its FEN could read as a position of this one."""
    if isinstance(position, str):
        # Undecodable bytes from a file should be refused as stray characters are, not by the binding.
        return position if position.isascii() else position.encode(errors="replace").decode()
    fen = getattr(position, "fen", None)
    if not isinstance(fen, str):
        raise TypeError(f"a position is a FEN or a board with a 'fen', not {type(position).__name__}")
    own = _variant_of(position, variant)
    if own is None or own._tables == variant._tables:
        return fen
    # No other package can name a rule file, so its boards need only have the same squares.
    foreign = not isinstance(getattr(position, "variant", None), Variant)
    if foreign and is_rule_file(variant._source) and own.squares == variant.squares:
        return fen
    raise InvalidVariantError(f"the board is of {own} draughts, not {variant}; give variant={own._source!r}")


def rules_of(position: PositionLike | None) -> RuleSet | Literal[""]:
    """The draw rules that a `Position` or a result is under. Text and other packages' boards name none."""
    return "" if isinstance(position, str) else getattr(position, "draw_rules", "")


class Position:
    """A legal position of a variant. It cannot be changed, and draws itself in Jupyter.

    It is made from a FEN in any common form or from a board; without either it is the start of the game.
    The variant is English unless it is given or the board names it.

    Under draw rules it keeps the counts, and the rules stay with it as moves are played. With ``"auto"`` those are
    the official ones in Frisian and for a FEN that has used some of a count, and otherwise none.

    >>> position = Position("w:wk23,k19:b12.")
    >>> position.fen
    'W:WK19,K23:B12'
    >>> position.play("23-27").turn
    'black'
    >>> Position("W:WK4,K32:BK30:H70").play("4-8").fen
    'B:WK8,K32:BK30:H71'

    Raises `IllegalPositionError` with the cause.
    """

    __slots__ = ("_draw_rules", "_fen", "_variant")

    def __init__(
        self, position: PositionLike | None = None, variant: VariantLike | None = None, draw_rules: DrawRules = "auto"
    ) -> None:
        self._variant = as_variant(variant if variant is not None else _variant_of(position) or "english")
        game = self._variant._game
        fen = game.start() if position is None else fen_of(position, self._variant)
        choice = (rules_of(position) or draw_rules) if draw_rules == "auto" else draw_rules
        self._fen, self._draw_rules = game.canonical(fen, choice)

    @property
    def fen(self) -> str:
        """The canonical FEN, with the counts that have been used."""
        return self._fen

    @property
    def variant(self) -> Variant:
        """The game that this is a position of."""
        return self._variant

    @property
    def draw_rules(self) -> RuleSet:
        """The draw rules in force."""
        return self._draw_rules

    @property
    def turn(self) -> Colour:
        """The side to move."""
        return "white" if self._fen.startswith("W") else "black"

    @property
    def material(self) -> str:
        """The name of its table, such as ``"KKvKM"``: kings and men, the side to move first."""
        return self._variant._game.material(self._fen)

    @property
    def legal_moves(self) -> list[str]:
        """Every legal move, such as ``"22-18"`` or ``"26x17x10"``; none when the game is over, by a count too."""
        return self._variant._game.legal_moves(self._fen, self._draw_rules)

    def play(self, *moves: object) -> Position:
        """The position after these moves: texts in any common form, or rated moves. Raises `IllegalMoveError`."""
        fen = self._fen
        for move in moves:
            fen = self._variant._game.play(fen, self._draw_rules, str(move))
        return Position(fen, self._variant, self._draw_rules)

    def svg(self, *, width: int = 400, flipped: bool = False, caption: str = "", black_and_white: bool = False) -> str:
        """The board as an SVG document, ``width`` pixels wide. ``flipped`` puts Black at the bottom."""
        pixels = whole_number("width", width, 50, 10_000)
        return self._variant._game.svg(self._fen, pixels, flipped, caption, black_and_white)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._fen == other._fen and self._variant == other._variant

    def __hash__(self) -> int:
        return hash((self._fen, self._variant))

    def __reduce__(self) -> tuple[type[Position], tuple[str, Variant, RuleSet]]:
        return Position, (self._fen, self._variant, self._draw_rules)

    def __repr__(self) -> str:
        return f"Position({self._fen!r}, {self._variant._source!r}, {self._draw_rules!r})"

    def __str__(self) -> str:
        """The board as text."""
        return self._variant._game.diagram(self._fen)
