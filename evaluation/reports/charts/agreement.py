"""The charts of agreement between annotators."""

from collections import Counter
from typing import Any

from evaluation.reports.charts.canvas import Chart, label_rows, legend_above
from evaluation.reports.charts.style import ACCENT, INK, MUTED, ORANGE
from evaluation.reports.plain_text import clipped
from evaluation.reports.report import Report
from evaluation.stats import Undefined
from evaluation.stats.undefined import NO_ANSWERS

MOST_ANNOTATORS = 20
MOST_TOPICS = 40
NO_PAIRS = Undefined("No two annotators have ordered the same topic of two or more sentences.")


def tau_matrix(report: Report) -> Chart:
    title = "Mean Kendall’s τ between annotators"
    matrix = report.orderings.matrix if report.orderings else NO_ANSWERS
    if isinstance(matrix, Undefined) or not matrix.pairs:
        return Chart(title=title, draw=matrix if isinstance(matrix, Undefined) else NO_PAIRS)
    shared: Counter[str] = Counter()
    for pair in matrix.pairs:
        shared.update({pair.first: pair.n, pair.second: pair.n})
    names = sorted(sorted(matrix.annotators, key=lambda name: -shared[name])[:MOST_ANNOTATORS])
    place = {name: number for number, name in enumerate(names)}
    pairs = [pair for pair in matrix.pairs if pair.first in place and pair.second in place]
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
        label_rows(axes, [f"{clipped(t.title or t.id, 40)} ({t.annotators:,})" for t in shown])
        axes.set_xlim(min(0, *taus) - 0.04, 1.02)
        axes.axvline(0, color=MUTED, linewidth=0.7)
        axes.grid()
        legend_above(axes, 2)

    return Chart(title=title, note=note, draw=draw, size=(4.2, 0.21 * len(shown) + 0.1))
