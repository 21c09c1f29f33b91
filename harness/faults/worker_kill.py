"""kill -9 of the worker in mid-run, under load."""

import signal

from harness import processes
from harness.faults.crowd import CALM, Crowd
from harness.faults.ledger import Broken, require
from harness.faults.runs import Experiment, Import
from harness.faults.site import Site, Size
from harness.server import wait_until

MOST_MISSES = 5
_LONG_AGO = "2000-01-01 00:00:00"


def trial(site: Site, size: Size) -> dict[str, int]:
    kinds = [Import, Experiment] * size.rounds if size.patient else [Import]
    with Crowd(site, size.people, CALM) as crowd:
        for kind in kinds:
            crowd.wait_for_answers(size.answers)
            job = _kill_midway(site, kind)
            if not size.patient:
                age = "UPDATE studies_run SET heartbeat = %s WHERE id = %s"
                site.database.rows(age, _LONG_AGO, job.run.id)
            job.run.wait_for_end()
            attempts = job.run.read("attempt")
            require(attempts == 2, f"The run was started {attempts} times, not twice.")
            job.check_result()
    require(not crowd.failures, "The desks noticed that the worker died.")
    site.wait_for_learning()
    return {"faults": len(kinds)} | crowd.audit()


def _kill_midway(site: Site, kind: type[Import | Experiment]) -> Import | Experiment:
    worker = processes.worker_of(site.server)
    for _ in range(MOST_MISSES):
        job = kind(site)
        wait_until(lambda job=job: job.is_midway() or job.run.read("finished"))
        # A spare may have the run.
        workers = [worker, *processes.children(worker)]
        # Held still, so that the run cannot end between the look and the kill.
        processes.send(workers, signal.SIGSTOP)
        caught = False
        try:
            caught = job.is_midway()
        finally:
            processes.send(workers, signal.SIGKILL if caught else signal.SIGCONT)
        if caught:
            return job
    raise Broken("Every run ended before the worker could be killed.")
