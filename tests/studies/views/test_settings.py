import pytest

from evaluation.records import snapshot
from studies.corpus.model import Settings
from studies.work.pools import ordering_pool
from tests import builders

SETTINGS = "/studies/storms/settings/"
FORM = {
    "title": "Gales",
    "annotators_per_topic": 1000,
    "require_sources": "on",
    "ordering_instructions": "Read.\r\nThen order.",
    "topics_per_person": 5,
    "repeats": 2,
    "reservation_minutes": 15,
    "consent": "May we?",
    "introduction": "Welcome.",
    "poor": " Hard to follow. ",
}


def test_settings_are_saved_and_shown_again(researcher, store):
    study = store(builders.study(settings=Settings(grade_definitions={"perfect": "Old."})))
    page = researcher.post(SETTINGS, FORM, follow=True)
    assert "Hard to follow.</textarea>" in page.text
    study.refresh_from_db()
    assert study.title == "Gales"
    assert not ordering_pool(study).is_open
    assert snapshot(study).settings == Settings(
        annotators_per_topic=1000,
        ordering_open=False,
        topics_per_person=5,
        repeats=2,
        reservation_minutes=15,
        consent="May we?",
        introduction="Welcome.",
        require_sources=True,
        ordering_instructions="Read.\nThen order.",
        grade_definitions={"poor": "Hard to follow."},
    )


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("annotators_per_topic", 0, "greater than or equal to 1"),
        ("annotators_per_topic", 1001, "less than or equal to 1000"),
        ("title", "a\0b", "NUL"),
        ("perfect", "x" * 2001, "2001 characters long. Shorten it to 2000"),
    ],
)
def test_a_refusal_saves_nothing_and_keeps_the_rest(researcher, store, field, value, message):
    study = store(builders.study())
    page = researcher.post(SETTINGS, FORM | {field: value})
    assert message in page.text
    assert "Then order." in page.text
    study.refresh_from_db()
    assert (study.title, ordering_pool(study).per_topic) == ("Storms", 3)


def test_a_study_of_texts_folds_the_ordering_settings_away_but_still_sends_them(researcher, store):
    store(builders.criteria_study())
    shown, _, folded = researcher.get("/studies/storms/settings/").text.partition("<details")
    for name in ("annotators_per_topic", "ordering_open", "fewest_picks", "ordering_instructions"):
        assert f'name="{name}"' not in shown
        assert folded.count(f'name="{name}"') == 1
