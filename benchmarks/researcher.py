"""A simulated researcher, who sends a zip of articles through the pages."""

import io
import secrets
import time
import zipfile
from http.cookiejar import CookieJar
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from studies.corpus import Study

POLL_SECONDS = 0.2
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
            time.sleep(POLL_SECONDS)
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


def import_zip(researcher: Visitor, slug: str, archive: bytes, topics: int) -> dict[str, float]:
    """Returns each step's seconds."""
    researcher.open(f"/studies/{slug}/import/")
    marks = [time.perf_counter()]
    researcher.upload(f"/studies/{slug}/import/", "articles.zip", archive)
    marks.append(time.perf_counter())
    researcher.wait_for("Confirm and import")
    marks.append(time.perf_counter())
    researcher.post("", action="confirm", version=1)
    assert f">{topics:,}<" in researcher.wait_for("Imported")
    marks.append(time.perf_counter())
    steps = ("Upload", "Preview", "Confirm")
    return {step: marks[n + 1] - marks[n] for n, step in enumerate(steps)}
