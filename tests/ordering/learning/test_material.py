from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.judging.rounds import open_round
from evaluation.records import snapshot
from evaluation.results.experiments import start_experiment
from evaluation.results.explanations import request_explanation
from ordering.learning import material, run
from ordering.learning.background import receive_background
from ordering.learning.requests import request_method
from ordering.methods import METHODS, order_topics
from ordering.models import MethodOrdering, StoredAnalysis
from ordering.text.analyser import WordAnalyser
from ordinate.backups.tables import kept_tables
from ordinate.lifecycle.corrections import correct_topic
from ordinate.lifecycle.deletion import delete_study
from ordinate.lifecycle.topics import delete_topic
from studies.corpus import Document, Extract
from studies.corpus.model import Selection
from studies.models import Run
from tests.builders import human, run_background_work, study, topic
from tests.pages import add_ordering


def own_topic(key, **fields):
    """Each of its sentences names it, and one extract is in no article."""
    common = topic(key)
    documents = tuple(
        replace(each, paragraphs=tuple(tuple(f"{key} {s}" for s in p) for p in each.paragraphs))
        for each in common.documents
    )
    *found, _ = (replace(each, text=f"{key} {each.text}") for each in common.extracts)
    extracts = (*found, Extract(id="d", text=f"{key} Nobody was hurt."))
    return replace(common, documents=documents, extracts=extracts, **fields)


@pytest.fixture
def analysed(monkeypatch):
    """Gives the topics whose sentences reached the analyser since it was last asked."""
    sentences = []
    for name in ("tokens", "nouns_and_verbs"):
        real = getattr(WordAnalyser, name)
        monkeypatch.setattr(
            WordAnalyser, name, lambda self, s, real=real: sentences.append(s) or real(self, s)
        )

    def topics():
        seen = {sentence.split()[0] for sentence in sentences}
        sentences.clear()
        return seen

    return topics


@pytest.fixture
def stored(store):
    people = {"orderings": (human("ann", "abcd"), human("bob", "bacd"))}
    return store(study(own_topic("t1", **people), own_topic("t2", **people), own_topic("t3")))


def work_after_a_restart():
    run._kept.clear()
    run_background_work()
    assert set(Run.objects.values_list("state", "error")) == {("done", "")}


def train(stored, progress=lambda *_: None):
    run._kept.clear()
    run.learn(study=stored, progress=progress)


def test_after_a_restart_no_kind_of_run_analyses_text_again(stored, analysed):
    work_after_a_restart()
    assert analysed() == {"t1", "t2", "t3"}
    add_ordering(stored, "t3", "cy", "dcba")
    run.request_learning(study=stored)
    work_after_a_restart()
    others = [name for name in METHODS if name not in (*run.retrained_methods(), "language-model")]
    others += ["hedge:vectors=frequency", "probabilistic:terms=all"]
    for method in others:
        request_method(study=stored, method=method)
    work_after_a_restart()
    start_experiment(study=stored, methods=["hedge", "ensemble", "svm"], seed=0)
    for method in ("hedge", "ensemble"):
        request_explanation(topic=stored.topics.first(), method=method)
    systems = ["method:hedge", "method:precedence"]
    open_round(study=stored, title="", layout="side-by-side", judges_per_topic=1, systems=systems)
    work_after_a_restart()
    assert {"learn", "train", "experiment", "explain", "freeze"} <= {
        r.kind for r in Run.objects.all()
    }
    assert analysed() == set()

    data = snapshot(stored, whole=True)
    for method in ("hedge", "ensemble", *others):
        rows = MethodOrdering.objects.filter(method=method).values_list("topic__key", "order")
        assert {key: tuple(order) for key, order in rows} == order_topics(data, method), method


def test_picked_sentences_and_background_articles_are_not_analysed_again(store, analysed):
    pick = Selection(annotator="ann", order=(("d2", 1), ("d1", 3)))
    stored = store(
        study(replace(own_topic("t1"), extracts=(), selections=(pick,)), own_topic("t2"))
    )
    work_after_a_restart()
    assert analysed() == {"t1", "t2"}
    file = SimpleUploadedFile("news.jsonl", b'{"text": "Far storms hit. Far boats sank."}')
    receive_background(study=stored, file=file)
    work_after_a_restart()
    assert analysed() == {"Far"}
    train(stored)
    assert analysed() == set()


def test_a_corrected_topic_is_analysed_again_alone(stored, analysed):
    train(stored)
    analysed()
    correct_topic(
        topic=stored.topics.get(key="t2"), extracts=[{"key": "d", "text": "t2 Two died."}]
    )
    train(stored)
    assert analysed() == {"t2"}
    train(stored)
    assert (analysed(), StoredAnalysis.objects.count()) == (set(), 3)


def test_another_language_or_analyser_reads_everything_again(stored, analysed, monkeypatch):
    train(stored)
    analysed()
    stored.language = "pt"
    train(stored)
    assert analysed() == {"t1", "t2", "t3"}
    monkeypatch.setattr(material, "analyser_edition", lambda language: "next")
    train(stored)
    assert (analysed(), StoredAnalysis.objects.count()) == ({"t1", "t2", "t3"}, 3)


def test_a_training_cut_short_keeps_what_it_had_analysed(stored, analysed):
    def stop(step, done, total):
        if (step, done) == ("Analysing the text", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(stored, stop)
    assert analysed() == {"t1", "t2"}
    train(stored)
    assert analysed() == {"t3"}


def test_it_is_stored_as_it_goes_and_not_for_a_topic_deleted_meanwhile(stored, monkeypatch):
    monkeypatch.setattr(material, "BYTES_PER_WRITE", 1)
    rows = []

    def delete(step, done, total):
        if step == "Analysing the text":
            rows.append(StoredAnalysis.objects.count())
            if done == 1:
                delete_topic(topic=stored.topics.get(key="t3"))

    train(stored, delete)
    assert rows == [0, 1, 2, 2]


def test_a_parsers_dependencies_are_kept_too(stored, monkeypatch):
    parsed = []

    def pairs(sentences):
        parsed.extend(sentences)
        return [frozenset([" ".join(each.split()[1:3])]) for each in sentences]

    plain = "ordering.methods.framework.material"
    monkeypatch.setattr(f"{plain}.model_for", lambda language: "parser")
    monkeypatch.setattr(f"{plain}.parser_named", lambda name: SimpleNamespace(pairs=pairs))
    train(stored)
    assert len(parsed) == 3 * 7
    again = material.material_for(stored, snapshot(stored, whole=True))
    assert again.extract_features(again.topic("t1"))[0] >= {"storm", "A storm"}
    assert again.transitions.probabilities(["A storm"], ["Waves broke", "Boats sank"]).argmax() == 0
    assert len(parsed) == 3 * 7


def test_articles_without_words_are_kept(store, analysed):
    blank = replace(own_topic("t1"), documents=(Document(id="d1"),), extracts=())
    signs = topic(
        "t2", documents=(), extracts=(Extract(id="a", text="?"), Extract(id="b", text="!"))
    )
    stored = store(study(blank, signs))
    train(stored)
    assert analysed() == {"?", "!"}
    train(stored)
    assert analysed() == set()


def test_it_is_in_no_backup_and_goes_with_its_topic_or_study(stored, owner):
    assert StoredAnalysis not in kept_tables(apps).values()
    train(stored)
    delete_topic(topic=stored.topics.get(key="t3"))
    assert StoredAnalysis.objects.count() == 2
    delete_study(study=stored, confirmation="storms", by=owner)
    assert not StoredAnalysis.objects.exists()
