"""The report as a LaTeX document, whose tables can be lifted into a paper."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.reports.analysis.report import Report
from evaluation.reports.formats.base import Document, Format, in_one_piece, report_document
from evaluation.reports.plain_text import CJK, cjk_region, clipped, one_line, width, wrapped
from evaluation.reports.tables.table import Cell, Table, footnotes, spelt
from evaluation.stats import Undefined

PREAMBLE = r"""% Compile twice: the heads of long tables line up on the second run.
% To lift a table into a paper, copy it from its "% ----" line to the next. It needs
% booktabs, array, longtable and, unless you change its [H], float.
\documentclass[a4paper]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{array,booktabs,float,longtable,iftex}
\usepackage[font=small,labelfont=bf,width=\textwidth,position=top,singlelinecheck=false]{caption}
\setlength{\parindent}{0pt}
\raggedbottom"""
EITHER_ENGINE = r"""\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\else
  \usepackage{fontspec}
\fi"""
# The first that is installed is used: Noto, then those of macOS, Windows and TeX Live.
CJK_FONTS = {
    "JP": ("Hiragino Mincho ProN", "Yu Mincho", "HaranoAjiMincho-Regular.otf"),
    "SC": ("Songti SC", "SimSun", "FandolSong-Regular.otf"),
    "TC": ("Songti TC", "PMingLiU", "FandolSong-Regular.otf"),
    "KR": ("AppleMyungjo", "Malgun Gothic", "UnBatang.ttf"),
}
OTHER_FONTS = ("Noto Serif", "Times New Roman", "DejaVu Serif")


def render(report: Report) -> bytes:
    return write(report_document(report))


def write(document: Document) -> bytes:
    body = "\n".join(_body(document))
    fonts = list(_fonts(body, document.language))
    engine = [r"\RequireXeTeX", r"\usepackage{fontspec}", *fonts] if fonts else [EITHER_ENGINE]
    first = "% !TeX program = xelatex" if fonts else "% Compile with pdflatex or xelatex."
    return "\n".join([first, f"% {document.signature}", PREAMBLE, *engine, body]).encode()


def _fonts(body: str, language: str) -> Iterator[str]:
    if CJK.search(body):
        region = cjk_region(language)
        yield r"\usepackage{xeCJK}"
        yield r"\xeCJKsetup{CJKspace=true}"
        yield _first_of((f"Noto Serif CJK {region}", *CJK_FONTS[region]), r"\setCJKmainfont")
    if OTHER_SCRIPT + "{" in body:
        yield _first_of(OTHER_FONTS, r"\newfontfamily\otherfont")
        yield rf"\DeclareTextFontCommand{{{OTHER_SCRIPT}}}{{\otherfont}}"


def _first_of(fonts: tuple[str, ...], command: str) -> str:
    first, *others = fonts
    use = f"{command}{{{first}}}"
    if not others:
        return use
    return f"\\IfFontExistsTF{{{first}}}{{{use}}}{{%\n  {_first_of(tuple(others), command)}}}"


def _body(document: Document) -> Iterator[str]:
    title = escaped(document.title or "Untitled study", breakable=True)
    yield r"\begin{document}"
    yield rf"{{\raggedright {document.kind}\par\smallskip{{\LARGE\bfseries {title}\par}}\bigskip"
    for notice in document.notices:
        yield escaped(notice) + r"\par"
    for finding in document.findings:
        yield rf"\medskip {escaped(finding, breakable=True)}\par"
    signature = r"\textbar\allowbreak{}".join(map(escaped, document.signature.split("|")))
    yield rf"\medskip{{\footnotesize Signature: \texttt{{{signature}}}\par}}}}"
    for heading, tables in document.sections.items():
        yield f"\n\\section*{{{escaped(heading)}}}"
        for table in tables:
            yield from table_source(table)
    yield "\n\\end{document}\n"


TEX = Format(
    label="LaTeX",
    purpose="A document of booktabs tables, each ready to lift into a paper.",
    extension="tex",
    content_type="application/x-tex; charset=utf-8",
    stream=in_one_piece(render),
)


# Widths are in letters of the table's type.
PAGE = 100
GAP = 2
NARROWEST_TEXT = 14
# A row cannot break across pages, so it must be shorter than one.
LONGEST_CELL = 400
# A table with more lines becomes a longtable.
MOST_LINES = 24


@dataclass
class Fitted:
    place: int
    heading: str
    is_text: bool
    natural: int
    size: int

    @property
    def wraps(self) -> bool:
        return self.size < self.natural


def table_source(table: Table) -> Iterator[str]:
    for number, columns in enumerate(_parts(table)):
        label = f"tab:{table.key}" + (f"-{number + 1}" if number else "")
        title = escaped(table.title) + (" (more columns)" if number else "")
        stop = "" if title.endswith("?") else "."
        caption = rf"\caption{{\textbf{{{title}{stop}}} {escaped(table.caption)}}}\label{{{label}}}"
        yield f"\n% ---- {label} ----"
        yield from _environment(table, columns, caption)


def _environment(table: Table, columns: list[Fitted], caption: str) -> Iterator[str]:
    notes = footnotes(table.rows)
    layout = "@{}" + "".join(map(_alignment, columns)) + "@{}"
    head = "\\toprule\n" + " & ".join(map(_heading, columns)) + " \\\\\n\\midrule"
    rows = [
        " & ".join(_cell(row[c.place], table.columns[c.place].kind, c, notes) for c in columns)
        + r" \\"
        for row in table.rows
    ]
    reasons = [rf"\textsuperscript{{{n}}}\,{escaped(u.reason)}\par" for u, n in notes.items()]
    under = [r"\par\smallskip{\footnotesize\raggedright", *reasons, "}"] if reasons else []
    size = r"\small\setlength{\tabcolsep}{4pt}"
    if _lines(table, columns) <= MOST_LINES:
        yield from (r"\begin{table}[H]", r"\centering" + size, caption)
        yield from (rf"\begin{{tabular}}{{{layout}}}", head, *rows, r"\bottomrule")
        yield from (r"\end{tabular}", *under, r"\end{table}")
    else:
        yield from (r"\begingroup" + size, rf"\begin{{longtable}}{{{layout}}}", caption + r"\\")
        yield from (head, r"\endfirsthead", r"\caption[]{continued}\\", head, r"\endhead")
        yield from (r"\bottomrule", r"\endfoot", *rows, r"\end{longtable}", *under, r"\endgroup")


def _parts(table: Table) -> list[list[Fitted]]:
    """Columns that cannot share a page go to further tables, each led by the first names."""
    columns = [_measured(table, place) for place in range(len(table.columns))]
    names = [column for column in columns[:3] if column.is_text]
    parts: list[list[Fitted]] = [[]]
    for column in columns:
        if sum(_least(c) + GAP for c in (*parts[-1], column)) > PAGE:
            parts.append(list(names))
        parts[-1].append(column)
    for part in parts:
        while sum(column.size + GAP for column in part) > PAGE:
            max((c for c in part if c.size > _least(c)), key=lambda c: c.size).size -= 1
    return parts


def _measured(table: Table, place: int) -> Fitted:
    column = table.columns[place]
    cells = max((width(spelt(row[place], column.kind)) for row in table.rows), default=0)
    word = max(map(width, column.heading.split()), default=0)
    heading = wrapped(column.heading, min(max(cells, word, 12), 24), lines=4)
    natural = min(max(cells, *map(width, heading.split("\n"))), LONGEST_CELL)
    is_text = column.kind == "text" or natural > PAGE // 3
    return Fitted(place, heading, is_text, natural, natural)


def _least(column: Fitted) -> int:
    return min(column.natural, NARROWEST_TEXT) if column.is_text else column.natural


def _lines(table: Table, columns: list[Fitted]) -> int:
    wrapping = [column for column in columns if column.wraps]
    return sum(
        max((math.ceil(width(spelt(row[c.place])) / c.size) for c in wrapping), default=1) or 1
        for row in table.rows
    )


def _alignment(column: Fitted) -> str:
    if column.wraps:
        return rf">{{\raggedright\arraybackslash}}p{{{column.size / PAGE:.2f}\linewidth}}"
    return "l" if column.is_text else "r"


def _heading(column: Fitted) -> str:
    lines = [escaped(line) for line in column.heading.split("\n")]
    if len(lines) == 1 or column.wraps:
        return " ".join(lines)
    stacked = r"\\".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{_alignment(column)}@{{}}}}{stacked}\end{{tabular}}"


def _cell(cell: Cell, kind: str, column: Fitted, notes: dict[Undefined, int]) -> str:
    if isinstance(cell, Undefined):
        return rf"undefined\textsuperscript{{{notes[cell]}}}"
    return escaped(clipped(spelt(cell, kind), LONGEST_CELL), breakable=column.wraps)


SPECIALS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    # After the end of a row, these would be read as its options.
    **{sign: "{" + sign + "}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "\xa0": "~",
    "\xad": r"\-",
    "\ufffd": "?",
}
# Set as mathematics, so that our own wording never needs more than pdflatex.
SYMBOLS = {
    "−": "-",
    "≤": r"\leq",
    "≥": r"\geq",
    "≈": r"\approx",
    "→": r"\rightarrow",
    "α": r"\alpha",
    "β": r"\beta",
    "κ": r"\kappa",
    "ξ": r"\xi",
    "ρ": r"\rho",
    "σ": r"\sigma",
    "τ": r"\tau",
    "χ": r"\chi",
}
# What pdflatex prints in the T1 encoding: Latin-1, most of Latin Extended-A, and punctuation.
LATIN = re.compile("(?![ĦħĸĿŀŉŦŧſ])[ -\u017fȘșȚț–—‘’‚“”„†‡•…‰‹›€™]")
GREEK = "\u0370-\u03ff\u1f00-\u1fff"
PIECE = re.compile(f"(?s)[{GREEK}]{{2,}}|.")
LIGATURE = re.compile(r"([-,'])(?=\1)")
OTHER_SCRIPT = r"\otherscript"
LONGEST_WORD = 12


def escaped(text: str, *, breakable: bool = False) -> str:
    """With `breakable`, a long word may be broken anywhere so as to stay in its column."""
    words = unicodedata.normalize("NFC", one_line(text)).split(" ")
    return " ".join(_word(word, breakable and len(word) > LONGEST_WORD) for word in words)


def _word(word: str, breakable: bool) -> str:
    # xeCJK breaks its own lines, and minds the punctuation as it does.
    joint = r"\allowbreak{}" if breakable and word.isascii() else ""
    text = joint.join(_piece(piece) for piece in PIECE.findall(word))
    # A run of another script is one group, so that its letters can join.
    return LIGATURE.sub(r"\1\\mbox{}", text.replace("\0" + OTHER_SCRIPT + "{", "")).replace(
        "\0", "}"
    )


def _piece(piece: str) -> str:
    if piece in SPECIALS:
        return SPECIALS[piece]
    if piece in SYMBOLS:
        return f"${SYMBOLS[piece]}$"
    if LATIN.match(piece) or CJK.match(piece):
        return piece
    # NUL, which `one_line` never lets through, stands for the closing brace.
    return f"{OTHER_SCRIPT}{{{piece}\0"
