"""Methods that put a topic's extracts in order. Needs no Django."""

from ordering.methods.material import Material
from ordering.methods.registry import METHODS
from ordering.methods.run import order_topics

__all__ = ["METHODS", "Material", "order_topics"]
