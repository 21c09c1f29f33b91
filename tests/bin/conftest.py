import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BIN = Path(__file__).resolve().parents[2] / "bin"


class Checkout:
    """A folder with the real scripts, whose pip can reach nothing but local wheels."""

    def __init__(self, root):
        self.root = root
        shutil.copytree(BIN, root / "bin")
        inherited = ("PYTEST_", "DJANGO_", "ORDINATE_", "PIP_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(inherited)}
        self.env |= {"PIP_NO_INDEX": "1", "PYTHONUTF8": "1"}

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def command(self, script, *options):
        return [sys.executable, self.root / "bin" / script, *options]

    def run(self, script, *options, **env):
        return subprocess.run(
            self.command(script, *options),
            cwd=self.root.parent,
            env=self.env | env,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "my études")


@pytest.fixture
def installed(checkout):
    """A checkout whose environment is up to date, by borrowing this one's packages."""
    checkout.write("requirements.txt", "")
    checkout.write("requirements-dev.txt", "")
    setup = """
import sysconfig, venv
import environment as e
venv.create(e.VENV, symlinks=not e.WINDOWS)
packages = sysconfig.get_path("purelib", "venv", {"base": e.VENV})
e.Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
for name in ("requirements.txt", "requirements-dev.txt"):
    e._stamp(name).write_bytes(e._fingerprint(name))
"""
    subprocess.run([sys.executable, "-c", setup], cwd=checkout.root / "bin", check=True)
    return checkout
