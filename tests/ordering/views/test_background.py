import json
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from evaluation.judging.systems import round_topics
from ordering.learning import background, run
from ordering.learning.material import material_for, transition_basis
from ordering.learning.requests import request_method
from ordering.models import CorpusPiece, MethodOrdering, StoredCorpus
from ordering.text.dependencies import VARIABLE
from ordering.text.registry import _analyser
from ordinate.lifecycle.deletion import delete_study
from studies import corpus
from studies.models import Study
from tests.builders import human, run_background_work, study, topic
from tests.pages import poll

PAGE = "/studies/storms/learning/corpus/"
WORDS = {"a": "Storm.", "b": "Harbour.", "c": "Boats.", "d": "Money."}
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def stored(store, monkeypatch):
    monkeypatch.setattr(background, "PIECE", 200)
    extracts = tuple(corpus.Extract(id=key, text=text) for key, text in WORDS.items())
    return store(study(corpus.Topic(id="t1", extracts=extracts), language="und"))


def upload(client, order, name="news.jsonl"):
    line = json.dumps({"text": " ".join(WORDS[key] for key in order)}) + "\n"
    return client.post(PAGE, {"file": SimpleUploadedFile(name, line.encode() * 9)}, follow=True)


def learned_order():
    request_method(study=Study.objects.get(), method="probabilistic")
    run_background_work()
    return "".join(MethodOrdering.objects.get(method="probabilistic").order)


def test_learning_and_rounds_follow_the_corpus_until_it_is_removed(researcher, stored):
    assert PAGE in researcher.get("/studies/storms/learning/").text
    run_background_work()
    without = learned_order()
    page = upload(researcher, "dbca", "<b>.jsonl")
    assert "Waiting for the worker" in page.text
    assert poll(researcher, page).status_code == 204
    run_background_work()
    assert "In use: <bdi>&lt;b&gt;.jsonl" in poll(researcher, page).text
    assert learned_order() == "dbca"
    choices = ["method:probabilistic", "method:random"]
    (frozen,) = round_topics(stored, choices, round_key="r", progress=lambda *report: None)
    assert {o.system: "".join(o.order) for o in frozen.system_orderings}["probabilistic"] == "dbca"

    upload(researcher, "cadb")
    run_background_work()
    assert learned_order() == "cadb"
    assert StoredCorpus.objects.values_list("articles", "sentences", "pairs").get() == (9, 36, 3)

    assert "study’s own articles</h2>" in researcher.post(f"{PAGE}remove/", follow=True).text
    run_background_work()
    assert learned_order() == without
    assert not CorpusPiece.objects.exists()


def test_a_bad_or_cancelled_upload_leaves_the_corpus_in_use(researcher, stored, monkeypatch):
    upload(researcher, "dbca")
    run_background_work()
    researcher.post(PAGE, {"file": SimpleUploadedFile("bad.jsonl", b'{"body": 1}')})
    run_background_work()
    assert "bad.jsonl, line 1" in researcher.get(PAGE).text
    upload(researcher, "abcd")
    researcher.post(f"{PAGE}cancel/")
    monkeypatch.setattr(background, "LARGEST_BACKGROUND", 10)
    assert "is larger than" in upload(researcher, "abcd").text
    run_background_work()
    assert learned_order() == "dbca"
    assert StoredCorpus.objects.get().learned


def test_an_upload_goes_piece_by_piece_and_its_rest_is_not_counted_again(researcher, stored):
    def interrupt(execute, sql, *rest):
        if sql.startswith('DELETE FROM "ordering_corpuspiece"') and pieces.count() == 1:
            raise KeyboardInterrupt
        return execute(sql, *rest)

    upload(researcher, "dbca")
    pk = StoredCorpus.objects.get().pk
    pieces = CorpusPiece.objects.filter(corpus=pk)
    with connection.execute_wrapper(interrupt), pytest.raises(KeyboardInterrupt):
        background.read_upload(study=stored, progress=lambda *_: None, upload=pk)
    assert pieces.count() == 1
    run_background_work()
    assert list(stored.runs.filter(kind="corpus").values_list("state", flat=True)) == ["done"]
    assert StoredCorpus.objects.values_list("learned", "articles").get() == (True, 9)


def test_a_corpus_in_an_earlier_language_is_set_aside(researcher, stored):
    upload(researcher, "dbca")
    run_background_work()
    stored.language = "pt"
    stored.save()
    assert material_for(stored, study(language="pt")).corpus is None
    assert "Upload it again" in researcher.get(PAGE).text


def test_deleting_the_study_deletes_its_corpus(researcher, stored, owner):
    upload(researcher, "dbca")
    run_background_work()
    upload(researcher, "abcd")
    delete_study(study=stored, confirmation="storms", by=owner)
    assert not CorpusPiece.objects.exists()


def test_the_spacy_model_is_part_of_the_basis(stored, monkeypatch):
    before = transition_basis(stored)
    monkeypatch.setenv(VARIABLE, "another_model")
    assert transition_basis(stored) != before


def test_the_learning_page_names_a_missing_extra(researcher, store, monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    monkeypatch.setattr(run, "_kept", {})
    _analyser.cache_clear()
    store(study(topic(orderings=(human("ann", "abcd"),)), language="ja"))
    run_background_work()
    assert "pip install &quot;.[ja]&quot;" in researcher.get("/studies/storms/learning/").text


def test_an_outsider_gets_nothing(stored, django_user_model):
    outsider = Client()
    outsider.force_login(django_user_model.objects.create_user("outsider"))
    assert outsider.get(PAGE).status_code == upload(outsider, "abcd").status_code == 404
    assert {outsider.post(PAGE + end).status_code for end in ("remove/", "cancel/")} == {404}
