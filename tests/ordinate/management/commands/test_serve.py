import json
import os
import signal
import socket
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from harness.server import Server, wait_until

pytestmark = pytest.mark.same_on_both

needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="needs /proc")


def visit(url, **headers):
    """Open a URL in a new browser session."""
    opener = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
    try:
        response = opener.open(Request(url, headers=headers), timeout=60)
    except HTTPError as error:
        response = error
    with response:
        response.text = response.read().decode()
    return response


def status_of(pid):
    """A live process's fields from /proc, after its name; none once it has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    except OSError:
        return []
    return [] if fields[0] == "Z" else fields


def children_of(server):
    pids = [int(entry.name) for entry in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if status_of(pid)[1:2] == [str(server.process.pid)]]


def worker_of(server):
    for pid in children_of(server):
        with suppress(OSError):
            if b"--supervised" in Path(f"/proc/{pid}/cmdline").read_bytes():
                return pid
    return None


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("serve"), "--demo") as running:
        yield running


def test_stdout_holds_three_links_and_nothing_else(server):
    assert list(server.links) == ["Researcher", "Annotator", "Judge"]
    assert len(server.output.splitlines()) == 3


def test_each_link_lets_its_holder_in(server):
    pages = {label: visit(link) for label, link in server.links.items()}
    assert [page.status for page in pages.values()] == [200, 200, 200]
    assert 'href="/studies/demo/"' in pages["Researcher"].text
    assert "data-extract" in pages["Annotator"].text
    assert "Unacceptable" in pages["Judge"].text


def test_is_closed_and_guarded_by_default(server):
    page = visit(f"{server.url}/")
    assert urlsplit(page.url).path == "/sign-in/"
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert page.headers["X-Frame-Options"] == "DENY"
    assert page.headers["X-Content-Type-Options"] == "nosniff"
    assert page.headers["Referrer-Policy"] == "same-origin"
    assert visit(f"{server.url}/sign-in/", Host="elsewhere.example").status == 400
    assert "Page not found" in visit(f"{server.url}/nowhere/").text


def test_generates_a_private_key(server):
    key = server.data_dir / "secret-key"
    assert len(key.read_text()) >= 50
    assert os.name != "posix" or key.stat().st_mode & 0o077 == 0


def test_a_bad_token_stays_out_of_the_log(server):
    assert visit(f"{server.url}/enter/1.nearly-right/").status == 404
    assert "/enter/" in server.log
    assert "nearly-right" not in server.log


def test_a_second_server_does_not_share_the_port(server):
    second = server.run("serve", "--port", server.port)
    assert (second.returncode, second.stdout) == (1, "")
    assert f"Port {server.port} is in use" in second.stderr


def test_the_researcher_command_lets_a_newcomer_in(server):
    printed = server.command("researcher", "ada", "--port", server.port)
    assert "No studies yet" in visit(printed.removeprefix("Researcher: ").strip()).text


@needs_proc
def test_the_worker_runs_at_low_priority_and_does_its_work(server):
    worker = wait_until(lambda: worker_of(server))
    lowered = min(os.nice(0) + 10, 19)
    wait_until(lambda: os.getpriority(os.PRIO_PROCESS, worker) == lowered)
    ask = "print(Run.objects.get(kind='learn', study__slug='demo').state)"
    ask = f"from studies.models import Run; {ask}"
    wait_until(lambda: server.command("shell", "-v0", "-c", ask).strip() in ("done", "failed"))
    assert server.command("shell", "-v0", "-c", ask).strip() == "done", server.log


@needs_proc
def test_a_dead_worker_is_replaced(server):
    first = wait_until(lambda: worker_of(server))
    os.kill(first, signal.SIGKILL)
    wait_until(lambda: worker_of(server) not in (None, first))
    assert "Starting another" in server.log


@needs_proc
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_leaves_no_child_and_a_restart_keeps_the_links(server, how):
    links = server.links
    wait_until(lambda: worker_of(server))
    children, logged = children_of(server), len(server.log)
    assert len(children) == 2
    server.process.send_signal(getattr(signal, how))
    assert server.process.wait(60) == (-9 if how == "SIGKILL" else 0)
    wait_until(lambda: not any(map(status_of, children)))
    assert "Traceback" not in server.log[logged:]

    server.start()
    assert [server.links[role] for role in ("Annotator", "Judge")] == list(links.values())[1:]
    assert visit(links["Researcher"]).text.count('href="/studies/') == 3


@needs_proc
def test_spawned_processes_behind_a_path_prefix(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import multiprocessing; multiprocessing.set_start_method('spawn')"
    )
    env = {"PYTHONPATH": str(tmp_path), "ORDINATE_PUBLIC_URL": "http://lab.example/ordinate"}
    with Server(tmp_path / "data", "--workers", "2", env=env) as server:
        (link,) = server.links.values()
        assert link.startswith("http://lab.example/ordinate/enter/")
        page = visit(link.replace("http://lab.example", server.url))
        assert 'href="/ordinate/new/"' in page.text
        wait_until(lambda: worker_of(server))
        children = children_of(server)
        assert sum(b"spawn_main" in Path(f"/proc/{p}/cmdline").read_bytes() for p in children) == 2
        server.kill()
        wait_until(lambda: not any(map(status_of, children)))


def test_a_fresh_install_imports_without_having_served(tmp_path):
    path = tmp_path / "storms.json"
    path.write_text('{"topics": [{"id": "t", "extracts": [{"id": "a", "text": "Rain."}]}]}')
    fresh = Server(tmp_path / "data")
    try:
        assert fresh.command("import_study", path, "--slug", "s").startswith("Imported s: 1 topic,")
        assert json.loads(fresh.command("export_study", "s"))["topics"][0]["id"] == "t"
    finally:
        fresh.close()


@pytest.mark.parametrize("fault", ["folder", "file", "postgres"])
def test_an_unusable_database_is_a_message(tmp_path, monkeypatch, fault):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    damaged = tmp_path / "ordinate.sqlite3"
    damaged.write_text("These are not the bytes of a database.")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://u:hunter2@127.0.0.1:{deaf.getsockname()[1]}/db"
        env, mend = {
            "folder": ({"ORDINATE_DATA_DIR": str(damaged / "inside")}, "Set ORDINATE_DATA_DIR"),
            "file": ({}, "Check the file"),
            "postgres": ({"DATABASE_URL": url}, "Check DATABASE_URL"),
        }[fault]
        failed = Server(tmp_path, env=env).run("export_study", "s")
    assert failed.returncode == 1
    assert mend in failed.stderr
    assert "Traceback" not in failed.stderr
    assert "hunter2" not in failed.stderr
