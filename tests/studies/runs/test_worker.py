import errno
import sys
import threading
import time

import pytest
from django.db import connection
from django.utils import timezone

from harness.server import wait_until
from ordinate.server import spares
from studies.corpus import InputError
from studies.models import Run, Study
from studies.runs import worker
from studies.runs.queue import STALE_AFTER, claim_run, request_run
from tests.builders import run_background_work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def queue(owner, settings, monkeypatch):
    """Requests a run of the given function."""
    study = Study.objects.create(slug="storms", owner=owner)
    settings.RUN_KINDS = {"job": f"{__name__}.job"}
    monkeypatch.setattr(worker, "HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(worker, "POLL_SECONDS", 0.01)

    def request(function, **arguments):
        monkeypatch.setattr(sys.modules[__name__], "job", function, raising=False)
        request_run(study=study, kind="job", **arguments)

    return request


def raising(error):
    def function(**_):
        raise error

    return function


def go_stale():
    Run.objects.update(heartbeat=timezone.now() - 2 * STALE_AFTER)


def test_the_worker_stores_progress_and_the_result(queue):
    def double(*, study, progress, number):
        progress("Counting", 1, 2)
        wait_until(Run.objects.filter(step="Counting", done=1, total=2).exists)
        return number * 2

    stop = threading.Event()
    thread = threading.Thread(target=lambda: (worker.Worker(stop).work(), connection.close()))
    queue(double, number=21)
    thread.start()
    try:
        assert wait_until(Run.objects.filter(state="done").first).result == 42
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize(
    ("function", "shown"),
    [
        (raising(InputError("No dates.")), "No dates."),
        (raising(KeyError("private")), "Unexpected KeyError."),
        (lambda **_: connection.cursor().execute("SELECT private"), "Unexpected "),
        (lambda **_: {1, 2}, "Unexpected TypeError."),
        (lambda **_: float("nan"), "Unexpected ValueError."),
        (raising(InputError("No \0 or \ud800.")), "No \ufffd or \ufffd."),
        (lambda **_: ["\\\0"], "Unexpected ValueError."),
        (lambda **_: {"\ud800": 1}, "Unexpected ValueError."),
    ],
)
def test_a_failure_is_recorded_until_a_later_run_replaces_it(queue, function, shown):
    queue(function)
    run_background_work()
    run = Run.objects.get()
    assert run.state == "failed"
    assert run.error.startswith(shown)
    assert "private" not in run.error
    queue(lambda **_: None)
    run_background_work()
    assert Run.objects.get().state == "done"


def test_a_result_may_spell_out_an_escape(queue):
    queue(lambda **_: r"\u0000 😀")
    run_background_work()
    assert Run.objects.get().result == r"\u0000 😀"


def test_a_dead_workers_run_is_resumed_once(queue):
    calls = []
    queue(lambda **_: calls.append("run"))
    claim_run()
    run_background_work()
    assert calls == []
    go_stale()
    run_background_work()
    go_stale()
    run_background_work()
    assert calls == ["run"]
    assert Run.objects.get().state == "done"


def test_a_run_that_keeps_killing_its_worker_is_given_up(queue):
    queue(lambda **_: None)
    for _ in range(worker.MOST_ATTEMPTS):
        claim_run()
        go_stale()
    run_background_work()
    assert "stopped 3 times" in Run.objects.get(state="failed").error


def test_outages_never_use_up_a_runs_attempts(queue, monkeypatch):
    monkeypatch.setattr(worker, "PAUSE_SECONDS", (0,))
    refusals = [OSError(errno.ENOSPC, "No space")] * (worker.MOST_ATTEMPTS + 1)

    def store(**_):
        if refusals:
            raise refusals.pop()

    queue(store)
    run_background_work()
    assert Run.objects.values_list("state", "attempt").get() == ("done", 1)


def test_a_run_that_keeps_filling_the_disk_says_so_and_lets_others_pass(queue, monkeypatch):
    monkeypatch.setattr(worker, "PAUSE_SECONDS", (0, 3600))

    def store(*, large, **_):
        if large:
            raise OSError(errno.ENOSPC, "No space")

    queue(store, large=True)
    queue(store, large=False)
    one = worker.Worker(threading.Event())
    while run := claim_run():
        one.execute(run)
    assert list(Run.objects.order_by("id").values_list("state", "step")) == [
        ("running", "Waiting, because the server’s disk is full"),
        ("done", ""),
    ]


@pytest.mark.parametrize("reports_progress", [True, False])
def test_a_stopped_worker_hands_its_run_back(queue, reports_progress):
    stop, taken = threading.Event(), []
    first = worker.Worker(stop)

    def interrupted(*, study, progress):
        stop.set()
        if reports_progress:
            progress("Working", 0, 1)
        # As the command's main thread does when a step goes on for too long.
        first.give_up()
        taken.append(claim_run())

    queue(interrupted)
    first.execute(claim_run())
    assert (claim_run() if reports_progress else taken[0]).attempt == 1


@pytest.mark.parametrize("steps", [0, 1000])
def test_a_superseded_worker_stops_at_its_next_step_and_records_nothing(queue, steps):
    ended = []

    def slow(*, study, progress):
        for step in range(steps):
            progress("Working", step, steps)
            time.sleep(0.01)
        ended.append(True)
        return "late"

    queue(slow)
    first = claim_run()
    go_stale()
    claim_run()
    worker.execute(first)
    run = Run.objects.get()
    assert (run.state, run.attempt, run.result, run.step) == ("running", 2, None, "")
    assert bool(ended) == (steps == 0)


def test_a_worker_retires_only_after_it_has_worked(queue, monkeypatch):
    monkeypatch.setattr(spares, "RETIRE_SECONDS", 0)
    polls, stop = [], threading.Event()

    def claim(**options):
        polls.append(claim_run(**options))
        if len(polls) == 3:
            queue(lambda **_: "done")
        return polls[-1]

    monkeypatch.setattr(worker, "claim_run", claim)
    worker.Worker(stop, spares.FirstTeam(retires=True)).work()
    assert (Run.objects.get().result, polls[:3], stop.is_set()) == ("done", [None] * 3, False)


def test_a_run_rests_before_any_worker_repeats_it(queue, monkeypatch):
    monkeypatch.setattr(worker, "REST_FACTOR", 10**9)
    monkeypatch.setattr(worker, "LONGEST_REST_SECONDS", 3600)
    queue(lambda **_: None)
    run_background_work()
    queue(lambda **_: None)
    queue(lambda **_: None, other=True)
    assert claim_run(rested=True).arguments == {"other": True}
    assert claim_run(rested=True) is None
    Run.objects.filter(state="done").update(rests_until=timezone.now())
    assert claim_run(rested=True).arguments == {}
