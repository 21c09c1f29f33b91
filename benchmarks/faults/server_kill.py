"""kill -9 of the server under load."""

import signal

from benchmarks.faults import processes
from benchmarks.faults.crowd import Crowd
from benchmarks.faults.site import Site
from benchmarks.faults.size import Size
from tests.server import wait_until


def trial(site: Site, size: Size) -> dict[str, int]:
    server = site.server
    with Crowd(site, size.people) as crowd:
        for kill in range(size.server_kills):
            crowd.wait_for_answers(size.answers)
            processes.worker_of(server)
            everyone = processes.family(server)
            # In turn: every process at once, and `serve` alone, whose children must then end.
            processes.send(everyone[:1] if kill % 2 else everyone, signal.SIGKILL)
            server.process.wait()
            wait_until(lambda: not any(map(processes.is_alive, everyone)))  # noqa: B023
            server.start()
        crowd.wait_for_answers(size.answers)
    counts = crowd.audit()
    if size.patient:
        site.wait_for_learning()
    return {"faults": size.server_kills} | counts
