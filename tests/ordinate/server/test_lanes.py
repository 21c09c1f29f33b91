"""Batches of the desks' requests. tests/faults has them in a real server that is killed."""

import asyncio
import errno
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event
from unittest.mock import patch

import pytest
from django.db import Error, InternalError, OperationalError, connection
from django.db.models import Model
from django.test import RequestFactory
from django.utils import translation

from annotator.models import HumanOrdering
from evaluation.judging.rounds import set_round_open
from evaluation.models import Round
from ordinate.server import logs
from ordinate.server.desk_requests import desk_request
from ordinate.server.lanes import Job, Lanes, carry_out
from studies import sql
from studies.models import Assignment, Task
from studies.people.links import revoke_links
from studies.work import lock
from studies.work.lock import locked
from studies.work.reservations import release
from tests.participants import Person, judging_study, ordering_study
from tests.queries import statements

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_language():
    """A lane keeps its thread in the last sender's language."""
    with translation.override("en"):
        yield


@pytest.fixture
def study(store):
    return store(ordering_study(topics=3, annotators_per_topic=5))


@pytest.fixture
def people(study):
    return [Person(study, f"p{number}") for number in range(4)]


def sent_by(person, path, fields=None, **environ):
    cookies = {name: morsel.value for name, morsel in person.client.cookies.items()}
    body = b"" if fields is None else json.dumps(fields).encode()
    request = RequestFactory().generic("POST" if body else "GET", path, body, "application/json")
    sent = {
        "HTTP_COOKIE": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "HTTP_X_CSRFTOKEN": cookies["csrftoken"],
        "HTTP_HOST": "testserver",
    }
    return request.environ | sent | environ, body


def job(*request, **environ):
    return Job(desk_request(*sent_by(*request, **environ)))


def draft(person, stamp=5, **environ):
    fields = {"work": person.work | {"comment": "So far"}, "stamp": stamp}
    return job(person, f"{person.url}draft/", fields, **environ)


def submit(person, **changes):
    work = person.work | {"confirmed": True} | changes
    return job(person, person.url, {"work": work, "stamp": 9, "frame": person.state["frame"]})


def answered(jobs):
    return [each for finished in carry_out(jobs) for each in finished]


def authors():
    return sorted(HumanOrdering.objects.values_list("assignment__participant__key", flat=True))


@contextmanager
def held_elsewhere(study):
    held, over = Event(), Event()

    def hold():
        with locked(study.pk):
            held.set()
            over.wait()
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(hold)
        held.wait()
        try:
            yield
        finally:
            over.set()


def test_a_batch_is_committed_once_and_before_any_reply(people, monkeypatch):
    jobs, commit, seen = [*map(draft, people), *map(submit, people)], connection.commit, []

    def watched():
        seen.append([each.reply for each in jobs])
        commit()

    monkeypatch.setattr(connection, "commit", watched)
    assert answered(jobs) == jobs
    assert seen == [[None] * 8]
    assert authors() == ["p0", "p1", "p2", "p3"]
    assert all((b"Ordinate-Saved", b"yes") in each.reply.headers for each in jobs)


def test_half_a_character_is_left_to_django(people):
    cut, whole = submit(people[0], comment="Rain \ud83c"), submit(people[1], comment="雨 🌧")
    assert answered([cut, whole]) == [whole]
    assert HumanOrdering.objects.get().comment == "雨 🌧"


def test_a_commit_that_fails_acknowledges_nothing(people):
    def refuse():
        raise OperationalError("disk I/O error")

    jobs = [*map(submit, people)]
    with patch.object(connection, "commit", refuse), pytest.raises(OperationalError):
        answered(jobs)
    assert [each.reply for each in jobs] == [None] * 4
    assert authors() == []


def test_a_transaction_that_an_unseen_error_has_ended_acknowledges_nothing(people):
    def careless(*arguments):
        with suppress(Error):
            if connection.vendor == "sqlite":
                sql.run("INSERT OR ROLLBACK INTO studies_task SELECT * FROM studies_task")
            else:
                sql.run("SELECT 1 / 0")
        return {}

    jobs = [submit(people[0]), draft(people[1])]
    with patch("studies.desk.exchanges.take_draft", careless), pytest.raises(InternalError):
        answered(jobs)
    assert [each.reply for each in jobs] == [None, None]
    assert authors() == []


