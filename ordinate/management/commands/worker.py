"""`worker`: carries out background runs."""

import os
import signal
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db import connections

from ordinate.management.base import DatabaseCommand
from ordinate.server.spares import FirstTeam, SpareTeam
from ordinate.server.supervisor import follow_parent, give_way
from studies.runs.worker import Worker

GRACE_SECONDS = 1
SPARES_GRACE_SECONDS = 5


class Command(DatabaseCommand):
    help = "Run one more background worker, on any machine that reaches the database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)
        parser.add_argument("--spare", metavar="TRACK", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        stop, track, supervised = threading.Event(), options["spare"], options["supervised"]
        if supervised:
            give_way()
        if supervised or track:
            follow_parent(stop)
        connections.close_all()
        team = SpareTeam(track) if track else FirstTeam(retires=supervised)
        worker = Worker(stop, team)

        def work() -> None:
            worker.work()
            stop.set()

        # In a thread, so that stopping need not wait for a long run: the next worker redoes it.
        loop = threading.Thread(target=work, daemon=True)
        threads = [loop]
        if isinstance(team, FirstTeam):
            threads.append(threading.Thread(target=team.watch, args=(stop,), daemon=True))
        try:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            for thread in threads:
                thread.start()
            while not stop.wait(0.5):
                if not all(thread.is_alive() for thread in threads) and not stop.is_set():
                    raise CommandError("The worker failed. The cause is above.")
        except KeyboardInterrupt:
            stop.set()
        # A service manager signals every process, and then `serve` signals its worker again.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if loop.is_alive():
            loop.join(GRACE_SECONDS)
        worker.give_up()
        for thread in threads[1:]:
            if thread.is_alive():
                thread.join(SPARES_GRACE_SECONDS)
        if loop.is_alive():
            # An orderly exit can crash or hang while a thread is inside a compiled library.
            os._exit(0)
