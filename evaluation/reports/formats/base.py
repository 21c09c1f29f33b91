"""What every report format provides."""

from collections.abc import Callable
from dataclasses import dataclass

from evaluation.reports.report import Report


@dataclass(frozen=True, kw_only=True)
class Format:
    label: str
    # Without the dot.
    extension: str
    content_type: str
    render: Callable[[Report], bytes]
