"""An SVM sorts extracts into rough parts; each is then chained: Peng, He, Tian, Tian and Wen."""

from collections.abc import Sequence

import numpy as np

from ordering.methods.chains import best_chain
from ordering.methods.material import Material, TopicText
from ordering.methods.method import Method, Orderer
from ordering.methods.options import Option, fraction, names_among, read_options, yes_or_no
from ordering.methods.seeding import topic_generator
from ordering.methods.svm.links import link_weights
from ordering.methods.svm.split import parts_of
from ordering.methods.svm.terms import WORD_CLASSES
from ordering.methods.training import Training, checked_material
from studies.corpus import InputError, Study
from studies.corpus.counting import counted

DEEPEST = 8


def split_accuracy(
    material: Material, study: Study, *, alpha: float = 0.5, depth: int = 1, seed: int = 0
) -> dict[str, float]:
    """The paper's Table 1: by topic id, the share of extracts that the SVM puts in the right part.

    A person's order is cut into 2 ** depth equal parts, and a topic's share is the mean over its
    people. A topic with one extract, or no ordering that counts, is left out.
    """
    classes = read_options(f"svm:alpha={alpha}:depth={depth}", SVM.options)["classes"]
    material = checked_material(study, material)
    scored = [t for t in counted(study).topics if t.orderings and len(t.extracts) > 1]
    shares = {}
    for topic in material.track("Splitting the topics", scored):
        text = material.topic(topic.id)
        generator = topic_generator(seed, topic.id)
        parts = parts_of(text, generator, alpha=alpha, depth=depth, classes=classes)
        # As with the training labels, place n of N is early while n / N is at most a half.
        by_place = (np.arange(1, len(text) + 1) * 2**depth - 1) // len(text)
        right = [parts[text.numbers(person.order)] == by_place for person in topic.orderings]
        shares[topic.id] = float(np.mean(right))
    return shares


def _prepare(
    training: Training, *, alpha: float, depth: int, classes: Sequence[str], xi: bool, svm: bool
) -> Orderer:
    material = training.material
    if len(classes) < len(WORD_CLASSES) and not material.analyser.has_word_classes:
        raise InputError(
            f"svm cannot keep to {'+'.join(classes)}: there is no tagger for the language "
            f"{material.language!r}. Leave out classes=, and every word but the stop words counts."
        )

    def order(topic: TopicText, generator: np.random.Generator) -> list[int]:
        parts = parts_of(topic, generator, alpha=alpha, depth=depth if svm else 0, classes=classes)
        weights = link_weights(topic, classes, xi=xi)
        numbers: list[int] = []
        for part in np.unique(parts):
            members = np.flatnonzero(parts == part)
            numbers += members[best_chain(weights[members][:, members], generator)].tolist()
        return numbers

    return order


def _depth(text: str) -> int:
    if text not in map(str, range(1, DEEPEST + 1)):
        raise ValueError(f"Write a whole number from 1 to {DEEPEST}.")
    return int(text)


SVM = Method(
    name="svm",
    summary="Sorts sentences into early and late with an SVM, then chains each half by likeness.",
    prepare=_prepare,
    options=(
        Option(
            name="alpha",
            default="0.5",
            help="The share of an article, from either end, that trains the early and late class.",
            read=fraction,
        ),
        Option(name="depth", default="1", help="How many times to halve.", read=_depth),
        Option(
            name="classes",
            default="+".join(WORD_CLASSES),
            help="The word classes that count, joined by +.",
            read=lambda text: names_among(text, WORD_CLASSES),
        ),
        Option(
            name="xi",
            default="yes",
            help="With no, links are weighed by the cosine alone, without ξ.",
            read=yes_or_no,
        ),
        Option(
            name="svm",
            default="yes",
            help="With no, nothing is halved: all the sentences form one chain.",
            read=yes_or_no,
        ),
    ),
)
