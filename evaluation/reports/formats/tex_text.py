"""Any text as LaTeX that prints it and does nothing else."""

import re
import unicodedata

from evaluation.reports.plain_text import CJK, one_line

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
