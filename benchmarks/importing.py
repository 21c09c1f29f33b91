"""A large import while someone keeps annotating: `python -m benchmarks.importing`.

Sends a zip of text files to the real `serve` on loopback, waits for the preview and confirms it.
The baseline only reads the zip and splits its sentences, once.
"""

import argparse
import io
import json
import re
import secrets
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from benchmarks.generate import generate_study
from studies.corpus import Study
from studies.corpus.sentences import split_paragraphs
from tests.server import Server

PAUSE_SECONDS = 0.1
PATIENCE_SECONDS = 600


class Visitor:
    """Keeps cookies, and the address of the page that it reached last."""

    def __init__(self) -> None:
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        self.url = ""

    def open(self, url: str, body: bytes | None = None, kind: str = "") -> str:
        headers = {
            "X-CSRFToken": next((c.value or "" for c in self.cookies if "csrf" in c.name), "")
        }
        if kind:
            headers["Content-Type"] = kind
        with self.opener.open(Request(urljoin(self.url, url), body, headers)) as response:
            self.url = response.url
            return str(response.read().decode())

    def post(self, url: str, **fields: object) -> str:
        return self.open(url, urlencode(fields).encode())

    def upload(self, url: str, name: str, data: bytes) -> None:
        edge = secrets.token_hex()
        head = f'--{edge}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + data + f"\r\n--{edge}--\r\n".encode()
        self.open(url, body, f"multipart/form-data; boundary={edge}")

    def wait_for(self, text: str) -> str:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "<progress" in (page := self.open("")) and time.monotonic() < deadline:
            time.sleep(2 * PAUSE_SECONDS)
        assert text in page, page
        return page


def zipped(study: Study) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for topic in study.topics:
            for each in topic.documents:
                head = f"Title: {each.title}\nDate: {each.published}\nSource: {each.source}"
                text = "\n\n".join([head, *map(" ".join, each.paragraphs)])
                files.writestr(f"{topic.id}/{each.id}.txt", text)
            files.writestr(f"{topic.id}/extracts.txt", "\n".join(e.text for e in topic.extracts))
    return archive.getvalue()


def baseline(archive: bytes) -> float:
    start = time.perf_counter()
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        for name in files.namelist():
            split_paragraphs(files.read(name).decode(), "en")
    return time.perf_counter() - start


def keep_saving(link: str, stop: threading.Event) -> list[float]:
    """Save a changed draft again and again. Returns each save's milliseconds."""
    annotator = Visitor()
    found = re.search(r'<script id="state"[^>]*>(.*?)</script>', annotator.open(link), re.DOTALL)
    assert found, "the desk offered no topic"
    state = json.loads(found[1])
    times: list[float] = []
    while not stop.wait(PAUSE_SECONDS):
        state["work"]["order"].reverse()
        start = time.perf_counter()
        annotator.post(f"{state['url']}draft/", work=json.dumps(state["work"]))
        times.append(1000 * (time.perf_counter() - start))
    return times


def worker_peak(server: Server) -> str:
    assert server.process
    for children in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
        for child in children.read_text().split():
            if b"--supervised" in Path(f"/proc/{child}/cmdline").read_bytes():
                status = Path(f"/proc/{child}/status").read_text()
                return f"{int(status.partition('VmHWM:')[2].split()[0]) * 1024 / 1e6:.0f} MB"
    return "not measured: it is read from Linux's /proc"


def import_zip(researcher: Visitor, archive: bytes, topics: int) -> dict[str, float]:
    marks = [time.perf_counter()]
    researcher.upload("/studies/demo/import/", "articles.zip", archive)
    marks.append(time.perf_counter())
    researcher.wait_for("Confirm and import")
    marks.append(time.perf_counter())
    researcher.post("", action="confirm", version=1)
    assert f">{topics:,}<" in researcher.wait_for("Imported")
    marks.append(time.perf_counter())
    steps = ("Upload", "Preview", "Confirm")
    return {step: marks[n + 1] - marks[n] for n, step in enumerate(steps)}


def describe(times: list[float]) -> str:
    return f"median {median(times):.0f} ms, worst {max(times):.0f} ms of {len(times)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=1000)
    topics = parser.parse_args().topics
    archive = zipped(generate_study(topics=topics, systems=0))
    print(f"{topics:,} topics of 10 articles and 15 extracts: a zip of {len(archive) / 1e6:.0f} MB")
    print(f"Baseline, unzip and split: {baseline(archive):.1f} s")
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--demo") as server:
        researcher = Visitor()
        researcher.open(server.links["Researcher"])
        researcher.open("/studies/demo/learning/")
        researcher.wait_for("Learning")
        researcher.open("/studies/demo/import/")
        quiet, stop = threading.Event(), threading.Event()
        threading.Timer(3, quiet.set).start()
        print(f"Saves before the import: {describe(keep_saving(server.links['Annotator'], quiet))}")
        with ThreadPoolExecutor(1) as pool:
            saves = pool.submit(keep_saving, server.links["Annotator"], stop)
            try:
                steps = import_zip(researcher, archive, topics)
                peak = worker_peak(server)
            finally:
                stop.set()
        print(f"Saves during the import: {describe(saves.result())}")
    print(", ".join(f"{step} {seconds:.1f} s" for step, seconds in steps.items()))
    print(f"In all: {sum(steps.values()):.1f} s (target: under 30 s)")
    print(f"The worker's peak memory: {peak} (target: under 1,000 MB)")


if __name__ == "__main__":
    main()
