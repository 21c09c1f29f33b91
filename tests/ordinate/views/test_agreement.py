import html
import json
import re
import threading
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from ordinate.agreement import tables
from ordinate.api.tokens import issue_token
from ordinate.backups.tables import kept_tables
from ordinate.models import DroppedTable, TableReading
from ordinate.server import spares
from studies.models import Study

# Krippendorff's α of these is 1 only if each column and value is taken rightly.
GRADES = {"s1": 1, "s2": 3, "s3": 2, "s4": 3}


def long_table(header="item,judge,grade", grades=GRADES, more=""):
    rows = (f"{item},{judge},{grade}\n" for item, grade in grades.items() for judge in ("a", "b"))
    return f"{header}\n{''.join(rows)}{more}"


def drop(client, text, name="mine.csv"):
    data = text if isinstance(text, bytes) else text.encode()
    return client.post("/agreement/", {"file": SimpleUploadedFile(name, data)}, follow=True)


def address(page):
    return page.request["PATH_INFO"]


def send(client, page, roles=None, **changes):
    """The form as it is shown, with these changes."""
    form = page.context["form"]
    data = {field.name: field.value() or [] for field in form} | changes
    data |= {f"column-{form.headers.index(h)}": role for h, role in (roles or {}).items()}
    return client.post(address(page), data, follow=True)


def report(client, page):
    """Confirms the columns."""
    results = send(client, page)
    assert results.resolver_match.url_name == "table-results", results.text
    return json.loads(client.get(f"{address(results)}report.json").content)


def alpha(client, page):
    return report(client, page)["grades"]["alpha"]["value"]


def test_from_the_study_list_to_the_report(researcher):
    assert 'href="/agreement/"' in researcher.get("/").text
    assert "up to 10&nbsp;MB and 100,000 answers" in researcher.get("/agreement/").text
    page = drop(researcher, long_table(), "<b>.csv")
    assert "<bdi>s1</bdi>" in page.text
    results = send(researcher, page)
    assert results.text.index("Read 8 answers by 2 judges") < results.text.index('id="verdict"')
    assert "The judges agree well" in results.text
    assert "<b>.csv" not in results.text
    downloads = set(re.findall(r'href="(/agreement/\d+/(?:report|charts)[^"]+)"', results.text))
    assert len(downloads) == 9
    for link in (each for each in downloads if ".pdf" not in each):
        assert "attachment" in researcher.get(html.unescape(link))["Content-Disposition"]
    assert "Read 8 answers" in researcher.get(f"{address(results)}report.html").text
    assert not Study.with_hidden.exists()


def test_orderings_get_the_annotators_figures(researcher):
    page = drop(researcher, "topic,annotator,order\nt,p,a b c\nt,q,c b a\n")
    assert "Annotator by annotator" in send(researcher, page).text
    assert report(researcher, page)["orderings"]["tau"]["mean"] == -1


def test_own_headers_are_matched_by_hand(researcher):
    page = drop(researcher, long_table("Peer,Evaluator,Responsiveness"))
    roles = {"Peer": "topic", "Evaluator": "judge", "Responsiveness": "grade"}
    assert "is this too" in send(researcher, page, roles | {"Peer": "judge"}).text
    assert alpha(researcher, send(researcher, page, roles)) == 1


def test_a_missing_code_is_asked_about_and_no_number_is_shown_before(researcher):
    page = drop(researcher, long_table(more="s1,c,-99\n"))
    assert "One thing is unclear" in page.text
    assert researcher.get(address(page).removesuffix("columns/")).url == address(page)
    assert alpha(researcher, researcher.post(address(page), {"choice": 0}, follow=True)) == 1
    assert alpha(researcher, send(researcher, page, missing="-99; -98")) == 1


def test_a_word_scale_takes_its_order_and_a_code_page_its_name(researcher):
    words = {"s1": "nízká", "s2": "střední", "s3": "vysoká"}
    page = drop(researcher, long_table(grades=words).encode("cp1250"))
    page = send(researcher, page, encoding="cp1250", scale="")
    # No click can confirm an order that nobody has looked at.
    assert not page.context["choices"]
    assert sorted(page.context["form"]["scale"].value().split("; ")) == sorted(words.values())
    page = send(researcher, page, scale=", ".join(words.values()))
    assert "nízká &lt; střední &lt; vysoká" in page.text
    assert alpha(researcher, page) == 1


def test_two_tabs_keep_their_own_readings(researcher):
    page = drop(researcher, long_table(more="s1,bot,3\ns2,bot,1\n"))
    as_person, as_model = send(researcher, page), send(researcher, page, models=["bot"])
    for results, judges in ((as_person, 3), (as_model, 2)):
        found = json.loads(researcher.get(f"{address(results)}report.json").content)
        assert found["grades"]["judges"] == judges
    assert "Model-labelled" in as_model.text


