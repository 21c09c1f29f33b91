"""Receives a study's background articles, has the worker count their words, and removes them."""

import hashlib
import tempfile
from typing import IO

from django.core.files.uploadedfile import UploadedFile

from ordering.learning.run import LEARN
from ordering.models import CorpusPiece, StoredCorpus
from ordering.text.background import Background, learn_background, pack_background
from ordering.text.background_files import articles_in
from studies.corpus import InputError
from studies.corpus.limits import MEGABYTE
from studies.models import Run, Study
from studies.runs.queue import Progress, request_run
from studies.work.lock import locked

READ_BACKGROUND = "corpus"
LARGEST_BACKGROUND = 500 * MEGABYTE
PIECE = MEGABYTE


def receive_background(*, study: Study, file: UploadedFile) -> None:
    """Store the file and ask for it to be read. Any articles in use stay so until then."""
    if (file.size or 0) > LARGEST_BACKGROUND:
        raise InputError(
            f"The file is larger than {LARGEST_BACKGROUND // MEGABYTE} MB. Zip it, or send a part."
        )
    with locked(study.pk):
        cancel_upload(study=study)
        upload = StoredCorpus.objects.create(study=study, name=file.name or "corpus")
    # A transaction for each piece, so that people's answers never wait for a large file.
    while data := file.read(PIECE):
        with locked(study.pk):
            if not StoredCorpus.objects.filter(pk=upload.pk).exists():
                raise InputError("This upload was cancelled, or replaced by a newer one.")
            CorpusPiece.objects.create(corpus=upload, data=data)
    with locked(study.pk):
        request_run(study=study, kind=READ_BACKGROUND, upload=upload.pk)


def cancel_upload(*, study: Study) -> None:
    """Drop what is not yet learned from. A worker that is reading it stops."""
    with locked(study.pk):
        StoredCorpus.objects.filter(study=study, learned=False).delete()
        study.runs.filter(kind=READ_BACKGROUND).delete()


def remove_background(*, study: Study) -> None:
    with locked(study.pk):
        if StoredCorpus.objects.filter(study=study, learned=True).delete()[0]:
            request_run(study=study, kind=LEARN)
        study.runs.filter(kind=READ_BACKGROUND, state=Run.State.FAILED).delete()


def read_upload(*, study: Study, progress: Progress, upload: int) -> None:
    """The worker's run. The counts replace both the upload and any earlier counts."""
    waiting = StoredCorpus.objects.filter(pk=upload, learned=False)
    if not (stored := waiting.first()):
        return
    # With a digest, its counts are stored already, and some of its pieces may be gone.
    if not stored.digest:
        _count(study, stored, progress)
    # A transaction for each piece, as when they came.
    for pk in list(stored.pieces.values_list("pk", flat=True)):
        with locked(study.pk):
            CorpusPiece.objects.filter(pk=pk).delete()
    with locked(study.pk):
        waiting.delete()


def _count(study: Study, stored: StoredCorpus, progress: Progress) -> None:
    waiting = StoredCorpus.objects.filter(pk=stored.pk, digest="")
    try:
        # A zip is read out of order, so it needs a file.
        with tempfile.TemporaryFile() as file:
            _copy(stored, file)
            articles = articles_in(file, stored.name, progress)
            background = learn_background(
                articles, name=stored.name, language=study.language, progress=progress
            )
    except InputError:
        waiting.delete()
        raise
    progress("Storing the counts", 0, 0)
    packed = pack_background(background)
    digest = hashlib.sha256(packed).hexdigest()
    with locked(study.pk):
        if waiting.update(digest=digest):
            StoredCorpus.objects.filter(study=study, learned=True).delete()
            _store(study, stored.name, background, packed, digest)
            request_run(study=study, kind=LEARN)


def _copy(stored: StoredCorpus, file: IO[bytes]) -> None:
    for pk in stored.pieces.order_by("pk").values_list("pk", flat=True):
        file.writelines(CorpusPiece.objects.filter(pk=pk).values_list("data", flat=True))


def _store(study: Study, name: str, background: Background, packed: bytes, digest: str) -> None:
    stored = StoredCorpus.objects.create(
        study=study,
        name=name,
        learned=True,
        language=background.language,
        parser=background.parser,
        articles=background.articles,
        sentences=background.sentences,
        pairs=background.pairs.counts.size,
        least_count=background.pairs.least_count,
        digest=digest,
    )
    for start in range(0, len(packed), PIECE):
        CorpusPiece.objects.create(corpus=stored, data=packed[start : start + PIECE])
