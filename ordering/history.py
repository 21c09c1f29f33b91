"""How Hedge's weights moved with each ordering. Reads stored losses, and so analyses no text."""

from dataclasses import dataclass

import numpy as np

from annotator.records import current_orderings
from ordering.methods.hedge import HEDGE_EXPERTS, weight_history
from studies.models import Study


@dataclass(frozen=True)
class History:
    """Columns follow `HEDGE_EXPERTS`."""

    # The primary keys of the orderings learned from, oldest first, with a row of losses for each.
    orderings: list[int]
    losses: np.ndarray
    # One row more: the first is the equal start.
    weights: np.ndarray
    # Orderings that the worker has yet to score.
    waiting: int


def load_history(study: Study) -> History:
    rows = list(current_orderings(study).values_list("pk", "losses__by_expert"))
    scored = {pk: [losses[name] for name in HEDGE_EXPERTS] for pk, losses in rows if losses}
    table = np.array(list(scored.values()), dtype=float).reshape(-1, len(HEDGE_EXPERTS))
    waiting = sum(losses is None for _, losses in rows)
    return History(list(scored), table, weight_history(table), waiting)
