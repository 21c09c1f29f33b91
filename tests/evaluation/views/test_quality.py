import pytest

from evaluation.results import dashboards
from tests.builders import run_background_work
from tests.monitored import judged, monitored
from tests.pages import table_rows, text_of
from tests.queries import count_queries

PAGE = "/studies/storms/quality/"


def people(client, query):
    return [row.split()[0] for row in table_rows(client.get(PAGE + query), "quality-table")]


def test_each_figure_comes_with_its_n(store, researcher):
    store(monitored("cat", "lee"))
    assert table_rows(researcher.get(PAGE), "quality-table")[1].startswith(
        "ann 3 60 s 3 timed 0 of 3 τ 0.67 3 topics τ 0.67 1 topic 1 of 1"
    )
    assert table_rows(researcher.get(PAGE + "?role=judge"), "quality-table")[1].startswith(
        "jo 3 30 s 3 timed 50.0% equal 0.50 apart 6 compared "
        "50.0% equal 1.00 apart 2 compared 1 of 1"
    )


def test_sorting_leaves_the_unmeasured_last(store, researcher):
    store(monitored())
    assert people(researcher, "?sort=unknown")[0] == "cat"
    assert people(researcher, "?sort=time") == ["cat", "bob", "ann"]
    assert people(researcher, "?sort=checks") == ["cat", "ann", "bob"]
    assert people(researcher, "?sort=-checks") == ["ann", "cat", "bob"]


def test_excluding_from_the_page_returns_to_it_with_the_log(store, researcher):
    lee = store(monitored()).participants.get(key="lee")
    path = f"/studies/storms/people/{lee.pk}/exclusion/?role=judge"
    assert "Give a reason" in researcher.post(path, {"reason": " "}, follow=True).text
    page = researcher.post(path, {"from": "quality", "reason": "<i>Random</i>"}, follow=True)
    assert page.redirect_chain == [(PAGE + "?role=judge", 302)]
    assert "excluded lee by owner" in text_of(page.text)
    assert "&lt;i&gt;Random" in page.text
    page = researcher.post(path, {"action": "count"}, follow=True)
    assert "counted again lee by owner" in text_of(page.text)


@pytest.mark.parametrize("page", ["quality", "coverage"])
def test_queries_do_not_grow(store, researcher, page):
    store(monitored("cat"))
    store(monitored("cat", "bob", "lee"), "more")
    counts = {count_queries(researcher, f"/studies/{slug}/{page}/") for slug in ("storms", "more")}
    assert len(counts) == 1


def test_an_outsider_sees_and_changes_nothing(store, client, django_user_model):
    ann = store(monitored()).participants.get(key="ann")
    outsider = django_user_model.objects.create_user("other")
    client.force_login(outsider, "django.contrib.auth.backends.ModelBackend")
    for page in ("quality/", "coverage/", "recruiting/", "export/study.json?identities=yes"):
        assert client.get(f"/studies/storms/{page}").status_code == 404
    for page in (f"people/{ann.pk}/exclusion/", f"people/{ann.pk}/erase/", "recruiting/"):
        assert client.post(f"/studies/storms/{page}", {"reason": "No"}).status_code == 404


def test_models_are_listed_apart_and_free_texts_open_on_the_judges(store, researcher):
    store(judged())
    assert people(researcher, "") == ["jo", "kim"]
    (model,) = table_rows(researcher.get(PAGE), "model-quality-table")
    assert model.startswith("bot 1 – 0.0% equal 1.88 apart 2 compared")


def test_a_large_studys_quality_is_kept_and_says_when_it_is_behind(store, researcher, monkeypatch):
    study = store(monitored())
    study.runs.all().delete()

    def tables():
        pages = (researcher.get(PAGE, {"role": role}) for role in ("annotator", "judge"))
        return [table_rows(page, "quality-table") for page in pages]

    fresh = tables()
    monkeypatch.setattr(dashboards, "MOST_ANSWERS_FOR_QUALITY", 0)
    waiting = researcher.get(PAGE).text
    assert "Waiting for the worker" in waiting
    assert "No orderings" not in waiting
    run_background_work()
    assert tables() == fresh
    assert "being counted" not in researcher.get(PAGE).text
    study.participants.filter(key="lee").update(excluded="Random")
    assert "being counted" in researcher.get(PAGE).text
