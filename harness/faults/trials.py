"""Each trial with the server that it needs. DATABASE_URL says whether that is on PostgreSQL."""

import os
from collections.abc import Callable
from pathlib import Path

from harness.faults import outages, restored_backup, server_kill, shutdown, silence, worker_kill
from harness.faults.cluster import find_programs, open_cluster
from harness.faults.disks import small_disk
from harness.faults.site import Site, Size, open_site

Counts = dict[str, float]
Trial = Callable[[Path, Size], Counts]


class Inapplicable(Exception):
    """The trial means nothing on this database, or cannot be staged on this machine."""


def _on_postgresql() -> bool:
    return os.environ.get("DATABASE_URL", "").startswith("postgres")


def _need_cluster() -> None:
    if not find_programs():
        raise Inapplicable("PostgreSQL's initdb was not found")


def _plain(trial: Callable[[Site, Size], Counts]) -> Trial:
    def run(folder: Path, size: Size) -> Counts:
        with open_site(folder, size) as site:
            return trial(site, size)

    return run


def _database_restart(folder: Path, size: Size) -> Counts:
    if not _on_postgresql():
        raise Inapplicable("SQLite has no server to restart")
    _need_cluster()
    with open_cluster() as cluster, open_site(folder, size, {"DATABASE_URL": cluster.url}) as site:
        return outages.restart_database(site, size, cluster)


def _full_disk(folder: Path, size: Size) -> Counts:
    with small_disk() as disk:
        if _on_postgresql():
            _need_cluster()
            if not disk:
                raise Inapplicable("filling PostgreSQL's disk needs the right to mount a tmpfs")
        with outages.site_on(folder, size, disk, postgresql=_on_postgresql()) as (site, filled):
            return outages.fill_disk(site, size, filled)


def _restored_backup(folder: Path, size: Size) -> Counts:
    with open_site(folder / "first", size) as site:
        return restored_backup.trial(site, size, folder / "second")


TRIALS: dict[str, Trial] = {
    "server-kill": _plain(server_kill.trial),
    "worker-kill": _plain(worker_kill.trial),
    "database-restart": _database_restart,
    "full-disk": _full_disk,
    "restored-backup": _restored_backup,
    "shutdown": _plain(shutdown.trial),
    "silent-clients": _plain(silence.trial),
}
