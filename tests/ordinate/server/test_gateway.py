"""Clients on a bad network, against the real server."""

import json
import os
import select
import socket
from contextlib import ExitStack, closing
from urllib.parse import urlencode, urlsplit

import pytest

from harness.faults.site import Site
from harness.generator import generate_study
from harness.server import MANAGE, Server, wait_until
from harness.visitors import Annotator, Session

pytestmark = [pytest.mark.database, pytest.mark.same_on_both]

SLUG = "study"
STALLED = 40
MULTIPART = "multipart/form-data; boundary=cut"
FORM = "application/x-www-form-urlencoded"
ASKING = "Expect: 100-continue\r\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("gateway")) as server:
        site = Site(server, server.command("researcher", "researcher", "--token").strip())
        site.add_study(generate_study(topics=2, systems=0), SLUG)
        yield site


@pytest.fixture(scope="module")
def researcher(site):
    with closing(Session(site.server.port)) as session:
        session.get(urlsplit(site.server.links["Researcher"]).path)
        session.get(f"/studies/{SLUG}/settings/")
        yield session


def head(path, length, kind=FORM, session=None, extra=""):
    cookies = session.cookies if session else {}
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
        f"Cookie: {'; '.join(f'{name}={value}' for name, value in cookies.items())}\r\n"
        f"X-CSRFToken: {cookies.get('csrftoken', '')}\r\nContent-Length: {length}\r\n{extra}\r\n"
    ).encode()


def bearer(site):
    return f"Authorization: Bearer {site.token}\r\n"


def connect(port, data):
    link = socket.create_connection(("127.0.0.1", port), timeout=60)
    link.sendall(data)
    return link


def reply_to(site, data, *, hang_up=True):
    with connect(site.server.port, data) as link:
        if hang_up:
            link.shutdown(socket.SHUT_WR)
        return link.recv(65536).decode()


def annotator(site):
    wish = {"role": "annotator", "count": 1}
    (person,) = site.api(f"{SLUG}/participants/", wish)["participants"]
    desk = Annotator(site.server.port, 0)
    desk.enter(urlsplit(person["link"]).path)
    return desk


def upload(files, padding=0):
    parts = (
        f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{number}.txt"\r\n\r\n'
        f"Article {number} has a sentence.{' ' * padding}\r\n"
        for number in range(files)
    )
    return "".join(parts).encode()


def imports(site):
    return site.database.rows("SELECT count(*) FROM ordinate_import")[0][0]


def test_people_work_on_while_forty_clients_are_silent_in_mid_request(site, researcher):
    desk = annotator(site)
    halves = [
        head(f"{desk.state['url']}draft/", 500, "application/json", desk.session) + b'{"work"',
        head(f"/studies/{SLUG}/settings/", 500, session=researcher) + b"title=",
        head(f"/studies/{SLUG}/import/", 5_000_000, MULTIPART, researcher) + upload(1),
        b"GET /health/ HTTP/1.1\r\nHost: loc",
    ]
    with ExitStack() as stack:
        silent = [
            stack.enter_context(connect(site.server.port, half))
            for half in halves
            for _ in range(STALLED)
        ]
        desk.move()
        desk.save_draft()
        desk.submit()
        assert researcher.get(f"/studies/{SLUG}/").status == 200
        # None of them had to time out first.
        assert select.select(silent, [], [], 0)[0] == []
    assert site.api(f"{SLUG}/orderings/")["count"] == 1


def test_silent_clients_are_sent_away(tmp_path):
    impatient = tmp_path / "sitecustomize.py"
    impatient.write_text("import ordinate.server.web as web; web.SILENCE_SECONDS = 1", "utf-8")
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(MANAGE.parent)])}
    with (
        Server(tmp_path, env=env) as server,
        connect(server.port, head("/sign-in/", 500) + b"username=") as in_body,
        connect(server.port, b"GET /health/ HTTP/1.1\r\nHost: loc") as in_headers,
    ):
        in_body.settimeout(20)
        in_headers.settimeout(20)
        reply = in_body.makefile("rb").read().decode()
        assert reply.startswith("HTTP/1.1 408")
        assert "Only 9 of 500 bytes arrived" in reply
        assert b"200 OK" not in in_headers.makefile("rb").read()


