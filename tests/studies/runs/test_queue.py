from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from studies.models import Run, Study
from studies.runs.queue import STALE_AFTER, claim_run, latest_run, request_run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def study(owner):
    return Study.objects.create(slug="storms", owner=owner)


def at_once(action, threads=4):
    barrier = Barrier(threads)

    def act(_):
        barrier.wait()
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(act, range(threads)))


def test_equal_requests_are_merged_and_others_are_not(study):
    at_once(lambda: request_run(study=study, kind="learn"))
    request_run(study=study, kind="freeze", number=1)
    request_run(study=study, kind="freeze", number=2)
    assert sorted(run.kind for run in Run.objects.all()) == ["freeze", "freeze", "learn"]
    assert latest_run(study, "freeze", number=1).arguments == {"number": 1}


def test_a_request_during_a_run_waits_until_it_ends(study):
    request_run(study=study, kind="learn")
    first = claim_run()
    request_run(study=study, kind="learn")
    assert claim_run() is None
    assert latest_run(study, "learn") == first
    Run.objects.filter(pk=first.pk).update(state=Run.State.DONE)
    assert claim_run().pk > first.pk


def test_one_worker_gets_a_run_and_one_resumes_it_after_a_death(study):
    request_run(study=study, kind="learn")
    assert [run.attempt for run in at_once(claim_run) if run] == [1]
    Run.objects.update(heartbeat=timezone.now() - 2 * STALE_AFTER)
    assert [run.attempt for run in at_once(claim_run) if run] == [2]
    assert claim_run() is None


def test_short_runs_go_first_and_other_workers_kinds_are_left(study):
    for kind in ("experiment", "learn", "freeze"):
        request_run(study=study, kind=kind)
    assert claim_run(leave=["learn"]).kind == "freeze"
    assert [claim_run().kind, claim_run().kind] == ["learn", "experiment"]


def test_runs_that_build_on_each_other_take_turns_within_a_study(study, owner):
    other = Study.objects.create(slug="other", owner=owner)
    request_run(study=study, kind="import", upload=1)
    request_run(study=study, kind="import", upload=2)
    request_run(study=study, kind="freeze")
    request_run(study=study, kind="learn")
    request_run(study=other, kind="import", upload=3)
    taken = {(run.kind, run.arguments.get("upload")) for run in at_once(claim_run, 5) if run}
    assert taken == {("import", 1), ("learn", None), ("import", 3)}
    Run.objects.filter(arguments__upload=1).update(state=Run.State.DONE)
    assert (claim_run().arguments, claim_run()) == ({"upload": 2}, None)


@pytest.mark.parametrize("kind", ["import", "suggest", "corpus"])
def test_a_long_run_waits_for_what_its_study_was_given_before_it(study, owner, kind):
    other = Study.objects.create(slug="other", owner=owner)
    request_run(study=study, kind="experiment", seed=1)
    request_run(study=study, kind=kind)
    request_run(study=study, kind="experiment", seed=2)
    request_run(study=other, kind="experiment", seed=3)
    assert [run.arguments.get("seed") for run in iter(claim_run, None)] == [None, 1, 3]
    Run.objects.filter(kind=kind).update(state=Run.State.FAILED)
    assert claim_run().arguments == {"seed": 2}


def test_every_kind_of_run_has_one_track(settings):
    in_tracks = [kind for track in settings.RUN_TRACKS.values() for kind in track["kinds"]]
    assert sorted(in_tracks) == sorted(settings.RUN_KINDS)
