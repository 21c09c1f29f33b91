"""The tables on how far annotators agree."""

from collections.abc import Sequence

from evaluation.reports.analysis.measures import MEASURES
from evaluation.reports.analysis.orderings import OrderingAgreement, StartPull
from evaluation.reports.tables.table import (
    INTERVAL,
    MEASURE,
    SUMMARY,
    TOPICS,
    Column,
    Row,
    Table,
    TopicName,
    columns,
    pairs_note,
    summary_cells,
)
from evaluation.stats import Undefined
from evaluation.stats.rankings import TauMatrix

MOST_PEOPLE_IN_A_SQUARE = 12
NO_PAIRS = Undefined("No two annotators share a topic.")


def ordering_tables(half: OrderingAgreement, *, square: bool = True) -> list[Table]:
    """Without `square`, even a few annotators are listed pair by pair."""
    matrix = half.matrix
    if (
        square
        and isinstance(matrix, TauMatrix)
        and matrix.count
        and len(matrix.annotators) <= MOST_PEOPLE_IN_A_SQUARE
    ):
        pairs = _squares(matrix)
    else:
        pairs = [_pairs(matrix)]
    return [
        _overall(half),
        _by_topic(half),
        _against_rest(half),
        *pairs,
        _start_pull(half.start_pull),
    ]


def _overall(half: OrderingAgreement) -> Table:
    return Table(
        key="orderings",
        title="Agreement between annotators",
        meaning=(
            f"Means over topics (orderings: {half.answers:,}; annotators: {half.annotators:,}). "
            "1 is full agreement. Chance gives 0 for tau and Spearman, and 1 over the number of "
            "annotators for W. Identical orderings is the share of a topic's pairs of annotators "
            "who gave the very same order."
        ),
        columns=(MEASURE, *SUMMARY),
        rows=[(m.name, *summary_cells(getattr(half, key))) for key, m in MEASURES.items()],
    )


def _by_topic(half: OrderingAgreement) -> Table:
    # W comes last, beside its test.
    shown = {key: MEASURES[key] for key in sorted(MEASURES, key=lambda key: key == "kendall_w")}
    return Table(
        key="orderings-by-topic",
        title="Agreement by topic, most disputed first",
        meaning=(
            "Tau, Spearman and continuity are means over the topic's pairs of annotators. p is the "
            "chance of a W this high if everyone ordered at random, not corrected for the number "
            "of topics."
        ),
        columns=(
            Column("Topic", "text"),
            Column("Annotators", "count"),
            *(Column(m.heading, m.kind, minor=not m.question) for m in shown.values()),
            Column("p", "p"),
            Column("Test", "text", minor=True),
        ),
        rows=[
            (TopicName(t.id, t.title), t.annotators, *(getattr(t, k) for k in shown), t.p, t.test)
            for t in half.most_disputed
        ],
    )


def _against_rest(half: OrderingAgreement) -> Table:
    return Table(
        key="annotators",
        level="detail",
        title="Each annotator against the rest",
        meaning=(
            "A person's mean tau with the others who ordered the same topic, averaged over topics, "
            "lowest first. People may have had different topics, and some topics are harder."
        ),
        columns=(Column("Annotator", "text"), Column("Mean tau"), INTERVAL, TOPICS),
        rows=tuple((p.annotator, p.tau.mean, p.tau.ci, p.tau.n) for p in half.against_rest),
    )


def _squares(matrix: TauMatrix) -> list[Table]:
    names = matrix.annotators
    rows = list(zip(names, matrix.square(names, names), strict=True))
    taus = Table(
        key="tau-matrix",
        title="Mean tau for each pair of annotators",
        meaning="Over the topics that both ordered. A pair with none in common has no value.",
        columns=(Column("Annotator", "text"), *columns("number", *names)),
        rows=[(name, *(p.tau if p else None for p in pairs)) for name, pairs in rows],
    )
    counts = Table(
        key="tau-matrix-topics",
        title="Topics shared by each pair of annotators",
        meaning="The number of topics behind each mean tau.",
        columns=(Column("Annotator", "text"), *columns("count", *names)),
        rows=[(name, *(p.n if p else None for p in pairs)) for name, pairs in rows],
    )
    return [taus, counts]


def _pairs(matrix: TauMatrix | Undefined) -> Table:
    rows: Sequence[Row]
    if isinstance(matrix, Undefined):
        rows, shown, count = [(None, None, matrix, None)], 0, 0
    else:
        rows = matrix.lowest or [(None, None, NO_PAIRS, None)]
        shown, count = len(matrix.lowest), matrix.count
    return Table(
        key="tau-pairs",
        level="detail",
        title="Pairs of annotators, least agreement first",
        meaning="Each pair's mean tau over the topics that both ordered.",
        all_rows=count,
        note=pairs_note(shown, count, "agree least"),
        columns=(*columns("text", "Annotator", "With"), Column("Mean tau"), TOPICS),
        rows=rows,
    )


def _start_pull(pull: StartPull) -> Table:
    return Table(
        key="start-pull",
        level="main" if pull.answers else "appendix",
        title="The pull of the start order",
        meaning=(
            "Tau between the order that a person was first shown and their answer, as a mean over "
            f"topics. With shuffled starts, chance gives 0. {pull.finding}"
        ),
        columns=(
            MEASURE,
            Column("Mean"),
            INTERVAL,
            *columns("count", "Topics", "Orderings", "Left unchanged"),
        ),
        rows=(
            ("Kendall's tau", pull.tau.mean, pull.tau.ci, pull.tau.n, pull.answers, pull.unchanged),
        ),
    )
