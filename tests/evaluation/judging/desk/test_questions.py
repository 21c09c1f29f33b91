"""Rounds with criteria of their own, through the desk's requests."""

import re
from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest

from evaluation.models import Grade, Ranking
from studies.corpus.model import SystemText
from studies.models import Note
from tests import builders as make
from tests.builders import COHERENCE, FLUENCY, OVERALL, PREFERENCE, WRITTEN
from tests.participants import Person

CONTROLS = {"good": "Fine words.", "bad": "Words fine no.", "other": "Some words.", "more": "Also."}
SYSTEM_OF = {text: name for name, text in (WRITTEN | CONTROLS).items()}


def with_texts(written, *criteria, **fields):
    texts = tuple(SystemText(system=s, text=text, round="1") for s, text in written.items())
    topic = make.written_topic(texts=texts, **fields)
    return replace(make.criteria_study(*criteria), topics=(topic,))


def pairs_on(judge):
    html = judge.page.text
    wordings = dict(re.findall(r'data-text="(\d+)"[^>]*><p[^>]*>([^<]*)', html))
    sides = re.findall(r'</h4><div [^>]*data-text="(\d+)"', html)
    systems = [SYSTEM_OF[wordings[place]] for place in sides]
    return list(zip(systems[::2], systems[1::2], strict=True))


@pytest.mark.parametrize("layout", ["side-by-side", "one-at-a-time"])
def test_replies_come_back_for_revision_and_the_same_ranking_is_no_revision(store, layout):
    judge = Person(store(make.criteria_study(layout=layout)), "j", "judge")
    replies = ["3", "1", "2", "0", "62.5", "100", "2", "1", "2", "a", "tie", "b"]
    assert judge.submit(grades=replies).status_code == 204
    assert judge.open(judge.url).work["grades"] == replies
    assert "sys-" not in judge.page.text
    judge.submit(grades=[*replies[:6], "3", "1", "3", *replies[9:]])
    assert judge.assignment.revision == 1
    judge.submit(grades=[*replies[:11], "a"])
    assert (judge.assignment.revision, judge.open(judge.url).work["grades"][-1]) == (2, "a")


@pytest.mark.parametrize(
    ("criterion", "replies"),
    [
        (COHERENCE, ["3", "4", "1"]),
        (FLUENCY, ["1", "101", "1"]),
        (FLUENCY, ["1", "nan", ["1"]]),
        (OVERALL, ["1", "4", "2"]),
        (OVERALL, ["1", None, "2"]),
        (replace(OVERALL, ties=False), ["1", "1", "2"]),
        (replace(PREFERENCE, ties=False), ["a", "tie", "b"]),
        (PREFERENCE, ["a", "b"]),
    ],
)
def test_a_reply_that_the_criterion_does_not_allow_stores_nothing(store, criterion, replies):
    judge = Person(store(make.criteria_study(criterion)), "j", "judge")
    assert judge.submit(grades=replies).status_code == 422
    assert (Grade.objects.count(), Ranking.objects.count()) == (0, 0)


@pytest.mark.parametrize("others", [(), (COHERENCE,)])
def test_each_pair_and_side_is_asked_equally_among_those_who_answer(store, others):
    criteria = (replace(PREFERENCE, pairs=1), *others)
    study = store(make.criteria_study(*criteria, topics=1, judges_per_topic=6))
    seen = []
    for number in range(6):
        Person(study, f"gone{number}", "judge").note("skip")
        judge = Person(study, f"j{number}", "judge")
        seen += pairs_on(judge)
        judge.submit(grades=["b", *["2"] * 3 * len(others)])
    assert Counter(seen) == Counter(permutations(WRITTEN, 2))
    assert [r.order for r in Ranking.objects.order_by("id")] == [[[b], [a]] for a, b in seen]


