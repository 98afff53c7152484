import re
import sys
import threading
import warnings
from collections import Counter

import numpy as np
import pytest
from conftest import FIRST_POSITION

import crownhead
from crownhead import Position, Tablebase

CODES = {"win": crownhead.WIN, "draw": crownhead.DRAW, "loss": crownhead.LOSS}


def test_a_batch_agrees_with_single_probes(tablebase):
    batch = tablebase.sample(2000, distances=True, seed=3)
    singles = [tablebase.probe(fen) for fen in crownhead.to_fens(batch.positions)]
    assert batch.wdl.tolist() == [CODES[found.wdl] for found in singles]
    assert batch.dtw.tolist() == [-1 if found.dtw is None else found.dtw for found in singles]
    assert batch.dtc.tolist() == [-1 if found.dtc is None else found.dtc for found in singles]
    assert set(batch.wdl) == set(CODES.values())


def test_blank_distances_are_told_once_with_the_command(tmp_path):
    crownhead.generate(tmp_path, pieces=2, dtw=True)
    crownhead.generate(tmp_path, pieces=3)
    tablebase = Tablebase(tmp_path)
    fens = ["W:WK29:BK4", "W:WK1:BK32", "W:WK14,K15:BK32"]
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        tablebase.probe_batch(fens)
        tablebase.probe_batch(fens[:2], distances=True)
        assert not told
        for _ in range(2):
            assert tablebase.probe_batch(fens, distances=True).dtw.tolist() == [11, -1, -1]
    assert len(told) == 1
    assert "1 of 2 wins and losses lack a distance" in str(told[0].message)
    assert "crownhead generate KKvK --dtw" in str(told[0].message)


def test_a_batch_may_come_in_many_forms(tablebase):
    batch = tablebase.sample(50, seed=4)
    rows, fens = batch.positions, crownhead.to_fens(batch.positions)
    for form in (fens, np.array(fens), map(Position, fens), rows.astype(np.int64), np.asfortranarray(rows)):
        assert np.array_equal(tablebase.probe_batch(form).wdl, batch.wdl)
    assert np.array_equal(tablebase.probe_batch(rows[::-2]).wdl, batch.wdl[::-2])
    assert batch.dtw is None
    assert len(tablebase.probe_batch([])) == len(tablebase.sample(0)) == len(crownhead.to_planes([])) == 0
    assert crownhead.to_fens([]) == []


@pytest.mark.parametrize("variant", crownhead.variants())
def test_bit_n_is_the_square_after_n_on_every_board(variant):
    squares = crownhead.Variant(variant).squares
    start = Position(variant=variant)
    assert crownhead.to_fens(crownhead.to_bitboards([start], variant), variant) == [start.fen]
    if variant != "ossetian":  # which has no kings
        planes = crownhead.to_planes([f"W:WK{name}:B" for name in squares], variant)
        assert np.array_equal(planes[:, 1], np.eye(len(squares)))
        assert planes.sum() == len(squares)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([0, 1 << 32, 0, 1, 0], "off the board"),
        ([0, -1, 0, 1, 0], "off the board"),
        ([0, 1, 0, 1, 0], "two pieces"),
        ([1, 0, 0, 2, 0], "crowning row"),
        ([0, 1, 0, 2, 2], "side to move"),
    ],
)
def test_a_bad_row_is_named(tablebase, row, cause):
    rows = np.array([[0, 1, 0, 4, 0]] * 40_000 + [row])
    with pytest.raises(crownhead.IllegalPositionError, match=f"row 40000: .*{cause}"):
        tablebase.probe_batch(rows, missing_ok=True)
    with pytest.raises(crownhead.IllegalPositionError, match=f"row 1: .*{cause}"):
        crownhead.to_fens(rows[-2:])


def test_a_bad_batch_is_refused(tablebase):
    for array in (np.zeros((3, 4), np.uint64), np.zeros(5, np.uint64), np.zeros((3, 5))):
        with pytest.raises(crownhead.InvalidInputError, match="shape"):
            tablebase.probe_batch(array)
    with pytest.raises(TypeError, match="list"):
        tablebase.probe_batch(FIRST_POSITION)
    with pytest.raises(crownhead.IllegalPositionError, match="row 1"):
        tablebase.probe_batch([FIRST_POSITION, "W:W33:B1"])


def test_unknown_is_never_a_draw(tablebase):
    fens = [FIRST_POSITION, "W:W29,30,31:B1,2"]
    with pytest.raises(crownhead.MissingTableError):
        tablebase.probe_batch(fens)
    batch = tablebase.probe_batch([*fens, Position()], missing_ok=True, distances=True)
    assert batch.wdl.tolist() == [crownhead.WIN, crownhead.UNKNOWN, crownhead.UNKNOWN]
    assert batch.dtw.tolist() == [61, crownhead.NO_DISTANCE, crownhead.NO_DISTANCE]


