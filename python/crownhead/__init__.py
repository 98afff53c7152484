"""Endgame tablebases for draughts and its variants.

>>> import crownhead, tempfile
>>> with tempfile.TemporaryDirectory() as folder:
...     plan = crownhead.generate(folder, pieces=4, dtw=True)
...     with crownhead.Tablebase(folder) as tablebase:
...         print(tablebase.probe("W:WK19,K23:B12,K28"))
White to move wins in 61 plies, without draw rules
"""

from . import _core
from .arrays import DRAW, LOSS, NO_DISTANCE, NO_MOVE, UNKNOWN, WIN, Batch, Moves, to_bitboards, to_fens, to_planes
from .checks import check, claims, explain, learn, solve, verify
from .conditions import Conditions
from .errors import (
    ClosedError,
    CorruptTableError,
    Error,
    IllegalMoveError,
    IllegalPositionError,
    InvalidInputError,
    InvalidVariantError,
    LimitExceededError,
    MissingTableError,
    StorageError,
)
from .generation import Plan, Progress, generate
from .position import Board, Position
from .results import Counters, Counts, HistogramBar, Line, Probe, RatedMove, Reason, SearchResult, Stats, Wdl
from .solution import Solution, SolutionLine, SolutionMove
from .tablebase import Tablebase
from .variant import Variant, variants

__version__: str = _core.version

__all__ = [
    "DRAW",
    "LOSS",
    "NO_DISTANCE",
    "NO_MOVE",
    "UNKNOWN",
    "WIN",
    "Batch",
    "Board",
    "ClosedError",
    "Conditions",
    "CorruptTableError",
    "Counters",
    "Counts",
    "Error",
    "HistogramBar",
    "IllegalMoveError",
    "IllegalPositionError",
    "InvalidInputError",
    "InvalidVariantError",
    "LimitExceededError",
    "Line",
    "MissingTableError",
    "Moves",
    "Plan",
    "Position",
    "Probe",
    "Progress",
    "RatedMove",
    "Reason",
    "SearchResult",
    "Solution",
    "SolutionLine",
    "SolutionMove",
    "Stats",
    "StorageError",
    "Tablebase",
    "Variant",
    "Wdl",
    "check",
    "claims",
    "explain",
    "generate",
    "learn",
    "solve",
    "to_bitboards",
    "to_fens",
    "to_planes",
    "variants",
    "verify",
]
