"""Whether people's answers lean towards the order in which the extracts were first shown."""

from dataclasses import dataclass

from evaluation.reports.measures import BOUNDS
from evaluation.stats import Summary, Undefined, summarize
from evaluation.stats.orders import pair_signs, to_ranks
from evaluation.stats.undefined import ONE_SENTENCE
from studies.corpus import Study, Topic

NO_STARTS = Undefined("No ordering records the order that it started from.")


@dataclass(frozen=True)
class StartPull:
    """τ between start and answer. Where starts are shuffled and have no pull, its mean is 0."""

    tau: Summary
    # The orderings that went in, and those of them that were left as they started.
    answers: int
    unchanged: int

    @property
    def finding(self) -> str:
        interval = self.tau.ci
        if isinstance(interval, Undefined):
            return interval.reason
        if interval.low > 0:
            return "The interval lies above 0: answers are closer to their start than by chance."
        if interval.high < 0:
            return "The interval lies below 0: answers are further from their start than by chance."
        return "The interval includes 0, so these answers do not show a pull."


def start_pull(study: Study, *, seed: int) -> StartPull:
    taus = [tau for topic in study.topics if (tau := _mean_tau(topic)) is not None]
    started = [o for t in study.topics for o in t.orderings if o.start and len(o.order) > 1]
    return StartPull(
        tau=summarize(taus or [NO_STARTS], seed=seed, bounds=BOUNDS["tau"]),
        answers=len(started),
        unchanged=sum(ordering.order == ordering.start for ordering in started),
    )


def _mean_tau(topic: Topic) -> float | Undefined | None:
    orders = [order for o in topic.orderings if o.start for order in (o.start, o.order)]
    if not orders:
        return None
    if len(orders[0]) < 2:
        return ONE_SENTENCE
    signs = pair_signs(to_ranks(orders))
    return float((signs[::2] * signs[1::2]).mean())
