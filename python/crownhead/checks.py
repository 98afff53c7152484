"""The commands check, claims, explain, verify, solve and learn. Each returns what they print with ``--json``."""

import functools
import json
import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from . import _arguments, _core, _jobs
from ._arguments import DrawRules, PathLike
from .errors import InvalidInputError
from .generation import Progress, material_names, run_with_progress
from .position import Position, PositionLike, fen_of, rules_of
from .variant import VariantLike, as_variant

Report: TypeAlias = dict[str, Any]


def _place(path: PathLike | None, variant: VariantLike | None) -> tuple[bytes, _core.Game]:
    return os.fsencode(_arguments.folder(path)), as_variant("english" if variant is None else variant)._game


def _optional_file(path: PathLike | None) -> bytes | None:
    return None if path is None else _arguments.file_name(path)


def _reports(lines: list[str], remarks: list[str]) -> list[Report]:
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)
    return list(map(json.loads, lines))


def check(
    files: PathLike | Iterable[PathLike],
    path: PathLike | None = None,
    *,
    variant: VariantLike | None = None,
    draw_rules: DrawRules = "auto",
    encoding: str | None = None,
    prove: float | None = None,
    certificates: PathLike | None = None,
    auto_generate: bool = True,
    build_limit: float | None = None,
    threads: int | None = None,
) -> list[Report]:
    """Judges the problems and games of PDN files, and returns a report for each. A faulty game is a verdict too.

    :param path: The folder of tables; by default ``$CROWNHEAD_DIR``, else the XDG data folder.
    :param variant: Holds for every game. By default each game's tag decides, and one without a tag is English.
    :param encoding: The files', such as ``"windows-1251"``. Text that does not fit it, or UTF-8, gives a warning.
    :param prove: The most seconds to search a position that no table has; 0 for none. By default a brief search, and
        none without ``auto_generate``.
    :param certificates: A folder that gets a certificate for whatever a search refutes.
    :param auto_generate: Build a missing table if that takes seconds.
    :param build_limit: The most CPU seconds for one build, as estimated; 20 by default.
    :raises InvalidInputError: For a file with no game in it.
    """
    work = functools.partial(
        _core.check,
        *_place(path, variant),
        variant is not None,
        draw_rules,
        _arguments.file_names(files),
        encoding,
        _optional_file(certificates),
    )
    return _reports(*_jobs.run(work, _jobs.budget(auto_generate, prove, threads, build_limit=build_limit)))


def claims(
    files: PathLike | Iterable[PathLike] = (),
    path: PathLike | None = None,
    *,
    variant: VariantLike | None = None,
    name: str = "",
    draw_rules: DrawRules = "auto",
    encoding: str | None = None,
    prove: float | None = None,
    certificates: PathLike | None = None,
    auto_generate: bool = True,
    build_limit: float | None = None,
    threads: int | None = None,
) -> list[Report]:
    """Judges the claims of TOML files, or without any the bundled ones. The other arguments are those of `check`.

    :param variant: Serves where a file names none. Of the bundled claims, only this variant's are judged.
    :param name: Only the claims with this in their name.
    :raises InvalidInputError: For a faulty file, and if no claim is left to judge.
    """
    work = functools.partial(
        _core.claims,
        *_place(path, variant),
        variant is not None,
        draw_rules,
        _arguments.file_names(files),
        encoding,
        name,
        _optional_file(certificates),
    )
    return _reports(*_jobs.run(work, _jobs.budget(auto_generate, prove, threads, build_limit=build_limit)))


