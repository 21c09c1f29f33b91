import pytest

from annotator.models import HumanOrdering
from studies.models import Run
from tests.participants import Person, ordering_study


@pytest.fixture
def ann(store):
    return Person(store(ordering_study()), "ann")


def test_the_start_is_shuffled_for_each_person_and_stored(store):
    study = store(ordering_study(1, annotators_per_topic=12))
    people = [Person(study, f"p{number}") for number in range(12)]
    starts = [person.work["order"] for person in people]
    assert len(set(map(tuple, starts))) > 2
    assert [person.open().work["order"] for person in people] == starts
    people[0].submit(order=starts[0][::-1])
    answer = HumanOrdering.objects.get()
    assert (answer.start, answer.order) == (starts[0], starts[0][::-1])


@pytest.mark.parametrize("order", ["abc", "abcc", "abcda", "abcx", ""])
def test_an_order_that_is_no_permutation_is_refused(ann, order):
    for send in (ann.draft, ann.submit):
        assert send(order=list(order)).status_code == 422
    assert (ann.assignment.draft, HumanOrdering.objects.count()) == (None, 0)


def test_an_untouched_order_needs_confirming(ann):
    assert "unchanged" in ann.submit().json()["error"]
    assert not HumanOrdering.objects.exists()
    ann.submit(confirmed=True)
    assert HumanOrdering.objects.get().order == ann.work["order"]


def test_a_submit_requests_learning_and_a_draft_does_not(ann):
    Run.objects.all().delete()
    ann.draft(order=list("abcd"))
    assert not Run.objects.exists()
    ann.finish()
    assert list(Run.objects.values_list("kind", "state")) == [("learn", "queued")]
