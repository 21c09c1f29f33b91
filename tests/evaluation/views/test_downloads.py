"""A large study's files. Here every study counts as large, unless a test says otherwise."""

import asyncio
import errno
import gzip
import random
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from evaluation.models import Download, DownloadPiece
from evaluation.results import built_files, downloads
from evaluation.results.experiments import start_experiment
from evaluation.views import downloads as views
from ordinate.api.tokens import issue_token
from ordinate.backups.tables import kept_tables
from ordinate.lifecycle.corrections import store_correction
from ordinate.lifecycle.deletion import delete_study
from ordinate.lifecycle.erasure import erase_identity
from ordinate.lifecycle.topics import set_purpose, topic_text
from ordinate.lifecycle.withdrawal import withdraw_person
from ordinate.server.gateway import Gateway
from studies.configuration import configure
from studies.corpus.model import SystemText
from studies.models import Run
from studies.runs import waits
from studies.runs.queue import STALE_AFTER, claim_run
from tests import builders
from tests.builders import run_background_work
from tests.monitored import monitored
from tests.participants import Person

PAGES, API = "/studies/storms/", "/api/v1/studies/storms/"
FILE = f"{PAGES}export/study.json"


@pytest.fixture
def study(store, monkeypatch):
    study = store(monitored("lee"))
    Run.objects.all().delete()
    monkeypatch.setattr(built_files, "MOST_PEOPLE", 0)
    monkeypatch.setattr(built_files, "PIECE", 300)
    return study


@pytest.fixture
def while_waiting(monkeypatch):
    """Sets what happens during each pause of a waiting request. The last repeats."""

    def happen(*events):
        left = list(events)

        class Clock:
            @staticmethod
            def sleep(seconds):
                (left.pop(0) if len(left) > 1 else left[0])()

        monkeypatch.setattr(waits, "time", Clock)

    happen(run_background_work)
    return happen


def click(client, address=FILE):
    """Returns the address of the page of progress."""
    response = client.get(f"{address}{'&' if '?' in address else '?'}progress=yes")
    assert response.status_code == 302
    return response.url


def ready(client, address=FILE):
    page = click(client, address)
    run_background_work()
    return page


def answer(study, name="newcomer"):
    configure(study=study, annotators_per_topic=50)
    person = Person(study, name)
    return person.finish


def test_each_route_gives_the_workers_file_as_it_gives_a_small_one(
    researcher, owner, study, while_waiting, monkeypatch
):
    run = start_experiment(study=study, methods=["chronological"], seed=0)
    run_background_work()
    topic = study.topics.get(key="t1").pk
    researcher.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user=owner, name='t')}"
    addresses = [
        *(f"{PAGES}export/report.{name}" for name in ("json", "xlsx", "soc")),
        f"{PAGES}export/report.csv?round=1&excluded=yes&epsilon=0.2",
        f"{PAGES}export/answers/grades.csv?uncounted=yes",
        f"{PAGES}export/answers/questionnaire.csv?identities=yes",
        f"{PAGES}charts/bump.svg?topic={topic}",
        f"{PAGES}pay/sheet.csv?rate=10.50&paid=0.0001&excluded=no",
        f"{PAGES}experiments/{run.pk}/result.csv",
        f"{FILE}?identities=yes",
        f"{API}file/",
        f"{API}reports/json/?round=1",
        f"{API}answers/orderings/",
        f"{API}experiments/{run.pk}/files/tex/",
    ]
    large = [researcher.get(address) for address in addresses]
    contents = [response.getvalue() for response in large]
    monkeypatch.setattr(built_files, "MOST_PEOPLE", 100)
    for address, response, content in zip(addresses, large, contents, strict=True):
        small = researcher.get(address)
        assert (small.status_code, small.streaming, response.streaming) == (200, False, True)
        assert content == small.content, address
        for header in ("Content-Type", "Content-Disposition", "Content-Length"):
            assert response.get(header) == small.get(header), address
    assert Download.objects.count() == len(addresses)


