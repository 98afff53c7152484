"""The generator's own plan, as jobs for the workflow."""

from __future__ import annotations

import json
import math
import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

KEYS = {
    "dir",
    "pieces",
    "per_side",
    "materials",
    "variant",
    "draw_rules",
    "dtw",
    "dtc",
    "crownhead",
    "max_threads",
    "max_memory_mb",
    "part_cpu_minutes",
    "scratch",
    "retries",
    "solve",
    "solve_parts",
    "solve_rounds",
    "solve_minutes",
    "certificate",
}

# A job gets a thread for each so many seconds of work: small pairs cannot keep many busy.
SECONDS_PER_THREAD = 2

# On a cluster a job is a Snakemake process, which starts the generator and stays beside it.
SNAKEMAKE_MB = 200

# What a job of a search asks for, unless max_memory_mb is given.
SEARCH_MB = 16_000

# The generator cuts a pair into at most so many parts along each side.
MAX_SIDE = 16


@dataclass
class Job:
    pair: str
    metric: str
    generator_mb: int
    threads: int = 1
    needs: list[str] = field(default_factory=list)
    part: str | None = None
    draw_rules: str = "none"

    @property
    def memory_mb(self) -> int:
        return self.generator_mb + SNAKEMAKE_MB


@dataclass
class SearchJob:
    """A part of a round of `solve`, or the job that puts the parts together."""

    needs: list[str]
    part: str | None = None
    is_last: bool = False


@dataclass
class Search:
    fen: str
    parts: int
    rounds: int
    minutes: float
    certificate: str | None

    @staticmethod
    def from_config(config: Mapping[str, Any]) -> Search | None:
        if "solve" not in config:
            return None
        search = Search(
            fen=str(config["solve"]),
            parts=int(config.get("solve_parts", 16)),
            rounds=int(config.get("solve_rounds", 4)),
            minutes=float(config.get("solve_minutes", 60)),
            certificate=os.path.abspath(config["certificate"]) if "certificate" in config else None,
        )
        if min(search.parts, search.rounds, search.minutes) <= 0:
            raise ValueError("solve_parts, solve_rounds and solve_minutes must be more than 0")
        return search

    def jobs(self, tables: list[str]) -> dict[str, SearchJob]:
        jobs = {"search.0": SearchJob(tables)}
        for turn in range(1, self.rounds + 1):
            parts = {
                f"search.{turn}.{part}": SearchJob([f"search.{turn - 1}"], f"{part}/{self.parts}")
                for part in range(1, self.parts + 1)
            }
            jobs |= parts | {f"search.{turn}": SearchJob(list(parts), is_last=turn == self.rounds)}
        return jobs


@dataclass
class Settings:
    program: str
    folder: Path
    variant: str
    draw_rules: str
    request: list[str]
    max_threads: int
    max_memory_mb: int | None
    part_cpu_minutes: float
    scratch: str | None
    retries: int
    search: Search | None

    @staticmethod
    def from_config(config: Mapping[str, Any]) -> Settings:
        if unknown := sorted(set(config) - KEYS):
            raise ValueError(f"unknown settings {unknown}; the settings are {sorted(KEYS)}")
        if "dir" not in config or not ("pieces" in config or "materials" in config):
            raise ValueError("give --config dir=FOLDER and pieces=N or materials=KKvK,KMvK")
        program = shutil.which(config.get("crownhead", "crownhead"))
        if program is None:
            raise ValueError("cannot find the program; give --config crownhead=PATH")
        request = ["--pieces", str(config["pieces"])] if "pieces" in config else []
        request += ["--per-side", str(config["per_side"])] if "per_side" in config else []
        request += config["materials"].split(",") if "materials" in config else []
        request += [f"--{metric}" for metric in ("dtw", "dtc") if str(config.get(metric)).lower() in ("1", "true")]
        if float(config.get("part_cpu_minutes", 1)) <= 0:
            raise ValueError("part_cpu_minutes must be more than 0")
        variant = config.get("variant", "english")
        return Settings(
            program=os.path.abspath(program),
            folder=Path(config["dir"]).resolve(),
            variant=os.path.abspath(variant) if variant.lower().endswith(".toml") else variant,
            draw_rules=str(config.get("draw_rules") or "none"),
            request=request,
            max_threads=int(config.get("max_threads", 16)),
            max_memory_mb=int(config["max_memory_mb"]) if "max_memory_mb" in config else None,
            part_cpu_minutes=float(config.get("part_cpu_minutes", 240)),
            scratch=config.get("scratch"),
            retries=int(config.get("retries", 2)),
            search=Search.from_config(config),
        )

    def place(self, draw_rules: str) -> list[str]:
        return ["--dir", str(self.folder), "--variant", self.variant, "--draw-rules", draw_rules]

    def generate(self, draw_rules: str, *arguments: str) -> list[str]:
        return [self.program, "generate", *self.place(draw_rules), *arguments]

    @property
    def search_mb(self) -> int:
        return max((self.max_memory_mb or SEARCH_MB) - SNAKEMAKE_MB, SNAKEMAKE_MB)

    def search_command(self, search: Search, job: SearchJob, threads: int) -> list[str]:
        # All the parts wait for a job that puts them together, so it searches only briefly.
        seconds = 60 * search.minutes / (1 if job.part or job.is_last else 10)
        options = ["--time", str(seconds), "--threads", str(threads), "--memory", f"{self.search_mb}M"]
        options += ["--part", job.part] if job.part else ["--no-generate"]
        options += ["--certificate", search.certificate] if job.is_last and search.certificate else []
        return [self.program, "solve", search.fen, *self.place(self.draw_rules), *options]

    def command(self, job: Job, threads: int) -> list[str]:
        options = [] if job.metric == "wdl" else [f"--{job.metric}"]
        if job.draw_rules != "none" and {"--dtw", "--dtc"} & set(self.request):
            options.append("--dtc")
        options += ["--part", job.part] if job.part else []
        options += ["--scratch", self.scratch] if self.scratch else []
        options += ["--threads", str(threads), "--memory", f"{job.generator_mb}M"]
        return self.generate(job.draw_rules, job.pair, *options)


