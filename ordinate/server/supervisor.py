"""Workers as child processes: the one of `serve`, and the spares of a worker that is busy.

A child's standard input is a pipe that nobody writes to. It closes when the parent ends, in
whatever way and on any system, and that tells the child to stop.
"""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Collection
from pathlib import Path

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
RESTART_SECONDS = 1
GRACE_SECONDS = 10
# Low enough to give way to the desks, but not so low that a busy machine starves the worker.
NICENESS = 10


def supervise_worker(stop: threading.Event) -> None:
    """Keep one worker running until told to stop."""
    while not stop.is_set():
        with start_worker("--supervised") as child:
            while child.poll() is None and not stop.wait(POLL_SECONDS):
                pass
            end_workers([child])
        # Status 0 is a worker that retired, to free its memory.
        if not stop.wait(RESTART_SECONDS) and child.returncode:
            logger.warning("The worker ended with status %s. Starting another.", child.returncode)


def give_way() -> None:
    """To the web server. Spares inherit this."""
    if hasattr(os, "nice"):
        os.nice(NICENESS)


def follow_parent(stop: threading.Event) -> None:
    """In the child: set `stop` once the parent is gone."""
    # On Windows, a pending read of standard input itself blocks the loading of libraries.
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def wait_for_parent() -> None:
        os.read(pipe, 1)
        stop.set()

    threading.Thread(target=wait_for_parent, daemon=True).start()


def start_worker(*options: str, stdout: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    environment = dict(os.environ)
    root = Path(__file__).resolve().parents[2]
    if (root / "manage.py").is_file():
        paths = [str(root), environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return subprocess.Popen(
        # -P: nothing in the user's working folder may shadow a package.
        [sys.executable, "-P", "-m", "ordinate", "worker", *options],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=stdout,
        # A group of its own, which the terminal's Ctrl-C does not reach.
        process_group=0 if os.name == "posix" else None,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def end_workers(children: Collection[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
