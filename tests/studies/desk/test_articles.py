import gzip

import pytest

from ordinate.lifecycle.corrections import correct_topic
from studies.models import Link, Study
from tests.participants import Person, judging_study, ordering_study


@pytest.fixture
def study(store):
    return store(ordering_study())


def test_the_browser_may_keep_them_and_a_proxy_may_not(study):
    ann = Person(study, "ann")
    plain = ann.articles
    packed = ann.client.get(ann.state["articles"], headers={"Accept-Encoding": "gzip, br"})
    assert f'href="{ann.state["articles"]}"' in ann.page.text
    assert plain.text.startswith('<section class="sources"')
    assert gzip.decompress(packed.content) == plain.content
    for response in (plain, packed):
        assert response["Cache-Control"] == "private, max-age=2592000, immutable"
        assert response["Vary"] == "Accept-Encoding"
        assert ann.state["articles"].endswith(f"/{response['Ordinate-Digest']}/")
        assert not response.cookies


def test_no_other_text_is_served_under_a_digest(study):
    ann = Person(study, "ann")
    before = ann.state["articles"]
    in_japanese = ann.client.get(before, headers={"Accept-Language": "ja"})
    topic = ann.assignment.task.topic
    correct_topic(topic=topic, documents=[{"key": topic.documents.first().key, "title": "Mended"}])
    for response in (in_japanese, ann.articles):
        assert (response.status_code, response.content) == (409, b"")
        assert "no-store" in response["Cache-Control"]
    assert ann.open().state["articles"] != before
    assert "Mended" in ann.articles.text


@pytest.mark.parametrize(
    ("bar", "status"),
    [
        (lambda study, ann: Link.objects.update(revoked=study.created), 403),
        (lambda study, ann: Study.objects.update(consent="May we keep your answers?"), 404),
        (lambda study, ann: Study.objects.update(status="closed"), 404),
        (lambda study, ann: ann.note("skip"), 404),
    ],
)
def test_whoever_cannot_open_the_task_cannot_read_them(study, bar, status):
    ann = Person(study, "ann")
    bar(study, ann)
    assert ann.articles.status_code == status
    assert "no-store" in ann.articles["Cache-Control"]


def test_those_of_anothers_turn_are_not_found(study):
    ann, bob = Person(study, "ann"), Person(study, "bob")
    assert bob.client.get(ann.state["articles"].replace(ann.home, bob.home)).status_code == 404


def test_a_round_that_hides_its_sources_has_none(store):
    study = store(judging_study())
    judge = Person(study, "jo", "judge")
    assert "data-extract" not in judge.articles.text
    assert "sys-" not in judge.articles.text
    study.rounds.update(sources=False)
    assert judge.articles.status_code == 404
    assert judge.open().state["articles"] is None


def test_a_round_shows_the_version_that_it_froze(store):
    judge = Person(store(judging_study()), "jo", "judge")
    frozen, topic = judge.articles.content, judge.assignment.task.topic
    judge.submit(grades=["poor"] * 3)
    correct_topic(topic=topic, documents=[{"key": topic.documents.first().key, "title": "Mended"}])
    assert judge.open(judge.url).articles.content == frozen
