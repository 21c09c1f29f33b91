"""English: word classes from TextBlob's bundled tagger, lemmas from simplemma."""

import re
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from ordering.text.analyser import Token, WordAnalyser, WordClass, stop_words
from ordering.text.lemmas import lemma_of

Tagger = Callable[[list[str]], list[list[str]]]

_CLASS_OF_TAG: dict[str, WordClass] = {
    "NN": "noun",
    "VB": "verb",
    "JJ": "adjective",
    "RB": "adverb",
}
# Names that the tagger takes for pronouns.
_ACRONYMS = frozenset({"US", "WHO", "IT"})
_CLITIC = re.compile(r"'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)


@cache
def tagger() -> Tagger:
    """TextBlob's tagger, loaded from its own file.

    Importing the package would also import NLTK and SciPy, which the tagger does not use and
    which take longer than ordering a whole study. That import remains for a TextBlob whose
    files are laid out otherwise.
    """
    try:
        return _tagger_alone()
    except (ImportError, OSError, AttributeError, TypeError):
        from textblob.en import parser

        return parser.find_tags


def _tagger_alone() -> Tagger:
    package = find_spec("textblob")
    if package is None or package.origin is None:
        raise ImportError("textblob")
    folder = Path(package.origin).parent
    spec = spec_from_file_location("_textblob_tagger", folder / "_text.py")
    if spec is None or spec.loader is None:
        raise ImportError("textblob._text")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    # Given a missing file, Lexicon would read the path itself as its content.
    words = (folder / "en" / "en-lexicon.txt").resolve(strict=True)
    return partial(module.find_tags, lexicon=module.Lexicon(path=str(words)), language="en")


class EnglishAnalyser(WordAnalyser):
    has_word_classes = True

    def __init__(self) -> None:
        super().__init__()
        self._stop_words = stop_words("en")

    def read_word(self, word: str, opens_sentence: bool) -> Token:
        if word.casefold().endswith("n't"):
            return Token(word.casefold(), "not", stop=True)
        word = _CLITIC.sub("", word)
        # The tagger uses no context, but reads a capital differently in a first word.
        tag = tagger()([word] if opens_sentence else [",", word])[-1][1]
        # "U.S." and "US" are one word.
        text = (word.replace(".", "") if word.endswith(".") else word).casefold()
        stop = word.casefold() in self._stop_words
        if word in _ACRONYMS or (
            tag.startswith("NNP") and not (stop and opens_sentence and word.istitle())
        ):
            # A name keeps its form, and is no stop word even if it is "US" or "May".
            return Token(text, text, "noun")
        word_class = _CLASS_OF_TAG.get(tag[:2], "other")
        return Token(text, lemma_of(text, "en"), word_class, stop)
