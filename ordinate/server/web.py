"""The web server. A spawned process imports this module before Django is set up."""

import gc
import http.client
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from ordinate.server.address import Address

# For a client that stops in the middle of a request, or keeps a connection that it does not use.
SILENCE_SECONDS = 30
GRACE_SECONDS = 10
# After each statement, a desk's thread waits this long for one that is working out a dashboard.
SWITCH_SECONDS = 0.0003
# For each process. Browsers keep several open, and idle ones count too.
MOST_CONNECTIONS = 8192


def serve_web(address: Address, *, processes: int, hosts: list[str]) -> None:
    """Answer requests for `hosts` until Ctrl-C or SIGTERM."""
    server = Granian(
        "ordinate.server.gateway",
        address=address.ip,
        port=address.port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        http1_settings=HTTP1Settings(header_read_timeout=1000 * SILENCE_SECONDS),
        backpressure=_connection_limit(),
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
        # Granian's own configuration writes to stdout, which is kept for the links.
        log_dictconfig=settings.LOGGING | {"loggers": {}},
    )
    # A connection that crosses a fork is corrupted by its two owners.
    connections.close_all()
    server.serve(target_loader=partial(_load_application, hosts), wrap_loader=False)


def answers(address: Address) -> bool:
    connection = http.client.HTTPConnection(address.reachable_ip, address.port, timeout=5)
    try:
        with closing(connection):
            connection.request("GET", "/health/", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False


def _connection_limit() -> int:
    """Leaves some of the process's open files to the database and to uploads."""
    files: int = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(MOST_CONNECTIONS, files * 7 // 8) if files > 0 else MOST_CONNECTIONS


def _load_application(hosts: list[str]) -> Callable[..., Any]:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import_module("ordinate.wsgi")
    from ordinate.server.gateway import Gateway

    settings.ALLOWED_HOSTS = hosts
    sys.setswitchinterval(SWITCH_SECONDS)
    # A full collection stops every thread, and most of it would go to the modules loaded by now.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    return Gateway(SILENCE_SECONDS)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        # At once, to free the port. Whatever was acknowledged has been committed.
        os._exit(1)
