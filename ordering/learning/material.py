"""A study's material, with its background articles and its stored analysis."""

import gc
import time
from collections.abc import Callable
from typing import Literal

from django.db.models import QuerySet

from annotator.records import current_orderings, current_selections
from ordering.methods import Material, TopicText
from ordering.models import CorpusPiece, StoredAnalysis, StoredCorpus
from ordering.text.analysis import Analysis, Passage, digest_of
from ordering.text.background import Background, unpack_background
from ordering.text.dependencies import configured_model, parser_edition
from ordering.text.registry import analyser_edition, primary_subtag
from studies import corpus
from studies.models import Study
from studies.views.live import stamp_of, stamp_of_values
from studies.work.lock import locked

# A write holds up the desks, so analysed text is stored in small parts.
BYTES_PER_WRITE = 250_000
TOPICS_PER_WRITE = 50
# And often, so that little is lost with a worker that is killed.
SECONDS_PER_WRITE = 1
TOPICS_PER_READ = 100


class StoredMaterial(Material):
    """Analyses only the topics whose analysis is not in the database, and stores theirs."""

    def __init__(self, study: Study, data: corpus.Study, background: Background | None) -> None:
        super().__init__(data, corpus=background)
        self._study = study
        self._ids = {topic.id for topic in data.topics}

    def release(self, part: Literal["analyser", "transitions"]) -> None:
        """Free its memory. It is made again from the database if it is asked for."""
        if self.__dict__.pop(part, None):
            # An analysis refers to itself.
            gc.collect()

    def _fill(
        self, analysis: Analysis, parser: str, passages_of: Callable[[TopicText], list[Passage]]
    ) -> None:
        edition = parser_edition(parser) if parser else analyser_edition(self.language)
        keys = self._study.topics.values_list("pk", "key")
        texts = {pk: passages_of(self.topic(key)) for pk, key in keys if key in self._ids}
        lacking = {pk: digest_of(passages, edition) for pk, passages in texts.items()}
        # All that is stored comes first, since a new topic may share its articles with an old one.
        pks, stored = list(texts), StoredAnalysis.objects.filter(parsed=bool(parser))
        for start in self.track("Reading the study", range(0, len(pks), TOPICS_PER_READ)):
            rows = stored.filter(topic__in=pks[start : start + TOPICS_PER_READ])
            for pk, digest, data in rows.values_list("topic", "digest", "data"):
                if digest == lacking[pk]:
                    analysis.unpack(texts[pk], bytes(data))
                    del lacking[pk]
        new: list[StoredAnalysis] = []
        due = time.monotonic() + SECONDS_PER_WRITE
        try:
            for pk, digest in self.track("Analysing the text", list(lacking.items())):
                data = analysis.pack(texts[pk])
                new.append(
                    StoredAnalysis(topic_id=pk, parsed=bool(parser), digest=digest, data=data)
                )
                full = sum(len(row.data) for row in new) >= BYTES_PER_WRITE
                if full or len(new) >= TOPICS_PER_WRITE or time.monotonic() > due:
                    ready, new, due = new, [], time.monotonic() + SECONDS_PER_WRITE
                    self._store(ready)
        finally:
            # Also when the run is stopped or cancelled.
            self._store(new)

    def _store(self, rows: list[StoredAnalysis]) -> None:
        if not rows:
            return
        topics = self._study.topics.filter(pk__in=[row.topic_id for row in rows])
        with locked(self._study.pk):
            remaining = set(topics.values_list("pk", flat=True))
            StoredAnalysis.objects.bulk_create(
                [row for row in rows if row.topic_id in remaining],
                update_conflicts=True,
                unique_fields=["topic", "parsed"],
                update_fields=["digest", "data"],
            )


def material_for(study: Study, data: corpus.Study) -> StoredMaterial:
    """The material of `data`, which is all or part of `study`, with any background articles."""
    # One query, so that counts being replaced are read whole or not at all.
    pieces = CorpusPiece.objects.filter(corpus__in=_in_use(study)).order_by("pk")
    packed = b"".join(pieces.values_list("data", flat=True))
    return StoredMaterial(study, data, unpack_background(packed) if packed else None)


def transition_basis(study: Study) -> list[str]:
    """What the transition model depends on, beside the study's own text."""
    return [configured_model(), *_in_use(study).values_list("digest", flat=True)]


def basis_of(study: Study, *, answers: bool = True) -> str:
    """Changes when the text does or, with `answers`, the orderings that count."""
    topics = list(study.topics.filter(withdrawn="").values_list("pk", "group", "purpose", "digest"))
    marks: list[object] = [study.language, transition_basis(study), topics]
    if answers:
        marks.append(list(study.participants.exclude(excluded="").order_by("pk").values_list("pk")))
        marks.append(stamp_of(current_orderings(study), current_selections(study)))
    return stamp_of_values(*marks)


def _in_use(study: Study) -> QuerySet[StoredCorpus]:
    # Articles read in another language, before the study's was changed, have the wrong words.
    language = primary_subtag(study.language)
    return StoredCorpus.objects.filter(study=study, learned=True, language=language)
