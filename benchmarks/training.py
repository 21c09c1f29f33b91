"""The real worker's CPU time and peak memory as it trains on a large study, on SQLite and Linux.

    python -m benchmarks.training [--topics 3000] [--baseline CLONE] [--news FILE]

CLONE is a checkout of another release, run with this Python. FILE has an English article's `text`
on each line of JSON, and its sentences are then dealt at random in place of the generated ones.
"""

import argparse
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from harness.generator import generate_study
from harness.processes import megabytes
from studies.corpus import Study, Topic, write_study
from studies.corpus.text.sentences import split_paragraphs

ROOT = Path(__file__).resolve().parent.parent
PER_TOPIC = 3


def with_news(study: Study, path: Path) -> Study:
    texts = (json.loads(line)["text"] for line in path.read_text("utf-8").splitlines())
    pool = [each for text in texts for part in split_paragraphs(text, "en") for each in part]
    draw = random.Random(0)

    def rewritten(topic: Topic) -> Topic:
        dealt = iter(draw.sample(pool, sum(len(each.sentences) for each in topic.documents)))
        documents = {
            old.id: replace(
                old, paragraphs=tuple(tuple(next(dealt) for _ in part) for part in old.paragraphs)
            )
            for old in topic.documents
        }
        extracts = tuple(
            replace(old, text=documents[old.document].sentences[old.sentence - 1])
            for old in topic.extracts
        )
        return replace(topic, documents=tuple(documents.values()), extracts=extracts)

    return replace(study, topics=tuple(map(rewritten, study.topics)))


def write_answers(path: Path, topics: Sequence[Topic], people: Sequence[str]) -> None:
    """Simulated: each person follows the sentences' places in their articles, with noise."""
    draw = random.Random(0)
    lines = ["topic,annotator,extract,position"]
    for topic in topics:
        for person in people:
            order = sorted(topic.extracts, key=lambda each: draw.gauss(each.sentence, 8))
            lines += [f"{topic.id},{person},{each.id},{n}" for n, each in enumerate(order, 1)]
    path.write_text("\n".join(lines), "utf-8")


class Installation:
    def __init__(self, clone: Path, folder: Path) -> None:
        self._folder = folder
        self._manage = [sys.executable, clone.resolve() / "manage.py"]
        self._env = os.environ | {"ORDINATE_DATA_DIR": str(folder), "OMP_NUM_THREADS": "1"}
        self._env.pop("DATABASE_URL", None)

    def add(self, path: Path) -> None:
        command = [*self._manage, "import_study", path, "--slug", "large"]
        done = subprocess.run(command, env=self._env, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)

    def sql(self, statement: str) -> list[tuple]:
        with (
            closing(sqlite3.connect(next(self._folder.glob("*.sqlite3")), 60)) as database,
            database,
        ):
            return database.execute(statement).fetchall()

    @contextmanager
    def worker(self) -> Iterator[subprocess.Popen]:
        command = [*self._manage, "worker"]
        with subprocess.Popen(command, env=self._env, stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.terminate()

    def report(self, stage: str, worker: subprocess.Popen, since: float = 0) -> float:
        """Wait until no run is left. Returns the CPU seconds that the worker has had in all."""
        started = time.monotonic()
        while self.sql("SELECT 1 FROM studies_run WHERE state IN ('queued', 'running')"):
            if worker.poll() is not None:
                raise SystemExit("The worker has died.")
            time.sleep(0.2)
        if failed := self.sql("SELECT error FROM studies_run WHERE state = 'failed'"):
            raise SystemExit(f"A run failed: {failed}")
        ticks = Path(f"/proc/{worker.pid}/stat").read_text("utf-8").rpartition(")")[2].split()
        cpu = (int(ticks[11]) + int(ticks[12])) / os.sysconf("SC_CLK_TCK")
        waited, peak = time.monotonic() - started, megabytes(worker.pid, "VmHWM")
        print(f"{stage} | {waited:.1f} | {cpu - since:.1f} | {peak:,.0f}", flush=True)
        return cpu


def measure(clone: Path, files: Path) -> None:
    print(f"{clone} | Waited, s | CPU, s | Peak so far, MB")
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(clone, Path(folder))
        site.add(files / "study.json")
        with site.worker() as worker:
            cpu = site.report("First training", worker)
            site.add(files / "all.csv")
            cpu = site.report(f"{PER_TOPIC} answers on every topic", worker, cpu)
            site.add(files / "one.csv")
            site.report("One more answer", worker, cpu)
        site.add(files / "another.csv")
        with site.worker() as worker:
            site.report("One more, after a restart", worker)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--topics", type=int, default=3000)
    parser.add_argument("--baseline", type=Path, metavar="CLONE")
    parser.add_argument("--news", type=Path, metavar="FILE")
    options = parser.parse_args()
    study = generate_study(topics=options.topics, systems=0)
    study = with_news(study, options.news) if options.news else study
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder)
        write_study(study, files / "study.json")
        write_answers(files / "all.csv", study.topics, [f"p{n}" for n in range(PER_TOPIC)])
        for name in ("one", "another"):
            write_answers(files / f"{name}.csv", study.topics[:1], [name])
        for clone in filter(None, [ROOT, options.baseline]):
            measure(clone, files)


if __name__ == "__main__":
    main()
