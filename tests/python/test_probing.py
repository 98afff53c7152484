import doctest
import gc
import os
import pickle
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from conftest import FIRST_POSITION, ROOT, data_rows, run_program

import crownhead
from crownhead import Position, Tablebase

NO_RULES = ("--draw-rules", "none")


@pytest.mark.parametrize("row", data_rows("fen-forms.tsv"), ids=lambda row: row["note"])
def test_fen_forms_hold_in_python_and_in_the_program(row, folder):
    [answer] = run_program("probe", "-", "--variant", row["variant"], "--no-generate", *NO_RULES, lines=[row["input"]])
    tablebase = Tablebase(folder, row["variant"], draw_rules="none")
    if row["expected"].startswith("error: "):
        with pytest.raises(crownhead.IllegalPositionError) as refusal:
            tablebase.probe(row["input"])
        assert row["expected"].removeprefix("error: ") in str(refusal.value)
        assert answer["error"] == str(refusal.value)
    else:
        assert Position(row["input"], row["variant"], "none").fen == row["expected"]
        assert crownhead.to_fens([row["input"]], row["variant"]) == [row["expected"]]
        assert tablebase.get(row["input"]) == tablebase.get(row["expected"])
        assert answer.get("fen") == row["expected"] or "is missing" in answer["error"]


def test_classic_endings_have_their_published_values(tablebase):
    rows = [row for row in data_rows("classics.tsv") if row["variant"] == "english"]
    known = [(found.wdl, row["wdl"]) for row in rows if (found := tablebase.get(row["fen"]))]
    assert len(known) >= 4
    assert all(found == published for found, published in known)


def test_values_moves_and_lines_are_the_programs(tablebase, folder):
    fens = crownhead.to_fens(tablebase.sample(100, seed=1).positions)
    answers = run_program("probe", "-", "--dir", folder, "--moves", "--line", lines=fens)
    for fen, answer in zip(fens, answers, strict=True):
        found = tablebase.probe(fen)
        assert all(getattr(found, key) == answer[key] for key in ("fen", "wdl", "dtw", "dtc"))
        for move, entry in zip(tablebase.moves(fen), answer["moves"], strict=True):
            assert all(getattr(move, key) == entry[key] for key in ("move", "fen", "wdl", "dtw", "dtc", "only_move"))
        assert list(tablebase.line(fen)) == answer["line"]


def test_the_line_ends_the_game(tablebase):
    start = Position(FIRST_POSITION)
    line = tablebase.line(start)
    end = start.play(*line)
    assert len(line) == tablebase.probe(start).dtw
    assert (end.turn, end.legal_moves, tablebase.best_move(end)) == ("black", [], None)
    best = tablebase.best_move(start)
    assert start.play(best) == best.position == start.play(line[0])


def test_positions_know_their_game():
    assert (Position().turn, len(Position().legal_moves)) == ("black", 7)
    assert Position(variant="russian").play("c3d4").turn == "black"
    assert Position(FIRST_POSITION).material == "KKvKM"
    assert Position(FIRST_POSITION) != Position(FIRST_POSITION, "italian")
    assert len({Position(FIRST_POSITION), Position(FIRST_POSITION.lower())}) == 1
    with pytest.raises(crownhead.IllegalMoveError, match="26x17x10"):
        Position("W:W26:B14,15,22,23").play("26x10")


def test_positions_and_results_draw_themselves(tablebase):
    for thing in (Position(FIRST_POSITION), tablebase.probe(FIRST_POSITION)):
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")
    drawing = ElementTree.fromstring(Position().svg(caption="<b> & co"))
    assert "<b> & co" in "".join(drawing.itertext())


