"""People's orderings as a learning method receives them, and which it must leave out."""

from collections import defaultdict
from dataclasses import dataclass

from ordering.methods.material import Material
from studies.corpus import InputError, Study
from studies.corpus.counting import counted


@dataclass(frozen=True)
class Example:
    """One person's ordering of a topic in `Training.material`."""

    group: str
    topic_id: str
    order: tuple[str, ...]


@dataclass(frozen=True)
class Training:
    material: Material
    examples: tuple[Example, ...] = ()
    # The groups that also occur in the study being ordered.
    shared_groups: frozenset[str] = frozenset()

    def left_out(self, group: str) -> str | None:
        """The group whose examples must play no part in ordering a topic of `group`."""
        return group if group in self.shared_groups else None


def checked_material(study: Study, material: Material | None) -> Material:
    """The caller's material, once it is seen to fit the study, or else a new one."""
    if material is None:
        return Material(study)
    if not material.covers(study):
        raise InputError("The material was made from other text. Make a new Material(study).")
    return material


def training_for(study: Study, material: Material, train: Study | None) -> Training:
    """What may be learned from `train`, or else from `study` itself, to order `study`."""
    if train is None or train is study:
        return Training(material, _examples(study), frozenset(t.group for t in study.topics))
    # Ids such as "t1" recur in unrelated studies, so an id alone does not make a group shared.
    ours, theirs = _texts_by_group(study), _texts_by_group(train)
    shared = frozenset(group for group in ours if ours[group] & theirs[group])
    corpus = material.corpus if material.corpus and material.corpus.suits(train.language) else None
    trained_on = Material(train, corpus=corpus, progress=material.progress)
    return Training(trained_on, _examples(train), shared)


def _examples(study: Study) -> tuple[Example, ...]:
    examples = [
        Example(topic.group, topic.id, ordering.order)
        for topic in counted(study).topics
        for ordering in topic.orderings
    ]
    return tuple(sorted(examples, key=lambda example: (example.topic_id, example.order)))


def _texts_by_group(study: Study) -> dict[str, set[str]]:
    texts: dict[str, set[str]] = defaultdict(set)
    for topic in study.topics:
        texts[topic.group].update(extract.text for extract in topic.extracts)
        for document in topic.documents:
            texts[topic.group].update(document.sentences)
    return texts
