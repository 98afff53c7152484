import shutil

import pytest
from conftest import FIRST_POSITION, run_program

import crownhead

BOOK = f"""[Event "Первая"]
[FEN "{FIRST_POSITION}"]
[Result "1-0"]
1. 19-15 *

[FEN "W:WK1:BK32"]
[Result "1-0"]
*
"""

CLAIMS = """variant = "frisian"

[[claim]]
name = "Two kings cannot catch this one"
fen = "W:WK42,K47:BK5"
wdl = "draw"
"""


def test_check_gives_what_the_program_does(folder, tmp_path):
    book = tmp_path / "book.pdn"
    book.write_text(BOOK, encoding="windows-1251")
    reports = crownhead.check(book, folder, encoding="windows-1251")
    assert reports == run_program("check", book, "--dir", folder, "--encoding", "windows-1251")
    assert "refuted" in [report["verdict"] for report in reports]
    assert "Первая" in str(reports[0])
    with pytest.warns(UserWarning, match="line 1 is not UTF-8"):
        assert len(crownhead.check([book, str(book)], folder)) == 4


def test_check_builds_and_searches_only_as_far_as_it_may(tmp_path):
    book, tables = tmp_path / "book.pdn", tmp_path / "tables"
    book.write_text(BOOK[BOOK.rindex("[FEN") :])

    def verdict(**budget):
        return crownhead.check(book, tables, **budget)[0]["verdict"]

    assert verdict(auto_generate=False) == verdict(build_limit=0, prove=0) == "unknown"
    assert verdict(auto_generate=False, prove=30) == "refuted"
    assert not tables.exists()
    assert verdict(prove=0) == "refuted"


def test_check_refuses_bad_input(tmp_path):
    empty = tmp_path / "empty.pdn"
    empty.touch()
    with pytest.raises(crownhead.InvalidInputError, match="no PDN game"):
        crownhead.check(empty)
    with pytest.raises(crownhead.StorageError, match="absent"):
        crownhead.check(tmp_path / "absent.pdn")
    for arguments, cause in [
        ({"encoding": "morse"}, "morse"),
        ({"prove": -1}, "seconds"),
        ({"build_limit": 5, "auto_generate": False}, "build_limit"),
    ]:
        with pytest.raises(crownhead.InvalidInputError, match=cause):
            crownhead.check(empty, **arguments)


def test_claims_gives_what_the_program_does(folder, tmp_path):
    judged = crownhead.claims(path=folder, variant="english", name="first position", auto_generate=False)
    words = ("--dir", folder, "--variant", "english", "--name", "first position", "--no-generate")
    assert judged == run_program("claims", *words)
    assert judged[0]["verdict"] == "confirmed"
    file = tmp_path / "claims.toml"
    file.write_text(CLAIMS)
    [own] = crownhead.claims(file, tmp_path)
    assert (own["verdict"], own["draw_rules"]) == ("confirmed", "official")
    assert crownhead.claims(file, tmp_path, draw_rules="none")[0]["verdict"] == "refuted"
    with pytest.raises(crownhead.InvalidInputError, match="no claim"):
        crownhead.claims(name="no such name")


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({}, []),
        ({"pieces": 3, "deep": True}, ["--pieces", 3, "--deep"]),
        ({"materials": "KKvK", "sample": 50, "seed": 3}, ["KKvK", "--sample", 50, "--seed", 3]),
        ({"pieces": 2, "digests": True}, ["--pieces", 2, "--digests"]),
    ],
)
def test_verify_gives_what_the_program_does(folder, arguments, flags):
    reports = crownhead.verify(folder, **arguments)
    assert reports == run_program("verify", "--dir", folder, *flags)
    assert {report["ok"] for report in reports} == {True}


def test_verify_reports_progress_damage_and_the_rules(tmp_path):
    tables, digests, progress = tmp_path / "tables", tmp_path / "digests.tsv", []
    with pytest.raises(crownhead.StorageError, match="no tables"):
        crownhead.verify(tables)
    crownhead.generate(tables, "KKvK", variant="frisian")
    reports = crownhead.verify(tables, variant="frisian", deep=True, record=digests, progress=progress.append)
    assert {(report["draw_rules"], report["ok"]) for report in reports} == {("none", True), ("official", True)}
    assert progress[-1].fraction == 1
    assert all(report["digests_matched"] for report in crownhead.verify(tables, variant="frisian", against=digests))
    shutil.copy(tables / "frisian" / "KvK.wdl", tables / "frisian" / "KKvK.wdl")
    faulty = [report for report in crownhead.verify(tables, variant="frisian") if not report["ok"]]
    assert ("KKvK", "damaged") in [(report["material"], report["faults"][0]["kind"]) for report in faulty]
    with pytest.raises(crownhead.InvalidInputError, match="seed"):
        crownhead.verify(tables, variant="frisian", seed=1)


def test_learn_gives_the_report_and_the_evaluation_of_the_program(tmp_path):
    crownhead.generate(tmp_path, pieces=3)
    (printed,) = run_program("learn", "--positions", 5000, "--dir", tmp_path)
    evaluation = tmp_path / "english" / "english.evaluation"
    by_program = evaluation.read_bytes()
    evaluation.unlink()
    assert crownhead.learn(tmp_path, positions=5000) == printed
    assert evaluation.read_bytes() == by_program
    with pytest.raises(crownhead.InvalidInputError):
        crownhead.learn(tmp_path, positions=0)
