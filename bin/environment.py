"""Makes `.venv` and runs programs in it, with the standard library alone.

Older Pythons must be able to parse this file and the scripts, to be told that they are too old.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Ordinate needs Python 3.11 or newer, but {sys.executable} is "
        f"{sys.version_info[0]}.{sys.version_info[1]}. "
        "Install a newer one from https://www.python.org/downloads/ and run this with it."
    )

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
VERSION = f"{sys.version_info[0]}.{sys.version_info[1]}"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return result.returncode == 0


def prepare(*requirements: str) -> None:
    """Bring `.venv` up to date with the named requirements files."""
    if PYTHON.exists() and all(_is_installed(name) for name in requirements):
        return
    try:
        if not _is_usable():
            _create()
        _install(requirements)
    except KeyboardInterrupt:
        sys.exit("Interrupted. The next run finishes the installation.")
    except OSError as error:
        sys.exit(f"Could not set up {VENV}: {error}")


def run(*arguments: str | Path) -> int:
    """Run the environment's Python to its end and return its exit status."""
    with subprocess.Popen([PYTHON, *arguments]) as child:
        # The terminal sends Ctrl-C to the child as well, which decides when to stop.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def become(*arguments: str | Path) -> None:
    """Replace this process with the environment's Python, so that signals go straight to it."""
    if WINDOWS:
        # There, exec hands the prompt back while the program still runs.
        sys.exit(run(*arguments))
    os.execv(PYTHON, (PYTHON, *arguments))


def _stamp(name: str) -> Path:
    return VENV / f"{name}.installed"


def _fingerprint(name: str) -> bytes:
    # An upgrade of the system's Python leaves the packages behind, so the version counts too.
    return f"{VERSION} {hashlib.sha256((ROOT / name).read_bytes()).hexdigest()}\n".encode()


def _is_installed(name: str) -> bool:
    return _stamp(name).is_file() and _stamp(name).read_bytes() == _fingerprint(name)


def _is_usable() -> bool:
    check = "import sys; sys.exit(sys.prefix == sys.base_prefix or sys.version_info < (3, 11))"
    if not succeeds(PYTHON, "-c", check):
        return False
    pip = (PYTHON, "-m", "pip", "--version")
    # An environment that uv made is sound but has no pip.
    return succeeds(*pip) or (succeeds(PYTHON, "-m", "ensurepip") and succeeds(*pip))


def _create() -> None:
    if not succeeds(sys.executable, "-c", "import ensurepip, venv"):
        sys.exit(
            f"{sys.executable} lacks the venv or ensurepip module. Install it and run this again. "
            f"On Debian and Ubuntu: sudo apt install python{VERSION}-venv"
        )
    say(f"Creating {VENV}")
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr):
        sys.exit(f"Could not create {VENV}: the reason is above.")


def _install(requirements: tuple[str, ...]) -> None:
    fingerprints = {name: _fingerprint(name) for name in requirements}
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for name in requirements:
        # An installation that stops halfway matches neither the old file nor the new one.
        _stamp(name).unlink(missing_ok=True)
        command += ["-r", name]
    names = " and ".join(requirements)
    say(f"Installing {names}, which can take a few minutes. Later runs skip this step.")
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"Could not install {names}: pip's reason is above. Run this again to retry.")
    for name, fingerprint in fingerprints.items():
        _stamp(name).write_bytes(fingerprint)
