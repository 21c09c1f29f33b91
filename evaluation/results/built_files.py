"""A large study's files: asking the worker for one, storing it, reading it, and deleting it.

A request never gets a file that was finished before it, so no stamp has to see every change.
Stamps only keep a page from offering a file that has gone out of date.
"""

import uuid
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import Error
from django.db.models import Max, QuerySet
from django.utils import timezone

from evaluation.models import Download, DownloadPiece, FrozenText
from evaluation.results.downloads import Recipe
from evaluation.results.experiments import experiments_of
from ordering.models import SystemOrdering, SystemText
from studies.corpus import InputError
from studies.corpus.studyfile.json_text import UNSTORABLE
from studies.models import (
    Answer,
    Assignment,
    Consent,
    Document,
    Exclusion,
    Extract,
    Note,
    Questionnaire,
    Run,
    Study,
    VoidTurn,
)
from studies.runs.queue import Progress, request_run
from studies.runs.worker import Superseded
from studies.views.live import stamp_of, stamp_of_values
from studies.work.lock import locked

DOWNLOAD = "download"
# A study with more of any of these is large. Pairs of people grow as the square.
MOST_ANSWERS, MOST_PEOPLE, MOST_TEXTS, MOST_EXTRACTS = 1000, 100, 1000, 5000
# Small enough that storing one keeps no answer waiting.
PIECE = 256 * 1024
KEPT_FOR = timedelta(minutes=15)
LONGEST_WAIT = timedelta(days=1)
# While people answer, no file is ever up to date. This is the time that a page has to fetch it.
FRESH_FOR = timedelta(minutes=1)
DOUBLE_CLICK = timedelta(seconds=2)
_TEXTS: tuple[Any, ...] = (Document.objects, SystemText.objects, SystemOrdering.objects)
_GZIP = 16 + zlib.MAX_WBITS


def is_large(study: Study) -> bool:
    """Whether building a file would hold up the web process. It counts no further than it must."""
    limited: list[tuple[list[QuerySet[Any]], int]] = [
        ([study.participants.all()], MOST_PEOPLE),
        (_answers(study), MOST_ANSWERS),
        ([rows.filter(topic__study=study) for rows in _TEXTS], MOST_TEXTS),
        ([Extract.objects.filter(topic__study=study)], MOST_EXTRACTS),
    ]
    return any(
        sum(rows.order_by().values("pk")[: most + 1].count() for rows in tables) > most
        for tables, most in limited
    )


def request_download(*, study: Study, recipe: Recipe, by_click: bool = False) -> Download:
    """It joins an equal one that is under way, unless the study has changed since that began."""
    design, work = _design(study), _work(study)
    with locked(study.pk):
        now = timezone.now()
        for each in study.downloads.filter(built=None, refusal="").order_by("-asked"):
            again = by_click and now - each.asked < DOUBLE_CLICK
            same = not each.build or (each.design == design and (again or each.work == work))
            if each.recipe == asdict(recipe) and same and (run := run_of(each)) and run.active:
                return each
        download = study.downloads.create(recipe=asdict(recipe), expires=now + LONGEST_WAIT)
        request_run(study=study, kind=DOWNLOAD, key=str(download.key))
    return download


def run_of(download: Download) -> Run | None:
    runs = Run.objects.filter(study=download.study_id, kind=DOWNLOAD)
    return runs.filter(arguments__key=str(download.key)).first()


def is_current(download: Download) -> bool:
    """Whether a built file may still be offered."""
    if not download.built or download.design != _design(download.study):
        return False
    if download.work:
        return download.work == _work(download.study)
    return timezone.now() - download.built < FRESH_FOR


def build(*, study: Study, progress: Progress, key: str) -> None:
    """The worker's run."""
    mark = uuid.uuid4()
    waiting = study.downloads.filter(key=key, built=None)
    design, work = _design(study), _work(study)
    with locked(study.pk):
        if not waiting.update(build=mark, design=design, work=work):
            return
        download = waiting.get()
        download.pieces.all().delete()
    # Whoever has joined by now must find their changes in the file.
    study.refresh_from_db()
    own = waiting.filter(build=mark)

    def report(step: str, done: int, total: int) -> None:
        progress(step, done, total)
        if not own.exists():
            raise Superseded

    try:
        sizes = _store(download, own, Recipe(**download.recipe).chunks(study, report), progress)
    except Exception as error:
        # The pieces may be what has filled the disk, and answers need the room.
        with suppress(Error):
            DownloadPiece.objects.filter(download__in=own).delete()
        if isinstance(error, InputError):
            refusal = UNSTORABLE.sub("\ufffd", str(error))
            own.update(refusal=refusal, expires=timezone.now() + KEPT_FOR)
        raise
    work, now = work if work == _work(study) else "", timezone.now()
    own.update(built=now, expires=now + KEPT_FOR, work=work, **sizes)


