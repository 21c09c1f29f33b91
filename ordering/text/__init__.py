"""Turns sentences into lemmas, word classes and stop words. Needs no Django."""

from ordering.text.analyser import Analyser, Token
from ordering.text.registry import analyser_for

__all__ = ["Analyser", "Token", "analyser_for"]
