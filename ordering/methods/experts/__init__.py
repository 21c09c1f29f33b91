"""The experts by name. Each has a view on which of two extracts should come first."""

from ordering.methods.experts.chronology import CHRONOLOGY
from ordering.methods.experts.expert import Expert
from ordering.methods.experts.precedence import PRECEDENCE
from ordering.methods.experts.probabilistic import PROBABILISTIC
from ordering.methods.experts.succession import SUCCESSION
from ordering.methods.experts.topical_closeness import TOPICAL_CLOSENESS
from ordering.methods.plugins import Registry

EXPERTS = Registry(
    "ordinate.experts",
    Expert,
    [CHRONOLOGY, PROBABILISTIC, TOPICAL_CLOSENESS, PRECEDENCE, SUCCESSION],
)

__all__ = ["EXPERTS"]
