"""The server is told to stop while a submit is in flight and the worker is in mid-run."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from harness import processes
from harness.faults.crowd import CALM, Crowd
from harness.faults.ledger import Broken, require
from harness.faults.runs import Experiment
from harness.faults.site import Site, Size
from harness.server import PATIENCE_SECONDS, wait_until

HOLD_SECONDS = 0.5
MOST_MISSES = 3
# The signal, and whether the web process and the worker get it too.
WAYS = [
    (signal.SIGINT, True, False),  # Ctrl-C in a terminal
    (signal.SIGTERM, True, True),  # systemd
    (signal.SIGTERM, False, False),  # kill
]


def trial(site: Site, size: Size) -> dict[str, int]:
    ways = WAYS * size.rounds if size.patient else WAYS[:2]
    job = Experiment(site)
    with Crowd(site, size.people, CALM) as crowd:
        for way in ways:
            crowd.wait_for_answers(size.answers)
            job = _stop_midway(site, crowd, job, way)
        crowd.wait_for_answers(size.answers)
    wait_until(lambda: job.run.read("attempt") == 1)
    if size.patient:
        job.run.wait_for_end()
        job.check_result()
        site.wait_for_learning()
    else:
        job.cancel()
    return {"faults": len(ways)} | crowd.audit()


def _stop_midway(
    site: Site, crowd: Crowd, job: Experiment, way: tuple[int, bool, bool]
) -> Experiment:
    """Where the run ends before the signal reaches the worker, another is started and returned."""
    for _ in range(MOST_MISSES):
        wait_until(
            lambda job=job: (
                job.run.read("attempt") == 1 and (job.is_midway() or job.run.read("finished"))
            )
        )
        _stop(site, crowd, *way)
        state, attempt = job.run.read("state"), job.run.read("attempt")
        site.server.start()
        if state != "done":
            require(attempt == 0, f"The worker kept its run, which is {state}.")
            return job
        job = Experiment(site)
    raise Broken("The worker finished every run instead of handing it back.")


def _stop(site: Site, crowd: Crowd, how: int, web_too: bool, worker_too: bool) -> None:
    server = site.server
    worker = processes.worker_of(server)
    everyone = processes.family(server)
    told = [pid for pid in everyone[1:] if (worker_too if pid == worker else web_too)]
    person, desk = crowd.newcomer()
    answer = crowd.prepare(person, desk)
    with closing(desk.session), ThreadPoolExecutor(1) as pool:
        with site.database.writers_blocked():
            in_flight = pool.submit(crowd.submit, desk, answer)
            time.sleep(HOLD_SECONDS)
            processes.send([everyone[0], *told], how)
            time.sleep(HOLD_SECONDS)
            require(not in_flight.done(), "The request in flight was cut off.")
        # The next topic's articles may find the server gone.
        failure = in_flight.exception()
        require(answer in crowd.acknowledged, f"The request in flight failed: {failure}")
    status = server.process.wait(PATIENCE_SECONDS)
    require(status == 0, f"The exit status is {status}:\n{server.log}")
    require(not any(map(processes.is_alive, everyone)), "A process stayed behind.")
