"""The pages' colours, which stay apart in the common kinds of colour blindness, and fonts."""

from typing import Any

from evaluation.reports.plain_text import cjk_region

INK, MUTED, LINE, ACCENT, ORANGE = "#1f2423", "#5a6260", "#dfddd5", "#0f6b66", "#b8500a"
# Best first, each with the colour of text on it.
GRADE_COLOURS = (("#1d5a96", "white"), ("#92bfe3", INK), ("#f3c37f", INK), ("#a8480c", "white"))
SERIES = (
    (ACCENT, ()),
    (ORANGE, (5, 2.5)),
    ("#2466b8", (1, 1.5)),
    ("#a63d86", (6, 1.5, 1, 1.5)),
    ("#4a4f4e", (2.5, 3.5)),
    ("#7a6a00", (8, 2)),
    ("#6b46c1", (2, 1.5)),
    ("#c0263c", (4, 1.5, 1, 1.5, 1, 1.5)),
    ("#2f7d1e", (1, 3.5)),
)
# matplotlib ships this one, so Latin, Greek and Cyrillic look the same everywhere.
MAIN_FONT = "DejaVu Sans"
CJK_FONTS = {
    "JP": ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "IPAexGothic"),
    "SC": ("Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", "SimHei"),
    "TC": ("Noto Sans CJK TC", "Noto Sans TC", "PingFang TC", "Microsoft JhengHei"),
    "KR": ("Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic"),
}
SETTINGS = {
    "text.parse_math": False,
    # TrueType, which publishers ask for.
    "pdf.fonttype": 42,
    "svg.hashsalt": "ordinate",
    # Hinted text is measured narrower than a vector file draws it.
    "text.hinting": "none",
    "font.family": [MAIN_FONT],
    "font.size": 8.5,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": LINE,
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": LINE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}


def series(number: int) -> dict[str, Any]:
    """Each line has a dash pattern as well as a colour."""
    colour, dashes = SERIES[number % len(SERIES)]
    return {"color": colour, "linestyle": (0, dashes) if dashes else "-", "linewidth": 1.5}


def fonts_for(language: str) -> list[str]:
    """Characters that the main font lacks come from an installed one, the language's own first."""
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    regions = dict.fromkeys([cjk_region(language), *CJK_FONTS])
    found = (next((f for f in CJK_FONTS[region] if f in installed), None) for region in regions)
    return [MAIN_FONT, *filter(None, found)]
