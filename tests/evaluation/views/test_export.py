import json
import re
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command

from evaluation.reports import FORMATS
from evaluation.results.experiments import start_experiment
from evaluation.results.snapshots import Choice
from ordinate.api.tokens import issue_token
from ordinate.lifecycle.transfer import import_study
from studies.corpus import dump_study, parse_study, read_study
from studies.corpus.model import SystemText
from tests.builders import criteria_study, human, run_background_work, study, topic, written_topic
from tests.conftest import ROOT
from tests.evaluation.reports.documents import unzipped
from tests.monitored import judged, monitored
from tests.pages import revise_ordering

pytestmark = pytest.mark.same_on_both

PAGE = "/studies/storms/export/"
CHARTS = "/studies/storms/charts/"


def test_agreement_on_the_study_file_equals_the_json_report(researcher, store, tmp_path):
    data = read_study(ROOT / "fixtures" / "demo-en.json")
    first = data.topics[0].orderings[0]
    revise_ordering(store(data), data.topics[0].id, first.annotator, first.order[::-1])
    file = tmp_path / "study.json"
    file.write_bytes(researcher.get(f"{PAGE}study.json").content)
    assert read_study(file).topics[0].documents == data.topics[0].documents
    printed = StringIO()
    call_command("agreement", file, "--json", stdout=printed)
    assert printed.getvalue() == researcher.get(f"{PAGE}report.json").text


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_offered_as_a_download(researcher, store, name):
    store(study())
    assert f'href="{PAGE}report.{name}"' in researcher.get(PAGE).text
    response = researcher.get(f"{PAGE}report.{name}")
    filename = f"storms-report.{FORMATS[name].extension}"
    assert response["Content-Disposition"] == f'attachment; filename="{filename}"'
    assert response["Content-Type"] == FORMATS[name].content_type


def test_an_unknown_format_is_not_found(researcher, store):
    store(study())
    assert researcher.get(f"{PAGE}report.doc").status_code == 404


def test_agreement_on_the_zips_study_file_gives_its_numbers(researcher, store, tmp_path):
    data = read_study(ROOT / "fixtures" / "demo-en.json")
    stored = store(data)
    stored.participants.filter(key=data.topics[0].orderings[0].annotator).update(excluded="Fast")
    query = {"round": data.rounds[0].id}
    files = unzipped(researcher.get(f"{PAGE}report.zip", query).content)
    (tmp_path / "study.json").write_bytes(files["study.json"])
    printed = StringIO()
    call_command("agreement", tmp_path / "study.json", "--json", stdout=printed)
    again, exported = json.loads(printed.getvalue()), json.loads(files["report.json"])
    assert again | {"notices": []} == exported | {"notices": []}
    assert exported["excluded_people"] == 1
    assert f"round “{data.rounds[0].id}” only" in exported["notices"][-1]


def test_the_page_passes_its_filter_on(researcher, store):
    store(study())
    assert f'{PAGE}report.tex?excluded=yes"' in researcher.get(PAGE, {"excluded": "yes"}).text


@pytest.mark.parametrize("address", [PAGE, f"{PAGE}report.csv", f"{CHARTS}systems.svg"])
def test_an_unknown_round_is_named(researcher, store, address):
    store(study())
    response = researcher.get(address, {"round": "ninth"})
    assert response.status_code == 400
    assert "ninth" in response.text


def test_the_charts_that_need_more_than_the_report(researcher, store):
    stored = store(study(topic(orderings=(human("ann", "abcd"), human("bob", "bacd")))))
    run = start_experiment(study=stored, methods=["chronological"], seed=0)
    assert researcher.get(f"{CHARTS}precision.svg?experiment={run.pk}").status_code == 400
    run_background_work()
    page = researcher.get(f"/studies/storms/experiments/{run.pk}/").text
    assert re.search(rf'{CHARTS}precision.svg\?(&amp;)?experiment={run.pk}"', page)
    for address, label in {
        f"bump.svg?topic={stored.topics.get().pk}": "bob",
        f"precision.svg?experiment={run.pk}": "chronological",
        "weights.svg": "Orderings learned from",
    }.items():
        response = researcher.get(CHARTS + address)
        assert response["Content-Type"] == "image/svg+xml"
        assert f"<!-- {label} -->" in response.text
        assert "Signature: data:" in response.text