def verify(
    path: PathLike | None = None,
    materials: str | Iterable[str] = (),
    *,
    pieces: int | None = None,
    per_side: int | None = None,
    variant: VariantLike = "english",
    draw_rules: DrawRules = "auto",
    deep: bool = False,
    sample: int | None = None,
    seed: int | None = None,
    digests: bool = False,
    against: PathLike | None = None,
    record: PathLike | None = None,
    certificate: PathLike | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool | Callable[[Progress], object] = False,
) -> list[Report]:
    """Checks the tables in a folder, by default only their checksums. Returns a report for each material and rule set.

    A missing, damaged or wrong table is not raised: its report's ``ok`` is false, and ``faults`` says why. The
    arguments that `generate` has too mean the same here, and without materials all that are there are checked.

    :param deep: Prove every value and distance. Under draw rules this builds small dtc tables that are missing.
    :param sample: Check so many random positions of each material against their moves; ``seed`` picks them.
    :param digests: Compare the values with the published digests, as ``deep`` does too.
    :param against: Compare with this list of digests instead.
    :param record: If all is well, add the digests to this list.
    :param certificate: Check this proof of `solve`'s in place of the tables. There is then one report.
    :raises StorageError: If there is nothing to check.
    """
    memory_bytes = 0 if memory is None else _arguments.byte_count("memory", memory)
    if certificate is not None:
        if materials or deep or digests or (pieces, per_side, sample, seed, against, record) != (None,) * 6:
            raise InvalidInputError("a certificate names its own tables, and goes with no other check")
        check_proof = functools.partial(
            _core.verify_certificate,
            *_place(path, variant),
            draw_rules,
            _arguments.file_name(certificate),
            memory_bytes,
        )
        return [json.loads(run_with_progress(check_proof, _jobs.budget(threads=threads), progress))]
    work = functools.partial(
        _core.verify,
        *_place(path, variant),
        draw_rules,
        material_names(as_variant(variant), materials, pieces, per_side),
        deep,
        None if sample is None else _arguments.whole_number("sample", sample, 1, 2**63 - 1),
        None if seed is None else _arguments.whole_number("seed", seed, 0, 2**63 - 1),
        digests,
        _optional_file(against),
        _optional_file(record),
        memory_bytes,
    )
    return list(map(json.loads, run_with_progress(work, _jobs.budget(True, 0, threads), progress)))


def solve(
    position: PositionLike = "start",
    path: PathLike | None = None,
    *,
    variant: VariantLike | None = None,
    draw_rules: DrawRules = "auto",
    moves: bool = False,
    time: float | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    certificate: PathLike | None = None,
    auto_generate: bool = True,
) -> Report:
    """Proves a position, by default the start, and builds the tables that pay. Ctrl-C saves the search and stops it.

    :param variant: By default that of the position if it names one, and otherwise English.
    :param moves: Prove each move too.
    :param time: The most seconds. If they run out, ``wdl`` is ``None``, and the same call carries on.
    :param certificate: Write a proof there, which `verify` can check.
    :param auto_generate: ``False`` makes do with the tables that are there.
    """
    if variant is None and not isinstance(position, str):
        variant = Position(position).variant
    game = as_variant("english" if variant is None else variant)
    work = functools.partial(
        _core.solve,
        *_place(path, game),
        (rules_of(position) if draw_rules == "auto" else "") or draw_rules,
        fen_of(position, game),
        moves,
        None if time is None else _arguments.seconds("time", time),
        0 if memory is None else _arguments.byte_count("memory", memory),
        _optional_file(certificate),
    )
    report: Report = json.loads(_jobs.run(work, _jobs.budget(auto_generate, 0, threads)))
    return report


def learn(
    path: PathLike | None = None,
    *,
    variant: VariantLike = "english",
    positions: int | None = None,
    threads: int | None = None,
) -> Report:
    """Learns an evaluation from a folder's tables and keeps it there, which makes every search with them stronger.

    :param positions: How many to learn from; by default four million. More make it better.
    """
    count = None if positions is None else _arguments.whole_number("positions", positions, 1, 10**10)
    work = functools.partial(_core.learn, *_place(path, variant), count)
    report: Report = json.loads(_jobs.run(work, _jobs.budget(threads=threads)))
    return report


def explain(
    material: str,
    path: PathLike | None = None,
    *,
    variant: VariantLike = "english",
    rules: int = 6,
    claims: PathLike | None = None,
    html: PathLike | None = None,
    draw_rules: DrawRules = "auto",
    auto_generate: bool = True,
    threads: int | None = None,
) -> list[Report]:
    """Sums an ending such as ``"KKvKM"`` up in at most so many ``rules``, and returns a report for each.

    :param claims: A file that gets the rules as claims.
    :param html: A file that gets an article, with diagrams and heat maps.
    """
    tables = _core.Tables(*_place(path, variant), 256 << 20, draw_rules)
    work = functools.partial(
        _core.explain, tables, material, _arguments.whole_number("rules", rules, 1, 12), html is not None
    )
    found, claims_text, article = _jobs.run(work, _jobs.budget(auto_generate, 0, threads))
    for file, text in ((claims, claims_text), (html, article)):
        if file is not None:
            Path(os.fsdecode(file)).write_text(text, encoding="utf-8")
    return list(json.loads(found))
