"""Finds the words of a sentence in any script, without a dictionary."""

import re
import unicodedata
from functools import cache
from itertools import pairwise
from typing import Any

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_INITIALS = r"(?:\p{Lu}\.){2,}"
_DECIMAL_MARK = r"(?<=\d)[.,](?=\d)"
# The same rule as in `_patterns`, several times faster on the text that it fits.
_ASCII_WORD = re.compile(rf"(?:[A-Z]\.){{2,}}|[A-Za-z\d]+(?:(?:'|{_DECIMAL_MARK})[A-Za-z\d]+)*")


@cache
def _patterns() -> tuple[Any, Any]:
    # `re` knows no scripts, and its \w cuts words at combining marks, as in Hindi.
    import regex

    letter = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
    part = rf"{letter}[{letter}\p{{M}}\u200c\u200d]*"
    word = rf"{_INITIALS}|{part}(?:(?:'|{_DECIMAL_MARK}){part})*"
    run = rf"(?:[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*)+"
    return regex.compile(rf"({word})|({run})", regex.V1), regex.compile(r"\P{M}\p{M}*")


def normalised(sentence: str) -> str:
    return unicodedata.normalize("NFKC", sentence).replace("’", "'").replace("\xad", "")


def split_words(sentence: str) -> list[str]:
    """Words as written; overlapping pairs of characters where a script has no spaces."""
    sentence = normalised(sentence)
    if sentence.isascii():
        return _ASCII_WORD.findall(sentence)
    word_or_run, character = _patterns()
    words: list[str] = []
    for word, run in word_or_run.findall(sentence):
        if word:
            words.append(word)
        else:
            words += [first + second for first, second in pairwise(character.findall(run))] or [run]
    return words
