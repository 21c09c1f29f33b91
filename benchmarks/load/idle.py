"""How soon a second start answers, and what an idle installation holds in memory."""

import tempfile
import time
from statistics import median

from benchmarks.processes import family, megabytes
from tests.server import Server

STARTS = 5
SETTLE_SECONDS = 30


def print_memory(when: str, server: Server) -> None:
    time.sleep(SETTLE_SECONDS)
    processes = family(server)
    own, resident = (sum(megabytes(pid, kind) for pid in processes) for kind in ("Pss", "VmRSS"))
    print(
        f"Idle {when}: {own:.0f} MB ({resident:.0f} MB with shared pages counted in each process)"
    )


def idle(*, workers: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--demo", "--workers", str(workers)) as server,
    ):
        print_memory("after training on the demo studies", server)
        times = []
        for _ in range(STARTS):
            server.stop()
            start = time.perf_counter()
            # The links are printed once /health/ has answered.
            server.start()
            times.append(time.perf_counter() - start)
        print(f"A later start answers in {median(times):.2f} s; the worst, {max(times):.2f} s")
        print_memory("after a restart", server)
