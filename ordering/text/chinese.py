"""Chinese: words and word classes from rjieba. A word has one form, which is its lemma."""

from ordering.text.analyser import SentenceAnalyser, Token, WordClass, is_word, stop_words

# By the whole tag, else by its first letter. "vn" and "an" are verbs and adjectives used as nouns.
_CLASS_OF_TAG: dict[str, WordClass] = {
    "n": "noun",
    "vn": "noun",
    "an": "noun",
    "j": "noun",  # abbreviations
    "l": "noun",  # fixed terms
    "s": "noun",  # places
    "t": "noun",  # times
    "x": "noun",  # not in the dictionary, mostly names
    "eng": "noun",
    "v": "verb",
    "a": "adjective",
    "b": "adjective",
    "z": "adjective",
    "zg": "other",  # a single character that the dictionary cannot place
    "d": "adverb",
    "ad": "adverb",
    "vd": "adverb",
}
# Particles, prepositions, pronouns and suffixes, where they are one character long. The dictionary
# files longer content words under these tags too, so the longer stop words are listed.
_GRAMMAR = frozenset("uypcrkfq")


class ChineseAnalyser(SentenceAnalyser):
    def __init__(self) -> None:
        import rjieba

        super().__init__()
        self._tag = rjieba.tag
        self._stop_words = stop_words("zh")

    def read(self, sentence: str) -> list[Token]:
        return [self._token(word, tag) for word, tag in self._tag(sentence) if is_word(word)]

    def _token(self, word: str, tag: str) -> Token:
        text = word.casefold()
        word_class = _CLASS_OF_TAG.get(tag) or _CLASS_OF_TAG.get(tag[:1], "other")
        if not any(map(str.isalpha, word)):
            word_class = "other"
        stop = text in self._stop_words or (len(word) == 1 and tag[:1] in _GRAMMAR)
        return Token(text, text, word_class, stop)
