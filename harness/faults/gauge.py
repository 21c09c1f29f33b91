"""Shows a trial what the lanes of the web process are doing, even once that process is dead.

The figures lie in a mapped file, which neither a kill nor a full disk keeps from being written.
"""

import mmap
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from harness.server import MANAGE

_WRITING, _ANSWERED, _PROCESS = range(3)
_HOOK = """
import sys

if "serve" in sys.orig_argv:
    from harness.faults.gauge import attach

    attach({path!r})
"""
_replaced: list[Callable[..., Any]] = []


class Gauge:
    """Start the server with `env`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        path = folder / "figures"
        path.write_bytes(bytes(24))
        (folder / "sitecustomize.py").write_text(_HOOK.format(path=str(path)), "utf-8")
        self.env = {"PYTHONPATH": os.pathsep.join([str(folder), str(MANAGE.parent)])}
        self._figures = _mapped(path)

    @property
    def web_process(self) -> int:
        return self._figures[_PROCESS]

    @property
    def writing(self) -> int:
        """The drafts and submits in the batches that are under way."""
        return self._figures[_WRITING]

    @property
    def answered(self) -> int:
        """The submits that a lane has acknowledged, and not Django, in all the server's starts."""
        return self._figures[_ANSWERED]


def attach(path: str) -> None:
    """In `serve`, before it starts its web process."""
    from ordinate.server import web

    _replaced.append(web._load_application)
    web._load_application = partial(_load_and_watch, path)


def _load_and_watch(path: str, *arguments: Any) -> Any:
    from ordinate.server import web

    # A web process that is spawned, and not forked, has nothing replaced.
    application = (_replaced[0] if _replaced else web._load_application)(*arguments)
    from ordinate.server import lanes

    lanes.carry_out = _watched(lanes.carry_out, _mapped(Path(path)))
    return application


def _watched(carry_out: Callable[..., Any], figures: memoryview) -> Callable[..., Any]:
    figures[_WRITING], figures[_PROCESS] = 0, os.getpid()
    lock = threading.Lock()

    def add(figure: int, more: int) -> None:
        with lock:
            figures[figure] += more

    def watched(jobs: Sequence[Any]) -> Iterator[Sequence[Any]]:
        writes = sum(job.request.writes for job in jobs)
        add(_WRITING, writes)
        try:
            for finished in carry_out(jobs):
                add(_ANSWERED, sum(job.request.is_submit for job in finished))
                yield finished
        finally:
            add(_WRITING, -writes)

    return watched


def _mapped(path: Path) -> memoryview:
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
