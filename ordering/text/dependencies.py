"""Verb-noun and noun-modifier pairs (Lapata 2003), from a spaCy model that the user names."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from ordering.text.analyser import missing_extra, with_version
from ordering.text.registry import primary_subtag
from studies.corpus import InputError
from studies.corpus.version import VERSION

VARIABLE = "ORDINATE_SPACY_MODEL"
# A parser's memory grows with the sentence, and spaCy's Japanese has Sudachi's limit.
LONGEST_SENTENCE = 5_000

_NOUNS = frozenset({"NOUN", "PROPN"})
_MODIFIERS = _NOUNS | {"ADJ"}
_MODIFYING = frozenset({"amod", "compound", "nmod", "poss", "nk", "flat"})


def configured_model() -> str:
    """The model named in the environment, with its version where it is a package."""
    return with_version(os.environ.get(VARIABLE, "").strip())


def parser_edition(name: str) -> str:
    """Changes with the version of the model, of spaCy or of Ordinate."""
    return f"{with_version(name)} {with_version('spacy')} {VERSION}"


def model_for(language: str) -> str:
    """The name of the configured model if it reads this language, else ""."""
    name, language = os.environ.get(VARIABLE, "").strip(), primary_subtag(language)
    # spaCy's own models begin with their language, which saves loading one in vain.
    official = re.fullmatch(r"([a-z]{2,3})_(?:core|dep)_\w+", name)
    if not name or (official and official[1] != language):
        return ""
    return name if parser_named(name).language == language else ""


@lru_cache(2)
def parser_named(name: str) -> "Parser":
    return Parser(name)


class Parser:
    def __init__(self, name: str) -> None:
        try:
            import spacy
        except ImportError as error:
            raise missing_extra(f"The model {name} ({VARIABLE})", "spacy") from error
        try:
            self._nlp = spacy.load(name, exclude=["ner"])
        except (OSError, ValueError, ImportError, AttributeError) as error:
            raise InputError(
                f"spaCy cannot load the model {name} ({VARIABLE}). Check the name, and install "
                f"it with: python -m spacy download {name}"
            ) from error
        if not self._nlp.has_pipe("parser"):
            raise InputError(f"The model {name} ({VARIABLE}) has no parser. Name one that has.")
        self.language: str = self._nlp.lang
        self._lock = threading.Lock()

    def pairs(self, sentences: Sequence[str]) -> list[frozenset[str]]:
        """For each sentence, features such as "sink nsubj ship" and "ship amod old"."""
        texts = [s[:LONGEST_SENTENCE].encode(errors="replace").decode() for s in sentences]
        with self._lock:
            return [frozenset(_pairs(parsed)) for parsed in self._nlp.pipe(texts, batch_size=64)]


def _pairs(parsed: Any) -> Iterator[str]:
    for word in parsed:
        head, relation = word.head, word.dep_
        if relation == "pobj":
            # English models hang a noun on its preposition; the others, on the head itself.
            head, relation = head.head, _lemma(head)
        of_verb = head.pos_ == "VERB" and word.pos_ in _NOUNS
        modifies = word.dep_ == "pobj" or relation.split(":")[0] in _MODIFYING
        if of_verb or (modifies and head.pos_ in _NOUNS and word.pos_ in _MODIFIERS):
            yield f"{_lemma(head)} {relation} {_lemma(word)}"


def _lemma(word: Any) -> str:
    return (word.lemma_ or word.text).casefold()