@pytest.mark.parametrize(
    ("board", "variant", "fen"),
    [
        (SimpleNamespace(fen="B:W19,K3:B10,9,K29", variant="english"), "english", "B:WK3,19:B9,10,K29"),
        (SimpleNamespace(fen="W:W28:B9", variant="standard"), "international", "W:W28:B9"),
        (SimpleNamespace(fen="W:W28:B9", variant="frysk!"), "frysk", "W:W28:B9"),
        (SimpleNamespace(fen='[FEN "W:W22:B9"]', VARIANT_NAME="Russian draughts"), "russian", "W:Wc3:Bb6"),
        (SimpleNamespace(fen='[FEN "W:B:W28:B9"]', VARIANT_NAME="Antidraughts"), "international-losing", "B:W28:B9"),
    ],
)
def test_boards_of_other_packages_are_read_in_their_own_game(board, variant, fen, folder):
    assert Position(board) == Position(fen, variant)
    with pytest.raises(crownhead.InvalidVariantError, match=variant):
        Tablebase(folder, "italian").probe(board)


def test_what_is_not_a_position_is_refused(tablebase):
    with pytest.raises(TypeError, match="FEN"):
        tablebase.probe(19)
    with pytest.raises(crownhead.InvalidVariantError, match="international-breakthrough"):
        tablebase.probe(SimpleNamespace(fen="W:W28:B9", VARIANT_NAME="Breakthrough"))
    for text in ("", "W:W22:B9\0", "W:W22:Bé", "W:W22:B\udcff", "W:W" + "1," * 10_000):
        with pytest.raises(crownhead.IllegalPositionError):
            tablebase.probe(text)


def test_a_missing_table_says_how_to_build_it_and_is_found_once_built(tmp_path):
    tablebase = Tablebase(tmp_path)
    with pytest.raises(crownhead.MissingTableError, match=r"takes about .* crownhead generate KvK --dir") as refusal:
        tablebase.probe("W:WK1:BK32")
    missing = pickle.loads(pickle.dumps(refusal.value))
    assert (missing.material, missing.metric, str(missing)) == ("KvK", "wdl", str(refusal.value))
    with pytest.raises(crownhead.MissingTableError, match="crownhead generate KKvKM --dtw"):
        tablebase.line(FIRST_POSITION)
    assert tablebase.get("W:WK1:BK32") is None
    assert tablebase.get(Position()) is None
    assert not list(tmp_path.iterdir())
    crownhead.generate(tmp_path, "KvK")
    assert tablebase.probe("W:WK1:BK32").wdl == "draw"


def test_small_tables_are_built_on_request_and_large_ones_are_not(tmp_path):
    tablebase = Tablebase(tmp_path, auto_generate=True)
    assert len(tablebase.line(FIRST_POSITION)) == 61
    with pytest.raises(crownhead.MissingTableError, match="it takes about"):
        tablebase.probe("W:W25-28:B5-7")
    with pytest.raises(crownhead.MissingTableError, match="it cannot be built here"):
        Tablebase(tmp_path, "international").probe("W:W31-35:B1-4")


def test_a_damaged_table_is_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / os.fsdecode(b"not utf-8 \xff"))
    table = copy / "english" / "KKvKM.wdl"
    table.write_bytes(table.read_bytes()[:-9])
    with pytest.raises(crownhead.CorruptTableError, match=r"KKvKM\.wdl"):
        Tablebase(copy).get(FIRST_POSITION)
    with pytest.raises(crownhead.StorageError, match="not a folder"):
        Tablebase(table)


def test_closing_frees_the_files(folder):
    gc.collect()
    before = len(os.listdir("/dev/fd"))
    with Tablebase(folder) as tablebase:
        tablebase.probe(FIRST_POSITION)
        assert len(os.listdir("/dev/fd")) > before
    assert len(os.listdir("/dev/fd")) == before
    with pytest.raises(crownhead.ClosedError):
        tablebase.probe(FIRST_POSITION)


def test_a_tablebase_goes_to_threads_and_through_pickle(tablebase, folder, monkeypatch):
    found = tablebase.probe(FIRST_POSITION)
    assert pickle.loads(pickle.dumps(found)) == found == pickle.loads(pickle.dumps(tablebase)).probe(found)
    fens = crownhead.to_fens(tablebase.sample(400, seed=2).positions)
    monkeypatch.chdir(folder)
    fresh = Tablebase(".")
    monkeypatch.chdir("/")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.moves, fens)) == list(map(tablebase.moves, fens))


