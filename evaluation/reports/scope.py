"""What a report is about."""

from dataclasses import replace

from studies.corpus import Study
from studies.corpus.counting import counted


def reported(study: Study) -> Study:
    """The main topics, with the answers that count."""
    return replace(study, topics=tuple(t for t in counted(study).topics if t.purpose == "main"))
