from tests.builders import human, study, topic
from tests.pages import add_ordering, poll, revise_ordering, table_rows, text_of

PAGE = "/studies/storms/annotators/"


def test_shows_agreement_worked_out_by_hand(researcher, store):
    store(
        study(
            topic("t1", orderings=(human("ann", "abcd"), human("bob", "abcd"))),
            topic("t2", orderings=(human("ann", "abcd"), human("bob", "bacd"))),
            topic("t3", orderings=(human("cy", "abcd"),)),
        )
    )
    page = researcher.get(PAGE)
    # One swap among six pairs: τ is 4/6, ρ is 1 − 6·2/60, and W is (1 + ρ)/2.
    # Of the 24 orders, one is the same and three are one swap away.
    assert table_rows(page, "orderings-by-topic-table") == [
        "Storm t2 2 0.667 0.800 0.007 0.0% 0.900 0.167 exact",
        "Storm t1 2 1.000 1.000 1.000 100.0% 1.000 0.042 exact",
        "Storm t3 1 Agreement needs answers from at least two people.",
    ]
    assert "Kendall’s τ 0.833 Mean of 2 topics" in text_of(page.text)
    assert "95% interval −1.000 to 1.000. Topics range from 0.67 to 1.00." in text_of(page.text)
    assert table_rows(page, "matrix-table") == ["ann 0.83 n = 2 –", "bob 0.83 n = 2 –", "cy – –"]
    assert table_rows(page, "annotators-table")[::2] == [
        "ann 0.833 −1.000 to 1.000 2",
        "cy undefined undefined 0",
    ]
    assert "Undefined: No ordering records the order that it started from." in text_of(page.text)


def test_shows_the_pull_of_the_start(researcher, store):
    people = (human("ann", "abcd", start=tuple("abcd")), human("bob", "abcd", start=tuple("bacd")))
    store(study(topic(orderings=people)))
    assert table_rows(researcher.get(PAGE), "start-pull-table") == [
        "Kendall's tau 0.833 undefined 1 2 1"
    ]


def test_says_why_one_annotator_has_no_agreement(researcher, store):
    store(study(topic(orderings=(human("ann", "abcd"),))))
    text = text_of(researcher.get(PAGE).text)
    assert "Undefined: Agreement needs answers from at least two people." in text
    assert "No two annotators have ordered the same topic yet." in text


def test_hundreds_of_annotators_are_shown_a_square_at_a_time(researcher, store):
    people = [human(f"p{n}", "dcba" if n == 199 else "abcd") for n in range(200)]
    store(study(topic(orderings=tuple(people))))
    page = researcher.get(PAGE, {"rows": 20, "columns": "nonsense"})
    assert len(page.content) < 40_000
    assert table_rows(page, "matrix-table")[-1] == "p199" + " −1.00 n = 1" * 10
    assert table_rows(page, "tau-pairs-table")[0] == "p0 p199 −1.000 1"
    assert 'href="?rows=20&amp;columns=2#columns"' in page.text


def test_a_poll_brings_the_page_only_after_an_answer_or_a_revision(researcher, store):
    stored = store(study(topic(orderings=(human("ann", "abcd"),))))
    page = researcher.get(PAGE)
    add_ordering(store(study(), "other"), "t1", "bob", "abcd")
    assert poll(researcher, page).status_code == 204
    add_ordering(stored, "t1", "bob", "abcd")
    page = poll(researcher, page)
    assert table_rows(page, "matrix-table")[0] == "ann 1.00 n = 1"
    revise_ordering(stored, "t1", "bob", "dcba")
    page = poll(researcher, page)
    assert table_rows(page, "matrix-table")[0] == "ann −1.00 n = 1"
    assert poll(researcher, page).status_code == 204


def test_opens_with_the_share_of_pairs_that_people_order_alike(researcher, store):
    store(
        study(
            topic("t1", orderings=(human("ann", "abcd"), human("bob", "abcd"))),
            topic("t2", orderings=(human("ann", "abcd"), human("bob", "badc"))),
        )
    )
    opening = text_of(researcher.get(PAGE).text.partition("<details")[0])
    # Six pairs of six, and four of six.
    assert "Two annotators put 83% of pairs of sentences the same way round" in opening
    assert "All topics 83% Storm t2 67% Storm t1 100%" in opening