def test_an_outage_in_mid_batch_leaves_nobody_waiting(people, monkeypatch, caplog):
    asked, queued = [sent_by(person, person.state["articles"]) for person in people[:2]], Event()
    # The lane starts once both are waiting, so that they make one batch.
    monkeypatch.setattr(sql, "prepare_statements", queued.wait)
    monkeypatch.setattr(logs, "SLOW_SECONDS", 0)

    async def ask():
        lanes = Lanes()
        replies = asyncio.gather(*(lanes.reply(*each) for each in asked))
        await asyncio.sleep(0)
        queued.set()
        return await asyncio.wait_for(replies, 10)

    outcomes = [({}, b"Text"), OSError(errno.ENOSPC, "No space left")]
    # In a thread, since the browser tests leave an event loop running in this one.
    with (
        patch("studies.desk.articles.Articles.as_sent", side_effect=outcomes),
        ThreadPoolExecutor(1) as pool,
    ):
        first, second = pool.submit(asyncio.run, ask()).result()
    assert (first.body, second) == (b"Text", None)
    assert caplog.text.count("Slow, ") == 2


def test_a_refused_request_costs_the_others_in_its_batch_nothing(people):
    jobs = [submit(people[0]), submit(people[1], order=["a"]), submit(people[2])]
    jobs.append(submit(people[3], confirmed=False))
    assert answered(jobs) == [jobs[0], jobs[2]]
    assert authors() == ["p0", "p2"]
    # Each was handed one next topic, though the first was carried out twice.
    assert Assignment.objects.count() == sum(Task.objects.values_list("taken", flat=True)) == 6


def test_an_answer_that_is_twice_in_a_batch_is_stored_once(people):
    first, second = answered([submit(people[0]), submit(people[0])])
    assert authors() == ["p0"]
    assert len({json.loads(each.reply.body)["state"]["url"] for each in (first, second)}) == 1


def test_one_batch_gives_the_last_place_to_one_person(store):
    study = store(ordering_study(topics=3, annotators_per_topic=1))
    replies = answered([submit(Person(study, key)) for key in ("p0", "p1")])
    assert ["state" in json.loads(each.reply.body) for each in replies] == [True, False]
    assert set(Task.objects.values_list("taken", flat=True)) == {1}


@pytest.mark.parametrize(
    "environ",
    [
        {"HTTP_X_CSRFTOKEN": "x" * 32},
        {"HTTP_ORIGIN": "https://elsewhere.example"},
        {"HTTP_HOST": "elsewhere.example"},
        {"HTTP_COOKIE": ""},
    ],
)
def test_the_guards_hold(people, environ):
    # A sender that has been accepted must not let another in.
    assert answered([draft(people[0])])
    assert answered([draft(people[0], stamp=6, **environ)]) == []
    assert people[0].assignment.draft_stamp == 5


def test_nothing_is_taken_from_someone_who_has_declined(study, people):
    study.consent = "Do you agree?"
    study.save()
    study.participants.update(declined=True)
    person = people[0]
    assert answered([draft(person), submit(person), job(person, person.state["articles"])]) == []


def test_each_person_in_a_batch_is_answered_in_their_own_language(people):
    for person in people[:2]:
        person.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ja" if person is people[0] else "en"
        person.open()
    jobs = [
        job(person, person.state["articles"], HTTP_ACCEPT_LANGUAGE=language)
        for person, language in zip(people, ("ja", "en"), strict=False)
    ]
    japanese, english = (each.reply.body.decode() for each in answered(jobs))
    assert ("Open all" in japanese, "Open all" in english) == (False, True)


