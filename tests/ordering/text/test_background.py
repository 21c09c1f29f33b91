import json
import random
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from ordering.methods import Material, order_topics, read_corpus
from ordering.text import transitions
from ordering.text.background import learn_background, pack_background, unpack_background
from ordering.text.transitions import TransitionModel
from studies.corpus import InputError, dump_study
from tests.ordering.methods.builders import study_of, topic_of

STUDY = study_of(topic_of([], a="Quake.", b="Rescue.", c="Repair."))


def corpus_file(folder, text):
    path = folder / "news.jsonl"
    path.write_text((json.dumps({"text": text}) + "\n") * 8, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("text", "order"), [("Quake. Rescue. Repair.", "abc"), ("Repair. Quake. Rescue.", "cab")]
)
def test_the_corpus_decides_the_order(tmp_path, capsys, text, order):
    path, study = corpus_file(tmp_path, text), tmp_path / "study.json"
    material = Material(STUDY, corpus=read_corpus(path, language="und"))
    assert order_topics(STUDY, "probabilistic", material=material) == {"t": tuple(order)}
    study.write_text(dump_study(STUDY), encoding="utf-8")
    call_command("order", str(study), "--method", "probabilistic", "--corpus", str(path))
    assert json.loads(capsys.readouterr().out)["topics"][0]["orderings"][0]["order"] == list(order)


def test_unusable_corpora(tmp_path):
    with pytest.raises(InputError, match="no article with two sentences"):
        read_corpus(corpus_file(tmp_path, "Alone."), language="und")
    with pytest.raises(InputError, match="read as 'xx'"):
        Material(STUDY, corpus=read_corpus(corpus_file(tmp_path, "One. Two."), language="xx"))
    (tmp_path / "s.json").write_text(dump_study(STUDY), encoding="utf-8")
    with pytest.raises(CommandError, match="absent: cannot be read"):
        call_command("order", str(tmp_path / "s.json"), "--method=hedge", "--corpus=absent")


def test_packing_changes_no_probability():
    corpus = learn_background(["Ça marche. Rain fell. Rain stopped."] * 3, name="c", language="und")
    copy, words = unpack_background(pack_background(corpus)), [*corpus.pairs.vocabulary, "unknown"]
    assert (copy.language, copy.articles, copy.sentences) == ("und", 3, 9)
    np.testing.assert_array_equal(
        copy.transitions.probabilities(words, words), corpus.transitions.probabilities(words, words)
    )


@pytest.mark.parametrize("batch", [300, transitions.BATCH])
@pytest.mark.parametrize("most", [1, 200, 1500])
def test_the_cap_drops_the_rarest_pairs_and_changes_no_other(monkeypatch, batch, most):
    draw = random.Random(0)
    words, zipf = [f"w{n}" for n in range(200)], [1 / n for n in range(1, 201)]
    documents = [[frozenset(draw.choices(words, zipf, k=6)) for _ in range(20)] for _ in range(30)]
    true = Counter(p for d in documents for a, b in pairwise(d) for p in product(a, b))
    whole = TransitionModel(documents)
    monkeypatch.setattr(transitions, "BATCH", batch)
    monkeypatch.setattr(transitions, "MOST_PAIRS", most)
    pairs = transitions.count_pairs(documents)
    assert pairs.least_count == true.most_common()[most][1] + 1

    words = [*pairs.vocabulary, "unknown"]
    kept = np.array([[true[a, b] >= pairs.least_count for b in words] for a in words])
    assert kept.sum() == pairs.counts.size <= most
    table = TransitionModel(pairs).probabilities(words, words)
    assert (table > 0).all()
    np.testing.assert_allclose(table.sum(axis=1), 1)
    np.testing.assert_allclose(table[kept], whole.probabilities(words, words)[kept])


def test_the_limits_on_words(monkeypatch):
    documents = [[frozenset("ab"), frozenset("ac")]]
    monkeypatch.setattr(transitions, "MOST_DISTINCT_WORDS", 2)
    assert list(transitions.count_pairs(documents).vocabulary) == ["a", "b"]
    monkeypatch.setattr(transitions, "MOST_WORDS", 5)
    with pytest.raises(InputError, match="more than 5 nouns and verbs"):
        transitions.count_pairs(documents * 2)
