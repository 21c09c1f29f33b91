"""Thousands of simulated people on a few topics: `python -m benchmarks.crowd`.

Everyone orders and judges, and also answers an attention check. Each step has a process of its own,
so that its peak memory is its own. Pages go through Django's test client, on SQLite.
"""

import argparse
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

from harness.generator import generate_study
from studies.corpus import GRADES, Grade, Study
from studies.corpus.model import HumanOrdering

TOPICS, SENTENCES, SYSTEMS = 10, 10, 3
REPEATS = 3
MEGABYTE = 10**6
PAGES = {
    "Overview": "/studies/{slug}/",
    "Annotators": "/studies/{slug}/annotators/",
    "Judges": "/studies/{slug}/judges/",
    "Systems": "/studies/{slug}/systems/",
    "Texts": "/studies/{slug}/texts/",
    "Quality of annotators": "/studies/{slug}/quality/?role=annotator",
    "Quality of judges": "/studies/{slug}/quality/?role=judge",
    "People": "/studies/{slug}/people/",
    "Pay": "/studies/{slug}/pay/?rate=9",
    "Coverage": "/studies/{slug}/coverage/",
    "A topic's orders": "/studies/{slug}/annotators/{topic}/",
    "A topic's texts": "/studies/{slug}/texts/{topic}/",
}


def crowd_study(people: int, topics: int, each: int, *, judged: bool = True) -> Study:
    """Each person takes `each` topics, and the topics are evenly covered."""
    systems = SYSTEMS * judged
    study = generate_study(topics=topics + judged, articles=2, extracts=SENTENCES, systems=systems)
    draw, answered = random.Random(0), []
    for number, topic in enumerate(study.topics):
        ids = [extract.id for extract in topic.extracts]
        is_check = number == topics
        who = [f"p{n}" for n in range(people) if is_check or (number - n) % topics < each]
        orderings = tuple(
            HumanOrdering(
                annotator=name,
                order=tuple(sorted(ids, key=lambda key: ids.index(key) + draw.gauss(0, 2))),
                start=tuple(draw.sample(ids, len(ids))),
                seconds=draw.randint(20, 200),
            )
            for name in who
        )
        grades = tuple(
            Grade(judge=name, round="1", system=o.system, grade=draw.choice(GRADES), seconds=30)
            for name in who
            for o in topic.system_orderings
        )
        if is_check:
            topic = replace(topic, purpose="check", reference=tuple(ids), system_orderings=())
        answered.append(replace(topic, orderings=orderings, grades=() if is_check else grades))
    return replace(study, topics=tuple(answered))


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - clock, time.process_time() - cpu


def usual(action: Callable[[], object]) -> tuple[float, float]:
    """The medians, once libraries and templates are loaded."""
    action()
    clock, cpu = zip(*(timed(action) for _ in range(REPEATS)), strict=True)
    return median(clock), median(cpu)


def show(work: str, seconds: tuple[float, float], size: int) -> None:
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / MEGABYTE
    figures = f"{seconds[0]:.2f} | {seconds[1]:.2f} | {size / MEGABYTE:,.2f} | {peak:,.0f}"
    print(f"{work} | {figures}", flush=True)


def store(slug: str, people: int, topics: int, each: int, judged: bool) -> None:
    from django.core.management import call_command

    from harness.backstage import add_study
    from studies.models import Run
    from studies.models import Study as Stored

    call_command("migrate", verbosity=0)
    if not Stored.objects.filter(slug=slug).exists():
        add_study(crowd_study(people, topics, each, judged=judged), slug)
    # Training is not what is measured.
    Run.objects.all().delete()


def write(slug: str, kind: str, label: str, timer: Callable[..., tuple[float, float]]) -> float:
    from django.core.management import call_command

    path = Path(os.environ["ORDINATE_DATA_DIR"], f"report.{kind}")
    seconds = timer(lambda: call_command("report", slug, format=kind, output=str(path)))
    show(label, seconds, path.stat().st_size)
    path.unlink()
    return seconds[1]


def keep(slug: str) -> None:
    from evaluation.models import KeptResults
    from evaluation.results.dashboards import keep_results
    from studies.models import Study as Stored

    study = Stored.objects.get(slug=slug)
    KeptResults.objects.filter(study=study).delete()
    choice: dict[str, Any] = {"round": "", "with_excluded": False}
    seconds = timed(lambda: keep_results(study=study, progress=lambda *_: None, **choice))
    kept = KeptResults.objects.get(study=study).results
    show("Kept results, by the worker", seconds, len(kept.encode()))


def visit(slug: str) -> None:
    from django.test import Client

    from ordinate.accounts import first_researcher
    from studies.models import Topic

    client = Client(SERVER_NAME="localhost")
    client.force_login(first_researcher(), "django.contrib.auth.backends.ModelBackend")
    topic = Topic.objects.get(study__slug=slug, key="t0").pk
    for name, address in PAGES.items():
        path = address.format(slug=slug, topic=topic)
        page = client.get(path)
        assert page.status_code == 200, name
        assert "Waiting for the worker" not in page.text, name
        show(name, usual(lambda path=path: client.get(path)), len(page.content))


def set_up() -> None:
    import django

    django.setup()


def apart(step: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=set_up) as process:
        return process.submit(step, *arguments).result()


def one_topic() -> None:
    seconds = []
    for people in (100, 1000):
        apart(store, f"one-{people}", people, 1, 1, False)
        seconds.append(apart(write, f"one-{people}", "xlsx", f"{people:,} people, XLSX", usual))
    print(f"1,000 people on one topic take {seconds[1] / seconds[0]:.1f} times the CPU of 100.")


def ten_topics(people: int, each: int) -> None:
    print(f"\n{people:,} people on {TOPICS} topics, {each} each", flush=True)
    slug = f"ten-{people}-{each}"
    apart(store, slug, people, TOPICS, each, True)
    apart(keep, slug)
    apart(visit, slug)
    apart(write, slug, "json", "JSON", timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=5000)
    parser.add_argument("--each", type=int, nargs="+", default=[1, 2, 10], help="topics a person")
    parser.add_argument("--folder", help="keep the studies here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or temporary
        os.environ.update(ORDINATE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="ordinate.settings")
        # Idle threads of the linear algebra would count as CPU time.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        # Never the user's own database.
        os.environ.pop("DATABASE_URL", None)
        print("Work | Clock, s | CPU, s | Size, MB | Peak memory, MB", flush=True)
        one_topic()
        for each in options.each:
            ten_topics(options.people, each)


if __name__ == "__main__":
    main()
