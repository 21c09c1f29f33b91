"""A server that is upgraded in mid-study finishes what waited, and still shows its results."""

import gzip
import json
from contextlib import closing
from urllib.parse import urlsplit
from uuid import UUID

import pytest

from harness.installations import Installation
from harness.server import PATIENCE_SECONDS, wait_until
from harness.visitors import Session
from tests.releases import RELEASES, busy_database, surface_file
from tests.releases.sample import LARGE_SLUG, LARGE_SYSTEMS, SLUG, WAITING_METHOD

pytestmark = pytest.mark.same_on_both


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def upgraded(request, tmp_path_factory):
    """The real `serve` on the release's database, once its worker has nothing left to do."""
    with closing(Installation(tmp_path_factory.mktemp("upgraded"), sqlite=True)) as server:
        server.load(gzip.decompress(busy_database(request.param).read_bytes()))
        waiting = server.query("SELECT 'run ' || kind FROM studies_run WHERE state = 'queued'")
        offered = surface_file(request.param).read_text(encoding="utf-8").splitlines()
        assert {kind for (kind,) in waiting} == {line for line in offered if line[:4] == "run "}
        assert server.query("SELECT id FROM evaluation_keptresults")
        server.release = request.param
        server.start()
        active = "SELECT id FROM studies_run WHERE state IN ('queued', 'running')"
        wait_until(lambda: not server.query(active))
        yield server


def test_a_waiting_run_of_every_kind_is_finished(upgraded):
    assert upgraded.query("SELECT DISTINCT state, error FROM studies_run") == [("done", "")]
    study = json.loads(upgraded.command("export_study", SLUG, "--identities"))
    first, _, third, _ = study["topics"]
    [imported] = (each for each in study["participants"] if each.get("identity") == "confirmed")
    assert imported["id"] in [each.get("annotator") for each in third["orderings"]]
    frozen = {each["system"] for each in first["orderings"] if each.get("round") == "2"}
    assert frozen == {"chronological", "random"}
    assert upgraded.query("SELECT name, learned FROM ordering_storedcorpus") == [("later.jsonl", 1)]
    [(suggested,)] = upgraded.query("SELECT result FROM studies_run WHERE kind = 'suggest'")
    assert json.loads(suggested) == {"picked": 1, "left": 0}


def test_requested_methods_files_and_dropped_tables_are_there(upgraded):
    if upgraded.release == RELEASES[0]:
        pytest.skip("The first release had none.")
    ordered = f"SELECT id FROM ordering_methodordering WHERE method = '{WAITING_METHOD}'"
    assert len(upgraded.query(ordered)) >= 3
    built, waited = upgraded.query("SELECT key FROM evaluation_download ORDER BY asked")
    [(reading,)] = upgraded.query("SELECT id FROM ordinate_tablereading")
    with closing(Session(upgraded.port, PATIENCE_SECONDS)) as researcher:
        researcher.get(urlsplit(upgraded.links["Researcher"]).path)
        assert b"dropped-a" in researcher.get(f"/agreement/{reading}/").body
        for (key,) in (built, waited):
            file = researcher.get(f"/studies/{LARGE_SLUG}/export/files/{UUID(key)}/file")
            assert sum(len(each["grades"]) for each in json.loads(file.body)["topics"]) == 1008


@pytest.mark.parametrize("query", ["", "?excluded=yes"], ids=["kept", "waited for"])
def test_a_large_study_shows_its_results(upgraded, query):
    with closing(Session(upgraded.port, PATIENCE_SECONDS)) as researcher:
        researcher.get(urlsplit(upgraded.links["Researcher"]).path)

        def shows_every_system():
            page = researcher.get(f"/studies/{LARGE_SLUG}/judges/{query}").body.decode()
            return all(name in page for name in LARGE_SYSTEMS)

        # A later release may have to work them out again.
        wait_until(shows_every_system)
    assert "Traceback" not in upgraded.log
