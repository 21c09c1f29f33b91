from ordering.methods import order_topics
from tests.ordering.methods.builders import article, study_of, topic_of


def ordered(*articles, method="precedence"):
    """The articles are a day apart. Their last sentences are the extracts a, b, c and so on."""
    documents = [
        article(name, *sentences, published=f"2024-03-0{day}")
        for day, (name, sentences) in enumerate(zip("abcd", articles, strict=False), 1)
    ]
    topic = topic_of(documents, **{d.id: (d.id, len(d.sentences)) for d in documents})
    return "".join(order_topics(study_of(topic), method)["t"])


def test_background_moves_ahead_of_the_sentence_that_needs_it():
    # b is 1 from a, but 1 − 2/√6 from c, which opens its article and so needs nothing.
    assert ordered(["storm hits."], ["dam breaks.", "town floods."], ["dam breaks today."]) == "acb"


def test_background_already_given_moves_nothing():
    assert ordered(["dam breaks."], ["dam breaks.", "town floods."], ["dam breaks today."]) == "abc"


def test_the_background_may_need_its_own():
    # a to b is 0 and b to c is 1 − 1/√2: shorter than a's 1 to the empty summary.
    assert ordered(["dam.", "flood."], ["rain.", "dam."], ["rain falls."]) == "cba"


def test_articles_on_one_subject_stay_together():
    # The first and last are 1 − 2/√6 = 0.18 apart.
    articles = ["storm coast."], ["vote count."], ["storm coast wind."]
    assert ordered(*articles) == "acb"
    assert ordered(*articles, method="precedence:distance=0.1") == "abc"


def test_a_later_sentence_of_the_same_article_supplies_nothing():
    documents = [article("d", "dam breaks.", "town floods.", "dam breaks again.")]
    study = study_of(topic_of(documents, a=("d", 3), b=("d", 2)))
    assert order_topics(study, "precedence") == {"t": ("b", "a")}
