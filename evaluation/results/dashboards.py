"""What the dashboards share: the filter, and results that are ready however large the study.

A small study's results are worked out for each page. A large one's are worked out by the worker
and kept, and the page shows the kept ones while newer are on their way.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse

from evaluation.models import FrozenText, KeptResults, Round
from evaluation.records import snapshot
from evaluation.reports import SystemScores, build_report
from evaluation.reports.analysis.quality import Work, everyones_work
from evaluation.reports.analysis.report import Report
from evaluation.reports.analysis.texts import Dispute, most_disputed
from evaluation.results.snapshots import Choice, chosen_snapshot, score_methods
from ordering.models import MethodOrdering, SystemOrdering, SystemText
from studies import corpus
from studies.corpus import InputError
from studies.corpus.version import VERSION
from studies.models import Answer, Correction, Role, Run, Study
from studies.records import withdrawn_so_far
from studies.runs.queue import Progress, latest_run, request_run
from studies.views.live import render_live, stamp_of, stamp_of_values, who_counts
from studies.work.lock import locked

RESULTS = "results"
MOST_ANSWERS_FOR_A_PAGE = 1000
# Quality costs less for each answer, and should follow an exclusion at once wherever it can.
MOST_ANSWERS_FOR_QUALITY = 5000


@dataclass(frozen=True)
class Results:
    report: Report
    # Our methods as trained now.
    methods: tuple[SystemScores, ...]
    disputes: tuple[Dispute, ...] = ()


@dataclass(frozen=True)
class KeptWork:
    # How each person worked, by role. Only the row for the usual choice of answers has it.
    work: dict[str, tuple[Work, ...]]


@dataclass(frozen=True)
class _Row(Results, KeptWork):
    """A page reads only its own part of a kept row, which spares it building the other."""


def chosen(request: HttpRequest, study: Study) -> tuple[Choice, list[Round]]:
    """The page's filter, and the rounds that it offers."""
    choice = Choice.from_query(request.GET)
    rounds = list(study.rounds.exclude(key=""))
    try:
        choice.check([round_.key for round_ in rounds])
    except InputError as error:
        raise Http404(str(error)) from None
    return choice, rounds


def render_dashboard(
    request: HttpRequest,
    study: Study,
    template: str,
    context: Callable[[Results], dict[str, Any]],
    *,
    run: Run | None = None,
    beside: Mapping[str, Any] | None = None,
    marks: object = None,
) -> HttpResponse:
    """Render a template that extends dashboard.html. `run` is other work that the page shows.

    `beside` is context that needs no results. The page also refreshes when `marks` change.
    """
    choice, rounds = chosen(request, study)
    basis = _basis(study)
    large = _answer_count(study) > MOST_ANSWERS_FOR_A_PAGE
    kept = _kept(study, choice)
    kept_basis = kept.values_list("basis", flat=True).first() if large else basis
    updating = _request_update(study, choice, basis) if kept_basis != basis else None

    def whole_context() -> dict[str, Any]:
        results: Results | None
        if not large:
            results = _work_out(study, chosen_snapshot(study, choice))
        else:
            results = _codec(Results).validate_json(kept.get().results) if kept_basis else None
        return {
            "choice": choice,
            "rounds": rounds,
            "anyone_excluded": study.participants.exclude(excluded="").exists(),
            "ready": results is not None,
            "anchor_notice": results and results.report.anchor_notice,
            "correction_notice": results and results.report.correction_notice,
            "withdrawal_notice": results and results.report.withdrawal_notice,
            "updating": updating,
            "run": run,
            **(beside or {}),
            **(context(results) if results else {}),
        }

    stamp = stamp_of_values(
        basis, kept_basis, stamp_of(run=run), updating and updating.state, marks
    )
    return render_live(request, template, study=study, stamp=stamp, context=whole_context)


def work_in_role(
    study: Study, role: str, *, current: bool = False
) -> tuple[tuple[Work, ...] | None, Run | None]:
    """How each person worked, and the run that will bring it up to date, if it is behind.

    It is None until a large study's is first worked out. With `current`, it is never behind.
    """
    updating = None
    if _answer_count(study) > MOST_ANSWERS_FOR_QUALITY:
        basis = _basis(study)
        kept_basis, text = _kept(study, Choice()).values_list("basis", "results").first() or (
            "",
            "",
        )
        updating = _request_update(study, Choice(), basis) if kept_basis != basis else None
        if kept_basis == basis or not current:
            return (_codec(KeptWork).validate_json(text).work[role] if text else None), updating
    return everyones_work(snapshot(study), judges=role == Role.JUDGE), None


def keep_results(*, study: Study, progress: Progress, **arguments: Any) -> None:
    choice = Choice(round=arguments["round"], with_excluded=arguments["with_excluded"])
    # Taken first, so that an answer which comes in meanwhile makes these look old.
    basis, withdrawn, names = _basis(study), withdrawn_so_far(study), _names(study)
    if _kept(study, choice).filter(basis=basis).exists():
        return
    progress("Working out the results", 0, 0)
    data = chosen_snapshot(study, choice)
    roles = Role.values if choice == Choice() else ()
    work = {role: everyones_work(data, judges=role == Role.JUDGE) for role in roles}
    whole = _Row(**vars(_work_out(study, data)), work=work)
    results = _codec(_Row).dump_json(whole, exclude_defaults=True).decode()
    with locked(study.pk):
        # Else they may name someone who has withdrawn or been erased meanwhile.
        if withdrawn == withdrawn_so_far(study) and names <= _names(study):
            KeptResults.objects.update_or_create(
                study=study,
                **asdict(choice),
                defaults={"basis": basis, "version": VERSION, "results": results},
            )


def _names(study: Study) -> set[str]:
    return set(study.participants.values_list("key", flat=True))


def _kept(study: Study, choice: Choice) -> QuerySet[KeptResults]:
    return KeptResults.objects.filter(study=study, version=VERSION, **asdict(choice))


@cache
def _codec(kind: type) -> Any:
    """Turns results into JSON and back, by their annotations. Only large studies pay for it."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _request_update(study: Study, choice: Choice, basis: str) -> Run | None:
    run = latest_run(study, RESULTS, **asdict(choice))
    # A run that failed is tried again only once there is something new to try it on.
    failed = run and run.state == Run.State.FAILED and run.arguments["basis"] == basis
    if failed or (run and run.active):
        return run
    with locked(study.pk):
        study.runs.filter(kind=RESULTS).exclude(state__in=Run.ACTIVE).delete()
        request_run(study=study, kind=RESULTS, basis=basis, **asdict(choice))
    return latest_run(study, RESULTS, **asdict(choice))


def _work_out(study: Study, data: corpus.Study) -> Results:
    report = build_report(data)
    shown = replace(report, criteria={name: c.for_pages() for name, c in report.criteria.items()})
    return Results(shown, score_methods(study, data), most_disputed(data))


def _answer_count(study: Study) -> int:
    return sum(rows.count() for rows in _answers(study))


def _answers(study: Study) -> list[Any]:
    return [table.filter(assignment__participant__study=study) for table in Answer.tables()]


def _basis(study: Study) -> str:
    """Changes whenever the results might."""
    rows = stamp_of(
        *_answers(study),
        study.topics.all(),
        Correction.objects.filter(topic__study=study),
        SystemOrdering.objects.filter(topic__study=study),
        SystemText.objects.filter(topic__study=study),
        FrozenText.objects.filter(task__pool__study=study),
        MethodOrdering.objects.filter(topic__study=study),
    )
    return stamp_of_values(rows, study.title, study.language, who_counts(study))
