import random
import subprocess
import sys
from dataclasses import replace

import pytest

from evaluation.reports import build_report
from evaluation.reports.analysis import orderings
from evaluation.stats import undefined
from evaluation.stats.rankings import PairTau
from studies.corpus.model import Participant
from studies.corpus.version import VERSION
from tests.conftest import ROOT
from tests.evaluation.reports.builders import grade, random_study, study, system, topic


def test_each_topic_counts_once_however_many_ordered_it():
    half = build_report(
        study(
            topic("one", {"p": "abcde", "q": "eabcd"}, title="Flood"),
            topic("two", {"p": "abc", "q": "abc", "r": "abc"}),
            topic("alone", {"s": "abc"}),
            topic("short", {"p": "a", "q": "a"}),
            topic("untouched"),
        )
    ).orderings
    first = half.topics[0]
    assert (first.title, first.annotators, first.kendall_w) == ("Flood", 2, 0.5)
    assert first.continuity == pytest.approx(0.630975, abs=5e-7)
    assert [t.tau for t in half.topics] == [
        0.2,
        1,
        undefined.ONE_RATER,
        undefined.ONE_SENTENCE,
        undefined.NO_ANSWERS,
    ]
    assert (half.tau.mean, half.tau.n, half.annotators, half.answers) == (0.6, 2, 4, 8)
    pq, pr, qr = PairTau("p", "q", 0.6, 2), PairTau("p", "r", 1, 1), PairTau("q", "r", 1, 1)
    assert tuple(half.matrix.pairs()) == (pq, pr, qr)
    assert half.matrix.square("q", half.matrix.annotators) == [[pq, None, qr, None]]


def test_a_crowd_gets_its_agreement_without_the_matrix():
    half = build_report(study(topic("t", {f"p{n}": "abc" for n in range(1001)}))).orderings
    assert (half.tau.mean, half.matrix) == (1, orderings.TOO_MANY_PAIRS)


def test_a_study_without_answers_has_no_halves():
    report = build_report(study(topic()))
    assert (report.orderings, report.grades, report.systems, report.notices) == (None, None, (), ())


def test_simulated_answers_are_counted():
    people = (
        Participant(id="p", simulated=True),
        Participant(id="j", simulated=True),
        Participant(id="q"),
    )
    answered = topic("t", {"p": "ab", "q": "ab"}, grades=[grade("j", "x", "poor")])
    report = build_report(study(answered, participants=people, fiction=True))
    assert (report.simulated, report.simulated_answers, report.answers) == (True, 2, 3)
    assert "fiction" in report.notices[0]
    assert "2 of 3" in report.notices[1]


def test_no_bit_of_any_number_depends_on_listing_order():
    def shuffled(values):
        return tuple(draw.sample(values, len(values)))

    def numbers(report):
        systems = [replace(s, topics=set(s.topics)) for s in report.systems]
        half = replace(report.orderings, topics=set(report.orderings.topics))
        return replace(report, orderings=half, systems=systems)

    draw, given = random.Random(1), random_study()
    topics = [
        replace(
            t,
            orderings=shuffled(t.orderings),
            system_orderings=shuffled(t.system_orderings),
            grades=shuffled(t.grades),
        )
        for t in shuffled(given.topics)
    ]
    assert numbers(build_report(study(*topics))) == numbers(build_report(given))


def test_earlier_versions_do_not_count():
    plain = topic("t", {"p": "abc", "q": "acb"}, grades=[grade("j", "x", "poor")])
    first, second = plain.orderings
    revised = replace(
        plain,
        orderings=(replace(first, earlier=(replace(first, order=tuple("cba")),)), second),
        grades=(grade("j", "x", "poor", earlier=(grade("j", "x", "perfect"),)),),
    )
    assert build_report(study(revised)) == build_report(study(plain))


def test_the_signature_follows_the_answers_and_the_seed_but_not_the_titles():
    def signature(order="ab", ours="ab", author="", given="poor", seed=0, **fields):
        systems, grades = [system("x", ours, author=author)], [grade("j", "x", given)]
        return build_report(
            study(topic("t", {"p": order}, systems, grades, **fields)), seed=seed
        ).signature

    changes = [
        {},
        {"order": "ba"},
        {"ours": "ba"},
        {"author": "p"},
        {"given": "perfect"},
        {"seed": 1},
    ]
    assert len({signature(**change) for change in changes}) == len(changes)
    assert signature(title="Renamed") == signature()
    assert signature().endswith(f"|seed:0|version:{VERSION}")


def test_importing_reports_loads_neither_django_nor_scipy():
    code = "import sys, evaluation.reports; print({'django', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"
