"""A paragraph for a paper's methods section, from the study's own records."""

from evaluation.reports import design_facts
from evaluation.reports.plain_text import one_line
from evaluation.reports.report import Report
from evaluation.reports.scope import reported
from evaluation.reports.tables.cells import spelt
from evaluation.stats import Interval, Undefined
from studies.corpus import Study
from studies.corpus.version import VERSION


def methods_paragraph(report: Report, study: Study) -> str:
    study = reported(study)
    sentences = [
        design_facts.ordering_design(study),
        *_ordering_results(report),
        design_facts.judging_design(study),
        *design_facts.rounds(study),
        *_grade_results(report),
        "" if report.answers else "No annotator or judge has answered yet.",
        *report.notices,
        f"The analysis was made with Ordinate {VERSION}.",
    ]
    return one_line(" ".join(sentences))


def _ordering_results(report: Report) -> list[str]:
    if not (half := report.orderings):
        return []
    return [
        "Agreement was computed within each topic and averaged over topics.",
        _result("Mean pairwise Kendall's τ", half.tau.mean, half.tau.ci),
        _result("Mean Kendall's W", half.kendall_w.mean, half.kendall_w.ci),
    ]


def _grade_results(report: Report) -> list[str]:
    if not (half := report.grades):
        return []
    sentences = [
        _result("Krippendorff's ordinal alpha", half.alpha.value, half.alpha.ci),
        _result("Gwet's AC2 with quadratic weights", half.ac2.value, half.ac2.ci),
        _result("Kendall's W, corrected for ties and averaged over panels,", half.kendall_w.value),
    ]
    pairs = () if isinstance(half.comparisons, Undefined) else half.comparisons
    if tested := [pair for pair in pairs if not isinstance(pair.p, Undefined)]:
        sentences.append(
            "Systems were compared in pairs by how often a judge gave one the better grade on a "
            "topic, allowing for clustering by topic and by judge. After Holm's correction, "
            f"{sum(pair.significant for pair in tested)} of "
            f"{design_facts.count(len(tested), 'comparison')} had p < 0.05."
        )
    return sentences


def _result(name: str, value: float | Undefined, ci: Interval | Undefined | None = None) -> str:
    if isinstance(value, Undefined):
        return f"{name} is undefined. {value.reason}"
    if isinstance(ci, Undefined):
        return f"{name} was {spelt(value)}; its interval is undefined. {ci.reason}"
    return f"{name} was {spelt(value)}" + (f" (95% interval {spelt(ci)})." if ci else ".")
