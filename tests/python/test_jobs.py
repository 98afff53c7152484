import dataclasses
import signal
import subprocess
import sys
import threading

import pytest
from conftest import FIRST_POSITION, run_program

import crownhead
from crownhead import Position, Tablebase


def test_generate_reports_progress_and_skips_what_is_there(tmp_path):
    planned = crownhead.generate(tmp_path, pieces=3, dry_run=True)
    assert not list(tmp_path.iterdir())
    reports = []
    built = crownhead.generate(tmp_path, pieces=3, memory="1G", threads=1, progress=reports.append)
    assert sorted(planned.tables) == sorted(built.tables) == sorted(file.name for file in tmp_path.glob("*/*.wdl"))
    assert (reports[-1].fraction, reports[-1].total) == (1, built.positions)
    assert crownhead.generate(tmp_path, pieces=3).tables == []


def test_tables_change_their_form_only_when_asked(tmp_path):
    def is_compact_after(**arguments):
        crownhead.generate(tmp_path, "KKvM", **arguments)
        return Tablebase(tmp_path).stats("KKvM").compact

    steps = [{}, {"compact": True}, {}, {"dtw": True}, {"compact": False}]
    assert [is_compact_after(**step) for step in steps] == [False, True, True, True, False]


def test_generate_uses_the_default_folder_and_can_print_its_progress(capsys):
    crownhead.generate(materials="KvK", variant="russian", progress=True)
    assert "100.0%" in capsys.readouterr().err
    assert Tablebase(variant="russian").materials() == ["KvK"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({}, crownhead.InvalidInputError),
        ({"materials": "KQvK"}, crownhead.InvalidInputError),
        ({"pieces": 2, "threads": 0}, crownhead.InvalidInputError),
        ({"pieces": 2, "memory": "lots"}, crownhead.InvalidInputError),
        ({"pieces": 2, "variant": "chess"}, crownhead.InvalidVariantError),
        ({"pieces": 11}, crownhead.LimitExceededError),
        ({"pieces": 6, "memory": 1000}, crownhead.LimitExceededError),
    ],
)
def test_generate_refuses_at_once(tmp_path, arguments, error):
    with pytest.raises(error):
        crownhead.generate(tmp_path, **arguments)
    assert not list(tmp_path.glob("*/*.wdl"))


def test_an_exception_in_the_progress_function_stops_the_build(tmp_path):
    def refuse(progress):
        raise LookupError(threading.current_thread().name)

    with pytest.raises(LookupError, match="MainThread"):
        crownhead.generate(tmp_path, pieces=6, dtw=True, progress=refuse)
    assert crownhead.generate(tmp_path, pieces=6, dtw=True, dry_run=True).tables
    crownhead.generate(tmp_path, "KKvKM")
    assert Tablebase(tmp_path).probe(FIRST_POSITION).wdl == "win"


@pytest.mark.parametrize(
    "work",
    [
        "crownhead.generate(pieces=6, dtw=True, progress=lambda _: print(flush=True))",
        "threading.Timer(0.2, print).start(); crownhead.Tablebase().search(crownhead.Position(), time=1000)",
        "threading.Timer(0.2, print).start(); crownhead.Tablebase().probe('B:W21-32:B1-12:H1', prove=1000)",
        "threading.Timer(0.2, print).start(); crownhead.claims(build_limit=1000, prove=1000)",
    ],
)
def test_ctrl_c_stops_long_work(work):
    # A shell starts background jobs with SIGINT ignored, and Python would leave it so.
    prelude = "import crownhead, signal, threading; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-uc", f"{prelude}; {work}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("conditions", "flags"),
    [
        ({}, []),
        ({"wdl": "win", "no_captures": True, "min_plies": 9}, ["--wdl", "win", "--no-captures", "--min-plies", 9]),
        ({"only_move": True, "to_move": "black"}, ["--only-move", "--to-move", "black"]),
        ({"on": "BM:5-12", "off": ["WK:1", "WK:32"]}, ["--on", "BM:5-12", "--off", "WK:1", "--off", "WK:32"]),
        ({"unique_solution": 3, "distinct": True}, ["--unique-solution", 3, "--distinct"]),
        ({"forces_capture": "black:2"}, ["--forces-capture", "black:2"]),
    ],
)
def test_find_gives_what_the_program_does(tablebase, folder, conditions, flags):
    found = [(match.fen, match.wdl, match.dtw) for match in tablebase.find("KKvM", **conditions)]
    listed = run_program("find", "KKvM", "--dir", folder, *flags)
    assert found == [(match["fen"], match["wdl"], match["dtw"]) for match in listed]
    assert 0 < len(found) == tablebase.count("KKvM", **conditions).total


def test_a_sample_is_the_programs(tablebase, folder):
    found = [match.fen for match in tablebase.find(["KMvMM", "MMvMM"], sacrifice=True, sample=20, seed=7)]
    listed = run_program("find", "KMvMM", "MMvMM", "--dir", folder, "--sacrifice", "--sample", 20, "--seed", 7)
    assert found == [match["fen"] for match in listed]
    assert len(set(found)) == 20


def test_a_solution_is_the_programs(tablebase, folder):
    solution = tablebase.solution(FIRST_POSITION)
    (answer,) = run_program("probe", FIRST_POSITION, "--dir", folder, "--solution")
    whole = {key: getattr(solution, key) for key in ("task", "text", "draw_rules")}
    assert dataclasses.asdict(solution.main) | whole == answer["solution"]
    assert FIRST_POSITION in solution.pdn


def test_find_sorts_and_limits(tablebase):
    lengths = [match.dtw for match in tablebase.find("KKvKM", wdl="win", order="longest", limit=500)]
    assert len(lengths) == 500
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[0] == tablebase.stats("KKvKM").longest_win
    assert list(tablebase.find("KvK", min_plies=999)) == list(tablebase.find("KvK", limit=0)) == []


def test_find_refuses_when_it_is_called(tablebase):
    with pytest.raises(crownhead.MissingTableError):
        tablebase.find("KKKvKK")
    for conditions in ({"wdl": "won"}, {"order": "best"}, {"on": "WK:99"}, {"min_plies": -1}):
        with pytest.raises(crownhead.InvalidInputError):
            tablebase.find("KvK", **conditions)
    with pytest.raises(TypeError, match="no_captures"):
        tablebase.find("KvK", no_capture=True)


def test_an_abandoned_find_leaves_nothing_running(tablebase, folder):
    threads = threading.active_count()
    matches = tablebase.find("KMvKM")
    next(matches)
    assert threading.active_count() == threads + 1
    del matches
    assert threading.active_count() == threads
    script = f"import crownhead; kept = crownhead.Tablebase({str(folder)!r}).find('KMvKM'); next(kept)"
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False)
    assert (finished.returncode, finished.stderr) == (0, b"")


def test_search_keeps_proof_and_guess_apart(tablebase):
    guess = tablebase.search(Position(), depth=4)
    assert (guess.wdl, guess.depth, guess.line[0]) == (None, 4, guess.move)
    assert guess.move in Position().legal_moves
    # Five pieces: the one capture leads into the tables.
    proof = tablebase.search("W:WK19,K22,K23:B18,K4", depth=6)
    assert (proof.move, proof.wdl) == ("22x15", "win")
    assert proof.table_hits > 0
    with pytest.raises(crownhead.InvalidInputError):
        tablebase.search(Position(), time=-1)
