import numpy as np
import pytest

from ordering.methods import Material, order_topics
from ordering.methods.probabilistic import transition_scores
from tests.ordering.methods.builders import article, study_of, topic_of

STORY = [article("d", "rain.", "flood.", "repair.")]


def test_the_likeliest_chain():
    # A seen pair keeps 1/2. The rest goes by add-one counts: unknown 1, rain 1, flood 2, repair 2.
    study = study_of(topic_of(STORY, a="repair.", b="rain.", c="flood."))
    scores = np.exp(transition_scores(Material(study).topic("t")))
    off_diagonal = scores[~np.eye(3, dtype=bool)]
    assert off_diagonal == pytest.approx([1 / 6, 1 / 3, 1 / 4, 1 / 2, 1 / 2, 1 / 8])
    assert order_topics(study, "probabilistic") == {"t": ("b", "c", "a")}


def test_a_sentence_without_words_does_not_part_a_likely_pair():
    study = study_of(topic_of(STORY, a="flood.", b="...", c="rain."))
    for seed in range(5):
        assert "ca" in "".join(order_topics(study, "probabilistic", seed=seed)["t"])
