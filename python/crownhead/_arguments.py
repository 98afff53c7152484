"""Checks of arguments that several functions share."""

import operator
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias

from . import _core
from .errors import InvalidInputError, StorageError

PathLike: TypeAlias = str | os.PathLike[str]
#: A set of draw rules. With "none" a game may last for ever.
RuleSet: TypeAlias = Literal["none", "official", "lidraughts"]
#: With "auto", the official rules hold in Frisian, for a FEN that has used some of a count, and for a whole game.
DrawRules: TypeAlias = Literal["auto"] | RuleSet


def whole_number(name: str, number: int, least: int, most: int) -> int:
    if not least <= operator.index(number) <= most:
        raise InvalidInputError(f"{name} takes a number from {least} to {most}, not {number}")
    return int(number)


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else whole_number("threads", threads, 1, 4096)


def seconds(name: str, time: float) -> float:
    if not 0 <= time <= _core.max_proof_seconds:
        raise InvalidInputError(f"{name} takes from 0 to {_core.max_proof_seconds:.0f} seconds, not {time}")
    return time


def byte_count(name: str, size: int | str) -> int:
    return _core.parse_bytes(size) if isinstance(size, str) else whole_number(name, size, 1, 2**62)


def texts(one_or_many: str | Iterable[str]) -> list[str]:
    return [one_or_many] if isinstance(one_or_many, str) else list(one_or_many)


def file_name(path: PathLike) -> bytes:
    if b"\0" in (name := os.fsencode(path)):
        raise InvalidInputError(f"{path!r} cannot name a file")
    return name


def file_names(one_or_many: PathLike | Iterable[PathLike]) -> list[bytes]:
    return list(map(file_name, [one_or_many] if isinstance(one_or_many, str | os.PathLike) else one_or_many))


def folder(path: PathLike | None) -> Path:
    """An absolute path, since files are opened later, perhaps from another working folder."""
    if path is None:
        path = os.fsdecode(_core.default_folder())
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise InvalidInputError(f"{path!r} cannot name a folder of tables")
    if (absolute := Path(path).expanduser().absolute()).exists() and not absolute.is_dir():
        raise StorageError(f"{absolute} is not a folder")
    return absolute
