import json
from dataclasses import replace

import pytest
from django.core.management import call_command

from evaluation.models import KeptResults
from evaluation.reports import FORMATS, build_report
from evaluation.results import dashboards
from ordinate.lifecycle.erasure import erase_identity
from studies import corpus
from studies.corpus import read_study
from studies.corpus.model import Participant, Round
from tests import builders as make
from tests.evaluation.reports.builders import judged_study
from tests.pages import add_ordering, poll, text_of

ANNOTATORS = "/studies/storms/annotators/"
JUDGES = "/studies/storms/judges/"


def two_rounds():
    topic = make.topic(
        orderings=(make.human("p1", "abcd"), make.human("p2", "abdc"), make.human("p3", "dcba")),
        system_orderings=tuple(make.system(f"sys-{key}", "abcd", round=key) for key in "12"),
        grades=tuple(
            corpus.Grade(judge="j1", system=f"sys-{key}", round=key, grade="poor") for key in "12"
        ),
    )
    return make.study(
        topic,
        rounds=(Round(id="1"), Round(id="2")),
        participants=(Participant(id="p3", excluded="Too quick"),),
    )


def tau(response):
    return response.context["agreement"].tau.mean


@pytest.mark.parametrize("page", [JUDGES, "/studies/storms/systems/"])
def test_a_round_can_be_picked(store, researcher, page):
    store(two_rounds())
    shown = {key: text_of(researcher.get(page, {"round": key}).text) for key in ("", "2")}
    assert ("sys-1" in shown[""], "sys-2" in shown[""]) == (True, True)
    assert ("sys-1" in shown["2"], "sys-2" in shown["2"]) == (False, True)
    assert researcher.get(page, {"round": "9"}).status_code == 404


def test_excluded_people_can_be_counted(store, researcher):
    store(two_rounds())
    assert tau(researcher.get(ANNOTATORS)) == pytest.approx(2 / 3)
    # The three pairs have 2/3, -1 and -2/3.
    assert tau(researcher.get(ANNOTATORS, {"excluded": "yes"})) == pytest.approx(-1 / 3)


def test_a_large_study_is_worked_out_in_the_background(store, researcher, monkeypatch):
    monkeypatch.setattr(dashboards, "MOST_ANSWERS_FOR_A_PAGE", 0)
    study = store(two_rounds())
    make.run_background_work()
    waiting = researcher.get(ANNOTATORS)
    assert "Waiting for the worker" in waiting.text
    assert poll(researcher, waiting).status_code == 204

    make.run_background_work()
    ready = poll(researcher, waiting)
    assert tau(ready) == pytest.approx(2 / 3)
    assert not study.runs.filter(state="queued").exists()

    add_ordering(study, "t1", "p4", "abcd")
    old = poll(researcher, ready)
    assert tau(old) == pytest.approx(2 / 3)
    assert "Newer answers are being counted" in old.text
    make.run_background_work()
    assert tau(poll(researcher, old)) == pytest.approx(7 / 9)


@pytest.mark.parametrize("meanwhile", [False, True])
def test_kept_results_lose_an_erased_name(store, researcher, monkeypatch, meanwhile):
    monkeypatch.setattr(dashboards, "MOST_ANSWERS_FOR_A_PAGE", 0)
    people = (make.human("Ann Lee", "abcd"), make.human("p2", "abdc"))
    study, work_out = store(make.study(make.topic(orderings=people))), dashboards._work_out
    study.runs.all().delete()

    def erase():
        erase_identity(participant=study.participants.get(key="Ann Lee"), new_pseudonym=True)

    if meanwhile:
        monkeypatch.setattr(dashboards, "_work_out", lambda *a: (work_out(*a), erase())[0])
    researcher.get(ANNOTATORS)
    make.run_background_work()
    if not meanwhile:
        assert "Ann Lee" in researcher.get(ANNOTATORS).text
        erase()
    assert not KeptResults.objects.filter(results__contains="Ann Lee").exists()
    monkeypatch.setattr(dashboards, "_work_out", work_out)
    assert "Ann Lee" not in researcher.get(ANNOTATORS).text
    make.run_background_work()
    assert tau(researcher.get(ANNOTATORS)) == pytest.approx(2 / 3)


@pytest.mark.parametrize("data", [two_rounds(), read_study("fixtures/demo-ja.json")])
def test_kept_results_are_json_and_give_the_same_pages(store, researcher, monkeypatch, data):
    stored = store(data)
    stored.runs.all().delete()

    def pages():
        paths = (ANNOTATORS, JUDGES, "/studies/storms/systems/")
        return [text_of(researcher.get(path).text) for path in paths]

    fresh = pages()
    monkeypatch.setattr(dashboards, "MOST_ANSWERS_FOR_A_PAGE", 0)
    researcher.get(ANNOTATORS)
    make.run_background_work()
    assert json.loads(KeptResults.objects.get().results)["report"]["title"] == data.title
    assert pages() == fresh


@pytest.mark.parametrize("judges", [("j1", "j2", "bot"), ("bot",)])
def test_kept_results_hold_every_kind_of_criterion(judges):
    results = dashboards.Results(build_report(judged_study(judges=judges)), ())
    codec = dashboards._codec(dashboards.Results)
    assert codec.validate_json(codec.dump_json(results, exclude_defaults=True)) == results


def test_the_results_say_that_an_anchors_author_is_excluded(store, researcher):
    data = two_rounds()
    anchor = make.system("human", "dcba", round="1", author="p3")
    frozen = (*data.topics[0].system_orderings, anchor)
    store(replace(data, topics=(replace(data.topics[0], system_orderings=frozen),)))
    notice = "Human anchor texts whose author is excluded: 1."
    assert notice in researcher.get(JUDGES).text
    assert notice not in researcher.get(JUDGES, {"round": "2"}).text
    assert notice not in researcher.get(JUDGES, {"excluded": "yes"}).text


def test_a_stored_study_reports_as_its_values_do_with_any_epsilon(store, tmp_path):
    data, path = judged_study(topics=3), tmp_path / "report.json"
    store(data)
    call_command("report", "storms", "--format=json", f"--output={path}", "--epsilon=0.2")
    assert path.read_bytes() == FORMATS["json"].render(build_report(data, epsilon=0.2))
