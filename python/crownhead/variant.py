"""The games that crownhead knows."""

from __future__ import annotations

import functools
import os
from typing import TypeAlias

from . import _core
from ._arguments import PathLike


def is_rule_file(name_or_path: str) -> bool:
    return name_or_path.lower().endswith(".toml")


class Variant:
    """A game: a built-in one by its name or a common alias, or house rules from the path of a ``.toml`` file.

    >>> Variant("checkers").name
    'english'

    Raises `InvalidVariantError` for an unknown name, `InvalidInputError` for a faulty rule file, and `StorageError`
    for one that cannot be read.
    """

    __slots__ = ("_game", "_identity", "_source", "_tables")

    def __init__(self, name_or_path: PathLike = "english") -> None:
        source = os.fspath(name_or_path)
        self._game = _core.Game(os.fsencode(source))
        self._source = os.path.abspath(source) if is_rule_file(source) else self._game.name()
        self._identity = (self._game.fingerprint(), self._game.name(), tuple(self._game.squares()))
        self._tables = (self._game.fingerprint(), self._game.table_name(), self.squares)

    @property
    def name(self) -> str:
        """The name, which is also that of its tables' folder, but that Frysk! uses Frisian's."""
        return self._identity[1]

    @property
    def squares(self) -> tuple[str, ...]:
        """The names of the playing squares, in the order of their numbers and so of their bits in a bitboard."""
        return self._identity[2]

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Variant) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[type[Variant], tuple[str]]:
        return Variant, (self._source,)

    def __repr__(self) -> str:
        return f"Variant({self._source!r})"

    def __str__(self) -> str:
        return self.name


VariantLike: TypeAlias = Variant | PathLike

_built_in = functools.lru_cache(maxsize=256)(Variant)


def as_variant(variant: VariantLike) -> Variant:
    if isinstance(variant, Variant):
        return variant
    source = os.fspath(variant)
    return Variant(source) if is_rule_file(source) else _built_in(source)


def variants() -> list[str]:
    """The names of the built-in variants. Each may be followed by ``"-losing"`` or ``"-breakthrough"``."""
    return _core.variant_names()
