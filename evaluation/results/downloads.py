"""What a stored study can be downloaded as, for page, API, worker and command alike."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from evaluation.experiments.files import EXPERIMENT_FORMATS, every_file, experiment_chart
from evaluation.models import Grade
from evaluation.records import snapshot
from evaluation.reports import FORMATS, Report, build_report
from evaluation.reports.analysis.scope import reported
from evaluation.reports.charts import CHART_TYPES, REPORT_CHARTS, chart_file, lines, name_part
from evaluation.reports.charts.agreement import bump
from evaluation.reports.formats.csv import CSV
from evaluation.reports.formats.raw_answers import answer_table
from evaluation.reports.formats.zip import ZIP
from evaluation.results.experiments import experiments_of, result_of
from evaluation.results.pay import Terms, pay_sheet
from evaluation.results.snapshots import Choice, chosen_snapshot
from evaluation.stats.substitution import EPSILON
from ordering.learning.history import load_history
from ordering.methods.experts import EXPERTS
from ordering.methods.hedge import HEDGE_EXPERTS
from studies import corpus
from studies.corpus import InputError
from studies.corpus import model as values
from studies.corpus.errors import quote, quote_all
from studies.corpus.open_links import without_exits
from studies.corpus.studyfile.json_text import UNSTORABLE
from studies.corpus.studyfile.versions import FORMAT_2_KEYS, renamed_key_warnings
from studies.models import Run, Study, Topic
from studies.runs.queue import Progress

LONGEST_ROUND_NAME = 40
EXPERIMENTS_IN_ZIP = 10


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Says which file is wanted, in terms that can be stored for a worker."""

    # A key of `_MAKERS`, and the arguments of its function.
    subject: str
    options: dict[str, Any]
    # Empty for a reply that is no attachment.
    filename: str
    content_type: str
    # It may hold what readers must not see.
    private: bool = False

    def chunks(self, study: Study, progress: Progress = lambda *_: None) -> Iterator[bytes]:
        progress("Reading the study", 0, 0)
        yield from _MAKERS[self.subject](study, progress, **self.options)


def file_name(study: Study, subject: str, extension: str, choice: Choice) -> str:
    """It states the choice, so that two downloads cannot be taken for each other."""
    parts = [study.slug, subject]
    if choice.round:
        parts.append("round-" + re.sub(r"[^\w.-]", "_", choice.round)[:LONGEST_ROUND_NAME])
    if choice.with_excluded:
        parts.append("with-excluded")
    return f"{'-'.join(parts)}.{extension}"


def attachment(content: bytes, filename: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type=content_type, headers=headers)


def report_recipe(
    study: Study, format_name: str, choice: Choice, *, epsilon: float = EPSILON
) -> Recipe:
    chosen = FORMATS[format_name]
    subject = "report" if epsilon == EPSILON else f"report-epsilon-{epsilon:g}"
    # Checked before it is stored, since JSON has no NaN.
    if not 0 <= epsilon <= 1:
        raise InputError(f"Epsilon must be from 0 to 1, not {epsilon:g}.")
    return Recipe(
        subject="report",
        options={"format_name": format_name, "epsilon": epsilon, **_checked(study, choice)},
        filename=file_name(study, subject, chosen.extension, choice),
        content_type=chosen.content_type,
    )


def answers_recipe(
    study: Study, table: str, choice: Choice, *, uncounted: bool, identities: bool = False
) -> Recipe:
    subject = table + "-with-uncounted" * uncounted + "-with-identities" * identities
    asked = {"table": table, "uncounted": uncounted, "identities": identities}
    return Recipe(
        subject="answers",
        options=asked | _checked(study, choice),
        filename=file_name(study, subject, "csv", choice),
        content_type=CSV.content_type,
        private=identities,
    )


def study_file_recipe(study: Study, *, identities: bool, exits: bool) -> Recipe:
    """`exits` keeps the open links' completion addresses, which readers must not see."""
    return Recipe(
        subject="study",
        options={"identities": identities, "exits": exits},
        filename=f"{study.slug}{'-with-identities' * identities}.json",
        content_type="application/json",
        private=identities or exits,
    )


