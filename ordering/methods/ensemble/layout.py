"""Where a topic's extracts, and sentences and words like theirs, stand in its articles."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from ordering.methods.framework.dates import earlier_matrix, publication
from ordering.methods.framework.material import TopicText


@dataclass(frozen=True)
class Article:
    # At [u, i], the TF-IDF cosine of extract u and sentence i.
    similarity: np.ndarray
    # For each word of the extracts, the first sentence that has it, from 1; 0 if none does.
    first_mentions: np.ndarray


class Layout:
    """Arrays over the extracts. NaN is "not known": it equals nothing and is less than nothing."""

    def __init__(self, topic: TopicText) -> None:
        self.size = len(topic)
        documents = [document for document in topic.documents.values() if document.sentences]
        sentences, extracts = topic.content_of([s for each in documents for s in each.sentences])
        counted = sentences if documents else extracts
        total = counted.lengths.size
        counts = np.bincount(counted.numbers, minlength=extracts.numbers.max(initial=0) + 1)
        # By the number of sentences that have the word.
        rarity = np.log((total + 1) / (np.arange(total + 1) + 0.5))

        vocabulary = topic.material.analyser.vocabulary(extracts)
        self.words = extracts.incidence(vocabulary)
        self.rarity = rarity[counts[vocabulary]]
        vectors = self.words * self.rarity
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        self.similarity = vectors @ vectors.T

        # Each sentence's commonest words first, so that no sum follows the words' numbers.
        owners = sentences.owners()
        lacking = np.sort(owners << 32 | total - counts[sentences.numbers]) & 0xFFFFFFFF
        squares = np.bincount(owners, (rarity**2)[total - lacking], sentences.lengths.size)
        lengths = np.maximum(np.sqrt(squares), 1e-12)
        incidence, weighted = sentences.incidence(vocabulary), vectors * self.rarity
        self.articles = []
        for start, end in pairwise(accumulate((len(d.sentences) for d in documents), initial=0)):
            has = incidence[start:end]
            similarity = weighted @ has.T / lengths[start:end]
            self.articles.append(Article(similarity, (has.argmax(axis=0) + 1) * has.any(axis=0)))

        number_of = {document.id: number for number, document in enumerate(documents)}
        self.article, self.line, self.paragraph, self.depth = np.full((4, self.size), np.nan)
        # The extracts whose place is known, each with its article and its index there.
        self.places: list[tuple[int, Article, int]] = []
        for number, (extract, source) in enumerate(zip(topic.extracts, topic.sources, strict=True)):
            if source is None or source.id not in number_of:
                continue
            self.article[number] = number_of[source.id]
            if line := extract.sentence:
                ends = accumulate(map(len, source.paragraphs))
                self.line[number] = line
                self.paragraph[number] = sum(end < line for end in ends)
                self.depth[number] = (line - 1) / max(len(source.sentences) - 1, 1)
                self.places.append((number, self.articles[number_of[source.id]], line - 1))

        self._dates = [publication(document) for document in documents]
        self.article_days = np.array([d.toordinal() if d else np.nan for d in self._dates])

    @cached_property
    def same_article(self) -> np.ndarray:
        return self.article[:, None] == self.article

    @cached_property
    def article_ages(self) -> np.ndarray:
        """Each article's rank by date, from 0 for the oldest to 1 for the newest."""
        earlier = earlier_matrix(self._dates)
        dated = ~np.isnan(self.article_days)
        ranks = (earlier.sum(axis=0) - earlier.sum(axis=1)) / max(dated.sum() - 1, 1)
        return np.where(dated, (ranks + 1) / 2, np.nan)

    def of_extracts(self, by_article: np.ndarray) -> np.ndarray:
        """The value of each extract's article."""
        return np.append(by_article, np.nan)[np.nan_to_num(self.article, nan=-1).astype(int)]

    def across_articles(self, start: int | None, stop: int | None) -> np.ndarray:
        """At [u, v], the best cosine of v with a stretch of u's article, if that is not v's own.

        `start` and `stop` count sentences from u; None is the article's beginning or end.
        """
        best = np.zeros((self.size, self.size))
        for number, article, index in self.places:
            first = 0 if start is None else max(index + start, 0)
            last = None if stop is None else index + stop
            best[number] = article.similarity[:, first:last].max(axis=1, initial=0)
        return best * ~self.same_article
