import json
from dataclasses import replace

import pytest

from evaluation.judging.rounds import open_round
from evaluation.models import FrozenText
from evaluation.reports import FORMATS, build_report, score_systems
from evaluation.results.downloads import report_recipe
from evaluation.results.snapshots import Choice
from ordering.learning.history import load_history
from ordering.methods import order_topics
from ordering.models import MethodOrdering
from studies.corpus import InputError
from studies.people.exclusion import count_again, exclude
from studies.work.pools import ordering_pool
from tests import builders
from tests.builders import human, run_background_work, topic
from tests.monitored import monitored
from tests.pages import poll


def as_if_they_never_came(*people):
    data = monitored()
    topics = tuple(
        replace(
            each,
            orderings=tuple(o for o in each.orderings if o.annotator not in people),
            grades=tuple(g for g in each.grades if g.judge not in people),
        )
        for each in data.topics[:3]
    )
    return replace(data, topics=topics)


def test_exclusion_frees_places_is_logged_once_and_can_be_undone(store, owner):
    study = store(monitored())
    cat, task = (
        study.participants.get(key="cat"),
        ordering_pool(study).tasks.filter(topic__key="t1"),
    )
    for reason in (" \n", "a\0b"):
        with pytest.raises(InputError, match="reason"):
            exclude(participant=cat, reason=reason, by=owner)
    for _ in range(2):
        exclude(participant=cat, reason=" Too fast ", by=owner)
    assert task.get().taken == 2
    for _ in range(2):
        count_again(participant=cat, by=owner)
    assert task.get().taken == 3
    log = cat.exclusions.values_list("excluded", "reason", "by")
    assert list(log) == [(True, "Too fast", owner.pk), (False, "", owner.pk)]


def test_reports_are_as_if_the_excluded_and_the_controls_were_not_there(store, owner):
    study = store(monitored("lee"))
    exclude(participant=study.participants.get(key="cat"), reason="Too fast", by=owner)
    clean = as_if_they_never_came("cat", "lee")
    expected = json.loads(FORMATS["json"].render(build_report(clean)))
    notice = "People excluded, whose answers are left out: 2."
    found = json.loads(b"".join(report_recipe(study, "json", Choice()).chunks(study)))
    assert found["notices"].pop().startswith("Human anchor texts whose author is excluded: 3.")
    assert found == expected | {
        "excluded_people": 2,
        "excluded_anchors": 3,
        "notices": [notice],
    }
    assert notice in b"".join(report_recipe(study, "csv", Choice()).chunks(study)).decode()
    assert score_systems(monitored("cat", "lee")) == score_systems(clean)


def outvoted(*, purpose="main"):
    """Two people outvote one, unless they do not count."""
    orderings = (human("ann", "abcd"), human("bob", "dcab"), human("cat", "dcab"))
    fields = {"purpose": purpose, "reference": tuple("abcd"), "orderings": orderings}
    return builders.study(*(topic(f"t{n}", **fields) for n in range(6)), topic("new"))


@pytest.mark.django_db(transaction=True)
def test_exclusion_reaches_learning_and_can_be_undone(store, owner):
    study = store(outvoted())
    people = study.participants.exclude(key="ann")

    def learned():
        run_background_work()
        order = MethodOrdering.objects.get(method="hedge", topic__key="new").order
        return len(load_history(study).orderings), order

    before = learned()
    for person in people:
        exclude(participant=person, reason="Careless", by=owner)
    after = learned()
    assert after == (6, list("abcd"))
    assert before[0] == 18
    assert before[1] != after[1]
    for person in people:
        count_again(participant=person, by=owner)
    assert learned() == before


def test_nothing_is_learned_from_the_checks_of_a_training_file():
    data = builders.study(topic("new"))
    untrained = order_topics(data, "hedge")
    assert order_topics(data, "hedge", train=outvoted(purpose="check")) == untrained
    assert order_topics(data, "hedge", train=outvoted()) != untrained


@pytest.mark.django_db(transaction=True)
def test_a_new_round_has_no_excluded_anchor_and_does_not_count_its_controls(store, researcher):
    study = store(monitored("bob", "cat"))
    round_ = open_round(
        study=study,
        title="",
        layout="side-by-side",
        judges_per_topic=2,
        systems=["method:random", "human"],
    )
    run_background_work()
    texts = FrozenText.objects.filter(task__pool=round_.pool)
    assert list(texts.filter(system="human").values_list("author", flat=True)) == ["ann"] * 3
    for key in ("practice", "check"):
        orders = dict(texts.filter(task__topic__key=key).values_list("system", "order"))
        assert orders.keys() == {"reference", "scrambled"}
        assert orders["reference"] == list("abcd") != orders["scrambled"]
    page = researcher.get(f"/studies/storms/rounds/{round_.pk}/")
    assert page.context["contents"].systems == ["random", "human"]
    purposes = sorted(task.topic.purpose for task, _ in page.context["rows"])
    assert purposes == ["check", "main", "main", "main", "practice"]
    assert page.context["status"].coverage.wanted == 6


@pytest.mark.parametrize("page", ["annotators", "judges", "systems", "learning", "coverage"])
def test_live_pages_notice_an_exclusion(store, researcher, owner, page):
    study = store(monitored())
    shown = researcher.get(f"/studies/storms/{page}/")
    assert poll(researcher, shown).status_code == 204
    exclude(participant=study.participants.get(key="lee"), reason="Careless", by=owner)
    assert poll(researcher, shown).status_code == 200
