"""What today's page and the server say to each other."""

import pytest
from django.test.signals import template_rendered

from annotator.models import HumanOrdering
from studies.desk.work import MOST_MOVES
from studies.models import Study
from tests.participants import Person, judging_study, ordering_study


@pytest.fixture
def ann(store):
    return Person(store(ordering_study(topics=3)), "ann")


def moves(*seconds):
    return [{"extracts": ["a"], "to": 1, "how": "drag", "seconds": each} for each in seconds]


def draft(person, stamp, sent, **base):
    return person.post("draft/", work=person.work | {"moves": sent}, stamp=stamp, **base)


def test_a_draft_adds_its_moves_to_those_that_are_stored(ann):
    assert draft(ann, 5, moves(1, 2)).json()["kept"] == 2
    assert draft(ann, 6, moves(3), since=5, kept=2).json()["kept"] == 3
    assert draft(ann, 6, [], since=6, kept=3).json()["kept"] == 3
    assert ann.open().work["moves"] == moves(1, 2, 3)


@pytest.mark.parametrize(("since", "kept"), [(4, 2), (5, 1), (5, 3), (0, 0)])
def test_moves_that_follow_another_draft_are_not_stored(ann, since, kept):
    draft(ann, 5, moves(1, 2))
    reply = draft(ann, 9, moves(3), since=since, kept=kept)
    assert (reply.status_code, reply.get("Ordinate-Saved")) == (409, None)
    assert (ann.open().work["moves"], ann.state["stamp"]) == (moves(1, 2), 5)


def test_moves_need_a_draft_to_follow(ann):
    assert draft(ann, 9, moves(3), since=0, kept=0).status_code == 409
    assert ann.assignment.draft is None


def test_a_tab_whose_stamp_was_taken_has_nothing_to_build_on(ann):
    draft(ann, 5, moves(1))
    assert "kept" not in draft(ann, 5, moves(2)).json()


def test_moves_cannot_pile_up_past_the_cap(ann):
    draft(ann, 5, moves(*range(MOST_MOVES - 1)))
    assert draft(ann, 6, moves(1), since=5, kept=MOST_MOVES - 1).status_code == 200
    assert draft(ann, 7, moves(1), since=6, kept=MOST_MOVES).status_code == 422
    assert draft(ann, 7, [], since=6, kept=MOST_MOVES).status_code == 200


def test_an_answer_must_bring_all_its_moves(ann):
    draft(ann, 5, moves(1))
    reply = ann.post(work=ann.work | {"confirmed": True}, stamp=6, since=5, kept=1)
    assert (reply.status_code, HumanOrdering.objects.count()) == (422, 0)


@pytest.mark.parametrize("action", ["", "draft/", "note/"])
@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b"[" * 10**5, b'{"work": "{}", "kind": [], "reason": {}}']
)
def test_a_body_that_is_no_work_is_refused(ann, action, body):
    reply = ann.client.post(ann.url + action, body, content_type="application/json")
    assert reply.status_code == 422
    assert "Reload it" in reply.json()["error"]


@pytest.mark.parametrize("wrong", [None, True, -1, 1.5, [1], 10**15])
@pytest.mark.parametrize("key", ["stamp", "since", "kept"])
def test_numbers_are_whole(ann, key, wrong):
    sent = {"work": ann.work, "stamp": 5, "since": 0, "kept": 0, key: wrong}
    assert key in ann.post("draft/", **sent).json()["error"]


def test_the_next_topic_comes_as_a_few_facts(ann):
    other = Person(ann.participant.study, "bob")
    for _ in range(3):
        other.finish()
    rendered = []

    def note(template, **_):
        rendered.append(template.name)

    template_rendered.connect(note)
    reply = ann.advance(confirmed=True)
    assert not rendered
    ann.open()
    assert rendered
    assert reply == {
        "state": ann.state | {"now": reply["state"]["now"]},
        "title": ann.assignment.task.topic.title,
        "standing": {"done": 1, "total": 3},
        "start": ann.assignment.start,
    }


def test_a_skip_moves_on_likewise(ann):
    sent = {"kind": "skip", "reason": "unrelated", "seconds": 4.5, "frame": ann.state["frame"]}
    reply, skipped = ann.post("note/", **sent).json(), ann.assignment
    assert (skipped.state, skipped.draft["seconds"]) == ("skipped", 4.5)
    assert reply["state"]["url"] == ann.open().url


def test_a_judge_gets_the_board_with_them(store):
    judge = Person(store(judging_study()), "jo", "judge")
    reply = judge.advance(grades=["poor"] * 3)
    assert reply["board"] in judge.open().page.text
    assert "sys-" not in str(reply)


@pytest.mark.parametrize(
    "change",
    [{"ordering_instructions": "Slowly."}, {"require_sources": True}, {"language": "ar"}],
)
def test_another_frame_comes_whole(ann, change):
    Study.objects.update(**change)
    opened = list(ann.assignment.task.topic.documents.values_list("key", flat=True))
    assert ann.advance(confirmed=True, opened=opened)["html"].lstrip().startswith('<div id="desk"')


def test_the_end_comes_whole(ann):
    assert "That is everything" in ann.finish().finish().advance(confirmed=True)["html"]


def test_a_page_of_another_language_or_release_loads_afresh(ann):
    ann.state["frame"] = f"0{ann.state['frame']}"
    assert ann.advance(confirmed=True) == {"go": ann.home}
    ann.open().client.cookies["django_language"] = "ja"
    assert ann.advance(confirmed=True) == {"go": ann.home}
    assert HumanOrdering.objects.count() == 2
