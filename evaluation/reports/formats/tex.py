"""The report as a LaTeX document, whose tables can be lifted into a paper."""

from collections.abc import Iterator

from evaluation.reports.formats.base import Format
from evaluation.reports.formats.tex_table import table_source
from evaluation.reports.formats.tex_text import OTHER_SCRIPT, escaped
from evaluation.reports.plain_text import CJK, cjk_region
from evaluation.reports.report import Report
from evaluation.reports.tables import NOTHING_YET, report_sections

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
  \usepackage{lmodern}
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
    body = "\n".join(_body(report))
    fonts = list(_fonts(body, report.language))
    engine = [r"\RequireXeTeX", r"\usepackage{fontspec}", *fonts] if fonts else [EITHER_ENGINE]
    first = "% !TeX program = xelatex" if fonts else "% Compile with pdflatex or xelatex."
    return "\n".join([first, f"% {report.signature}", PREAMBLE, *engine, body]).encode()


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


def _body(report: Report) -> Iterator[str]:
    title = escaped(report.title or "Untitled study", breakable=True)
    yield r"\begin{document}"
    yield rf"{{\raggedright Agreement report\par\smallskip{{\LARGE\bfseries {title}\par}}\bigskip"
    for notice in report.notices if report.answers else (*report.notices, NOTHING_YET):
        yield escaped(notice) + r"\par"
    signature = r"\textbar\allowbreak{}".join(map(escaped, report.signature.split("|")))
    yield rf"\medskip{{\footnotesize Signature: \texttt{{{signature}}}\par}}}}"
    for heading, tables in report_sections(report).items():
        yield f"\n\\section*{{{heading}}}"
        for table in tables:
            yield from table_source(table)
    yield "\n\\end{document}\n"


TEX = Format(
    label="LaTeX",
    purpose="A document of booktabs tables, each ready to lift into a paper.",
    extension="tex",
    content_type="application/x-tex; charset=utf-8",
    render=render,
)
