import pytest

from harness.faults.ledger import Answer, Drafts, Row, compare

ORDER = Row.of("first", "ordering", {"order": ["a", "b"], "seconds": 2})
GRADE = Row.of("second", "scale", {"system": "s0", "grade": "3"})
PAIR = Row.of("second", "pair", {"order": [["s0"], ["s1"]]})
LATE = [row._replace(mark="unanswered") for row in (GRADE, PAIR)]


@pytest.mark.parametrize(
    ("stored", "faults"),
    [
        ([PAIR, ORDER, GRADE], []),
        ([ORDER, GRADE, PAIR, *LATE], []),
        ([Row.of("first", "ordering", {"seconds": 2.0, "order": ["a", "b"]}), GRADE, PAIR], []),
        ([ORDER], ["lost"]),
        ([ORDER, ORDER], ["lost", "doubled"]),
        ([ORDER, GRADE, PAIR, *LATE, *LATE], ["doubled"]),
        (
            [Row.of("first", "ordering", {"order": ["b", "a"], "seconds": 2}), GRADE, PAIR],
            ["altered"],
        ),
        ([ORDER, GRADE, GRADE], ["altered"]),
        ([ORDER, GRADE], ["partial"]),
        ([ORDER, GRADE, PAIR, LATE[0]], ["partial"]),
        ([ORDER, GRADE, PAIR, ORDER._replace(mark="stray")], ["invented"]),
    ],
)
def test_each_fault_is_told_from_the_others(stored, faults):
    acknowledged = [Answer((ORDER,)), Answer((GRADE, PAIR))]
    tally = compare(acknowledged=acknowledged, stored=stored, in_doubt=[Answer(tuple(LATE))])
    for fault in ("lost", "doubled", "altered", "partial", "invented"):
        assert getattr(tally, fault) == faults.count(fault)
    assert tally.is_clean == (not faults)


@pytest.mark.parametrize(
    ("stamp", "draft", "survives"),
    [
        (2, {"moves": [1, 2]}, True),
        (3, {"moves": [1, 2, 3]}, True),
        (4, None, True),
        (1, {"moves": [1]}, False),
        (2, {"moves": [2]}, False),
        (2, None, False),
        (0, None, False),
    ],
)
def test_a_draft_survives_whole_or_gives_way_to_later_work(stamp, draft, survives):
    drafts = Drafts({n: {"moves": [1, 2, 3][:n]} for n in (1, 2, 3)})
    assert drafts.survive_in(stamp, draft, since=2) == survives
