"""Studies that the desks' tests open."""

from django.conf import settings

from studies import corpus
from studies.corpus.model import Round
from tests import builders as make

SYSTEMS = {"forwards": "abcd", "backwards": "dcba", "mixed": "badc"}
MARKUP = '<img src=x alt=planted></p></script></textarea> &amp; "{number}"'


def judged_topic(key="t1", **fields):
    orderings = tuple(make.system(name, order, round="1") for name, order in SYSTEMS.items())
    return make.topic(key, system_orderings=orderings, **fields)


def judged_study(*topics, layout="side-by-side", **fields):
    topics = topics or (judged_topic("t1"), judged_topic("t2"))
    return make.study(*topics, rounds=(Round(id="1", open=True, layout=layout),), **fields)


def written_in(language, sentence, title, **fields):
    """One topic for both desks, each of whose four sentences starts with `sentence`."""
    texts = {key: f"{sentence}{number}" for number, key in enumerate("abcd", start=1)}
    article = corpus.Document(
        id="d1", title=title, source=title, paragraphs=(tuple(texts.values()),)
    )
    extracts = tuple(
        corpus.Extract(id=key, text=text, document="d1", sentence=number)
        for number, (key, text) in enumerate(texts.items(), start=1)
    )
    topic = judged_topic(title=title, documents=(article,), extracts=extracts)
    return judged_study(topic, language=language, **fields)


def long_list(count):
    extracts = tuple(
        corpus.Extract(id=f"e{n}", text=f"Crew {n} pumped out a street.") for n in range(count)
    )
    return make.study(make.topic(extracts=extracts))


def demo():
    return corpus.read_study(settings.ASSETS_DIR / "fixtures" / "demo-en.json")
