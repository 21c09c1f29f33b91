"""Turns a chart into a file. The same chart always gives the same bytes."""

import io
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from evaluation.reports.charts.style import MUTED, SETTINGS, fonts_for
from evaluation.reports.plain_text import CJK, wrapped
from evaluation.stats import Undefined

CHART_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# matplotlib's settings are shared by all threads.
DRAWING = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str
    # How to read it, and what it leaves out.
    note: str = ""
    # Draws on a matplotlib Figure. Undefined where there is nothing to draw.
    draw: Callable[[Any], None] | Undefined
    # Of the plot in inches. Labels lie outside it, and the file grows to hold them.
    size: tuple[float, float] = (5, 0.3)


def chart_file(
    chart: Chart, kind: str, *, language: str, footer: Sequence[str] = (), bare: bool = False
) -> bytes:
    """`footer` holds the notices and the signature. A `bare` chart has no words around it."""
    import matplotlib
    from matplotlib.text import Text

    buffer = io.BytesIO()
    with DRAWING, matplotlib.rc_context():
        settings: Any = matplotlib.rcParams
        matplotlib.rcdefaults()
        settings.update(SETTINGS)
        figure = _figure(chart)
        texts = [chart.title, chart.note, *footer, *(t.get_text() for t in figure.findobj(Text))]
        if CJK.search("".join(texts)):
            # These fonts are slow to load, and matplotlib cannot embed most of them as TrueType.
            settings.update({"font.family": fonts_for(language), "pdf.fonttype": 3})
            figure = _figure(chart)
        # Measured here, because savefig would draw everything twice to do it.
        box = figure.get_tightbbox()
        box = (box if bare else _frame(figure, box, chart, footer)).padded(0.1)
        figure.savefig(buffer, format=kind, bbox_inches=box, metadata=UNDATED[kind])
    return buffer.getvalue()


def _figure(chart: Chart) -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure(figsize=chart.size)
    FigureCanvasAgg(figure)
    # No layout engine: its solver's rounding differs from run to run.
    figure.subplots_adjust(left=0, right=1, bottom=0, top=1)
    if isinstance(chart.draw, Undefined):
        figure.text(0, 0, wrapped(f"Undefined. {chart.draw.reason}", 90, lines=4))
    else:
        chart.draw(figure)
    return figure


def _frame(figure: Any, box: Any, chart: Chart, footer: Sequence[str]) -> Any:
    """Write above and below `box`, and give the box that holds it all, in inches."""
    across, up = chart.size
    left, letters = box.x0 / across, max(int(box.width * 19), 115)
    title = wrapped(chart.title, letters // 2, lines=2)
    lines = "\n".join(wrapped(line, letters, lines=6) for line in (chart.note, *footer) if line)
    texts = (
        figure.text(left, (box.y1 + 0.15) / up, title, size=11, weight="bold", va="bottom"),
        figure.text(
            left, (box.y0 - 0.15) / up, lines, size=6.5, color=MUTED, va="top", linespacing=1.5
        ),
    )
    inches = figure.dpi_scale_trans.inverted()
    return box.union([box, *(text.get_window_extent().transformed(inches) for text in texts)])


def label_rows(axes: Any, labels: Sequence[str]) -> None:
    """One row for each label, the first at the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def legend_above(axes: Any, columns: int) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderpad=0)
