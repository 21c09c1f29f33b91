"""The analyser for a language without a dictionary: each word is its own lemma."""

from ordering.text.analyser import Token, WordAnalyser


class PlainAnalyser(WordAnalyser):
    def read_word(self, word: str, opens_sentence: bool) -> Token:
        text = word.casefold()
        return Token(text, text)
