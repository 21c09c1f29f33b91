"""Scores methods against people, leaving one group out in turn. Needs no Django."""

from evaluation.experiments.experiment import run_experiment

__all__ = ["run_experiment"]
