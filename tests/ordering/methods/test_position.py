from ordering.methods import order_topics
from tests.ordering.methods.builders import article, study_of, topic_of


def test_by_sentence_number_then_date_and_without_a_source_last():
    new = article("d1", "one.", "two.", "three.", published="2024-03-02")
    old = article("d2", "four.", "five.", published="2024-03-01")
    topic = topic_of([new, old], a="stray.", b=("d1", 3), c=("d1", 1), d=("d2", 2), e=("d2", 1))
    for seed in range(5):
        assert order_topics(study_of(topic), "position", seed=seed) == {"t": tuple("ecdba")}
