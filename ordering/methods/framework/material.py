"""All that experts and methods see of a study: its analysed text, and orderings to learn from."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ordering.text import Token, analyser_for
from ordering.text.analysis import Analysis, Passage, Rows, distinct
from ordering.text.background import Background
from ordering.text.background_files import Progress
from ordering.text.dependencies import model_for, parser_named
from ordering.text.transitions import TransitionModel, count_analysed_pairs
from studies.corpus import Document, InputError, Study, Topic
from studies.corpus.model import counted
from studies.corpus.selections import selection_topics

T = TypeVar("T")


class Material:
    """The text of a study, analysed on first use and kept.

    It holds no answers, so one instance serves for as long as the text stays the same.
    `progress(step, done, total)` hears of slow steps, and may be replaced at any time.
    `corpus`, background articles from `read_corpus`, replaces the sources in the transition model.
    """

    def __init__(
        self, study: Study, *, corpus: Background | None = None, progress: Progress | None = None
    ) -> None:
        if corpus and not corpus.suits(study.language):
            raise InputError(
                f"The corpus was read as {corpus.language!r}, but the study's language is "
                f"{study.language!r}. Use a corpus in the study's language."
            )
        self.corpus = corpus
        self.language = study.language
        self.progress = progress
        self._topics = {topic.id: TopicText(topic, self) for topic in study.topics}

    @cached_property
    def analyser(self) -> Analysis:
        source = analyser_for(self.language)
        analysis = Analysis(
            lambda passage: list(map(source.tokens, passage)),
            has_word_classes=source.has_word_classes,
        )
        self._fill(analysis, "", lambda topic: topic.passages)
        return analysis

    @cached_property
    def _dependencies(self) -> Analysis:
        """Each pair that the parser finds is held as one token."""
        name = self._parser
        analysis = Analysis(
            lambda passage: [
                [Token(pair, pair) for pair in sorted(pairs)]
                for pairs in parser_named(name).pairs(passage)
            ],
            has_word_classes=False,
        )
        self._fill(analysis, name, self._parsed_passages)
        return analysis

    def _parsed_passages(self, topic: "TopicText") -> list[Passage]:
        if self.corpus and topic.extracts:
            return [tuple(extract.text for extract in topic.extracts)]
        return topic.passages

    def _fill(
        self, analysis: Analysis, parser: str, passages_of: Callable[["TopicText"], list[Passage]]
    ) -> None:
        """Where analysed text is stored, this brings it in. Else it is analysed when asked for."""

    @cached_property
    def transitions(self) -> TransitionModel:
        """From the background articles, else from each distinct source document, once."""
        if self.corpus:
            return self.corpus.transitions
        analysis, articles = self.analyser, self.track("Reading the articles", self.articles)
        if not self._parser:
            return TransitionModel(count_analysed_pairs(analysis, articles, self.progress))

        def features(article: Passage) -> list[frozenset[str]]:
            # Sentences are parsed faster together than one by one.
            self._dependencies.of_passage(article)
            return self.transition_features(article)

        return TransitionModel(map(features, articles))

    @cached_property
    def articles(self) -> list[tuple[str, ...]]:
        """The sentences of each distinct document, sorted so that listing order plays no part."""
        topics = [topic for topic in self._topics.values() if not topic.withdrawn]
        return sorted({d.sentences for topic in topics for d in topic.documents.values()})

    @cached_property
    def _parser(self) -> str:
        return self.corpus.parser if self.corpus else model_for(self.language)

    def transition_features(self, sentences: Sequence[str]) -> list[frozenset[str]]:
        """The sentences as `transitions` knows them."""
        analyses = [self.analyser, self._dependencies] if self._parser else [self.analyser]
        return [frozenset().union(*(a.nouns_and_verbs(s) for a in analyses)) for s in sentences]

    def extract_features(self, topic: "TopicText") -> list[frozenset[str]]:
        """The `transition_features` of a topic's extracts."""
        texts = [extract.text for extract in topic.extracts]
        features = self.analyser.spelt(self.analyser.noun_and_verb_sets(topic.tokens_of(texts)))
        if not self._parser:
            return features
        parsed = self._dependencies.nouns_and_verbs
        return [words | parsed(text) for words, text in zip(features, texts, strict=True)]

    def topic(self, topic_id: str) -> "TopicText":
        if topic_id not in self._topics:
            raise InputError(f"The study has no topic {topic_id!r}.")
        return self._topics[topic_id]

    def admit(self, topics: Iterable[Topic]) -> None:
        """Add topics made of people's selections. Their articles are here already."""
        for topic in topics:
            if topic.id not in self._topics:
                self._topics[topic.id] = TopicText(topic, self)

    def covers(self, study: Study) -> bool:
        """Whether every topic of `study` is here, with the same text."""
        return study.language == self.language and all(
            topic.id in self._topics and self._topics[topic.id].has_text_of(topic)
            for topic in study.topics
        )

    def track(self, step: str, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, and report progress in at most about a hundred calls."""
        stride = len(items) // 100 + 1
        for done, item in enumerate(items):
            if self.progress and done % stride == 0:
                self.progress(step, done, len(items))
            yield item
        if self.progress and items:
            self.progress(step, len(items), len(items))


class TopicText:
    """One topic without its answers. Extracts are numbered from 0 in the order of their ids."""

    def __init__(self, topic: Topic, material: Material) -> None:
        self.material = material
        self.id = topic.id
        self.group = topic.group
        self.withdrawn = bool(topic.withdrawn)
        self.extracts = tuple(sorted(topic.extracts, key=lambda extract: extract.id))
        self.documents = {d.id: d for d in sorted(topic.documents, key=lambda d: d.id)}
        self._kept: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.extracts)

    def has_text_of(self, topic: Topic) -> bool:
        other = TopicText(topic, self.material)
        return (
            self.group == other.group
            and self.withdrawn == other.withdrawn
            and self.extracts == other.extracts
            and self.documents == other.documents
        )

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, which runs only the first time that `key` is asked for."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def numbers(self, order: Sequence[str]) -> list[int]:
        """An order of extract ids as extract numbers."""
        number_of = {extract.id: number for number, extract in enumerate(self.extracts)}
        if sorted(order) != list(number_of):
            raise InputError(
                f"Topic {self.id!r}: an order must name each of its extracts once "
                f"({', '.join(number_of)}), but this one has {', '.join(order) or 'none'}."
            )
        return [number_of[extract_id] for extract_id in order]

    @cached_property
    def sources(self) -> tuple[Document | None, ...]:
        """The document of each extract."""
        return tuple(
            None if extract.document is None else self.documents.get(extract.document)
            for extract in self.extracts
        )

    @cached_property
    def passages(self) -> list[Passage]:
        """All of its text: each article, and then any extracts that are in none."""
        articles = [document.sentences for document in self.documents.values()]
        loose = {extract.text for extract in self.extracts}.difference(*articles)
        return [*articles, tuple(sorted(loose))] if loose else articles

    def tokens_of(self, sentences: Sequence[str]) -> Rows:
        return self.material.analyser.of_sentences(sentences, self.passages)

    def content_of(self, sentences: Sequence[str]) -> tuple[Rows, Rows]:
        """The content words of the sentences, and those of the extracts."""
        texts = [*sentences, *(extract.text for extract in self.extracts)]
        return self.material.analyser.content_sets(self.tokens_of(texts)).split(len(sentences))

    def similarity_to(self, sentences: Sequence[str]) -> np.ndarray:
        """The cosine of sentence i and extract j at [i, j]."""
        rows, columns = self.content_of(sentences)
        vocabulary = distinct(columns.numbers)
        shared = rows.incidence(vocabulary) @ columns.incidence(vocabulary).T
        return shared / np.sqrt(np.maximum(np.outer(rows.lengths, columns.lengths), 1))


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
        return Training(
            material, _examples(study, material), frozenset(t.group for t in study.topics)
        )
    # Ids such as "t1" recur in unrelated studies, so an id alone does not make a group shared.
    ours, theirs = _texts_by_group(study), _texts_by_group(train)
    shared = frozenset(group for group in ours if ours[group] & theirs[group])
    background = (
        material.corpus if material.corpus and material.corpus.suits(train.language) else None
    )
    trained_on = Material(train, corpus=background, progress=material.progress)
    return Training(trained_on, _examples(train, trained_on), shared)


def _examples(study: Study, material: Material) -> tuple[Example, ...]:
    picked = selection_topics(study)
    material.admit(picked)
    examples = [
        Example(topic.group, topic.id, ordering.order)
        for topic in (*counted(study).topics, *picked)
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
