"""The real `serve` under load, on loopback: `python -m benchmarks.load TRIAL`.

For PostgreSQL, put `.ci/with-postgres --durable` before the command.
"""

import argparse
from collections import defaultdict
from contextlib import AbstractContextManager
from importlib import import_module
from pathlib import Path
from statistics import median

from benchmarks.load import site
from benchmarks.load.contender import Contender
from benchmarks.load.idle import idle
from benchmarks.load.paced import paced
from benchmarks.load.rush import AT_ONCE, rush
from benchmarks.load.sizes import sizes
from harness.generator import generate_study

PEERS = ("potato", "pearmut")
# The rush ends sooner if everyone has done all 30 topics.
RUSH_SECONDS = 20


def compare(options: argparse.Namespace) -> None:
    study, graded = generate_study(systems=0), generate_study()
    rates: dict[str, list[float]] = defaultdict(list)

    def measure(name: str, running: AbstractContextManager[Contender]) -> None:
        with running as contender:
            result = rush(contender, RUSH_SECONDS)
        print(f"{name}: {result}", flush=True)
        rates[name].append(result.rate)

    for _ in range(options.repeat):
        for workers in options.workers:
            for draft, remark in ((True, ""), (False, ", without drafts")):
                ours = site.running(study, AT_ONCE, workers=workers, draft=draft)
                measure(f"Ordinate, --workers {workers}{remark}", ours)
        for name in PEERS:
            if environment := getattr(options, name):
                peer = import_module(f"benchmarks.load.{name}")
                title = f"{name.title()} {peer.version(environment)}"
                measure(title, peer.running(environment, graded, AT_ONCE))
    first = median(next(iter(rates.values())))
    for name, each in rates.items():
        rate = median(each)
        print(f"Median of {name}: {rate:.1f} a second. The first is {first / rate:.2f} times that.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=["rush", "paced", "sizes", "idle"])
    parser.add_argument("--workers", type=int, nargs="+", default=[1], help="web processes")
    parser.add_argument("--repeat", type=int, default=3, help="rush: how many rounds")
    for name in PEERS:
        parser.add_argument(f"--{name}", type=Path, help="rush: the environment that holds it")
    parser.add_argument("--people", type=int, default=500, help="paced")
    parser.add_argument("--seconds", type=int, default=150, help="paced")
    parser.add_argument("--topics", type=int, nargs="+", default=[30, 300, 3000], help="sizes")
    options = parser.parse_args()
    print(f"On {site.database_name()}")
    if options.trial == "rush":
        return compare(options)
    for workers in options.workers:
        print(f"--workers {workers}")
        if options.trial == "paced":
            paced(people=options.people, seconds=options.seconds, workers=workers)
        elif options.trial == "sizes":
            sizes(options.topics, workers=workers)
        else:
            idle(workers=workers)


if __name__ == "__main__":
    main()
