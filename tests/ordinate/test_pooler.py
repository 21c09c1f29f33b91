"""A real server and worker that reach PostgreSQL only through PgBouncer in transaction mode."""

import json
import os
import re
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import psycopg
import pytest

from harness.faults.crowd import Crowd
from harness.faults.site import SLUG, Site, small_study
from harness.installations import Installation
from harness.pgbouncer import POOL_SIZE, open_pgbouncer
from harness.server import wait_until
from harness.visitors import Annotator, Session
from studies.corpus import write_study
from tests.programs import require_program


@pytest.fixture
def pooled(tmp_path_factory):
    """Makes installations, each with a database of its own behind the pooler."""
    if not os.environ.get("DATABASE_URL", "").startswith("postgres"):
        pytest.skip("a pooler needs PostgreSQL: run it with .ci/with-postgres")
    with ExitStack() as stack:
        program = require_program("pgbouncer")
        through_pooler = stack.enter_context(open_pgbouncer(program, os.environ["DATABASE_URL"]))

        def install():
            made = stack.enter_context(closing(Installation(tmp_path_factory.mktemp("pooled"))))
            direct = made.env["DATABASE_URL"]
            with psycopg.connect(direct, autocommit=True) as connection:
                # So that Django has to set the time zone, which belongs to a session.
                name = connection.info.dbname
                connection.execute(f"ALTER DATABASE {name} SET timezone = 'Asia/Tokyo'")
            made.env |= {"DATABASE_URL": through_pooler(direct), "ORDINATE_POOLER": "transaction"}
            return made

        yield install


def upload(site):
    path = site.server.data_dir / "study.json"
    write_study(small_study(topics=4), path)
    site.api("", {"slug": SLUG, "title": "Pooled"})
    head = 'Content-Disposition: form-data; name="file"; filename="study.json"'
    body = f"--part\r\n{head}\r\n\r\n{path.read_text(encoding='utf-8')}\r\n--part--\r\n"
    number = site.api(f"{SLUG}/imports/", body, "multipart/form-data; boundary=part")["id"]
    address = f"{SLUG}/imports/{number}/"
    wait_until(lambda: site.api(address)["state"] != "reading")
    site.api(f"{address}confirmation/", {})
    wait_until(lambda: site.api(address)["state"] == "done")
    site.api(f"{SLUG}/", {"status": "open", "annotators_per_topic": 100}, method="PATCH")


def judge(site):
    wish = {"systems": ["method:chronological", "method:hedge"], "title": "Pooled"}
    address = f"{SLUG}/rounds/{site.api(f'{SLUG}/rounds/', wish)['id']}/"
    wait_until(lambda: site.api(address)["state"] != "preparing")
    assert site.api(address)["state"] == "open"
    (person,) = site.api(f"{SLUG}/participants/", {"role": "judge", "count": 1})["participants"]
    desk = Annotator(site.server.port, seed=0)
    with closing(desk.session):
        desk.enter(urlsplit(person["link"]).path)
        desk.work["grades"] = ["poor"] * len(desk.work["grades"])
        desk.submit()
    assert {each["grade"] for each in site.api(f"{SLUG}/grades/")["results"]} == {"poor"}


def read_results(site):
    with closing(Session(site.server.port)) as researcher:
        researcher.get(urlsplit(site.server.links["Researcher"]).path)
        for page in ("", "learning/", "export/study.json"):
            assert researcher.get(f"/studies/{SLUG}/{page}").body
    assert site.api(f"{SLUG}/reports/json/")["orderings"]["tau"]["n"]
    # The time zone of the database must not shift what is stored or read.
    created = datetime.fromisoformat(site.api(f"{SLUG}/")["created"])
    assert timedelta(0) < datetime.now(UTC) - created < timedelta(minutes=30)


def keep_saving(site):
    """For long enough that the statements would be prepared."""
    wish = {"role": "annotator", "count": 1}
    (person,) = site.api(f"{SLUG}/participants/", wish)["participants"]
    desk = Annotator(site.server.port, seed=0)
    with closing(desk.session):
        desk.enter(urlsplit(person["link"]).path)
        for _ in range(50):
            desk.move()
            desk.save_draft()


def test_a_whole_study_and_its_backup(pooled, tmp_path):
    server = pooled()
    # Both find the database empty, and one must wait for the other's migration.
    ended = server.run_together(["researcher", "researcher"], ["researcher", "researcher"])
    assert [status for status, _ in ended] == [0, 0], ended
    site = Site(server.start(), server.command("researcher", "researcher", "--token").strip())
    upload(site)
    with Crowd(site, people=2 * POOL_SIZE, pause=0.1) as crowd:
        crowd.wait_for_answers(20)
    assert not crowd.failures
    crowd.audit()
    site.wait_for_learning()
    judge(site)
    read_results(site)
    site.wait_for_learning()
    ours = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    assert 1 < server.query(f"{ours} AND backend_type = 'client backend'")[0][0] <= POOL_SIZE
    assert "ERROR" not in server.log
    assert "one by one" not in server.log

    server.command("backup", tmp_path / "backup.zip")
    copy = pooled()
    copy.command("restore", tmp_path / "backup.zip")
    assert json.loads(copy.command("export_study", SLUG)) == site.api(f"{SLUG}/file/")

    # Whoever forgets the setting is told, by the server and by a command.
    server.stop()
    del server.env["ORDINATE_POOLER"]
    assert "set ORDINATE_POOLER=transaction" in server.run("export_study", SLUG).stderr
    server.start()
    keep_saving(site)
    assert re.search("prepared statement.*set ORDINATE_POOLER=transaction", server.log)
    assert "Traceback" not in server.log


def test_rows_come_in_chunks_inside_a_transaction(pooled):
    """Or a backup would hold a whole table in memory."""
    script = """
from django.db import connection, transaction
with transaction.atomic(), connection.chunked_cursor() as cursor:
    cursor.execute("SELECT count(*) FROM pg_cursors")
    print(cursor.fetchone()[0])
"""
    assert pooled().command("shell", "--no-imports", "--command", script) == "1\n"
