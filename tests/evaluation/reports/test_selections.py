import json
import random
from dataclasses import replace

import pytest
from scipy.stats import kendalltau
from sklearn.metrics import cohen_kappa_score

from evaluation.experiments.experiment import run_experiment
from evaluation.reports import build_report
from evaluation.reports.analysis.quality import annotator_quality
from evaluation.reports.formats import FORMATS
from evaluation.reports.formats.raw_answers import answer_table
from evaluation.stats.selections import pair_scores
from ordering.methods import Material, order_topics
from ordering.methods.framework.material import training_for
from tests import builders
from tests.picked import bare_topic, picked_study, picking_study, selection


def test_kappa_and_tau_equal_other_libraries():
    lot = random.Random(0)
    orders = [lot.sample(range(12), lot.randint(7, 10)) for _ in range(6)]
    (scores,) = pair_scores(orders, 12)
    for n, other in enumerate(orders[1:], start=1):
        picked = [[item in order for item in range(12)] for order in (orders[0], other)]
        shared = [item for item in orders[0] if item in other]
        assert scores.kappa[0, n] == pytest.approx(cohen_kappa_score(*picked))
        tau = kendalltau(range(len(shared)), [other.index(item) for item in shared])[0]
        assert scores.tau[0, n] == pytest.approx(tau)


def test_the_report_gives_each_topics_agreement_and_says_what_is_undefined():
    everything = "11 12 13 21 22 23"
    more = (
        bare_topic("t3", selection("ann", "11 12")),
        bare_topic("t4", selection("ann", everything), selection("bob", everything)),
    )
    report = build_report(picking_study(*picked_study().topics, *more))
    first, apart, alone, whole = report.selections.topics
    assert (first.kappa, first.overlap, first.tau) == pytest.approx((1 / 3, 2 / 3, -1))
    assert apart.kappa == pytest.approx(-0.5)
    assert "two sentences in common" in apart.tau.reason
    assert "two people" in alone.kappa.reason
    assert "every sentence" in whole.kappa.reason
    assert (report.answers, report.selections.kappa.n, report.selections.tau.n) == (7, 2, 2)
    data = json.loads(FORMATS["json"].render(report))["selections"]
    assert (data["kappa"]["mean"], data["topics"][1]["tau"]) == (pytest.approx(-1 / 12), None)
    assert report.signature != build_report(picked_study()).signature


def test_the_raw_table_has_a_row_for_each_pick():
    rows = answer_table(picked_study(), "selections").decode().splitlines()
    assert len(rows) == 11
    assert rows[4].startswith("t1,bob,d2,1,1,Crews pumped out the streets.,")


def test_quality_counts_selections_and_compares_them():
    first, second = picked_study().topics
    first = replace(first, repeated_selections=(selection("ann", "11 21 23"),))
    ann, _ = annotator_quality(picking_study(first, second))
    assert (ann.answers, ann.agreement.values, ann.consistency.values) == (2, [-1], [1])
    assert ann.picks.values == pytest.approx([1 / 3, -0.5])


def backwards(group):
    given = (selection(f"p{n}", "23 22 21 13 12 11") for n in range(8))
    return builders.study(bare_topic("picked", *given, group=group), builders.topic("t", group="g"))


def test_selections_train_methods_but_never_for_their_own_group():
    method = "ensemble"
    untrained = order_topics(builders.study(bare_topic("picked"), builders.topic("t")), method)["t"]
    assert order_topics(backwards("g"), method)["t"] == untrained
    assert order_topics(backwards("other"), method)["t"] != untrained


def test_each_selection_is_an_example_of_its_group():
    data = picked_study()
    examples = training_for(data, Material(data), None).examples
    assert [example.group for example in examples] == ["t1", "t1", "t2", "t2"]


def test_an_experiment_scores_each_selection():
    result = run_experiment(picked_study(), ["chronological", "hedge", "ensemble", "svm"])
    assert (result["topics"], result["groups"], result["orderings"]) == (4, 2, 4)
    taus = sorted(topic["tau"] for topic in result["methods"]["chronological"]["topics"])
    assert taus == pytest.approx([1 / 3, 1, 1, 1])
