"""The tables on single judges, pairs of judges and panels."""

from evaluation.reports.analysis.grades import GradeAgreement
from evaluation.reports.tables.table import (
    INTERVAL,
    TEXTS,
    Column,
    Row,
    Table,
    columns,
    level_headings,
    pairs_note,
)
from evaluation.stats import Undefined
from evaluation.stats.judges import LONGEST_SCALE
from studies.corpus.criteria import PAIR, SCALE

MOST_CONFUSION_TABLES = 15
LARGEST_PANEL_NAMED = 50
NAMES_OF_A_CROWD = 5
JUDGE = Column("Judge", "text")


def judge_tables(half: GradeAgreement) -> list[Table]:
    half = half.for_pages()
    tables = [_severity(half)] if half.kind == SCALE else []
    tables += [_panels(half), _pairs(half)]
    short = len(half.scale) <= LONGEST_SCALE
    return [*tables, _confusion(half)] if short else tables


def _severity(half: GradeAgreement) -> Table:
    furthest_first = sorted(
        half.severity, key=lambda s: 1 if isinstance(s.value, Undefined) else -abs(s.value)
    )
    return Table(
        key="judge-severity",
        title="Each judge's severity",
        meaning=(
            "By how many points of the scale a judge is below the others on the same texts. "
            "Above 0 is harsher, below 0 milder. Those furthest from the others come first."
        ),
        columns=(JUDGE, Column("Severity"), INTERVAL, TEXTS),
        rows=tuple((s.judge, s.value, s.ci, s.n) for s in furthest_first),
    )


def _panels(half: GradeAgreement) -> Table:
    crowded = any(len(panel.judges) > LARGEST_PANEL_NAMED for panel in half.panels)
    return Table(
        key="judge-panels",
        level="detail",
        title="Kendall's W by panel",
        meaning=(
            "A panel is a set of judges who graded the same texts; the largest come first. The "
            "test is against no agreement, and is approximate in small panels."
            + " The JSON and CSV reports name every judge."
            * crowded
        ),
        columns=(
            Column("Judges", "text"),
            TEXTS,
            Column("W"),
            Column("Chi-squared"),
            Column("df", "count"),
            Column("p", "p"),
        ),
        rows=tuple((_names(p.judges), p.items, p.value, p.chi2, p.df, p.p) for p in half.panels),
    )


def _names(judges: tuple[str, ...]) -> str:
    if len(judges) <= LARGEST_PANEL_NAMED:
        return ", ".join(judges)
    return f"{', '.join(judges[:NAMES_OF_A_CROWD])} and {len(judges) - NAMES_OF_A_CROWD:,} more"


def _pairs(half: GradeAgreement) -> Table:
    rows: list[Row]
    shown = 0
    if isinstance(half.pairs, Undefined):
        rows = [(None, None, half.pairs, half.pairs, None)]
    else:
        rows = [(p.first, p.second, p.kappa, p.agreement, p.n) for p in half.pairs]
        shown = len(rows)
    weighted = half.kind != PAIR
    return Table(
        key="judge-pairs",
        level="detail",
        title="Pairs of judges",
        meaning=(
            f"Cohen's kappa{' with quadratic weights' * weighted} on what both judged: 1 is the "
            "same answer every time and 0 is chance. Those who share the most come first."
        ),
        all_rows=shown + half.pairs_left_out,
        note=pairs_note(shown, shown + half.pairs_left_out, "share the most"),
        columns=(
            JUDGE,
            Column("With", "text"),
            Column("Weighted kappa" if weighted else "Kappa"),
            Column("Same grade" if half.kind == SCALE else "Same answer", "share"),
            TEXTS if weighted else Column("Pairs", "count"),
        ),
        rows=rows,
    )


def _confusion(half: GradeAgreement) -> Table:
    pairs = () if isinstance(half.pairs, Undefined) else half.pairs
    meaning = "How often the second judge gave each grade to texts that the first graded so."
    if half.kind == PAIR:
        meaning = "Two judges' answers on the same pairs, for the system that is first by name."
    shown = pairs[:MOST_CONFUSION_TABLES]
    meaning += pairs_note(len(shown), len(pairs) + half.pairs_left_out, "share the most texts")
    return Table(
        key="judge-confusion",
        level="appendix",
        title="Confusion between judges",
        meaning=meaning,
        columns=(
            *columns("text", "First judge", "Second judge", "First gave"),
            *level_headings(half.scale),
        ),
        rows=tuple(
            (pair.first, pair.second, grade, *counts)
            for pair in shown
            if not isinstance(pair.confusion, Undefined)
            for grade, counts in zip(half.scale, pair.confusion, strict=True)
        ),
    )
