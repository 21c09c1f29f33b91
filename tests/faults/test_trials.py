"""The trials of `python -m benchmarks.faults` at their quick size. Each raises where it fails."""

import sys
from contextlib import closing, contextmanager
from unittest.mock import Mock

import pytest

if sys.platform != "linux":
    pytest.skip("the fault trials need Linux", allow_module_level=True)

from harness.faults import restored_backup, server_kill, shutdown, worker_kill
from harness.faults.crowd import Crowd
from harness.faults.ledger import KINDS, OTHER_KINDS, Broken
from harness.faults.site import QUICK, open_site
from harness.faults.trials import TRIALS, Inapplicable
from harness.visitors import Failed

pytestmark = pytest.mark.trial


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with open_site(tmp_path_factory.mktemp("faults"), QUICK) as opened:
        yield opened


def assert_all_kept(counts):
    assert counts["stored"] >= counts["acknowledged"] >= QUICK.answers
    assert [counts[fault] for fault in ("lost", "doubled", "altered", "partial")] == [0] * 4


def assert_every_kind_was_given(counts):
    assert all(counts[f"{kind}s"] > 0 for kind in (*KINDS, *OTHER_KINDS))


@contextmanager
def tampered(site, table, mark, change):
    """Changes an answer's first row in the table for a while."""
    sql, column = site.database.rows, change.partition(" =")[0]
    ((row, was),) = sql(
        f"SELECT id, CAST({column} AS TEXT) FROM {table} WHERE comment = %s LIMIT 1", mark
    )
    sql(f"UPDATE {table} SET {change} WHERE id = %s", row)
    yield
    sql(f"UPDATE {table} SET {column} = %s WHERE id = %s", was, row)


@pytest.mark.same_on_both
def test_the_audit_finds_what_is_lost_doubled_altered_or_partly_stored(site):
    with Crowd(site, 2) as crowd:
        crowd.leave_a_draft()
        crowd.wait_for_every_kind(1)
    mark = {kind: answer.mark for answer in crowd.acknowledged for kind in answer.kinds}
    orderings, grades, rankings = (
        "annotator_humanordering",
        "evaluation_grade",
        "evaluation_ranking",
    )

    def finds(fault):
        with pytest.raises(Broken, match=fault):
            crowd.audit()

    for table, kind, change, fault in [
        (orderings, "ordering", "comment = 'aside'", "lost=1, .* invented=1"),
        (orderings, "ordering", "moves = '[]'", "altered=1"),
        ("annotator_selection", "selection", "opened = '[]'", "altered=1"),
        (grades, "grade", f"comment = '{mark['slider']}'", "doubled=1, altered=0, partial=1"),
        (grades, "grade", "breaks = '[0]'", "altered=1"),
        (grades, "slider", "grade = '101'", "altered=1"),
        (rankings, "pair", "shown = '[]'", "altered=1"),
        (rankings, "ranking", "comment = 'aside'", "lost=0, .* partial=1"),
    ]:
        with tampered(site, table, mark[kind], change):
            finds(fault)
    crowd.audit()
    site.database.rows("UPDATE studies_assignment SET draft = NULL")
    finds("The draft stamped [0-9]+ is lost")


def test_an_answer_is_acknowledged_though_the_next_articles_fail(site, monkeypatch):
    crowd = Crowd(site, 0)
    person, desk = crowd.newcomer()
    answer = crowd.prepare(person, desk)
    with closing(desk.session):
        with monkeypatch.context() as patch:
            patch.setattr(desk.session, "get", Mock(side_effect=Failed))
            with pytest.raises(Failed):
                crowd.submit(desk, answer)
        assert crowd.acknowledged == [answer]
        crowd.submit(desk, answer)
    assert crowd.audit()["acknowledged"] == 1


@pytest.mark.same_on_both
def test_a_worker_is_killed_in_mid_run(site):
    assert_all_kept(worker_kill.trial(site, QUICK))


def test_a_backup_under_load_is_restored_elsewhere(site, tmp_path):
    assert_all_kept(restored_backup.trial(site, QUICK, tmp_path))


@pytest.mark.same_on_both
def test_a_clean_shutdown(site):
    assert_all_kept(shutdown.trial(site, QUICK))


def test_the_server_is_killed(site):
    counts = server_kill.trial(site, QUICK)
    assert_all_kept(counts)
    assert_every_kind_was_given(counts)
    assert counts["no reply"] > 0
    # When `serve` alone is killed, the web process may get to the end of its batch.
    assert counts["in mid-batch"] >= QUICK.server_kills - 1


@pytest.mark.parametrize("name", ["database-restart", "full-disk"])
def test_an_outage(name, tmp_path):
    try:
        counts = TRIALS[name](tmp_path, QUICK)
    except Inapplicable as reason:
        pytest.skip(str(reason))
    assert_all_kept(counts)
    assert_every_kind_was_given(counts)
    assert counts["503"] > 0
