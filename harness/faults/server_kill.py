"""kill -9 of the server under load."""

import random
import signal
import time
from itertools import cycle, islice

from harness import processes
from harness.faults.crowd import Crowd
from harness.faults.ledger import Broken
from harness.faults.site import Site, Size
from harness.server import PATIENCE_SECONDS, wait_until

# Longer than a batch takes, so that no part of one is favoured.
LONGEST_PAUSE_SECONDS = 0.05


def trial(site: Site, size: Size) -> dict[str, int]:
    draw, caught = random.Random(0), []
    # Never the web process alone twice running: `serve` takes that for a crash loop, and ends.
    kills = cycle([_kill_all, _kill_web, _kill_serve, _kill_web])
    with Crowd(site, size.people) as crowd:
        crowd.leave_a_draft()
        for kill in islice(kills, size.server_kills):
            processes.worker_of(site.server)
            web = site.gauge.web_process
            crowd.wait_for_every_kind(size.answers)
            _stop_in_mid_batch(site, crowd, web, draw)
            with crowd.held_for_drafts():
                caught.append(kill(site, web))
        crowd.wait_for_every_kind(size.answers)
    if size.patient:
        site.wait_for_learning(after_kills=True)
    return {
        "faults": len(caught),
        "in mid-batch": sum(writes > 0 for writes in caught),
        "with several writes under way": sum(writes > 1 for writes in caught),
    } | crowd.audit_every_kind()


def _stop_in_mid_batch(site: Site, crowd: Crowd, web: int, draw: random.Random) -> None:
    """Looks at random moments. Held still, a batch cannot end between the look and the kill."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        crowd.check_seats()
        time.sleep(draw.uniform(0, LONGEST_PAUSE_SECONDS))
        processes.hold_still(web)
        if site.gauge.writing:
            return
        processes.send([web], signal.SIGCONT)
    raise Broken("No batch was ever under way.")


# Each kill returns, once the server is back, the writes that were under way when it struck.


def _kill_web(site: Site, web: int) -> int:
    """`serve` must start another."""
    writes = site.gauge.writing
    processes.send([web], signal.SIGKILL)
    wait_until(lambda: not processes.is_alive(web))
    wait_until(site.is_up)
    return writes


def _kill_all(site: Site, web: int) -> int:
    everyone = processes.family(site.server)
    processes.send(everyone, signal.SIGKILL)
    return _start_again(site, everyone)


def _kill_serve(site: Site, web: int) -> int:
    """Its children must notice, and end. The web process may finish its batch first."""
    everyone = processes.family(site.server)
    processes.send([web], signal.SIGCONT)
    processes.send(everyone[:1], signal.SIGKILL)
    return _start_again(site, everyone)


def _start_again(site: Site, everyone: list[int]) -> int:
    site.server.process.wait()
    wait_until(lambda: not any(map(processes.is_alive, everyone)))
    writes = site.gauge.writing
    site.server.start()
    return writes
