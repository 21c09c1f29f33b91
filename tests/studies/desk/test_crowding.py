"""What keeps the desks fast under a crowd must not cost an answer or show the wrong page."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.desk import OrderingDesk
from annotator.models import HumanOrdering
from studies.models import Assignment
from tests import builders
from tests.participants import Person, judging_study, ordering_study
from tests.queries import statements

HTMX = {"HX-Request": "true"}
ANSWERS = {"annotator": {"confirmed": True}, "judge": {"grades": ["poor"] * 3}}


def queries_of_each_request(study, role, others):
    for number in range(others):
        person = Person(study, f"other{number}", role)
        for _ in range(3):
            person.finish()
    # The first time round fills the caches of text.
    for key in ("first", "second"):
        study.pools.update(per_topic=100)
        person, counts = Person(study, key, role), []
        while person.state:
            answer = ANSWERS[role]
            with statements() as queries:
                person.open()
                person.draft(**answer)
                assert person.submit(**answer, headers=HTMX).status_code == 200
            counts.append(len(queries))
            person.open()
    return set(counts[:-1])


@pytest.mark.parametrize(
    ("role", "build"), [("annotator", ordering_study), ("judge", judging_study)]
)
def test_queries_do_not_grow_with_topics_people_or_answers(store, role, build):
    small = queries_of_each_request(store(build(3), slug="small"), role, others=0)
    large = queries_of_each_request(store(build(20), slug="large"), role, others=6)
    assert len(small) == 1
    assert large == small


def test_a_fault_in_handing_out_does_not_cost_the_answer(store, monkeypatch):
    person = Person(store(ordering_study()), "p1", raise_request_exception=False)
    monkeypatch.setattr(OrderingDesk, "start", lambda *_: 1 / 0)
    assert person.submit(confirmed=True, headers=HTMX).status_code == 500
    assert (HumanOrdering.objects.count(), Assignment.objects.get().state) == (1, "done")


def test_the_page_follows_language_role_layout_and_state(store):
    annotator = Person(store(ordering_study(), slug="a"), "p1")
    first = annotator.url
    assert "Skip this topic" in annotator.page.text
    assert "Skip this topic" not in annotator.finish().open(first).page.text
    assert ">Submit</button>" not in annotator.open(f"{first}?language=ja").page.text
    for layout in ("side-by-side", "one-at-a-time"):
        page = Person(store(judging_study(layout=layout), slug=layout), "j", "judge").page.text
        assert 'data-action="undo"' not in page
        assert ("data-next" in page) == (layout == "one-at-a-time")


def test_the_total_stands_when_a_lapsed_check_is_resumed(store):
    checks = [builders.topic(key, purpose="check", reference=tuple("abcd")) for key in ("c1", "c2")]
    study = store(builders.study(*map(builders.topic, ("t1", "t2", "t3")), *checks))
    person = Person(study, "p1").finish().finish()
    assert person.topic == "c1"
    Assignment.objects.filter(state="reserved").update(expires=timezone.now() - timedelta(days=1))
    assert re.search(r"\d+ of \d+ done", person.open().page.text)[0] == "2 of 4 done"
