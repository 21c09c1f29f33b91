from studies.corpus.model import Participant
from tests.builders import human, study, topic
from tests.pages import add_ordering, poll, table_rows, text_of


def page_of(stored):
    return f"/studies/storms/annotators/{stored.topics.get().pk}/"


def ordered(**people):
    return topic(orderings=tuple(human(name, order) for name, order in people.items()))


def test_shows_the_consensus_blocks_and_disputes(researcher, store):
    given = ordered(cy="dcab", ann="cabd", bob="cabd")
    stored = store(study(given))
    page = researcher.get(page_of(stored))
    texts = {extract.id: extract.text for extract in given.extracts}
    assert [s["text"] for s in page.context["sentences"]] == [texts[key] for key in "cabd"]
    assert table_rows(page, "places-table")[3:] == [
        "Sentence 4 4 4 1",
        "τ with the consensus 1.000 1.000 0.000",
    ]
    assert [[s["number"] for s in block] for block in page.context["blocks"]] == [[1, 2, 3]]
    text = text_of(page.text)
    assert "reverses 3 pairs" in text
    assert "Every other order reverses more." in text
    assert text.count("2 this way round") == 3
    for other in ("annotators/", f"topics/{stored.topics.get().pk}/"):
        assert f'href="{page_of(stored)}"' in researcher.get(f"/studies/storms/{other}").text


def test_waits_for_a_second_ordering_and_owns_up_to_a_tie(researcher, store):
    stored = store(study(ordered(ann="abcd")))
    page = researcher.get(page_of(stored))
    assert "Nothing to compare yet" in page.text
    assert poll(researcher, page).status_code == 204
    add_ordering(stored, "t1", "bob", "abdc")
    assert "one of 2 that tie" in poll(researcher, page).text


def test_excluded_people_are_shown_only_when_asked_for(researcher, store):
    given = ordered(ann="abcd", bob="abcd", cy="dcba")
    address = page_of(store(study(given, participants=(Participant(id="cy", excluded="Quick"),))))
    assert researcher.get(address).context["agreement"].annotators == 2
    assert researcher.get(address, {"excluded": "yes"}).context["agreement"].annotators == 3


def test_many_annotators_are_charted_a_few_at_a_time(researcher, store):
    stored = store(study(ordered(odd="dcba", **{f"p{n}": "abcd" for n in range(12)})))
    page = researcher.get(page_of(stored), {"people": 3})
    assert [person.annotator for person in page.context["people"]] == ["odd"]


def test_another_studys_topic_is_not_found(researcher, store):
    store(study(topic()))
    assert researcher.get(page_of(store(study(topic()), "other"))).status_code == 404
