"""Which analyser reads which language."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from ordering.text.analyser import Analyser, stop_words, with_version
from ordering.text.chinese import ChineseAnalyser
from ordering.text.english import EnglishAnalyser
from ordering.text.japanese import JapaneseAnalyser
from ordering.text.lemmas import LemmaAnalyser, PlainAnalyser, has_dictionary
from studies.corpus.version import VERSION

# Languages with an analyser of their own, by primary subtag.
ANALYSERS: dict[str, Callable[[], Analyser]] = {
    "en": EnglishAnalyser,
    "ja": JapaneseAnalyser,
    "zh": ChineseAnalyser,
}
# The packages whose code or dictionaries bear on tokens: a language's own, or else the last.
_PACKAGES = {
    "en": ("regex", "simplemma", "textblob"),
    "ja": ("sudachipy", "sudachidict-small"),
    "zh": ("rjieba",),
    "": ("regex", "simplemma"),
}


def analyser_for(language: str) -> Analyser:
    """The best analyser for a language tag such as "en" or "pt-BR". Every tag has one."""
    return _analyser(primary_subtag(language))


@lru_cache(8)
def analyser_edition(language: str) -> str:
    """Changes with anything that could make the language's analyser give other tokens."""
    language = primary_subtag(language)
    packages = map(with_version, _PACKAGES.get(language, _PACKAGES[""]))
    ours = [language, VERSION, *sorted(stop_words(language))]
    return " ".join([*ours, unicodedata.unidata_version, *packages])


def primary_subtag(language: str) -> str:
    return re.split("[-_]", language.strip().lower())[0]


@lru_cache(8)
def _analyser(language: str) -> Analyser:
    if language in ANALYSERS:
        return ANALYSERS[language]()
    return LemmaAnalyser(language) if has_dictionary(language) else PlainAnalyser()
