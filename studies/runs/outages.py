"""Tells a database or disk that is out of service from a bug, and keeps the log short about it."""

import errno
import logging
import sqlite3
import threading
import time
from dataclasses import dataclass
from enum import Enum

from django.utils.translation import gettext_noop

logger = logging.getLogger(__name__)

LOG_EVERY_SECONDS = 30


class Cause(Enum):
    FULL = gettext_noop("the server’s disk is full")
    UNWRITABLE = gettext_noop("the server cannot write to its storage")
    UNREACHABLE = gettext_noop("the server cannot reach its database")
    BUSY = gettext_noop("the server’s database is too busy")
    DAMAGED = gettext_noop("the server’s database is damaged")


_SQLITE = {
    sqlite3.SQLITE_FULL: Cause.FULL,
    sqlite3.SQLITE_IOERR: Cause.UNWRITABLE,
    sqlite3.SQLITE_READONLY: Cause.UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: Cause.UNREACHABLE,
    sqlite3.SQLITE_BUSY: Cause.BUSY,
    sqlite3.SQLITE_PROTOCOL: Cause.BUSY,
    sqlite3.SQLITE_CORRUPT: Cause.DAMAGED,
    sqlite3.SQLITE_NOTADB: Cause.DAMAGED,
}
# By SQLSTATE, or else by its class, which is the first two characters.
_POSTGRESQL = {
    "08": Cause.UNREACHABLE,  # connection exception
    "25006": Cause.UNWRITABLE,  # read-only, as a standby is
    "40": Cause.BUSY,  # deadlock
    "53": Cause.BUSY,  # out of memory or connections
    "53100": Cause.FULL,
    "55P03": Cause.BUSY,  # lock timeout
    "57": Cause.UNREACHABLE,  # shutting down or starting up
    "57014": Cause.BUSY,  # statement timeout
    "58": Cause.UNWRITABLE,  # input or output failed
    "XX001": Cause.DAMAGED,
    "XX002": Cause.DAMAGED,
}
# A prepared statement is missing or there already, or a cursor is missing.
_SESSION_LOST = {"26000", "42P05", "34000"}
_POOLER_ADVICE = "Behind a pooler in transaction mode, set ORDINATE_POOLER=transaction"
_SYSTEM = {errno.ENOSPC: Cause.FULL, errno.EDQUOT: Cause.FULL, errno.EFBIG: Cause.UNWRITABLE}


@dataclass(frozen=True)
class Outage:
    cause: Cause
    # The database's own words. They may name hosts and files, so only the log gets them.
    detail: str


def outage_behind(error: BaseException | None) -> Outage | None:
    """None for an error that would come again however long one waited."""
    while error:
        detail = str(error).strip().partition("\n")[0]
        if cause := _cause_of(error):
            return Outage(cause, detail)
        if _lost_its_session(error):
            return Outage(Cause.UNREACHABLE, f"{detail}. {_POOLER_ADVICE}")
        # Django wraps the driver's errors, and cleaning up after one often raises another.
        error = error.__cause__ or error.__context__
    return None


def _lost_its_session(error: BaseException) -> bool:
    state = getattr(error, "sqlstate", None)
    # A cursor also goes missing when a bug rolls its transaction back.
    return state in _SESSION_LOST and not (state == "34000" and error.__context__)


def _cause_of(error: BaseException) -> Cause | None:
    if isinstance(error, sqlite3.Error):
        # The low byte is the primary code.
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OSError):
        return _SYSTEM.get(error.errno or 0)
    if not type(error).__module__.startswith("psycopg"):
        return None
    # Not at the top: on SQLite it is never loaded.
    import psycopg

    if state := getattr(error, "sqlstate", None):
        return _POSTGRESQL.get(state) or _POSTGRESQL.get(state[:2])
    return Cause.UNREACHABLE if isinstance(error, psycopg.OperationalError) else None


class Outages:
    """What one process has met. A crowd that retries would otherwise flood the log."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._met: dict[Cause, float] = {}
        self._logged: dict[Cause, float] = {}

    def note(self, outage: Outage, consequence: str) -> None:
        with self._lock:
            now = self._met[outage.cause] = time.monotonic()
            if now - self._logged.get(outage.cause, float("-inf")) < LOG_EVERY_SECONDS:
                return
            self._logged[outage.cause] = now
        logger.error("%s: %s (%s)", consequence, outage.cause.value, outage.detail)

    def met_within(self, seconds: float, cause: Cause) -> bool:
        return time.monotonic() - self._met.get(cause, float("-inf")) < seconds


outages = Outages()
