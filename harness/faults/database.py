"""Reads a server's database by plain SQL, so that no code under trial vouches for itself."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psycopg

from harness.faults.ledger import Row, require
from harness.server import PATIENCE_SECONDS, Server

_OF_STUDY = """
    JOIN studies_participant person ON person.id = {turn}.participant_id
    JOIN studies_task task ON task.id = {turn}.task_id
    JOIN studies_topic topic ON topic.id = task.topic_id
    JOIN studies_study study ON study.id = topic.study_id
    LEFT JOIN evaluation_round judging ON judging.pool_id = task.pool_id
    WHERE study.slug = %s
"""
_ANSWERS = f"""
    JOIN studies_assignment turn ON turn.id = answer.assignment_id {_OF_STUDY.format(turn="turn")}
"""
_NOTES = f"FROM studies_note note {_OF_STUDY.format(turn='note')}"
_WHOSE = {"person": "person.key", "topic": "topic.key", "round": "COALESCE(judging.key, '')"}
_SYSTEM = "(SELECT system FROM evaluation_frozentext WHERE id = answer.text_id)"
# For each table of answers: where a row's kind stands, and its own columns.
_TABLES = {
    "annotator_humanordering": ("'ordering'", ["order", "moves"]),
    "annotator_selection": ("'selection'", ["order"]),
    "evaluation_grade": ("answer.criterion", ["system", "grade", "position", "breaks"]),
    "evaluation_ranking": ("answer.criterion", ["order", "shown"]),
}
_JSON = {"opened", "order", "moves", "breaks", "shown"}
_MISCOUNTED_PLACES = """
    SELECT id FROM studies_task task WHERE taken <> (
        SELECT COUNT(*) FROM studies_assignment
        WHERE task_id = task.id AND state IN ('reserved', 'done'))
"""
_MISCOUNTED_ANSWERS = f"""
    SELECT id FROM studies_assignment turn LEFT JOIN (
        SELECT assignment_id, COUNT(*) AS revisions FROM (
            {" UNION ".join(f"SELECT assignment_id, revision FROM {table}" for table in _TABLES)}
        ) answers GROUP BY assignment_id
    ) counted ON assignment_id = turn.id WHERE turn.revision <> COALESCE(revisions, 0)
"""


class Database:
    def __init__(self, server: Server) -> None:
        self.url = server.env.get("DATABASE_URL")
        self.file = Path(server.env["ORDINATE_DATA_DIR"], "ordinate.sqlite3")
        self._kept: Any = None

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """PostgreSQL may be unable to start a session while its disk is full."""
        with self._connect() as connection:
            self._kept = connection if self.url else None
            try:
                yield
            finally:
                self._kept = None

    def _connect(self) -> Any:
        if self._kept:
            return nullcontext(self._kept)
        # Not kept, since SQLite recovers from a crash only when nobody else has the file.
        if self.url:
            return closing(psycopg.connect(self.url, autocommit=True))
        return closing(sqlite3.connect(self.file, timeout=PATIENCE_SECONDS, isolation_level=None))

    def rows(self, statement: str, *values: Any) -> list[tuple[Any, ...]]:
        with self._connect() as connection:
            cursor = connection.execute(self._marked(statement), values)
            return cursor.fetchall() if cursor.description else []

    def _marked(self, statement: str) -> str:
        return statement if self.url else statement.replace("%s", "?")

    @contextmanager
    def writers_blocked(self) -> Iterator[None]:
        """Every submit waits until this ends."""
        lock = "BEGIN; LOCK studies_study IN EXCLUSIVE MODE" if self.url else "BEGIN IMMEDIATE"
        with self._connect() as connection:
            connection.execute(lock)
            yield

    def answers(self, slug: str) -> list[Row]:
        """Flags and skips too. All from one moment, since an answer may span two tables."""
        sources = [("note.text", "note.kind", _WHOSE, _NOTES)]
        for table, (kind, own) in _TABLES.items():
            columns = _WHOSE | {
                name: _SYSTEM if name == "system" else f'answer."{name}"'
                for name in ("revision", "seconds", "opened", *own)
            }
            sources.append(("answer.comment", kind, columns, f"FROM {table} answer {_ANSWERS}"))
        found = []
        with self._connect() as connection:
            connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if self.url else "BEGIN")
            for mark, kind, columns, source in sources:
                statement = f"SELECT {mark}, {kind}, {', '.join(columns.values())} {source}"
                for row in connection.execute(self._marked(statement), [slug]).fetchall():
                    named = zip(columns, row[2:], strict=True)
                    content = {name: _json(each) if name in _JSON else each for name, each in named}
                    found.append(Row.of(row[0], row[1], content))
            connection.execute("COMMIT")
        return found

    def drafts(self, turns: Iterable[int]) -> dict[int, tuple[int, Any]]:
        """Each turn's stamp, and its draft unless an answer has taken its place."""
        among = ", ".join(map(str, turns)) or "NULL"
        statement = f"SELECT id, draft_stamp, draft FROM studies_assignment WHERE id IN ({among})"
        return {turn: (stamp, _json(draft)) for turn, stamp, draft in self.rows(statement)}

    def times_stored(self, slug: str) -> dict[str, float]:
        statements = [
            f"SELECT note.text, note.submitted {_NOTES}",
            *(f"SELECT comment, submitted FROM {table} answer {_ANSWERS}" for table in _TABLES),
        ]
        rows = (row for statement in statements for row in self.rows(statement, slug))
        return {mark: _moment(submitted).timestamp() for mark, submitted in rows}

    def check_soundness(self) -> None:
        """Half a transaction would leave a count out of step with its rows."""
        require(not self.rows(_MISCOUNTED_PLACES), "A topic's places are miscounted.")
        require(not self.rows(_MISCOUNTED_ANSWERS), "A turn and its answers disagree.")
        if not self.url:
            require(self.rows("PRAGMA integrity_check") == [("ok",)], "The file is damaged.")


def _json(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _moment(value: Any) -> datetime:
    return datetime.fromisoformat(value).replace(tzinfo=UTC) if isinstance(value, str) else value
