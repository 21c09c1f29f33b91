import csv
import pathlib
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from evaluation.results.built_files import MOST_PEOPLE
from studies.corpus.model import Participant, Round
from tests.monitored import monitored

pytestmark = pytest.mark.browser


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label, exact=True).click()
    with pathlib.Path(started.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return started.value.suggested_filename, list(csv.DictReader(file))


def test_downloads_follow_the_choices_with_nothing_to_apply(site, page):
    data = monitored("lee")
    study = site.add_study(replace(data, rounds=(*data.rounds, Round(id="2"))))
    page.goto(study.researcher_link())
    page.goto(f"{study.url}export/")

    page.get_by_label("Round").select_option("2")
    assert download(page, "grades.csv") == (f"{study.slug}-grades-round-2.csv", [])
    name, rows = download(page, "CSV")
    assert name == f"{study.slug}-report-round-2.csv"
    assert any("round “2” only" in row["note"] for row in rows)

    page.get_by_label("Round").select_option("")
    page.get_by_label("Add the rows that do not count").check()
    page.goto(study.url)
    page.go_back()
    name, rows = download(page, "grades.csv")
    assert (name, len(rows)) == (f"{study.slug}-grades-with-uncounted.csv", 38)
    assert download(page, "CSV")[0] == f"{study.slug}-report.csv"


@pytest.fixture(scope="module")
def large(site):
    people = tuple(Participant(id=f"p{n}", excluded="Careless") for n in range(MOST_PEOPLE))
    data = monitored("lee")
    return site.add_study(replace(data, participants=(*data.participants, *people)))


@pytest.mark.parametrize("scripts", [True, False])
def test_a_large_file_comes_by_a_page_of_progress(large, new_page, scripts):
    page, saved = new_page(java_script_enabled=scripts), []
    page.on("download", lambda each: saved.append(each))
    page.goto(large.researcher_link())
    page.goto(f"{large.url}export/?uncounted=yes")
    name, rows = download(page, "grades.csv")
    assert (name, len(rows)) == (f"{large.slug}-grades-with-uncounted.csv", 38)
    expect(page.get_by_role("heading", level=1)).to_have_text("Your file is ready")
    page.reload()
    assert download(page, "Download again") == (name, rows)
    assert len(saved) == 2
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Export")
