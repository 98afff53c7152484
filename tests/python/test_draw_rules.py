import pickle

import pytest

import crownhead


def test_values_moves_and_lines_keep_to_the_counts(tmp_path):
    plan = crownhead.generate(tmp_path, "KKvK", draw_rules="official")
    assert "draw-rules-official/KKvK.wdl" in plan.tables
    assert not crownhead.generate(tmp_path, "KKvK", draw_rules="official").tables
    tablebase = pickle.loads(pickle.dumps(crownhead.Tablebase(tmp_path, draw_rules="official")))
    late = tablebase.probe("W:WK4,K32:BK30:H70")
    assert (late.wdl, late.wdl_without_rules, late.rule) == ("draw", "win", "quiet count")
    best = tablebase.best_move("W:WK4,K32:BK30:H69")
    assert (best.wdl, best.plies_to_spare, tablebase.probe(best.fen).wdl) == ("win", 0, "loss")
    assert len(tablebase.line("W:WK4,K32:BK30:H69")) == 11
    assert tablebase.stats("KKvK").wins == 14846
    assert tablebase.count("KKvK").wins == 14846
    assert [found.wdl for found in tablebase.find("KKvK", wdl="win", limit=2)] == ["win", "win"]
    assert [tablebase.search(f"W:WK4,K32:BK30:H{used}", depth=2).wdl for used in (69, 70)] == ["win", "draw"]
    assert tablebase.get("W:WK4,30:BK1") is None


def test_what_ignores_the_rules_is_refused_under_them(tmp_path):
    tablebase = crownhead.Tablebase(tmp_path, "frisian", draw_rules="official", auto_generate=True)
    assert tablebase.probe("W:WK42,K47:BK5").wdl == "draw"
    with pytest.raises(crownhead.InvalidInputError, match="draw rules"):
        tablebase.cached_wdl("W:WK42,K47:BK5")
    with pytest.raises(crownhead.InvalidVariantError, match="no official draw rules"):
        crownhead.Tablebase(tmp_path, "dameo", draw_rules="official")
