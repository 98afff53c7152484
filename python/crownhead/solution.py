"""A position's solution as a book gives it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from ._arguments import RuleSet
from .position import Colour
from .results import Reason, reasons_of


@dataclass(slots=True)
class SolutionMove:
    """A move of a solution, with the lines that begin in place of it."""

    move: str
    number: str  #: such as "3." or "3..."
    fen: str  #: after the move, with its counts
    only_move: bool  #: the solver had a choice, and nothing else keeps the win or the draw
    duals: list[str]  #: the solver's other moves that keep it
    defences: list[SolutionLine]  #: the defender's other moves that set a problem
    tries: list[SolutionLine]  #: the solver's wrong moves, with their refutations
    reasons: list[Reason]  #: for the solver's first move, an only move, and the wrong move of a try


@dataclass(slots=True)
class SolutionLine:
    """The main line, a defence or a try."""

    solver: Colour  #: who wins this line, or holds the draw in it
    result: Literal["win", "draw"]
    moves: list[SolutionMove]
    end: str  #: why it stops: game_over, plain, transposes, repeats, cut or unranked
    plies_left: int | None  #: the dtw where it stops
    closing_words: str  #: such as "White wins."


@dataclass(slots=True)
class Solution:
    """It prints as the program's ``probe --solution`` does."""

    main: SolutionLine
    task: str  #: such as "White to play and win"
    text: str
    pdn: str
    draw_rules: RuleSet  #: those that every line keeps to

    def __str__(self) -> str:
        return self.text.rstrip()


def _line_of(line: dict[str, Any]) -> SolutionLine:
    moves = [
        SolutionMove(
            **move
            | {key: list(map(_line_of, move[key])) for key in ("defences", "tries")}
            | {"reasons": reasons_of(move["reasons"])}
        )
        for move in line["moves"]
    ]
    return SolutionLine(line["solver"], line["result"], moves, line["end"], line["plies_left"], line["closing_words"])


def solution_of(solution: dict[str, Any], pdn: str) -> Solution:
    """From the JSON of ``crownhead probe --solution``."""
    return Solution(_line_of(solution), solution["task"], solution["text"], pdn, solution["draw_rules"])
