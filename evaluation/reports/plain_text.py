"""People's text made fit for a line of print."""

import re
import unicodedata

# Control characters, marks that turn the rest of a line, and what XML or UTF-8 cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
CJK = re.compile(
    "[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef"
    "\U00020000-\U0003ffff]"
)
NEVER_FIRST = "、。，」』）”！？ー"


def one_line(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", re.sub(r"[^\S\xa0\u3000]+", " ", text).strip())


def width(text: str) -> int:
    """In Latin letters; a CJK character is as wide as two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def clipped(text: str, most: int) -> str:
    text = one_line(text)
    return text if width(text) <= most else _start(text, most - 1).rstrip() + "…"


def wrapped(text: str, most: int, *, lines: int) -> str:
    """Breaks at spaces and a signature's bars, or anywhere in text that has neither."""
    rest = one_line(text)
    done: list[str] = []
    while width(rest) > most and len(done) < lines - 1:
        line = _start(rest, most)
        gap = max(rest.rfind(mark, 0, len(line) + 1) for mark in " |") + 1
        if gap > len(line) // 3:
            line = rest[:gap]
        elif rest[len(line)] in NEVER_FIRST:
            line += rest[len(line)]
        done.append(line.rstrip())
        rest = rest[len(line) :].lstrip()
    return "\n".join([*done, clipped(rest, most)]).rstrip()


def cjk_region(language: str) -> str:
    """Whose forms of the Han characters a reader expects, as Noto names its fonts."""
    first, *rest = language.lower().split("-")
    if first == "zh":
        return "TC" if "hans" not in rest and {"hant", "tw", "hk", "mo"} & set(rest) else "SC"
    return "KR" if first == "ko" else "JP"


def _start(text: str, most: int) -> str:
    text = text[:most]
    while width(text) > most:
        text = text[:-1]
    return text
