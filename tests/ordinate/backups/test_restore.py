import hashlib
import json
from contextlib import closing
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import JSONField, Value

from annotator.models import HumanOrdering
from harness.installations import Installation
from ordering.models import CorpusPiece, StoredCorpus
from ordinate.accounts import first_researcher
from ordinate.api.tokens import issue_token
from ordinate.backups.archive import MANIFEST
from ordinate.backups.tables import kept_tables
from studies.models import Assignment, DeletedLink, Run, Study
from tests import builders
from tests.participants import Person
from tests.releases import CURRENT
from tests.releases.sample import SLUG

pytestmark = pytest.mark.django_db(transaction=True)
BACKUP = CURRENT / "backup.zip"
TOPICS = "tables/studies_topic.jsonl"


def every_row():
    return {
        name: list(model._base_manager.order_by("pk").values())
        for name, model in kept_tables(apps).items()
    }


def rewritten(folder, change):
    """A well-formed zip, after `change(members, manifest)`."""
    with ZipFile(BACKUP) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop(MANIFEST))
    change(members, manifest)
    with ZipFile(folder / "changed.zip", "w") as archive:
        for name, data in ({MANIFEST: json.dumps(manifest)} | members).items():
            archive.writestr(name, data)
    return folder / "changed.zip"


def with_topics(folder, edit):
    """With checksums that fit, as if the database had held such rows."""

    def change(members, manifest):
        members[TOPICS] = edit(members[TOPICS])
        table = next(table for table in manifest["tables"] if table["name"] == "studies_topic")
        table["sha256"] = hashlib.sha256(members[TOPICS]).hexdigest()

    return rewritten(folder, change)


def test_every_value_survives_a_move_to_sqlite_and_back(tmp_path):
    call_command("restore", BACKUP)
    moment = datetime(2024, 2, 29, 23, 59, 59, 1, tzinfo=UTC)
    Study.objects.update(
        created=moment, title="'%s' \\N \t\r\n\u2028 🌊", judging_instructions="null"
    )
    Run.objects.filter(kind="corpus").update(result=Value(None, JSONField()))
    Run.objects.filter(kind="preview").update(result=None)
    Run.objects.filter(kind="explain").update(result="007")
    Assignment.objects.update(answer_stamp=2**63 - 1)
    HumanOrdering.objects.update(seconds=0.1 + 0.2)
    for pk, data in ((500, bytes(range(256))), (501, b"")):
        CorpusPiece.objects.create(pk=pk, corpus=StoredCorpus.objects.get(), data=data)
    before = every_row()

    call_command("backup", tmp_path / "there.zip")
    with closing(Installation(tmp_path, sqlite=True)) as elsewhere:
        elsewhere.command("restore", tmp_path / "there.zip")
        elsewhere.command("backup", tmp_path / "back.zip")
    call_command("flush", interactive=False)
    # What a first start or a deleted study leaves is no obstacle.
    first_researcher()
    DeletedLink.objects.create(digest="0" * 64)
    call_command("restore", tmp_path / "back.zip")

    assert every_row() == before
    assert Run.objects.filter(kind="corpus", result__isnull=False).exists()
    assert Run.objects.filter(kind="preview", result__isnull=True).exists()
    assert CorpusPiece.objects.create(corpus=StoredCorpus.objects.get(), data=b"").pk == 502
    Person(Study.objects.get(slug=SLUG), "newcomer").finish()
    assert HumanOrdering.objects.count() == len(before["annotator_humanordering"]) + 1


def test_a_later_release_restores_it_and_an_earlier_one_says_why_not(tmp_path):
    with closing(Installation(tmp_path)) as later:
        later.upgrade()
        later.command("restore", BACKUP)
        people = later.query("SELECT key, real_name, badge FROM studies_participant")
        later.command("backup", tmp_path / "later.zip")
    assert {("p1", "Simulated one", 7), ("p1!", "Simulated one", 7)} < set(people)
    with pytest.raises(CommandError, match=r"newer version .* migration studies\.9001_shout"):
        call_command("restore", tmp_path / "later.zip")


@pytest.mark.parametrize("work", ["study", "password", "token"])
def test_a_database_with_data_is_left_alone(work, store, owner):
    if work == "study":
        store(builders.study())
    elif work == "token":
        issue_token(user=owner, name="Mine")
    else:
        User.objects.create_user("ada", password="her own")
    before = every_row()
    what = "studies" if work == "study" else "accounts or API tokens"
    with pytest.raises(CommandError, match=f"already has {what}"):
        call_command("restore", BACKUP)
    assert every_row() == before


def test_a_bad_file_is_refused_with_its_cause(tmp_path):
    def refusal(path):
        with pytest.raises(CommandError) as error:
            call_command("restore", path)
        assert path.name in str(error.value)
        return str(error.value)

    def holding(data):
        (tmp_path / "bad.zip").write_bytes(data)
        return tmp_path / "bad.zip"

    whole = BACKUP.read_bytes()
    inside = whole.index(TOPICS.encode()) + 100
    flipped = whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :]
    assert f"is damaged: {TOPICS} cannot be read" in refusal(holding(flipped))
    assert "is damaged: its end is missing" in refusal(holding(whole[:-30]))
    assert "is not a backup: it is not a zip" in refusal(holding(b""))
    assert "use import_study" in refusal(CURRENT / "study.json")
    assert "No such file" in refusal(tmp_path / "missing.zip")
    with ZipFile(tmp_path / "report.zip", "w") as archive:
        archive.writestr("report.json", "{}")
    assert f"is not a backup: it has no {MANIFEST}" in refusal(tmp_path / "report.zip")
    for cause, change in {
        f"{TOPICS} is missing": lambda members, _: members.pop(TOPICS),
        "does not match its checksum": lambda members, _: members.update({TOPICS: b""}),
        f"{MANIFEST} cannot be read": lambda members, _: members.update({MANIFEST: b"[]"}),
        "newer version of Ordinate (9.0)": lambda _, head: head.update(format=2, version="9.0"),
        "not those of its migrations": lambda _, head: head["tables"].pop(),
    }.items():
        assert cause in refusal(rewritten(tmp_path, change))
    assert not Study.objects.exists()


def test_a_failure_at_the_very_end_changes_nothing(tmp_path, owner):
    before = every_row()
    with pytest.raises(CommandError, match="refuses a row that refers to a missing one"):
        call_command("restore", with_topics(tmp_path, lambda lines: b""))
    assert every_row() == before


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite takes text of any length")
def test_a_value_that_only_sqlite_takes_is_traced_to_its_table(tmp_path):
    path = with_topics(tmp_path, lambda lines: lines.replace(b"harbour", b"h" * 201))
    with pytest.raises(CommandError, match=r"refuses a row of studies_topic \(value too long"):
        call_command("restore", path)