def test_only_the_holder_of_a_valid_link_is_answered(people):
    mine, other = people[:2]
    theirs = other.state["articles"]
    under_my_address = theirs.replace(other.home, mine.home)
    assert answered([job(mine, theirs), job(mine, under_my_address)]) == []
    assert answered([job(other, theirs)])
    revoke_links(participant=other.participant, role="annotator")
    assert answered([job(other, theirs), draft(other), submit(other)]) == []
    assert answered([job(mine, mine.state["articles"])])


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_reply_has_the_headers_that_django_gives_it(people, settings, scheme):
    person = people[0]
    environ = {"wsgi.url_scheme": scheme, "HTTP_ORIGIN": f"{scheme}://testserver"}
    (quick,) = answered([draft(person, **environ)])
    usual = person.client.post(
        f"{person.url}draft/", quick.request.body, "application/json", secure=scheme == "https"
    )
    del usual["Content-Length"]
    assert {name.decode(): value.decode() for name, value in quick.reply.headers} == usual.headers
    assert json.loads(quick.reply.body) == usual.json()


def test_a_task_takes_few_statements(people):
    """A field that is used but not selected would add one."""
    person = people[0]
    # So that every topic's text is in memory, and a training is asked for already.
    for _ in range(3):
        people[3].finish()
    # A link's first submit also finds out which study's lock to take.
    assert answered([submit(people[1])])
    people[1].open()
    counts = []
    for each in (job(person, person.state["articles"]), draft(person), submit(people[1])):
        with statements() as seen:
            assert answered([each])
        counts.append(sum(line.split()[0] in ("SELECT", "INSERT", "UPDATE") for line in seen))
    assert counts == [1, 2, 12 if connection.vendor == "sqlite" else 13]


def test_a_judge_is_answered_too(store):
    judge = Person(store(judging_study()), "j", "judge")
    with patch.object(Model, "refresh_from_db", side_effect=AssertionError("Not selected")):
        (done,) = answered([submit(judge, grades=["poor"] * 3)])
    assert json.loads(done.reply.body)["state"]["url"] != judge.url
    assert judge.assignment.revision == 1


def test_a_draft_takes_back_a_place_that_had_lapsed(study, people):
    release(study_id=study.pk, turns=Assignment.objects.all())
    sent = draft(people[0])
    assert bool(answered([sent])) == (connection.vendor == "sqlite")
    if not sent.reply:
        people[0].client.post(f"{people[0].url}draft/", sent.request.body, "application/json")
    assert people[0].assignment.state == "reserved"
    assert sum(Task.objects.values_list("taken", flat=True)) == 1


two_locks = pytest.mark.skipif(
    connection.vendor == "sqlite", reason="SQLite has one lock for all writes"
)


@contextmanager
def overtaken_by(write):
    """Another connection does it just before this one gets a study's lock."""
    waiting, take = [write], lock._lock_study

    def elsewhere():
        try:
            waiting.pop()()
        finally:
            connection.close()

    def take_late(study_id):
        if waiting:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(elsewhere).result()
        take(study_id)

    with patch.object(lock, "_lock_study", take_late):
        yield
    assert not waiting


@two_locks
def test_a_round_that_closes_while_a_revision_waits_for_the_lock_refuses_it(store):
    judge = Person(store(judging_study()), "j", "judge")
    url = judge.url
    judge.finish()
    judge.open(url)
    fields = {"work": judge.work | {"grades": ["perfect"] * 3}, "stamp": 99999, "frame": ""}
    with overtaken_by(lambda: set_round_open(round_=Round.objects.get(), is_open=False)):
        assert answered([job(judge, url, fields)]) == []
    assert judge.assignment.revision == 1


@two_locks
def test_a_submit_holds_no_turn_while_it_waits_for_the_study(study, people):
    def lock_the_turns():
        with locked(study.pk):
            list(Assignment.objects.select_for_update(nowait=True))

    with overtaken_by(lock_the_turns):
        assert answered([submit(people[0])])
    assert authors() == ["p0"]


@two_locks
def test_a_study_that_is_locked_holds_up_no_draft_and_no_batch(study, people):
    jobs = [submit(people[0]), draft(people[1])]
    with held_elsewhere(study):
        assert answered(jobs) == jobs[1:]
    assert people[1].assignment.draft["comment"] == "So far"
