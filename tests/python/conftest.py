import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import crownhead

ROOT = Path(__file__).resolve().parents[2]
FIRST_POSITION = "W:WK19,K23:B12,K28"


def data_rows(name):
    with open(ROOT / "tests" / "data" / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def run_program(*arguments, lines=()):
    """The JSON lines of the crownhead program: $CROWNHEAD, or the one that was installed with the package."""
    program = os.environ.get("CROWNHEAD") or shutil.which("crownhead")
    command = [program, *map(str, arguments), "--json"]
    finished = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False)
    return [json.loads(line) for line in finished.stdout.splitlines()]


@pytest.fixture(autouse=True)
def own_default_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CROWNHEAD_DIR", str(tmp_path / "default"))


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables")
    crownhead.generate(path, pieces=4, dtw=True, dtc=True)
    return path


@pytest.fixture
def tablebase(folder):
    with crownhead.Tablebase(folder) as opened:
        yield opened
