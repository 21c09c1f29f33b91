import sys
import threading
import time

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from studies import worker
from studies.corpus import InputError
from studies.models import Run, Study
from studies.runs import STALE_AFTER, claim_run, request_run
from tests.builders import run_background_work
from tests.server import wait_until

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
    thread = threading.Thread(target=lambda: (worker.work(stop), connection.close()))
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
        (lambda **_: {1, 2}, "Unexpected TypeError."),
        (lambda **_: float("nan"), "Unexpected ValueError."),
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


def test_a_lost_database_leaves_the_run_to_be_resumed(queue):
    queue(raising(OperationalError()))
    with pytest.raises(OperationalError):
        run_background_work()
    assert Run.objects.get().state == "running"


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
