"""The memory of running processes, from Linux's /proc."""

from pathlib import Path


def family(pid: int) -> list[int]:
    """A process and all that descend from it."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return [pid, *(member for child in children for member in family(child))]


def worker_of(server: int) -> int:
    return next(
        pid
        for pid in family(server)
        if b"--supervised" in Path(f"/proc/{pid}/cmdline").read_bytes()
    )


def megabytes(pid: int, measure: str) -> float:
    """`VmRSS` is what is resident and `VmHWM` its peak. `Pss` splits pages among their sharers."""
    text = Path(f"/proc/{pid}/{'smaps_rollup' if measure == 'Pss' else 'status'}").read_text()
    return int(text.partition(f"\n{measure}:")[2].split()[0]) * 1024 / 1e6
