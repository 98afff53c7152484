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
}

# A job gets a thread for each so many seconds of work: small pairs cannot keep many busy.
SECONDS_PER_THREAD = 2

# On a cluster a job is a Snakemake process, which starts the generator and stays beside it.
SNAKEMAKE_MB = 200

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
        )

    def generate(self, draw_rules: str, *arguments: str) -> list[str]:
        place = ["--dir", str(self.folder), "--variant", self.variant, "--draw-rules", draw_rules]
        return [self.program, "generate", *place, *arguments]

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
