"""Learns from a study's own orderings which features matter there."""

from ordering.methods.ensemble.evidence import labels
from ordering.methods.ensemble.explanation import votes, weights
from ordering.methods.ensemble.orderer import ENSEMBLE

__all__ = ["ENSEMBLE", "labels", "votes", "weights"]