def parts_of(name: str, whole: Job, side: int) -> dict[str, Job]:
    """A pair as a grid of jobs, and one under its own name that puts their journals together."""
    mover, waiter = whole.pair.split("v")

    def part_name(row: int, column: int) -> str:
        return "{}.{}.{}".format(name, *(sorted((row, column)) if mover == waiter else (row, column)))

    jobs: dict[str, Job] = {}
    for row in range(1, side + 1):
        for column in range(row if mover == waiter else 1, side + 1):
            before = sorted({part_name(row - 1, column), part_name(row, column - 1)} & jobs.keys())
            jobs[part_name(row, column)] = replace(whole, part=f"{row},{column}/{side}", needs=before or whole.needs)
    return jobs | {name: replace(whole, threads=min(2, whole.threads), needs=[part_name(side, side)])}


def read_plan(settings: Settings, *, finished_too: bool = False) -> dict[str, Job]:
    """The jobs that are still to do, or all of them, by names such as KKvK.wdl and KKvK.wdl.official."""
    if finished_too:
        settings = replace(settings, folder=settings.folder / "nothing-here")
    command = settings.generate(settings.draw_rules, *settings.request, "--dry-run", "--json")
    listing = subprocess.run(command, capture_output=True, text=True, check=False)
    if listing.returncode != 0:
        raise ValueError(listing.stderr.strip())
    tables = [json.loads(line) for line in listing.stdout.splitlines()]

    jobs: dict[str, Job] = {}
    for table in tables:
        if table["material"] != table["pair"]:
            continue
        least, wanted = (math.ceil(table[key] / 2**20) + 1 for key in ("least_memory", "memory"))
        if settings.max_memory_mb is not None:
            if least > settings.max_memory_mb:
                raise ValueError(f"{table['pair']} needs at least {least} MB, more than max_memory_mb")
            wanted = max(least, min(wanted, settings.max_memory_mb - SNAKEMAKE_MB))
        ending = table["metric"] if table["draw_rules"] == "none" else f"{table['metric']}.{table['draw_rules']}"
        needs = [f"{material}.{ending}" for material in table["needs"]] + [f"{table['pair']}.wdl"]
        name = f"{table['pair']}.{ending}"
        cpu_seconds = table["cpu_seconds"] * len(set(table["pair"].split("v")))
        job = Job(
            pair=table["pair"],
            metric=table["metric"],
            generator_mb=wanted,
            threads=min(settings.max_threads, math.ceil(cpu_seconds / SECONDS_PER_THREAD)),
            needs=[need for need in needs if need in jobs],
            draw_rules=table["draw_rules"],
        )
        side = min(MAX_SIDE, math.ceil(math.sqrt(cpu_seconds / 60 / settings.part_cpu_minutes)))
        jobs |= parts_of(name, job, side) if side > 1 else {name: job}
    return jobs
