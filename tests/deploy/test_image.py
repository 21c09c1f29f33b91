"""What can be known of the Dockerfile without an engine to build it."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from harness.server import Server

pytestmark = pytest.mark.same_on_both

ROOT = Path(__file__).resolve().parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text(encoding="utf-8")


def test_the_build_is_sent_what_the_package_is_made_of_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [
        "pyproject.toml",
        re.search(r"--constraint (\S+)", DOCKERFILE)[1],
        project["project"]["readme"],
        *project["project"]["license-files"],
        *wheel["packages"],
        *wheel["force-include"],
    ]
    rules = (ROOT / ".dockerignore").read_text(encoding="utf-8").splitlines()
    assert "*" in rules
    sent = {rule[1:] for rule in rules if rule.startswith("!")}
    assert sent == {path.partition("/")[0] for path in needed}
    assert all((ROOT / path).exists() for path in needed)


def test_the_health_check_tells_a_running_server_from_a_stopped_one(tmp_path):
    _, *check = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    with Server(tmp_path, env={"ORDINATE_PUBLIC_URL": "https://lab.localhost/ordinate"}) as server:
        command = [sys.executable, *(part.replace("8000", str(server.port)) for part in check)]
        assert subprocess.run(command).returncode == 0
        server.stop()
        assert subprocess.run(command, capture_output=True).returncode == 1
