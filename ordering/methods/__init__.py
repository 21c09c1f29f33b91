"""Methods that put a topic's extracts in order. Needs no Django."""

from ordering.methods.corpus import read_corpus
from ordering.methods.experts.expert import Expert
from ordering.methods.material import Material, TopicText
from ordering.methods.method import Method
from ordering.methods.options import Option
from ordering.methods.registry import METHODS, method_named
from ordering.methods.run import order_topics
from ordering.methods.training import Training

__all__ = [
    "METHODS",
    "Expert",
    "Material",
    "Method",
    "Option",
    "TopicText",
    "Training",
    "method_named",
    "order_topics",
    "read_corpus",
]
