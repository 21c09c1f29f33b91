import json
import re
from contextlib import closing
from io import StringIO

import pytest
from django.conf import global_settings
from django.core.management import call_command
from django.db import transaction
from django.test import Client

from evaluation.experiments.files import EXPERIMENT_FORMATS
from evaluation.models import FrozenText
from evaluation.records import snapshot
from harness.installations import Installation
from ordering.learning.requests import request_method, requested_methods
from ordinate.imports.steps import add_to_study
from ordinate.models import Import
from studies.corpus.intake.findings import SourceFile
from studies.models import Run, Study
from tests.builders import run_background_work
from tests.releases import CURRENT, RELEASES
from tests.releases.sample import SLUG, STUDY_FILES, count_rows
from tests.releases.summaries import (
    ERASED_NAME,
    FORMER_SPLIT,
    READER_NAME,
    REQUESTED_METHOD,
    SUMMARIES_SLUG,
    WITHDRAWN_NAME,
)

KEPT_RESULTS = "SELECT results FROM evaluation_keptresults"

pytestmark = pytest.mark.django_db(transaction=True)
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture(autouse=True)
def real_hashers(settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS


def recorded(release, name):
    return json.loads((release / name).read_bytes())


def as_far_as(found, expected):
    """`found` without the keys that a later release has added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(as_far_as, found, expected))
    return found


def check_study(release, slug=SLUG, **differences):
    output = StringIO()
    call_command("export_study", slug, "--identities", stdout=output)
    expected = recorded(release, STUDY_FILES[slug]) | differences
    assert as_far_as(json.loads(output.getvalue()), expected) == expected


def desk(link):
    client = Client()
    page = client.get(client.get(link).url.partition("?")[0]).text
    return json.loads(re.search(r'<script id="state"[^>]*>(.*?)</script>', page, re.DOTALL)[1])


def check_installation(release):
    """Returns a client that has signed in with the recorded password."""
    expected = recorded(release, "expected.json")
    assert as_far_as(count_rows(), expected["rows"]) == expected["rows"]
    # The installation has an open link, whose settings only format 2 holds.
    check_study(release, format=2)
    assert desk(expected["annotator"])["work"]["order"] == expected["draft"]
    assert len(desk(expected["judge"])["work"]["grades"]) == 2
    assert Client().get(expected["revoked"]).status_code == 404
    bearer = {"Authorization": f"Bearer {expected['token']}"}
    assert Client().get(f"/api/v1/studies/{SLUG}/", headers=bearer).status_code == 200
    researcher = Client()
    researcher.post("/sign-in/", {"username": "owner", "password": expected["password"]})
    assert researcher.get(f"/studies/{SLUG}/").status_code == 200
    if release != RELEASES[0]:
        check_summaries(release, expected["password"], **expected["summaries"])
    return researcher


def check_summaries(release, password, drafts, withdrawn, deleted):
    check_study(release, SUMMARIES_SLUG)
    # The rest is what no study file holds.
    assert len(drafts) == 3
    for link, work in drafts.items():
        assert as_far_as(desk(link)["work"], work) == work
    for link, word in ((withdrawn, "https://example.org/no_consent_url"), (deleted, "deleted")):
        page = Client().get(link)
        assert (page.status_code, word in page.text) == (410, True)
    reader, pages = Client(), f"/studies/{SUMMARIES_SLUG}/"
    reader.post("/sign-in/", {"username": READER_NAME, "password": password})
    assert "picker" in reader.get(f"{pages}people/").text
    assert reader.post(f"{pages}settings/").status_code == 403
    study = Study.objects.get(slug=SUMMARIES_SLUG)
    [requested] = requested_methods(study)
    assert (requested.method, requested.has_orders) == (REQUESTED_METHOD, True)
    assert snapshot(study).topics[3].documents[0].former_split == FORMER_SPLIT
    assert study.highest_deleted_round == 3
    rows = "".join(f"corrected,{name},a b c d\n" for name in (WITHDRAWN_NAME, ERASED_NAME, "New"))
    file = SourceFile("again.csv", f"topic,annotator,order\n{rows}".encode())
    with transaction.atomic():
        before = set(study.participants.values_list("identity", flat=True))
        add_to_study(study=study, files=[file])
        assert set(study.participants.values_list("identity", flat=True)) - before == {"New"}
        transaction.set_rollback(True)


def test_this_version_is_recorded():
    assert CURRENT in RELEASES, "run: python -m tests.releases.make"


@each_release
def test_the_study_files_import_whole(release):
    for slug in [SLUG] if release == RELEASES[0] else STUDY_FILES:
        call_command("import_study", str(release / STUDY_FILES[slug]), slug=slug)
        check_study(release, slug)


@each_release
def test_the_backup_restores_whole_and_work_goes_on(release):
    call_command("restore", release / "backup.zip")
    researcher = check_installation(release)

    # These show what the older release's worker stored.
    experiment, explanation = (Run.objects.get(kind=kind) for kind in ("experiment", "explain"))
    for page, text in {
        f"experiments/{experiment.pk}/": "chronological",
        f"topics/{explanation.arguments['topic_id']}/why/?method=hedge": "Shops reopened.",
        f"import/{Import.objects.get().pk}/": "grades.csv",
        "learning/corpus/": "news.jsonl",
    }.items():
        assert text in researcher.get(f"/studies/{SLUG}/{page}").text
    for name in EXPERIMENT_FORMATS:
        file = researcher.get(f"/studies/{SLUG}/experiments/{experiment.pk}/result.{name}")
        assert file.status_code == 200
        assert name == "xlsx" or "chronological" in file.text
    assert file.text == experiment.result["json"]
    assert Run.objects.filter(state=Run.State.QUEUED).exists()
    run_background_work()
    assert set(Run.objects.values_list("state", "error")) == {(Run.State.DONE, "")}


@each_release
def test_frozen_orders_stay_though_their_methods_now_order_otherwise(release):
    call_command("restore", release / "backup.zip")
    study = Study.objects.get(slug=SLUG)
    frozen = FrozenText.objects.filter(task__pool__study=study)
    # The recorded rounds have none of these methods, so their own texts are given the names.
    renamed = {"model": "precedence", "human": "bottom-up"}
    for old, method in renamed.items():
        frozen.filter(system=old).update(system=method)
        request_method(study=study, method=method)
    expected = {
        (topic["id"], each["round"], renamed.get(each["system"], each["system"])): each["order"]
        for topic in recorded(release, "study.json")["topics"]
        for each in topic.get("orderings", ())
        if each.get("round")
    }
    run_background_work()
    rows = frozen.values_list("task__topic__key", "task__pool__round__key", "system", "order")
    found = {row[:3]: row[3] for row in rows}
    assert {system for *_, system in expected} >= {*renamed.values()}
    assert {key: found.get(key) for key in expected} == expected
    assert study.topics.filter(method_orderings__method="precedence").exists()


@each_release
def test_the_database_upgrades_whole(release, tmp_path):
    with closing(Installation(tmp_path, sqlite=True)) as old:
        old.load((release / "database.sql").read_bytes())
        assert old.query(KEPT_RESULTS)
        old.command("researcher", "owner")
        # The first release pickled them.
        assert all(json.loads(results) for (results,) in old.query(KEPT_RESULTS))
        # Carries it into the tests' own database, which may be PostgreSQL.
        old.command("backup", tmp_path / "upgraded.zip")
    call_command("restore", tmp_path / "upgraded.zip")
    check_installation(release)
    waiting = Run.objects.get(state=Run.State.QUEUED)
    run_background_work()
    waiting.refresh_from_db()
    assert waiting.state == Run.State.DONE
