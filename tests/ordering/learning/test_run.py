from dataclasses import replace

import pytest

from evaluation.records import snapshot
from ordering.learning import run
from ordering.learning.history import load_history
from ordering.methods import METHODS, hedge, order_topics
from ordering.models import Losses, MethodOrdering
from studies.corpus import InputError, read_study
from studies.records import store_topics
from tests.builders import human, study, topic
from tests.conftest import ROOT
from tests.pages import add_ordering, revise_ordering


@pytest.fixture
def stored(store):
    run._kept.clear()
    people = (human("ann", "abcd"), human("bob", "bacd"))
    return store(study(topic("t1", orderings=people), topic("t2", orderings=people[:1])))


def learn(stored):
    return run.learn(study=stored, progress=lambda step, done, total: None)


def stored_orders(method):
    rows = MethodOrdering.objects.filter(method=method).values_list("topic__key", "order")
    return {key: tuple(order) for key, order in rows}


def test_stores_losses_and_the_orders_that_the_api_gives(stored):
    quick = ["random", "chronological", "position", "hedge", "ensemble"]
    assert learn(stored) == {"losses": 3, "orders": 2 * len(quick)}
    # Bob turns one pair of six against the dates.
    assert load_history(stored).losses[:, 0] == pytest.approx([0, 1 / 6, 0])
    for method in quick:
        assert stored_orders(method) == order_topics(snapshot(stored, whole=True), method)


def test_methods_that_are_slow_or_lack_something_are_skipped(stored, monkeypatch):
    def refuse(training):
        raise InputError("The study lacks something.")

    learn(stored)
    assert len(stored_orders("random")) == len(stored_orders("position")) == 2
    for name, change in [("random", {"prepare": refuse}), ("position", {"slow": True})]:
        monkeypatch.setitem(METHODS.built_in, name, replace(METHODS[name], **change))
    run._kept.clear()
    learn(stored)
    assert stored_orders("random") == stored_orders("position") == stored_orders("bottom-up") == {}
    assert stored_orders("hedge")


def test_running_again_writes_nothing_even_in_a_new_worker(stored):
    learn(stored)
    rows = list(MethodOrdering.objects.order_by("pk").values())
    run._kept.clear()
    assert learn(stored) == {"losses": 0, "orders": 0}
    assert list(MethodOrdering.objects.order_by("pk").values()) == rows


@pytest.mark.parametrize("restart", [False, True])
def test_a_new_ordering_computes_only_its_own_losses(stored, monkeypatch, restart):
    learn(stored)
    if restart:
        run._kept.clear()
    scored, real = [], hedge.loss
    monkeypatch.setattr(
        hedge, "loss", lambda votes, order: scored.append(order) or real(votes, order)
    )
    add_ordering(stored, "t2", "cy", "dcba")
    assert learn(stored)["losses"] == 1
    assert scored == [[3, 2, 1, 0]] * 5
    for method in ("hedge", "ensemble"):
        assert stored_orders(method) == order_topics(snapshot(stored, whole=True), method)


def test_a_revision_replaces_its_losses(stored):
    learn(stored)
    revise_ordering(stored, "t1", "ann", "dcba")
    learn(stored)
    assert Losses.objects.count() == 3
    assert load_history(stored).losses[:, 0] == pytest.approx([1 / 6, 0, 1])


def test_orderings_retrain_the_other_topics_and_never_their_own(store):
    taught, other = read_study(ROOT / "fixtures" / "demo-en.json").topics[:2]
    bare = {"orderings": (), "system_orderings": (), "grades": (), "notes": ()}
    stored = store(study(replace(taught, **bare), replace(other, **bare)))
    learn(stored)
    before = stored_orders("hedge")
    for n in range(12):
        add_ordering(stored, taught.id, f"p{n}", stored_orders("chronological")[taught.id][::-1])
    learn(stored)
    after = stored_orders("hedge")
    assert after[taught.id] == before[taught.id]
    assert after[other.id] != before[other.id]


def test_new_text_language_or_version_makes_all_losses_stale(stored, monkeypatch):
    learn(stored)
    store_topics(study=stored, topics=[topic("t3")])
    assert learn(stored)["losses"] == 3
    stored.language = "pt"
    assert learn(stored)["losses"] == 3
    monkeypatch.setattr(run, "VERSION", "next")
    assert learn(stored)["losses"] == 3
    assert Losses.objects.count() == 3


def test_an_ordering_of_one_extract_teaches_nothing_and_is_not_waited_for(store):
    single = replace(topic(), extracts=topic().extracts[:1], orderings=(human("ann", "a"),))
    stored = store(study(single))
    assert [learn(stored)["losses"], learn(stored)["losses"]] == [1, 0]
    history = load_history(stored)
    assert (history.orderings, history.waiting) == ([], 0)


def test_only_the_last_two_studies_stay_in_memory(stored, store):
    second, third = store(study(), "second"), store(study(), "third")
    for each in (stored, second, stored, third):
        learn(each)
    assert list(run._kept) == [stored.pk, third.pk]
