from dataclasses import asdict

from conftest import FIRST_POSITION, run_program

import crownhead


def test_reasons_are_the_programs(folder, tablebase):
    printed = run_program("probe", FIRST_POSITION, "--why", "--dir", folder)[0]["moves"]
    moves = tablebase.moves(FIRST_POSITION, why=True)
    assert [[asdict(reason) for reason in move.reasons] for move in moves] == [move["reasons"] for move in printed]
    assert moves[1].reasons == [crownhead.Reason("opposition", "keeps the opposition")]
    assert tablebase.moves(FIRST_POSITION)[0].reasons is None
    assert tablebase.solution(FIRST_POSITION).main.moves[6].reasons == moves[1].reasons


def test_rules_are_the_programs_and_their_claims_hold(folder, tmp_path):
    rules = crownhead.explain("KMvK", folder, claims=tmp_path / "rules.toml", html=tmp_path / "rules.html")
    assert rules == run_program("explain", "KMvK", "--dir", folder)
    assert {claim["verdict"] for claim in crownhead.claims(tmp_path / "rules.toml", folder)} == {"confirmed"}
    assert "<h1>A king and a man against a king</h1>" in (tmp_path / "rules.html").read_text(encoding="utf-8")


def test_counts_by_a_square_are_the_programs(folder, tablebase):
    printed = run_program("find", "KKvM", "--count", "--by", "BM", "--no-captures", "--dir", folder)
    assert len(printed) == 28
    assert tablebase.count_by("KKvM", "BM", no_captures=True) == {
        row["by"]: (row["wins"], row["draws"], row["losses"]) for row in printed
    }
