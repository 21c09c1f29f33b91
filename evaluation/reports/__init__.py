"""A study's agreement report, and the files that it is written to. Needs no Django."""

from evaluation.reports.formats import FORMATS
from evaluation.reports.report import Report, build_report
from evaluation.reports.systems import SystemScores, score_systems

__all__ = ["FORMATS", "Report", "SystemScores", "build_report", "score_systems"]
