"""The report as JSON. Scripts rely on these keys: add to them, never rename."""

import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

from evaluation.reports.analysis.comparisons import (
    COMPARISON_VALUES,
    STOPPING_WARNING,
    THESE_JUDGES_VALUES,
)
from evaluation.reports.analysis.grades import GradeAgreement
from evaluation.reports.analysis.measures import AGREEMENT_MEASURES, COEFFICIENTS, SYSTEM_MEASURES
from evaluation.reports.analysis.model_judges import ModelJudge
from evaluation.reports.analysis.orderings import OrderingAgreement
from evaluation.reports.analysis.report import Report
from evaluation.reports.analysis.selections import SELECTION_MEASURES, SelectionAgreement
from evaluation.reports.analysis.system_grades import SystemGrades
from evaluation.reports.analysis.systems import SystemScores
from evaluation.reports.analysis.verdict import SCORES
from evaluation.reports.formats.base import Format, in_chunks
from evaluation.stats import Interval, Summary, Undefined
from evaluation.stats.rankings import TauMatrix

Data = dict[str, Any]


def stream(report: Report, **opening: Any) -> Iterator[bytes]:
    """`opening` holds keys to put before the report's own."""
    return in_chunks(_pieces(opening | _report(report)), "ascii")


def _pieces(data: Data) -> Iterator[str]:
    """What `as_json` would give, were a matrix the list of its pairs."""
    reached: list[TauMatrix] = []
    # For the matrix, which it cannot write, the encoder calls `default` and then writes null.
    encoder = json.JSONEncoder(indent=2, allow_nan=False, default=reached.append)
    for piece in encoder.iterencode(data):
        if reached:
            yield from _tau_pairs(reached.pop())
        else:
            yield piece
    yield "\n"


def _tau_pairs(matrix: TauMatrix) -> Iterator[str]:
    """There may be millions, which the encoder would take several times as long over."""
    names, before = {name: json.dumps(name) for name in matrix.annotators}, "["
    for first, second, tau, n in matrix.pairs():
        yield f"""{before}
        {{
          "first": {names[first]},
          "second": {names[second]},
          "tau": {tau!r},
          "n": {n}
        }}"""
        before = ","
    yield "\n      ]" if matrix.count else "[]"


def _report(report: Report) -> Data:
    criteria = {name: _grades(block) for name, block in report.criteria.items()}
    return {
        "title": report.title,
        "language": report.language,
        "notices": report.notices,
        "fiction": report.fiction,
        "answers": report.answers,
        "simulated_answers": report.simulated_answers,
        "answers_before_correction": report.answers_before_correction,
        "model_answers": report.model_answers,
        "excluded_anchors": report.excluded_anchors,
        "excluded_people": report.excluded_people,
        "withdrawn_people": report.withdrawn_people,
        "withdrawn_topics": [vars(topic) for topic in report.withdrawn_topics],
        "orderings": _orderings(report.orderings) if report.orderings else None,
        **({"selections": _selections(report.selections)} if report.selections else {}),
        "grades": criteria[report.grades.name] if report.grades else None,
        "criteria": criteria,
        "systems": {system.name: _system(system) for system in report.systems},
        "signature": report.signature,
    }


def as_json(data: Data) -> str:
    # ASCII escapes survive any terminal's or pipe's encoding.
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def with_reasons(**values: Any) -> Data:
    """Null for each undefined value, and their `reason` beside them."""
    reasons = dict.fromkeys(v.reason for v in values.values() if isinstance(v, Undefined))
    data = {name: None if isinstance(v, Undefined) else v for name, v in values.items()}
    return data | {"reason": " ".join(reasons)} if reasons else data


def value_of(data: Data, key: str) -> Any:
    """Undoes `with_reasons` for one value."""
    if data[key] is None:
        return Undefined(data["reason"])
    return Interval(*data[key]) if key == "ci" else data[key]


def summary_data(summary: Summary) -> Data:
    return with_reasons(**vars(summary))


def summary_from(data: Data) -> Summary:
    return Summary(**{field.name: value_of(data, field.name) for field in fields(Summary)})


def _fields(source: object, *names: str) -> Data:
    return with_reasons(**{name: getattr(source, name) for name in names})


