"""A study's corpus for the transition model, as learning, rounds and experiments get it."""

from django.db.models import QuerySet

from ordering.methods import Material
from ordering.methods.corpus import unpack_corpus
from ordering.models import CorpusPiece, StoredCorpus
from ordering.text.dependencies import configured_model
from ordering.text.registry import primary_subtag
from studies import corpus
from studies.models import Study


def material_for(study: Study, data: corpus.Study) -> Material:
    """The material of `data`, which is all or part of `study`, with the study's corpus if any."""
    # One query, so that a corpus being replaced is read whole or not at all.
    pieces = CorpusPiece.objects.filter(corpus__in=_in_use(study)).order_by("pk")
    packed = b"".join(pieces.values_list("data", flat=True))
    return Material(data, corpus=unpack_corpus(packed) if packed else None)


def transition_basis(study: Study) -> list[str]:
    """What the transition model depends on, beside the study's own text."""
    return [configured_model(), *_in_use(study).values_list("digest", flat=True)]


def _in_use(study: Study) -> QuerySet[StoredCorpus]:
    # A corpus read in another language, before the study's was changed, has the wrong words.
    language = primary_subtag(study.language)
    return StoredCorpus.objects.filter(study=study, learned=True, language=language)
