from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from ordering.methods import order_topics
from studies.corpus import Grade, SystemOrdering, parse_study, read_study, write_study
from studies.corpus.model import Round
from tests.ordering.methods.builders import article, random_study, study_of, topic_of

TOPIC = topic_of([article("x", "One.", "Two.")], a=("x", 1), b=("x", 2))


@pytest.fixture
def saved(tmp_path):
    def save(study, name="study.json"):
        write_study(study, tmp_path / name)
        return str(tmp_path / name)

    return save


@pytest.fixture
def order(capsys):
    def run(*arguments):
        call_command("order", *arguments)
        output, warnings = capsys.readouterr()
        return parse_study(output.encode(), name="output"), warnings

    return run


def test_it_adds_orderings_and_changes_nothing_else(saved, order):
    path, train = saved(random_study(1)), saved(random_study(2, topics=30), "train.json")
    result, _ = order(path, "--method", "hedge", "--train", train, "--seed", "7")
    study = read_study(path)
    orders = order_topics(study, "hedge", train=read_study(train), seed=7)
    assert orders != order_topics(study, "hedge", seed=7)
    assert result.topics == tuple(
        replace(topic, system_orderings=(SystemOrdering(system="hedge", order=orders[topic.id]),))
        for topic in study.topics
    )


def test_it_replaces_only_its_own_ordering_outside_rounds(saved, order):
    old = SystemOrdering(system="chronological", order=("b", "a"))
    others = (replace(old, round="r1"), replace(old, system="mine"))
    study = study_of(replace(TOPIC, system_orderings=(old, *others)))
    path = saved(replace(study, rounds=(Round(id="r1"),)))
    result, warnings = order(path, "--method", "chronological")
    assert result.topics[0].system_orderings == (*others, replace(old, order=("a", "b")))
    assert "Replaced the ordering by chronological in 1 of the topics" in warnings


@pytest.mark.parametrize("round_", ["", "r1"])
def test_a_grade_stays_with_the_text_that_was_judged(saved, order, round_):
    old = SystemOrdering(system="chronological", order=("b", "a"))
    grade = Grade(judge="j", system="chronological", grade="poor", round=round_)
    study = study_of(replace(TOPIC, system_orderings=(old,), grades=(grade,)))
    path = saved(replace(study, rounds=(Round(id="r1"),)))
    (topic,) = order(path, "--method", "chronological")[0].topics
    assert topic.judged_ordering(topic.grades[0]).order == ("b", "a")
    assert topic.system_orderings[-1] == replace(old, order=("a", "b"))


def test_it_warns_of_training_that_has_no_effect(saved, order):
    path = saved(study_of(TOPIC))
    assert "runs untrained" in order(path, "--method", "hedge")[1]
    assert "--train has no effect" in order(path, "--method", "random", "--train", path)[1]


def test_bad_input_is_named(saved, order, tmp_path):
    with pytest.raises(CommandError, match="Choose one of: random"):
        order(saved(study_of(TOPIC)), "--method", "best")
    with pytest.raises(CommandError, match=r"missing\.json"):
        order(str(tmp_path / "missing.json"), "--method", "hedge")
