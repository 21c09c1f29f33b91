"""What is measured, and what it is called. Tables, charts, pages, JSON and CSV follow this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evaluation.stats import Summary, summarize
from evaluation.stats.orders import continuity_table, spearman_table, tau_table
from studies.corpus.criteria import PAIR

# Pages and documents list no more pairs of people than this. JSON and CSV have all.
MOST_PAIRS_SHOWN = 1000


@dataclass(frozen=True)
class Measure:
    # In a report's rows, above its narrow columns, and typeset for charts and pages.
    name: str
    heading: str
    label: str
    # What it asks and how to read it. A page shows a measure that has one as a large figure.
    question: str = ""
    bounds: tuple[float, float] = (-1.0, 1.0)
    kind: Literal["number", "share"] = "number"


# A key is the attribute of each result that holds the measure, and its name in JSON and CSV.
MEASURES = {
    "tau": Measure(
        "Kendall's tau",
        "Tau",
        "Kendall’s τ",
        "Do two people put pairs of sentences the same way round? 1 is always, 0 is chance, "
        "−1 is never.",
    ),
    "spearman": Measure(
        "Spearman",
        "Spearman",
        "Spearman’s ρ",
        "Do sentences land in similar places? From −1 to 1; a long move costs more than under τ.",
    ),
    "continuity": Measure(
        "Continuity",
        "Continuity",
        "Continuity",
        "Do runs of sentences stay together? 1 is all of them, near 0 is none.",
        bounds=(0.0, 1.0),
    ),
    "kendall_w": Measure(
        "Kendall's W",
        "W",
        "Kendall’s W",
        "Do all of a topic’s annotators agree at once? From 0 to 1; chance gives 1 over their "
        "number.",
        bounds=(0.0, 1.0),
    ),
    "identical": Measure(
        "Identical orderings", "Identical", "Identical orderings", bounds=(0.0, 1.0), kind="share"
    ),
}
# In the order of the JSON and CSV reports.
AGREEMENT_MEASURES = tuple(dict.fromkeys(["kendall_w", *MEASURES]))
# Those that score one order against another, for each of some orders against each of others.
SYSTEM_MEASURES = {"tau": tau_table, "spearman": spearman_table, "continuity": continuity_table}

# Of agreement between judges, each with an interval.
COEFFICIENTS = {
    "alpha": Measure(
        "Krippendorff's alpha, ordinal",
        "Alpha",
        "Krippendorff’s α, ordinal",
        "Do judges give a text the same grade? 1 is always and 0 is chance; a near miss costs "
        "less than a wide one.",
    ),
    "ac2": Measure(
        "Gwet's AC2, quadratic",
        "AC2",
        "Gwet’s AC2, quadratic",
        "Like α, but it stays high where most texts get one grade, which pulls α down. Report "
        "both.",
    ),
    "raw_agreement": Measure(
        "Raw agreement",
        "Raw agreement",
        "Raw agreement",
        "How often two judges give a text exactly the same grade, from 0 to 1, with no allowance "
        "for chance.",
        bounds=(0.0, 1.0),
    ),
}


def coefficients_of(kind: str) -> dict[str, Measure]:
    """Those that a kind of criterion has. A pair's answers have no order."""
    if kind != PAIR:
        return COEFFICIENTS
    alpha = Measure(
        "Krippendorff's alpha, nominal",
        "Alpha",
        "Krippendorff’s α, nominal",
        "Do judges make the same choice on a pair? 1 is always and 0 is chance.",
    )
    same = "How often two judges make the same choice, from 0 to 1, with no allowance for chance."
    return {"alpha": alpha, "raw_agreement": replace(COEFFICIENTS["raw_agreement"], question=same)}


def summarize_measures(
    topics: Sequence[object], measures: Iterable[str], seed: int
) -> dict[str, Summary]:
    return {
        key: summarize([getattr(t, key) for t in topics], seed=seed, bounds=MEASURES[key].bounds)
        for key in measures
    }
