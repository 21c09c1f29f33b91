"""Everyone's order of one topic, with a line for each sentence."""

from typing import Any

from evaluation.reports.charts.canvas import Chart, label_rows
from evaluation.reports.charts.style import INK, series
from evaluation.reports.plain_text import clipped, wrapped
from evaluation.stats import Undefined
from evaluation.stats.consensus import consensus
from evaluation.stats.orders import to_ranks
from evaluation.stats.undefined import NO_ANSWERS
from studies.corpus import Topic

MOST_ANNOTATORS = 20
MOST_SENTENCES = 60
TOO_LONG = Undefined(f"Over {MOST_SENTENCES} sentences are too many to draw.")


def bump(topic: Topic) -> Chart:
    title = f"Everyone’s order: {topic.title or topic.id}"
    if not topic.orderings or len(topic.extracts) > MOST_SENTENCES:
        return Chart(title=title, draw=TOO_LONG if topic.orderings else NO_ANSWERS)
    # These are the columns of `to_ranks`.
    keys = sorted(topic.orderings[0].order, key=repr)
    ranks = to_ranks([ordering.order for ordering in topic.orderings])
    agreed = [keys[column] for column in consensus(ranks).order]
    shown = sorted(topic.orderings, key=lambda ordering: ordering.annotator)[:MOST_ANNOTATORS]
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