def chart_recipe(
    study: Study, name: str, kind: str, choice: Choice, *, criterion: str = "", row: int = 0
) -> Recipe:
    """`row` is the topic or the experiment that the chart is about, if any."""
    if UNSTORABLE.search(criterion):
        raise InputError(f"No answers are on the criterion {quote(criterion)}.")
    asked = {"name": name, "kind": kind, "criterion": criterion, "row": row}
    return Recipe(
        subject="chart",
        options=asked | _checked(study, choice),
        filename=file_name(study, f"{name}-{name_part(criterion)}".rstrip("-"), kind, choice),
        content_type=CHART_TYPES[kind],
    )


def experiment_recipe(study: Study, experiment: Run, format_name: str) -> Recipe:
    chosen = EXPERIMENT_FORMATS[format_name]
    return Recipe(
        subject="experiment",
        options={"row": experiment.pk, "format_name": format_name},
        filename=f"{study.slug}-experiment-{experiment.pk}.{chosen.extension}",
        content_type=chosen.content_type,
    )


def pay_recipe(study: Study, terms: Terms) -> Recipe:
    rate = "" if terms.rate is None else f"{terms.rate:f}"
    return Recipe(
        subject="pay",
        options=asdict(terms) | {"rate": rate, "paid": f"{terms.paid:f}"},
        filename=f"{study.slug}-pay.csv",
        content_type=CSV.content_type,
        private=True,
    )


def _checked(study: Study, choice: Choice) -> dict[str, Any]:
    if choice.round:
        choice.check(list(study.rounds.exclude(key="").values_list("key", flat=True)))
    return asdict(choice)


def answers_file(
    study: Study, table: str, choice: Choice, *, uncounted: bool = False, identities: bool = False
) -> bytes:
    if identities and table != "questionnaire":
        raise InputError('Only the table "questionnaire" can be had with identities.')
    whole = snapshot(study, whole=True, identities=identities)
    # Who is excluded stays marked, also where their answers count.
    data = replace(choice, with_excluded=False).narrow(whole)
    return answer_table(data, table, with_excluded=choice.with_excluded, uncounted=uncounted)


def renamed_keys(study: Study) -> list[str]:
    """Warnings for the study's file, which is only put together if it may need any."""
    tables: dict[type, QuerySet[Any]] = {
        values.Participant: study.participants.all(),
        values.Round: study.rounds.all(),
        values.Topic: study.topics.all(),
        values.Grade: Grade.objects.filter(assignment__participant__study=study),
    }
    clashes = (rows.filter(extra__has_any_keys=FORMAT_2_KEYS[k]) for k, rows in tables.items())
    in_settings = study.settings_extra.keys() & FORMAT_2_KEYS[values.Settings]
    if not in_settings and not any(rows.exists() for rows in clashes):
        return []
    return renamed_key_warnings(snapshot(study, whole=True, identities=True))


def chart_of_report(report: Report, name: str, kind: str, criterion: str) -> bytes:
    """Without `criterion`, a chart of the judges' answers is on the first."""
    if criterion and criterion not in report.criteria:
        mend = f" Use one of {quote_all(report.criteria)}." if report.criteria else ""
        raise InputError(f"No answers are on the criterion {quote(criterion)}.{mend}")
    shown = (
        replace(report, criteria={criterion: report.criteria[criterion]}) if criterion else report
    )
    chart = REPORT_CHARTS[name](shown)
    return chart_file(chart, kind, language=report.language, footer=_footer(report))


def _bump_chart(study: Study, topic: Topic, kind: str, choice: Choice) -> bytes:
    data = chosen_snapshot(study, choice, whole=True)
    shown = next((each for each in reported(data).topics if each.id == topic.key), None)
    if shown is None:
        raise InputError("Withdrawn topics, practice topics and checks have no results to chart.")
    footer = _footer(_report(data, choice))
    return chart_file(bump(shown), kind, language=study.language, footer=footer)