def test_a_file_is_sent_in_pieces_and_compressed_only_once(researcher, study, while_waiting):
    plain = list(researcher.get(FILE).streaming_content)
    response = researcher.get(FILE, headers={"Accept-Encoding": "gzip, br"})
    packed = list(response.streaming_content)
    assert len(plain) > len(packed) > 1
    assert max(map(len, plain + packed)) == built_files.PIECE
    assert gzip.decompress(b"".join(packed)) == b"".join(plain)
    assert int(response["Content-Length"]) == sum(map(len, packed))


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("export/report.json?round=9", "no round"),
        ("export/report.json?epsilon=7", "Epsilon"),
        ("export/answers/grades.csv?identities=yes", "Only the table"),
        ("charts/standings.svg?criterion=%00", "No answers"),
    ],
)
def test_a_mistake_is_refused_as_in_a_small_study(researcher, study, while_waiting, address, said):
    response = researcher.get(PAGES + address)
    assert response.status_code == 400
    assert said in response.text


def test_links_lead_by_the_page_only_in_a_large_study(researcher, study, monkeypatch):
    def links():
        pages = "".join(researcher.get(f"{PAGES}{p}/").text for p in ("export", "pay", "judges"))
        return re.findall(r'href="[^"]*/(?:export/\w|charts/|pay/sheet)[^"]*"', pages)

    assert len(links()) > 15
    assert all(re.search('[?;&]progress=yes"', link) for link in links())
    monkeypatch.setattr(built_files, "MOST_PEOPLE", 100)
    assert not any("progress" in link for link in links())
    assert researcher.get(f"{FILE}?progress=yes").json()["topics"]


def test_the_page_shows_progress_and_starts_the_download_once(researcher, study):
    page = click(researcher)
    assert click(researcher) == page
    waiting = researcher.get(page)
    assert "Waiting for the worker" in waiting.text
    poll = {"Ordinate-Stamp": waiting.context["stamp"]}
    assert researcher.get(page, headers=poll).status_code == 204
    run_background_work()
    assert researcher.get(page, headers=poll)["HX-Refresh"] == "true"
    file = researcher.get(page)["Refresh"].removeprefix("0; url=")
    assert b'"topics"' in researcher.get(file).getvalue()
    again = researcher.get(page)
    assert "Refresh" not in again
    assert "Download again" in again.text
    assert click(researcher) != page


@pytest.mark.parametrize("change", ["answer", "exclusion", "setting"])
def test_a_file_that_is_out_of_date_is_made_again(researcher, study, change):
    submit = answer(study)
    file = f"{ready(researcher)}file?progress=yes"
    before = researcher.get(file).getvalue()
    if change == "answer":
        submit()
    elif change == "exclusion":
        study.participants.filter(key="ann").update(excluded="Careless")
    else:
        configure(study=study, introduction="Welcome.")
    page = researcher.get(file).url
    run_background_work()
    after = researcher.get(f"{page}file").getvalue()
    assert before != after
    assert after == b"".join(downloads.Recipe(**Download.objects.first().recipe).chunks(study))


@pytest.mark.parametrize("purpose", ["main", "check"])
def test_a_text_that_is_edited_in_place_outdates_a_file(researcher, store, monkeypatch, purpose):
    monkeypatch.setattr(built_files, "MOST_EXTRACTS", 0)
    good, bad = SystemText(system="good", text="Fine."), SystemText(system="bad", text="Poor.")
    row = store(builders.study(builders.topic(purpose=purpose, texts=(good, bad)))).topics.get()
    file = f"{ready(researcher)}file?progress=yes"
    assert researcher.get(file).streaming
    if purpose == "check":
        set_purpose(topic=row, purpose=purpose, good="Mended.")
    else:
        old = topic_text(row)
        new = replace(old, texts=(replace(good, text="Mended."), bad))
        store_correction(topic=row, old=old, new=new)
    page = researcher.get(file).url
    run_background_work()
    assert b"Mended." in researcher.get(f"{page}file").getvalue()


