from dataclasses import replace

import pytest

from evaluation.stats import kendall_tau
from ordering.models import MethodOrdering
from tests.builders import human, run_background_work, study, topic

DATA = study(
    topic("t1", orderings=(human("<b>ann", "abcd"), human("bob", "dbca"))),
    topic("t2", orderings=(human("bob", "badc"),)),
    topic("short", extracts=topic().extracts[:1]),
)


@pytest.fixture
def storms(store):
    return store(DATA)


def address(storms, key="t1", method="hedge"):
    return f"/studies/storms/topics/{storms.topics.get(key=key).pk}/why/?method={method}"


def worked_out(researcher, page):
    assert "Waiting for the worker" in researcher.get(page).text
    run_background_work()
    return researcher.get(page)


@pytest.mark.parametrize("method", ["hedge", "ensemble", "random"])
def test_the_page_shows_the_stored_order_against_peoples(researcher, storms, method):
    response = worked_out(researcher, address(storms, method=method))
    stored = MethodOrdering.objects.get(topic__key="t1", method=method).order
    texts = {extract.id: extract.text for extract in topic().extracts}
    assert [s["text"] for s in response.context["sentences"]] == [texts[key] for key in stored]
    taus = [person["tau"] for person in response.context["people"]]
    assert taus == [kendall_tau(stored, order) for order in ("abcd", "dbca")]
    placed = [step["placed"]["id"] for step in response.context["candidates"]]
    assert placed == ([] if method == "random" else stored[:-1])
    assert "&lt;b&gt;ann" in response.text
    assert not storms.runs.filter(state="queued").exists()


def test_a_changed_study_is_worked_out_again_on_request(researcher, storms):
    page = address(storms)
    assert "has changed" not in worked_out(researcher, page).text
    storms.participants.filter(key="bob").update(excluded="Careless")
    assert "has changed" in researcher.get(page).text
    researcher.post(page)
    response = worked_out(researcher, page)
    assert "has changed" not in response.text
    assert [voter["weight"] for voter in response.context["voters"]] == pytest.approx([0.2] * 5)
    assert len(response.context["people"]) == 1


def test_a_topic_that_nobody_ordered_is_explained_too(researcher, store):
    storms = store(replace(DATA, topics=(topic("t1"),)))
    page = worked_out(researcher, address(storms)).text
    assert "No ordering by a person" in page
    assert "Step by step" in page


def test_there_is_nothing_to_explain_in_one_extract_or_an_unknown_method(researcher, storms):
    assert "Nothing to order yet" in researcher.get(address(storms, "short")).text
    assert researcher.get(address(storms, method="oracle")).status_code == 404
    assert not storms.runs.filter(kind="explain").exists()
    listed = researcher.get("/studies/storms/why/").context["page"]
    assert [each.key for each in listed] == ["t1", "t2"]


def test_an_outsider_starts_nothing(storms, client, django_user_model):
    client.force_login(
        django_user_model.objects.create_user("other"), "django.contrib.auth.backends.ModelBackend"
    )
    assert client.get(address(storms)).status_code == 404
    assert not storms.runs.filter(kind="explain").exists()
