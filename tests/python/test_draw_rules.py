import pickle

import numpy as np
import pytest
from conftest import run_program

import crownhead
from crownhead import Position, Tablebase

KINGS = "W:WK4,K32:BK30"  # it takes 11 plies to the first capture
TWO_FRISIAN_KINGS = "W:WK42,K47:BK5"


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    path = tmp_path_factory.mktemp("ruled")
    plan = crownhead.generate(path, "KKvK", dtw=True, draw_rules="official")
    assert "draw-rules-official/KKvK.wdl" in plan.tables
    crownhead.generate(path, pieces=3, variant="frisian", dtw=True)
    return path


def test_values_moves_and_lines_keep_to_the_counts(ruled):
    assert not crownhead.generate(ruled, "KKvK", draw_rules="official").tables
    tablebase = pickle.loads(pickle.dumps(Tablebase(ruled, draw_rules="official")))
    late = tablebase.probe(f"{KINGS}:H70")
    assert (late.wdl, late.wdl_without_rules, late.rule) == ("draw", "win", "quiet count")
    assert late.dtw_without_rules == Tablebase(ruled).probe(KINGS).dtw
    best = tablebase.best_move(f"{KINGS}:H69")
    assert (best.wdl, best.plies_to_spare, tablebase.probe(best.fen).wdl) == ("win", 0, "loss")
    slow = tablebase.moves(f"{KINGS}:H69")[-1]
    assert (slow.wdl, slow.wdl_without_rules, slow.rule) == ("draw", "win", "quiet count")
    assert len(tablebase.line(f"{KINGS}:H69")) == 11
    assert tablebase.stats("KKvK").wins == 14846
    assert tablebase.count("KKvK").wins == 14846
    assert [found.wdl for found in tablebase.find("KKvK", wdl="win", limit=2)] == ["win", "win"]
    assert [tablebase.search(f"{KINGS}:H{used}", depth=2).wdl for used in (69, 70)] == ["win", "draw"]
    assert tablebase.get("W:WK4,30:BK1") is None


def test_a_count_in_a_fen_brings_in_the_official_rules(ruled):
    tablebase = Tablebase(ruled)
    bare, late = tablebase.probe(KINGS), tablebase.probe(f"{KINGS}:H79")
    assert (bare.wdl, bare.draw_rules) == ("win", "none")
    assert (late.wdl, late.draw_rules, late.fen) == ("draw", "official", f"{KINGS}:H79")
    assert str(late) == "White to move draws, under the official draw rules"
    without = Tablebase(ruled, draw_rules="none").probe(f"{KINGS}:H79")
    assert without == bare


def test_frisian_is_played_by_its_own_rules_by_default(ruled):
    found = Tablebase(ruled, "frisian").probe(TWO_FRISIAN_KINGS)
    assert (found.wdl, found.draw_rules, found.rule) == ("draw", "official", "ending count")
    assert found.wdl_without_rules == Tablebase(ruled, "frisian", draw_rules="none").probe(found).wdl == "win"


def test_a_frisian_solution_keeps_to_the_king_limit(tmp_path):
    fen = "W:W21,K48:BK15,19"

    def play_through(position, line):
        for move in line.moves:
            for branch in move.defences + move.tries:
                play_through(position, branch)
            position = position.play(move.move)
            assert position.fen == move.fen

    solution = Tablebase(tmp_path, "frisian", auto_generate=True).solution(fen)
    assert solution.draw_rules == "official"
    assert solution.main.moves
    play_through(Position(fen, "frisian"), solution.main)
    unruled = Tablebase(tmp_path, "frisian", auto_generate=True, draw_rules="none").solution(fen)
    with pytest.raises(crownhead.IllegalMoveError, match="king limit"):
        Position(fen, "frisian").play(*(move.move for move in unruled.main.moves))


def test_positions_keep_their_counts(ruled):
    tablebase = Tablebase(ruled)
    start = tablebase.probe(f"{KINGS}:H69").position
    best, line = tablebase.best_move(start), tablebase.line(start)
    assert best.position.fen == best.fen == start.play(best).fen
    assert best.fen.endswith(":H70")
    assert line.position == start.play(*line)
    assert (line.position.legal_moves, line.draw_rules) == ([], "official")
    assert start.play(*line.moves[:10]).fen.endswith(":H79")
    assert pickle.loads(pickle.dumps(start)).play(best) == best.position


def test_a_position_keeps_its_rules_while_no_count_is_used(ruled):
    tablebase = Tablebase(ruled)
    fresh = Position(KINGS, draw_rules="official")
    assert (fresh.fen, tablebase.probe(fresh).draw_rules) == (KINGS, "official")
    assert [position.play("4-8").fen[-3:] for position in (fresh, Position(KINGS))] == [":H1", "K30"]
    assert Tablebase(ruled, draw_rules="none").probe(fresh).draw_rules == "none"


