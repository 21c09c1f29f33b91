"""A real server, whose worker is held in a method for as long as a file is missing."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from evaluation.results.built_files import MOST_PEOPLE
from harness.faults.site import Site, small_study
from harness.processes import children, is_alive, worker_of
from harness.server import Server, wait_until
from ordinate.server import spares
from ordinate.server.gateway import THREADS
from studies.corpus import dump_study
from tests.ordering.methods.framework.test_plugins import install

pytestmark = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="needs /proc")

GATED = """
import os, pathlib, time
from ordering.methods import Method

def prepare(training):
    here = pathlib.Path(__file__).parent
    print("+", flush=True)
    (here / f"held-{os.getpid()}").touch()
    while not (here / "go").exists():
        time.sleep(0.05)
    return lambda topic, generator: list(range(len(topic)))

GATED = Method(name="gated", summary="Waits for a file.", prepare=prepare, slow=True)
"""


def test_short_runs_pass_a_long_one_and_spares_end_with_their_worker(tmp_path):
    (tmp_path / "gated.py").write_text(GATED)
    install(tmp_path, "gated", {"ordinate.methods": {"gated": "gated:GATED"}})
    with Server(tmp_path / "data", env={"PYTHONPATH": str(tmp_path)}) as server:
        site = Site(server, server.command("researcher", "researcher", "--token").strip())

        def states(kind):
            listed = site.api(f"storms/runs/?kind={kind}")["results"]
            return [run["state"] for run in reversed(listed)]

        def held():
            return {int(path.name[5:]) for path in tmp_path.glob("held-*")}

        study = small_study(topics=3, answers=2)
        site.api("", {"slug": "storms", "file": json.loads(dump_study(study))})
        site.wait_for_learning()
        worker = worker_of(server)
        assert not children(worker)
        for seed in (1, 2):
            site.api("storms/experiments/", {"methods": ["gated"], "seed": seed})
        assert wait_until(held) == {worker}

        site.api("storms/rounds/", {"systems": ["method:hedge", "method:random"]})
        wait_until(lambda: states("freeze") == ["done"])
        site.api("", {"slug": "other"})
        head = 'Content-Disposition: form-data; name="file"; filename="study.json"'
        form = f"--x\r\n{head}\r\n\r\n{dump_study(study)}\r\n--x--\r\n"
        sent = site.api("other/imports/", form, "multipart/form-data; boundary=x")
        upload = f"other/imports/{sent['id']}/"
        wait_until(lambda: site.api(upload)["state"] == "ready")
        site.api(f"{upload}confirmation/", {})
        # Both studies' six orderings have been learned from.
        wait_until(lambda: len(site.database.rows("SELECT id FROM ordering_losses")) == 12)

        # More of them wait than the server has threads.
        people = [{"id": f"p{n}", "excluded": "Careless"} for n in range(MOST_PEOPLE + 1)]
        topics = [{"id": "t", "extracts": [{"id": "a", "text": "Rain fell."}]}]
        site.api("", {"slug": "large", "file": {"topics": topics, "participants": people}})
        with ThreadPoolExecutor(THREADS + 4) as pool:
            files = list(pool.map(site.api, ["large/file/"] * (THREADS + 4)))
        assert [len(file["participants"]) for file in files] == [len(people)] * len(files)
        assert site.api("large/runs/?kind=download&state=done")["count"]
        assert states("experiment") == ["running", "queued"]

        # A spare is held too, and hands its run back when its worker dies.
        site.api("storms/rounds/", {"systems": ["method:gated", "method:random"]})
        [spare] = wait_until(lambda: held() - {worker})
        started = children(worker)
        assert spare in started
        assert os.getpriority(os.PRIO_PROCESS, spare) == os.getpriority(os.PRIO_PROCESS, worker)
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: not any(map(is_alive, started)))
        (tmp_path / "go").touch()
        wait_until(lambda: states("freeze") == ["done", "done"])
        attempts = site.database.rows("SELECT attempt FROM studies_run WHERE kind = 'freeze'")
        assert [each for (each,) in attempts] == [1, 1]
        site.check_log()


class Standing:
    """A spare as its worker sees it."""

    alive = True

    def __init__(self, track, busy):
        self.track, self.busy = track, busy


@pytest.mark.parametrize(
    ("busy", "left"), [([], False), ([False], True), ([True], False), ([True, True], True)]
)
def test_the_first_worker_leaves_a_track_that_has_a_free_spare_or_is_full(busy, left):
    team = spares.FirstTeam(retires=True)
    team._spares = [Standing("learning", each) for each in busy]
    assert set(team.kinds_to_leave()) == ({"learn", "corpus"} if left else set())
    assert team.may_retire(idle=3600, longest=1) == (not busy)