def _store(
    download: Download, own: QuerySet[Download], chunks: Iterator[bytes], progress: Progress
) -> dict[str, int]:
    packer, pending = zlib.compressobj(3, wbits=_GZIP), bytearray()
    size = packed_size = 0

    def keep(least: int) -> None:
        nonlocal packed_size
        while len(pending) >= least:
            piece = bytes(pending[:PIECE])
            del pending[:PIECE]
            with locked(download.study_id):
                # It was cancelled or taken over, or someone in it was erased.
                if not own.exists():
                    raise Superseded
                DownloadPiece.objects.create(download=download, data=piece)
            packed_size += len(piece)

    for chunk in chunks:
        size += len(chunk)
        pending += packer.compress(chunk)
        progress(f"Writing the file, {size / 1e6:,.1f} MB so far", 0, 0)
        keep(PIECE)
    pending += packer.flush()
    keep(1)
    return {"size": size, "packed_size": packed_size}


def read_file(download: Download, *, packed: bool) -> Iterator[bytes]:
    """Any thread may fetch the next piece, so no cursor stays open in between."""
    unpacker = zlib.decompressobj(_GZIP)
    read = last = 0
    while read < download.packed_size:
        following = download.pieces.filter(pk__gt=last).order_by("pk")
        if not (row := following.values_list("pk", "data").first()):
            # Ending quietly would pass a part off as the whole.
            raise FileNotFoundError("The file was deleted while it was being sent.")
        last, data = row[0], bytes(row[1])
        read += len(data)
        _keep_for_reader(download)
        if packed:
            yield data
            continue
        while piece := unpacker.decompress(data, PIECE):
            yield piece
            data = unpacker.unconsumed_tail


def _keep_for_reader(download: Download) -> None:
    if download.expires < (now := timezone.now()) + KEPT_FOR / 2:
        download.expires = now + KEPT_FOR
        # A disk that has filled meanwhile must not cut the file short.
        with suppress(Error):
            Download.objects.filter(key=download.key).update(expires=download.expires)


def cancel_download(*, download: Download) -> None:
    """A worker that is building it stops."""
    with locked(download.study_id):
        Download.objects.filter(key=download.key).delete()
        if run := run_of(download):
            run.delete()


def outdate_downloads(*, study: Study) -> None:
    """For an edit in place, which no stamp sees. The caller holds the study's lock."""
    study.downloads.update(design="")


def forget_downloads(*, study: Study) -> None:
    """All of them, built or not. The caller holds the study's lock."""
    study.downloads.all().delete()
    study.runs.filter(kind=DOWNLOAD).delete()


def forget_old_downloads() -> None:
    for download in Download.objects.filter(expires__lt=timezone.now()):
        cancel_download(download=download)


def _answers(study: Study) -> list[QuerySet[Any]]:
    return [table.filter(assignment__participant__study=study) for table in Answer.tables()]


def _design(study: Study) -> str:
    """Changes with what researchers decide: settings, texts, rounds and exclusions."""
    whole: list[Any] = [
        Study.objects.filter(pk=study.pk),
        study.pools,
        study.rounds,
        study.open_links,
    ]
    described = ("pk", "title", "group", "purpose", "reference", "feedback", "withdrawn")
    return stamp_of_values(
        [list(rows.order_by("pk").values_list()) for rows in whole],
        list(study.topics.values_list(*described, "digest", "version")),
        list(study.participants.exclude(excluded="").values_list("pk", "excluded")),
        stamp_of(
            Exclusion.objects.filter(participant__study=study),
            FrozenText.objects.filter(task__pool__study=study),
            SystemOrdering.objects.filter(topic__study=study),
            SystemText.objects.filter(topic__study=study),
            experiments_of(study).filter(state=Run.State.DONE),
        ),
    )


def _work(study: Study) -> str:
    """Changes with what people do."""
    tables: tuple[Any, ...] = (Assignment, Consent, Note, Questionnaire)
    late = VoidTurn.objects.filter(participant__study=study).aggregate(Max("submitted"))
    return stamp_of_values(
        list(study.participants.values_list("key", "identity", "screened_out")),
        late,
        stamp_of(*_answers(study), *(t.objects.filter(participant__study=study) for t in tables)),
    )