def test_a_game_that_a_count_has_ended_is_over(ruled):
    tablebase, over = Tablebase(ruled), f"{KINGS}:H80"
    assert (Position(over).legal_moves, tablebase.moves(over)) == ([], [])
    result = tablebase.search(over, depth=4)
    assert (result.move, result.wdl, result.draw_rules) == (None, "draw", "official")
    with pytest.raises(crownhead.IllegalMoveError, match="quiet count"):
        Position(over).play("4-8")


def test_a_proof_is_made_under_the_rules(tmp_path):
    crownhead.generate(tmp_path, pieces=4, variant="russian", draw_rules="official")
    tablebase = Tablebase(tmp_path, "russian", draw_rules="official")
    fen = "B:Wd2,f4,g5:Ba3,d4,h6"
    assert tablebase.get(fen) is None
    proved = tablebase.probe(fen, prove=60, threads=1)
    assert (proved.wdl, proved.source, proved.draw_rules) == ("win", "search", "official")
    assert tablebase.best_move(fen, prove=2, threads=1).wdl == "win"
    assert tablebase.solution(fen, prove=2, threads=1).main.moves[0].move == "a3-b2"
    assert Tablebase(tmp_path).probe(f"{KINGS}:H79", prove=60).wdl == "draw"
    assert [variant.name for variant in tmp_path.iterdir()] == ["russian"]


def test_what_the_plain_tables_tell_is_not_lost(tmp_path):
    crownhead.generate(tmp_path, "KKvK", variant="frisian", dtw=True, draw_rules="none")
    with pytest.raises(crownhead.MissingTableError, match="draw-rules-official") as refusal:
        Tablebase(tmp_path, "frisian").probe(TWO_FRISIAN_KINGS)
    known = refusal.value
    assert (known.at_least, known.at_most, known.draw_rules) == ("draw", "win", "official")
    plain = Tablebase(tmp_path, "frisian", draw_rules="none").probe(TWO_FRISIAN_KINGS)
    assert (known.wdl_without_rules, known.dtw_without_rules) == ("win", plain.dtw)
    assert Tablebase(tmp_path, "frisian").stats("KKvK").draw_rules == "none"


def test_each_row_of_a_batch_has_its_own_counts_and_rules(ruled):
    tablebase = Tablebase(ruled)
    positions = [KINGS] * 40_000 + [f"{KINGS}:H69", f"{KINGS}:H70", Position(KINGS, draw_rules="official"), KINGS]
    batch = tablebase.probe_batch(positions)
    assert batch.wdl[-4:].tolist() == [crownhead.WIN, crownhead.DRAW, crownhead.WIN, crownhead.WIN]
    assert batch.draw_rules[-5:].tolist() == ["none", "official", "official", "official", "none"]
    with pytest.raises(crownhead.IllegalPositionError, match="row 1"):
        Tablebase(ruled, "frisian").probe_batch(["W:W21,K48:BK15", "W:W21,K48:BK15:+0+305"])


def test_samples_scans_and_statistics_are_under_the_rules(ruled):
    tablebase = Tablebase(ruled, "frisian")
    counts, stats = tablebase.count("KKvK"), tablebase.stats("KKvK")
    batch = tablebase.sample(counts.total, "KKvK", seed=1)
    assert counts.wins == stats.wins == np.sum(batch.wdl == crownhead.WIN) < stats.without_rules.wins
    assert {counts.draw_rules, stats.draw_rules, *batch.draw_rules} == {"official"}
    plain = Tablebase(ruled, "frisian", draw_rules="none").stats("KKvK")
    assert (stats.without_rules.wins, stats.without_rules.histogram) == (plain.wins, plain.histogram)
    assert sum(bar.positions for bar in tablebase.stats("KKvK", "dtc").histogram) == counts.wins + counts.losses
    found = list(tablebase.find("KKvK", wdl="draw", sample=200, seed=2))
    listed = run_program(
        "find", "KKvK", "--dir", ruled, "--variant", "frisian", "--wdl", "draw", "--sample", 200, "--seed", 2
    )
    assert [(match.fen, match.rule) for match in found] == [(match["fen"], match["rule"]) for match in listed]
    assert any(match.rule for match in found)


def test_preloading_serves_positions_under_the_rules(ruled):
    for variant, fen in (("frisian", TWO_FRISIAN_KINGS), ("english", f"{KINGS}:H70")):
        tablebase = Tablebase(ruled, variant)
        assert tablebase.cached_wdl(fen) is None
        tablebase.preload(3)
        assert tablebase.cached_wdl(fen) == "draw"


def test_rules_that_a_variant_lacks_are_refused(tmp_path):
    with pytest.raises(crownhead.InvalidVariantError, match="no official draw rules"):
        Tablebase(tmp_path, "dameo", draw_rules="official")
    for refuse in (Tablebase, crownhead.claims, crownhead.verify, Position):
        with pytest.raises(crownhead.InvalidVariantError, match="auto, none, official or lidraughts"):
            refuse(draw_rules="fide")