def test_a_chart_shows_nothing_of_another_study(researcher, store, django_user_model):
    store(study())
    other = django_user_model.objects.create_user("other")
    theirs = import_study(data=study(), slug="theirs", owner=other).topics.first()
    for address in (f"bump.svg?topic={theirs.pk}", "pie.svg", "systems.png"):
        assert researcher.get(CHARTS + address).status_code == 404
    assert researcher.get("/studies/theirs/charts/systems.svg").status_code == 404
    assert "?topic=" in researcher.get(f"{CHARTS}bump.svg?topic=x").text


@pytest.mark.parametrize(
    ("address", "name"),
    [
        (f"{PAGE}report.csv", "storms-report-round-1-with-excluded.csv"),
        (f"{PAGE}answers/grades.csv", "storms-grades-round-1-with-excluded.csv"),
        (f"{CHARTS}systems.svg", "storms-systems-round-1-with-excluded.svg"),
        ("/api/v1/studies/storms/reports/json/", "storms-report-round-1-with-excluded.json"),
        ("/api/v1/studies/storms/answers/notes/", "storms-notes-round-1-with-excluded.csv"),
    ],
)
def test_a_downloads_name_states_its_filter(researcher, store, owner, address, name):
    store(monitored())
    token = {"Authorization": f"Bearer {issue_token(user=owner, name='tests')}"}
    response = researcher.get(address, {"round": "1", "excluded": "yes"}, headers=token)
    assert response["Content-Disposition"] == f'attachment; filename="{name}"'


def test_a_report_takes_the_chosen_epsilon(researcher, store):
    stored = store(judged())
    assert f'href="{PAGE}report.json?epsilon=0.2"' in researcher.get(PAGE, {"epsilon": 0.2}).text
    token = {"Authorization": f"Bearer {issue_token(user=stored.owner, name='tests')}"}
    for address in (f"{PAGE}report.json", "/api/v1/studies/storms/reports/json/"):
        response = researcher.get(address, {"epsilon": 0.2}, headers=token)
        assert "storms-report-epsilon-0.2.json" in response["Content-Disposition"]
        model = json.loads(response.content)["criteria"]["coherence"]["models"]["bot"]
        assert model["alt_test"]["epsilon"] == 0.2
        for bad in ("much", "nan", "2"):
            assert researcher.get(address, {"epsilon": bad}, headers=token).status_code == 400


def test_downloads_warn_of_own_keys_that_get_another_name(researcher, store):
    stored = store(study(topic("t1", extra={"rankings": "mine"})))
    warning = "because the study needs format 2"
    assert warning not in researcher.get(PAGE).text
    stored.participants.create(key="bot", kind="model")
    assert warning in researcher.get(PAGE).text
    assert warning in unzipped(researcher.get(f"{PAGE}report.zip").content)["README.txt"].decode()


def test_one_rounds_study_file_keeps_a_checks_good_and_bad_text():
    texts = tuple(SystemText(system=name, text=f"A {name} text.") for name in ("good", "bad"))
    data = criteria_study()
    data = replace(data, topics=(*data.topics, written_topic("c", purpose="check", texts=texts)))
    narrowed = parse_study(dump_study(Choice(round="1").narrow(data)).encode(), name="s.json")
    assert narrowed.topics[-1].texts == texts


def test_only_a_study_with_sentences_to_order_offers_annotators_files(researcher, store):
    store(study(), "ordered")
    store(criteria_study(), "written")
    ordered, written = (
        researcher.get(f"/studies/{s}/export/").text for s in ("ordered", "written")
    )
    for name in ("report.soc", "orderings.csv", "selections.csv"):
        assert name in ordered
        assert name not in written
    assert "answers/grades.csv" in written
