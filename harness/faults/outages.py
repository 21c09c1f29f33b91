"""Under load, PostgreSQL stops and comes back, or the database's disk fills up for a while."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import processes
from harness.faults.cluster import Cluster, open_cluster
from harness.faults.crowd import Crowd
from harness.faults.disks import Disk, SizeLimit, SmallDisk
from harness.faults.ledger import compare, require
from harness.faults.site import SLUG, Site, Size, open_site
from harness.server import wait_until

CAUSE = "cannot reach its database"
WORKER_DIED = "The worker ended with status"
# From the web process, its lanes and the worker, each of which may meet two causes.
MOST_LINES_A_MINUTE = 12


def restart_database(site: Site, size: Size, cluster: Cluster) -> dict[str, int]:
    modes = ["fast", "immediate"] * size.rounds
    began = time.monotonic()
    serving = _all_but_the_worker(site)
    with Crowd(site, size.people) as crowd:
        crowd.leave_a_draft()
        for mode in modes:
            crowd.wait_for_every_kind(size.answers)
            cluster.stop(mode)
            crowd.wait_for_refusals(size.people)
            _check_every_door_says_so(site)
            time.sleep(size.outage_seconds)
            with crowd.held_for_drafts():
                cluster.start()
        crowd.wait_for_every_kind(size.answers)
    require(site.health() == (200, "ok"), "The health endpoint did not recover.")
    site.wait_for_learning()
    _check_nobody_died(site, serving)
    _check_log_is_brief(site, CAUSE, seconds=time.monotonic() - began)
    return {"faults": len(modes)} | crowd.audit_every_kind(outages=True)


def _check_every_door_says_so(site: Site) -> None:
    require(site.health() == (503, "unreachable"), "The health endpoint saw no fault.")
    doors = {
        "/join/a-personal-link/": {},
        f"/studies/{SLUG}/": {"Cookie": f"ordinate_session={'x' * 32}"},
        "/api/v1/studies/": site.credentials,
    }
    for path, headers in doors.items():
        status, text = site.fetch(path, headers)
        require(status == 503 and CAUSE in text, f"{path} gave {status}: {text}")


@contextmanager
def site_on(
    folder: Path, size: Size, disk: SmallDisk | None, *, postgresql: bool
) -> Iterator[tuple[Site, Disk]]:
    """Without a small disk, a limit on the size of files stands in. That serves only SQLite."""
    if postgresql:
        with (
            open_cluster() as cluster,
            open_site(folder, size, {"DATABASE_URL": cluster.database_on(disk.folder)}) as site,
        ):
            yield site, disk
    else:
        place = {"ORDINATE_DATA_DIR": str(disk.folder)} if disk else SizeLimit.ENV
        with open_site(folder, size, place | {"DATABASE_URL": ""}) as site:
            yield site, disk or SizeLimit(site.server)


def fill_disk(site: Site, size: Size, disk: Disk) -> dict[str, int]:
    began = time.monotonic()
    serving = _all_but_the_worker(site)
    with Crowd(site, size.people) as crowd:
        crowd.leave_a_draft()
        for _ in range(size.rounds):
            crowd.wait_for_every_kind(size.answers)
            with site.database.kept_open(), disk.full():
                # Files have some room inside them, so the refusals do not begin at once.
                crowd.wait_for_refusals(3 * size.people)
                wait_until(lambda: site.health() == (503, disk.status))
                time.sleep(size.outage_seconds)
                with crowd.held_for_drafts():
                    _check_nothing_is_only_promised(site, crowd)
        crowd.wait_for_every_kind(size.answers)
    site.wait_for_learning()
    wait_until(lambda: site.health() == (200, "ok"))
    require("no reply" not in crowd.failures, "The server stopped answering.")
    _check_nobody_died(site, serving)
    _check_log_is_brief(site, disk.cause, seconds=time.monotonic() - began)
    return {"faults": size.rounds} | crowd.audit_every_kind(outages=True)


def _check_nothing_is_only_promised(site: Site, crowd: Crowd) -> None:
    acknowledged = list(crowd.acknowledged)
    stored = crowd.stored_in(site.database)
    tally = compare(acknowledged=acknowledged, stored=stored, in_doubt=list(crowd.sent))
    require(tally.is_clean, f"While the disk was full: {tally}")


def _all_but_the_worker(site: Site) -> set[int]:
    worker = processes.worker_of(site.server)
    return set(processes.family(site.server)) - {worker}


def _check_nobody_died(site: Site, serving: set[int]) -> None:
    """A worker that idles through an outage may retire, which `serve` tells from a death."""
    survived = _all_but_the_worker(site) == serving and WORKER_DIED not in site.server.log
    require(survived, f"A process died:\n{site.server.log}")


def _check_log_is_brief(site: Site, cause: str, *, seconds: float) -> None:
    errors = [line for line in site.server.log.splitlines() if " ERROR " in line]
    require(any(cause in line for line in errors), f"The log lacks the cause:\n{site.server.log}")
    most = MOST_LINES_A_MINUTE * (1 + seconds / 60)
    require(len(errors) <= most, f"The log is flooded:\n{site.server.log}")
