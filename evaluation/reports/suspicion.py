"""Rules of thumb for whose work deserves a look. They exclude nobody."""

from collections.abc import Collection, Iterable
from statistics import median

from evaluation.reports.quality import Measure, Quality

# Fewer observations, or fewer people to take a usual pace from, say too little.
ENOUGH = 3
HASTE = 3
LOW_TAU = 0.2
FAR_IN_GRADES = 1.25


def usual_seconds(people: Iterable[Quality], excluded: Collection[str]) -> float | None:
    """The median of the counted people's median times."""
    times = [person.seconds.median for person in people if person.person not in excluded]
    known = [seconds for seconds in times if seconds is not None]
    return median(known) if len(known) >= ENOUGH else None


def hints(person: Quality, *, judge: bool, usual: float | None) -> list[str]:
    failed = person.checks.n - person.checks.count
    seconds = person.seconds.median if person.seconds.n >= ENOUGH else None
    if judge:
        apart, unsteady = _far(person.distance), _far(person.own_distance)
    else:
        apart, unsteady = _low(person.agreement, ENOUGH), _low(person.consistency, 1)
    found = {
        f"Failed {failed} attention check{'s' * (failed > 1)}": failed > 0,
        "Much faster than the others": seconds is not None and seconds * HASTE < (usual or 0),
        "Often changes nothing": person.untouched.count >= max(2, person.untouched.n / 2),
        "Far from the others": apart,
        "Answers repeats differently": unsteady,
    }
    return [hint for hint, applies in found.items() if applies]


def _low(tau: Measure, enough: int) -> bool:
    return tau.n >= enough and (tau.mean or 0) < LOW_TAU


def _far(distance: Measure) -> bool:
    return distance.n >= ENOUGH and (distance.mean or 0) > FAR_IN_GRADES