def _weights_chart(study: Study, kind: str) -> bytes:
    """Hedge learns from the answers that count, whatever a page is filtered by."""
    columns = load_history(study).weights.T.tolist()
    names = [str(EXPERTS[name].label) for name in HEDGE_EXPERTS]
    chart = lines.weights(dict(zip(names, columns, strict=True)))
    footer = _footer(build_report(chosen_snapshot(study, Choice())))
    return chart_file(chart, kind, language=study.language, footer=footer)


def _report_chunks(
    study: Study, progress: Progress, *, format_name: str, epsilon: float, **filters: Any
) -> Iterator[bytes]:
    chosen, choice = FORMATS[format_name], Choice(**filters)
    data = chosen_snapshot(study, choice, whole=chosen.whole)
    progress("Working out the results", 0, 0)
    report = _report(data, choice, epsilon)
    progress("Writing the file", 0, 0)
    if chosen is ZIP:
        return ZIP.stream(report, data, _experiment_files(study))
    return chosen.chunks(report, data)


def _answers_chunks(
    study: Study, _: Progress, *, table: str, uncounted: bool, identities: bool, **filters: Any
) -> Iterator[bytes]:
    yield answers_file(study, table, Choice(**filters), uncounted=uncounted, identities=identities)


def _study_chunks(
    study: Study, progress: Progress, *, identities: bool, exits: bool
) -> Iterator[bytes]:
    data = snapshot(study, whole=True, identities=identities)
    progress("Writing the file", 0, 0)
    yield corpus.dump_study(data if exits else without_exits(data)).encode()


def _chart_chunks(
    study: Study, _: Progress, *, name: str, kind: str, criterion: str, row: int, **filters: Any
) -> Iterator[bytes]:
    choice = Choice(**filters)
    if name in REPORT_CHARTS:
        report = _report(chosen_snapshot(study, choice), choice)
        yield chart_of_report(report, name, kind, criterion)
    elif name == "bump":
        yield _bump_chart(study, _still_there(study.topics.all(), row, "topic"), kind, choice)
    elif name == "weights":
        yield _weights_chart(study, kind)
    else:
        experiment = _still_there(experiments_of(study), row, "experiment")
        yield experiment_chart(result_of(experiment), name, kind)


def _experiment_chunks(study: Study, _: Progress, *, row: int, format_name: str) -> Iterator[bytes]:
    experiment = _still_there(experiments_of(study), row, "experiment")
    yield EXPERIMENT_FORMATS[format_name].render(result_of(experiment))


def _pay_chunks(study: Study, _: Progress, **terms: Any) -> Iterator[bytes]:
    yield pay_sheet(study, Terms.read(**terms)).csv()


_MAKERS: dict[str, Callable[..., Iterator[bytes]]] = {
    "report": _report_chunks,
    "answers": _answers_chunks,
    "study": _study_chunks,
    "chart": _chart_chunks,
    "experiment": _experiment_chunks,
    "pay": _pay_chunks,
}


def _still_there(rows: QuerySet[Any], pk: int, noun: str) -> Any:
    if not (row := rows.filter(pk=pk).first()):
        raise InputError(f"The {noun} has been deleted.")
    return row


def _experiment_files(study: Study) -> dict[str, bytes]:
    done = experiments_of(study).filter(state=Run.State.DONE)[:EXPERIMENTS_IN_ZIP]
    return {
        f"{run.pk}/{name}": content
        for run in done
        for name, content in every_file(result_of(run)).items()
    }


def _report(data: corpus.Study, choice: Choice, epsilon: float = EPSILON) -> Report:
    stated = []
    if choice.round:
        stated.append(f"Grades and systems are those of round “{choice.round}” only.")
    if choice.with_excluded:
        stated.append("The answers of excluded people, if there are any, are counted here.")
    return replace(build_report(data, epsilon=epsilon), selection=tuple(stated))


def _footer(report: Report) -> list[str]:
    return [*report.notices, f"Signature: {report.signature}"]