def test_a_file_built_while_people_answer_is_offered_for_a_minute(researcher, study, monkeypatch):
    submit, read = answer(study), downloads.snapshot
    monkeypatch.setattr(downloads, "snapshot", lambda *a, **k: (read(*a, **k), submit())[0])
    file = f"{ready(researcher)}file?progress=yes"
    assert researcher.get(file).streaming
    Download.objects.update(built=timezone.now() - 2 * built_files.FRESH_FOR)
    assert researcher.get(file).status_code == 302


def test_a_request_joins_no_build_that_lacks_a_later_change(study, monkeypatch):
    recipe, read, joined = (
        downloads.study_file_recipe(study, identities=False, exits=True),
        downloads.snapshot,
        [],
    )

    def meanwhile(*arguments, **options):
        monkeypatch.setattr(downloads, "snapshot", read)
        for change in (lambda: None, submit):
            change()
            joined.append(built_files.request_download(study=study, recipe=recipe) == first)
        return read(*arguments, **options)

    submit = answer(study)
    first = built_files.request_download(study=study, recipe=recipe)
    monkeypatch.setattr(downloads, "snapshot", meanwhile)
    run_background_work()
    assert joined == [True, False]


def test_a_reader_cannot_open_a_file_with_identities(researcher, study, django_user_model):
    user, reader = django_user_model.objects.create_user("reader"), Client()
    study.readers.add(user)
    study.participants.update(identity="private-name")
    reader.force_login(user, "django.contrib.auth.backends.ModelBackend")
    for address in (f"{FILE}?identities=yes", FILE, f"{PAGES}pay/sheet.csv"):
        page = ready(researcher, address)
        assert [reader.get(page + end).status_code for end in ("", "file")] == [404, 404]
    page = click(reader)
    assert "Cancel" not in reader.get(page).text
    run_background_work()
    assert b"private-name" not in reader.get(f"{page}file").getvalue()


@pytest.mark.parametrize("event", ["erasure", "withdrawal", "deletion", "expiry", "cancel"])
def test_a_file_is_gone_and_its_reader_is_told(researcher, owner, study, event):
    page, person = ready(researcher), study.participants.get(key="ann")
    pieces = researcher.get(f"{page}file").streaming_content
    next(pieces)
    built_files.forget_old_downloads()
    assert DownloadPiece.objects.exists()
    if event == "erasure":
        erase_identity(participant=person)
    elif event == "withdrawal":
        withdraw_person(participant=person)
    elif event == "deletion":
        delete_study(study=study, confirmation="storms", by=owner)
    elif event == "cancel":
        assert "was cancelled" in researcher.post(f"{page}cancel/", follow=True).text
    else:
        Download.objects.update(expires=timezone.now() - timedelta(seconds=1))
        built_files.forget_old_downloads()
    assert not DownloadPiece.objects.exists()
    assert not Run.objects.filter(kind="download").exists()
    assert [researcher.get(page + end).status_code for end in ("", "file")] == [404, 404]
    with pytest.raises(FileNotFoundError):
        list(pieces)


def test_the_server_breaks_off_a_deleted_file_with_one_line_in_its_log(caplog):
    def pieces():
        yield b"half"
        raise FileNotFoundError("It was deleted.")

    async def send(message):
        sent.append(message)

    sent, environ = [], {"PATH_INFO": "/file"}
    asyncio.run(Gateway(1)._stream(environ, pieces(), asyncio.Event().wait, send))
    assert [(each["body"], each["more_body"]) for each in sent] == [(b"half", True)]
    assert [(each.message, each.exc_info) for each in caplog.records] == [
        ("Broke off /file: It was deleted.", None)
    ]


