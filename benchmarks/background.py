"""A round's wait behind a long experiment, and a desk's latency during a large export.

    python -m benchmarks.background [--baseline CHECKOUT] [--people 1000] [--topics 300]

It asks only for routes of release 1.0.0, so the baseline can be a checkout of that release.
"""

import argparse
import json
import os
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch
from urllib.parse import urlencode, urlsplit

from benchmarks.load.site import Site
from harness import server as servers
from harness.faults.site import small_study
from harness.generator import generate_study
from harness.processes import cpu_seconds, family, megabytes, worker_of
from harness.visitors import Session
from studies.corpus import HumanOrdering, Study

DRAFT_SECONDS = 0.05
QUIET_SECONDS = 5
PATIENCE_SECONDS = 3600
# The slowest that release 1.0.0 has.
SLOW_METHODS = ["ensemble", "bottom-up", "svm"]


def wait_until(condition: Callable[[], object]) -> float:
    start = time.perf_counter()
    while not condition():
        assert time.perf_counter() - start < PATIENCE_SECONDS, "waited in vain"
        time.sleep(0.1)
    return time.perf_counter() - start


def active(site: Site, kind: str) -> list[str]:
    rows = site.database.rows("SELECT kind, state FROM studies_run")
    return [state for each, state in rows if each == kind and state in ("queued", "running")]


def add_study(site: Site, study: Study, slug: str) -> None:
    site.add_study(study, slug)
    wait_until(lambda: not active(site, "learn"))


def round_behind_experiment(site: Site, topics: int) -> dict[str, str]:
    def open_round() -> float:
        site.api("short/rounds/", {"systems": ["method:chronological", "method:random"]})
        return wait_until(lambda: not active(site, "freeze"))

    long = generate_study(topics=topics, systems=0)
    answered = tuple(
        replace(t, orderings=(HumanOrdering(annotator="p", order=tuple(e.id for e in t.extracts)),))
        for t in long.topics
    )
    add_study(site, small_study(topics=10, answers=2), "short")
    add_study(site, replace(long, topics=answered), "long")
    alone = open_round()
    worker = worker_of(site.server)
    used = cpu_seconds(worker)
    site.api("long/experiments/", {"methods": SLOW_METHODS, "seed": 0})
    start = time.perf_counter()
    wait_until(lambda: active(site, "experiment") == ["running"])
    behind = open_round()
    wait_until(lambda: not active(site, "experiment"))
    return {
        "Experiment, s": f"{time.perf_counter() - start:.1f}",
        "Its worker's CPU, s": f"{cpu_seconds(worker) - used:.1f}",
        "Opening a round, alone, s": f"{alone:.1f}",
        "Opening a round, during the experiment, s": f"{behind:.1f}",
    }


def drafter(site: Site) -> Callable[[], float]:
    """Someone at a desk. Each call saves a draft, and gives its milliseconds."""
    session = Session(site.server.port, PATIENCE_SECONDS)
    link = site.api("short/open-links/annotator/", {"id_parameter": ""}, method="PUT")["link"]
    path = urlsplit(link).path
    welcome = session.get(path).body.decode()
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-CSRFToken": session.cookies["csrftoken"],
    }
    fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', welcome))
    desk = session.request("POST", path, urlencode(fields | {"consent": "yes"}), headers).body
    state = json.loads(re.search(rb'<script id="state"[^>]*>(.*?)</script>', desk, re.DOTALL)[1])

    def save() -> float:
        time.sleep(DRAFT_SECONDS)
        form = urlencode({"work": json.dumps(state["work"]), "stamp": time.time_ns() // 10**6})
        start = time.perf_counter()
        reply = session.request("POST", f"{state['url']}draft/", form, headers)
        assert reply.headers["Ordinate-Saved"]
        return 1000 * (time.perf_counter() - start)

    return save


def desk_during_export(site: Site, people: int, format_name: str) -> dict[str, str]:
    def fetch() -> int:
        with closing(Session(site.server.port, PATIENCE_SECONDS)) as session:
            path = f"/api/v1/studies/large/reports/{format_name}/"
            return len(session.request("GET", path, None, site.credentials).body)

    def described(times: list[float]) -> str:
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        return f"{median(times):.0f}, {p95:.0f}, {max(times):.0f}"

    add_study(site, small_study(topics=5, answers=people), "large")
    save = drafter(site)
    quiet = [save() for _ in range(int(QUIET_SECONDS / DRAFT_SECONDS))]
    web = set(family(site.server)) - {worker_of(site.server)}
    used, start = sum(map(cpu_seconds, web)), time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        export, during = pool.submit(fetch), [save()]
        while not export.done() or len(during) < 2:
            during.append(save())
    return {
        "Export, s": f"{time.perf_counter() - start:.1f}",
        "Its size, MB": f"{export.result() / 1e6:.1f}",
        "Draft before it: median, p95, worst ms": described(quiet),
        "Draft during it": described(during),
        "Web process's CPU meanwhile, s": f"{sum(map(cpu_seconds, web)) - used:.1f}",
        "Web process's peak, MB": f"{max(megabytes(pid, 'VmHWM') for pid in web):.0f}",
    }


def measure(checkout: Path, options: argparse.Namespace) -> dict[str, str]:
    with (
        patch.object(servers, "MANAGE", checkout / "manage.py"),
        tempfile.TemporaryDirectory() as folder,
        servers.Server(folder, env={"PYTHONPATH": os.fspath(checkout)}) as server,
    ):
        site = Site(server, server.command("researcher", "researcher", "--token").strip())
        figures = round_behind_experiment(site, options.topics)
        return figures | desk_during_export(site, options.people, options.format)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--baseline", type=Path, help="another checkout, to measure alike")
    parser.add_argument("--topics", type=int, default=300, help="in the experiment's study")
    parser.add_argument("--people", type=int, default=1000, help="who order each of five topics")
    parser.add_argument("--format", default="json", help="of the report that is exported")
    options = parser.parse_args()
    checkouts = {"This checkout": servers.MANAGE.parent, "Baseline": options.baseline}
    columns = {name: measure(path.resolve(), options) for name, path in checkouts.items() if path}
    print(" | ".join(["", *columns]))
    for row in columns["This checkout"]:
        print(" | ".join([row, *(column[row] for column in columns.values())]))


if __name__ == "__main__":
    main()
