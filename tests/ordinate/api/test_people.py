"""Participants, their links and their answers."""

from django.test import Client

from tests.builders import run_background_work
from tests.monitored import judged, monitored


def opens(link):
    return Client().get(link).status_code != 404


def test_personal_links_are_given_replaced_and_revoked(api, storms):
    body = {"role": "judge", "names": ["Ada", ""], "nonce": "once"}
    added = api("post", "storms/participants/", body, 201)
    assert api("post", "storms/participants/", body, 201) == added
    ada = added["participants"][0]
    address = f"storms/participants/{ada['id']}/"
    assert opens(ada["link"])
    assert {"identity": "Ada", "roles": ["judge"]}.items() <= api("get", address).items()
    new = api("post", f"{address}links/judge/", status=201)["link"]
    assert (opens(ada["link"]), opens(new)) == (False, True)
    api("delete", f"{address}links/judge/", status=204)
    assert not opens(new)
    two = api("post", "storms/participants/", {"role": "annotator", "count": 2}, 201)
    assert [person["key"] for person in two["participants"]] == ["A1", "A2"]
    api("post", "storms/participants/", {"role": "judge"}, 400)


def test_an_open_link_keeps_its_address_until_it_is_renewed(api, storms):
    first = api("put", "storms/open-links/annotator/", {"most_people": 5})
    off = api("put", "storms/open-links/annotator/", {"active": False})
    assert (off["link"], off["active"], off["most_people"]) == (first["link"], False, None)
    renewed = api("put", "storms/open-links/annotator/", {"renew": True})
    assert (opens(first["link"]), opens(renewed["link"])) == (False, True)
    assert api("get", "storms/open-links/")["results"] == [renewed]


def test_exclusion_reaches_answers_and_quality_and_is_logged(api, storms):
    address = f"storms/participants/{storms.participants.get(key='cat').pk}/"
    assert api("get", "storms/orderings/?counts=true")["count"] == 9
    api("put", f"{address}exclusion/", {"reason": "Careless"}, 204)
    assert api("get", "storms/orderings/?counts=true")["count"] == 6
    cat = api("get", "storms/quality/annotator/")["results"][2]
    assert (cat["participant"], cat["excluded"], cat["seconds"]["median"]) == ("cat", True, 2)
    assert "Often changes nothing" in cat["hints"]
    api("delete", f"{address}exclusion/", status=204)
    log = api("get", address)["exclusions"]
    assert [(entry["excluded"], entry["by"]) for entry in log] == [
        (True, "owner"),
        (False, "owner"),
    ]


def test_erasing_an_identity(api, storms):
    address = f"storms/participants/{storms.participants.get(key='ann').pk}/identity/"
    api("delete", f"{address}?replace=bob", status=400)
    erased = api("delete", f"{address}?replace=ann")
    assert (erased["key"], erased["identity"]) == ("A1", "")


def test_answers_carry_pseudonyms_only(api, storms):
    first, again = api("get", "storms/orderings/?topic=t1&participant=ann")["results"]
    assert (first["order"], first["seconds"], first["counts"]) == (list("abcd"), 60, True)
    assert (again["order"], again["repeat"], again["counts"]) == (list("bacd"), True, False)
    grades = api("get", "storms/grades/?topic=t2&system=human&round=1")["results"]
    assert {g["participant"]: g["grade"] for g in grades} == {
        "jo": "poor",
        "kim": "unacceptable",
        "lee": "perfect",
    }
    (note,) = api("get", "storms/notes/?participant=bob")["results"]
    assert (note["topic"], note["role"], note["text"]) == ("t1", "annotator", "Cut short")
    for things in ("orderings", "participants", "quality/annotator"):
        assert "Ann Example" not in str(api("get", f"storms/{things}/"))


def test_quality_lists_models_apart_from_people(api, store):
    store(judged(), "written")

    def listed(query):
        return [
            row["participant"] for row in api("get", f"written/quality/judge/{query}")["results"]
        ]

    assert (listed(""), listed("?kind=model")) == (["jo", "kim"], ["bot"])


def test_a_large_studys_quality_is_never_behind(api, store, monkeypatch):
    study = store(monitored())
    study.runs.all().delete()
    fresh = api("get", "storms/quality/judge/")
    monkeypatch.setattr("evaluation.results.dashboards.MOST_ANSWERS_FOR_QUALITY", 0)
    for excluded in ("", "Random"):
        study.participants.filter(key="lee").update(excluded=excluded)
        current = api("get", "storms/quality/judge/")
        assert (current == fresh) is not bool(excluded)
        run_background_work()
        assert api("get", "storms/quality/judge/") == current
