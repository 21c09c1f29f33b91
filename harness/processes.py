"""Finds, weighs and signals the processes of a server that was started here, by Linux's /proc."""

import os
import signal
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from harness.server import Server, wait_until


def _status(pid: int) -> list[str]:
    """The fields after a process's name: its state, its parent and so on."""
    try:
        return Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    except OSError:
        return []


def is_alive(pid: int) -> bool:
    return _status(pid)[:1] not in ([], ["Z"])


def family(server: Server) -> list[int]:
    """`serve` itself first, then its web process and its worker."""
    return [server.process.pid, *children(server.process.pid)]


def children(parent: int) -> list[int]:
    pids = (int(entry.name) for entry in Path("/proc").glob("[0-9]*"))
    return [pid for pid in pids if _status(pid)[1:2] == [str(parent)] and is_alive(pid)]


def worker_of(server: Server) -> int:
    def find() -> int | None:
        for pid in family(server):
            with suppress(OSError):
                if b"--supervised" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    return pid
        return None

    return wait_until(find)


def send(pids: Iterable[int], how: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, how)


def hold_still(pid: int) -> None:
    """Returns once every thread has stopped. One that waits for the disk finishes that first."""
    os.kill(pid, signal.SIGSTOP)
    for thread in Path(f"/proc/{pid}/task").iterdir():
        while _status(int(thread.name))[:1] not in ([], ["T"], ["Z"]):
            time.sleep(0.001)


def cpu_seconds(pid: int) -> float:
    return sum(map(int, _status(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, measure: str) -> float:
    """`VmRSS` is what is resident and `VmHWM` its peak. `Pss` splits pages among their sharers."""
    text = Path(f"/proc/{pid}/{'smaps_rollup' if measure == 'Pss' else 'status'}").read_text(
        "utf-8"
    )
    return int(text.partition(f"\n{measure}:")[2].split()[0]) * 1024 / 1e6
