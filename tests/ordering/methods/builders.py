"""Small studies for the tests. Their language has no dictionary: a word is its own lemma."""

import random
from dataclasses import replace

from studies.corpus import Document, Extract, HumanOrdering, Study, Topic

DATES = (
    None,
    "2024-03-01",
    "2024-03-02",
    "2024-03-01T09:30",
    "2024-03-01T18:00",
    "2024-03-01T23:00-08:00",
    "2024-03-02T01:00+09:00",
)


def article(name, *sentences, published=None):
    return Document(id=name, published=published, paragraphs=(sentences,))


def topic_of(documents, topic_id="t", group="", orders=(), **extracts):
    """Each extract is (document id, sentence number), or the text of one without a source."""
    sentences = {document.id: document.sentences for document in documents}

    def extract(name, place):
        if isinstance(place, str):
            return Extract(id=name, text=place)
        source, line = place
        return Extract(id=name, text=sentences[source][line - 1], document=source, sentence=line)

    topic = Topic(
        id=topic_id,
        group=group,
        documents=tuple(documents),
        extracts=tuple(extract(name, place) for name, place in extracts.items()),
    )
    return with_orders(topic, *orders)


def with_orders(topic, *orders):
    people = [HumanOrdering(annotator=f"p{n}", order=tuple(o)) for n, o in enumerate(orders)]
    return replace(topic, orderings=tuple(people))


def study_of(*topics):
    return Study(language="und", topics=topics)


def random_study(seed, topics=4, words=12):
    """Mixed dates, extracts without a source, repeated sentences and many ties."""
    draw = random.Random(seed)

    def sentence():
        return " ".join(f"w{draw.randrange(words)}" for _ in range(draw.randrange(5))) + "."

    def topic(number):
        documents = [
            article(
                f"d{n}",
                *[sentence() for _ in range(draw.randint(1, 6))],
                published=draw.choice(DATES),
            )
            for n in range(draw.randint(0, 4))
        ]
        places = [(d.id, line + 1) for d in documents for line in range(len(d.sentences))]
        places += [sentence(), sentence()]
        extracts = {name: draw.choice(places) for name in "abcdefg"[: draw.randint(1, 7)]}
        orders = [draw.sample(list(extracts), len(extracts)) for _ in range(draw.randint(0, 2))]
        return topic_of(documents, f"t{number}", f"g{number // 2}", orders, **extracts)

    return study_of(*map(topic, range(topics)))
