"""What requests and the health endpoint say while the database refuses to write."""

from contextlib import contextmanager

import pytest
from django.db import Error, connection
from django.utils import timezone

from ordinate.api.tokens import issue_token
from ordinate.views import errors, health
from studies.models import Run, Study
from studies.runs.outages import Outages, outage_behind
from studies.runs.queue import STALLED_AFTER, claim_run, request_run

pytestmark = pytest.mark.django_db(transaction=True)

CAUSE = "the server cannot write to its storage"


@pytest.fixture(autouse=True)
def _fresh_memory(monkeypatch):
    outages = Outages()
    for module in (errors, health):
        monkeypatch.setattr(module, "outages", outages)


@contextmanager
def read_only():
    switch = (
        "PRAGMA query_only"
        if connection.vendor == "sqlite"
        else "SET default_transaction_read_only"
    )
    connection.cursor().execute(f"{switch} = on")
    try:
        yield
    finally:
        connection.close()


def test_pages_and_the_api_name_the_cause_and_the_log_has_one_line(researcher, owner, caplog):
    bearer = {"Authorization": f"Bearer {issue_token(user=owner, name='test')}"}
    with read_only():
        page = researcher.post("/account/tokens/", {"name": "another"})
        call = researcher.post(
            "/api/v1/studies/", {"slug": "s"}, "application/json", headers=bearer
        )
    for reply in (page, call):
        assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    assert f"<p>The request could not be completed: {CAUSE}.</p>" in page.text
    assert CAUSE in call.json()["detail"]
    (line,) = caplog.records
    assert CAUSE in line.message
    assert not line.exc_info


def test_health_follows_what_requests_meet(researcher, client, monkeypatch):
    assert client.get("/health/").json() == {"status": "ok", "worker": "ok"}
    with read_only():
        researcher.post("/account/tokens/", {"name": "another"})
    reply = client.get("/health/")
    assert (reply.status_code, reply.json()) == (503, {"status": "unwritable", "detail": CAUSE})
    monkeypatch.setattr(health, "REMEMBER_SECONDS", 0)
    assert client.get("/health/").status_code == 200


def test_health_sees_trouble_before_any_request_does(client, monkeypatch):
    monkeypatch.setattr(health, "LEAST_FREE_BYTES", 2**80)
    with read_only():
        status = client.get("/health/").json()["status"]
    assert status == ("full" if connection.vendor == "sqlite" else "unwritable")


def test_health_tells_of_work_that_no_worker_takes(client, owner):
    request_run(study=Study.objects.create(slug="storms", owner=owner), kind="learn")
    assert client.get("/health/").json()["worker"] == "ok"
    Run.objects.update(created=timezone.now() - 2 * STALLED_AFTER)
    reply = client.get("/health/")
    assert (reply.status_code, reply.json()["worker"]) == (200, "stalled")
    claim_run()
    assert client.get("/health/").json()["worker"] == "ok"


@pytest.mark.parametrize(
    "bug", ["SELECT * FROM nowhere", "INSERT INTO studies_run (kind) VALUES (NULL)"]
)
def test_a_bug_is_not_passed_off_as_an_outage(bug):
    with pytest.raises(Error) as raised:
        connection.cursor().execute(bug)
    assert outage_behind(raised.value) is None


@pytest.mark.skipif(connection.vendor == "sqlite", reason="only PostgreSQL has poolers")
def test_a_missing_cursor_is_put_down_to_a_pooler_unless_a_bug_came_first():
    with pytest.raises(Error) as raised:
        connection.cursor().execute("CLOSE gone")
    assert "ORDINATE_POOLER=transaction" in outage_behind(raised.value).detail
    raised.value.__cause__.__context__ = KeyError("a bug")
    assert outage_behind(raised.value) is None
