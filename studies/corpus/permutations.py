"""The check that an order holds each of a topic's extracts exactly once."""

from collections import Counter
from collections.abc import Iterable

from studies.corpus.errors import InputError
from studies.corpus.phrasing import quote_all


def check_permutation(order: Iterable[str], ids: Iterable[str]) -> None:
    """Raise InputError, naming the missing, unknown and repeated ids, unless there are none."""
    counts = Counter(order)
    known = dict.fromkeys(ids)
    faults = {
        "missing": [id_ for id_ in known if id_ not in counts],
        "unknown": [id_ for id_ in counts if id_ not in known],
        "repeated": [id_ for id_, count in counts.items() if count > 1],
    }
    found = "; ".join(f"{kind} {quote_all(which)}" for kind, which in faults.items() if which)
    if found:
        raise InputError(
            f"The order is not a permutation of the topic's extracts: {found}. "
            "List each extract exactly once."
        )