def _orderings(half: OrderingAgreement) -> Data:
    return {
        **_fields(half, "annotators", "answers"),
        "topics": [
            _fields(topic, "id", "title", "annotators", *AGREEMENT_MEASURES, "p", "test")
            for topic in half.topics
        ],
        **{measure: summary_data(getattr(half, measure)) for measure in AGREEMENT_MEASURES},
        "most_disputed": [topic.id for topic in half.most_disputed],
        "matrix": _matrix(half.matrix),
        "against_rest": {own.annotator: summary_data(own.tau) for own in half.against_rest},
        "start_pull": {
            "tau": summary_data(half.start_pull.tau),
            **_fields(half.start_pull, "answers", "unchanged"),
        },
    }


def _selections(half: SelectionAgreement) -> Data:
    return {
        **_fields(half, "annotators", "answers"),
        "topics": [with_reasons(**vars(topic)) for topic in half.topics],
        **{measure: summary_data(getattr(half, measure)) for measure in SELECTION_MEASURES},
    }


def _matrix(matrix: TauMatrix | Undefined) -> Data:
    if isinstance(matrix, Undefined):
        return with_reasons(annotators=matrix, pairs=matrix)
    return {"annotators": matrix.annotators, "pairs": matrix}


def _grades(half: GradeAgreement) -> Data:
    coefficient = ("value", "ci", "items", "topics")
    return {
        **_fields(half.criterion, "id", "kind", "question"),
        "verdict": asdict(half.verdict),
        **_fields(half, "rounds", "judges", "items", "answers", "scale", "standing"),
        "kendall_w": _fields(half.kendall_w, "value", "panels", "items", "chi2", "df", "p"),
        "panels": [_fields(p, "judges", "items", "value", "chi2", "df", "p") for p in half.panels],
        **{key: _fields(getattr(half, key), *coefficient) for key in COEFFICIENTS},
        "kappa": _pairs(half.pairs, "first", "second", "n", "kappa", "agreement", "confusion"),
        "severity": {s.judge: _fields(s, "value", "ci", "n", "topics") for s in half.severity},
        "systems": {system.name: _system_grades(system) for system in half.systems},
        "comparisons": _comparisons(half) | {"warning": STOPPING_WARNING},
        "prediction": {name: _fields(c, *coefficient) for name, c in half.prediction.items()},
        "models": {model.name: _model(model) for model in half.models},
    }


def _comparisons(half: GradeAgreement) -> Data:
    if isinstance(half.comparisons, Undefined):
        return with_reasons(pairs=half.comparisons)
    pairs = [
        _fields(pair, "first", "second", "n", "ci", *COMPARISON_VALUES)
        | {"these_judges": _fields(pair.these_judges, "ci", *THESE_JUDGES_VALUES)}
        for pair in half.comparisons
    ]
    return {"pairs": pairs}


def _model(model: ModelJudge) -> Data:
    return {
        **_fields(model, "n", "answers"),
        "spearman": _fields(model.spearman, "value", "ci", "items", "topics"),
        "system_tau": with_reasons(value=model.system_tau),
        "alt_test": with_reasons(**vars(model.alt_test)),
    }


def _pairs(pairs: tuple[object, ...] | Undefined, *names: str) -> Data:
    if isinstance(pairs, Undefined):
        return with_reasons(pairs=pairs)
    return {"pairs": [_fields(pair, *names) for pair in pairs]}


def _system_grades(system: SystemGrades) -> Data:
    acceptable = system.acceptable
    return {
        **_fields(system, "n", "topics", "judges"),
        **_fields(system, *(name + end for name in SCORES.values() for end in ("", "_ci"))),
        "counts": {given.grade: given.count for given in system.grades},
        "shares": {given.grade: given.share for given in system.grades},
        "intervals": {given.grade: _fields(given, "ci") for given in system.grades},
        "acceptable_or_better": (
            with_reasons(count=acceptable, share=acceptable, ci=acceptable)
            if isinstance(acceptable, Undefined)
            else _fields(acceptable, "count", "share", "ci")
        ),
        "marks": asdict(system.marks),
    }


def _system(system: SystemScores) -> Data:
    return {
        **{measure: summary_data(getattr(system, measure)) for measure in SYSTEM_MEASURES},
        "topics": [_fields(topic, "id", "title", *SYSTEM_MEASURES) for topic in system.topics],
    }


JSON = Format(
    label="JSON",
    purpose="Every number, for scripts.",
    extension="json",
    content_type="application/json",
    stream=stream,
)