def test_a_rule_file_may_be_named_in_capitals(tmp_path, monkeypatch):
    (tmp_path / "FLY.TOML").write_text('base = "english"\nking = "flying"\n')
    monkeypatch.chdir(tmp_path)
    rules = crownhead.Variant("FLY.TOML")
    monkeypatch.chdir("/")
    assert pickle.loads(pickle.dumps(rules)) == rules


def test_a_board_with_optional_captures_is_not_answered_by_the_english_rules(folder):
    board = SimpleNamespace(fen='[FEN "W:W22:B18"]', VARIANT_NAME="American checkers")
    for ask in (Position, Tablebase(folder).probe):
        with pytest.raises(crownhead.InvalidVariantError, match="capture is optional"):
            ask(board)


def test_house_rules_come_from_a_file():
    rules = crownhead.Variant(ROOT / "data" / "rules" / "english-optional-capture.toml")
    assert Position("W:W22:B18").legal_moves == ["22x15"]
    assert Position("W:W22:B18", rules).legal_moves == ["22x15", "22-17"]
    assert pickle.loads(pickle.dumps(rules)) == rules
    assert Position(SimpleNamespace(fen="W:W22:B18", VARIANT_NAME="American checkers"), rules).variant == rules
    for board in (SimpleNamespace(fen="W:W22:B18", variant="standard"), Position("W:W22:B18")):
        with pytest.raises(crownhead.InvalidVariantError):
            Position(board, rules)


def test_statistics_match_the_reference_counts(tablebase):
    rows = [row for row in data_rows("counts.tsv") if row["variant"] == "english" and len(row["material"]) <= 5]
    assert len(rows) >= 16
    for row in rows:
        stats = tablebase.stats(row["material"])
        assert [stats.wins, stats.draws, stats.losses] == [int(row[key]) for key in ("wins", "draws", "losses")]
        assert sum(bar.positions for bar in stats.histogram) == stats.wins + stats.losses
        assert stats.bytes == sum(file.stat().st_size for file in tablebase.path.glob(f"*/{stats.material}.*"))
    stats = tablebase.stats("kkvmk")
    assert tablebase.probe(stats.longest_win_position).dtw == stats.longest_win


def test_the_examples_in_the_docstrings_hold():
    modules = (crownhead, crownhead.arrays, crownhead.position, crownhead.variant)
    results = [doctest.testmod(module) for module in modules]
    assert all(result.attempted > 0 and result.failed == 0 for result in results)


def test_the_examples_in_the_manual_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub("^```.*$", "", (ROOT / "docs" / "python.md").read_text(), flags=re.MULTILINE)
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert result.attempted > 10
    assert result.failed == 0


def test_the_example_script_runs(folder):
    output = subprocess.check_output([sys.executable, ROOT / "examples" / "first_position.py", folder], text=True)
    assert "White to move wins in 61 plies" in output
    assert "(10000, 5, 32)" in output


def test_a_preloaded_tablebase_answers_from_memory(tablebase):
    assert tablebase.cached_wdl(FIRST_POSITION) is None
    tablebase.preload(4)
    assert tablebase.cached_wdl(FIRST_POSITION) == "win"
    counters = tablebase.counters()
    assert (counters.probes, counters.hits) == (2, 1)
    assert counters.reads > 0
    assert counters.bytes_held > 0


def test_a_position_without_a_table_is_proved_if_asked(tmp_path, tablebase):
    bare = Tablebase(tmp_path)
    assert bare.get("W:WK1:BK32") is None
    proved = bare.probe("W:WK1:BK32", prove=30)
    assert (proved.wdl, proved.source, proved.at_least, proved.at_most) == ("draw", "search", "draw", "draw")
    assert tablebase.probe("W:WK1:BK32", prove=30).source == "table"
    with pytest.raises(crownhead.LimitExceededError) as refusal:
        bare.probe("B:W21-32:B1-12", prove=0.001)
    assert (refusal.value.at_least, refusal.value.at_most) == ("loss", "win")
    with pytest.raises(crownhead.InvalidInputError, match="seconds"):
        bare.probe("W:WK1:BK32", prove=-1)