@pytest.mark.django_db(transaction=True)
def test_a_full_disk_cuts_no_file_that_is_being_sent(researcher, study):
    def full(execute, sql, *rest):
        if sql.startswith("UPDATE"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    page = ready(researcher)
    Download.objects.update(expires=timezone.now() + timedelta(minutes=1))
    response = researcher.get(f"{page}file")
    with connection.execute_wrapper(full):
        assert len(response.getvalue()) == int(response["Content-Length"])


def test_backups_leave_files_out():
    assert not {Download, DownloadPiece} & {*kept_tables(apps).values()}


def test_an_erasure_during_the_build_reaches_the_file(
    researcher, study, while_waiting, monkeypatch
):
    study.participants.filter(key="ann").update(identity="private-name")
    read = downloads.snapshot

    def overtaken(*arguments, **options):
        monkeypatch.setattr(downloads, "snapshot", read)
        data = read(*arguments, **options)
        erase_identity(participant=study.participants.get(key="ann"))
        return data

    monkeypatch.setattr(downloads, "snapshot", overtaken)
    content = researcher.get(f"{FILE}?identities=yes").getvalue()
    assert b'"topics"' in content
    assert b"private-name" not in content


def test_a_second_attempt_drops_the_pieces_of_the_first(researcher, study):
    page = click(researcher)
    DownloadPiece.objects.create(download=Download.objects.get(), data=b"half")
    run_background_work()
    assert researcher.get(f"{page}file").getvalue().startswith(b"{")


def test_a_build_that_fills_the_disk_gives_the_room_back(researcher, study, monkeypatch):
    def chunks(*_, **__):
        yield random.Random(0).randbytes(200_000)
        stored.append(DownloadPiece.objects.count())
        raise OSError(errno.ENOSPC, "No space")

    stored = []
    monkeypatch.setattr(downloads.Recipe, "chunks", chunks)
    click(researcher)
    with pytest.raises(OSError, match="No space"):
        built_files.build(study=study, progress=print, key=Download.objects.get().key)
    assert (stored[0] > 0, DownloadPiece.objects.count()) == (True, 0)


def test_a_failure_is_shown_and_can_be_tried_again(researcher, study, while_waiting, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(downloads, "snapshot", None)
        page = ready(researcher)
        assert "Unexpected TypeError" in researcher.get(page).text
        assert researcher.get(FILE).status_code == 503
    page = click(researcher, f"{page}file")
    run_background_work()
    assert "Your file is ready" in researcher.get(page).text


def test_without_a_worker_the_server_builds_the_file(researcher, study, while_waiting, monkeypatch):
    monkeypatch.setattr(views, "PATIENCE_SECONDS", -1)
    while_waiting(lambda: None)
    page = click(researcher)
    assert "No worker seems to be running" in researcher.get(page).text
    assert researcher.get(f"{page}file").json()["topics"]
    assert not DownloadPiece.objects.exists()


def test_the_server_does_not_try_what_killed_a_worker(
    researcher, study, while_waiting, monkeypatch
):
    monkeypatch.setattr(views, "PATIENCE_SECONDS", -1)
    while_waiting(claim_run, lambda: Run.objects.update(heartbeat=timezone.now() - 2 * STALE_AFTER))
    response = researcher.get(FILE)
    assert response.status_code == 503
    assert "Check its memory" in response.text


def test_a_full_disk_stops_no_export(researcher, study, monkeypatch):
    def refuse(**_):
        raise OperationalError from OSError(errno.ENOSPC, "No space")

    monkeypatch.setattr(views, "request_download", refuse)
    for query in ("", "?progress=yes"):
        assert researcher.get(FILE + query).json()["topics"]


def test_size_is_judged_by_people_answers_and_texts(store, monkeypatch):
    study = store(builders.study(builders.topic(orderings=(builders.human("ann", "abcd"),))))
    for limit, count in {"PEOPLE": 1, "ANSWERS": 1, "TEXTS": 2, "EXTRACTS": 4}.items():
        monkeypatch.setattr(built_files, f"MOST_{limit}", count - 1)
        assert built_files.is_large(study)
        monkeypatch.setattr(built_files, f"MOST_{limit}", count)
        assert not built_files.is_large(study)
