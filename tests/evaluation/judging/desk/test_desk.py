import re
from collections import Counter
from dataclasses import replace

import pytest
from django.db.models import F

from evaluation.models import FrozenText, Grade
from tests.builders import topic
from tests.participants import ORDERS, Person, judging_study

KEY_OF = {extract.text: extract.id for extract in topic().extracts}


def shown(judge):
    """The orders on the page, told from the sentences as a judge would."""
    keys = "".join(KEY_OF[s] for s in re.findall(r"data-sentence=[^>]*>([^<]*)", judge.page.text))
    return tuple(keys[start : start + 4] for start in range(0, len(keys), 4))


def test_equal_orders_are_shown_once_and_each_system_gets_the_grade_of_its_text(store):
    orders = ORDERS | {"sys-twin": "abcd"}
    judge = Person(store(judging_study(orders=orders)), "j", "judge")
    texts = shown(judge)
    assert sorted(texts) == sorted(ORDERS.values())
    grades = {"abcd": "perfect", "badc": "poor", "dcba": "unacceptable"}
    judge.submit(grades=[grades[text] for text in texts], breaks=[[2]] * 3)
    assert {g.text.system: (g.grade, g.position, g.breaks) for g in Grade.objects.all()} == {
        name: (grades[order], texts.index(order) + 1, [order[2]]) for name, order in orders.items()
    }
    assert judge.open(judge.url).work["grades"] == [grades[text] for text in texts]


def test_texts_are_shuffled_for_each_judge_and_stay_put(store):
    study = store(judging_study(1, judges_per_topic=12))
    judges = [Person(study, f"j{number}", "judge") for number in range(12)]
    seen = [shown(judge) for judge in judges]
    assert len(set(seen)) > 1
    assert [shown(judge.open()) for judge in judges] == seen


@pytest.mark.parametrize("dropouts", [False, True])
def test_one_at_a_time_is_balanced_among_those_who_answer(store, dropouts):
    study = store(judging_study(1, judges_per_topic=6, layout="one-at-a-time"))
    seen = []
    for number in range(6):
        if dropouts:
            Person(study, f"gone{number}", "judge").note("skip")
        judge = Person(study, f"j{number}", "judge")
        seen.append(shown(judge))
        judge.finish()
    assert len({texts[0] for texts in seen[:3]}) == 3
    assert list(Counter(seen).values()) == [1] * 6


def test_a_missing_grade_is_refused_but_may_be_a_draft(store):
    judge = Person(store(judging_study()), "j", "judge")
    grades = ["poor", None, "poor"]
    assert "Grade every text" in judge.submit(grades=grades).json()["error"]
    judge.draft(grades=grades)
    assert (judge.open().work["grades"], Grade.objects.count()) == (grades, 0)


@pytest.mark.parametrize("layout", ["side-by-side", "one-at-a-time"])
def test_nothing_sent_to_a_judge_names_a_system_a_text_or_an_extract(store, layout):
    data = judging_study(layout=layout)
    topics = [
        replace(
            t,
            extracts=tuple(replace(e, id=f"secret-{e.id}") for e in t.extracts),
            system_orderings=tuple(
                replace(o, order=tuple(f"secret-{key}" for key in o.order))
                for o in t.system_orderings
            ),
        )
        for t in data.topics
    ]
    study = store(replace(data, topics=tuple(topics)))
    FrozenText.objects.update(id=F("id") + 876_543_000)
    judge = Person(study, "j", "judge")
    replies = [
        judge.page,
        judge.articles,
        judge.draft(stamp=9, breaks=[[1], [], []]),
        judge.draft(stamp=8),
        judge.submit(grades=[]),
        judge.submit(grades=["poor"] * 3, breaks=[[1]] * 3, headers={"HX-Request": "true"}),
        judge.draft(stamp=8),
        judge.client.get(judge.url),
        judge.client.get(f"{judge.home}answers/"),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 200, 422, 200, 200, 200, 200]
    for reply in replies:
        assert not re.search(r"sys-|secret-|\b876543\d{3}\b", reply.serialize().decode())
