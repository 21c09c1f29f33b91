"""Hands files over. A large study's come from the worker, by a page of progress or after a wait."""

import time
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from evaluation.models import Download
from evaluation.results.built_files import (
    cancel_download,
    is_current,
    is_large,
    read_file,
    request_download,
    run_of,
)
from evaluation.results.downloads import Recipe
from studies.corpus import InputError
from studies.models import Study
from studies.people.access import study_view
from studies.runs.outages import Cause, outage_behind
from studies.runs.queue import is_any_worked_on
from studies.runs.waits import await_reply
from studies.views.live import STAMP_HEADER, stamp_of_values

# With no worker at work for this long, there is taken to be none.
PATIENCE_SECONDS = 10
_TEMPLATE = "evaluation/results/download.html"
_LOST = "The worker stopped while it built this file. Check its memory, start it, and try again."


class NotBuilt(Exception):
    """Through no fault of the request."""


def file_response(request: Any, study: Study, recipe: Recipe) -> HttpResponseBase:
    """The file itself, however long that takes. Raises InputError or NotBuilt."""
    return await_reply(request, partial(_look, request, study, recipe))


def page_download(request: HttpRequest, study: Study, recipe: Recipe) -> HttpResponseBase:
    """For the routes of pages, whose links ask for `progress` where the study is large."""
    try:
        if request.GET.get("progress") == "yes" and is_large(study):
            if download := _requested(study, recipe, by_click=True):
                return redirect("download", study.slug, download.key)
            return _built_here(study, recipe)
        return file_response(request, study, recipe)
    except InputError as error:
        return refusal(error)
    except NotBuilt as error:
        return refusal(error, status=503)


def refusal(error: Exception, status: int = 400) -> HttpResponse:
    return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=status)


@require_safe
@study_view
def progress(request: HttpRequest, study: Study, key: UUID) -> HttpResponse:
    download = _find(request, study, key)
    run = run_of(download) if download else None
    if download and not download.built and run and not run.active:
        # It may have been built between the two reads.
        download = _find(request, study, key)
    building = bool(download and not download.built and run and run.active)
    if STAMP_HEADER in request.headers and not building:
        # A whole page can start the download by a header, with scripts or without.
        return HttpResponseClientRefresh()
    if not download:
        return _gone(request, study)
    waited = (timezone.now() - download.asked).total_seconds()
    unattended = building and waited > PATIENCE_SECONDS and not is_any_worked_on()
    stamp = stamp_of_values(run and (run.state, run.step), unattended)
    if request.headers.get(STAMP_HEADER) == stamp:
        return HttpResponse(status=204)
    # Only once, so that Back, a reload or a second tab saves no second copy.
    fresh = study.downloads.filter(key=key, offered=False)
    starts = bool(download.built and request.method == "GET" and fresh.update(offered=True))
    context = {
        "study": study,
        "download": download,
        "run": run,
        "building": building,
        "unattended": unattended,
        "stamp": stamp,
        "starts": starts,
    }
    response = render(request, _TEMPLATE, context)
    if starts:
        response["Refresh"] = (
            f"0; url={reverse('download-file', args=[study.slug, key])}?progress=yes"
        )
    return response


@require_safe
@study_view
def built_file(request: HttpRequest, study: Study, key: UUID) -> HttpResponseBase:
    """One that is out of date, or was never built, is asked for anew."""
    if not (download := _find(request, study, key)):
        return _gone(request, study)
    if is_current(download):
        return _streamed(request, download)
    return page_download(request, study, Recipe(**download.recipe))


@require_POST
@study_view
def cancel(request: HttpRequest, study: Study, key: UUID) -> HttpResponse:
    if not (download := _find(request, study, key)):
        return _gone(request, study)
    cancel_download(download=download)
    messages.info(request, "The download was cancelled.")
    return redirect("export", study.slug)


def _gone(request: HttpRequest, study: Study) -> HttpResponse:
    return render(request, _TEMPLATE, {"study": study}, status=404)


def _find(request: Any, study: Study, key: UUID) -> Download | None:
    download = study.downloads.filter(key=key, expires__gt=timezone.now()).first()
    return download if download and (request.can_edit or not download.recipe["private"]) else None


def _look(
    request: Any, study: Study, recipe: Recipe, notes: dict[str, Any]
) -> HttpResponseBase | None:
    asked = notes.get("download")
    # Read first: a run ends only after its file is marked as built.
    run = run_of(asked) if asked else None
    download = study.downloads.filter(key=asked.key).first() if asked else None
    # It may have been cancelled or erased meanwhile, or the asker may now be a mere reader.
    if download is None or Recipe(**download.recipe) != recipe:
        if not is_large(study) or not (download := _requested(study, recipe)):
            return _built_here(study, recipe)
        notes["download"] = download
        notes.setdefault("attended", time.monotonic())
        return None
    if download.built:
        return _streamed(request, download)
    if download.refusal:
        raise InputError(download.refusal)
    if run is None or not run.active:
        raise NotBuilt(run.error if run and run.error else _LOST)
    if is_any_worked_on():
        notes["attended"] = time.monotonic()
    elif time.monotonic() - notes["attended"] > PATIENCE_SECONDS:
        # What killed a worker must not be tried in the process that serves the desks.
        if run.attempt:
            raise NotBuilt(_LOST)
        return _built_here(study, recipe)
    return None


def _requested(study: Study, recipe: Recipe, *, by_click: bool = False) -> Download | None:
    """None while nothing can be stored, as on a full disk. Exports matter most just then."""
    try:
        return request_download(study=study, recipe=recipe, by_click=by_click)
    except Error as error:
        if (outage := outage_behind(error)) and outage.cause in (Cause.FULL, Cause.UNWRITABLE):
            return None
        raise


def _built_here(study: Study, recipe: Recipe) -> HttpResponse:
    return HttpResponse(b"".join(recipe.chunks(study)), headers=_headers(recipe))


def _streamed(request: Any, download: Download) -> HttpResponseBase:
    packed = bool(re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")))
    headers = _headers(Recipe(**download.recipe))
    headers["Content-Length"] = str(download.packed_size if packed else download.size)
    if packed:
        # Sent as it is stored. The header also keeps Django from compressing it again.
        headers["Content-Encoding"] = "gzip"
    response = StreamingHttpResponse(read_file(download, packed=packed), headers=headers)
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _headers(recipe: Recipe) -> dict[str, str]:
    disposition = recipe.filename and content_disposition_header(True, recipe.filename)
    return {"Content-Type": recipe.content_type} | (
        {"Content-Disposition": disposition} if disposition else {}
    )
