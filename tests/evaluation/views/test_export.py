from io import StringIO

import pytest
from django.core.management import call_command

from evaluation.reports import FORMATS
from studies.corpus import read_study
from tests.builders import study
from tests.conftest import ROOT
from tests.pages import revise_ordering

PAGE = "/studies/storms/export/"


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