def test_a_check_always_asks_the_good_text_against_the_bad(store):
    data = with_texts(CONTROLS, replace(PREFERENCE, pairs=1), purpose="practice")
    study = store(replace(data, topics=(*data.topics, make.written_topic("t2", round="1"))))
    study.pools.update(per_topic=4)
    asked = [pairs_on(Person(study, f"j{number}", "judge")) for number in range(4)]
    assert sorted(asked) == [[("bad", "good")]] * 2 + [[("good", "bad")]] * 2


def test_practice_tells_what_each_text_was_and_every_reply(store):
    two = {name: CONTROLS[name] for name in ("good", "bad")}
    data = with_texts(two, purpose="practice")
    study = store(replace(data, topics=(*data.topics, make.written_topic("t2", round="1"))))
    judge = Person(study, "j", "judge")
    first = min(two, key=lambda name: judge.page.text.index(two[name]))
    judge.submit(grades=["3", "1", "80", "20", "1", "2", "a"])
    a, b = judge.open(judge.url).page.text.split("<section>")[1:]
    for words in (two[first], f"the {first} text", "Well.", "80.", "1 of 2", "it to Text B"):
        assert words in a
    assert all(words in b for words in ("Badly.", "20.", "2 of 2", "You preferred Text A"))


def test_an_imported_answer_is_revised_on_its_own_pairs(store):
    answer = make.ranking("j", "sys-gamma", "sys-alpha", criterion="preference")
    study = store(with_texts(WRITTEN, replace(PREFERENCE, pairs=1), rankings=(answer,)))
    judge = Person(study, "j", "judge")
    judge.open(f"{judge.home}{judge.participant.assignments.get().pk}/")
    (pair,) = pairs_on(judge)
    assert (set(pair), judge.work["grades"]) == (
        set(answer.systems),
        ["ab"[pair.index("sys-gamma")]],
    )
    judge.submit(grades=["tie"])
    assert (pairs_on(judge.open(judge.url)), judge.work["grades"]) == ([pair], ["tie"])


@pytest.mark.parametrize(("criterion", "stored"), [(OVERALL, [[["x", "y"]]]), (PREFERENCE, [])])
def test_equal_texts_leave_nothing_to_compare(store, criterion, stored):
    judge = Person(store(with_texts({"x": "Same.", "y": " Same."}, criterion)), "j", "judge")
    assert "nothing to compare" in judge.page.text
    assert judge.submit(comment="Odd.").status_code == 204
    kept = [r.comment for r in Ranking.objects.all()] + [n.text for n in Note.objects.all()]
    assert kept == ["Odd."]
    assert [ranking.order for ranking in Ranking.objects.all()] == stored
    assert judge.open(judge.url).work["grades"] == []


def test_nothing_tells_an_ordering_from_a_free_text(store):
    ordering = make.system("ours", "dcba", round="1")
    fields = {"extracts": make.topic().extracts, "system_orderings": (ordering,)}
    data = with_texts({"theirs": "<i>One</i>  line.\r\n\r\nTwo."}, COHERENCE, **fields)
    judge = Person(store(data), "j", "judge")
    assert not re.search(
        "data-sentence|data-joins|<mark|<i>", judge.page.text + judge.articles.text
    )
    assert sorted(
        re.findall(r'<p class="written" lang="en" dir="auto">(.{25}|Two)', judge.page.text)
    ) == [
        "&lt;i&gt;One&lt;/i&gt; li",
        "Shops reopened. Crews pum",
        "Two",
    ]
    assert judge.submit(grades=["1", "1"], breaks=[[1], [1]]).status_code == 422


@pytest.mark.parametrize("sources", [True, False])
def test_hidden_sources_never_reach_the_browser(store, sources):
    judge = Person(store(make.criteria_study(COHERENCE, sources=sources)), "j", "judge")
    first = judge.page.text + (judge.articles.text if judge.state["articles"] else "")
    following = judge.submit(grades=["1"] * 3, headers={"HX-Request": "true"})
    for page in (first, following.text):
        assert [words in page for words in ("promised a new", "Coast Post")] == [sources] * 2
