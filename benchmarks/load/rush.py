"""Twenty people save an answer and fetch the next task, without pause."""

import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median, quantiles

from benchmarks.load.contender import Contender

AT_ONCE = 20


@dataclass(frozen=True)
class Rush:
    seconds: float
    milliseconds: list[float]

    @property
    def rate(self) -> float:
        return len(self.milliseconds) / self.seconds

    def __str__(self) -> str:
        return (
            f"{self.rate:.1f} a second; median {median(self.milliseconds):.0f} ms, "
            f"p95 {quantiles(self.milliseconds, n=20)[-1]:.0f} ms; "
            f"{len(self.milliseconds):,} answers in {self.seconds:.1f} s, all stored"
        )


def rush(contender: Contender, seconds: float) -> Rush:
    """Someone who has done every topic gives their seat to the next person."""
    waiting = deque(contender.cycles)
    start = time.perf_counter()

    def seat() -> list[float]:
        times = []
        cycle = waiting.popleft()
        while (before := time.perf_counter()) < start + seconds:
            more = cycle()
            times.append(1000 * (time.perf_counter() - before))
            if not more:
                try:
                    cycle = waiting.popleft()
                except IndexError:
                    break
        return times

    with ThreadPoolExecutor(AT_ONCE) as pool:
        seats = [pool.submit(seat) for _ in range(AT_ONCE)]
    took = time.perf_counter() - start
    times = [each for done in seats for each in done.result()]
    if (stored := contender.stored()) != len(times):
        raise SystemExit(f"{len(times):,} answers were acknowledged, and {stored:,} stored.")
    return Rush(took, times)
