from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._arguments import RuleSet
from .results import Rule, Wdl

_Result = TypeVar("_Result")
_Rated: TypeAlias = tuple[
    str, _Result, int | None, int | None, RuleSet, Wdl | None, int | None, int | None, Rule | None
]
_Move: TypeAlias = tuple[_Rated[Wdl | None], str, bool, Wdl, Wdl, _Json]
# The last item has the moves or the line, if one of them was asked for.
_Answer: TypeAlias = tuple[_Rated[Wdl], Literal["table", "search"], Any]
_Json: TypeAlias = str

version: str
quick_build_seconds: float
max_proof_seconds: float

def variant_names() -> list[str]: ...
def default_folder() -> bytes: ...
def parse_bytes(text: str, /) -> int: ...

class Game:
    def __init__(self, name_or_path: bytes, /) -> None: ...
    def name(self) -> str: ...
    def table_name(self) -> str: ...
    def fingerprint(self) -> int: ...
    def row_width(self) -> int: ...
    def start(self) -> str: ...
    def squares(self) -> list[str]: ...
    def canonical(self, fen: str, choice: str, /) -> tuple[str, RuleSet]: ...
    def material(self, fen: str, /) -> str: ...
    def diagram(self, fen: str, /) -> str: ...
    def svg(self, fen: str, width: int, flipped: bool, caption: str, black_and_white: bool, /) -> str: ...
    def legal_moves(self, fen: str, rules: str, /) -> list[str]: ...
    def play(self, fen: str, rules: str, move: str, /) -> str: ...
    def materials_up_to(self, pieces: int, per_side: int, /) -> list[str]: ...
    def rows_of(self, fens: Sequence[str], /) -> bytearray: ...
    def fens_of(self, rows: NDArray[np.uint64], /) -> list[str]: ...

class Control:
    def __init__(self, build_seconds: float | None, proof_seconds: float | None, threads: int, /) -> None: ...
    def is_brief(self) -> bool: ...
    def stop(self) -> None: ...
    def progress(self) -> tuple[str, int, int, float, float, float, bool] | None: ...

class Plan:
    def __init__(
        self,
        folder: bytes,
        game: Game,
        materials: Sequence[str],
        dtw: bool,
        dtc: bool,
        compact: bool | None,
        draw_rules: str,
        /,
    ) -> None: ...
    def describe(self, threads: int, /) -> tuple[list[str], list[str], int, float, int, int, int]: ...
    def run(self, memory: int, control: Control, /) -> None: ...

class Tables:
    def __init__(self, folder: bytes, game: Game, cache_bytes: int, draw_rules: str, /) -> None: ...
    def draw_rules(self) -> RuleSet: ...
    def ask(self, fen: str, stated: str, moves: bool, line: bool, control: Control, /) -> _Answer: ...
    def ask_at_once(self, fen: str, stated: str, moves: bool, line: bool, may_build: bool, /) -> _Answer | None: ...
    def ask_why(self, fen: str, stated: str, control: Control, /) -> _Answer: ...
    def solve(self, fen: str, stated: str, control: Control, /) -> tuple[_Json, str]: ...
    def search(
        self,
        fen: str,
        stated: str,
        depth: int | None,
        seconds: float | None,
        nodes: int | None,
        history: Sequence[str],
        control: Control,
        /,
    ) -> _Json: ...
    def cached_wdl(self, fen: str, stated: str, /) -> Wdl | None: ...
    def preload(self, pieces: int, /) -> None: ...
    def counters(self) -> tuple[int, int, int, int]: ...
    def refresh(self) -> None: ...

def find(
    tables: Tables,
    materials: Sequence[str],
    conditions: Mapping[str, object],
    order: str,
    limit: int | None,
    sample: int | None,
    seed: int,
    deliver: Callable[[list[_Rated[Wdl]]], None],
    control: Control,
    /,
) -> None: ...
def count(
    tables: Tables, material: str, conditions: Mapping[str, object], by: str | None, control: Control, /
) -> list[tuple[str, int, int, int]]: ...
def explain(
    tables: Tables, material: str, rules: int, article: bool, control: Control, /
) -> tuple[_Json, str, str]: ...
def stats(tables: Tables, material: str, metric: str, control: Control, /) -> _Json: ...
def materials(tables: Tables, metric: str, /) -> list[str]: ...
def probe_rows(
    tables: Tables,
    rows: NDArray[np.uint64],
    wdl: NDArray[np.int8],
    dtw: NDArray[np.int16],
    dtc: NDArray[np.int16],
    missing_ok: bool,
    moves: bool,
    first_row: int,
    counted: Sequence[tuple[int, str, str]],
    control: Control,
    /,
) -> tuple[list[RuleSet], tuple[bytes, bytes, bytes, bytes]]: ...
def describe_blanks(
    tables: Tables, rows: NDArray[np.uint64], wdl: NDArray[np.int8], dtw: NDArray[np.int16], dtc: NDArray[np.int16], /
) -> bytes: ...
def sample(
    tables: Tables,
    materials: Sequence[str],
    no_captures: bool,
    balance: bool,
    seed: int,
    rows: NDArray[np.uint64],
    control: Control,
    /,
) -> None: ...
def check(
    folder: bytes,
    game: Game,
    force_variant: bool,
    draw_rules: str,
    files: Sequence[bytes],
    encoding: str | None,
    certificates: bytes | None,
    control: Control,
    /,
) -> tuple[list[_Json], list[str]]: ...
def claims(
    folder: bytes,
    game: Game,
    only_variant: bool,
    draw_rules: str,
    files: Sequence[bytes],
    encoding: str | None,
    name: str,
    certificates: bytes | None,
    control: Control,
    /,
) -> tuple[list[_Json], list[str]]: ...
def learn(folder: bytes, game: Game, positions: int | None, control: Control, /) -> str: ...
def solve(
    folder: bytes,
    game: Game,
    draw_rules: str,
    fen: str,
    moves: bool,
    seconds: float | None,
    memory: int,
    certificate: bytes | None,
    control: Control,
    /,
) -> str: ...
def verify_certificate(
    folder: bytes, game: Game, draw_rules: str, file: bytes, memory: int, control: Control, /
) -> str: ...
def verify(
    folder: bytes,
    game: Game,
    draw_rules: str,
    materials: Sequence[str],
    deep: bool,
    sample: int | None,
    seed: int | None,
    digests: bool,
    against: bytes | None,
    record: bytes | None,
    memory: int,
    control: Control,
    /,
) -> list[_Json]: ...
