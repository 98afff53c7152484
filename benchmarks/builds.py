"""Plans and runs builds with the crownhead program, for the scripts that measure it."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PLAIN = ("--draw-rules", "none")


@dataclass(frozen=True)
class Table:
    """A line of `generate --dry-run --json`."""

    material: str
    metric: str
    pair: str
    needs: list[str]
    positions: int
    cpu_seconds: float
    disk: int
    memory: int
    least_memory: int

    @property
    def file_name(self) -> str:
        return f"{self.material}.{self.metric}"


@dataclass(frozen=True)
class Built:
    peak_memory: int
    cpu_seconds: float
    file_sizes: dict[str, int]


@dataclass(frozen=True)
class Program:
    path: Path

    def lines(self, *arguments: str) -> list[Any]:
        done = subprocess.run([self.path, *arguments, "--json"], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr.strip())
        return [json.loads(line) for line in done.stdout.splitlines()]

    def games(self) -> list[str]:
        """The variants and their losing games, with one name for each set of rules."""
        names: dict[str, str] = {}
        for variant in self.lines("variants"):
            names.setdefault(json.dumps(variant["rules"]), variant["name"])
        return list(names.values())

    def plan(self, game: str, request: Sequence[str]) -> list[Table]:
        with tempfile.TemporaryDirectory() as folder:
            lines = self.lines("generate", "--dry-run", "--variant", game, "--dir", folder, *PLAIN, *request)
        return [Table(**{key: line[key] for key in Table.__annotations__}) for line in lines]

    def build(self, game: str, request: Sequence[str]) -> Built:
        """Builds in an empty folder, which is removed again."""
        with tempfile.TemporaryDirectory() as folder:
            return self.build_in(folder, game, request)

    def build_in(self, folder: str, game: str, request: Sequence[str]) -> Built:
        with tempfile.TemporaryFile("w+") as messages:
            command = [str(self.path), "generate", "--variant", game, "--dir", folder, *PLAIN, *request]
            with subprocess.Popen(command, stderr=messages) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                messages.seek(0)
                raise SystemExit(f"{' '.join(command)} failed:\n{messages.read()}")
            sizes = {file.name: file.stat().st_size for file in Path(folder).glob("*/*")}
            return Built(1024 * usage.ru_maxrss, usage.ru_utime + usage.ru_stime, sizes)


def rule_files() -> list[str]:
    return [str(file) for file in sorted((ROOT / "data/rules").glob("*.toml"))]
