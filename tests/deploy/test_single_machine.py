"""The files of deploy/, laid out in a folder as the manual lays them out on a machine."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from harness.caddy import CADDYFILE, HOST, ORIGIN, Caddy, SecureSession
from harness.server import MANAGE, PATIENCE_SECONDS, free_port, wait_until
from harness.visitors import Annotator, Failed
from studies.corpus import write_study
from tests import builders as make
from tests.programs import require_program

pytestmark = [
    pytest.mark.same_on_both,
    pytest.mark.trial,
    pytest.mark.skipif(sys.platform != "linux", reason="the recipe is for Linux"),
]

DEPLOY = CADDYFILE.parent
UNITS = ["ordinate.service", "ordinate-backup.service", "ordinate-backup.timer"]
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PASSWORD = "harbour lights at dusk"


class Machine:
    """Does systemd's part, short of the change of user and the sandbox."""

    def __init__(self, root):
        self.root, self.port = root, free_port()
        self.backups = root / "var/lib/ordinate-backups"
        self.journal = root / "journal"
        self.env = {"PATH": os.defpath}
        self._install(
            "opt/ordinate/bin/ordinate", f'#!/bin/sh\nexec "{sys.executable}" "{MANAGE}" "$@"'
        )
        for name in [*UNITS, "ordinate.env", "ordinate"]:
            text = (DEPLOY / name).read_text(encoding="utf-8")
            text = re.sub(r"/(opt|etc|var)/", rf"{root}/\1/", text)
            text = text.replace("lab.example.org", HOST).replace("8000", str(self.port))
            self._install(f"etc/{name}", text.replace("runuser -u ordinate -- ", ""))

    def values(self, unit, key):
        text = (self.root / "etc" / unit).read_text(encoding="utf-8")
        return re.findall(rf"^{key}=(.*)", text, re.MULTILINE)

    def processes(self, unit):
        """Starts each of the unit's commands in turn."""
        for name in self.values(unit, "StateDirectory")[0].split():
            (self.root / "var/lib" / name).mkdir(parents=True, exist_ok=True)
        settings = Path(*self.values(unit, "EnvironmentFile")).read_text(encoding="utf-8")
        env = self.env | dict(each.split("=", 1) for each in shlex.split(settings, comments=True))
        silent = self.values(unit, "StandardOutput") == ["null"]
        for command in self.values(unit, "ExecStart"):
            # systemd would put something else in place of a single one.
            assert not re.search(r"[%$\\]", re.sub(r"%%|\$\$", "", command))
            with self.journal.open("ab") as journal:
                yield subprocess.Popen(
                    shlex.split(command.replace("%%", "%").replace("$$", "$")),
                    cwd=Path("/", *self.values(unit, "WorkingDirectory")),
                    env=env,
                    stdout=subprocess.DEVNULL if silent else journal,
                    stderr=journal,
                )

    def back_up(self):
        steps = self.processes("ordinate-backup.service")
        return all(step.wait(PATIENCE_SECONDS) == 0 for step in steps)

    def ordinate(self, *arguments):
        command = [self.root / "etc/ordinate", *arguments]
        return subprocess.check_output(command, env=self.env, encoding="utf-8").strip()

    @property
    def log(self):
        return self.journal.read_text(encoding="utf-8")

    def _install(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        path.chmod(0o644 if path.suffix else 0o755)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def complaints(machine):
    units = [machine.root / "etc" / name for name in UNITS]
    command = [require_program("systemd-analyze"), "verify", "--recursive-errors=no", *units]
    finished = subprocess.run(command, capture_output=True, encoding="utf-8")
    # For a line that it ignores, it only warns.
    return finished.stderr + finished.stdout or finished.returncode


def test_systemd_finds_no_fault_in_the_units(machine):
    assert not complaints(machine)


@pytest.mark.parametrize(
    ("unit", "right", "wrong"),
    [
        ("ordinate.service", "bin/ordinate", "bin/ordnate"),
        ("ordinate-backup.service", "ProtectSystem", "ProtectSistem"),
        ("ordinate-backup.timer", "04:00", "nightly"),
    ],
)
def test_systemd_would_find_one(machine, unit, right, wrong):
    path = machine.root / "etc" / unit
    path.write_text(path.read_text(encoding="utf-8").replace(right, wrong), encoding="utf-8")
    assert wrong in complaints(machine)


def test_the_recipe_installs_every_file():
    manual = (DEPLOY.parent / "docs/deployment.md").read_text(encoding="utf-8")
    recipe = manual.split("```")[1]
    subprocess.run(["sh", "-n"], input=recipe.removeprefix("sh"), encoding="utf-8", check=True)
    named = [set(DEPLOY.glob(name)) for name in re.findall(r"deploy/(\S+)", recipe)]
    assert all(named)
    assert set().union(*named) == set(DEPLOY.iterdir())


def test_a_backup_that_fails_removes_no_older_one(machine):
    machine.backups.mkdir(parents=True)
    older = {machine.backups / f"daily-2020-01-{day:02}T040000Z.zip" for day in range(1, 21)}
    for path in older:
        path.touch()
    assert not machine.back_up()
    assert "has never been used" in machine.log
    assert set(machine.backups.iterdir()) == older


def post(session, path, fields, headers=None):
    form = {"csrfmiddlewaretoken": session.cookies["csrftoken"]} | fields
    return session.request("POST", path, urlencode(form), FORM | (headers or {}))


def sign_in(machine, visit):
    """By the printed link, and then elsewhere by the password that was set after it."""
    link = machine.ordinate("researcher", "researcher").removeprefix("Researcher: ")
    assert link.startswith(f"{ORIGIN}/enter/")
    first, second = visit(), visit()
    page = first.get(urlsplit(link).path)
    assert page.headers["Strict-Transport-Security"].startswith("max-age=")
    first.get("/account/")
    twice = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    post(first, "/account/", {"action": "password"} | twice)

    second.get("/sign-in/")
    credentials = {"username": "researcher", "password": PASSWORD}
    with pytest.raises(Failed, match="403"):
        post(second, "/sign-in/", credentials, {"Origin": "https://other.localhost"})
    with pytest.raises(Failed, match="403"):
        post(second, "/sign-in/", credentials | {"csrfmiddlewaretoken": "a" * 32})
    assert b"New study" in post(second, "/sign-in/", credentials).body
    return urlsplit(link).path


def upload_study(api, tmp_path):
    write_study(make.study(make.topic("t1"), make.topic("t2")), tmp_path / "storms.json")
    # More than any buffer on the way holds.
    padded = (tmp_path / "storms.json").read_text(encoding="utf-8") + "\n" * 3_000_000
    head = 'Content-Disposition: form-data; name="file"; filename="storms.json"'
    api("", {"slug": "storms", "title": "Storms"})
    body = f"--part\r\n{head}\r\n\r\n{padded}\r\n--part--\r\n"
    upload = api("storms/imports/", body, "multipart/form-data; boundary=part")
    path = f"storms/imports/{upload['id']}/"
    wait_until(lambda: api(path)["state"] != "reading")
    api(f"{path}confirmation/", {})
    wait_until(lambda: api(path)["state"] == "done")
    api("storms/", {"status": "open"}, method="PATCH")


def answer(api, visit):
    (person,) = api("storms/participants/", {"role": "annotator", "count": 1})["participants"]
    assert person["link"].startswith(f"{ORIGIN}/")
    link = urlsplit(person["link"]).path
    desk = Annotator(0, seed=1)
    desk.session = visit()
    desk.enter(link)
    desk.move()
    desk.work["comment"] = "Through Caddy"
    desk.save_draft()
    desk.enter(link)
    assert desk.work["comment"] == "Through Caddy"
    desk.move()
    order = list(desk.work["order"])
    desk.submit()
    assert [each["order"] for each in api("storms/orderings/")["results"]] == [order]
    return link


def check_rotation(machine):
    """Returns the new backup."""
    machine.backups.mkdir()
    older = [f"daily-2020-01-{day:02}T040000Z.zip" for day in range(1, 16)]
    for name in [*older, "before-upgrade.zip", f"{older[0]}.x1.partial"]:
        (machine.backups / name).touch()
    assert machine.back_up(), machine.log
    *kept, newest = sorted(machine.backups.iterdir())
    assert [path.name for path in kept] == ["before-upgrade.zip", *older[2:]]
    return newest


def test_a_study_behind_caddy_is_served_backed_up_and_restored(machine, tmp_path_factory):
    program = require_program("caddy")
    with ExitStack() as stack:
        (server,) = machine.processes("ordinate.service")
        stack.callback(server.wait, PATIENCE_SECONDS)
        stack.callback(server.terminate)
        caddy = stack.enter_context(closing(Caddy(program, tmp_path_factory.mktemp("caddy"))))
        caddy.start(machine.port)
        wait_until(lambda: "is listening" in machine.log or server.poll() is not None)
        assert server.poll() is None, machine.log
        sessions = []

        def visit(sender="127.0.0.1"):
            sessions.append(stack.enter_context(closing(SecureSession(caddy, sender))))
            return sessions[-1]

        def api(path, body=None, content_type="application/json", method="POST"):
            text = body if body is None or isinstance(body, str) else json.dumps(body)
            headers = {"Authorization": f"Bearer {token}", "Content-Type": content_type}
            address = f"/api/v1/studies/{path}"
            reply = script.request("GET" if body is None else method, address, text, headers)
            return json.loads(reply.body)

        links = [sign_in(machine, visit)]
        script, token = visit(), machine.ordinate("researcher", "researcher", "--token")
        upload_study(api, machine.root)
        links.append(answer(api, visit))
        cookies = [line for session in sessions for line in session.cookies_set]
        assert {"csrftoken", "ordinate_session", "ordinate_link"} <= {
            line.partition("=")[0] for line in cookies
        }
        assert all("; Secure" in line or "Max-Age=0" in line for line in cookies)

        with suppress(Failed):
            visit("127.0.0.2").request("GET", "/api/v1/x/", None, {"X-Forwarded-For": "192.0.2.1"})
        wait_until(lambda: "/api/v1/x/" in machine.log)
        assert "/api/v1/x/ (GET 404 from 127.0.0.2)" in machine.log

        with closing(HTTPConnection("127.0.0.1", caddy.plain_port)) as plain:
            plain.request("GET", links[1], headers={"Host": HOST})
            assert plain.getresponse().headers["Location"] == f"{ORIGIN}{links[1]}"

        backup = check_rotation(machine)
        server.terminate()
        assert server.wait(PATIENCE_SECONDS) == 0
        with pytest.raises(Failed, match="502"):
            visit().request("GET", links[0], None, {"Referer": f"{ORIGIN}{links[1]}"})
        wait_until(lambda: '"status":502' in caddy.log)
        assert "Traceback" not in machine.log
        assert "Researcher: " not in machine.log
        for secret in [token, *(link.split("/")[-2] for link in links)]:
            assert secret not in caddy.log + machine.log

    before = machine.ordinate("export_study", "storms")
    (machine.root / "var/lib/ordinate").replace(machine.root / "var/lib/ordinate.old")
    machine.ordinate("restore", backup)
    assert machine.ordinate("export_study", "storms") == before
    assert "Through Caddy" in before
