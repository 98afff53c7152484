"""The same positions, books and rule sets get the same answers from every front end."""

import functools
import shutil
from pathlib import Path

import pytest
from front_ends import C, CommandLine, Http, Python, Web, without

import crownhead

RULE_SETS = ("auto", "none", "official")

# A variant, a FEN, the rules that "auto" comes to, and the results without rules and under the official ones.
# None stands for a refusal.
POSITIONS = [
    ("english", "W:WK4,K32:BK30", "none", "win", "win"),
    ("english", "W:WK4,K32:BK30:H69", "official", "win", "win"),
    ("english", "W:WK4,K32:BK30:H79", "official", "win", "draw"),
    ("english", "W:WK4,K32:BK30:H80", "official", "win", "draw"),
    ("english", "B:W21:BK22,26", "none", "win", "win"),
    ("english", "W:W99:B1", "none", None, None),
    ("frisian", "W:WK42,K47:BK5", "official", "win", "draw"),
    ("frisian", "W:WK10,30:BK12:+0+310", "official", None, "win"),
    ("international", "W:WK48:B12:H48", "official", "win", "win"),
    ("international", "W:WK38:B1:H49", "official", "win", "draw"),
    ("russian", "W:WKa1:BKh8", "none", "loss", "loss"),
    ("russian", "W:WKe3,Ka7:BKh2:H6:E6", "official", "win", "draw"),
    ("turkish", "W:WKa1:Bh6", "none", "draw", "draw"),
    ("english-losing", "W:WK1:BK32", "none", "loss", None),
]
# No table has these, or is quick to build.
PROOFS = [
    ("russian", "B:Wd2,f4,g5:Ba3,d4,h6", "official", "win"),
    ("english", "W:W19,23,24,27,28,31,32:B7,10", "none", "win"),
]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Starts a front end on its own copy of one folder, so that none gains from what another has built."""
    tables = tmp_path_factory.mktemp("tables")
    for variant in {position[0] for position in POSITIONS}:
        rules = "none" if variant.endswith("losing") else "official"
        crownhead.generate(tables, pieces=3, variant=variant, dtw=True, dtc=True, draw_rules=rules)
    crownhead.generate(tables, pieces=4, variant="russian", draw_rules="official")
    crownhead.generate(tables, "MMMvMMM", variant="russian")  # or each front end would build it, before its proof
    front_ends = {}

    def start(kind):
        if kind not in front_ends:
            front_ends[kind] = kind(shutil.copytree(tables, tmp_path_factory.mktemp(kind.__name__) / "tables"))
        return front_ends[kind]

    yield start
    for front_end in front_ends.values():
        front_end.close()


@pytest.fixture(scope="module")
def program(opened):
    return functools.cache(lambda method, *question: getattr(opened(CommandLine), method)(*question))


def assert_same_answer(front_end, expected, *question):
    answer = front_end.probe(*question)
    if isinstance(front_end, C):
        assert answer == C.share_of(expected)
    else:
        # The move that a proof rests on is the first of the moves too.
        assert without({"move"}, answer) == without({"move"}, expected)


@pytest.mark.parametrize("kind", [Python, C, Http, Web])
@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(("variant", "fen", "by_default", "plain", "official"), POSITIONS)
def test_positions(opened, program, kind, rules, variant, fen, by_default, plain, official):
    expected = program("probe", variant, rules, fen)
    in_force = by_default if rules == "auto" else rules
    assert expected["wdl"] == (plain if in_force == "none" else official)
    assert expected["wdl"] is None or expected["draw_rules"] == in_force
    assert_same_answer(opened(kind), expected, variant, rules, fen)


@pytest.mark.parametrize("kind", [Python, C, Http, Web])
@pytest.mark.parametrize(("variant", "fen", "rules", "wdl"), PROOFS)
def test_proofs(opened, program, kind, variant, fen, rules, wdl):
    expected = program("probe", variant, rules, fen)
    assert (expected["wdl"], expected["source"], expected["draw_rules"]) == (wdl, "search", rules)
    assert_same_answer(opened(kind), expected, variant, rules, fen)


@pytest.mark.parametrize("kind", [Python, Http, Web])
@pytest.mark.parametrize(
    ("rules", "verdicts"),
    [
        ("auto", "agrees agrees agrees refuted agrees invalid agrees"),
        ("none", "agrees refuted refuted refuted agrees invalid agrees"),
        ("official", "agrees agrees agrees refuted agrees invalid agrees"),
    ],
)
def test_books(opened, program, kind, rules, verdicts):
    book = Path(__file__).with_name("book.pdn")
    expected = program("check", rules, book)
    assert [report["verdict"] for report in expected] == verdicts.split()
    assert "mistake" in {remark["kind"] for report in expected for remark in report["remarks"]}
    assert opened(kind).check(rules, book) == expected