def test_a_column_is_left_out_and_taken_back(researcher):
    page = drop(researcher, "item,rater1,rater2,rater3\na,1,1,5\nb,4,4,2\nc,5,5,1\nd,4,4,4\n")
    fewer = send(researcher, page, {"rater3": "left-out"})
    assert alpha(researcher, fewer) == 1
    again = send(researcher, fewer, {"rater3": "answers"})
    assert alpha(researcher, again) == alpha(researcher, page) < 1


def test_double_clicks_make_one_table_and_delete_it_once(researcher):
    first, second = (drop(researcher, long_table()) for _ in range(2))
    assert address(send(researcher, first)) == address(send(researcher, second))
    assert (DroppedTable.objects.count(), TableReading.objects.count()) == (1, 1)
    for _ in range(2):
        assert researcher.post(address(first).replace("columns", "delete")).url == "/agreement/"
    assert not DroppedTable.objects.exists()
    assert "Bring it again" in researcher.get(address(first)).text


def test_another_researcher_can_neither_see_nor_delete_it(researcher, django_user_model):
    page, other = drop(researcher, long_table()), Client()
    user = django_user_model.objects.create_user("other")
    other.force_login(user, "django.contrib.auth.backends.ModelBackend")
    assert "mine.csv" not in other.get("/agreement/").text
    other.post(address(page).replace("columns", "delete"))
    assert "mine.csv" in researcher.get("/agreement/").text


def test_the_limits_and_damage_are_told(researcher, monkeypatch):
    assert "cannot be read" in drop(researcher, "PK\x03\x04 cut short", "a.xlsx").text
    monkeypatch.setattr(tables, "MOST_ANSWERS", 7)
    assert "8 answers, and the limit is 7" in drop(researcher, long_table()).text
    monkeypatch.setattr(tables, "MOST_BYTES", 10)
    assert "larger than the limit" in drop(researcher, long_table(), "large.csv").text
    assert not DroppedTable.objects.filter(name="large.csv").exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("minutes", "kept"), [(59, True), (61, False)])
def test_the_worker_deletes_a_table_an_hour_after_its_use(researcher, monkeypatch, minutes, kept):
    page = drop(researcher, long_table())
    DroppedTable.objects.update(used=timezone.now() - timedelta(minutes=minutes))
    assert researcher.get(address(page)).status_code == (200 if kept else 404)
    monkeypatch.setattr(spares, "CHORE_SECONDS", -1)
    stop, turns = threading.Event(), iter([False, True])
    monkeypatch.setattr(stop, "wait", lambda seconds: next(turns))
    spares.FirstTeam(retires=False).watch(stop)
    assert DroppedTable.objects.exists() == TableReading.objects.exists() == kept
    assert not {DroppedTable, TableReading} & {*kept_tables(apps).values()}


def test_the_api_asks_then_measures_and_keeps_nothing(owner):
    client = Client(headers={"Authorization": f"Bearer {issue_token(user=owner, name='t')}"})

    def post(**fields):
        text = long_table(more="s1,c,-99\ns1,bot,3\n")
        file = SimpleUploadedFile("a.csv", text.encode())
        return client.post("/api/v1/agreement/", {"file": file, **fields})

    question = post()
    assert (question.status_code, question.json()["samples"]["item"][0]) == (400, "s1")
    hints = json.dumps(question.json()["choices"][0]["hints"])
    grades = post(hints=hints, model="bot").json()["grades"]
    assert (grades["alpha"]["value"], [*grades["models"]]) == (1, ["bot"])
    assert [post(hints="[").status_code, post(other="x").status_code] == [400, 400]
    assert not DroppedTable.objects.exists()


@pytest.mark.realdata
@pytest.mark.parametrize(
    "name",
    [
        *("crowd-batch.csv", "own-headers.csv", "summary-columns.csv", "form-with-age.csv"),
        *("missing-code.csv", "three-header-rows.csv", "position-and-score.csv"),
    ],
)
def test_the_cases_give_their_numbers(researcher, name, real_cases):
    case = json.loads((real_cases / "expected.json").read_text())[name]
    page = drop(researcher, (real_cases / name).read_bytes(), name)
    if "flags" in case and page.context["question"]:
        page = send(researcher, page, dict(flag.split("=")[::-1] for flag in case["flags"]))
    for _ in range(3):
        if page.context["question"]:
            page = researcher.post(address(page), {"choice": 0}, follow=True)
    assert alpha(researcher, page) == pytest.approx(case["want"]["grades.alpha.value"], abs=1e-6)
