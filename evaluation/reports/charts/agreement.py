"""The charts of agreement between annotators."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from evaluation.reports.analysis.orderings import TopicAgreement
from evaluation.reports.analysis.report import Report
from evaluation.reports.charts.canvas import (
    ACCENT,
    INK,
    MUTED,
    ORANGE,
    Chart,
    label_rows,
    legend_above,
    series,
)
from evaluation.reports.plain_text import clipped, wrapped
from evaluation.reports.tables.table import TopicName
from evaluation.stats import Undefined
from evaluation.stats.consensus import consensus
from evaluation.stats.orders import to_ranks
from evaluation.stats.undefined import NO_ANSWERS
from studies.corpus import Topic

MOST_ANNOTATORS = 20
MOST_TOPICS = 40
NO_PAIRS = Undefined("No two annotators have ordered the same topic of two or more sentences.")


def tau_matrix(report: Report) -> Chart:
    title = "Mean Kendall’s τ between annotators"
    matrix = report.orderings.matrix if report.orderings else NO_ANSWERS
    if isinstance(matrix, Undefined) or not matrix.count:
        return Chart(title=title, draw=matrix if isinstance(matrix, Undefined) else NO_PAIRS)
    shared = matrix.meetings()
    names = sorted(sorted(matrix.annotators, key=lambda name: -shared[name])[:MOST_ANNOTATORS])
    place = {name: number for number, name in enumerate(names)}
    pairs = matrix.among(place)
    note = "Under each τ is the number of topics that both ordered. Blank pairs share none."
    if len(names) < len(matrix.annotators):
        note += f" These are the {len(names)} of {len(matrix.annotators):,} who share the most."

    def draw(figure: Any) -> None:
        from matplotlib.colors import LinearSegmentedColormap
        from matplotlib.patches import Rectangle

        shades = LinearSegmentedColormap.from_list("tau", ["#e9a66b", "#fafaf7", "#5fb0a8"])
        axes = figure.subplots()
        for pair in pairs:
            a, b = place[pair.first], place[pair.second]
            for x, y in ((a, b), (b, a)):
                shade = shades((pair.tau + 1) / 2)
                axes.add_artist(Rectangle((x - 0.48, y - 0.47), 0.96, 0.94, facecolor=shade))
                tau = f"{pair.tau:z.2f}".replace("-", "−")
                axes.text(x, y - 0.12, tau, ha="center", va="center")
                axes.text(x, y + 0.25, f"{pair.n:,}", ha="center", va="center", size=6, color=INK)
        labels = [clipped(name, 24) for name in names]
        label_rows(axes, labels)
        axes.set_xticks(range(len(names)), labels, color=INK, rotation=40, ha="right")
        for label in axes.get_xticklabels():
            label.set_rotation_mode("anchor")
        axes.set_xlim(-0.5, len(names) - 0.5)
        axes.spines["bottom"].set_visible(False)

    return Chart(title=title, note=note, draw=draw, size=(0.56 * len(names), 0.42 * len(names)))


def topic_agreement(report: Report) -> Chart:
    title = "Agreement by topic, least first"
    if not report.orderings:
        return Chart(title=title, draw=NO_ANSWERS)
    every = report.orderings.topics
    reasons = dict.fromkeys(t.tau.reason for t in every if isinstance(t.tau, Undefined))
    scored = sorted((t for t in every if not isinstance(t.tau, Undefined)), key=lambda t: t.tau)  # type: ignore[arg-type,return-value]
    if not scored:
        return Chart(title=title, draw=Undefined(" ".join(reasons)))
    shown = scored[:MOST_TOPICS]
    note = "1 is full agreement. The number of annotators is in brackets."
    if len(shown) < len(scored):
        note += f" These are the lowest {len(shown)} of {len(scored):,} topics."
    if reasons:
        note += f" Topics left out as undefined: {len(every) - len(scored):,}. {' '.join(reasons)}"

    def draw(figure: Any) -> None:
        axes, rows = figure.subplots(), range(len(shown))
        taus: list[Any] = [topic.tau for topic in shown]
        ws = [None if isinstance(t.kendall_w, Undefined) else t.kendall_w for t in shown]
        axes.plot(taus, rows, "o", color=ACCENT, label="Mean Kendall’s τ", clip_on=False)
        axes.plot(ws, rows, "D", color=ORANGE, mfc="none", ms=5, label="Kendall’s W", clip_on=False)
        names = zip(_topic_names(shown), shown, strict=True)
        label_rows(axes, [f"{name} ({topic.annotators:,})" for name, topic in names])
        axes.set_xlim(min(0, *taus) - 0.04, 1.02)
        axes.axvline(0, color=MUTED, linewidth=0.7)
        axes.grid()
        legend_above(axes, 2)

    return Chart(title=title, note=note, draw=draw, size=(4.2, 0.21 * len(shown) + 0.1))


MOST_ORDERS = 20
MOST_SENTENCES = 60
TOO_LONG = Undefined(f"Over {MOST_SENTENCES} sentences are too many to draw.")


def bump(topic: Topic) -> Chart:
    title = f"Everyone’s order: {TopicName(topic.id, topic.title)}"
    if not topic.orderings or len(topic.extracts) > MOST_SENTENCES:
        return Chart(title=title, draw=TOO_LONG if topic.orderings else NO_ANSWERS)
    # These are the columns of `to_ranks`.
    keys = sorted(topic.orderings[0].order, key=repr)
    ranks = to_ranks([ordering.order for ordering in topic.orderings])
    agreed = [keys[column] for column in consensus(ranks).order]
    shown = sorted(topic.orderings, key=lambda ordering: ordering.annotator)[:MOST_ORDERS]
    orders = [agreed, *(ordering.order for ordering in shown)]
    texts = {extract.id: extract.text for extract in topic.extracts}
    note = "Sentences are numbered in the consensus order. Lines cross where people differ."
    if len(shown) < len(topic.orderings):
        note += f" These are the first {len(shown)} of {len(topic.orderings):,} annotators."

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for number, key in enumerate(agreed):
            places, line = [order.index(key) for order in orders], series(number)
            axes.plot(places, **line)
            axes.plot(places, "o", ms=13, color=line["color"], mfc="white", zorder=3)
            for column, place in enumerate(places):
                axes.text(column, place, str(number + 1), size=7, ha="center", va="center_baseline")
        label_rows(axes, [wrapped(texts.get(key) or key, 64, lines=3) for key in agreed])
        axes.tick_params(axis="y", labelsize=7.5)
        for label in axes.get_yticklabels():
            label.set_multialignment("left")
        axes.xaxis.tick_top()
        names = ["Consensus", *(clipped(ordering.annotator, 20) for ordering in shown)]
        slant = {"rotation": 35, "ha": "left", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(orders)), names, color=INK, **slant)
        axes.set_xlim(-0.3, len(orders) - 0.7)
        axes.spines["bottom"].set_visible(False)

    return Chart(title=title, note=note, draw=draw, size=(0.6 * len(orders), 0.46 * len(agreed)))


def _topic_names(topics: Sequence[TopicAgreement]) -> list[str]:
    """Titles that read the same, once cut to fit, get their ids."""
    titles = [clipped(topic.title or topic.id, 40) for topic in topics]
    uses = Counter(titles)
    return [
        f"{title} [{clipped(topic.id, 20)}]" if uses[title] > 1 else title
        for title, topic in zip(titles, topics, strict=True)
    ]