def test_a_board_of_more_than_64_squares_is_probed(tmp_path):
    tablebase = Tablebase(tmp_path, "canadian", auto_generate=True)
    batch = tablebase.sample(300, "KvM", seed=5)
    assert batch.positions.shape == (300, 9)
    fens = crownhead.to_fens(batch.positions, "canadian")
    assert batch.wdl.tolist() == [CODES[tablebase.probe(fen).wdl] for fen in fens]


def test_samples_are_seeded_and_fair(tablebase):
    first, again, other = (tablebase.sample(20_000, ["KvK", "KKvK"], seed=seed) for seed in (6, 6, 7))
    assert np.array_equal(first.positions, again.positions)
    assert not np.array_equal(first.positions, other.positions)
    small, large = tablebase.count("KvK"), tablebase.count("KKvK")
    total = small.total + large.total
    materials = Counter(Position(fen).material for fen in crownhead.to_fens(first.positions[:10_000]))
    assert materials["KvK"] / 10_000 == pytest.approx(small.total / total, abs=0.012)
    assert np.mean(first.wdl == crownhead.WIN) == pytest.approx((small.wins + large.wins) / total, abs=0.012)
    assert first.positions[:, 4].mean() == pytest.approx(0.5, abs=0.02)


def test_a_sample_repeats_a_position_only_when_it_must(tablebase):
    total = tablebase.count("KvK").total
    assert len(np.unique(tablebase.sample(total, "KvK", seed=1).positions, axis=0)) == total
    batch = tablebase.sample(3 * total, "KvK", seed=1)
    assert np.sum(batch.wdl == crownhead.WIN) == 3 * tablebase.count("KvK").wins


def test_samples_can_be_free_of_captures(tablebase):
    for fen in crownhead.to_fens(tablebase.sample(300, pieces=4, no_captures=True, seed=8).positions):
        assert not any("x" in move for side in "WB" for move in Position(side + fen[1:]).legal_moves)


def test_a_batch_lets_other_threads_run(tablebase):
    """With so long a switch interval, the other thread runs only if this one gives the GIL away of its own accord."""
    rows = tablebase.sample(300_000, seed=9).positions
    go, ran = threading.Event(), threading.Event()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=lambda: go.wait() and ran.set()).start()
        go.set()
        assert any(len(tablebase.probe_batch(rows)) and ran.is_set() for _ in range(50))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("variant", ["english", "russian", "frisian"])
def test_the_moves_of_a_batch_agree_with_single_probes(tmp_path, variant):
    crownhead.generate(tmp_path, variant=variant, pieces=3, dtw=True)
    tablebase = Tablebase(tmp_path, variant)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        batch = tablebase.sample(700, moves=True, distances=True, seed=5)
    names = tablebase.variant.squares
    for row, fen in enumerate(crownhead.to_fens(batch.positions, variant)):
        moves = batch.moves[row : row + 1]
        entries = zip(moves.codes[moves.legal], moves.wdl[moves.legal], moves.dtw[moves.legal], strict=True)
        got = [(names[code // len(names)], names[code % len(names)], wdl, dtw) for code, wdl, dtw in entries]
        singles = [(re.split("[-x:]", move.move), CODES[move.wdl], move.dtw or -1) for move in tablebase.moves(fen)]
        assert sorted(got) == sorted((route[0], route[-1], wdl, dtw) for route, wdl, dtw in singles)
    assert (batch.moves.codes[~batch.moves.legal] == crownhead.NO_MOVE).all()
    has_move = batch.moves.legal.any(axis=1)
    assert (batch.moves.by_code().max(axis=1) == batch.wdl)[has_move].all()
    assert (batch.moves.mask() == (batch.moves.by_code() != crownhead.UNKNOWN)).all()


def test_a_batch_is_the_same_on_any_number_of_threads(tablebase):
    one, many = (tablebase.sample(5000, moves=True, seed=1, threads=threads) for threads in (1, 4))
    assert (one.positions == many.positions).all()
    assert (one.moves.codes == many.moves.codes).all()
    assert (one.moves.wdl == many.moves.wdl).all()
    assert tablebase.probe_batch([], moves=True).moves.codes.shape == (0, 0)


def test_a_balanced_sample_has_each_result_as_often(tablebase):
    assert Counter(tablebase.sample(3000, "KKvKM", balance=True, seed=2).wdl) == {-1: 1000, 0: 1000, 1: 1000}
    with pytest.raises(crownhead.LimitExceededError, match="no loss"):
        tablebase.sample(30, "KKKvK", balance=True, no_captures=True)
