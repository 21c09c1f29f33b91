"""Where each of a study's rounds stands."""

from dataclasses import dataclass

from evaluation.models import Round
from evaluation.rounds import FREEZE
from studies.coverage import Coverage, coverage_by_pool
from studies.models import Role, Run, Study


@dataclass(frozen=True)
class RoundStatus:
    round: Round
    coverage: Coverage
    # None for a round that came from a file.
    run: Run | None

    @property
    def state(self) -> str:
        """One of preparing, failed, open, complete and closed."""
        if self.coverage.topics:
            if not self.round.pool.is_open:
                return "closed"
            return "complete" if self.coverage.complete else "open"
        if self.run and self.run.active:
            return "preparing"
        return "failed" if self.run and self.run.state == Run.State.FAILED else "closed"


def round_statuses(study: Study) -> list[RoundStatus]:
    """Newest first."""
    # A round that is frozen between these reads looks as if it were still being prepared.
    runs = {run.arguments["round_id"]: run for run in study.runs.filter(kind=FREEZE).order_by("id")}
    coverage = coverage_by_pool(study, pool__role=Role.JUDGE)
    return [
        RoundStatus(round_, coverage[round_.pool_id], runs.get(round_.pk))
        for round_ in study.rounds.select_related("pool").order_by("-id")
    ]
