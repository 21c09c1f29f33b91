import pytest

from tests.builders import human, run_background_work, study, system, topic
from tests.pages import poll, table_rows, text_of

PAGE = "/studies/storms/systems/"
PEOPLE = (human("ann", "abcd"), human("bob", "bacd"))


def taus(page, table):
    return [row.partition(" undefined")[0] for row in table_rows(page, table)]


@pytest.mark.django_db(transaction=True)
def test_a_stored_system_stays_apart_from_our_method_of_the_same_name(researcher, store):
    theirs = (system("chronological", "dcba"), system("mine", "abdc"))
    store(study(topic(orderings=PEOPLE, system_orderings=theirs)))
    page = researcher.get(PAGE)
    assert "Waiting for the worker" in page.text
    assert poll(researcher, page).status_code == 204
    run_background_work()
    page = poll(researcher, page)
    assert taus(page, "stored-table") == [
        "mine 0.500",
        "chronological −0.833",
        "People with each other 0.667",
    ]
    assert "mine comes closest to people" in text_of(page.text)
    assert "chronological 0.833" in taus(page, "trained-table")
    assert "Undefined: A spread or an interval needs at least two topics." in text_of(page.text)


def test_a_system_without_people_on_its_topics_comes_last_with_the_reason(researcher, store):
    store(
        study(
            topic("t1", orderings=PEOPLE, system_orderings=(system("z", "dcba"),)),
            topic("t2", system_orderings=(system("a", "abcd"),)),
        )
    )
    page = researcher.get(PAGE)
    assert table_rows(page, "stored-table")[1] == "a undefined undefined undefined 0"
    assert "No annotator's ordering is there to compare with." in text_of(page.text)