def test_a_form_that_ends_early_stores_nothing(site, researcher):
    path, before = f"/studies/{SLUG}/settings/", site.api(f"{SLUG}/")
    fields = {"title": "New", "annotators_per_topic": 9, "consent": "You agree. " * 245}
    form = urlencode(fields).encode()
    reply = reply_to(site, head(path, len(form), session=researcher) + form[:900])
    assert reply.startswith("HTTP/1.1 400")
    assert f"Only 900 of {len(form):,} bytes arrived, so nothing was stored." in reply
    assert site.api(f"{SLUG}/") == before
    assert f"Refused {path}: Only 900" in site.server.log


def test_the_api_names_a_cut_in_its_own_way(site):
    data = head("/api/v1/studies/", 99, "application/json", extra=bearer(site)) + b'{"slug": "a"}'
    detail = json.loads(reply_to(site, data).partition("\r\n\r\n")[2])["detail"]
    assert detail.startswith("Only 13 of 99 bytes")


@pytest.mark.parametrize("padding", [0, 200_000], ids=["small", "large"])
def test_an_upload_is_taken_whole_or_not_at_all(site, researcher, padding):
    path, before = f"/studies/{SLUG}/import/", imports(site)
    whole, cut = upload(10, padding) + b"--cut--\r\n", upload(6, padding)
    for length in (len(whole), len(cut)):
        data = head(path, length, MULTIPART, researcher) + cut
        reply = reply_to(site, data, hang_up=length > len(cut))
        assert reply.startswith("HTTP/1.1 400")
    assert imports(site) == before
    reply = reply_to(site, head(path, len(whole), MULTIPART, researcher) + whole, hang_up=False)
    assert reply.startswith("HTTP/1.1 302")
    assert imports(site) == before + 1


def test_a_body_of_unknown_length_is_not_taken_for_an_empty_one(site, researcher):
    data = head(f"/studies/{SLUG}/settings/", 0, session=researcher)
    data = data.replace(b"Content-Length: 0", b"Transfer-Encoding: chunked")
    assert "with a Content-Length" in reply_to(site, data + b"3\r\na=b\r\n0\r\n\r\n", hang_up=False)


@pytest.mark.parametrize(
    ("path", "signed_in", "status"),
    [
        (f"/studies/{SLUG}/import/", True, 413),
        (f"/studies/{SLUG}/settings/", True, 413),
        (f"/api/v1/studies/{SLUG}/imports/", False, 401),
    ],
)
def test_too_much_is_refused_before_it_is_sent(site, researcher, path, signed_in, status):
    data = head(path, 10**9, MULTIPART, researcher if signed_in else None)
    assert reply_to(site, data, hang_up=False).startswith(f"HTTP/1.1 {status}")


@pytest.mark.parametrize("padding", [0, 200_000], ids=["small", "large"])
def test_a_client_that_waits_for_leave_to_send_gets_it(site, researcher, padding):
    body, before = upload(10, padding) + b"--cut--\r\n", imports(site)
    data = head(f"/studies/{SLUG}/import/", len(body), MULTIPART, researcher, ASKING)
    with connect(site.server.port, data) as link:
        assert link.recv(65536).startswith(b"HTTP/1.1 100")
        link.sendall(body)
        assert link.recv(65536).startswith(b"HTTP/1.1 302")
    assert imports(site) == before + 1


@pytest.mark.parametrize("path", ["/health/", "/static/js/desk/desk.js"])
@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_a_client_of_http_1_0_is_answered(site, method, path):
    data = f"{method} {path} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode()
    with connect(site.server.port, data) as link:
        headers, _, body = link.makefile("rb").read().partition(b"\r\n\r\n")
    assert headers.startswith(b"HTTP/1.0 200")
    assert bool(body) == (method == "GET")


def test_a_draft_is_stored_though_its_tab_has_closed(site):
    desk = annotator(site)
    desk.move()
    form = urlencode({"work": json.dumps(desk.work | {"comment": "Last words"})}).encode()
    data = head(f"{desk.state['url']}draft/", len(form), session=desk.session, extra=ASKING)
    with connect(site.server.port, data) as link:
        # Granian may drop a request whose client left before the gateway was called.
        assert link.recv(65536).startswith(b"HTTP/1.1 100")
        link.sendall(form)
    drafts = "SELECT draft FROM studies_assignment WHERE draft IS NOT NULL"
    wait_until(lambda: "Last words" in str(site.database.rows(drafts)))


def test_the_lanes_answer_without_falling_back(site):
    desk = annotator(site)
    desk.move()
    desk.save_draft()
    desk.submit()
    assert desk.state is not None
    assert "one by one" not in site.server.log
