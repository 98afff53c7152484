"""A position's solution as a book gives it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from . import _core
from .position import Colour


@dataclass(slots=True)
class SolutionMove:
    """A move of a solution, with the lines that begin in place of it."""

    move: str
    fen: str  #: after the move
    only_move: bool  #: the solver had a choice, and nothing else keeps the win or the draw
    duals: list[str]  #: the solver's other moves that keep it
    defences: list[SolutionLine]  #: the defender's other moves that set a problem
    tries: list[SolutionLine]  #: the solver's wrong moves, with their refutations


@dataclass(slots=True)
class SolutionLine:
    """The main line, a defence or a try."""

    solver: Colour  #: who wins this line, or holds the draw in it
    result: Literal["win", "draw"]
    moves: list[SolutionMove]
    end: str  #: why it stops: game_over, plain, transposes, repeats, cut or unranked
    plies_left: int | None  #: the dtw where it stops


@dataclass(slots=True)
class Solution:
    """It prints as the program's ``probe --solution`` does."""

    main: SolutionLine
    task: str  #: such as "White to play and win"
    text: str
    pdn: str

    def __str__(self) -> str:
        return self.text.rstrip()


def solution_line(line: _core._SolutionLine) -> SolutionLine:
    """From what the native code gives."""
    solver, result, written, end, plies_left = line
    moves = [
        SolutionMove(move, fen, only, duals, list(map(solution_line, defences)), list(map(solution_line, tries)))
        for move, fen, only, duals, defences, tries in written
    ]
    return SolutionLine(solver, result, moves, end, plies_left)
