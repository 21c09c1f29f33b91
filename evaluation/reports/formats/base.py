"""What every report format provides."""

from collections.abc import Callable
from dataclasses import dataclass

from evaluation.reports.report import Report
from studies.corpus import Study


@dataclass(frozen=True, kw_only=True)
class Format:
    label: str
    # What the Export page says it is for.
    purpose: str
    # Without the dot.
    extension: str
    content_type: str
    # Takes the report and, if `whole`, also the study with its texts and settings.
    render: Callable[..., bytes]
    whole: bool = False

    def write(self, report: Report, study: Study) -> bytes:
        return self.render(report, study) if self.whole else self.render(report)
